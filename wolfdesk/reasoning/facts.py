"""The facts that the rules prove to a viewer about the deal, whatever anyone says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Revenge, Role, Seat, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.reasoning.ledger import Line

_TALK = (ev.Speech, ev.Vote, ev.BidMade, ev.Passed, ev.SheriffVote)


@dataclass(frozen=True)
class BaseFact:
    line: Line


@dataclass(frozen=True)
class Holds(BaseFact):
    """A card that was dealt to the viewer, or shown to it."""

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
    outlived: bool = False
    """The seat is also known not to die when divined."""


@dataclass(frozen=True)
class Attacked(BaseFact):
    """The viewer, a witch, was told that the werewolves attacked this seat."""

    seat: Seat


@dataclass(frozen=True)
class Night(BaseFact):
    """How a night ended, and what the viewer did and saw in it. `nights.py` works out what that proves."""

    alive: tuple[Seat, ...]
    """At nightfall."""
    has_attack: bool
    dead: tuple[Seat, ...] = ()
    shooter: Seat | None = None
    """One of the dead, who then took aim."""
    victim: Seat | None = None
    """The werewolves' target, if the viewer knows it."""
    actor: Seat | None = None
    """The viewer, if it has a power. The fields below are its own targets."""
    divined: Seat | None = None
    guarded: Seat | None = None
    cured: Seat | None = None
    poisoned: Seat | None = None


@dataclass(frozen=True)
class Execution(BaseFact):
    """What an execution set off, if anything."""

    seat: Seat
    revenge: Revenge | None = None


@dataclass(frozen=True)
class Standing(BaseFact):
    """The seats alive after a death, and the side that had then won, or None if the game went on."""

    alive: tuple[Seat, ...]
    winner: Winner | None


Fact: TypeAlias = Holds | Pack | OwnResult | Attacked | Night | Execution | Standing
_Lines: TypeAlias = Sequence[tuple[Line, ev.Event]]


def facts(view: View) -> tuple[Fact, ...]:
    """The facts of a multi-day game, in the order in which the viewer learned them."""
    lines = [(Line(i, e.day), e) for i, e in enumerate(view.events) if not isinstance(e, _TALK)]
    found = (
        fact for find in (_cards_and_results, _nights, _executions, _standings) for fact in find(view, lines)
    )
    return tuple(sorted(found, key=lambda fact: fact.line))


def _cards_and_results(view: View, lines: _Lines) -> Iterator[Fact]:
    can_curse = bool(view.header.village.count_where(lambda role: role.definition.dies_if_divined))
    for line, event in lines:
        match event:
            case ev.RoleDealt() | ev.RoleRevealed() | ev.TookAim():
                yield Holds(line, event.seat, event.role)
            case ev.AlliesMet():
                yield from (Holds(line, seat, event.role) for seat in event.seats if seat != view.viewer)
            case ev.PackMet() | ev.PackSeen():
                yield Pack(line, event.pack)
            case ev.Divination():
                yield OwnResult(line, event.target, event.species, outlived=event.granted and can_curse)
            case ev.MediumReading():
                yield OwnResult(line, event.target, event.species)
            case ev.VictimSeen():
                yield Attacked(line, event.target)


def _nights(view: View, lines: _Lines) -> Iterator[Night]:
    """The nights that are over. A view may end between two deaths, so a night needs the event after them."""
    village, alive = view.header.village, tuple(view.header.seats)
    night, ended = None, False
    for line, event in lines:
        if night and isinstance(event, ev.PhaseBegan | ev.GameEnded | ev.TookAim):
            if ended or (night.divined and not night.has_attack):
                yield replace(night, shooter=event.seat if isinstance(event, ev.TookAim) else None)
            night, ended = None, False
        if isinstance(event, ev.PhaseBegan) and event.phase is ev.Phase.NIGHT:
            night = Night(line, alive, event.day >= village.first_attack_night)
        elif night:
            ended |= isinstance(event, ev.Killed | ev.NobodyDied)
            night = _noted(night, line, event, view.viewer)
        if isinstance(event, ev.Death):
            alive = _without(alive, event.seat)
    sets_off = village.count_where(lambda role: role.definition.revenge)
    if night and ended and (not night.dead or (village.has_plain_nights and not sets_off)):
        yield night


def _noted(night: Night, line: Line, event: ev.Event, viewer: ev.Viewer) -> Night:
    """The night with one more of its events. Its line becomes that of its last death."""
    match event:
        case ev.Killed():
            return replace(night, line=line, dead=(*night.dead, event.seat))
        case ev.NobodyDied():
            return replace(night, line=line)
        case ev.Attack():
            return replace(night, victim=event.target)
        case ev.VictimSeen(seat=seat) if seat == viewer:
            return replace(night, actor=seat, victim=event.target)
        case ev.PotionKept(seat=seat) if seat == viewer:
            return replace(night, actor=seat)
        case ev.Divination(seat=seat, granted=False) if seat == viewer:
            return replace(night, line=line, actor=seat, divined=event.target)
        case ev.Guarding(seat=seat) if seat == viewer:
            return replace(night, actor=seat, guarded=event.target)
        case ev.Curing(seat=seat) if seat == viewer:
            return replace(night, actor=seat, cured=event.target)
        case ev.Poisoning(seat=seat) if seat == viewer:
            return replace(night, actor=seat, poisoned=event.target)
    return night


def _executions(view: View, lines: _Lines) -> Iterator[Fact]:
    avengers = [role for role in view.header.village.dealt if role.definition.revenge]
    draggers = [role for role in avengers if role.definition.revenge is Revenge.TAKE_ALONG]
    for (line, event), (_, after) in pairwise(lines) if avengers else ():
        if not isinstance(event, ev.Executed) or isinstance(after, ev.TookAim):
            continue
        if not isinstance(after, ev.TakenAlong):
            yield Execution(line, event.seat)
        elif len(draggers) == 1:
            yield Holds(line, event.seat, draggers[0])
        else:
            yield Execution(line, event.seat, Revenge.TAKE_ALONG)


def _standings(view: View, lines: _Lines) -> Iterator[Standing]:
    alive, death = tuple(view.header.seats), None
    for line, event in lines:
        if isinstance(event, ev.Death):
            alive, death = _without(alive, event.seat), event
        elif isinstance(event, ev.GameEnded):
            yield Standing(line, alive, None if event.winner is Winner.DRAW else event.winner)
        elif death and isinstance(event, ev.PhaseBegan) and event.phase is not ev.Phase.SHOT:
            yield Standing(Line(line.event, death.day), alive, None)
            death = None


def _without(seats: tuple[Seat, ...], seat: Seat) -> tuple[Seat, ...]:
    return tuple(other for other in seats if other != seat)
