"""The roles. Each is one `Definition`, from which the rules, the solver, the bot and the editor work.

A role that is made of the effects here costs a line in `Role`, its words in `assets/phrases/*/roles.toml`,
and its playbooks. `night.py` and `multi_day.py` carry the effects out.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Self, TypeAlias

Seat: TypeAlias = int
"""Seats count from 1."""


class Rules(StrEnum):
    MULTI_DAY = "multi_day"
    ONE_NIGHT = "one_night"


class Winner(StrEnum):
    VILLAGE = "village"
    WEREWOLVES = "werewolves"
    FOX = "fox"
    """Counts for neither side, and wins in their place if it is alive when the game ends."""
    TANNER = "tanner"
    NOBODY = "nobody"
    DRAW = "draw"


class Species(StrEnum):
    """The result that a seer or a medium gets."""

    HUMAN = "human"
    WEREWOLF = "werewolf"


class Power(Enum):
    """What a role does at night."""

    ATTACK = auto()
    """Is a werewolf: knows the others, whispers with them, and names a victim."""
    DIVINE = auto()
    READ_EXECUTED = auto()
    GUARD = auto()
    POTIONS = auto()
    """Has one cure and one poison, and learns the attack's victim while the cure is unused."""


class Knows(Enum):
    """Whom a role is shown before the game begins."""

    OWN_KIND = auto()
    WEREWOLVES = auto()


class Revenge(Enum):
    """What a role's death sets off, if it is executed or killed by the attack."""

    TAKE_ALONG = auto()
    """A random werewolf dies after an attack, and a random player after an execution."""
    SHOOT = auto()
    """Reveals its card, and shoots a player or nobody."""


@dataclass(frozen=True)
class Definition:
    """A role's rules. The defaults are a multi-day villager's. `one_night.py` has the one-night powers."""

    side: Winner = Winner.VILLAGE
    """The role wins when this side does, dead or alive."""
    species: Species = Species.HUMAN
    knows: Knows | None = None
    power: Power | None = None
    survives_attack: bool = False
    dies_if_divined: bool = False
    revenge: Revenge | None = None
    rules: tuple[Rules, ...] = (Rules.MULTI_DAY,)


_PLAIN = Definition()
_BOTH = tuple(Rules)


class Role(StrEnum):
    """The roles of both rule families. Add a new one at the end, since a seed's deal depends on the order."""

    definition: Definition
    side: Winner
    species: Species
    power: Power | None

    VILLAGER = "villager", Definition(rules=_BOTH)
    WEREWOLF = "werewolf", Definition(Winner.WEREWOLVES, Species.WEREWOLF, power=Power.ATTACK, rules=_BOTH)
    SEER = "seer", Definition(power=Power.DIVINE, rules=_BOTH)
    MEDIUM = "medium", Definition(power=Power.READ_EXECUTED)
    BODYGUARD = "bodyguard", Definition(power=Power.GUARD)
    MADMAN = "madman", Definition(Winner.WEREWOLVES, rules=_BOTH)
    HUNTER = "hunter", Definition(revenge=Revenge.SHOOT, rules=_BOTH)
    THIEF = "thief", Definition(rules=(Rules.ONE_NIGHT,))
    TANNER = "tanner", Definition(Winner.TANNER, rules=(Rules.ONE_NIGHT,))
    MASON = "mason", Definition(knows=Knows.OWN_KIND)
    CAT = "cat", Definition(revenge=Revenge.TAKE_ALONG)
    WITCH = "witch", Definition(power=Power.POTIONS)
    FANATIC = "fanatic", Definition(Winner.WEREWOLVES, knows=Knows.WEREWOLVES)
    FOX = "fox", Definition(Winner.FOX, survives_attack=True, dies_if_divined=True)

    def __new__(cls, name: str, definition: Definition = _PLAIN) -> Self:
        role = str.__new__(cls, name)
        role._value_, role.definition = name, definition
        role.side, role.species, role.power = definition.side, definition.species, definition.power
        return role

    @property
    def is_werewolf(self) -> bool:
        return self.power is Power.ATTACK

    @property
    def knows_own_kind(self) -> bool:
        return self.definition.knows is Knows.OWN_KIND


ROLES = {rules: tuple(role for role in Role if rules in role.definition.rules) for rules in Rules}
POWERS = tuple(r for r in ROLES[Rules.MULTI_DAY] if r.side is Winner.VILLAGE and r is not Role.VILLAGER)
"""The multi-day roles that are worth claiming: the village side's, apart from the plain villager."""


class Action(StrEnum):
    VOTE = "vote"
    DIVINE = "divine"
    GUARD = "guard"
    ATTACK = "attack"
    SWAP = "swap"
    CURE = "cure"
    POISON = "poison"
    SHOOT = "shoot"
    ELECT = "elect"
    NAME_HEIR = "name_heir"


class Instead(StrEnum):
    """A choice in place of a player."""

    CENTRE = "centre"
    """The one-night seer looks at two centre cards."""
    KEEP = "keep"
    """The thief swaps with nobody."""
    PEACE = "peace"
    """A one-night vote to execute nobody (平和村)."""
    NOBODY = "nobody"
    """A potion or a shot is not used."""


Target: TypeAlias = Seat | Instead
