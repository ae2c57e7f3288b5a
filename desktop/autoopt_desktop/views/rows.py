"""The model as typeset rows."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from autoopt import Result
from autoopt_desktop import formulas, geometry, theme
from autoopt_desktop.listing import ModelRow, rows_of
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.tables import ROOT, Index, math_size

_FIRST_ROWS = 24  # that appear together
_GUTTER, _TAG, _PAD = 46, 62, 5


class _Rows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ModelRow] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        item = self.rows[index.row()]
        spoken = " ".join(filter(None, (item.lead, item.latex, item.tag)))
        return spoken if role == Qt.ItemDataRole.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "RowsView", session: Session) -> None:
        super().__init__(view)
        self._view, self._session = view, session

    def _layout(self, item: ModelRow) -> formulas.Layout | None:
        formula = self._session.typesetter.get(item.latex)
        room = self._view.viewport().width() - _GUTTER - (_TAG if item.tag else 8)
        size = math_size(self._view, 1.5)
        return formulas.Layout(formula, size, room, wrap=True) if formula else None

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        layout = self._layout(self._view.rows[index.row()])
        height = layout.size.height() if layout else 0
        return QSize(100, round(max(height, math_size(self._view, 1.5) * 1.25)) + 2 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, item = theme.current(), self._view.rows[index.row()]
        rect, middle = QRectF(option.rect), Qt.AlignmentFlag.AlignVCenter
        chosen = geometry.overlap(item.span, self._session.selection)
        painter.save()
        painter.setOpacity(0.4 if self._view.outdated else 1)
        if chosen or item.tone != "muted":
            tone = "accent" if item.tone == "muted" else item.tone
            edge = parts.line_pen(getattr(colours, tone)) if chosen else None
            fill = getattr(colours, f"{tone}_soft")
            parts.rounded(painter, rect.adjusted(0.5, 1.5, -0.5, -1.5), 7, fill, edge)
        baseline = rect.center().y() + 5
        if layout := self._layout(item):
            corner = QPointF(rect.left() + _GUTTER, rect.center().y() - layout.size.height() / 2)
            layout.draw(painter, corner, colours.text)
            baseline = corner.y() + layout.baseline
        elif not self._session.typesetter.is_pending(item.latex):
            painter.setFont(theme.fixed_font())
            room = rect.adjusted(_GUTTER, 0, -_TAG, 0)
            formulas.draw_in(painter, None, item.latex, room, 0, colours.text)
        painter.setFont(theme.font(0.95, parts.BOLD))
        painter.setPen(QColor(colours.muted if item.lead == "s.t." else colours.accent))
        painter.drawText(QPointF(rect.left() + 8, baseline), item.lead)
        painter.setFont(theme.font(0.85))
        painter.setPen(QColor(getattr(colours, item.tone)))
        painter.drawText(rect.adjusted(0, 0, -9, 0), middle | Qt.AlignmentFlag.AlignRight, item.tag)
        painter.restore()


class RowsView(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__(resizeMode=QListView.ResizeMode.Adjust)
        self.setAccessibleName("Rows of the model")
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.outdated = False  # the last model that made sense stays while a slip is typed over
        self._session = session
        self._rows = _Rows()
        self._listed: Result | None = None
        self._wanted: list[ModelRow] = []
        self.setModel(self._rows)
        self.setItemDelegate(_Painter(self, session))
        self.selectionModel().currentChanged.connect(self._lead)
        self.pressed.connect(self._lead)
        session.selection_changed.connect(self._follow)
        session.typesetter.arrived.connect(self.scheduleDelayedItemsLayout)

    @property
    def is_empty(self) -> bool:
        return not self._wanted

    @property
    def rows(self) -> list[ModelRow]:
        return self._rows.rows

    def show_model(self, model: Result | None) -> None:
        if model is self._listed:
            return
        self._listed, rows = model, rows_of(model) if model else []
        self.outdated = bool(model and not rows)
        if self.outdated:
            self.viewport().update()
            return
        self._wanted = rows
        first = (item.latex for item in self._wanted[:_FIRST_ROWS])
        self._session.typesetter.prepare(first, self._swap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()  # rows wrap at the new width

    def _swap(self) -> None:
        if self._wanted != self.rows:
            scrolled = self.verticalScrollBar().value()
            self._rows.beginResetModel()
            self._rows.rows = self._wanted
            self._rows.endResetModel()
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def _lead(self, index: Index) -> None:
        if index.isValid() and not self.outdated and self._session.current_model:
            self._session.select(self.rows[index.row()].span)

    def _follow(self) -> None:
        chosen, at = self._session.selection, self.currentIndex().row()
        hits = [i for i, item in enumerate(self.rows) if geometry.overlap(item.span, chosen)]
        if hits and at not in hits:
            self.scrollTo(self._rows.index(hits[0]))
        self.viewport().update()
