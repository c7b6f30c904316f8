"""The panel in which a person types a speech or a whisper, and checks the claims parsed from it."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent
from PySide6.QtWidgets import QListWidgetItem

from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.statements import Sentence
from wolfdesk.players.person import LONGEST_SPEECH
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Lines, Panel, column, row
from wolfdesk.ui.session.window_player import Read, TurnRequest, TypedSpeech
from wolfdesk.ui.table.turn.claim_menu import ClaimMenu, menu_path
from wolfdesk.ui.table.turn.speech_box import SpeechBox
from wolfdesk.ui.wording import GameWording, tooltip


class Composer(Panel):
    answered = Signal(object)
    edited = Signal(str)
    """Carries the new text, to be parsed for claims. The result comes back as a `Read`."""
    hidden = Signal(str)
    """The text that was in the box when the composer was hidden."""

    def __init__(self, asked: TurnRequest) -> None:
        super().__init__()
        self.asked = asked
        self._person, view, request = asked.person, asked.view, asked.request
        wording = GameWording(view.header)
        self._say = say = wording.say
        self._read: tuple[Sentence, ...] = ()
        self._struck: list[Sentence] = []
        self._added: list[Sentence] = []
        secret = request.audience != PUBLIC
        hearers = view.board.alive if request.audience == PUBLIC else request.audience
        others = [seat for seat in hearers if seat != request.seat]
        self.setObjectName("whisper" if secret else "turn")
        colour = theme.RED if secret else theme.GOLD
        self._title = Label(self._person.question(request), 14, colour, bold=True)
        self.heard_by = Label(say("turn.only", names=wording.names(others)) * secret, 12, theme.RED)
        self.box = SpeechBox([view.header.characters[seat - 1] for seat in others])
        self.box.setAccessibleName(self._title.text())
        self.box.setPlaceholderText(say("turn.placeholder"))
        self.box.setFixedHeight(78)
        self.box.names.setAccessibleName(say("turn.names"))
        self.claims = Lines(3)
        self.claims.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.claims.setAccessibleName(say("turn.read"))
        self._reading = Label("", 12, theme.MUTED)
        self._count = Label("", 12, theme.MUTED)
        self._count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._count.setFixedWidth(66)
        self.refusal = Label("", 12, theme.RED)
        inserting, adding = ClaimMenu(asked, self._insert, self), ClaimMenu(asked, self._add, self)
        self.insert: Button = Button(say("turn.insert"), lambda: _pop_up(inserting, self.insert))
        self.add: Button = Button(say("turn.add"), lambda: _pop_up(adding, self.add), "chip")
        self.add.setToolTip(say("turn.add_tip"))
        self.skip = Button(say("turn.pass"), lambda: self.answered.emit(TypedSpeech("")))
        self.send = Button(say("turn.whisper" if secret else "turn.send"), self._send, "primary")
        self._lay_out()
        self.heard_by.setVisible(secret)
        self.setFocusProxy(self.box)
        self.box.textChanged.connect(self._edited)
        self.box.entered.connect(self._send)
        self.claims.itemChanged.connect(self._ticked)
        self._edited()
        self._list_claims()

    def _lay_out(self) -> None:
        text = (row(self._title, self._count), self.heard_by, self.box, self.box.names, self.refusal)
        claims = (row(self._reading, self.add), self.claims)
        buttons = row(self.insert, None, self.skip, self.send)
        column(self, *text, *claims, buttons, margins=(12, 8, 12, 10), spacing=5)

    def show_reading(self, read: Read) -> None:
        if read.text == self.box.text and read.claims != self._read:
            self._read = read.claims
            self._struck = [claim for claim in self._struck if claim in self._listed]
            self._list_claims()

    @property
    def _listed(self) -> list[Sentence]:
        return list(dict.fromkeys((*self._read, *self._added)))

    def _edited(self) -> None:
        text = self.box.text
        self._count.setText(f"{len(text)} / {LONGEST_SPEECH}")
        try:
            self._person.speech(text)
        except WolfdeskError as error:
            self.refusal.setText(worded(error, self._say.language))
        else:
            self.refusal.clear()
            self.edited.emit(text)
        self.refusal.setVisible(bool(self.refusal.text()))
        self.send.setEnabled(bool(text.strip()) and not self.refusal.text())
        # Pass is next to Send, so disable it while a misclick would discard typed text.
        self.skip.setEnabled(not text.strip())

    def _send(self) -> None:
        QGuiApplication.inputMethod().commit()
        if self.send.isEnabled():
            added = (claim for claim in self._added if claim not in self._struck)
            self.answered.emit(TypedSpeech(self.box.text, tuple(self._struck), tuple(added)))

    def hideEvent(self, event: QHideEvent) -> None:
        self.hidden.emit(self.box.text)

    def _insert(self, claim: Sentence) -> None:
        self.box.insert_words(self._person.wording(claim), self._say("turn.space"))

    def _add(self, claim: Sentence) -> None:
        self._added.append(claim)
        self._struck = [other for other in self._struck if other != claim]
        self._list_claims()
        self.claims.scrollToBottom()
        self.box.setFocus()

    def _list_claims(self) -> None:
        self.claims.clear()
        for claim in self._listed:
            item = QListWidgetItem(" · ".join(menu_path(claim, self.asked)))
            item.setToolTip(tooltip(self._person.wording(claim)))
            item.setCheckState(Qt.CheckState.Unchecked if claim in self._struck else Qt.CheckState.Checked)
            _strike(item)
            self.claims.addItem(item)
        self.claims.fit()
        self._reading.setText(self._say("turn.read" if self._listed else "turn.nothing_read"))

    def _ticked(self, item: QListWidgetItem) -> None:
        claim = self._listed[self.claims.row(item)]
        self._struck = [other for other in self._struck if other != claim]
        self._struck += [claim] * (item.checkState() is Qt.CheckState.Unchecked)
        _strike(item)


def _strike(item: QListWidgetItem) -> None:
    font = item.font()
    font.setStrikeOut(item.checkState() is Qt.CheckState.Unchecked)
    item.setFont(font)


def _pop_up(menu: ClaimMenu, button: Button) -> None:
    menu.popup(button.mapToGlobal(QPoint(0, button.height())))
