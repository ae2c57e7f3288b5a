"""The side pane of earlier problems."""

from PySide6.QtCore import QDate, QDateTime, QLocale, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QKeySequence, QPainter, QPixmap, QPixmapCache, QShowEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from autoopt_desktop import geometry, icons, theme
from autoopt_desktop.history import Entry
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.tables import Index

_SETTLE_MS = 200  # typing saves with every key, and the list need not keep up


def _when(seconds: float) -> str:
    moment = QDateTime.fromSecsSinceEpoch(int(seconds))
    if moment.date() == QDate.currentDate():
        return QLocale().toString(moment.time(), "HH:mm")
    this_year = moment.date().year() == QDate.currentDate().year()
    return QLocale().toString(moment.date(), "d MMM" if this_year else "MMM yyyy")


class _Painter(QStyledItemDelegate):
    def __init__(self, pane: "HistoryPane") -> None:
        super().__init__(pane)
        self._pane = pane

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 24)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, entry = theme.current(), self._pane.entries[index.row()]
        rect = QRectF(option.rect).adjusted(0, 1, 0, -1)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            parts.rounded(painter, rect, 8, colours.accent_soft)
        elif option.state & QStyle.StateFlag.State_MouseOver:
            parts.rounded(painter, rect, 8, colours.well)
        frame = QRectF(rect.left() + 6, rect.center().y() - 20, 50, 40)
        parts.rounded(painter, frame, 5, colours.well, parts.line_pen(colours.line))
        if entry.thumbnail:
            picture = self._picture(entry)
            whole = geometry.whole((picture.width(), picture.height()))
            room = frame.x() + 2, frame.y() + 2, frame.width() - 4, frame.height() - 4
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            target = QRectF(*geometry.fit(whole, room).to_widget(whole))
            painter.drawPixmap(target, picture, QRectF(picture.rect()))
        else:
            icons.draw(painter, "formula", colours.muted, frame.adjusted(15, 10, -15, -10))
        left = frame.right() + 9
        for text, font, colour, y in (
            (entry.title, theme.font(), colours.text, -3),
            (
                f"{_when(entry.changed)}  ·  {entry.outcome}".strip(" ·"),
                theme.font(0.85),
                colours.muted,
                14,
            ),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            width = int(rect.right() - left - 4)
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
            painter.drawText(int(left), int(rect.center().y() + y), text)
        painter.restore()

    @staticmethod
    def _picture(entry: Entry) -> QPixmap:
        key, picture = f"thumbnail {hash(entry.thumbnail)}", QPixmap()
        if not QPixmapCache.find(key, picture):
            picture.loadFromData(entry.thumbnail)
            QPixmapCache.insert(key, picture)
        return picture


class HistoryPane(parts.Card):
    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__("History")
        self.setFixedWidth(264)
        self.body.setContentsMargins(10, 10, 10, 10)
        self.title.setIndent(6)
        self._session = session
        self.entries: list[Entry] = []
        self.search = parts.named(QLineEdit(placeholderText="Search"), "Search the history")
        self.search.addAction(icons.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.list = parts.named(QListWidget(), "Earlier problems")
        self.list.setItemDelegate(_Painter(self))
        self.list.setMouseTracking(True)
        self.list.setVerticalScrollMode(self.list.ScrollMode.ScrollPerPixel)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._empty = parts.Placeholder("history")
        self.delete = QAction(icons.icon("delete"), "Delete…", self.list)
        self.delete.setShortcut(QKeySequence.StandardKey.Delete)
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addAction(self.delete)
        self._clear = parts.button("Clear…", lambda: self._ask("every problem", None), "muted")
        self.header.addWidget(self._clear)
        self.header.addWidget(parts.tool(self.delete))
        self.body.addWidget(self.search)
        self.body.addWidget(self.list, 1)
        self.body.addWidget(self._empty, 1)

        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._query)
        session.history.changed.connect(lambda: self._settle.isActive() or self._settle.start())
        self.search.textChanged.connect(self._query)
        self.search.returnPressed.connect(lambda: self._open(0))
        self.list.clicked.connect(lambda index: self._open(index.row()))
        self.list.activated.connect(lambda index: self._open(index.row()))
        self.list.currentRowChanged.connect(lambda number: self.delete.setEnabled(number >= 0))
        self.delete.triggered.connect(self._delete_current)
        self.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self._query()

    def _query(self) -> None:
        if self.isVisible():
            self._session.history.search(self.search.text(), self._fill)

    def _fill(self, entries: list[Entry]) -> None:
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        self.entries = entries
        for entry in entries:
            item = QListWidgetItem(f"{entry.title}, {entry.outcome}", self.list)
            if self._session.problem and entry.key == self._session.problem.key:
                self.list.setCurrentItem(item)
        self.list.verticalScrollBar().setValue(scrolled)
        self.list.setVisible(bool(entries))
        self._empty.setVisible(not entries)
        self._empty.message.setText(
            "Nothing matches." if self.search.text() else "Your problems will be kept here."
        )
        self._clear.setVisible(bool(entries))
        self.delete.setEnabled(self.list.currentRow() >= 0)

    def _open(self, number: int) -> None:
        problem = self._session.problem
        if number < len(self.entries) and self.entries[number].key != (problem and problem.key):
            self.chosen.emit(self.entries[number].key)

    def _delete_current(self) -> None:
        if (number := self.list.currentRow()) >= 0:
            self._ask(f"“{self.entries[number].title[:60]}”", self.entries[number].key)

    def _ask(self, what: str, key: str | None) -> None:
        question = QMessageBox(self, textFormat=Qt.TextFormat.PlainText)
        question.setWindowTitle("Delete")
        question.setText(f"Delete {what} from the history? This cannot be undone.")
        question.addButton("Delete", QMessageBox.ButtonRole.AcceptRole).clicked.connect(
            lambda: self._session.forget(key)
        )
        question.setDefaultButton(question.addButton(QMessageBox.StandardButton.Cancel))
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        question.open()
