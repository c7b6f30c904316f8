"""The facts that the rules prove to a viewer about the deal, whatever anyone says."""

from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Seat, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.reasoning.ledger import Line


@dataclass(frozen=True)
class BaseFact:
    line: Line


@dataclass(frozen=True)
class Holds(BaseFact):
    """A card that was dealt to the viewer, or shown at a death."""

    seat: Seat
    role: Role


@dataclass(frozen=True)
class Pack(BaseFact):
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class OwnResult(BaseFact):
    """A divination or medium's result that the viewer received."""

    seat: Seat
    species: Species


@dataclass(frozen=True)
class Victim(BaseFact):
    """A seat killed at night. It is human, since werewolves do not attack their own."""

    seat: Seat


@dataclass(frozen=True)
class QuietNight(BaseFact):
    """Nobody died in a night, so one of these seats is a bodyguard who chose the werewolves' target."""

    guards: tuple[Seat, ...]


@dataclass(frozen=True)
class Saved(BaseFact):
    """Nobody died while the viewer guarded this seat: it is human, unless another bodyguard made the save."""

    seat: Seat
    others: tuple[Seat, ...]


@dataclass(frozen=True)
class Standing(BaseFact):
    """The seats alive after a death, and the side that had then won, or None if the game went on."""

    alive: tuple[Seat, ...]
    winner: Winner | None


Fact: TypeAlias = Holds | Pack | OwnResult | Victim | QuietNight | Saved | Standing


def facts(view: View) -> tuple[Fact, ...]:
    """The facts of a multi-day game, in the order in which the viewer learned them."""
    found: list[Fact] = []
    alive = tuple(view.header.seats)
    death: Line | None = None
    night: list[ev.Guarding | ev.Attack] = []
    for index, event in enumerate(view.events):
        if isinstance(event, ev.Speech | ev.Vote):
            continue
        line = Line(index, event.day)
        match event:
            case ev.PhaseBegan():
                if death:
                    found.append(Standing(Line(index, death.day), alive, None))
                death, night = None, []
            case ev.RoleDealt() | ev.RoleRevealed():
                found.append(Holds(line, event.seat, event.role))
            case ev.PackMet():
                found.append(Pack(line, event.pack))
            case ev.Divination() | ev.MediumReading():
                found.append(OwnResult(line, event.target, event.species))
            case ev.Guarding() | ev.Attack():
                night.append(event)
            case ev.Executed() | ev.Killed():
                alive, death = _without(alive, event.seat), line
                if isinstance(event, ev.Killed):
                    found.append(Victim(line, event.seat))
            case ev.NobodyDied():
                found += _quiet_night(line, alive, night)
            case ev.GameEnded():
                found.append(Standing(line, alive, None if event.winner is Winner.DRAW else event.winner))
    return tuple(found)


def _quiet_night(line: Line, alive: tuple[Seat, ...], night: list[ev.Guarding | ev.Attack]) -> list[Fact]:
    found: list[Fact] = []
    guards = alive
    for deed in night:
        if isinstance(deed, ev.Attack):
            guards = _without(guards, deed.target)
        else:
            found.append(Saved(line, deed.target, _without(alive, deed.seat)))
    return [*found, QuietNight(line, guards)]


def _without(seats: tuple[Seat, ...], seat: Seat) -> tuple[Seat, ...]:
    return tuple(other for other in seats if other != seat)
