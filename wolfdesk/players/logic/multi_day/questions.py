"""Picks the answer to a question: by an exact cue in its words, else by its act, else by a loose cue."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat
from wolfdesk.players.logic import listening
from wolfdesk.players.logic.multi_day import conduct, opinions, outlook, recap, suppositions
from wolfdesk.players.logic.multi_day.explanations import explain
from wolfdesk.players.logic.multi_day.reads import Reads
from wolfdesk.players.logic.question import Question
from wolfdesk.players.logic.voice import Point, Remark

Answer = Callable[[Reads, Question], Iterable[Point]]
_MODULES = {
    "conduct": conduct,
    "opinions": opinions,
    "outlook": outlook,
    "recap": recap,
    "suppositions": suppositions,
}


def _asking(act: Callable[[st.Agent], st.Sentence]) -> Answer:
    """Answers as if the question had this act, about the last player that it names."""
    return lambda reads, question: to_act(reads, question, act(next(reversed(question.seats), st.ANY)))


def _asking_why(act: Callable[[st.Agent], st.Sentence]) -> Answer:
    return _asking(lambda seat: st.Why(act(seat)))


def _role(reads: Reads, question: Question) -> Iterable[Point]:
    """Says who holds the role named, or whether the player named does."""
    claims = map(reads.public.ledger.role_of, question.seats)
    role = next(iter((*reversed(question.roles), *filter(None, claims))), Role.SEER)
    if len(question.seats) == 1:
        return opinions.whether(reads, question.seats[0], role)
    return opinions.holder(reads, role, question.seats)


def _vote(reads: Reads, question: Question) -> Iterable[Point]:
    if len(question.seats) > 1:
        return opinions.choice(reads, _votes_for(question.seats))
    return _asking(lambda seat: st.Will(Action.VOTE, seat))(reads, question)


def _votes_for(seats: list[Seat]) -> dict[Seat, st.Estimate | st.Will]:
    return {seat: st.Will(Action.VOTE, seat) for seat in seats}


def _own_role(reads: Reads, question: Question) -> Iterable[Point]:
    return _about_myself(reads, question, next(iter(question.roles), st.ANY))


_AS_ACTS: dict[str, Answer] = {
    "role": _role,
    "own_role": _own_role,
    "vote": _vote,
    "voted": _asking(lambda seat: st.Did(Action.VOTE, seat)),
    "guarded": _asking(lambda seat: st.Did(Action.GUARD, seat)),
    "why_vote": _asking_why(lambda seat: st.Will(Action.VOTE, seat)),
    "why_not_vote": _asking_why(lambda seat: st.Not(st.Will(Action.VOTE, seat))),
    "why_voted": _asking_why(lambda seat: st.Did(Action.VOTE, seat)),
    "why_suspect": _asking_why(lambda seat: st.Estimate(seat, Role.WEREWOLF)),
    "why_trust": _asking_why(lambda seat: st.Not(st.Estimate(seat, Role.WEREWOLF))),
    "why_divined": _asking_why(lambda seat: st.Divined(seat, st.ANY)),
    "why_guarded": _asking_why(lambda seat: st.Did(Action.GUARD, seat)),
    "why_result": _asking_why(lambda seat: st.Identified(seat, st.ANY)),
    "why_sure": _asking_why(lambda seat: st.Estimate(seat, st.ANY)),
    "why_claim": _asking_why(lambda seat: st.ComingOut(st.ANY, st.ANY)),
}


def answer_to(topic: str) -> Answer:
    """The answer to a topic of `question_cues.toml`. "outlook.ropes" is the function of that name."""
    module, _, name = topic.rpartition(".")
    return getattr(_MODULES[module], name) if module else _AS_ACTS[name]


def answer(reads: Reads, question: Question, acts: list[st.Sentence]) -> Iterator[Point]:
    """Answers one line, which holds these questions to the seat."""
    known = [act for act in acts if act not in (st.Other(), st.Why(st.Other()))]
    exact = [_by_cue(reads, clause, question, "exact") for clause in question.clauses]
    yield from chain(*exact)
    if all(exact) or (any(exact) and len(known) < 2 and not question.has("and_also")):
        return
    if known:
        yield from chain(*(to_act(reads, question, act) for act in known))
        return
    tries = [*((clause, "loose") for clause in question.clauses), (question, "exact"), (question, "loose")]
    if loose := next(filter(None, (_by_cue(reads, words, question, table) for words, table in tries)), None):
        yield from loose
    elif question.seats:
        yield from opinions.about(reads, question)
    elif question.has("why") and not question.has("bare_why"):
        yield from (Remark("own.no_design"), *reads.accusation(reads.public.others))
    elif st.Why(st.Other()) in acts or question.has("why"):
        yield from explain(reads, question, st.Other())
    else:
        yield from _puzzled(reads, question)


def _by_cue(reads: Reads, words: Question, line: Question, table: str) -> list[Point]:
    if table == "exact" and (aside := listening.aside(words, reads.public.seat)):
        return [*aside]
    topic = words.topic(table)
    # A clause that names nobody is about those named in the rest of the line.
    borrows = line.seats and not words.seats and not words.has("supposing")
    return [*answer_to(topic)(reads, line if borrows else words)] if topic else []


def _puzzled(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("chat.question", asker=question.asker)


def to_act(reads: Reads, question: Question, act: st.Sentence) -> Iterator[Point]:
    public = reads.public
    match act:
        case st.Why(content):
            yield from explain(reads, question, content)
        case st.Joined() if listening.alternatives(act):
            yield from opinions.choice(reads, listening.alternatives(act))
        case st.Not(st.Estimate(int(seat))) if seat != public.seat and seat in public.ledger.seats:
            yield from reads.opinion(seat)
        case st.Not(st.Estimate()):
            yield from opinions.trusted(reads, question)
        case st.ComingOut(seat, role) | st.Estimate(seat, role) if seat == public.seat:
            yield from _about_myself(reads, question, role)
        case st.ComingOut(int(seat), role) | st.Estimate(int(seat), role) if seat in public.ledger.seats:
            yield from opinions.whether(reads, seat, role) if isinstance(role, Role) else reads.opinion(seat)
        case st.ComingOut(role=role):
            yield from _about_myself(reads, question, role)
        case st.Estimate(role=Role() as role) if not role.is_werewolf:
            yield from opinions.holder(reads, role)
        case st.Estimate():
            yield from opinions.suspect(reads, question)
        case st.Will(Action.VOTE, "ANY") if reads.vote and reads.vote not in opinions.pool_of(
            reads, question
        ):
            yield from opinions.choice(reads, _votes_for(opinions.pool_of(reads, question)))
        case st.Will(Action.VOTE, seat):
            yield from [Remark("reply.yes" if seat == reads.vote else "reply.no")] * isinstance(seat, int)
            yield from reads.pledge()
        case st.Did(Action.VOTE, seat):
            yield from _own_vote(reads, question, seat)
        case st.Divined() | st.Identified():
            yield from conduct.results(reads, question)
        case st.Will(Action.DIVINE):
            yield from outlook.divination(reads)
        case st.Will(Action.GUARD):
            yield from outlook.guard(reads, question)
        case st.Will(Action.ATTACK):
            yield from outlook.next_victim(reads, question)
        case st.Did(action) if deeds := public.ledger.deeds_of(public.seat, action):
            yield st.Did(action, deeds[-1].target)
        case st.Did(Action.GUARD) if not public.guards:
            yield Remark("why.not_a_guard")
        case st.Did():
            yield Remark("answer.no_result", asker=question.asker)
        case _:
            yield from _puzzled(reads, question)


def _about_myself(reads: Reads, question: Question, role: Role | str) -> Iterator[Point]:
    claimed = reads.public.role
    if isinstance(role, Role) and role is not claimed and (claimed or role not in POWERS):
        yield Remark("reply.no")
    elif not claimed:
        yield Remark("own.no_claim")
    elif role is claimed:
        yield Remark("reply.indeed")
    if claimed:
        yield st.ComingOut(reads.public.seat, claimed)
        yield from islice(conduct.credentials(reads), question.has("really"))


def _own_vote(reads: Reads, question: Question, guess: st.Agent) -> Iterator[Point]:
    own = [vote for vote in reads.public.ledger.votes if vote.seat == reads.public.seat]
    for vote in ([vote for vote in own if vote.line.day == question.day] or own)[-1:]:
        yield from [Remark("reply.indeed" if guess == vote.target else "reply.no")] * isinstance(guess, int)
        yield st.Did(Action.VOTE, vote.target)
    yield from [Remark("why.no_vote_yet")] * (not own)
