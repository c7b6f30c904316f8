"""The werewolves' choice of victim."""

from collections.abc import Sequence
from typing import NamedTuple

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Action, Power, Role, Seat, Species
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.worth import as_prey, worth
from wolfdesk.reasoning.ledger import Ledger

_LIKELY = 0.6


class Proposal(NamedTuple):
    seat: Seat
    target: Seat


def named_tonight(private: MultiDayPrivateState, prey: Sequence[Seat]) -> list[Proposal]:
    """Each naming of a victim in tonight's whispers, unless its speaker has since ruled it out."""
    said = [
        each
        for each in Ledger(private.view).intentions
        if isinstance(private.view.events[each.line.event], ev.Whisper)
        and (each.action, each.line.day) == (Action.ATTACK, private.request.day)
    ]
    stands = {(each.seat, each.target): each.affirmed for each in said}
    return [Proposal(e.seat, int(e.target)) for e in said if e.target in prey and stands[e.seat, e.target]]


def proposal(private: MultiDayPrivateState, prey: Sequence[Seat]) -> Proposal | None:
    """The victim that the pack named last tonight, with the werewolf who first proposed it."""
    named = named_tonight(private, prey)
    return next((said for said in named if said.target == named[-1].target), None)


def best_victim(private: MultiDayPrivateState, options: Sequence[Seat]) -> tuple[Seat, str]:
    """The best victim, and the key of the strongest motive for it."""
    target = max(options, key=lambda seat: sum(_motives(private, seat).values()) + 0.35 * private.whims[seat])
    return target, motive_for(private, target)


def motive_for(private: MultiDayPrivateState, seat: Seat) -> str:
    motives = _motives(private, seat)
    return max(motives, key=motives.__getitem__)


def drawback(private: MultiDayPrivateState, seat: Seat) -> str | None:
    """The key of a strong reason not to attack this seat."""
    role = private.ledger.role_of(seat)
    drawbacks = {
        "fox": private.belief.fox[seat] > _LIKELY,
        "revenge": as_prey(role) < 0,
        "madman": private.belief.madman[seat] > _LIKELY,
        "framed": bool(private.public.results_on(seat, Species.WEREWOLF)),
        "guarded": _risk_of_guard(private, seat) > 0.5,
    }
    return next((key for key, holds in drawbacks.items() if holds), None)


def _motives(private: MultiDayPrivateState, seat: Seat) -> dict[str, float]:
    ledger, public = private.ledger, private.public
    role, risk = ledger.role_of(seat), _risk_of_guard(private, seat)
    cleared = any(white.seat not in private.pack for white in public.results_on(seat, Species.HUMAN))
    hunting = any(
        v.seat == seat and v.target in private.pack and v.line.day == public.day for v in ledger.votes
    )
    # Killing a player who was reported as a werewolf would expose the ally who gave that result.
    framed = bool(public.results_on(seat, Species.WEREWOLF))
    return {
        "anyone": 0.1,
        "power": as_prey(role) * private.belief.trust(seat) * (1 - risk),
        "trusted": 0.3 * cleared * (1 - public.belief.werewolf[seat]),
        "hunter": 0.15 * hunting,
        "immune": -private.belief.fox[seat],
        "spare": -private.belief.madman[seat] - 2 * framed - 0.5 * public.belief.werewolf[seat] - 0.3 * risk,
    }


def _risk_of_guard(private: MultiDayPrivateState, seat: Seat) -> float:
    ledger = private.ledger
    gone = sum(guard not in (*ledger.alive, *private.pack) for guard in ledger.claimants(Role.BODYGUARD))
    if gone >= ledger.village.with_power(Power.GUARD):
        return 0
    attacks = [event.target for event in private.view.events if isinstance(event, ev.Attack)]
    if attacks[-1:] == [seat]:
        return 1 if ledger.village.repeat_guard else 0
    claim = ledger.claim_of(seat)
    if claim is None or claim.role is Role.BODYGUARD:
        return 0
    # If repeats are banned, the bodyguard probably guards a claimant on alternate nights from its claim.
    resting = not ledger.village.repeat_guard and (private.request.day - claim.line.day) % 2
    return 0 if resting else 0.55 * worth(claim.role)
