"""Who dies in a night, once everyone has chosen. The effects apply in the order of `_EFFECTS`."""

import random
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from wolfdesk.game.roles import Revenge, Role, Seat


class Cause(Enum):
    ATTACK = auto()
    POISON = auto()
    CURSE = auto()
    REVENGE = auto()


@dataclass
class Night:
    roles: Mapping[Seat, Role]
    """The living players' roles."""
    chance: random.Random
    victim: Seat | None = None
    divined: Collection[Seat] = ()
    guarded: Collection[Seat] = ()
    cured: Collection[Seat] = ()
    poisoned: Collection[Seat] = ()
    dying: dict[Seat, Cause] = field(default_factory=dict)
    """A later effect replaces the cause, so a victim who is also poisoned takes no revenge."""

    def resolve(self) -> dict[Seat, Cause]:
        """The dead in seat order, with their causes."""
        for effect in _EFFECTS:
            effect(self)
        return dict(sorted(self.dying.items()))


def _attack(night: Night) -> None:
    if night.victim and not night.roles[night.victim].definition.survives_attack:
        night.dying[night.victim] = Cause.ATTACK


def _shield_and_cure(night: Night) -> None:
    for seat in (*night.guarded, *night.cured):
        night.dying.pop(seat, None)


def _poison(night: Night) -> None:
    night.dying |= dict.fromkeys(night.poisoned, Cause.POISON)


def _curse(night: Night) -> None:
    cursed = (seat for seat in night.divined if night.roles[seat].definition.dies_if_divined)
    night.dying |= dict.fromkeys(cursed, Cause.CURSE)


def _take_along(night: Night) -> None:
    bitten = (night.roles[seat] for seat, cause in night.dying.items() if cause is Cause.ATTACK)
    pack = [seat for seat, role in night.roles.items() if role.is_werewolf and seat not in night.dying]
    if pack and any(role.definition.revenge is Revenge.TAKE_ALONG for role in bitten):
        night.dying[night.chance.choice(pack)] = Cause.REVENGE


_EFFECTS: tuple[Callable[[Night], None], ...] = (_attack, _shield_and_cure, _poison, _curse, _take_along)
