"""The form's deal: the number of players and, for one night, the cards and whether they are announced."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from wolfdesk.game.roles import Role, Rules
from wolfdesk.game.village import FEWEST_SEATS, MOST_SEATS, Village
from wolfdesk.language.phrases import phrases
from wolfdesk.language.role_words import role_name
from wolfdesk.ui.controls import Choice, fields
from wolfdesk.ui.wording import Wording

_MAX_ONE_NIGHT_PLAYERS = 7


class DealFields(QWidget):
    changed = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self.players = Choice(say("form.players"))
        """Placed by the form, since it stays visible when the one-night fields are hidden."""
        self.combination = Choice(say("form.combination"))
        self.announce = Choice(say("form.announce"))
        self.announce.refill([(say("form.secret"), False), (say("form.announced"), True)])
        fields(self, [self.combination], [self.announce])
        # The possible combinations depend on the number of players.
        self.players.currentIndexChanged.connect(self._forget_combination)
        for choice in (self.players, self.combination, self.announce):
            choice.currentIndexChanged.connect(self.changed)

    def take_village(self, village: Village) -> None:
        sizes = _sizes(village)
        self.players.refill([(str(size), size) for size in sizes], village.size)
        self.players.setEnabled(len(sizes) > 1)
        self.announce.refill(None, village.announce)
        self._forget_combination()
        self.setVisible(village.one_night)

    def show_village(self, village: Village) -> None:
        """Lists the combinations of cards. `village` must already have the chosen number of players."""
        free = (Counter(village.cards) - Counter(village.always_dealt)).elements()
        hands = dict.fromkeys(combinations(free, village.size - len(village.always_dealt)))
        chosen = [
            (counted(hand, self._say, village.rules), " ".join(hand))
            for hand in hands
            if hand and village.one_night
        ]
        self.combination.refill([(self._say("form.drawn"), ""), *chosen])

    @property
    def cards(self) -> list[str]:
        """The role names in the chosen combination, or an empty list for a random deal."""
        return str(self.combination.currentData() or "").split()

    def _forget_combination(self) -> None:
        self.combination.refill([])


def _sizes(village: Village) -> range:
    """The valid numbers of players that can be reached by adding or removing villagers."""
    fewest = max(FEWEST_SEATS, village.size - village.count(Role.VILLAGER))
    if not village.one_night:
        return range(max(fewest, village.fewest_seats), MOST_SEATS + 1)
    if village.always_dealt or village.werewolf_chance:
        return range(village.size, village.size + 1)
    return range(fewest, max(_MAX_ONE_NIGHT_PLAYERS, village.size) + 1)


def counted(cards: Iterable[Role], say: Wording, rules: Rules) -> str:
    """Role titles with their counts, as in "villager ×2, seer"."""
    return str(phrases(say.language, "game")["separator"]).join(
        role_name(role, say.language, rules) + f"\N{NO-BREAK SPACE}×{count}" * (count > 1)
        for role, count in Counter(cards).items()
    )


def described(village: Village, say: Wording) -> str:
    """Describes a village's cards. For a one-night game, it also says how many go to the centre."""
    cards = counted(village.cards, say, village.rules)
    if not village.one_night:
        return cards
    key = "form.box_always" if village.always_dealt else "form.box"
    return say(
        key, cards=cards, centre=village.centre, always=counted(village.always_dealt, say, village.rules)
    )
