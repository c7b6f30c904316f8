"""Answers to "why?". They come from the public record and the seat's own claims, so a liar's fit its lie."""

from collections.abc import Iterator
from itertools import chain, islice

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat, Species, Winner
from wolfdesk.game.village import FirstNight
from wolfdesk.players.logic.listening import last_act
from wolfdesk.players.logic.multi_day import evidence, reasons
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.reads import Reads
from wolfdesk.players.logic.question import Question
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.ledger import Claim, ClaimedResult
from wolfdesk.reasoning.story import restated

_FACTS = 2


def explain(reads: Reads, question: Question, act: st.Sentence | None) -> Iterator[Point]:
    """The seat's reason for an act. If it did no such thing, it says so, and explains what it did do."""
    public = reads.public
    match act:
        case st.Other() if not isinstance(last := last_act(public), st.Other):
            yield from explain(reads, question, last)
        case st.Did(_, int(seat)) | st.Will(_, int(seat)) | st.Divined(int(seat)) if (
            seat not in public.ledger.seats
        ):
            yield Remark("why.undecided")
        case st.Ask(_, st.Will(Action.DIVINE, int(seat))):
            yield Remark("why.unread", target=seat)
        case st.Ask(_, wish) | st.Because(_, wish):
            yield from explain(reads, question, wish)
        case st.Did(Action.VOTE, target):
            yield from past_vote(reads, target)
        case st.Divined(target) | st.Will(Action.DIVINE, target):
            yield from _divination(public, target, is_past=isinstance(act, st.Divined))
        case st.Did(Action.GUARD, target) | st.Will(Action.GUARD, target):
            yield from _guard(public, target)
        case st.Identified():
            yield Remark("why.as_seen") if public.ledger.results_of(public.seat) else _claim(public)
        case st.ComingOut() | st.Retract():
            yield from _timing(public, question)
        case st.Lead():
            yield Remark("why.lead")
        case st.Will(Action.VOTE, int(seat)) | st.Roller(int(seat)) if seat in public.others:
            yield from _vote(reads, seat)
        case st.Estimate(int(seat), role):
            yield from _opinion(reads, seat, role.side is Winner.VILLAGE if isinstance(role, Role) else None)
        case st.Not(st.Estimate(int(seat), role)):
            yield from _opinion(reads, seat, role is Role.WEREWOLF)
        case st.Not(st.Will(Action.VOTE, int(seat))) if seat == reads.vote:
            yield from (Remark("why.on_the_contrary"), *reads.pledge())
        case st.Not(st.Will(Action.VOTE, int(seat))) if seat in public.others and reads.suspects(seat):
            yield from (Remark("why.not_first", target=seat), *reads.pledge())
        case st.Not(st.Will(Action.VOTE, int(seat))):
            yield from _opinion(reads, seat, friendly=True)
        case st.Will(Action.VOTE, int(seat)):
            yield from past_vote(reads, seat)
        case st.Will(Action.VOTE):
            yield from reads.pledge(_FACTS)
        case _:
            yield from reads.accusation(public.others)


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


def _opinion(reads: Reads, seat: Seat, friendly: bool | None) -> Iterator[Point]:
    public = reads.public
    if seat not in public.ledger.seats or seat == public.seat:
        yield Remark("why.myself")
    elif friendly is None or friendly != reads.suspects(seat):
        yield from reads.facts(seat, _FACTS)
    elif friendly:
        yield from (Remark("why.not_trusted", target=seat), *reads.facts(seat))
    elif any((by, accused) == (public.seat, seat) for by, accused, _ in public.accusations):
        yield from (Remark("why.no_longer", target=seat), *reads.facts(seat))
    else:
        yield Remark("why.not_accused", target=seat)
        yield from reads.accusation(each for each in public.others if each != seat)


def _vote(reads: Reads, seat: Seat) -> Iterator[Point]:
    public = reads.public
    if seat == reads.vote:
        yield from reads.facts(seat, _FACTS)
        yield from reads.pledge(0) if public.ledger.stated_vote(public.seat) != seat else ()
    elif seat == public.ledger.stated_vote(public.seat):
        yield from (next(evidence.against(public, seat)), *reads.pledge(0))
    else:
        yield from (Remark("why.not_pledged", target=seat), *reads.pledge())


