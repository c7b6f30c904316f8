"""The menu items that do not belong to a particular screen."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QTextEdit

from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.paths import NOTICES, home
from wolfdesk.ui import screens
from wolfdesk.ui.app_context import AppContext, Screen
from wolfdesk.ui.error_dialog import log_file, reveal, tell
from wolfdesk.ui.wording import Wording

_KEY = QKeySequence.StandardKey
_EDITS = {
    "undo": _KEY.Undo,
    "redo": _KEY.Redo,
    "cut": _KEY.Cut,
    "copy": _KEY.Copy,
    "paste": _KEY.Paste,
    "select_all": _KEY.SelectAll,
}


class Menus(QObject):
    appearance_chosen = Signal()
    test_wanted = Signal(bool)
    """True for the test of a model, and False for the self-test."""

    def __init__(self, app: AppContext, front: Callable[[], Screen]) -> None:
        super().__init__(app)
        self._app, self._front = app, front
        window, say = app.window, app.say
        self._item("file", "menu.import", self._import, _KEY.Open)
        for name in ("file", "view"):
            app.menus[name].addSeparator()
        self._item("file", "menu.close", window.close, _KEY.Close)
        self._item("file", "menu.quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        for name, key in _EDITS.items():
            self._item("edit", f"menu.{name}", partial(self._edit, name), key)
        app.menus["edit"].addSeparator()
        self._item("edit", "menu.find", lambda: front().search(), _KEY.Find)
        looks = {name: say(f"menu.{name}") for name in ("system", "light", "dark")}
        self._choice("appearance", looks, self.appearance_chosen.emit)
        languages = {"system": say("menu.system")}
        languages |= {each: Wording(each)("menu.own_name") for each in LANGUAGES}
        self._choice("language", languages, lambda: tell(app, say("about.next_launch")).open())
        self._item("window", "menu.minimise", window.showMinimized, "Ctrl+M")
        app.menus["window"].addSeparator()
        for number, name in enumerate(screens.TABS, 1):
            self._item("window", f"tab.{name}", partial(app.screen_wanted.emit, name), f"Ctrl+{number}")
        self._item("help", "menu.how_to_play", partial(screens.how_to_play, app), _KEY.HelpContents)
        self._item("help", "doctor.self_menu", partial(self.test_wanted.emit, False))
        self._item("help", "doctor.model_menu", partial(self.test_wanted.emit, True))
        self._item("help", "menu.log", lambda: reveal(log_file().parent))
        self._item("help", "menu.data", lambda: reveal(home()))
        self._item("help", "menu.licences", lambda: reveal(NOTICES)).setVisible(NOTICES.exists())
        about = say("about.text", version=version("wolfdesk"))
        item = self._item("help", "menu.about", lambda: tell(app, about).open())
        item.setMenuRole(QAction.MenuRole.AboutRole)

    def _item(self, menu: str, key: str, do: Callable[[], object], shortcut: str | _KEY = "") -> QAction:
        action = self._app.command(menu, self._app.say(key), shortcut)
        action.triggered.connect(lambda: do())
        return action

    def _choice(self, name: str, options: Mapping[str, str], chosen: Callable[[], None]) -> None:
        preferences, key = self._app.preferences, f"window/{name}"
        menu, group = self._app.menus["view"].addMenu(self._app.say(f"menu.{name}")), QActionGroup(self)
        for value, text in options.items():
            action = group.addAction(menu.addAction(text))
            action.setData(value)
            action.setCheckable(True)
            action.setChecked(value == preferences.value(key, "system"))
        group.triggered.connect(lambda action: preferences.setValue(key, action.data()))
        group.triggered.connect(lambda: chosen())

    def _import(self) -> None:
        self._app.screen_wanted.emit("library")
        screens.as_library(self._front()).choose_files()

    def _edit(self, name: str) -> None:
        field = QApplication.focusWidget()
        if not isinstance(field, QLineEdit | QTextEdit | QPlainTextEdit):
            if name == "undo":
                self._front().undo()
        elif name in ("copy", "select_all") or not field.isReadOnly():
            getattr(field, name.replace("_all", "All"))()
