"""The new-game form's other models: for the werewolves' side, for planning, and for each seat."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QGridLayout, QWidget

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Header
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.lobby import BOTS, Setup
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Choice, Label, fields
from wolfdesk.ui.new_game.collapsible import Collapsible
from wolfdesk.ui.wording import Wording


class SeatModels(Collapsible):
    def __init__(self, say: Wording) -> None:
        super().__init__(say, say("form.each_seat"))
        self._model_seats: list[Seat] = []
        self.werewolves, self.planner = Choice(say("form.werewolves")), Choice(say("form.planner"))
        self.choices = {seat: Choice("") for seat in range(1, MOST_SEATS + 1)}
        self._names = {seat: Label("", 12, theme.MUTED) for seat in self.choices}
        grid = QGridLayout(rows := QWidget())
        grid.setContentsMargins(0, 6, 0, 6)
        grid.setSpacing(3)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 3)
        for seat, choice in self.choices.items():
            choice.setObjectName("small")
            grid.addWidget(self._names[seat], seat, 0)
            grid.addWidget(choice, seat, 1)
        fields(self.body, [self.werewolves], [self.planner], rows)
        for choice in (self.werewolves, self.planner, *self.choices.values()):
            choice.currentIndexChanged.connect(self.changed)

    @property
    def seats(self) -> dict[Seat, str]:
        return {seat: name for seat in self._model_seats if (name := self.choices[seat].currentData())}

    def applied(self, setup: Setup) -> Setup:
        werewolves, planner = self.werewolves.currentData(), self.planner.currentData()
        return replace(setup, werewolves=werewolves or None, planner=planner or None, seats=self.seats)

    def adopt(self, setup: Setup) -> None:
        self.werewolves.refill(None, setup.werewolves or "")
        self.planner.refill(None, setup.planner or "")
        for seat, choice in self.choices.items():
            choice.refill(None, setup.seats.get(seat, ""))

    def offer(self, players: Sequence[tuple[str, str]]) -> None:
        for choice in (self.werewolves, *self.choices.values()):
            choice.refill([(self._say("form.as_above"), ""), *players])
        models = [(text, name) for text, name in players if name not in BOTS]
        self.planner.refill([(self._say("form.no_planner"), ""), *models])

    def show_cast(self, header: Header, person: Seat | None) -> None:
        self._model_seats = [seat for seat in header.seats if seat != person]
        for seat, choice in self.choices.items():
            name = f"{seat}  {header.name(seat)}" if seat in self._model_seats else ""
            self._names[seat].setText(name)
            choice.setAccessibleName(name)
            for widget in (self._names[seat], choice):
                widget.setVisible(bool(name))
        self.count(len(self.seats) + bool(self.werewolves.currentData()) + bool(self.planner.currentData()))
