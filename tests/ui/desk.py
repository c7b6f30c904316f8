"""The real window as a user sees it, and players and lobbies that a test can hold up."""

import asyncio
import threading

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QLabel,
    QListWidget,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QTextEdit,
    QWidget,
)

from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Draft, Fault, Mend, Mended, Thought
from wolfdesk.game.requests import Choose, Words
from wolfdesk.library.store import Library
from wolfdesk.lobby import Lobby
from wolfdesk.players.player import Reply
from wolfdesk.table import Table
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.session.game_session import SessionState
from wolfdesk.ui.table.turn.composer import Composer

PATIENCE = 60_000


class Gate:
    """Holds work up on the game thread, as a model's own thread would, until a test opens it."""

    def __init__(self):
        self.reached, self.opened, self.abandoned = (threading.Event() for _ in range(3))

    async def wait(self):
        self.reached.set()
        try:
            while not self.opened.is_set():  # noqa: ASYNC110 - another thread opens it
                await asyncio.sleep(0.005)
        except asyncio.CancelledError:
            self.abandoned.set()
            raise


class Actor:
    """Says `line` by day, keeps a secret in all else, and waits at the gate when `holds(request)`."""

    def __init__(self, holds=lambda request: False, line="Good morning."):
        self.gate, self._holds, self._line = Gate(), holds, line

    async def reply(self, view, request, say):
        notes = (Thought(request.seat, "HIDDEN-thought"),)
        if isinstance(request, Choose):
            answer = request.options[0]
        else:
            answer = Words("HIDDEN-whisper" if request.phase is Phase.NIGHT else self._line)
            notes += (
                Draft(request.seat, "HIDDEN-draft", (Fault.ECHO,)),
                Mended(request.seat, Mend.PHRASEBOOK),
            )
            say(answer.text[:4])
        if self._holds(request):
            await self.gate.wait()
        return Reply(answer, notes)

    def leave(self):
        pass


def seating(actor):
    class Staged(Lobby):
        async def start(self, setup, person):
            table = await super().start(setup, person)
            players = {s: person if s == table.record.person else actor for s in table.record.header.seats}
            return Table(self.library, table.game, players)

    return Staged


class Desk:
    def __init__(self, qtbot, window):
        self._qtbot, self.window = qtbot, window

    def until(self, condition, timeout=PATIENCE):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=timeout)

    def until_state(self, state, timeout=PATIENCE):
        self.until(lambda: self.window.play.status.state is state, timeout)

    def click(self, text):
        buttons = self.window.findChildren(QPushButton)
        (button,) = (button for button in buttons if button.text() == text and button.isVisible())
        assert button.isEnabled()
        self._qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def start(self, village="aiwolf5", model="random", seed="3"):
        form = self.window.play.form
        form.village.choose(village)
        form.model.choose(model)
        form.seed.setText(seed)
        self.click(form.start.text())

    def sit(self, village="aiwolf5", role="", seed="3", model="random", order="shuffled"):
        """Starts a game with the person in seat 1, and gives their first turn. Order 0 is automatic."""
        form = self.window.play.form
        form.village.choose(village)
        form.options.choices["order"].choose(order)
        form.you.part.choose(True)
        form.you.role.choose(role)
        self.start(village, model, seed)
        return self.turn()

    def turn(self):
        """The composer or the chooser, once the person is asked. None if the game ends first."""

        def asking():
            turn = self.window.play.column.turn
            return turn if turn and turn.isVisible() and getattr(turn, "is_called", True) else None

        self.until(lambda: asking() or self.window.play.status.state is SessionState.OVER)
        return asking()

    def press(self, *keys):
        for key in keys:
            self._qtbot.keyClick(self.window.focusWidget(), key)

    def type(self, text):
        self._qtbot.keyClicks(self.window.focusWidget(), text)

    def click_on(self, widget):
        self._qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def play_until(self, wanted=lambda request: False):
        """Passes, and takes the first target, until such a turn."""
        while (turn := self.turn()) and not wanted(turn.asked.request):
            if isinstance(turn, Composer):
                self.click_on(turn.skip)
            else:
                self.press(Qt.Key.Key_Right, Qt.Key.Key_Return)
        return turn

    def choose(self, text):
        """A menu item."""
        (action,) = {action for action in self.window.findChildren(QAction) if action.text() == text}
        assert action.isEnabled()
        action.trigger()

    def look_through(self, text, viewer):
        self.choose(text)
        self.until(lambda: self.window.play.table.view.viewer == viewer)

    def replay(self, record, game=None, at=None):
        before = self.window.play.table
        self.window.app.replay_wanted.emit(Moment(record, game, at))
        self.settle()
        assert self.window.play.table is not before

    def overhear(self, wish):
        """Collects what one of the app's signals carries, in place of the dialog that it opens."""
        heard, signal = [], getattr(self.window.app, wish)
        signal.disconnect()
        signal.connect(heard.append)
        return heard

    def settle(self):
        """Until the game thread has carried out each order so far, and its reports are drawn."""
        ended = []
        self.window.games.run_task(lambda lobby, progress: asyncio.sleep(0)).ended.connect(
            lambda: ended.append(1)
        )
        self.until(lambda: ended)

    def complaint(self):
        self.until(lambda: self.window.findChildren(QMessageBox))
        (box,) = self.window.findChildren(QMessageBox)
        assert box.textFormat() == Qt.TextFormat.PlainText
        return box.text()

    @property
    def talk(self):
        if not self.window.play.table.conversation.is_caught_up:
            self.until(lambda: self.window.play.table.conversation.is_caught_up)
        return self.window.play.table.conversation.toPlainText()

    def text_in_widgets(self):
        """Hidden ones too, but for the form, which lists the village's cards."""
        texts = []
        for widget in (self.window, *self.window.findChildren(QWidget)):
            if not self.window.play.form.isAncestorOf(widget):
                texts += [widget.toolTip(), widget.statusTip(), widget.windowTitle()]
                texts += [widget.accessibleName(), widget.accessibleDescription()]
                texts += [widget.text()] if isinstance(widget, QLabel | QAbstractButton) else []
                texts += [widget.toPlainText()] if isinstance(widget, QTextEdit | QPlainTextEdit) else []
                if isinstance(widget, QListWidget):
                    texts += [widget.item(row).text() for row in range(widget.count())]
        texts += [f"{action.text()} {action.isEnabled()}" for action in self.window.findChildren(QAction)]
        return "\n".join(texts)


def saved():
    """All that the library holds."""
    with Library() as library:
        # Once a game is loaded, `held` refuses if it has moved on, as one in play may.
        held = {game.game: library.held(game.game) for game in library.games()}
        return [(library.load(game), answers) for game, answers in held.items()]
