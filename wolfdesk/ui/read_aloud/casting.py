"""Gives each character one of the system's voices and a pitch. It sees characters, and never their roles."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cache
from typing import Any

from wolfdesk.files import read_toml
from wolfdesk.game.view import Character
from wolfdesk.language.characters import cast
from wolfdesk.paths import ASSETS

_OWN_RANGE = (-0.4, 0.4)
_BORROWED_RANGES = {
    ("male", "female"): (-0.95, -0.45),
    ("female", "male"): (0.45, 0.95),
    ("male", ""): (-0.7, 0.0),
    ("female", ""): (0.0, 0.7),
}
"""The pitches for characters of one gender in a voice of another, or of none that is known."""
_DOUBLE_STEP = 0.23
"""The pitch between characters who have the same portrait."""


class Quality(IntEnum):
    NOVELTY = auto()
    ROBOTIC = auto()
    SMALL = auto()
    STANDARD = auto()
    ENHANCED = auto()
    PREMIUM = auto()


@dataclass(frozen=True)
class SystemVoice:
    identifier: str
    name: str
    gender: str = ""
    """One of "male" and "female", or empty if unknown."""
    age: str = ""
    """One of "young", "adult" and "old", or empty if unknown."""

    @property
    def quality(self) -> Quality:
        return Quality[(_known("quality", self.identifier) or "standard").upper()]

    @property
    def reads_kanji(self) -> bool:
        """eSpeak's Japanese knows only kana."""
        return not self.identifier.startswith("espeak")


@dataclass(frozen=True)
class CharacterVoice:
    voice: SystemVoice
    pitch: float
    """From -1 to 1, where 0 is the voice's own."""


def usable(voices: Iterable[SystemVoice]) -> list[SystemVoice]:
    """The voices that are fit for a game, best first. A speaker installed in two qualities is listed once."""
    best: dict[str, SystemVoice] = {}
    for voice in sorted(voices, key=lambda voice: (-voice.quality, voice.identifier)):
        if voice.quality is not Quality.NOVELTY:
            # "Kyoko (Enhanced)" is Kyoko, and eSpeak's "English (America)+male1" is male1.
            speaker = re.split(r"\s*[(（]", voice.name.rpartition("+")[2])[0]
            gender = voice.gender or _known("gender", voice.identifier)
            age = voice.age or _known("age", voice.identifier)
            best.setdefault(speaker, replace(voice, gender=gender, age=age))
    return list(best.values())


def assign(characters: Sequence[Character], voices: Sequence[SystemVoice]) -> list[CharacterVoice]:
    """A different voice or pitch for each character, from some `usable` voices.

    It goes by the portrait, so a character sounds the same in any seat, village and company.
    """
    by_portrait = _by_portrait(voices)
    assigned: dict[int, CharacterVoice] = {}
    for place, character in sorted(enumerate(characters), key=lambda each: each[1].name):
        own = by_portrait.get(character.portrait, CharacterVoice(voices[0], 0))
        assigned[place] = next(each for each in _variations(own) if each not in assigned.values())
    return [assigned[place] for place in range(len(characters))]


def _variations(own: CharacterVoice) -> list[CharacterVoice]:
    """`own`, then the same voice at other pitches: well apart at first, and closer once those run out."""
    shifts = (sign * n * _DOUBLE_STEP / fine for fine in (1, 3) for n in range(9 * fine) for sign in (1, -1))
    pitches = (round(own.pitch + shift, 2) for shift in shifts)
    return [replace(own, pitch=pitch) for pitch in pitches if abs(pitch) <= 1]


def _by_portrait(voices: Sequence[SystemVoice]) -> dict[str, CharacterVoice]:
    portraits = _settings()["portraits"]
    chosen: dict[str, SystemVoice] = {}
    # In seat order, so that the characters of a small village get the best voices and share the fewest.
    for character in cast(len(portraits), "en"):
        uses = Counter(chosen.values())
        chosen[character.portrait] = min(
            _suited(voices, **portraits[character.portrait]), key=uses.__getitem__
        )
    assigned = {}
    for portrait, voice in chosen.items():
        gender = portraits[portrait]["gender"]
        sharing = [each for each in portraits if (chosen[each], portraits[each]["gender"]) == (voice, gender)]
        low, high = _BORROWED_RANGES.get((gender, voice.gender), _OWN_RANGE)
        pitch = low + (high - low) * (sharing.index(portrait) + 0.5) / len(sharing)
        assigned[portrait] = CharacterVoice(voice, round(pitch, 2))
    return assigned


def _suited(voices: Sequence[SystemVoice], gender: str, age: str) -> Sequence[SystemVoice]:
    """Narrows the voices by each wish in turn, passing over a wish that none of them meets."""
    wishes: tuple[Callable[[SystemVoice], bool], ...] = (
        lambda voice: voice.gender in (gender, ""),
        lambda voice: voice.quality > Quality.ROBOTIC,
        lambda voice: voice.gender == gender,
        lambda voice: (voice.age or "adult") == age,
        lambda voice: (voice.age or "adult") == "adult",
    )
    for wish in wishes:
        voices = list(filter(wish, voices)) or voices
    return voices


def _known(trait: str, identifier: str) -> str:
    return next(
        (value for value, pattern in _settings()[trait].items() if re.search(pattern, identifier)), ""
    )


@cache
def _settings() -> dict[str, Any]:
    return read_toml(ASSETS / "read_aloud.toml")
