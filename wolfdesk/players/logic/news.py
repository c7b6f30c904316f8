"""What can be said about the state of the game, from the public record alone, the most telling first."""

from collections.abc import Iterator

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Species
from wolfdesk.players.logic.outlook import Outlook
from wolfdesk.players.logic.reasons import CREDIBLE, lies
from wolfdesk.players.logic.voice import Remark
from wolfdesk.reasoning.contradictions import Kind
from wolfdesk.reasoning.ledger import POWERS, Claim, Result

_FEW_EXECUTIONS = 3


def news(outlook: Outlook) -> Iterator[Remark]:
    """Worth saying once in a game."""
    if outlook.confessed:
        return
    yield from _of_the_night(outlook)
    for seat in outlook.others:
        yield from lies(outlook, seat)
    yield from _of_disputes(outlook)
    if outlook.role is not Role.SEER:
        yield from _of_seers(outlook)


def todays_news(outlook: Outlook) -> Iterator[Remark]:
    """Worth saying once in a day."""
    if outlook.confessed:
        yield Remark("news.confession")
        return
    for event in outlook.view.events:
        if event == ev.NobodyDied(outlook.day - 1):
            yield Remark("news.peace")
        elif event == ev.NobodyExecuted(outlook.day - 1) and not outlook.view.board.dropped:
            yield Remark("news.tie")
    if outlook.last_chance:
        yield Remark("news.last_chance")
    elif outlook.day > 1 and outlook.executions_left <= _FEW_EXECUTIONS:
        yield Remark("news.count", alive=str(len(outlook.book.alive)), left=str(outlook.executions_left))


def _of_the_night(outlook: Outlook) -> Iterator[Remark]:
    if victim := outlook.victim():
        role = outlook.book.role_of(victim)
        if role not in POWERS:
            yield Remark("news.killed", victim=victim)
        elif outlook.belief.trust(victim) > 0.5:
            yield Remark("news.power_killed", victim=victim, role=role)
    for save in outlook.book.saves():
        if save.line.day == outlook.day and outlook.seat not in (save.seat, save.target):
            yield Remark("news.save", guard=save.seat, target=save.target)


def _of_disputes(outlook: Outlook) -> Iterator[Remark]:
    for clash in outlook.clashes:
        if outlook.seat in clash.seats or clash.line.day < outlook.day:
            continue
        match clash.kind, clash.entries[0]:
            case Kind.RIVALS, Claim(role=role):
                yield Remark("news.rivals", seats=clash.seats, role=role)
            case Kind.SEER_AGAINST_MEDIUM, Result(seat=seer, target=other) if seer in outlook.others:
                yield Remark("news.seer_against_medium", seer=seer, medium=clash.seats[-1], other=other)


def _of_seers(outlook: Outlook) -> Iterator[Remark]:
    book, trust = outlook.book, outlook.belief.trust
    seers = book.claimants(Role.SEER)
    for seat in outlook.others:
        whites = [result.seat for result in outlook.results_on(seat, Species.HUMAN)]
        blacks = [result.seat for result in outlook.results_on(seat, Species.WEREWOLF)]
        if whites and blacks:
            yield Remark("news.split", target=seat, seers=sorted((whites[0], blacks[0])))
        elif len(whites) == len(seers) > 1:
            yield Remark("news.all_white", target=seat)
    for white in outlook.results_on(outlook.seat, Species.HUMAN):
        timely = white.line.event > outlook.last_spoke and not book.stated_vote(outlook.seat)
        if timely and trust(white.seat) > CREDIBLE:
            yield Remark("news.cleared_me", seer=white.seat)
    match seers:
        case (seer,) if seer in outlook.others and book.results_of(seer) and trust(seer) > 0.5:
            yield Remark("news.one_seer", seer=seer)
