"""The new-game form's choice to watch or play, with the person's name, portrait, seat and role."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from wolfdesk.game.roles import Role
from wolfdesk.game.view import Character, Header
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast, shipped_keys
from wolfdesk.language.narration import Narrator
from wolfdesk.lobby import PersonSeat
from wolfdesk.ui.controls import Choice, fields
from wolfdesk.ui.portraits import icon
from wolfdesk.ui.wording import Wording


class SeatFields(QWidget):
    changed = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self.part = Choice(say("form.you"))
        self.part.refill([(say("form.watch"), False), (say("form.sit"), True)])
        self.name = QLineEdit(maxLength=60)
        self.name.setAccessibleName(say("form.name"))
        self.portrait = Choice(say("form.portrait"))
        self.portrait.setIconSize(QSize(24, 24))
        self.portrait.refill([(say("form.seats_own"), ""), *((key, key) for key in shipped_keys())])
        self.show_cast(cast(MOST_SEATS, say.language))
        self.seat = Choice(say("form.seat"))
        self.role = Choice(say("form.role"))
        details = QWidget()
        fields(details, [self.name, self.portrait], [self.seat, self.role])
        fields(self, [self.part]).addWidget(details)
        details.hide()
        self.part.currentIndexChanged.connect(lambda: details.setVisible(self.part.currentData()))
        self.name.textChanged.connect(self.changed)
        for choice in (self.part, self.portrait, self.seat, self.role):
            choice.currentIndexChanged.connect(self.changed)

    @property
    def person(self) -> PersonSeat | None:
        if not self.part.currentData():
            return None
        portrait, role = self.portrait.currentData(), self.role.currentData()
        return PersonSeat(self.seat.currentData(), self.name.text(), portrait, role)

    def adopt(self, person: PersonSeat | None) -> None:
        self.part.choose(person is not None)
        person = person or PersonSeat()
        self.name.setText(person.name)
        self.portrait.refill(None, person.portrait)
        self.seat.refill(None, person.seat)
        self.role.refill(None, person.role)

    def show_cast(self, everyone: Iterable[Character]) -> None:
        """Lists the faces that the person may take."""
        for place, character in enumerate(everyone, 1):
            self.portrait.setItemText(place, character.name)
            self.portrait.setItemIcon(place, icon(character))

    def offer(self, header: Header, roles: Iterable[Role]) -> None:
        narrator = Narrator(header, self._say.language)
        self.seat.refill([(str(seat), seat) for seat in header.seats])
        named = [(narrator.role(role), role.value) for role in dict.fromkeys(roles)]
        self.role.refill([(self._say("form.any_role"), ""), *named])
