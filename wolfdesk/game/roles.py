"""The roles, and whose side each is on."""

from enum import StrEnum
from typing import TypeAlias

Seat: TypeAlias = int
"""Seats count from 1."""


class Winner(StrEnum):
    VILLAGE = "village"
    WEREWOLVES = "werewolves"
    DRAW = "draw"


class Species(StrEnum):
    """What a seer or a medium learns."""

    HUMAN = "human"
    WEREWOLF = "werewolf"


class Role(StrEnum):
    VILLAGER = "villager"
    WEREWOLF = "werewolf"
    SEER = "seer"
    MEDIUM = "medium"
    BODYGUARD = "bodyguard"
    MADMAN = "madman"

    @property
    def species(self) -> Species:
        return Species.WEREWOLF if self is Role.WEREWOLF else Species.HUMAN

    @property
    def side(self) -> Winner:
        return Winner.WEREWOLVES if self in (Role.WEREWOLF, Role.MADMAN) else Winner.VILLAGE


class Action(StrEnum):
    """What one player does to another."""

    VOTE = "vote"
    DIVINE = "divine"
    GUARD = "guard"
    ATTACK = "attack"
