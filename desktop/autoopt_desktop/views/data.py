"""A grid for each symbol that takes data."""

from collections.abc import Container
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from autoopt.result import Parameter
from autoopt_desktop import cells, status, theme
from autoopt_desktop.problem import Cells
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.parts import STRETCH, column, row
from autoopt_desktop.views.tables import ROOT, Index, MathLabel

_ROWS_IN_VIEW = 6
_MOST_GRIDS = 40
_Role = Qt.ItemDataRole
_SINGLE = ("number", "size", "function")
_KINDS = {
    "number": "a number",
    "size": "a whole number",
    "set": "the members of a set",
    "random": "values, each beside its probability",
    "function": "a function, to define in the text",
}


def describe(parameter: Parameter) -> str:
    if parameter.kind != "array":
        return _KINDS.get(parameter.kind, "")
    sizes = zip(parameter.shape, parameter.sizes, strict=True)
    extent = " × ".join(status.plain(str(size or name)) for name, size in sizes)
    return f"{extent} values" + (", each after its indices" if len(parameter.shape) > 2 else "")


def _extent(table: Cells, parameter: Parameter, given: Container[str]) -> tuple[int, int]:
    """A size that was only counted from the tables is open, so that they can be typed further."""
    rows, columns = len(table), max(map(len, table), default=0)

    def along(axis: int | None, filled: int, usual: int) -> int:
        size = None if axis is None else parameter.sizes[axis]
        name = "" if axis is None else parameter.shape[axis]
        if size and (name in given or not name.isalpha()):
            return max(filled, min(size, cells.MOST_CELLS))
        return max(filled + 1, min(size or usual, cells.MOST_CELLS))

    rank = len(parameter.shape) if parameter.kind == "array" else 0
    if parameter.kind in _SINGLE:
        return max(rows, 1), max(columns, 1)
    if rank == 1 or (parameter.kind == "set" and not parameter.shape):
        axis = 0 if rank else None
        return (along(axis, rows, 2), columns) if rows > 1 else (1, along(axis, columns, 4))
    first, second = (0, 1) if rank == 2 else (None, None)
    return along(first, rows, 2), along(second, columns, 4)


class _CellModel(QAbstractTableModel):
    """The cells, with room to spare in each direction whose size is open."""

    entered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.cells: Cells = ()
        self._rows = self._columns = 0

    def show(self, table: Cells, parameter: Parameter, given: Container[str]) -> None:
        self.cells = table
        rows, columns = _extent(table, parameter, given)
        if (rows, columns) != (self._rows, self._columns):
            # Unlike a reset, this keeps the current cell and any editor that is open in it.
            self.layoutAboutToBeChanged.emit()
            self._rows, self._columns = rows, columns
            self.layoutChanged.emit()
        self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        line = self.cells[index.row()] if index.row() < len(self.cells) else ()
        return line[index.column()] if index.column() < len(line) else ""

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self.entered.emit(cells.placed(self.cells, ((value,),), index.row(), index.column()))
        return True


class Grid(QTableView):
    refused = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setObjectName("grid")
        self.setTabKeyNavigation(False)
        self.setAccessibleName(f"Values of {name}")
        self.table = _CellModel()
        self.setModel(self.table)
        height = self.fontMetrics().height() + 10
        for header, size in (self.horizontalHeader(), 58), (self.verticalHeader(), height):
            header.hide()
            header.setDefaultSectionSize(size)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)

    def show_cells(self, table: Cells, parameter: Parameter, given: Container[str]) -> None:
        self.table.show(table, parameter, given)
        wide = self.table.columnCount() > 6
        modes = QHeaderView.ResizeMode
        self.horizontalHeader().setSectionResizeMode(modes.Fixed if wide else modes.Stretch)
        rows = min(self.table.rowCount(), _ROWS_IN_VIEW)
        self.setFixedHeight(rows * self.verticalHeader().defaultSectionSize() + 2 + 10 * wide)

    def paste(self) -> None:
        text, at = QGuiApplication.clipboard().text(), self.currentIndex()
        if text.count("\t") + text.count("\n") > cells.MOST_CELLS:
            self.refused.emit(f"More than {cells.MOST_CELLS:,} cells must be loaded from a file.")
        elif block := cells.from_clipboard(text):
            top, left = max(at.row(), 0), max(at.column(), 0)
            # A whole table replaces the old one, of which no ragged edge must stay behind.
            whole = top == left == 0 and (len(block) > 1 or len(block[0]) > 1)
            self.table.entered.emit(
                cells.placed(() if whole else self.table.cells, block, top, left)
            )

    def event(self, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_key and event.matches(QKeySequence.StandardKey.Paste):  # type: ignore[attr-defined]
            event.accept()  # or the window would take the cells for a new problem
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            rows = [list(line) for line in self.table.cells]
            for index in self.selectedIndexes():
                if self.table.data(index):
                    rows[index.row()][index.column()] = ""
            self.table.entered.emit(cells.trimmed(rows))
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: Any) -> None:
        """Tab and Enter go on to the next cell, so that a table can be typed in one run.

        Enter ends the first row, and the others end at its length.
        """
        hints = self.itemDelegate().EndEditHint
        super().closeEditor(editor, hints.NoHint)
        at: QModelIndex = self.currentIndex()
        right, below = at.siblingAtColumn(at.column() + 1), at.sibling(at.row() + 1, 0)
        is_last = at.column() + 1 >= len(self.table.cells[0] if self.table.cells else ())
        ends_row = is_last and (at.row() > 0 or hint == hints.SubmitModelCache)
        choices = []
        if hint == hints.EditPreviousItem:
            choices = [at.siblingAtColumn(at.column() - 1)]
        elif hint in (hints.EditNextItem, hints.SubmitModelCache):
            choices = [below, right] if ends_row else [right, below]
        if following := next(filter(QModelIndex.isValid, choices), None):
            self.setCurrentIndex(following)


