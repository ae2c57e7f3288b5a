"""Read-only tables whose first column is typeset."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from autoopt_desktop import cells, formulas, geometry, theme
from autoopt_desktop.formulas import Typesetter
from autoopt_desktop.session import Session
from autoopt_desktop.tabular import Line, Table

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SEARCHED = 2000  # rows in which the selection is looked for


def math_size(widget: QWidget, scale: float = 1.25) -> float:
    """Mathematics is set larger than text, since its font is small for its size."""
    return widget.fontInfo().pixelSize() * scale


def signed(text: str) -> str:
    return text.replace("-", "−")


class MathLabel(QWidget):
    def __init__(self, typesetter: Typesetter, latex: str) -> None:
        super().__init__()
        self.setAccessibleName(latex)
        self._typesetter, self._latex = typesetter, latex
        typesetter.arrived.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        formula = self._typesetter.get(self._latex)
        width = self.fontMetrics().horizontalAdvance(self._latex)
        if formula:
            width = round(formulas.Layout(formula, math_size(self, 1.45), 150).size.width())
        self.setFixedSize(width + 8, 28)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            formula, size = self._typesetter.get(self._latex), math_size(self, 1.45)
            rect = QRectF(self.rect())
            formulas.draw_in(painter, formula, self._latex, rect, size, theme.current().text)


class _Lines(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table("", (), (), Line)

    def line(self, number: int) -> Line:
        return self.table.line(self.table.items[number])

    def texts(self, number: int) -> tuple[str, ...]:
        line = self.line(number)
        return (line.name or line.latex, *line.cells)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.heads)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        return self.texts(index.row())[index.column()] if role == _Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.table.heads):
            if role == _Role.DisplayRole:
                return self.table.heads[section]
            if role == _Role.TextAlignmentRole:
                return _RIGHT if section else _LEFT
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "TableView", typesetter: Typesetter) -> None:
        super().__init__(view)
        self._view, self._typesetter = view, typesetter

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, line = theme.current(), self._view.lines.line(index.row())
        cell = QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, QColor(colours.accent_soft))
        elif index.row() % 2:
            painter.fillRect(cell, QColor(colours.well))
        inner = cell.adjusted(8, 1, -8, -1)
        if index.column():
            painter.setFont(theme.figures(bold=line.strong and index.column() == 2))
            painter.setPen(QColor(colours.text))
            painter.drawText(inner, _RIGHT, signed(line.cells[index.column() - 1]))
        else:
            formula = self._typesetter.get(line.latex) if line.latex else None
            size = math_size(self._view)
            # A row too long for its cell is cut short, since shrinking it would hide all of it.
            room = max(inner.width(), formula.width * size * 0.7 / formulas.EM if formula else 0)
            painter.setClipRect(inner)
            if room > inner.width():
                painter.setPen(QColor(colours.muted))
                painter.drawText(inner, _RIGHT, "…")
                painter.setClipRect(inner.adjusted(0, 0, -14, 0))
            inner.setWidth(room)
            if not self._typesetter.is_pending(line.latex):
                text = line.name or line.latex
                formulas.draw_in(painter, formula, text, inner, size, colours.text)
        painter.restore()


class TableView(QTableView):
    """As tall as its rows, up to a limit. Its selection is that of the whole window."""

    def __init__(self, session: Session, most_rows: int = 12) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._session, self._most_rows = session, most_rows
        self._following = False
        self.lines = _Lines()
        self.setModel(self.lines)
        self.setItemDelegate(_Painter(self, session.typesetter))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.horizontalHeader().setFont(theme.font(0.88))
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().selectionChanged.connect(self._lead)
        session.selection_changed.connect(self._follow)
        session.typesetter.arrived.connect(self.viewport().update)

    def show_table(self, table: Table | None) -> None:
        self.setVisible(table is not None)
        if table is None:
            return
        self.lines.beginResetModel()
        self.lines.table = table
        self.lines.endResetModel()
        self.setAccessibleName(table.title)
        header, measure = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        sample = [self.lines.texts(number) for number in range(min(len(table.items), 200))]
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for place in range(1, len(table.heads)):
            longest = max((texts[place] for texts in sample), key=len, default="")
            head = header.fontMetrics().horizontalAdvance(table.heads[place])
            header.resizeSection(place, max(head + 20, measure("0" * len(longest)) + 16))
        rows = min(len(table.items), self._most_rows)
        self.setFixedHeight(
            header.sizeHint().height() + rows * self.verticalHeader().defaultSectionSize()
        )
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        numbers = sorted({index.row() for index in self.selectedIndexes()})
        QGuiApplication.clipboard().setText(cells.to_clipboard(map(self.lines.texts, numbers)))

    def _lead(self) -> None:
        at = self.currentIndex()
        if not self._following and at.isValid() and (span := self.lines.line(at.row()).span):
            self._following = True
            self._session.select(span if self._session.current_result else None)
            self._following = False

    def _follow(self) -> None:
        if self._following:
            return
        self._following = True
        self.clearSelection()
        for number in range(
            min(self.lines.rowCount(), _SEARCHED) if self._session.selection else 0
        ):
            if geometry.overlap(self.lines.line(number).span, self._session.selection):
                self.selectRow(number)
                break
        self._following = False
