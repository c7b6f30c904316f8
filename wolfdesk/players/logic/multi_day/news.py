"""Remarks on the state of the game, from the public record alone, the most important first."""

from collections.abc import Iterator

from wolfdesk.game import events as ev
from wolfdesk.game.roles import POWERS, Role, Species
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.reasons import CREDIBLE
from wolfdesk.players.logic.speech import lies
from wolfdesk.players.logic.voice import Remark
from wolfdesk.reasoning.contradictions import ContradictionKind
from wolfdesk.reasoning.ledger import Claim, ClaimedResult

_FEW_EXECUTIONS = 3


def news(public: MultiDayPublicState) -> Iterator[Remark]:
    """Remarks worth making once in a game."""
    if public.confessed:
        return
    yield from _of_the_night(public)
    for seat in public.others:
        yield from lies(public, seat)
    yield from _of_disputes(public)
    if public.role is not Role.SEER:
        yield from _of_seers(public)


def todays_news(public: MultiDayPublicState) -> Iterator[Remark]:
    """Remarks worth making once in a day."""
    if public.confessed:
        yield Remark("news.confession")
        return
    for event in public.view.events:
        if event == ev.NobodyDied(public.day - 1):
            yield Remark("news.peace" if public.ledger.village.has_plain_nights else "news.quiet")
        elif event == ev.NobodyExecuted(public.day - 1) and not public.view.board.dropped:
            yield Remark("news.tie")
    if max(public.belief.fox_wins_without) > 0.3:
        yield Remark("news.fox_first")
    if public.last_chance:
        yield Remark("news.last_chance")
    elif public.day > 1 and public.executions_left <= _FEW_EXECUTIONS:
        yield Remark("news.count", alive=str(len(public.ledger.alive)), left=str(public.executions_left))


def _of_the_night(public: MultiDayPublicState) -> Iterator[Remark]:
    if len(dead := public.died_in(public.day - 1)) > 1:
        for seat in dead:
            for white in public.results_on(seat, Species.HUMAN):
                if (
                    public.belief.fox[seat] > 0.5
                    and white.seat in public.others
                    and white.line.day == public.day
                ):
                    yield Remark("news.cursed", target=seat, seer=white.seat)
        yield Remark(
            "news.maybe_fox" if any(public.belief.fox[seat] for seat in dead) else "news.several", seats=dead
        )
    if victim := public.victim():
        role = public.ledger.role_of(victim)
        if role not in POWERS:
            yield Remark("news.killed", victim=victim)
        elif public.belief.trust(victim) > 0.5:
            yield Remark("news.power_killed", victim=victim, role=role)
    for cure in (result for result in public.ledger.results if result.role is Role.WITCH):
        if cure.line.day == public.day and cure.target in public.others and cure.seat != public.seat:
            yield Remark("news.cured", witch=cure.seat, target=cure.target)
    for save in public.ledger.saves():
        if save.line.day == public.day and public.seat not in (save.seat, save.target):
            yield Remark("news.save", guard=save.seat, target=save.target)


def _of_disputes(public: MultiDayPublicState) -> Iterator[Remark]:
    for clash in public.clashes:
        if public.seat in clash.seats or clash.line.day < public.day:
            continue
        match clash.kind, clash.entries[0]:
            case ContradictionKind.RIVALS, Claim(role=role):
                yield Remark("news.rivals", seats=clash.seats, role=role)
            case ContradictionKind.SEER_AGAINST_MEDIUM, ClaimedResult(seat=seer, target=other) if (
                seer in public.others
            ):
                yield Remark("news.seer_against_medium", seer=seer, medium=clash.seats[-1], other=other)


def _of_seers(public: MultiDayPublicState) -> Iterator[Remark]:
    ledger, trust = public.ledger, public.belief.trust
    seers = ledger.claimants(Role.SEER)
    for seat in public.others:
        whites = [result.seat for result in public.results_on(seat, Species.HUMAN)]
        blacks = [result.seat for result in public.results_on(seat, Species.WEREWOLF)]
        if whites and blacks:
            yield Remark("news.split", target=seat, seers=sorted((whites[0], blacks[0])))
        elif len(whites) == len(seers) > 1:
            yield Remark("news.all_white", target=seat)
    for white in public.results_on(public.seat, Species.HUMAN):
        timely = public.is_recent(white.line) and not ledger.stated_vote(public.seat)
        if timely and trust(white.seat) > CREDIBLE:
            yield Remark("news.cleared_me", seer=white.seat)
    match seers:
        case (seer,) if seer in public.others and ledger.results_of(seer) and trust(seer) > 0.5:
            yield Remark("news.one_seer", seer=seer)
