"""Whom to vote for, divine, guard and attack. Each function scores the options; the highest is taken."""

from collections.abc import Sequence

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.players.logic.belief import Belief
from wolfdesk.players.logic.mind import Mind
from wolfdesk.players.logic.outlook import Outlook
from wolfdesk.players.logic.voice import Remark, percent
from wolfdesk.reasoning.ledger import POWERS

# What the village loses with a true one.
_WORTH: dict[Role | None, float] = {Role.SEER: 1.0, Role.MEDIUM: 0.45, Role.BODYGUARD: 0.5}


def vote(mind: Mind, outlook: Outlook, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    """`outlook` includes whatever the seat is about to claim."""
    ruled_out = {
        said.target
        for said in outlook.book.intentions
        if (said.seat, said.action, said.line.day, said.affirmed)
        == (mind.seat, Action.VOTE, outlook.day, False)
    }
    score = _openly if mind.holds_majority else _slyly if mind.hostile else _honestly
    target = max(options, key=lambda seat: (seat not in ruled_out, score(mind, outlook, seat)))
    if not mind.hostile:
        return target, Remark("suspect", target=target, chance=percent(mind.belief.werewolf[target]))
    key = "outvote" if mind.holds_majority else "abandon" if target in mind.pack else "frame"
    return target, Remark(key, target=target)


def _honestly(mind: Mind, outlook: Outlook, seat: Seat) -> float:
    return _suspicion(mind.belief, outlook, seat) + _following(mind, outlook, mind.belief, seat)


def _slyly(mind: Mind, outlook: Outlook, seat: Seat) -> float:
    """As its cover would vote, bent as far as it dares."""
    score = _suspicion(outlook.belief, outlook, seat) + _following(mind, outlook, outlook.belief, seat)
    if mind.role is Role.MADMAN:
        return (
            score
            + 0.15 * len(_backers(outlook, seat)) * (1 - mind.belief.werewolf[seat])
            - 0.6 * mind.belief.werewolf[seat]
        )
    winning = outlook.executions_left <= sum(werewolf in outlook.book.alive for werewolf in mind.pack)
    if seat in mind.pack:
        lost = 2 * len(_backers(outlook, seat)) >= len(outlook.others) or outlook.belief.werewolf[seat] > 0.75
        return score if lost and mind.style.ruthless and not winning else score - 2
    allies = sum(backer in mind.pack for backer in _backers(outlook, seat))
    return score + (0.6 if winning else 0.12) * allies - 0.2 * mind.belief.madman[seat] * (not winning)


def _openly(mind: Mind, outlook: Outlook, seat: Seat) -> float:
    """The first werewolf to name a target leads, since only werewolves know who is safe to name."""
    if seat in mind.pack:
        return -1
    leaders = mind.pack or outlook.book.claimants(Role.WEREWOLF)
    following = sum(outlook.book.stated_vote(leader) == seat for leader in leaders)
    return 2 * following + mind.belief.trust(seat) + 0.01 * mind.whims[seat]


def _suspicion(belief: Belief, outlook: Outlook, seat: Seat) -> float:
    if outlook.last_chance:
        return belief.werewolf[seat]
    loss = _WORTH.get(outlook.book.role_of(seat), 0) * belief.trust(seat)
    return belief.werewolf[seat] + 0.25 * belief.madman[seat] - 0.3 * loss - (belief.trust(seat) > 0.999)


def _following(mind: Mind, outlook: Outlook, belief: Belief, seat: Seat) -> float:
    """A split village loses, so it leans to where trusted votes are going, and to what it has said."""
    support = sum(belief.trust(backer) for backer in _backers(outlook, seat))
    pull = mind.style.conformity * support * (belief.werewolf[seat] > 0)
    return pull + 0.04 * (mind.seat in outlook.accusers[seat]) + 0.03 * mind.whims[seat]


def _backers(outlook: Outlook, seat: Seat) -> list[Seat]:
    return [accuser for accuser in outlook.accusers[seat] if accuser != outlook.seat]


def divine(mind: Mind, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    def score(seat: Seat) -> tuple[bool, float]:
        werewolf = mind.belief.werewolf[seat]
        rival = mind.book.role_of(seat) is Role.SEER
        unread = all(result.target != seat for result in mind.results)
        return unread, werewolf * (1 - werewolf**3) - 0.2 * rival + 0.05 * mind.whims[seat]

    target = max(options, key=score)
    return target, Remark("divine", target=target, chance=percent(mind.belief.werewolf[target]))


def guard(mind: Mind, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    def score(seat: Seat) -> float:
        worth = 0.3 + _WORTH.get(mind.book.role_of(seat), 0)
        return worth * mind.belief.trust(seat) + 0.25 * mind.whims[seat]

    target = max(options, key=score)
    return target, Remark("guard", target=target, chance=percent(mind.belief.trust(target)))


def attack(mind: Mind, options: Sequence[Seat]) -> tuple[Seat, str]:
    """With the key of the strongest motive."""
    motives = {seat: _motives(mind, seat) for seat in options}
    target = max(options, key=lambda seat: sum(motives[seat].values()) + 0.35 * mind.whims[seat])
    return target, max(motives[target], key=motives[target].__getitem__)


def _motives(mind: Mind, seat: Seat) -> dict[str, float]:
    book, trust = mind.book, mind.belief.trust(seat)
    role = book.role_of(seat)
    guards = [s for s in book.claimants(Role.BODYGUARD) if s not in mind.pack]
    guard_is_gone = len([s for s in guards if s not in book.alive]) >= book.village.count(Role.BODYGUARD)
    blocked = _blocked_last_night(mind)
    if guard_is_gone or (seat == blocked and not book.village.repeat_guard):
        risk = 0.0
    else:
        risk = 1.0 if seat == blocked else 0.55 if role is Role.SEER else 0.2 * (role is Role.MEDIUM)
    # A black result on a victim unmasks the ally who gave it.
    framed = bool(mind.outlook.results_on(seat, Species.WEREWOLF))
    hunting = any(
        vote.seat == seat and vote.target in mind.pack and vote.line.day == book.now.day
        for vote in book.votes
    )
    return {
        "anyone": 0.1,
        "power": _WORTH.get(role, 0)
        * trust
        * (1 - risk)
        * (1.5 if role is Role.BODYGUARD else 1)
        * (role in POWERS),
        "trusted": 0.5
        * (1 - mind.outlook.belief.werewolf[seat])
        * bool(mind.outlook.results_on(seat, Species.HUMAN))
        * 0.6,
        "hunter": 0.15 * hunting,
        "spare": -mind.belief.madman[seat]
        - 2 * framed
        - 0.5 * mind.outlook.belief.werewolf[seat]
        - 0.3 * risk,
    }


def _blocked_last_night(mind: Mind) -> Seat | None:
    attacks = [event.target for event in mind.view.events if isinstance(event, ev.Attack)]
    return attacks[-1] if attacks and attacks[-1] in mind.book.alive else None
