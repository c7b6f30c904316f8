"""Answers about the public record: the dead, the claims, the ballots, and what an attack suggests."""

from collections.abc import Iterator

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Species
from wolfdesk.players.logic.multi_day import evidence
from wolfdesk.players.logic.multi_day.reads import Reads
from wolfdesk.players.logic.question import Question
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.deal_table import Camp


def deaths(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    day = question.day or public.day - 1
    dead = public.ledger.deaths.values()
    executed = [death.seat for death in dead if isinstance(death, ev.Executed) and death.day == day]
    if not dead:
        yield Remark("record.nobody_dead")
        return
    if question.has("executed") or not question.has("attacked"):
        yield Remark("record.executed", seats=executed) if executed else Remark("record.no_execution")
    if question.has("attacked") or not question.has("executed"):
        yield (
            Remark("record.killed", seats=public.died_in(day))
            if public.died_in(day)
            else Remark("record.peace")
        )


def claims(reads: Reads, question: Question) -> Iterator[Point]:
    ledger = reads.public.ledger
    roles = [role for role in question.roles if role in POWERS] or POWERS
    claimed = [role for role in roles if ledger.claimants(role)]
    for role in claimed:
        rivals = reads.public.rivals(role)
        if role is reads.public.role:
            yield st.ComingOut(reads.public.seat, role)
        if rivals:
            yield Remark("record.claims", role=role, seats=rivals)
        if question.has("first") and rivals:
            first = ledger.claimants(role)[0]
            yield (
                Remark("record.first", target=first)
                if first in rivals
                else Remark("own.claimed_first", rival=rivals[0])
            )
    yield from [Remark("record.no_claims")] * (not claimed)


def summary(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    yield from claims(reads, question)
    yield Remark("plan.ropes", alive=str(len(public.ledger.alive)), left=str(public.executions_left))
    yield from reads.accusation(public.others)


def reports(reads: Reads, question: Question) -> Iterator[Point]:
    """The results that the players named have given, or else those given on them."""
    public = reads.public
    theirs = [result for result in public.ledger.results if result.seat != public.seat]
    wanted = [result for result in theirs if result.seat in question.seats]
    wanted = wanted or [
        result for result in theirs if result.target in (question.seats or public.ledger.seats)
    ]
    for result in wanted[-4:]:
        key = "record.black" if result.species is Species.WEREWOLF else "record.white"
        if result.target == public.seat:
            yield Remark(f"{key}_on_me", seer=result.seat)
        else:
            yield Remark(key, seer=result.seat, target=result.target)
    yield from [Remark("record.no_results")] * (not wanted)


def ballot(reads: Reads, question: Question) -> Iterator[Point]:
    """Says how a player voted, who voted for one, or where the votes went."""
    public = reads.public
    cast = [vote for vote in public.ledger.votes if not vote.runoff]
    if not cast:
        yield Remark("why.no_vote_yet")
        return
    day = min(question.day or cast[-1].line.day, cast[-1].line.day)
    votes = {vote.seat: vote.target for vote in cast if vote.line.day == day}
    seat = next(
        iter(question.seats), public.seat if question.has("voters") and question.has("to_you") else None
    )
    if seat and not question.has("voters") and seat in votes:
        yield Remark(
            "record.voted_me" if votes[seat] == public.seat else "record.voted",
            seats=[seat],
            target=votes[seat],
        )
        return
    targets = [*votes.values()]
    for target in [seat] if seat else sorted({*targets}, key=targets.count, reverse=True)[:2]:
        voters = [voter for voter in votes if votes[voter] == target and voter != public.seat]
        if voters:
            yield Remark(
                "record.voted_me" if target == public.seat else "record.voted", seats=voters, target=target
            )
        if votes.get(public.seat) == target:
            yield st.Did(Action.VOTE, target)
        elif not voters:
            yield Remark("record.no_votes")


def ballot_read(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whose vote looks worst."""
    public = reads.public
    if not public.ledger.votes:
        yield Remark("why.no_vote_yet")
        return
    for seat in question.seats or reads.ranking:
        if fact := next(evidence.by_votes(public, seat), None):
            yield from (Remark("record.odd_vote", target=seat), fact)
            return
    targets = [
        vote.target for vote in public.ledger.votes if vote.line.day == public.ledger.votes[-1].line.day
    ]
    leading = max(targets, key=targets.count)
    yield Remark("record.plain_votes", count=str(targets.count(leading)))


def attack(reads: Reads, question: Question) -> Iterator[Point]:
    """Guesses why a player was killed, from what the table knew of them. A werewolf guesses likewise."""
    public = reads.public
    killed = [death.seat for death in public.ledger.deaths.values() if isinstance(death, ev.Killed)]
    seat = next((seat for seat in question.seats if seat in killed), None)
    if question.seats and not seat:
        yield Remark("record.not_killed", target=question.seats[0])
    if not (seat := seat or next(reversed(killed), None)):
        yield Remark(
            "record.peace" if public.day > public.ledger.village.first_attack_night else "record.no_night"
        )
    elif public.ledger.role_of(seat) in POWERS:
        yield Remark("record.killed_claim", target=seat)
    elif whites := public.results_on(seat, Species.HUMAN):
        yield Remark("record.killed_white", target=seat, seer=whites[0].seat)
    else:
        yield Remark("record.killed_grey", target=seat)


def peace(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    if dead := public.died_in(public.day - 1):
        yield Remark("record.not_peace", seats=dead)
    elif public.day <= public.ledger.village.first_attack_night:
        yield Remark("record.no_night")
    else:
        yield Remark("record.saved" if public.ledger.village.has_plain_nights else "news.quiet")


def survival(reads: Reads, question: Question) -> Iterator[Point]:
    """Guesses why a player, by default the seat itself, has not been attacked."""
    public = reads.public
    seat = next(iter(question.seats), public.seat)
    role = public.ledger.role_of(seat)
    if public.day <= public.ledger.village.first_attack_night:
        yield Remark("record.no_night")
    elif seat != public.seat and reads.suspects(seat):
        yield from (Remark("record.spared_ally", target=seat), *reads.facts(seat))
    elif role in POWERS or {*question.roles} & {*POWERS}:
        yield Remark("record.spared_claim")
    else:
        yield Remark("record.spared_grey")


def guard_alive(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the bodyguard lives. Unless it has claimed, the answer is the same from the bodyguard."""
    public = reads.public
    if public.role and public.guards:
        yield st.ComingOut(public.seat, public.role)
    elif not public.ledger.village.count(Role.BODYGUARD):
        yield Remark("read.no_such_role")
    elif claimants := public.ledger.claimants(Role.BODYGUARD):
        yield Remark("record.claims", role=Role.BODYGUARD, seats=claimants)
    else:
        unclaimed = [seat for seat in public.ledger.seats if public.ledger.role_of(seat) not in POWERS]
        dead = [
            seat
            for seat in unclaimed
            if seat in public.ledger.deaths and public.belief.chance(reads.is_in(Camp.VILLAGE, seat))
        ]
        key = "record.guard_alive" if 2 * len(dead) < len(unclaimed) else "record.guard_doubtful"
        yield Remark(key, count=str(len(dead)))


def setup(reads: Reads, question: Question) -> Iterator[Point]:
    village = reads.public.ledger.village
    if question.has("rare_role") and not question.roles:
        yield Remark("read.no_such_role")
        return
    roles = question.roles[:1] or [role for role in village.dealt if role.is_werewolf][:1]
    yield Remark(
        "record.setup",
        role=roles[0],
        count=str(village.count(roles[0])),
        alive=str(len(reads.public.ledger.seats)),
    )


def today(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("record.today", day=str(reads.public.day), alive=str(len(reads.public.ledger.alive)))
