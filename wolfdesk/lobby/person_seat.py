"""A person's place at the table: their seat, name and portrait."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import Character, Language
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast, spellings
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.role_words import reserved_names

_NAME = re.compile(r"[^\W\d_][\w .'’・-]{0,19}")


class NameRefusedError(WolfdeskError):
    @property
    def reason(self) -> str:
        """`form`, `meaning` or `seated`."""
        return self.message.key.removeprefix("lobby.name_")


@dataclass(frozen=True)
class PersonSeat:
    """A person's choices. An empty name or portrait is that of the seat. An empty role is random."""

    seat: Seat = 1
    name: str = ""
    portrait: str = ""
    role: str = ""


def seat_person(
    person: PersonSeat, size: int, language: Language, dealt: Collection[Role] = ()
) -> tuple[Character, ...]:
    """The characters, including the person. One with the person's name or portrait is replaced by a spare."""
    everyone = cast(MOST_SEATS, language)
    by_spelling = {spelling: each for each in everyone for spelling in spellings(each)}
    name = _checked(person.name.strip(), dealt)
    if person.portrait and fold(person.portrait) not in by_spelling:
        known = ", ".join(each.portrait for each in everyone)
        raise WolfdeskError("lobby.no_such_portrait", portrait=person.portrait, known=known)
    namesake = by_spelling.get(fold(name))
    look = by_spelling.get(fold(person.portrait)) or namesake or everyone[person.seat - 1]
    spares = [each for each in (everyone[person.seat - 1], *everyone[size:]) if each not in (look, namesake)]

    def seated() -> Iterator[Character]:
        for seat, character in enumerate(everyone[:size], 1):
            if seat == person.seat:
                yield replace(look, name=name or look.name)
            elif character not in (look, namesake):
                yield character
            elif spares:
                yield spares.pop(0)
            else:
                raise NameRefusedError("lobby.name_seated", name=name)

    return tuple(seated())


def _checked(name: str, dealt: Collection[Role]) -> str:
    """Validates a person's name, which goes into every prompt and must not be mistaken for a game term."""
    if name and not _NAME.fullmatch(name):
        raise NameRefusedError("lobby.name_form")
    for language in LANGUAGES:
        game = phrases(language, "game")
        taken = (*reserved_names(dealt), *game["instead"].values(), *game["not_names"])
        if fold(name) in map(fold, taken):
            raise NameRefusedError("lobby.name_meaning", name=name)
    return name
