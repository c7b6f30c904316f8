"""A person's place at the table: their seat, name and portrait."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Character, Language
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast, spellings
from wolfdesk.language.phrases import LANGUAGES, phrases

_NAME = re.compile(r"[^\W\d_][\w .'’・-]{0,19}")


class NameRefusedError(WolfdeskError):
    """A person's name that cannot be used."""

    @property
    def reason(self) -> str:
        """`form`, `meaning` or `seated`."""
        return self.message.key.removeprefix("lobby.name_")


@dataclass(frozen=True)
class PersonSeat:
    """What is left out follows from the seat's own character. No role means a random one."""

    seat: Seat = 1
    name: str = ""
    portrait: str = ""
    role: str = ""


def seat_person(sitting: PersonSeat, size: int, language: Language) -> tuple[Character, ...]:
    """Whoever would share the person's name or face gives their seat to a spare character."""
    everyone = cast(MOST_SEATS, language)
    by_spelling = {spelling: each for each in everyone for spelling in spellings(each)}
    name = _checked(sitting.name.strip())
    if sitting.portrait and fold(sitting.portrait) not in by_spelling:
        known = ", ".join(each.portrait for each in everyone)
        raise WolfdeskError("lobby.no_such_portrait", portrait=sitting.portrait, known=known)
    namesake = by_spelling.get(fold(name))
    look = by_spelling.get(fold(sitting.portrait)) or namesake or everyone[sitting.seat - 1]
    spares = [each for each in (everyone[sitting.seat - 1], *everyone[size:]) if each not in (look, namesake)]

    def seated() -> Iterator[Character]:
        for seat, character in enumerate(everyone[:size], 1):
            if seat == sitting.seat:
                yield replace(look, name=name or look.name)
            elif character not in (look, namesake):
                yield character
            elif spares:
                yield spares.pop(0)
            else:
                raise NameRefusedError("lobby.name_seated", name=name)

    return tuple(seated())


def _checked(name: str) -> str:
    """The others read the name in every prompt and find it in speech, so it must read as nothing else."""
    if name and not _NAME.fullmatch(name):
        raise NameRefusedError("lobby.name_form")
    for language in LANGUAGES:
        game = phrases(language, "game")
        taken = (*game["role"].values(), *game["instead"].values(), *game["not_names"])
        if fold(name) in map(fold, taken):
            raise NameRefusedError("lobby.name_meaning", name=name)
    return name