def past_vote(reads: Reads, target: st.Agent) -> Iterator[Point]:
    public = reads.public
    own = [vote for vote in public.ledger.votes if vote.seat == public.seat]
    cast = [vote for vote in own if target in (vote.target, st.ANY)]
    if not cast and reads.vote and target in (reads.vote, st.ANY):
        yield from (Remark("why.not_yet"), *reads.pledge())
        return
    if not own:
        yield from (Remark("why.no_vote_yet"), *reads.pledge())
        return
    vote = (cast or own)[-1]
    then = MultiDayPublicState(public.view.after(vote.line.event), public.seat)
    facts = evidence.against(then, vote.target)
    if cast:
        yield from (Remark("why.runoff" if vote.runoff else "why.back_then"), *islice(facts, _FACTS))
    else:
        yield from (Remark("why.not_voted", target=target), st.Did(Action.VOTE, vote.target), next(facts))


def _divination(public: MultiDayPublicState, target: st.Agent, is_past: bool) -> Iterator[Point]:
    results = public.ledger.results_of(public.seat)
    if not public.divines:
        yield Remark("why.as_seen") if results else Remark("why.not_my_role", role=Role.SEER)
    elif not is_past and isinstance(target, int) and all(result.target != target for result in results):
        yield Remark("plan.still_grey" if target in public.greys else "plan.worth_a_look", target=target)
    elif told := [result for result in results if target in (result.target, st.ANY)]:
        yield _choice_of(public, told[-1])
    elif results:
        yield Remark("why.not_divined", target=target)
        yield restated(results[-1])
        yield _choice_of(public, results[-1])
    else:
        yield Remark("own.no_result_yet")


def _choice_of(public: MultiDayPublicState, result: ClaimedResult) -> Remark:
    ledger, seat, day = public.ledger, result.target, result.line.day
    if result is ledger.results_of(public.seat)[0] and ledger.village.first_night is not FirstNight.NOTHING:
        return Remark(
            "why.oracle" if ledger.village.first_night is FirstNight.RANDOM_HUMAN else "why.first_night"
        )
    if any(a.content == st.Will(Action.DIVINE, seat) and a.line.day < day for a in ledger.appeals):
        return Remark("why.requested", target=seat)
    if (claim := ledger.claim_of(seat)) and claim.role in POWERS and claim.line.day < day:
        return Remark("why.claimant", target=seat)
    doubted = any(accused == seat and line.day < day for _, accused, line in public.accusations)
    return Remark("why.was_suspected" if doubted else "why.unread", target=seat)


def _guard(public: MultiDayPublicState, target: st.Agent) -> Iterator[Point]:
    if not public.guards:
        yield Remark("why.not_a_guard")
        return
    guarded = [deed.target for deed in public.ledger.deeds_of(public.seat, Action.GUARD)]
    told = [seat for seat in guarded if target in (seat, st.ANY)]
    if not told:
        yield Remark("why.not_guarded")
        yield from (st.Did(Action.GUARD, seat) for seat in guarded[-1:])
    for seat in (told or guarded)[-1:]:
        yield Remark(
            "why.guard_power" if public.ledger.role_of(seat) in POWERS else "why.guard_trusted", target=seat
        )


def _timing(public: MultiDayPublicState, question: Question) -> Iterator[Point]:
    """Why the seat claimed, after putting right a question about a claim or a delay that never was."""
    claim = public.ledger.claim_of(public.seat)
    if claim and claim.role in POWERS and question.has("late") and not _waited(public, claim):
        yield Remark("why.not_late", day=str(claim.line.day))
    elif (not claim or claim.role not in POWERS) and not question.has("negated"):
        yield from [Remark("why.never_claimed")] * (public.seat not in public.confessed)
    yield _claim(public)


def _waited(public: MultiDayPublicState, claim: Claim) -> bool:
    before = public.view.events[: claim.line.event]
    return any(isinstance(e, ev.Speech) and e.speaker == public.seat and e.day for e in before)


def _claim(public: MultiDayPublicState) -> Remark:
    """Why the seat claimed when it did. Only what the table could see counts, true claim or false."""
    claim = public.ledger.claim_of(public.seat)
    if public.seat in public.confessed:
        return Remark("why.confessed")
    if claim is None or claim.role not in POWERS:
        return Remark("why.nothing_to_claim")
    earlier = [c.seat for c in public.ledger.claims if c.role is claim.role and c.line < claim.line]
    found = (r for r in public.ledger.results_of(public.seat) if r.species is Species.WEREWOLF)
    if any(result.line == claim.line for result in found):
        return Remark("why.found")
    if earlier and not claim.role.knows_own_kind:
        return Remark("why.counter", rival=earlier[0])
    if reasons.was_pressed(public, claim):
        return Remark("why.pressed")
    return Remark("why.hid" if _waited(public, claim) else "why.early")
