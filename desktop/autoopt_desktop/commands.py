"""Everything that the user can ask for, with its keys, and the menus and tool bar that offer it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolButton, QWidget

from autoopt_desktop import icons
from autoopt_desktop.exports import KINDS
from autoopt_desktop.views.doubts import MOST_ALTERNATIVES, key_for

_Key = QKeySequence.StandardKey
_SEPARATOR = None


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        make = self._action
        self.home = make("Start &Page", "home", "Ctrl+W", "Start")
        self.open = make("&Open…", "open", _Key.Open, "Open")
        self.paste = make("&Paste as New Problem", "paste", _Key.Paste, "Paste")
        self.paste.setShortcuts([*self.paste.shortcuts(), QKeySequence("Ctrl+Shift+V")])
        self.snip = make("S&nip the Screen", "snip", "Ctrl+Shift+X", "Snip")
        self.camera = make("&Camera", "camera", "Ctrl+Shift+K", "Camera")
        self.type = make("&Type a Problem", "type", _Key.New, "Type")
        self.load_data = make("Load &Data…", keys="Ctrl+D")
        self.save = {kind: make(f"{title}…") for kind, (title, _) in KINDS.items()}
        self.save["pdf"].setShortcut("Ctrl+P")
        self.save["latex"].setShortcut(_Key.Save)
        self.settings = make("&Settings…", "settings", "Ctrl+,")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.quit = make("&Quit", keys="Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

        self.undo = make("&Undo", "undo", _Key.Undo)
        self.redo = make("&Redo", "redo", _Key.Redo)
        self.copy_latex = make("Copy &LaTeX", "copy", "Ctrl+Shift+C")
        self.copy = {
            "pyomo": make("Copy P&yomo Script"),
            "lp": make("Copy as LP"),
            "mps": make("Copy as MPS"),
            "csv": make("Copy &Tables", keys="Ctrl+Shift+T"),
        }

        self.zoom = make("&Zoom to the Problem", "zoom", "Ctrl+0", checkable=True)
        self.zoom_in = make("Zoom &In", keys=_Key.ZoomIn)
        self.zoom_in.setShortcuts([*self.zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        self.zoom_out = make("Zoom &Out", keys=_Key.ZoomOut)
        self.rotate = make("Rotate &Right", "rotate", "Ctrl+R")
        self.rotate_back = make("Rotate &Left", keys="Ctrl+Shift+R")
        self.crop = make("&Crop", "crop", "Ctrl+T", checkable=True)
        self.uncrop = make("&Whole Picture", "whole")
        self.previous_page = make("&Previous Page", "previous", "Ctrl+PgUp")
        self.next_page = make("&Next Page", "next", "Ctrl+PgDown")
        self.join_page = make("&Join Next Page", "join", "Ctrl+J")
        self.join_file = make("Join &Another Picture…", keys="Ctrl+Shift+J")

        self.solve = make("&Solve Again", "solve", "Ctrl+Return")
        self.stop = make("S&top", "stop", "Ctrl+.")
        self.rewrite = make("Ask the &Language Model", keys="Ctrl+L")
        self.edit = make("&Edit the LaTeX", keys="Ctrl+E")
        self.next_problem = make("Next &Problem on the Page", keys="Ctrl+]")
        self.next_doubt = make("&Next Reading to Check", keys="F8")
        self.take = [
            make(f"Take Alternative &{n}" if n else "&Keep the Reading", keys=key_for(n))
            for n in range(MOST_ALTERNATIVES + 1)
        ]
        self.suggestion = make("&Apply the Suggestion", keys="Ctrl+G")

        self.history = make("&History", "history", "Ctrl+Shift+H", "History", checkable=True)
        self.find = make("&Search the History", keys=_Key.Find)
        self.about = make("&About AutoOpt")
        self.about.setMenuRole(QAction.MenuRole.AboutRole)

    def install(self, roles: QMenu) -> None:
        """Build the menu bar and the tool bar."""
        bar = self._window.menuBar()
        ways_in = self.open, self.paste, self.snip, self.camera, self.type
        saves = _fill(QMenu("Save &As", bar), *self.save.values())
        copies = self.copy_latex, *self.copy.values()
        _fill(
            bar.addMenu("&File"),
            *(*ways_in, self.load_data, _SEPARATOR, saves.menuAction(), _SEPARATOR),
            *(self.home, self.history, self.find, _SEPARATOR, self.settings, self.quit),
        )
        _fill(bar.addMenu("&Edit"), self.undo, self.redo, _SEPARATOR, *copies)
        _fill(
            bar.addMenu("&Picture"),
            *(self.zoom, self.zoom_in, self.zoom_out, _SEPARATOR),
            *(self.rotate, self.rotate_back, self.crop, self.uncrop, _SEPARATOR),
            *(self.previous_page, self.next_page, self.join_page, self.join_file),
        )
        _fill(
            bar.addMenu("&Model"),
            *(
                self.solve,
                self.stop,
                self.rewrite,
                _SEPARATOR,
                self.edit,
                self.next_problem,
                roles.menuAction(),
            ),
            *(self.suggestion, _SEPARATOR, self.next_doubt, *self.take),
        )
        _fill(bar.addMenu("&Help"), self.about)

        self.export = self._action("Export", "export", short="Export")
        self.export.setMenu(_fill(QMenu(bar), *copies, _SEPARATOR, *self.save.values()))
        tools = self._window.addToolBar("Tools")
        tools.setObjectName("tools")
        tools.setMovable(False)
        tools.setIconSize(QSize(19, 19))
        tools.toggleViewAction().setVisible(False)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        tools.addActions([self.home, self.history])
        tools.addSeparator()
        tools.addActions(ways_in)
        tools.addWidget(gap)
        tools.addActions([self.undo, self.redo])
        tools.addSeparator()
        tools.addActions([self.export, self.settings])
        for action in self.history, *ways_in, self.export:
            button = tools.widgetForAction(action)
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _action(
        self,
        text: str,
        icon: str = "",
        keys: str | _Key = "",
        short: str = "",
        checkable: bool = False,
    ) -> QAction:
        action = QAction(text, self._window, checkable=checkable, iconVisibleInMenu=False)
        if icon:
            action.setIcon(icons.icon(icon))
        if short:
            action.setIconText(short)
        if isinstance(keys, _Key):
            action.setShortcuts(keys)
        elif keys:
            action.setShortcut(keys)
        if shown := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            action.setToolTip(f"{text.replace('&', '').rstrip('…')} ({shown})")
        return action


def _fill(menu: QMenu, *actions: QAction | None) -> QMenu:
    for action in actions:
        if action is _SEPARATOR:
            menu.addSeparator()
        else:
            menu.addAction(action)
    return menu
