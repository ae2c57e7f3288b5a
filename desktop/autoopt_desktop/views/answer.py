"""The right pane: the verdict, and the tables and plots behind it."""

from itertools import combinations

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QStackedWidget, QTabBar, QVBoxLayout

from autoopt import Result
from autoopt.wording import number
from autoopt_desktop import icons, status, tabular
from autoopt_desktop.commands import Commands
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.charts import FrontChart, RegionChart, SearchChart
from autoopt_desktop.views.parts import STRETCH, column, row
from autoopt_desktop.views.tables import TableView, signed

_PATIENCE_MS = 150  # for which the last answer stays, so that typing does not make it flicker
_LIVE_MS = 100
_MOST_NAMES = 24
_FIRST_TABS = {"infeasible": "Conflict", "unbounded": "Direction", "pareto": "Front"}
SOLUTION, SENSITIVITY, SEARCH = range(3)


def _show(label: QLabel, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))


def _names(names: tuple[str, ...]) -> str:
    listed = ", ".join(map(status.plain, names[:_MOST_NAMES])) or "none"
    more = len(names) - _MOST_NAMES
    return f"{listed} and {more:,} more" if more > 0 else listed


class AnswerPane(parts.Card):
    review_requested = Signal()
    data_requested = Signal()
    edit_requested = Signal(object)  # a Span

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__("Answer")
        self._session = session
        self._tabulated: Result | None = None
        self._preferred = SOLUTION
        self.pill = parts.label(scale=0.92, bold=True)
        self.pill.setObjectName("pill")
        self.header.addWidget(self.pill, alignment=Qt.AlignmentFlag.AlignVCenter)

        self.value = parts.label(scale=2.5, bold=True)
        self.value.setAccessibleDescription("Objective value")
        self.sentence = parts.label(wrap=True)
        for text in self.value, self.sentence:
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.stop = parts.button("Stop", commands.stop.trigger)
        self.stop.setIcon(icons.icon("stop", "bad"))
        self._again = parts.button("Solve again", commands.solve.trigger)
        self._locate = parts.button("Show me", self._edit_error)
        self.rewrite = parts.button("Ask the language model", commands.rewrite.trigger)
        self.enter = parts.button("Enter the data", self.data_requested.emit, "accent")
        self._load = parts.button("Load a file…", commands.load_data.trigger)
        review = parts.button("Review", self.review_requested.emit)
        self.caution = parts.Banner("alert", "warn", "", review)
        self._crop = parts.button("Crop to the problem", commands.crop.trigger)
        self.type = parts.button("Type it in", commands.edit.trigger)
        offers = self._locate, self._again, self.rewrite, self.enter, self._load
        remedies = row(*offers, self._crop, self.type, STRETCH)
        remedies.setContentsMargins(0, 6, 0, 2)
        self._remedies = parts.page(remedies)
        self._verdict = parts.page(
            column(row(self.value, STRETCH, self.stop), self.sentence, self._remedies, gap=4)
        )
        self._method = parts.label(tone="muted", scale=0.88)
        self._method.setMinimumWidth(10)
        self.tabs = parts.named(QTabBar(drawBase=False, expanding=False), "Parts of the answer")
        self.tabs.setUsesScrollButtons(False)
        self._pages = QStackedWidget()
        for title, layout in (
            ("Solution", self._solution_page()),
            ("Sensitivity", self._sensitivity_page()),
            ("Search", self._search_page()),
        ):
            self.tabs.addTab(title)
            self._pages.addWidget(parts.scrolling(layout))
        self._details = parts.page(column(row(self.tabs, STRETCH, self._method), self._pages))
        self._empty = parts.Placeholder("check", "The answer appears here.")
        self._filler = parts.page(column())
        self.body.setSpacing(8)
        self.body.addWidget(self._verdict)
        self.body.addWidget(self.caution)
        for part in self._details, self._empty, self._filler:
            self.body.addWidget(part, 1)

        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_work)
        self._live = QTimer(self, singleShot=True, interval=_LIVE_MS)
        self._live.timeout.connect(self._show_work)
        self._working = False
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.tabBarClicked.connect(self._prefer)
        session.answer_changed.connect(self._refresh)
        session.progressed.connect(lambda: self._live.isActive() or self._live.start())

    def _solution_page(self) -> QVBoxLayout:
        self.table = TableView(self._session)
        self.region = RegionChart(self._session)
        self.front = FrontChart()
        self.front.chosen_changed.connect(self._show_point)
        self._pairs = parts.named(QComboBox(), "Objectives that are plotted")
        self._pairs.activated.connect(
            lambda: self.front.show_pair(tuple(self._pairs.currentData()))
        )
        self._note = parts.label(tone="muted", scale=0.92, wrap=True)
        layout = column(self._pairs, self.front, self.table, self._note, self.region)
        layout.addStretch(0)
        layout.setStretchFactor(self.front, 1)
        layout.setStretchFactor(self.region, 1)
        return layout

    def _sensitivity_page(self) -> QVBoxLayout:
        self.reports = [TableView(self._session, most_rows=10) for _ in range(2)]
        self._notes = [parts.label(tone="muted", scale=0.88, wrap=True) for _ in self.reports]
        pairs = zip(self.reports, self._notes, strict=True)
        return column(*(column(*pair, gap=6) for pair in pairs), STRETCH, gap=16)

    def _search_page(self) -> QVBoxLayout:
        self.search = SearchChart(self._session)
        self.upper_level, self.lower_level = parts.label(wrap=True), parts.label(wrap=True)
        self._split = parts.page(
            column(
                column(
                    parts.heading("Upper level: searched by evolution"), self.upper_level, gap=2
                ),
                column(
                    parts.heading("Lower level: solved for each candidate"), self.lower_level, gap=2
                ),
            )
        )
        layout = column(self.search, self._split)
        layout.setStretchFactor(self.search, 1)
        return layout

    def _prefer(self, tab: int) -> None:
        self._preferred = tab

    def _edit_error(self) -> None:
        if (result := self._session.current_result) and result.error_span:
            self.edit_requested.emit(result.error_span)

    def _refresh(self) -> None:
        session = self._session
        if not session.activity:
            self._patience.stop()
            self._working = False
            self._show_result(session.result)
        elif self._working or session.result is None:
            self._show_work()
        elif not self._patience.isActive():
            self._patience.start()

    def _arrange(self, tabs: list[bool], verdict: bool = True) -> None:
        self._verdict.setVisible(verdict)
        self._empty.setVisible(not verdict)
        self._details.setVisible(any(tabs))
        self._filler.setVisible(verdict and not any(tabs))
        if any(tabs):
            for tab, visible in enumerate(tabs):
                self.tabs.setTabVisible(tab, visible)
            self.tabs.setCurrentIndex(
                self._preferred if tabs[self._preferred] else tabs.index(True)
            )

    def _show_work(self) -> None:
        session = self._session
        if not session.activity:
            return
        self._working = True
        self.region.refresh()
        best = status.best_so_far(session.trace)
        _show(self.pill, f"{session.activity}…")
        parts.set_tone(self.pill, "muted")
        _show(self.value, signed(number(best)) or "…")
        parts.set_tone(self.value, "muted")
        self.sentence.setText(status.work(session.activity, session.trace))
        self.stop.setVisible(session.activity != "Reading")
        self.stop.setEnabled(session.activity != "Stopping")
        self._remedies.hide()
        self.caution.hide()
        self._method.clear()
        self._arrange([False, False, self._show_search(None)])

    def _show_search(self, result: Result | None) -> bool:
        """Returns whether there is a search to show."""
        trace = self._session.trace
        split = next((step.split for step in reversed(trace) if step.split), None)
        if final := (result.split if result else None) or split:
            self.upper_level.setText(_names(final.upper))
            self.lower_level.setText(_names(final.lower))
        self._split.setVisible(final is not None)
        self.search.update()
        plotted = status.best_so_far(trace) is not None
        self.search.setVisible(plotted)
        return final is not None or (plotted and trace[-1].seconds > 0.3)

    def _show_result(self, result: Result | None) -> None:
        self.stop.hide()
        self.caution.setVisible(bool(result and result.needs_review))
        if result is None:
            self.pill.hide()
            self._arrange([False], verdict=False)
            return
        label, tone = status.label(result)
        _show(self.pill, label)
        parts.set_tone(self.pill, tone)
        _show(self.value, signed(number(result.objective)))
        parts.set_tone(self.value, "warn" if status.is_provisional(result) else "")
        self.sentence.setText(status.sentence(result))
        self.caution.message.setText(status.caution(result))
        self._method.setText(status.provenance(result))
        retry = bool(result.stopped) or (result.status == "error" and bool(result.rows))
        is_unread = bool(self._session.problem and self._session.problem.unread == "sheets")
        offered = {
            self._crop: is_unread,
            self.type: is_unread,
            self._locate: result.error_span is not None,
            self._again: retry and result.error_span is None,
            self.rewrite: self._session.can_rewrite,
            self.enter: result.status == "needs_data",
            self._load: result.status == "needs_data",
        }
        for button, is_offered in offered.items():
            button.setVisible(is_offered)
        self._remedies.setVisible(any(offered.values()))
        self.tabs.setTabText(SOLUTION, _FIRST_TABS.get(result.status, "Solution"))
        if result is not self._tabulated:
            self._tabulated = result
            self._tabulate(result)
        leads = self.region.refresh() or not self.table.isHidden()
        self._arrange([leads, not self.reports[0].isHidden(), self._show_search(result)])

    def _tabulate(self, result: Result) -> None:
        self.front.show_front(result.front)
        self.front.setVisible(bool(result.front))
        total = len(result.front[0].objectives) if result.front else 0
        self._pairs.clear()
        for first, second in combinations(range(total), 2):
            self._pairs.addItem(f"Objectives {first + 1} and {second + 1}", (first, second))
        self._pairs.setVisible(total > 2)
        if result.front:
            self._show_point()
        else:
            table = tabular.of_answer(result)
            self.table.show_table(table)
            _show(self._note, table.note if table else "")
        tables = tabular.of_sensitivity(result.sensitivity)
        for place, (view, note) in enumerate(zip(self.reports, self._notes, strict=True)):
            view.show_table(tables[place] if place < len(tables) else None)
            _show(note, tables[place].note if place < len(tables) else "")

    def _show_point(self) -> None:
        point = self.front.front[self.front.chosen]
        objectives = {f"Objective {n}": value for n, value in enumerate(point.objectives, 1)}
        table = tabular.values(objectives | point.variables, "The chosen point")
        heads = f"Point {self.front.chosen + 1} of {len(self.front.front)}", "Value"
        self.table.show_table(tabular.Table(table.title, heads, table.items, table.line))
        self._note.hide()
