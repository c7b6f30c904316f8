"""The characters as the user has edited them, with their personas, and the setting of their story."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold, read_toml
from wolfdesk.game.view import Character, Language
from wolfdesk.language.names import checked_cast_name, clash
from wolfdesk.language.phrases import phrases
from wolfdesk.language.voices import NEUTRAL
from wolfdesk.paths import ASSETS
from wolfdesk.players.personas_file import (
    LONGEST,
    TRAITS,
    Edits,
    Persona,
    own_cast_file,
    read_own_cast,
    read_personas,
)

PersonaSource: TypeAlias = Literal["shipped"] | Path | bool
"""True is the user's own cast, or the shipped one if they have none. False is the shipped names alone."""
SOURCES: Mapping[str, PersonaSource] = {"on": True, "shipped": "shipped", "off": False}
"""The sources that are not files, by the word that a user gives for each."""


def with_personas(
    characters: tuple[Character, ...], language: Language, source: PersonaSource
) -> tuple[Character, ...]:
    """The shipped characters with their personas, and with whatever the source changes."""
    if not source:
        return characters
    if isinstance(source, Path):
        path, edits = source, read_personas(source)
    else:
        path, edits = own_cast_file(), {} if source == "shipped" else read_own_cast()
    for key, problem in problems(edits, language).items():
        raise WolfdeskError("files.at", place=f"{path}, [{key}]", problem=problem)
    return tuple(edited(each.portrait, edits, language) for each in characters)


def filled_in(key: str, edits: Edits, language: Language) -> Persona:
    """A character's persona, with the shipped value for all that the edits leave out.

    A voice that is left out follows the style, so that models and bots speak alike.
    """
    own, shipped = edits.get(key, Persona()), _shipped(language)
    style = own.style or key
    usual = {"name": phrases(language, "game")["names"][key], "portrait": key, "style": style}
    usual["voice"] = "" if style == NEUTRAL else shipped[style].voice
    return shipped[key].model_copy(update=usual | own.model_dump(exclude_none=True))


def edited(key: str, edits: Edits, language: Language) -> Character:
    """A character as it takes its seat. The edits must have no `problems`."""
    own, whole = edits.get(key, Persona()), filled_in(key, edits, language)
    persona = " ".join(filter(None, (getattr(whole, trait) for trait in TRAITS)))
    character = Character(checked_cast_name(whole.name or ""), key, persona)
    if isinstance(own.portrait, bytes):
        character = replace(character, picture=own.portrait)
    elif own.portrait:
        character = replace(character, portrait=own.portrait)
    # `voice_of` knows a shipped character by its name and portrait, so any other must give its style.
    return replace(character, style=own.style or key) if own.name or own.portrait or own.style else character


def problems(edits: Edits, language: Language) -> Mapping[str, Message]:
    """Why a game cannot be played with these edits, for each character that is at fault."""
    names = {key: filled_in(key, edits, language).name or "" for key in _shipped(language)}
    found = {}
    for key, own in edits.items():
        others = [name for other, name in names.items() if other != key]
        try:
            if own.name is not None and (taken := clash(checked_cast_name(own.name), others)):
                found[key] = taken
        except WolfdeskError as error:
            found[key] = error.message
        if (length := max(len(getattr(own, trait) or "") for trait in TRAITS)) > LONGEST:
            found.setdefault(key, Message("players.trait_too_long", length=length, limit=LONGEST))
    return found


def settings(language: Language) -> dict[str, str]:
    shipped = read_toml(ASSETS / "personas" / "settings.toml")
    return {name: wordings[language] for name, wordings in shipped.items()}


def setting_for(text: str, language: Language) -> str:
    """A shipped setting by name, or the user's own words."""
    if len(text) > LONGEST:
        raise WolfdeskError("players.setting_too_long", length=len(text), limit=LONGEST)
    return settings(language).get(fold(text), text.strip())


@cache
def _shipped(language: Language) -> Edits:
    return read_personas(ASSETS / "personas" / f"{language}.toml")
