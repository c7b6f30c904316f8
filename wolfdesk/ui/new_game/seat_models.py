"""The new-game form's model for each seat, folded away until it is wanted."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Header
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Choice, Label
from wolfdesk.ui.wording import Wording


class SeatModels(QWidget):
    changed = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self._free: list[Seat] = []
        self.unfold = Button("", self._refold, "link")
        self.unfold.setCheckable(True)
        self.choices = {seat: Choice("") for seat in range(1, MOST_SEATS + 1)}
        self._names = {seat: Label("", 12, theme.MUTED) for seat in self.choices}
        self._rows = QWidget()
        grid = QGridLayout(self._rows)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 2)
        for seat, choice in self.choices.items():
            choice.setObjectName("small")
            choice.currentIndexChanged.connect(self.changed)
            grid.addWidget(self._names[seat], seat, 0)
            grid.addWidget(choice, seat, 1)
        column = QVBoxLayout(self)
        column.addWidget(self.unfold)
        column.addWidget(self._rows)
        for layout in (grid, column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(3)
        self._refold()

    @property
    def seats(self) -> dict[Seat, str]:
        return {seat: name for seat in self._free if (name := self.choices[seat].currentData())}

    def offer(self, models: list[tuple[str, str]]) -> None:
        for choice in self.choices.values():
            choice.refill([(self._say("form.as_above"), ""), *models])

    def show_cast(self, header: Header, person: Seat | None) -> None:
        self._free = [seat for seat in header.seats if seat != person]
        for seat, choice in self.choices.items():
            name = f"{seat}  {header.name(seat)}" if seat in self._free else ""
            self._names[seat].setText(name)
            choice.setAccessibleName(name)
            for widget in (self._names[seat], choice):
                widget.setVisible(bool(name))
        self._refold()

    def _refold(self) -> None:
        """Folded choices still count, so the button says how many there are."""
        words = self._say("form.seats_set" if self.seats else "form.each_seat", count=len(self.seats))
        self.unfold.setText(f"{'▾' if self.unfold.isChecked() else '▸'} {words}")
        self._rows.setVisible(self.unfold.isChecked())
