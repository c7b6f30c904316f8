"""Reasons against a seat, in its favour and in one's own defence, from the public record alone.

Each function yields every remark that applies, the most convincing first.
"""

from collections.abc import Iterator

from wolfdesk.game import events as ev
from wolfdesk.game.roles import POWERS, Role, Seat, Species
from wolfdesk.players.logic.multi_day.belief import exposures
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.speech import lies
from wolfdesk.players.logic.voice import Remark
from wolfdesk.reasoning.contradictions import ContradictionKind
from wolfdesk.reasoning.deal_table import mask
from wolfdesk.reasoning.ledger import CastVote, Claim, ClaimedResult, Intention

_SURE = 0.999
CREDIBLE = 0.3


def against(public: MultiDayPublicState, target: Seat) -> Iterator[Remark]:
    ledger, belief = public.ledger, public.belief
    role = ledger.role_of(target)
    blacks = [result.seat for result in public.results_on(target, Species.WEREWOLF)]
    if target in public.confessed:
        yield Remark("against.confessed", target=target)
    if public.seat in blacks:
        yield Remark("against.own_result", target=target)
    yield from lies(public, target)
    if any(result.seat == target for result in public.results_on(public.seat, Species.WEREWOLF)):
        yield Remark("against.framed_me", target=target)
    if role in POWERS and role is public.role and ledger.village.count(role) == 1:
        yield Remark("against.my_role", target=target, role=role)
    for seer in blacks:
        if seer != public.seat and belief.trust(seer) > CREDIBLE:
            yield Remark("against.black", target=target, seer=seer)
    for werewolf, fox in exposures(ledger):
        if fox == target and public.seat != werewolf:
            yield Remark("against.exposed", target=target, werewolf=werewolf)
    yield from _by_readings(public, target)
    if belief.quarry(target) > _SURE and not blacks and not belief.known.blank.table.sampled:
        yield Remark("against.elimination", target=target)
    claim = ledger.claim_of(target)
    if claim and role in POWERS and was_pressed(public, claim):
        yield Remark("against.late_claim", target=target)
    if role in POWERS and role is not public.role and public.is_contested(role):
        yield from _as_rival(public, target, role)
    yield from by_votes(public, target)
    for white in public.results_on(target, Species.HUMAN):
        if belief.trust(white.seat) < 1 - _SURE:
            yield Remark("against.false_white", target=target, seer=white.seat)
    greys = public.greys
    if target in greys and 1 < len(greys) <= 3 and len(greys) < len(public.others):
        yield Remark("against.few_greys", target=target, greys=greys)
    yield from _by_talk(public, target)
    if target in greys and len(greys) > 3 and ledger.results:
        yield Remark("against.grey", target=target)


def _by_readings(public: MultiDayPublicState, target: Seat) -> Iterator[Remark]:
    for clash in public.clashes:
        match clash.entries:
            case (ClaimedResult(role=Role.SEER) as seen, ClaimedResult(role=Role.MEDIUM, seat=medium)):
                if {seen.seat, medium} == {public.seat, target}:
                    yield Remark("against.my_result", target=target, other=seen.target)
                elif seen.seat == target and public.belief.trust(medium) > public.belief.trust(target):
                    yield Remark("against.medium", target=target, medium=medium, other=seen.target)


def was_pressed(public: MultiDayPublicState, claim: Claim) -> bool:
    accusers = {
        accuser
        for accuser, accused, line in public.accusations
        if accused == claim.seat and line.day == claim.line.day and line < claim.line
    }
    earlier = public.view.events[: claim.line.event]
    had_a_turn = any(isinstance(e, ev.Speech) and e.speaker == claim.seat and e.day > 0 for e in earlier)
    return had_a_turn and len(accusers) > 1


def _by_talk(public: MultiDayPublicState, target: Seat) -> Iterator[Remark]:
    if public.ledger.role_of(target) in POWERS:
        return
    for accused, accusers in public.accusers.items():
        if target not in accusers or public.belief.werewolf[accused] > 0.4:
            continue
        if accused == public.seat:
            yield Remark("against.accused_me", target=target)
        elif public.seat in accusers or accused in public.accusers[target]:
            continue
        elif accusers[0] != target:
            yield Remark("against.followed", target=target, other=accused, leader=accusers[0])
        elif public.day == 1 and public.accusations[0][0] == target:
            yield Remark("against.hasty", target=target, other=accused)


def _as_rival(public: MultiDayPublicState, target: Seat, role: Role) -> Iterator[Remark]:
    deaths, belief = public.ledger.deaths, public.belief
    suspects = [seat for seat in public.rivals(role) if belief.werewolf[seat] and seat not in deaths]
    clear = belief.known.blank.table.werewolves & mask(suspects) == 0
    if len(public.ledger.claimants(role)) > 2 and len(suspects) > 1 and not belief.known.honest.where(clear):
        yield Remark("against.among_claimants", seats=sorted(suspects), role=role)
    for rival in public.rivals(role):
        died = public.was_attacked(rival) or isinstance(deaths.get(rival), ev.Executed)
        if died and not _was_unmasked(public, rival):
            fate = "killed" if public.was_attacked(rival) else "executed"
            yield Remark(f"against.rival_{fate}", target=target, rival=rival, role=role)
    if deaths.keys().isdisjoint(public.rivals(role)):
        yield Remark("against.contested", target=target, role=role)


