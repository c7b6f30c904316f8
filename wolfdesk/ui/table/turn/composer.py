"""The panel in which a person types a speech or a whisper, and checks the claims parsed from it.

On an open floor it stays up while others speak. Words sent then wait in the box until they are heard.
"""

from dataclasses import replace

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent
from PySide6.QtWidgets import QListWidgetItem

from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.events import PUBLIC, Speech, Whisper
from wolfdesk.game.statements import Sentence, VoteNow
from wolfdesk.game.view import View
from wolfdesk.players.person import LONGEST_SPEECH
from wolfdesk.players.plan import is_on_open_floor
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Lines, Panel, column, row
from wolfdesk.ui.session.window_player import Read, TurnRequest, TypedSpeech
from wolfdesk.ui.table.turn.claim_menu import ClaimMenu, menu_path
from wolfdesk.ui.table.turn.speech_box import SpeechBox
from wolfdesk.ui.wording import GameWording, tooltip


class Composer(Panel):
    answered = Signal(object)
    withdrawal_wanted = Signal()
    edited = Signal(str)
    """Carries the new text, to be parsed for claims. The result comes back as a `Read`."""
    hidden = Signal(str)
    """The text that was in the box when the composer was hidden."""

    def __init__(self, asked: TurnRequest, is_called: bool = True) -> None:
        """Unless the person `is_called` on, `asked` only says who would hear them."""
        super().__init__()
        self.asked = asked
        self.is_called = is_called
        self.is_waiting = False
        """Whether the words have been sent, but not yet heard."""
        view, request = asked.view, asked.request
        self.on_open_floor = is_on_open_floor(view, request)
        self.is_secret = secret = request.audience != PUBLIC
        self._heard = len(self._own_lines())
        wording = GameWording(view.header)
        self._say = say = wording.say
        self._read = Read("", ())
        self._struck: list[Sentence] = []
        self._inserted: dict[Sentence, str] = {}
        hearers = view.board.alive if request.audience == PUBLIC else request.audience
        others = [seat for seat in hearers if seat != request.seat]
        self.setObjectName("whisper" if secret else "turn")
        self._title = Label("", 14, theme.TEXT, bold=True)
        self.heard_by = Label(say("turn.only", names=wording.names(others)) * secret, 12, theme.RED)
        self.box = SpeechBox([view.header.characters[seat - 1] for seat in others])
        self.box.setPlaceholderText(say("turn.placeholder"))
        self.box.setFixedHeight(58 if self.on_open_floor else 78)
        self.box.names.setAccessibleName(say("turn.names"))
        self.claims = Lines(3)
        self.claims.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.claims.setAccessibleName(say("turn.read"))
        self._reading = Label("", 12, theme.MUTED)
        self._count = Label("", 12, theme.MUTED)
        self._count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._count.setFixedWidth(66)
        self.refusal = Label("", 12, theme.RED)
        menu = ClaimMenu(asked, self._insert, self)
        self.insert: Button = Button(say("turn.insert"), lambda: _pop_up(menu, self.insert))
        self.vote_now = Button(say("turn.vote_now"), self._call_for_vote)
        self.vote_now.setToolTip(say("turn.vote_now_tip"))
        self.skip = Button(say("turn.pass"), lambda: self.answered.emit(TypedSpeech("")))
        self.take_back = Button(say("turn.take_back"), self.withdrawal_wanted.emit)
        self.send = Button(say("turn.whisper" if secret else "turn.send"), self._send, "primary")
        self._lay_out()
        self.heard_by.setVisible(secret)
        self.box.textChanged.connect(self._edited)
        self.box.entered.connect(self._send)
        self.claims.itemChanged.connect(self._ticked)
        self._edited()
        self._list_claims()

    def _lay_out(self) -> None:
        text = (row(self._title, self._count), self.heard_by, self.box, self.box.names, self.refusal)
        buttons = row(self.insert, None, self.vote_now, self.skip, self.take_back, self.send)
        buttons.setSpacing(4)
        column(self, *text, self._reading, self.claims, buttons, margins=(12, 8, 12, 10), spacing=5)

    def call(self, asked: TurnRequest | None) -> None:
        """Starts the person's turn on an open floor, or with None ends it."""
        self.asked, self.is_called = asked or self.asked, asked is not None
        self._show_state()

    def follow(self, view: View) -> None:
        """Keeps up with an open floor. The box is emptied once its words have been heard."""
        self.asked = replace(self.asked, view=view)
        own = self._own_lines()
        new, self._heard = own[self._heard :], max(self._heard, len(own))
        if self.box.text in new:
            self.is_waiting = self.is_called = False
            self.box.clear()
        elif self.box.text and not self.is_waiting:
            # A bare "why?" is put to whoever spoke last.
            self._edited()

    def _own_lines(self) -> list[str]:
        kind, seat = Whisper if self.is_secret else Speech, self.asked.request.seat
        lines = (event for event in self.asked.view.events if isinstance(event, Speech | Whisper))
        return [line.text for line in lines if isinstance(line, kind) and line.speaker == seat]

    def stop_waiting(self) -> None:
        if self.is_waiting:
            self.is_waiting = False
            self._show_state()
            self.box.setFocus()

    def show_reading(self, read: Read) -> None:
        if read.text == self.box.text and not self.is_waiting:
            self._read = read
            self._struck = [claim for claim in self._struck if claim in self._listed]
            self._list_claims()

    @property
    def _added(self) -> list[Sentence]:
        """The claims that the rules may not read: a model's, and any from the menu whose words remain."""
        guessed = self._read.guessed if self._read.text == self.box.text else ()
        return [*guessed, *(claim for claim, words in self._inserted.items() if words in self.box.text)]

    @property
    def _listed(self) -> list[Sentence]:
        return list(dict.fromkeys((*self._read.claims, *self._added)))

    def _edited(self) -> None:
        text = self.box.text
        self._count.setText(f"{len(text)} / {LONGEST_SPEECH}")
        try:
            self.asked.person.speech(text)
        except WolfdeskError as error:
            self.refusal.setText(worded(error, self._say.language))
        else:
            self.refusal.clear()
            self.edited.emit(text)
        self.refusal.setVisible(bool(self.refusal.text()))
        self._show_state()

    def _show_state(self) -> None:
        has_text, waiting, request = bool(self.box.text.strip()), self.is_waiting, self.asked.request
        title = self.asked.person.question(request) if self.is_called else self._say("turn.any_time")
        self._title.setText(self._say("turn.waiting") if waiting else title)
        self._title.set_colour(
            (theme.RED if self.is_secret else theme.GOLD) if self.is_called else theme.MUTED
        )
        self.box.setAccessibleName(self._title.text())
        self.box.setReadOnly(waiting)
        for widget in (self.insert, self.claims):
            widget.setEnabled(not waiting)
        self.send.setEnabled(has_text and not (waiting or self.refusal.text()))
        self.take_back.setVisible(waiting)
        self.skip.setVisible(self.is_called and not waiting)
        self.vote_now.setVisible(self.on_open_floor and request.day > 0 and not (self.is_secret or waiting))
        # These are next to Send, so disable them while a misclick would discard typed text.
        self.skip.setEnabled(not has_text)
        self.vote_now.setEnabled(not has_text)

    def _send(self) -> None:
        QGuiApplication.inputMethod().commit()
        if self.send.isEnabled():
            added = tuple(claim for claim in self._added if claim not in self._struck)
            self.is_waiting = self.on_open_floor
            self._show_state()
            self.answered.emit(TypedSpeech(self.box.text, tuple(self._struck), added))

    def _call_for_vote(self) -> None:
        self._insert(VoteNow())
        self._send()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hidden.emit(self.box.text)

    def _insert(self, claim: Sentence) -> None:
        self._inserted[claim] = words = self.asked.person.wording(claim)
        self._struck = [other for other in self._struck if other != claim]
        self.box.insert_words(words, self._say("turn.space"))
        self._list_claims()

    def _list_claims(self) -> None:
        self.claims.clear()
        for claim in self._listed:
            item = QListWidgetItem(" · ".join(menu_path(claim, self.asked)))
            item.setToolTip(tooltip(self.asked.person.wording(claim)))
            item.setData(Qt.ItemDataRole.UserRole, [claim])
            item.setCheckState(Qt.CheckState.Unchecked if claim in self._struck else Qt.CheckState.Checked)
            _strike(item)
            self.claims.addItem(item)
        self.claims.fit()
        self._reading.setText(self._say("turn.read" if self._listed else "turn.nothing_read"))

    def _ticked(self, item: QListWidgetItem) -> None:
        (claim,) = item.data(Qt.ItemDataRole.UserRole)
        self._struck = [other for other in self._struck if other != claim]
        self._struck += [claim] * (item.checkState() is Qt.CheckState.Unchecked)
        _strike(item)


def _strike(item: QListWidgetItem) -> None:
    font = item.font()
    font.setStrikeOut(item.checkState() is Qt.CheckState.Unchecked)
    item.setFont(font)


def _pop_up(menu: ClaimMenu, button: Button) -> None:
    menu.popup(button.mapToGlobal(QPoint(0, button.height())))
