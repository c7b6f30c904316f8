"""The state that the screens share, and the signals through which they communicate."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from wolfdesk.game.events import ALL, Viewer
from wolfdesk.game.view import View
from wolfdesk.library.store import GameId
from wolfdesk.paths import home
from wolfdesk.ui.session.game_thread import BackgroundTask, GameThread, Work
from wolfdesk.ui.wording import Wording

MENUS = ("file", "edit", "game", "view", "window", "help")
_THOUGHTS_KEY = "library/thoughts"


@dataclass(frozen=True)
class Moment:
    """A point in a game, to replay, export or branch from."""

    record: View
    """The part of the game that may be shown to the user: at most what `disclosed` returns."""
    game: GameId | None = None
    """None for a game that is not in the library, such as a benchmark's."""
    at: int | None = None
    """The number of events before this point. None replays from the start, but branches from the end."""
    viewer: Viewer = ALL
    """The view to offer first, if the record holds it."""
    review: bool = False
    """Whether a replay opens beside its review, in the widest view."""


def preferences() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


class AppContext(QObject):
    play_wanted = Signal(object)
    """Carries a `Wanted` (a setup, a branch or a saved game's id), which replaces the current game."""
    replay_wanted = Signal(object)
    """Carries a `Moment`, as do the next three."""
    article_wanted = Signal(object)
    export_wanted = Signal(object)
    branch_wanted = Signal(object)
    screen_wanted = Signal(str)
    failed = Signal(object)
    """A `Failure`, to be shown in a dialog."""
    announced = Signal(str)
    """A short message for the window's footer."""
    catalogue_changed = Signal()
    library_changed = Signal()
    restyled = Signal()
    """The theme's colours have changed, so any copy of one is stale."""

    def __init__(self, window: QMainWindow, say: Wording, games: GameThread) -> None:
        super().__init__(window)
        self.window = window
        self.say = say
        self.games = games
        self.preferences = preferences()
        self.menus: dict[str, QMenu] = {name: window.menuBar().addMenu(say(f"menu.{name}")) for name in MENUS}

    @property
    def exports_thoughts(self) -> bool:
        """The export dialog's last choice, which the one-button exports follow."""
        return bool(self.preferences.value(_THOUGHTS_KEY, True, bool))

    @exports_thoughts.setter
    def exports_thoughts(self, wanted: bool) -> None:
        self.preferences.setValue(_THOUGHTS_KEY, wanted)

    def run_task(self, work: Work, *, models: bool = False) -> BackgroundTask:
        """`GameThread.run_task`, with an error dialog if the task fails."""
        task = self.games.run_task(work, models=models)
        task.failed.connect(self.failed)
        return task

    def command(self, menu: str, text: str, shortcut: str | QKeySequence.StandardKey = "") -> QAction:
        """Adds a menu item whose shortcut works throughout the window."""
        action = self.menus[menu].addAction(text)
        action.setShortcut(QKeySequence(shortcut))
        action.setMenuRole(QAction.MenuRole.NoRole)
        self.window.addAction(action)
        return action


class Screen(QWidget):
    """One of the window's pages. All but the Table tab are built on first use."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self.app = app
        self.toolbar = QWidget()
        """Shown to the right of the tabs."""
        self.footer = QWidget()
        """One line, shown at the bottom of the window."""

    def enter(self) -> None:
        """Called when the screen comes to the front."""

    def search(self) -> None:
        """Handles the Find command."""

    def undo(self) -> None:
        """Handles the Undo command when no text field has the focus."""