class _Entry(QWidget):
    def __init__(self, session: Session, parameter: Parameter, load: Any) -> None:
        super().__init__()
        key, self.is_single = parameter.symbol, parameter.kind in _SINGLE
        self.grid = Grid(key)
        self.grid.table.entered.connect(lambda table: session.enter(key, table))
        self.grid.refused.connect(session.noticed)
        self._about = parts.label(tone="muted", scale=0.92)
        self._about.setMinimumWidth(20)
        self._complaint = parts.label(tone="bad", scale=0.92, wrap=True)
        self._shown: tuple[object, Parameter] | None = None
        name = MathLabel(session.typesetter, key)
        if self.is_single:
            self.grid.setFixedWidth(124)
            head = row(name, self._about, STRETCH, self.grid, gap=2)
            self.setLayout(column(head, self._complaint, gap=1))
            return
        paste = parts.button("Paste", self.grid.paste, "muted")
        file = parts.button("File…", lambda: load(key), "muted")
        paste.setAccessibleName(f"Paste the values of {key}")
        file.setAccessibleName(f"Load the values of {key} from a file")
        for button in paste, file:
            button.setFont(theme.font(0.92))
        head = row(name, self._about, STRETCH, paste, file, gap=2)
        self.setLayout(column(head, self.grid, self._complaint, gap=1))

    def show_value(self, value: Any, parameter: Parameter, given: Container[str]) -> None:
        """`value` is cells as typed, or else a value from a file."""
        if self._shown and self._shown[0] is value and self._shown[1] == parameter:
            return
        self._shown = value, parameter
        self.grid.setVisible(parameter.kind != "function")
        table = value if isinstance(value, tuple) else cells.of_value(value)
        self.grid.show_cells(table, parameter, given)
        self._about.setText(describe(parameter))

    def complain(self, complaint: str) -> None:
        self._complaint.setText(complaint)
        self._complaint.setVisible(bool(complaint))


class DataPanel(QWidget):
    file_requested = Signal(object)  # a symbol, or None for all

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Data")
        self._session = session
        self.entries: dict[str, _Entry] = {}
        self._asked_for = ""  # the key of the problem whose tables the user has called up
        self._list = column(STRETCH, gap=8)
        load = parts.button(
            "Load all from a file…", lambda: self.file_requested.emit(None), "muted"
        )
        head = row(parts.label("Data", scale=1.08, bold=True), STRETCH, load)
        self._list.setContentsMargins(0, 0, 2, 0)
        self._area = parts.scrolling(self._list)
        self.setLayout(column(head, self._area, gap=2))
        session.answer_changed.connect(self._refresh)
        session.problem_changed.connect(self._refresh)
        self.hide()

    def _is_early(self) -> bool:
        """While a picture's reading is in doubt so are its symbols, and it needs the room."""
        problem, model = self._session.problem, self._session.model
        if not (problem and problem.draft and problem.sheets and model and model.doubts):
            return False
        return not (problem.draft.data or problem.draft.tables or problem.key == self._asked_for)

    def focus_missing(self) -> None:
        self._asked_for = self._session.problem.key if self._session.problem else ""
        self._refresh()
        result = self._session.result
        keys = [parameter.symbol for parameter in result.missing] if result else []
        if entry := next(filter(None, map(self.entries.get, [*keys, *self.entries])), None):
            # Once the panel, which may just have appeared, has been laid out.
            QTimer.singleShot(50, entry, lambda: self._area.ensureWidgetVisible(entry, 0, 0))
            entry.grid.setCurrentIndex(entry.grid.table.index(0, 0))
            entry.grid.setFocus()

    def _refresh(self) -> None:
        draft = self._session.problem and self._session.problem.draft
        parameters = self._session.symbols.parameters[:_MOST_GRIDS] if draft else ()
        self.setVisible(bool(parameters) and not self._is_early())
        wanted = {parameter.symbol: parameter.kind in _SINGLE for parameter in parameters}
        for key in [key for key, e in self.entries.items() if wanted.get(key) != e.is_single]:
            gone = self.entries.pop(key)
            self._list.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for place, parameter in enumerate(parameters):
            assert draft
            if (key := parameter.symbol) not in self.entries:
                self.entries[key] = _Entry(self._session, parameter, self.file_requested.emit)
                self._list.insertWidget(place, self.entries[key])
            value = draft.data.get(key, draft.tables.get(key, ()))
            self.entries[key].show_value(value, parameter, wanted)
            self.entries[key].complain(self._session.symbols.complaints.get(key, ""))
