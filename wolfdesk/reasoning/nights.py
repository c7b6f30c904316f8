"""The deals in which a night could have ended as it did. It is `game/night.py`, run backwards.

Each death is put down to the attack, a revenge, a curse or a poison. If none was the attack's, it must have
been shielded, cured or survived. Potions are counted for all the witches together, and the ban on guarding a
player twice running is ignored. Both can only keep a deal that a finer count would rule out.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from wolfdesk.game.roles import Power, Revenge, Role, Seat
from wolfdesk.game.village import Village
from wolfdesk.reasoning.deal_table import DealTable, Masks, Rows, has, mask
from wolfdesk.reasoning.facts import Night

Potions: TypeAlias = tuple[int, int]
"""A number of cures and a number of poisons."""
Outcomes: TypeAlias = dict[Potions, Rows]
"""The rows that are possible, by the potions that they need."""


def deciding_roles(village: Village, nights: list[Night]) -> list[Role]:
    """The roles whose seats matter to what these nights and any execution prove, the most telling first."""
    powers = [Power.POTIONS] if nights else []
    if any(not (night.dead and village.has_plain_nights) for night in nights if night.has_attack):
        powers.append(Power.GUARD)
    if nights and village.count_where(is_cursed):
        powers.append(Power.DIVINE)
    traits = (
        r for r in village.dealt if r.definition.revenge or r.definition.survives_attack or is_cursed(r)
    )
    return [*dict.fromkeys((*traits, *(r for power in powers for r in village.dealt if r.power is power)))]


def is_cursed(role: Role) -> bool:
    return role.definition.dies_if_divined


def outcomes(table: DealTable, night: Night) -> Outcomes:
    found: Outcomes = {}
    for potions, rows in _Explanations(table, night).all():
        found[potions] = found[potions] | rows if potions in found else rows
    return found


def in_turn(first: Outcomes, second: Outcomes, witches: int) -> Outcomes:
    """The outcomes of two sets of nights together, with no more of either potion than there are witches."""
    found: Outcomes = {}
    for (cures, poisons), rows in first.items():
        for (more_cures, more_poisons), others in second.items():
            if max(total := (cures + more_cures, poisons + more_poisons)) <= witches:
                found[total] = found[total] | (rows & others) if total in found else rows & others
    return found


class _Explanations:
    def __init__(self, table: DealTable, night: Night) -> None:
        self._table, self._night = table, night
        self._witches = self._holders(Power.POTIONS)
        self._witch_count = self._count(Power.POTIONS)

    def all(self) -> Iterator[tuple[Potions, Rows]]:
        night = self._night
        cursed = self._table.must(is_cursed)
        spared = ~has(cursed, night.divined) if night.divined and night.divined not in night.dead else True
        own_cure, own_poison = bool(night.cured), bool(night.poisoned)
        for bitten, taken in self._attacks():
            rest = [seat for seat in night.dead if seat not in (bitten, taken)]
            if night.poisoned and night.poisoned not in rest:
                continue
            for cures, attack in self._attack_fits(bitten, taken, rest):
                for poisons, fits in self._poisons(rest):
                    # A witch uses one potion a night at most.
                    enough = self._witch_count >= cures + poisons
                    yield (cures + own_cure, poisons + own_poison), attack & fits & enough & spared

    def _attacks(self) -> Iterator[tuple[Seat | None, Seat | None]]:
        """Each choice of the seat that the attack killed, and of the werewolf that it took along."""
        night = self._night
        if not night.shooter:
            yield None, None
        for seat in night.dead if night.has_attack else ():
            if {night.victim, night.shooter} <= {None, seat} and seat not in (night.guarded, night.cured):
                yield seat, None
                if not night.shooter:
                    yield from ((seat, other) for other in night.dead if other != seat)

    def _attack_fits(
        self, bitten: Seat | None, taken: Seat | None, rest: list[Seat]
    ) -> Iterator[tuple[int, Rows]]:
        """The rows in which the attack could have gone this way, by how many cures of others it needs."""
        table, night = self._table, self._night
        if bitten and taken:
            yield 0, self._killable(bitten, Revenge.TAKE_ALONG) & has(table.werewolves, taken)
        elif bitten and night.shooter:
            yield 0, self._killable(bitten, Revenge.SHOOT)
        elif bitten:
            nobody_to_take = table.werewolves & (mask(night.alive) & ~mask(rest)) == 0
            yield (
                0,
                self._killable(bitten, None) | self._killable(bitten, Revenge.TAKE_ALONG) & nobody_to_take,
            )
        elif not night.has_attack or night.cured:
            yield 0, np.ones(1, dtype=bool)
        else:
            victims = ~table.werewolves & mask([night.victim] if night.victim else night.alive)
            immune = table.may(lambda role: role.definition.survives_attack)
            # Nobody guards or cures themselves. An unknown victim can always be somebody else.
            others = ~np.uint16(mask([night.victim]))
            shielded = self._holders(Power.GUARD) & others != 0
            yield 0, (victims & (immune | mask([*rest, night.guarded])) != 0) | shielded
            if table.cards(lambda role: role.power is Power.POTIONS):
                yield 1, self._witches & others != 0

    def _killable(self, seat: Seat, revenge: Revenge | None) -> Rows:
        def test(role: Role) -> bool:
            spared = role.is_werewolf or role.definition.survives_attack
            cursed = seat == self._night.divined and is_cursed(role)
            return not (spared or cursed) and role.definition.revenge is revenge

        return has(self._table.may(test), seat)

    def _poisons(self, rest: list[Seat]) -> Iterator[tuple[int, Rows]]:
        """The rows by how many poisons of others these deaths need, once curses explain all they can."""
        table, night = self._table, self._night
        seats = mask(rest) & ~mask([night.poisoned])
        if not seats:
            yield 0, np.ones(1, dtype=bool)
            return
        cursed = table.may(is_cursed) & seats
        own = cursed & mask([night.divined])
        curses = np.bitwise_count(own) + np.minimum(np.bitwise_count(cursed ^ own), self._count(Power.DIVINE))
        is_witch = table.must(lambda role: role.power is Power.POTIONS) & self._witches
        by_another = (is_witch & seats == 0) | (self._witch_count > 1)
        for poisons in range(min(seats.bit_count(), table.cards(lambda r: r.power is Power.POTIONS)) + 1):
            yield poisons, (curses == seats.bit_count() - poisons) & by_another

    def _holders(self, power: Power) -> Masks:
        """The living seats, apart from the viewer, that may have this power."""
        others = mask(self._night.alive) & ~mask([self._night.actor])
        return self._table.may(lambda role: role.power is power) & np.uint16(others)

    def _count(self, power: Power) -> Masks:
        cards = self._table.cards(lambda role: role.power is power)
        count: Masks = np.minimum(np.bitwise_count(self._holders(power)), cards)
        return count