def _was_unmasked(public: MultiDayPublicState, seat: Seat) -> bool:
    return any(lie.kind is ContradictionKind.NO_REVENGE for lie in public.lies_of(seat))


def by_votes(public: MultiDayPublicState, target: Seat) -> Iterator[Remark]:
    ledger, belief = public.ledger, public.belief
    for clash in reversed(public.clashes):
        match clash.entries:
            case (Intention(affirmed=True) as said, CastVote() as cast) if cast.seat == target:
                yield Remark("against.broken_word", target=target, said=said.target, voted=cast.target)
    own = {(cast.line.day, cast.target) for cast in ledger.votes if cast.seat == public.seat}
    for cast in reversed(ledger.votes):
        # The bot blames nobody for a vote that it cast too.
        shared = (cast.line.day, cast.target) in own
        if cast.seat != target or cast.runoff or cast.line.day == public.day or shared:
            continue
        day = str(cast.line.day)
        executed = _executed_on(public, cast.line.day)
        if executed and executed not in (target, cast.target) and _was_werewolf(public, executed):
            yield Remark("against.spared_werewolf", werewolf=executed, target=target, day=day)
        elif public.was_attacked(cast.target):
            yield Remark("against.voted_victim", victim=cast.target, target=target, day=day)
        elif cast.target == public.seat:
            yield Remark("against.voted_me", target=target, day=day)
        elif belief.trust(cast.target) > 0.8 and ledger.role_of(cast.target) in POWERS:
            yield Remark("against.voted_power", other=cast.target, target=target, day=day)
    victim = public.victim()
    if victim and any(
        (v.seat, v.target, v.line.day) == (victim, target, public.day - 1) for v in ledger.votes
    ):
        yield Remark("against.victim_voted", target=target, victim=victim)


def _executed_on(public: MultiDayPublicState, day: int) -> Seat | None:
    deaths = public.ledger.deaths.values()
    return next((death.seat for death in deaths if isinstance(death, ev.Executed) and death.day == day), None)


def _was_werewolf(public: MultiDayPublicState, seat: Seat) -> bool:
    return public.belief.werewolf[seat] > 0.75


def in_favour(public: MultiDayPublicState, target: Seat) -> Iterator[Remark]:
    """The reasons to trust a seat, ending with the lack of any against it."""
    role = public.ledger.role_of(target)
    for white in public.results_on(target, Species.HUMAN):
        if white.seat == public.seat:
            yield Remark("favour.own_result", target=target)
        elif public.belief.trust(white.seat) > CREDIBLE:
            yield Remark("favour.white", target=target, seer=white.seat)
    if public.was_attacked(target):
        yield Remark("favour.attacked", target=target)
    if role and role in POWERS:
        if not public.is_contested(role):
            yield Remark("favour.unopposed", target=target, role=role)
        yield from (
            Remark("favour.rival_lied", rival=seat)
            for seat in public.rivals(role)
            if seat != target and public.lies_of(seat)
        )
    for cast in public.ledger.votes:
        if cast.seat == target and _was_werewolf(public, cast.target):
            yield Remark("favour.voted_werewolf", target=target, werewolf=cast.target)
    yield Remark("favour.others_worse", target=target)


def denials(public: MultiDayPublicState) -> Iterator[Remark]:
    """A denial of each black result given on the seat since it last spoke."""
    for black in public.results_on(public.seat, Species.WEREWOLF):
        if public.is_recent(black.line):
            yield Remark("defence.false_black", seer=black.seat)


def for_oneself(public: MultiDayPublicState) -> Iterator[Remark]:
    """The defences of a seat that is under accusation."""
    seat, accusers = public.seat, public.accusers[public.seat]
    yield from denials(public)
    for rival in public.rivals(public.role) if public.role else ():
        if _was_unmasked(public, rival):
            yield Remark("defence.rival_false", rival=rival)
    if public.role and public.role in POWERS and len(accusers) > 1:
        yield (
            Remark("defence.revenge")
            if public.role.definition.revenge
            else Remark("defence.power", role=public.role)
        )
    for white in public.results_on(seat, Species.HUMAN):
        if public.belief.trust(white.seat) > CREDIBLE:
            yield Remark("defence.cleared", seer=white.seat)
    for cast in public.ledger.votes:
        decisive = cast.seat == seat and cast.target == _executed_on(public, cast.line.day)
        if decisive and _was_werewolf(public, cast.target):
            yield Remark("defence.voted_werewolf", werewolf=cast.target, day=str(cast.line.day))
    if public.last_chance and public.day:
        yield Remark("defence.last_chance")
    if len(accusers) > 2:
        yield Remark("defence.crowd")
    if accusers:
        yield Remark("defence.plain", accuser=accusers[-1])
