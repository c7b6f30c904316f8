"""The night's choice, and the vote: by its chance of winning, and by who else wants it."""

from collections.abc import Sequence

from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target, Winner
from wolfdesk.players.logic.one_night.mind import Mind
from wolfdesk.players.logic.one_night.outlook import Outlook
from wolfdesk.players.logic.voice import Remark, percent
from wolfdesk.reasoning.one_night.box import KEEPS
from wolfdesk.reasoning.one_night.worlds import HOSTILE, Odds

_FEAR_OF_TANNER = 0.25


def choice(mind: Mind, request: Choose) -> tuple[Target, Remark]:
    if request.action is not Action.VOTE:
        return _at_night(mind, request)
    promised = mind.book.stated_vote(mind.seat)
    target = (
        promised if promised and promised in request.targets else vote(mind, mind.outlook, request.targets)
    )
    return target, motive(mind, target)


def _at_night(mind: Mind, request: Choose) -> tuple[Target, Remark]:
    seer = request.action is Action.DIVINE
    # With the combination announced, the centre is known already.
    otherwise = 0.5 * (not mind.book.combination) if seer else KEEPS
    if request.instead and mind.chance.random() < otherwise:
        return request.instead, Remark(request.instead)
    target = mind.chance.choice(request.options)
    return target, Remark("look" if seer else "swap", target=target)


def vote(mind: Mind, outlook: Outlook, options: Sequence[Target]) -> Target:
    """`outlook` includes whatever the seat is about to claim."""
    refused = {
        said.target for said in outlook.book.intentions if said.seat == mind.seat and not said.affirmed
    }
    score = {Winner.VILLAGE: _honestly, Winner.WEREWOLVES: _slyly, Winner.TANNER: _perversely}[mind.side]

    def whim(target: Target) -> float:
        return 0.03 * mind.whims[target if isinstance(target, int) else mind.seat]

    return max(
        options, key=lambda target: (target not in refused, score(mind, outlook, target) + whim(target))
    )


def trust(odds: Odds, seat: Seat) -> float:
    """The chance that it is trying to help the village."""
    return 1 - sum(odds.believed[seat][card] for card in HOSTILE)


def catches(outlook: Outlook, odds: Odds, seat: Seat) -> float:
    """The chance that executing it kills a werewolf, by the rope or by a hunter's shot."""
    aim = outlook.book.stated_vote(seat)
    shot = odds.final[aim][Role.WEREWOLF] if isinstance(aim, int) and aim != seat else 0
    return odds.final[seat][Role.WEREWOLF] + odds.final[seat][Role.HUNTER] * shot


def _merit(mind: Mind, outlook: Outlook, odds: Odds, target: Target) -> float:
    """For the village. A split vote loses, so in the end it leans to trusted votes."""
    wins = odds.no_werewolf if isinstance(target, Instead) else catches(outlook, odds, target)
    if not wins:
        return -1
    fear = _FEAR_OF_TANNER * odds.final[target][Role.TANNER] if isinstance(target, int) else 0
    support = sum(
        trust(odds, backer) ** 2 * (1 if outlook.book.stated_vote(backer) else 0.4)
        for backer in outlook.backers(target)
    )
    return wins - fear + mind.conformity * support * (1 if mind.must_decide else 0.3)


def _is_aiming(mind: Mind) -> bool:
    """A hunter who may be executed: its own vote is the shot, whatever the others do."""
    return mind.card is Role.HUNTER and not mind.feels_robbed and len(mind.outlook.backers(mind.seat)) > 1


def _honestly(mind: Mind, outlook: Outlook, target: Target) -> float:
    if _is_aiming(mind):
        return mind.odds.final[target][Role.WEREWOLF] if isinstance(target, int) else 0.001
    return _merit(mind, outlook, mind.odds, target)


def _slyly(mind: Mind, outlook: Outlook, target: Target) -> float:
    """As its cover would vote, bent towards what wins. Peace always does, for a madman too."""
    odds = mind.odds
    wins = 1.0
    if isinstance(target, int):
        wins = odds.some_werewolf - catches(outlook, odds, target) - odds.final[target][Role.TANNER]
    crowd = 0.12 * len(outlook.backers(target)) * mind.must_decide
    return _merit(mind, outlook, outlook.odds, target) + (0.5 + crowd) * wins - 2 * (wins <= 0)


def _perversely(mind: Mind, outlook: Outlook, target: Target) -> float:
    """It picks a quarrel with whoever is likely to answer, and adds to no pile that could top its own."""
    if isinstance(target, Instead):
        return -10
    quarrel = 0.3 * (target in outlook.backers(mind.seat))
    return outlook.odds.final[target][Role.WEREWOLF] + quarrel - len(outlook.backers(target))


def motive(mind: Mind, target: Target) -> Remark:
    """The private reason for a vote."""
    odds = mind.odds
    if isinstance(target, Instead):
        key = "peace" if mind.side is Winner.VILLAGE else f"peace_{mind.card}"
        return Remark(key, chance=percent(odds.no_werewolf))
    chance = odds.final[target][Role.WEREWOLF]
    if mind.side is not Winner.VILLAGE:
        key = f"vote_{mind.card}"
    elif _is_aiming(mind):
        key = "aim"
    elif chance < max(odds.no_werewolf, *(odds.final[s][Role.WEREWOLF] for s in mind.outlook.others)) - 0.05:
        key = "go_along" if mind.outlook.backers(target) else "second_best"
    else:
        key = "likeliest"
    return Remark(key, target=target, chance=percent(chance))
