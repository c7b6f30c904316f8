"""Dealing the cards."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence

from wolfdesk.errors import InvalidValueError
from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.village import Village

_MAX_ATTEMPTS = 10_000


class ImpossibleDealError(InvalidValueError):
    """The village's cards cannot give the requested combination, or the role requested for a seat."""


def deal_cards(
    village: Village, seed: int, combination: Sequence[Role] = (), wish: tuple[Seat, Role] | None = None
) -> tuple[Role, ...]:
    """A card for each seat, then the centre cards.

    `combination` fixes the players' cards, apart from those always dealt. `wish` is a role for one seat.
    The cards are dealt again until that seat has the role, so the other cards keep their odds.
    """
    chance = draw(seed, "deal")
    for _ in range(_MAX_ATTEMPTS):
        held = _chosen(village, combination) if combination else _drawn(village, chance)
        centre = _without(village.cards, held)
        deal = (*chance.sample(held, len(held)), *chance.sample(centre, len(centre)))
        if wish is None or deal[wish[0] - 1] is wish[1]:
            return deal
        if wish[1] not in (held if combination else village.cards):
            break
    raise ImpossibleDealError("game.role_cannot_be_dealt")


def _drawn(village: Village, chance: random.Random) -> Sequence[Role]:
    if not village.one_night:
        return village.cards
    free = _without(village.cards, village.always_dealt)
    wanted = None if village.werewolf_chance is None else chance.random() < village.werewolf_chance
    while True:
        drawn = chance.sample(free, village.size - len(village.always_dealt))
        if wanted in (None, Role.WEREWOLF in drawn):
            return (*village.always_dealt, *drawn)


def _chosen(village: Village, combination: Sequence[Role]) -> Sequence[Role]:
    free, count = _without(village.cards, village.always_dealt), village.size - len(village.always_dealt)
    if len(combination) != count or Counter(combination) - Counter(free):
        raise ImpossibleDealError("game.bad_combination", count=count, cards=", ".join(free))
    return (*village.always_dealt, *sorted(combination))


def _without(cards: Iterable[Role], taken: Iterable[Role]) -> list[Role]:
    return list((Counter(cards) - Counter(taken)).elements())
