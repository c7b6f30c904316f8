"""The roles, and whose side each is on."""

from enum import StrEnum
from typing import TypeAlias

Seat: TypeAlias = int
"""Seats count from 1."""


class Winner(StrEnum):
    VILLAGE = "village"
    WEREWOLVES = "werewolves"
    TANNER = "tanner"
    NOBODY = "nobody"
    DRAW = "draw"


class Species(StrEnum):
    """The result that a seer or a medium gets."""

    HUMAN = "human"
    WEREWOLF = "werewolf"


class Role(StrEnum):
    """The roles of both rule families.

    Both families have the villager, werewolf, seer and madman. The medium and bodyguard are multi-day only.
    The hunter, thief and tanner are one-night only. `village.ROLES` holds these two sets.
    The Japanese name 狩人 means the bodyguard in multi-day games and the hunter in one-night games.
    """

    VILLAGER = "villager"
    WEREWOLF = "werewolf"
    SEER = "seer"
    MEDIUM = "medium"
    BODYGUARD = "bodyguard"
    MADMAN = "madman"
    HUNTER = "hunter"
    THIEF = "thief"
    TANNER = "tanner"

    @property
    def species(self) -> Species:
        return Species.WEREWOLF if self is Role.WEREWOLF else Species.HUMAN

    @property
    def side(self) -> Winner:
        if self is Role.TANNER:
            return Winner.TANNER
        return Winner.WEREWOLVES if self in (Role.WEREWOLF, Role.MADMAN) else Winner.VILLAGE


class Action(StrEnum):
    VOTE = "vote"
    DIVINE = "divine"
    GUARD = "guard"
    ATTACK = "attack"
    SWAP = "swap"


class Instead(StrEnum):
    """A choice in place of a player, in a one-night game."""

    CENTRE = "centre"
    """The seer looks at two centre cards."""
    KEEP = "keep"
    """The thief swaps with nobody."""
    PEACE = "peace"
    """A vote to execute nobody (平和村)."""


Target: TypeAlias = Seat | Instead
