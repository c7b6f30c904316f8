"""Saves the last game's setup in the preferences, to fill in the form next time."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import TypeAdapter, ValidationError
from PySide6.QtCore import QSettings

from wolfdesk.lobby import Setup

KEY = "new_game/last"


@dataclass(frozen=True)
class _Stored:
    version: Literal[1]
    setup: Setup


def remember(preferences: QSettings, setup: Setup) -> None:
    """Saves a setup without its seed, which would deal the same roles to someone who has seen them."""
    stored = _Stored(1, replace(setup, seed=None))
    preferences.setValue(KEY, TypeAdapter(_Stored).dump_json(stored).decode())


def recall(preferences: QSettings) -> Setup | None:
    """The saved setup, or None if there is none that this release can read."""
    if not isinstance(text := preferences.value(KEY), str):
        return None
    try:
        return TypeAdapter(_Stored).validate_json(text).setup
    except ValidationError:
        return None
