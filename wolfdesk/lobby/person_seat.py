"""A person's place at the table: their seat, name and portrait."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import Character
from wolfdesk.language.characters import shipped_key, shipped_keys
from wolfdesk.language.names import checked_name, clash


@dataclass(frozen=True)
class PersonSeat:
    """A person's choices. An empty name or portrait is that of the seat. An empty role is random."""

    seat: Seat = 1
    name: str = ""
    portrait: str = ""
    """Whose face to take: a character's key, or its name."""
    role: str = ""


def seat_person(
    person: PersonSeat, everyone: Sequence[Character], size: int, dealt: Collection[Role] = ()
) -> tuple[Character, ...]:
    """The characters, including the person. One with the person's name or portrait is replaced by a spare."""
    name = person.name.strip() and checked_name(person.name, dealt)
    namesake = _named(name, everyone)
    look = _look(person.portrait, everyone) if person.portrait else namesake or everyone[person.seat - 1]
    spares = [each for each in (everyone[person.seat - 1], *everyone[size:]) if each not in (look, namesake)]

    def seated() -> Iterator[Character]:
        for seat, character in enumerate(everyone[:size], 1):
            if seat == person.seat:
                yield replace(look, name=name or look.name, persona="", style="")
            elif character not in (look, namesake):
                yield character
            elif spares:
                yield spares.pop(0)
            else:
                raise WolfdeskError("lobby.name_seated", name=name)

    return tuple(seated())


def _named(name: str, everyone: Sequence[Character]) -> Character | None:
    return next((each for each in everyone if clash(name, [each.name])), None)


def _look(portrait: str, everyone: Sequence[Character]) -> Character:
    by_key = dict(zip(shipped_keys(), everyone, strict=True))
    look = by_key.get(fold(portrait)) or _named(portrait, everyone) or by_key.get(shipped_key(portrait) or "")
    if look is None:
        raise WolfdeskError("lobby.no_such_portrait", portrait=portrait, known=", ".join(by_key))
    return look
