"""The one-page PDF report. What does not fit on the page is counted, never dropped silently."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QDate, QLocale, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter

from autoopt.cli.typeset import typeset
from autoopt.wording import number
from autoopt_desktop import formulas, geometry, plots, status, tabular, theme
from autoopt_desktop.listing import placed_doubts, rows_of
from autoopt_desktop.messages import Formula
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.tables import signed

_INK = theme.LIGHT
_DPI, _MARGIN, _GAP, _LINE = 96, 48, 24, 20
_MOST_LINES = 16
_Align = Qt.AlignmentFlag


class Report:
    """What the session shows at one moment, so that it can be drawn on another thread."""

    def __init__(self, session: Session) -> None:
        problem, result = session.problem, session.current_result
        assert problem and problem.draft and result
        self._typesetter = session.typesetter
        self._title = problem.name or "Optimization problem"
        self._result, self._region = result, session.region
        self._pictures = [
            shown.image.copy(shown.part(problem.draft.close_up(page, shown.size)).toRect())
            for page, sheet in enumerate(problem.sheets)
            if (shown := session.previews.get(sheet))
        ]
        self._rows = rows_of(result, _MOST_LINES)
        self._answer = tabular.of_answer(result)
        self._reports = tabular.of_sensitivity(result.sensitivity)
        self._formulas: dict[str, Formula | None] = {}

    def gather(self, then: Callable[[], None]) -> None:
        """Have all the mathematics typeset."""
        pieces = [item.latex for item in self._rows]
        for table in filter(None, [self._answer, *self._reports]):
            pieces += [table.line(item).latex for item in table.items[:_MOST_LINES]]
        pieces = list(filter(None, pieces))

        def ready() -> None:
            self._formulas = {latex: self._typesetter.get(latex) for latex in pieces}
            then()

        self._typesetter.prepare(pieces, ready)

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        writer.setPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
        writer.setPageMargins(QMarginsF())
        writer.setResolution(_DPI)
        writer.setTitle(self._title)
        writer.setCreator("AutoOpt")
        with QPainter(writer) as self._painter:
            sheet = QRectF(0, 0, writer.width(), writer.height())
            self._page(sheet.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))
        return bytes(buffer.data().data())

    def _page(self, room: QRectF) -> None:
        result = self._result
        label, tone = status.label(result)
        foot = QRectF(room.left(), room.bottom(), room.width(), _LINE)
        made = f"AutoOpt  ·  {QDate.currentDate().toString(Qt.DateFormat.ISODate)}"
        self._text(foot, f"{made}  ·  {status.provenance(result)}", 10, _INK.muted)
        self._text(room, self._title[:70], 13, _INK.muted)
        verdict = ":  ".join(filter(None, (label, signed(number(result.objective)))))
        self._text(room, verdict, 24, getattr(_INK, tone), bold=True)
        self._text(room, status.sentence(result), 13)
        if result.doubts:
            listed = " ".join(
                f"“{typeset(result.latex[slice(*doubt.span)])[:40]}”: {doubt.message}"
                if doubt in placed_doubts(result)
                else doubt.message
                for doubt in result.doubts[:3]
            )
            self._text(room, f"{status.caution(result)} {listed}"[:500], 12, _INK.warn)

        model, source = self._columns(room, 0.4)
        self._model(model)
        self._source(source)
        room.setTop(max(model.top(), source.top()))
        answer, plot = self._columns(room, 0.48)
        if self._answer:
            self._table(answer, self._answer)
        if self._region or result.front:
            area = QRectF(plot if self._answer else answer.united(plot))
            area.setHeight(min(area.height(), 250))
            if result.front:
                plots.paint_front(self._painter, area, result.front, _INK)
            elif self._region:
                conflict = [item.span for item in result.conflict]
                plots.paint_region(self._painter, area, self._region, _INK, None, conflict)
            plot.setTop(area.bottom())
        room.setTop(max(answer.top(), plot.top()))
        for place, table in enumerate(self._reports):
            share = QRectF(room.adjusted(0, 12, 0, 0))
            share.setHeight(share.height() / (len(self._reports) - place))
            self._table(share, table)
            room.setTop(share.top())

    @staticmethod
    def _columns(room: QRectF, share: float) -> tuple[QRectF, QRectF]:
        width, top, height = (room.width() - _GAP) / 2, room.top() + 18, room.height() * share
        return tuple(  # type: ignore[return-value]
            QRectF(left, top, width, height) for left in (room.left(), room.right() - width)
        )

    def _font(self, size: int, colour: str, bold: bool = False) -> None:
        font = theme.font(weight=parts.BOLD if bold else QFont.Weight.Normal)
        font.setPixelSize(size)
        self._painter.setFont(font)
        self._painter.setPen(QColor(colour))

    def _text(
        self, room: QRectF, text: str, size: int, colour: str = _INK.text, bold: bool = False
    ) -> None:
        """Write at the top of `room`, and take that space from it. The other parts do the same."""
        self._font(size, colour, bold)
        used = self._painter.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
        self._painter.drawText(room, Qt.TextFlag.TextWordWrap, text)
        room.setTop(min(used.bottom() + 4, room.bottom()))

    def _model(self, room: QRectF) -> None:
        self._text(room, "Model", 12, _INK.muted, bold=True)
        for place, item in enumerate(self._rows):
            formula = self._formulas.get(item.latex)
            layout = formula and formulas.Layout(formula, 15, room.width() - 34, wrap=True)
            height = layout.size.height() if layout else _LINE
            if height + _LINE > room.height() or place == _MOST_LINES:
                rest = sum(unlisted.statements for unlisted in self._rows[place:])
                self._text(room, f"and {rest:,} more", 11, _INK.muted)
                return
            self._font(11, _INK.muted, bold=True)
            baseline = room.top() + (layout.baseline if layout else 14)
            self._painter.drawText(QPointF(room.left(), baseline), item.lead)
            line = QRectF(room.left() + 34, room.top(), room.width() - 34, height)
            if layout:
                layout.draw(self._painter, line.topLeft(), _INK.text)
            else:
                formulas.draw_in(self._painter, None, item.latex, line, 15, _INK.text)
            room.setTop(line.bottom() + 2)

    def _source(self, room: QRectF) -> None:
        if self._pictures or self._result.text:
            self._text(room, "Source", 12, _INK.muted, bold=True)
        if not self._pictures:
            text = self._result.text
            self._text(room, text if len(text) < 1000 else f"{text[:1000]}…", 11)
        for image in self._pictures:
            whole = geometry.whole((image.width(), image.height()))
            height = 200 / len(self._pictures)
            placement = geometry.fit(whole, (room.left(), room.top(), room.width(), height), 1)
            target = QRectF(*placement.to_widget(whole))
            target.moveTopLeft(room.topLeft())
            if image.width() > 3 * target.width():
                smooth = Qt.TransformationMode.SmoothTransformation
                image = image.scaledToWidth(max(int(3 * target.width()), 1), smooth)
            self._painter.drawImage(target, image)
            room.setTop(target.bottom() + 4)

    def _table(self, room: QRectF, table: tabular.Table) -> None:
        fitting = max(min(int(room.height() / _LINE) - 2, _MOST_LINES), 0)
        width = 110

        def write(texts: tuple[str, ...]) -> QRectF:
            for place, text in enumerate(reversed(texts)):
                cell = QRectF(room.right() - (place + 1) * width, room.top(), width, _LINE)
                self._painter.drawText(cell, _Align.AlignRight | _Align.AlignVCenter, signed(text))
            first = QRectF(room.left(), room.top(), room.width() - len(texts) * width, _LINE)
            room.setTop(room.top() + _LINE)
            return first

        self._font(11, _INK.muted, bold=True)
        self._painter.drawText(write(table.heads[1:]), _Align.AlignVCenter, table.heads[0])
        self._painter.setPen(parts.line_pen(_INK.line))
        self._painter.drawLine(room.topLeft(), room.topRight())
        for line in map(table.line, table.items[:fitting]):
            self._font(12, _INK.text)
            formula, name = self._formulas.get(line.latex), line.name or line.latex
            formulas.draw_in(self._painter, formula, name, write(line.cells), 14, _INK.text)
        if (more := len(table.items) - fitting) > 0:
            self._text(room, f"and {more:,} more, which the Excel workbook lists", 11, _INK.muted)
