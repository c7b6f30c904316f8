"""The main window: the tabs, the screen in front, and the dialogs that any screen may ask for."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QEventLoop, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QMainWindow,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from wolfdesk.game.view import Language
from wolfdesk.lobby import Lobby
from wolfdesk.ui import screens, theme
from wolfdesk.ui.app_context import AppContext, Screen
from wolfdesk.ui.controls import Button, FooterLabel, Label, column
from wolfdesk.ui.error_dialog import show_failure
from wolfdesk.ui.file_dialogs import dropped_files
from wolfdesk.ui.menus import Menus
from wolfdesk.ui.play_screen import PlayScreen
from wolfdesk.ui.session.game_session import GameSession
from wolfdesk.ui.session.game_thread import GameThread
from wolfdesk.ui.wording import Wording

_SIZE = QSize(1440, 900)
_MINIMUM_SIZE = QSize(1100, 700)
_NEWS_MILLISECONDS = 6000


class MainWindow(QMainWindow):
    """The main window. Tests pass their own `open_lobby` to delay a model's loading or a speech."""

    closed = Signal()

    def __init__(self, language: Language, open_lobby: Callable[[], Lobby] = Lobby) -> None:
        super().__init__()
        self.games = GameThread(open_lobby)
        self.app = app = AppContext(self, Wording(language), self.games)
        self.restyle()
        self.tabs = {
            name: Button(app.say(f"tab.{name}"), partial(self.go_to, name), "tab") for name in screens.TABS
        }
        self.news = FooterLabel(theme.GOLD)
        self._pages, self._toolbars, self._footers = (QStackedWidget() for _ in range(3))
        self._screens: dict[str, Screen] = {}
        self._news_timer = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._lay_out()
        self.play = PlayScreen(app)
        self._add("table", self.play)
        self.menus = Menus(app, lambda: self.front)
        self._connect()
        self.go_to("table" if app.preferences.value("window/welcomed", False, bool) else "welcome")

    @property
    def front(self) -> Screen:
        screen = self._pages.currentWidget()
        assert isinstance(screen, Screen)
        return screen

    def go_to(self, name: str) -> Screen:
        if name not in self._screens:
            self._add(name, screens.build(name, self.app))
        screen = self._screens[name]
        self._pages.setCurrentWidget(screen)
        self._toolbars.setCurrentWidget(screen.toolbar)
        self._footers.setCurrentWidget(screen.footer)
        for key, tab in self.tabs.items():
            tab.setChecked(key == name)
        screen.enter()
        return screen

    def restyle(self) -> None:
        chosen = self.app.preferences.value("window/appearance", "system")
        scheme = QApplication.styleHints().colorScheme()
        theme.set_colours(dark=chosen == "dark" or (chosen != "light" and scheme is not Qt.ColorScheme.Light))
        self.setStyleSheet(theme.style_sheet())
        self.app.restyled.emit()

    def _add(self, name: str, screen: Screen) -> None:
        self._screens[name] = screen
        self._pages.addWidget(screen)
        self._toolbars.addWidget(screen.toolbar)
        self._footers.addWidget(screen.footer)

    def _lay_out(self) -> None:
        self.setWindowTitle("Wolfdesk")
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.setMinimumSize(_MINIMUM_SIZE.boundedTo(room))
        self.resize(_SIZE.boundedTo(room * 0.95))
        if isinstance(geometry := self.app.preferences.value("window/geometry"), QByteArray):
            self.restoreGeometry(geometry)
        head = QHBoxLayout()
        head.setContentsMargins(8, 0, 0, 0)
        head.setSpacing(2)
        head.addWidget(name := Label("Wolfdesk", 20, bold=True))
        name.setWordWrap(False)
        name.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        head.addSpacing(theme.GAP)
        for tab in self.tabs.values():
            head.addWidget(tab)
        head.addWidget(self._toolbars, 1)
        self.news.hide()
        self._toolbars.setFixedHeight(36)
        for widget in (self._footers, self.news):
            widget.setFixedHeight(20)
        self.setCentralWidget(page := QWidget())
        layout = column(page, head, self._pages, self._footers, self.news, margins=(14, 8, 14, 4), spacing=7)
        layout.setStretchFactor(self._pages, 1)

    def _connect(self) -> None:
        app = self.app
        app.screen_wanted.connect(self.go_to)
        for signal in (app.play_wanted, app.replay_wanted):
            signal.connect(lambda _: self.go_to("table"))
        app.export_wanted.connect(partial(screens.export, app))
        app.article_wanted.connect(partial(screens.article, app))
        app.branch_wanted.connect(partial(screens.branch, app))
        app.failed.connect(partial(show_failure, app))
        app.announced.connect(self._announce)
        self._news_timer.timeout.connect(partial(self._announce, ""))
        self.menus.appearance_chosen.connect(self.restyle)
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    def _announce(self, text: str) -> None:
        self.news.setText(text)
        self._footers.setVisible(not text)
        self.news.setVisible(bool(text))
        if text:
            self._news_timer.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        screens.as_library(self.go_to("library")).import_files(dropped_files(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.app.preferences.setValue("window/geometry", self.saveGeometry())
        self.app.preferences.sync()
        self.play.read_aloud.close()
        # Hide first, since a model can take a while to stop.
        self.games.order(GameSession.stop)
        self.hide()
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self.games.join()
        self.closed.emit()
