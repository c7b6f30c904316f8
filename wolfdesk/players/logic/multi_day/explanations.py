"""Answers to "why?". They come from the public record and the seat's own claims, so a liar's fit its lie."""

from collections.abc import Iterator
from itertools import chain, islice

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Power, Role, Seat, Species, Winner
from wolfdesk.game.village import FirstNight
from wolfdesk.players.logic.listening import last_act
from wolfdesk.players.logic.multi_day import reasons
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.voice import Point, Remark


def explain(public: MultiDayPublicState, act: st.Sentence | None) -> list[Point]:
    """The seat's reason for an act, or a denial that it did any such thing."""
    match act:
        case st.Other():
            last = last_act(public)
            return explain(public, last) if not isinstance(last, st.Other) else []
        case st.Ask(_, st.Will(Action.DIVINE, int(seat))):
            return [Remark("why.unread", target=seat)]
        case st.Ask(_, wish) | st.Because(_, wish):
            return explain(public, wish)
        case st.Did(Action.VOTE, target):
            return _past_vote(public, target)
        case st.Divined(target) | st.Will(Action.DIVINE, target):
            return [_divination(public, target, is_past=isinstance(act, st.Divined))]
        case st.Did(Action.GUARD, target) | st.Will(Action.GUARD, target):
            return [_guard(public, target)]
        case st.ComingOut() | st.Identified() | st.Retract():
            return [_claim(public)]
        case st.Lead():
            return [Remark("why.lead")]
        case st.Estimate(int(seat)) | st.Will(Action.VOTE, int(seat)) | st.Roller(int(seat)):
            friendly = isinstance(act, st.Estimate) and isinstance(act.role, Role)
            friendly = friendly and isinstance(act, st.Estimate) and Role(act.role).side is Winner.VILLAGE
            return _opinion(public, seat, friendly)
        case st.Not(st.Estimate(int(seat), role)):
            return _opinion(public, seat, friendly=role is Role.WEREWOLF)
        case st.Not(st.Will(Action.VOTE, int(seat))):
            return _opinion(public, seat, friendly=True)
        case st.Estimate() | st.Will(Action.VOTE):
            accused = [seat for by, seat, _ in public.accusations if by == public.seat]
            return _opinion(public, accused[-1], friendly=False) if accused else [Remark("why.undecided")]
    return [Remark("why.undecided")]


def _opinion(public: MultiDayPublicState, seat: Seat, friendly: bool) -> list[Point]:
    if seat not in public.ledger.seats or seat == public.seat:
        return [Remark("why.myself")]
    has_accused = any((by, accused) == (public.seat, seat) for by, accused, _ in public.accusations)
    if friendly:
        return [next(reasons.in_favour(public, seat))]
    if not has_accused:
        return [Remark("why.not_accused", target=seat)]
    return [*islice(grounds(public, seat), 1)]


def grounds(public: MultiDayPublicState, seat: Seat) -> Iterator[Remark]:
    """The reasons against a seat, ending with an honest "no strong one"."""
    earlier = [by for by in public.accusers.get(seat, ()) if by != public.seat]
    leader = [by for by, target in public.calls.items() if target == seat and by != public.seat]
    weak = [
        *(Remark("why.called", ally=by, target=seat) for by in leader),
        *(Remark("why.followed", ally=by, target=seat) for by in earlier),
        Remark("why.grey" if seat in public.greys else "why.least_trusted", target=seat),
    ]
    return chain(reasons.against(public, seat), weak)


def _past_vote(public: MultiDayPublicState, target: st.Agent) -> list[Point]:
    own = [vote for vote in public.ledger.votes if vote.seat == public.seat]
    cast = [vote for vote in own if target in (vote.target, st.ANY)]
    if not cast:
        pledged = public.ledger.stated_vote(public.seat)
        if isinstance(pledged, int) and target in (pledged, st.ANY):
            return _opinion(public, pledged, friendly=False)
        if not own or not isinstance(target, int):
            return [Remark("why.no_vote_yet")]
        return [Remark("why.not_voted", target=target), st.Did(Action.VOTE, own[-1].target)]
    then = MultiDayPublicState(public.view.after(cast[-1].line.event), public.seat)
    reason = Remark("why.runoff") if cast[-1].runoff else None
    strong = next(reasons.against(then, cast[-1].target), reason)
    return [Remark("why.back_then"), strong or next(grounds(then, cast[-1].target))]


def _divination(public: MultiDayPublicState, target: st.Agent, is_past: bool) -> Remark:
    ledger = public.ledger
    results = ledger.results_of(public.seat)
    if not public.role or public.role.power is not Power.DIVINE:
        return _claim(public) if results else Remark("why.not_my_role", role=Role.SEER)
    told = [result for result in results if target in (result.target, st.ANY)]
    if is_past and not told:
        return Remark("why.not_divined")
    seat = told[-1].target if is_past else target
    if not isinstance(seat, int):
        return Remark("why.undecided")
    if is_past and told[-1] is results[0] and ledger.village.first_night is FirstNight.RANDOM_HUMAN:
        return Remark("why.oracle")
    day = told[-1].line.day if is_past else public.day + 1
    if is_past and told[-1] is results[0] and ledger.village.first_night is FirstNight.SEER_CHOICE:
        return Remark("why.first_night", target=seat)
    if any(a.content == st.Will(Action.DIVINE, seat) and a.line.day < day for a in ledger.appeals):
        return Remark("why.requested", target=seat)
    doubted = any(accused == seat and line.day < day for _, accused, line in public.accusations)
    return Remark("why.was_suspected" if doubted else "why.unread", target=seat)


def _guard(public: MultiDayPublicState, target: st.Agent) -> Remark:
    if not public.role or public.role.power is not Power.GUARD:
        return Remark("why.not_my_role", role=Role.BODYGUARD)
    deeds = public.ledger.deeds_of(public.seat, Action.GUARD)
    told = [deed.target for deed in deeds if target in (deed.target, st.ANY)]
    if not told:
        return Remark("why.not_guarded")
    is_power = public.ledger.role_of(told[-1]) in POWERS
    return Remark("why.guard_power" if is_power else "why.guard_trusted", target=told[-1])


def _claim(public: MultiDayPublicState) -> Remark:
    """Why the seat claimed when it did. Only what the table could see counts, true claim or false."""
    claim = public.ledger.claim_of(public.seat)
    if public.seat in public.confessed:
        return Remark("why.confessed")
    if claim is None or claim.role not in POWERS:
        return Remark("why.nothing_to_claim")
    earlier = [c.seat for c in public.ledger.claims if c.role is claim.role and c.line < claim.line]
    before = public.view.events[: claim.line.event]
    waited = any(isinstance(e, ev.Speech) and e.speaker == public.seat and e.day for e in before)
    found = (r for r in public.ledger.results_of(public.seat) if r.species is Species.WEREWOLF)
    if any(result.line == claim.line for result in found):
        return Remark("why.found")
    if earlier and not claim.role.knows_own_kind:
        return Remark("why.counter", rival=earlier[0])
    if reasons.was_pressed(public, claim):
        return Remark("why.pressed")
    return Remark("why.hid" if waited else "why.early")
