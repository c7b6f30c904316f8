"""The editor's card counts: how many of each role, and how many are always dealt to players."""

from collections import Counter

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.village import MOST_SEATS, Village
from wolfdesk.language.role_words import role_name
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Choice, Label
from wolfdesk.ui.wording import Wording


class CardCounts(QWidget):
    changed = Signal()

    def __init__(self, say: Wording, village: Village) -> None:
        super().__init__()
        self._rules, self._say = village.rules, say
        self.counts = {role: Choice("") for role in Role}
        self.always = {role: Choice("") for role in Role}
        self._names = {role: Label("", 14, theme.role_colour(role), bold=True) for role in Role}
        headings = [
            Label(say(f"editor.{key}"), 12, theme.MUTED, bold=True) for key in ("role", "cards", "always")
        ]
        self._always_heading = headings[-1]
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 5, 0, 0)
        grid.setSpacing(5)
        grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        for column, heading in enumerate(headings):
            grid.addWidget(heading, 0, column)
            grid.setColumnStretch(column, 1)
        for line, role in enumerate(Role, 1):
            grid.addWidget(self._names[role], line, 0)
            for column, choice, count in (
                (1, self.counts[role], village.count(role)),
                (2, self.always[role], village.always_dealt.count(role)),
            ):
                choice.refill([(str(number), number) for number in range(MOST_SEATS + 1)], count)
                choice.currentIndexChanged.connect(self.changed)
                grid.addWidget(choice, line, column)

    @property
    def roles(self) -> dict[Role, int]:
        return self._read(self.counts)

    @property
    def always_dealt(self) -> tuple[Role, ...]:
        return tuple(Counter(self._read(self.always)).elements())

    def show_rules(self, rules: Rules) -> None:
        """Shows only the roles that `rules` allow. Hidden roles keep their counts for a switch back."""
        self._rules, one_night = rules, rules is Rules.ONE_NIGHT
        self._always_heading.setVisible(one_night)
        self._grid.setColumnStretch(2, int(one_night))
        for role in Role:
            name = role_name(role, self._say.language, rules).capitalize()
            self._names[role].setText(name)
            self.counts[role].setAccessibleName(name)
            self.always[role].setAccessibleName(f"{name}: {self._say('editor.always')}")
            self._names[role].setVisible(role in ROLES[rules])
            self.counts[role].setVisible(role in ROLES[rules])
            self.always[role].setVisible(role in ROLES[rules] and one_night)

    def _read(self, choices: dict[Role, Choice]) -> dict[Role, int]:
        counts = {role: choice.currentData() for role, choice in choices.items()}
        return {role: count for role, count in counts.items() if count and role in ROLES[self._rules]}
