"""How each night of a multi-day game ended, with the causes that the village was never told."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Revenge, Seat
from wolfdesk.review.hindsight import Hindsight

Death: TypeAlias = Literal["attacked", "poisoned", "cursed", "taken_along", "died"]
"""`died` is a death whose cause the record does not show."""
Escape: TypeAlias = Literal["guarded", "cured", "immune", "spared"]


@dataclass(frozen=True)
class NightOutcome:
    """A death in the night, or the survival of the attack's target."""

    index: int
    """The index of the event that announces the death, or the night's first such event."""
    nightfall: int
    seat: Seat
    cause: Death | Escape
    by: Seat | None = None
    """The witch, seer, cat or bodyguard who caused it."""


def night_outcomes(game: Hindsight) -> Iterator[NightOutcome]:
    """Night by night, with the attack's outcome first. A night that is not over has none."""
    events = game.record.events
    starts = [index for index, event in enumerate(events) if isinstance(event, ev.PhaseBegan)]
    for start, end in zip(starts, (*starts[1:], len(events)), strict=False):
        night = dict(enumerate(events[start:end], start))
        dawn = [index for index, event in night.items() if isinstance(event, ev.Killed | ev.NobodyDied)]
        if dawn:
            yield from _outcomes(game, start, dawn[0], night)


def _outcomes(game: Hindsight, start: int, dawn: int, night: dict[int, ev.Event]) -> list[NightOutcome]:
    def by(kind: type[ev.Poisoning | ev.Divination | ev.Guarding | ev.Curing], target: Seat) -> Seat | None:
        return next((e.seat for e in night.values() if isinstance(e, kind) and e.target == target), None)

    def cause_of(seat: Seat) -> tuple[Death, Seat | None]:
        role = game.roles[seat]
        if witch := by(ev.Poisoning, seat):
            return "poisoned", witch
        if role.definition.dies_if_divined and (seer := by(ev.Divination, seat)):
            return "cursed", seer
        if seat == victim or game.record.header.village.has_plain_nights:
            return "attacked", None
        avenges = victim in dead and game.roles[victim].definition.revenge is Revenge.TAKE_ALONG
        return ("taken_along", victim) if avenges and role.is_werewolf else ("died", None)

    def escape_of(seat: Seat) -> tuple[Escape, Seat | None]:
        if game.roles[seat].definition.survives_attack:
            return "immune", None
        if guard := by(ev.Guarding, seat):
            return "guarded", guard
        return ("cured", witch) if (witch := by(ev.Curing, seat)) else ("spared", None)

    victim = next((event.target for event in night.values() if isinstance(event, ev.Attack)), None)
    dead = {event.seat: index for index, event in night.items() if isinstance(event, ev.Killed)}
    found = [NightOutcome(index, start, seat, *cause_of(seat)) for seat, index in dead.items()]
    # A record may stop between two deaths, and the victim's may be the next.
    is_over = start + len(night) < len(game.record.events) or game.record.board.winner or not dead
    if victim and victim not in dead and is_over:
        found.append(NightOutcome(dawn, start, victim, *escape_of(victim)))
    return sorted(found, key=lambda outcome: outcome.seat != victim)
