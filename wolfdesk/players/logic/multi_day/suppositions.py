"""Answers to "what if?", from the possible worlds in which the supposition holds."""

from collections.abc import Iterator

from wolfdesk.game.roles import POWERS, Role, Seat
from wolfdesk.players.logic.multi_day import evidence, opinions, outlook
from wolfdesk.players.logic.multi_day.reads import Reads
from wolfdesk.players.logic.question import Question
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.deal_table import Camp, Rows, camp_of


def suppose(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    condition, rest = question.divide("condition")
    seat = next(iter(condition.seats), None)
    if condition.has("rival") and not seat:
        seat = next(iter(public.own_rivals), None)
    if condition.has("tied"):
        yield from (Remark(f"if.tie_{public.ledger.village.tie}"), *reads.pledge(0))
    elif seat is None or condition.has("done_to_you"):
        yield from _of_myself(reads, condition, rest)
    elif condition.has("claims"):
        yield Remark("if.claims", target=seat)
    elif condition.has("attacked"):
        yield from _given(reads, seat, Camp.HUMAN, rest, Remark("if.attacked", target=seat))
    elif camp := _supposed_camp(reads, condition, seat):
        yield from _given(reads, seat, camp, rest)
    elif other := reads.chief_suspect(each for each in public.others if each != seat):
        yield from (Remark("if.next", other=other), next(evidence.against(public, other)))
    else:
        yield Remark("read.no_suspect")


def _supposed_camp(reads: Reads, condition: Question, seat: Seat) -> Camp | None:
    role = next(reversed(condition.roles), None)
    if condition.has("fake"):
        camp = Camp.ENEMY
    elif condition.has("black"):
        camp = Camp.WEREWOLF
    elif condition.has("white") or condition.has("wrong"):
        camp = Camp.HUMAN
    elif condition.has("genuine") or role:
        camp = camp_of(role) if role else Camp.VILLAGE
    else:
        return None
    return (Camp.VILLAGE | Camp.ENEMY) & ~camp if condition.has("negated") else camp


def _given(
    reads: Reads, seat: Seat, camp: Camp, rest: Question, lead_in: Remark | None = None
) -> Iterator[Point]:
    public, given = reads.public, reads.is_in(camp, seat)
    if not public.belief.chance(given):
        facts = (
            evidence.in_favour if Camp.VILLAGE not in camp and not reads.suspects(seat) else evidence.against
        )
        yield from (Remark("if.impossible"), next(facts(public, seat)))
        return
    yield from [lead_in] if lead_in else ()
    role = next((role for role in rest.roles if role in POWERS), None)
    subject = next((each for each in rest.seats if each != seat), None)
    others = [each for each in public.others if each != seat]
    if subject and len(rest.seats) == 1:
        yield _of_another(reads, subject, given)
    elif Role.MADMAN in rest.roles and (
        other := reads.likeliest(Camp.MADMAN, {*public.ledger.seats} - {seat}, given)
    ):
        yield Remark("if.then", other=other, role=Role.MADMAN)
    elif role and (other := reads.likeliest(Camp.VILLAGE, public.rivals(role), given)):
        yield Remark("if.my_role") if role is public.role else Remark("if.then", other=other, role=role)
    elif camp is Camp.WEREWOLF and rest.has("partner"):
        other = reads.likeliest(Camp.WEREWOLF, {*public.ledger.seats} - {seat}, given)
        yield Remark("read.partner", target=seat, other=other) if other else Remark("read.lone_werewolf")
        yield from [next(evidence.against(public, other))] if other else ()
    else:
        yield from _consequences(reads, seat, camp, given)
        pool = [each for each in rest.seats if each != seat] or others
        other = reads.likeliest(Camp.WEREWOLF, pool, given)
        if not other:
            yield Remark("if.over")
        elif camp is Camp.WEREWOLF:
            yield Remark("if.next", other=other)
        elif rest.has("vote"):
            yield Remark("if.rope", target=other)
        else:
            yield Remark("if.then", other=other, role=Role.WEREWOLF)


def _consequences(reads: Reads, seat: Seat, camp: Camp, given: Rows) -> Iterator[Point]:
    public = reads.public
    if Camp.VILLAGE not in camp and seat == reads.vote:
        yield Remark("if.as_i_think", target=seat)
    elif camp is Camp.WEREWOLF and seat in public.others:
        yield Remark("if.rope", target=seat)
    claimants = (claim.seat for claim in public.ledger.claims if claim.role in POWERS and claim.seat != seat)
    exposed = [
        each
        for each in claimants
        if public.belief.trust(each) and not public.belief.chance(given & reads.is_in(Camp.VILLAGE, each))
    ]
    yield from [Remark("if.exposed", seats=exposed)] * bool(exposed)


def _of_another(reads: Reads, seat: Seat, given: Rows) -> Remark:
    chance = reads.public.belief.chance
    share = chance(given & reads.is_in(Camp.ENEMY, seat)) / chance(given)
    if share in (0, 1):
        return Remark("if.exposed" if share else "if.cleared", seats=[seat])
    return Remark("if.chance", other=seat, chance=opinions.roughly(share))


def _of_myself(reads: Reads, condition: Question, rest: Question) -> Iterator[Point]:
    """Answers a supposition that names no other player."""
    public, roles = reads.public, condition.roles
    runner_up = reads.chief_suspect(seat for seat in public.others if seat != reads.vote)
    if condition.has("found"):
        yield (
            Remark("if.found")
            if condition.has("black") and not condition.has("negated")
            else Remark("if.white")
        )
    elif condition.has("done_to_you") and condition.has("black"):
        yield Remark("if.framed")
    elif condition.has("attacked") or condition.has("executed"):
        dead = next((role for role in roles if role in POWERS and role is not public.role), None)
        if dead and not condition.has("done_to_you"):
            yield Remark("if.claimant_attacked")
        else:
            yield from (Remark("if.i_die", target=reads.ranking[0]), *reads.facts(reads.ranking[0]))
    elif condition.has("claims"):
        yield Remark("if.new_claim")
    elif Role.WEREWOLF in roles and not condition.has("wrong"):
        yield Remark("if.i_were_werewolf", target=outlook.most_valuable(reads))
    elif Role.BODYGUARD in roles:
        yield from outlook.guard(reads, rest)
    elif Role.SEER in roles and not (condition.has("fake") or condition.has("both")):
        yield from outlook.divination(reads)
    elif condition.has("both"):
        yield Remark("if.both_fake")
    elif condition.has("wrong") and runner_up:
        yield from [Remark("news.last_chance")] * public.last_chance
        yield from (Remark("if.wrong", other=runner_up), next(evidence.against(public, runner_up)))
    else:
        yield from reads.pledge()
