"""The characters' personas, and the setting of their story."""

from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_toml, validated
from wolfdesk.game.view import Character, Language
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.paths import ASSETS

LONGEST = 500
"""The most characters in a setting or a trait, since each is in every prompt."""


class Persona(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    voice: str = Field(default="", max_length=LONGEST)
    temperament: str = Field(default="", max_length=LONGEST)
    motive: str = Field(default="", max_length=LONGEST)


def with_personas(
    characters: tuple[Character, ...], language: Language, source: Path | bool
) -> tuple[Character, ...]:
    """The characters with the shipped personas, or with none. A user's file replaces the traits it gives."""
    if not source:
        return characters
    personas = _read(ASSETS / "personas" / f"{language}.toml")
    if isinstance(source, Path):
        for who, own in _read(source).items():
            personas[who] = personas[who].model_copy(update=own.model_dump(exclude_unset=True))
    return tuple(
        replace(character, persona=" ".join(filter(None, personas[character.portrait].model_dump().values())))
        for character in characters
    )


def settings(language: Language) -> dict[str, str]:
    shipped = read_toml(ASSETS / "personas" / "settings.toml")
    return {name: wordings[language] for name, wordings in shipped.items()}


def setting_for(text: str, language: Language) -> str:
    """A shipped setting by name, or the user's own words."""
    if len(text) > LONGEST:
        raise WolfdeskError("players.setting_too_long", length=len(text), limit=LONGEST)
    return settings(language).get(fold(text), text.strip())


def _read(path: Path) -> dict[str, Persona]:
    names = [phrases(language, "game")["names"] for language in LANGUAGES]
    known = {fold(name): who for table in names for who, name in table.items()}
    personas = {}
    for name, traits in read_toml(path).items():
        who = known.get(fold(name))
        if who is None or not isinstance(traits, dict):
            raise WolfdeskError("players.persona_unknown", path=path, name=name, names="], [".join(names[0]))
        folded = {fold(trait): words for trait, words in traits.items()}
        if who in personas or len(folded) < len(traits):
            raise WolfdeskError("players.persona_twice", path=path, name=name)
        personas[who] = validated(Persona, folded, f"{path}, [{name}]")
    if not any(persona.model_fields_set for persona in personas.values()):
        raise WolfdeskError("players.personas_empty", path=path)
    return personas
