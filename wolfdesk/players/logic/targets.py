"""Whom to vote for, divine, guard and attack. Each function scores the options; the highest is taken."""

from collections.abc import Sequence

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.players.logic.belief import Belief
from wolfdesk.players.logic.mind import Mind
from wolfdesk.players.logic.outlook import Outlook
from wolfdesk.players.logic.voice import Remark, percent
from wolfdesk.reasoning.ledger import POWERS

# What the village loses with a true one.
_WORTH: dict[Role | None, float] = {Role.SEER: 1.0, Role.MEDIUM: 0.45, Role.BODYGUARD: 0.5}
_PREY = _WORTH | {Role.BODYGUARD: 0.75}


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
    return target, _motive(mind, outlook, target)


def _motive(mind: Mind, outlook: Outlook, target: Seat) -> Remark:
    """The private reason for a vote."""
    claimed = outlook.book.role_of(target)
    rival = claimed in POWERS and claimed is outlook.role
    followed = len(_backers(outlook, target)) > 1
    if mind.hostile:
        causes = {
            "outvote": mind.holds_majority,
            "abandon": target in mind.pack,
            "oust": rival,
            "pile_on": followed,
        }
        return Remark(next((key for key, holds in causes.items() if holds), "frame"), target=target)
    chances = mind.belief.werewolf
    outdone = chances[target] < max(chances[seat] for seat in outlook.others) - 0.1
    causes = {
        "seen": st.Divined(target, Species.WEREWOLF) in mind.results,
        "caught": any(clash.liar == target for clash in outlook.clashes),
        "impostor": rival,
        "go_along": outdone and followed,
        "keep_word": outdone and outlook.book.stated_vote(mind.seat) == target,
        "reported": bool(outlook.results_on(target, Species.WEREWOLF)),
        "contested": claimed in POWERS and outlook.is_contested(claimed),
    }
    key = next((key for key, holds in causes.items() if holds), "suspect")
    return Remark(key, target=target, chance=percent(chances[target]))


def _honestly(mind: Mind, outlook: Outlook, seat: Seat) -> float:
    return _suspicion(mind.belief, outlook, seat) + _following(mind, outlook, mind.belief, seat)


def _slyly(mind: Mind, outlook: Outlook, seat: Seat) -> float:
    """As its cover would vote, bent as far as it dares."""
    score = _suspicion(outlook.belief, outlook, seat) + _following(mind, outlook, outlook.belief, seat)
    backers = _backers(outlook, seat)
    winning = outlook.executions_left <= sum(mind.belief.werewolf[other] for other in outlook.book.alive)
    if seat in mind.pack:
        lost = 2 * len(backers) >= len(outlook.others) or outlook.belief.werewolf[seat] > 0.75
        abandons = lost and mind.style.ruthless and mind.request.phase is not ev.Phase.LAST_WORDS
        return score if abandons and not winning else score - 2
    allies = sum(
        1 - mind.belief.trust(backer)
        for backer in backers
        if mind.must_decide or outlook.book.stated_vote(backer)
    )
    if mind.role is Role.MADMAN:
        werewolf = mind.belief.werewolf[seat]
        return score + 0.8 * allies * (1 - werewolf) ** 2 - 0.9 * werewolf
    return score + allies if winning else score + 0.2 * allies - 0.2 * mind.belief.madman[seat]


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
    role = outlook.book.role_of(seat)
    # Rival seers are worth a night's results before either is executed.
    madman = 0 if role is Role.SEER and outlook.day == 1 else belief.madman[seat]
    return belief.werewolf[seat] + 0.25 * madman - 0.3 * _WORTH.get(role, 0) * belief.trust(seat)


def _following(mind: Mind, outlook: Outlook, belief: Belief, seat: Seat) -> float:
    """It thinks for itself at first. But a split village loses, so in the end it leans to trusted votes."""
    if not belief.werewolf[seat] or _can_wait(outlook, belief, seat):
        return -0.1
    support = sum(
        belief.trust(backer) * (1 if outlook.book.stated_vote(backer) else 0.5)
        for backer in _backers(outlook, seat)
    )
    urgency = (2 if mind.is_cornered else 1) if mind.must_decide else 0.25
    pull = mind.style.conformity * support * urgency
    return pull + 0.03 * (mind.seat in outlook.accusers[seat]) + 0.04 * mind.whims[seat]


def _can_wait(outlook: Outlook, belief: Belief, seat: Seat) -> bool:
    """A lone claim to a power is left to be tested: a true one gets attacked, and a false one contested."""
    role = outlook.book.role_of(seat)
    lone = role in POWERS and not outlook.is_contested(role)
    return lone and belief.werewolf[seat] < 0.5 and not outlook.last_chance


def _backers(outlook: Outlook, seat: Seat) -> list[Seat]:
    return [accuser for accuser in outlook.accusers[seat] if accuser != outlook.seat]


def divine(mind: Mind, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    def score(seat: Seat) -> tuple[bool, float]:
        werewolf = mind.belief.werewolf[seat]
        rival = mind.book.role_of(seat) is Role.SEER
        urged = st.Will(Action.DIVINE, seat) in (
            a.content for a in mind.book.appeals if a.line.day == mind.request.day
        )
        unread = all(result.target != seat for result in mind.results)
        return unread, werewolf * (1 - werewolf**3) - 0.2 * rival + 0.05 * urged + 0.05 * mind.whims[seat]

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
    book, outlook = mind.book, mind.outlook
    role, risk = book.role_of(seat), _risk_of_guard(mind, seat)
    cleared = any(white.seat not in mind.pack for white in outlook.results_on(seat, Species.HUMAN))
    hunting = any(v.seat == seat and v.target in mind.pack and v.line.day == outlook.day for v in book.votes)
    # A black result on a victim unmasks the ally who gave it.
    framed = bool(outlook.results_on(seat, Species.WEREWOLF))
    return {
        "anyone": 0.1,
        "power": _PREY.get(role, 0) * mind.belief.trust(seat) * (1 - risk),
        "trusted": 0.3 * cleared * (1 - outlook.belief.werewolf[seat]),
        "hunter": 0.15 * hunting,
        "spare": -mind.belief.madman[seat] - 2 * framed - 0.5 * outlook.belief.werewolf[seat] - 0.3 * risk,
    }


def _risk_of_guard(mind: Mind, seat: Seat) -> float:
    book = mind.book
    gone = sum(guard not in (*book.alive, *mind.pack) for guard in book.claimants(Role.BODYGUARD))
    if gone >= book.village.count(Role.BODYGUARD):
        return 0
    attacks = [event.target for event in mind.view.events if isinstance(event, ev.Attack)]
    if attacks[-1:] == [seat]:
        return 1 if book.village.repeat_guard else 0
    claim = book.claim_of(seat)
    if claim is None or claim.role is Role.BODYGUARD:
        return 0
    # A bodyguard who may not repeat has probably covered a claimant on its first night, and every other one.
    resting = not book.village.repeat_guard and (mind.request.day - claim.line.day) % 2
    return 0 if resting else 0.55 * _WORTH.get(claim.role, 0)
