"""The new-game form's choices for a one-night village: how many play, which cards, and who is told."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from wolfdesk.game.roles import Role
from wolfdesk.game.village import FEWEST_SEATS, Village
from wolfdesk.language.narration import Narrator
from wolfdesk.ui.controls import Choice, fields
from wolfdesk.ui.wording import Wording

_MOST_IN_THE_BOX = 7


class DealFields(QWidget):
    changed = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self.players = Choice(say("form.players"))
        self.combination = Choice(say("form.combination"))
        self.announce = Choice(say("form.announce"))
        self.announce.refill([(say("form.secret"), False), (say("form.announced"), True)])
        fields(self, [self.players, self.announce], [self.combination])
        # Another number of players has other combinations.
        self.players.currentIndexChanged.connect(self._forget_combination)
        for choice in (self.players, self.combination, self.announce):
            choice.currentIndexChanged.connect(self.changed)

    def take_village(self, village: Village) -> None:
        sizes = [village.size]
        if village.one_night and not (village.always_dealt or village.werewolf_chance):
            fewest = max(FEWEST_SEATS, village.size - village.count(Role.VILLAGER))
            sizes = list(range(fewest, max(_MOST_IN_THE_BOX, village.size) + 1))
        self.players.refill([(str(size), size) for size in sizes], village.size)
        self.players.setEnabled(len(sizes) > 1)
        self.announce.refill(None, village.announce)
        self._forget_combination()
        self.setVisible(village.one_night)

    def show_village(self, village: Village, narrator: Narrator) -> None:
        """Takes the village with its number of players applied."""
        free = (Counter(village.cards) - Counter(village.always_dealt)).elements()
        hands = dict.fromkeys(combinations(free, village.size - len(village.always_dealt)))
        chosen = [(counted(hand, narrator), " ".join(hand)) for hand in hands if village.one_night]
        self.combination.refill([(self._say("form.drawn"), ""), *chosen])

    @property
    def cards(self) -> list[str]:
        """The chosen combination, if any."""
        return str(self.combination.currentData() or "").split()

    def _forget_combination(self) -> None:
        self.combination.refill([])


def counted(cards: Iterable[Role], narrator: Narrator) -> str:
    return narrator.listed(
        narrator.role(role) + f"\N{NO-BREAK SPACE}×{count}" * (count > 1)
        for role, count in Counter(cards).items()
    )
