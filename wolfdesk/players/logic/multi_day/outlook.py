"""Answers about what is to be done: the day's plan (進行), the ropes, and advice for the night."""

from collections.abc import Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Power, Role, Seat, Species
from wolfdesk.players.logic.multi_day import evidence, opinions, procedure
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.reads import Reads
from wolfdesk.players.logic.multi_day.worth import worth
from wolfdesk.players.logic.question import Question
from wolfdesk.players.logic.voice import Point, Remark


def _rolled(reads: Reads) -> Role | None:
    """The role whose claimants the seat's vote would begin or finish executing."""
    public = reads.public
    role = public.ledger.role_of(reads.vote) if reads.vote else None
    is_rolled = (
        role is not None and role is not public.role and procedure.can_roller(public, public.belief, role)
    )
    return role if is_rolled else None


def plan(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    if reads.vote:
        role = public.ledger.role_of(reads.vote)
        if role and role in POWERS:
            yield Remark("plan.claimants", role=role)
        else:
            yield Remark("plan.black" if public.results_on(reads.vote, Species.WEREWOLF) else "plan.greys")
    yield from reads.pledge()


def execution(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the seat is for executing the player, or a claimant of the role, that is named."""
    role = next((role for role in question.roles if role in POWERS), None)
    if not reads.vote or not (question.seats or role):
        yield from plan(reads, question)
        return
    if question.seats:
        seat = question.seats[-1]
        yield Remark("plan.for" if seat == reads.vote else "plan.against", target=seat)
    elif role:
        is_for = reads.public.ledger.role_of(reads.vote) is role
        yield Remark("plan.claimants" if is_for else "plan.not_claimants", role=role)
    yield from reads.pledge()


def forecast(reads: Reads, question: Question) -> Iterator[Point]:
    """Guesses today's execution from the accusations so far."""
    accusers = reads.public.accusers
    seat = max(accusers, key=lambda seat: (len(accusers[seat]), seat == reads.vote))
    if accusers[seat]:
        yield (
            Remark("plan.forecast_me") if seat == reads.public.seat else Remark("plan.forecast", target=seat)
        )
    else:
        yield from (Remark("plan.no_drift"), *reads.pledge(0))


def content(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the seat agrees with the way that the votes are going."""
    accusers = reads.public.accusers
    others = {seat: len({*by} - {reads.public.seat}) for seat, by in accusers.items()}
    if any(others.values()) and reads.vote:
        leading = max(others, key=lambda seat: (others[seat], seat == reads.vote))
        key = (
            "content" if leading == reads.vote else "on_me" if leading == reads.public.seat else "discontent"
        )
        yield from (Remark(f"plan.{key}", target=leading), *reads.pledge())
    else:
        yield from (Remark("plan.no_drift"), *reads.pledge(0))


def roller(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    named = next((role for role in question.roles if role in POWERS), None)
    role = procedure.rolled_role(public, st.Roller(next(iter(question.seats), st.ANY), named or st.ANY))
    living = [seat for seat in public.ledger.claimants(role) if seat in public.ledger.alive] if role else []
    if role is None or not public.is_contested(role) or not living:
        yield Remark("plan.nothing_to_roll")
    elif role is public.role:
        yield Remark("plan.roller_takes_me")
    elif reads.vote in living and _rolled(reads):
        yield Remark("plan.roller", count=str(public.executions_left))
    elif not procedure.can_roller(public, public.belief, role):
        yield Remark("plan.roller_too_dear", count=str(public.executions_left))
    else:
        yield Remark("plan.roller_later")
    if question.has("which") and (first := reads.ranked(living)[:1]) and first != [reads.vote]:
        yield Remark("read.pick", target=first[0])
    yield from reads.pledge()


def preference(reads: Reads, question: Question) -> Iterator[Point]:
    """Chooses between a roller and a free vote."""
    if _rolled(reads):
        yield Remark("plan.rather_roller")
    elif procedure.suits_free_vote(reads.public) and reads.vote in reads.public.greys:
        yield Remark("plan.rather_free_vote")
    else:
        yield Remark("plan.neither")
    yield from reads.pledge()


def assignment(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether a claimed seer takes requests."""
    yield Remark("plan.takes_requests" if reads.public.divines else "why.not_my_role")


def free_vote(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    if procedure.suits_free_vote(public) and reads.vote in public.greys:
        yield Remark("plan.free_vote")
    else:
        yield from (Remark("plan.no_free_vote"), *reads.pledge())


def tomorrow(reads: Reads, question: Question) -> Iterator[Point]:
    seat = reads.chief_suspect(seat for seat in reads.ranking if seat != reads.vote)
    if seat:
        yield from (Remark("plan.tomorrow", target=seat), next(evidence.against(reads.public, seat)))
    else:
        yield Remark("why.undecided")


def leader(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    if public.leader == public.seat or (question.has("you_lead") and procedure.may_lead(public)):
        yield from (st.Lead(), *reads.pledge(0))
    elif question.has("you_lead"):
        yield Remark("reply.cannot_lead", asker=question.asker)
    else:
        seat = public.leader or reads.ranking[-1]
        yield from (Remark("plan.leader", target=seat), *reads.facts(seat))


def advice(reads: Reads, question: Question) -> Iterator[Point]:
    if reads.vote and reads.vote != question.asker:
        yield from (Remark("plan.join_me", asker=question.asker), *reads.pledge())
    else:
        yield Remark("plan.speak_up", asker=question.asker)


def follow(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the seat will vote with a player, by default the asker."""
    public, seat = reads.public, next(iter(question.seats), question.asker)
    wish = public.ledger.stated_vote(seat) or public.calls.get(seat)
    key = "name_first" if wish is None else "same_vote" if wish == reads.vote else "own_vote"
    yield from (Remark(f"plan.{key}", target=seat), *reads.pledge())


def waver(reads: Reads, question: Question) -> Iterator[Point]:
    """Says what would change the seat's vote."""
    public, vote = reads.public, reads.vote
    if not vote:
        yield Remark("why.undecided")
        return
    if public.ledger.role_of(vote) in POWERS:
        key = "moved_by_black"
    else:
        key = "moved_by_claim" if public.belief.trust(vote) else "unmoved"
    yield from (*reads.pledge(0), Remark(f"plan.{key}", target=vote))


def ropes(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    alive, left = public.ledger.alive, public.executions_left
    yield Remark("plan.ropes", alive=str(len(alive)), left=str(left))
    spare = left - round(sum(public.belief.werewolf[seat] for seat in alive))
    yield (
        Remark("plan.no_margin")
        if public.last_chance or spare < 1
        else Remark("plan.margin", count=str(spare))
    )


def last_chance(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("news.last_chance" if reads.public.last_chance else "plan.not_last_chance")
    yield from ropes(reads, question)


def prospects(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("plan.precarious" if reads.public.last_chance else "plan.hopeful")
    yield from ropes(reads, question)


def power_play(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    alive = len(public.ledger.alive)
    hostile = round(sum(public.belief.werewolf[s] + public.belief.madman[s] for s in public.ledger.alive))
    key = "power_play_near" if 2 * hostile > alive - 2 else "power_play_far"
    yield Remark(f"plan.{key}", alive=str(alive), count=str(hostile))


def coming_out(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether a role should claim. The answer is the same from its holder as from anyone."""
    public = reads.public
    role = next((role for role in question.roles if role in POWERS), None)
    if role and public.ledger.claimants(role):
        yield Remark("plan.already_out", seats=public.ledger.claimants(role))
    elif role and role.power in (Power.DIVINE, Power.READ_EXECUTED):
        yield Remark("plan.come_out")
    else:
        yield Remark(
            "plan.last_call" if public.executions_left <= 2 and public.day > 1 else "plan.stay_hidden"
        )


def next_divination(reads: Reads) -> Seat | None:
    public = reads.public
    read = [result.target for result in public.ledger.results_of(public.seat)]
    unread = [seat for seat in reads.ranking if seat not in read]
    spared = [seat for seat in unread if seat != reads.vote] or unread
    return next((seat for seat in spared if seat in public.greys), next(iter(spared), None))


def divination(reads: Reads, question: Question | None = None) -> Iterator[Point]:
    """Names the player whom a claimed seer will divine, or whom anyone else would like divined."""
    public = reads.public
    seat = public.ledger.intention(public.seat, Action.DIVINE) or next_divination(reads)
    if isinstance(seat, int):
        yield st.Will(Action.DIVINE, seat) if public.divines else Remark("plan.divine", target=seat)
        yield Remark("plan.still_grey" if seat in public.greys else "plan.worth_a_look", target=seat)
    else:
        yield Remark("why.undecided")


def most_valuable(reads: Reads) -> Seat:
    public = reads.public

    def value(seat: Seat) -> float:
        return (0.3 + worth(public.ledger.role_of(seat))) * public.belief.trust(seat) - reads.suspects(seat)

    return max(reversed(reads.ranking), key=value)


def _why_valuable(public: MultiDayPublicState, seat: Seat) -> Remark:
    return Remark(
        "plan.valued_claim" if public.ledger.role_of(seat) in POWERS else "plan.valued", target=seat
    )


def guard(reads: Reads, question: Question) -> Iterator[Point]:
    """Names the player most worth guarding. A claimed bodyguard keeps that from the werewolves."""
    public, seat = reads.public, most_valuable(reads)
    if public.guards:
        yield Remark("plan.guard_secret")
    elif public.divines:
        yield Remark("plan.guard_me")
    else:
        yield from (Remark("plan.guard", target=seat), _why_valuable(public, seat))


def next_victim(reads: Reads, question: Question) -> Iterator[Point]:
    """Guesses the victim as the village would, even when the seat will choose it."""
    public, seat = reads.public, most_valuable(reads)
    if public.divines:
        yield Remark("plan.victim_me")
    else:
        yield from (Remark("plan.victim", target=seat), _why_valuable(public, seat))


def silence(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("plan.silence")
    yield from opinions.about(reads, question) if question.seats else ()


def ready(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("plan.ready"), *reads.pledge(0)) if reads.vote else [Remark("why.undecided")]


def no_execution(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("plan.use_the_rope"), *reads.pledge(0))


def win_trust(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("plan.win_trust", asker=question.asker), *reads.opinion(question.asker))
