"""The night's choice, and the vote: by its chance of winning, and by who else wants it."""

from collections.abc import Sequence

from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target, Winner
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.players.logic.voice import Remark, percent
from wolfdesk.reasoning.one_night.deal_sums import KEEPS
from wolfdesk.reasoning.one_night.worlds import HOSTILE, Odds

_FEAR_OF_TANNER = 0.25


def choice(state: OneNightPrivateState, request: Choose) -> tuple[Target, Remark]:
    if request.action is not Action.VOTE:
        return _at_night(state, request)
    promised = state.book.stated_vote(state.seat)
    target = (
        promised if promised and promised in request.targets else vote(state, state.public, request.targets)
    )
    return target, motive(state, target)


def _at_night(state: OneNightPrivateState, request: Choose) -> tuple[Target, Remark]:
    seer = request.action is Action.DIVINE
    # With the combination announced, the centre is known already.
    otherwise = 0.5 * (not state.book.combination) if seer else KEEPS
    if request.instead and state.chance.random() < otherwise:
        return request.instead, Remark(request.instead)
    target = state.chance.choice(request.options)
    return target, Remark("look" if seer else "swap", target=target)


def vote(state: OneNightPrivateState, public: OneNightPublicState, options: Sequence[Target]) -> Target:
    """`outlook` includes whatever the seat is about to claim."""
    refused = {
        said.target for said in public.book.intentions if said.seat == state.seat and not said.affirmed
    }
    score = {Winner.VILLAGE: _honestly, Winner.WEREWOLVES: _slyly, Winner.TANNER: _perversely}[state.side]

    def whim(target: Target) -> float:
        return 0.03 * state.whims[target if isinstance(target, int) else state.seat]

    return max(
        options, key=lambda target: (target not in refused, score(state, public, target) + whim(target))
    )


def trust(odds: Odds, seat: Seat) -> float:
    """The chance that it is trying to help the village."""
    return 1 - sum(odds.believed[seat][card] for card in HOSTILE)


def catches(public: OneNightPublicState, odds: Odds, seat: Seat) -> float:
    """The chance that executing it kills a werewolf, by the rope or by a hunter's shot."""
    aim = public.book.stated_vote(seat)
    shot = odds.final[aim][Role.WEREWOLF] if isinstance(aim, int) and aim != seat else 0
    return odds.final[seat][Role.WEREWOLF] + odds.final[seat][Role.HUNTER] * shot


def _merit(state: OneNightPrivateState, public: OneNightPublicState, odds: Odds, target: Target) -> float:
    """For the village. A split vote loses, so in the end it leans to trusted votes."""
    wins = odds.no_werewolf if isinstance(target, Instead) else catches(public, odds, target)
    if not wins:
        return -1
    fear = _FEAR_OF_TANNER * odds.final[target][Role.TANNER] if isinstance(target, int) else 0
    support = sum(
        trust(odds, backer) ** 2 * (1 if public.book.stated_vote(backer) else 0.4)
        for backer in public.backers(target)
    )
    return wins - fear + state.conformity * support * (1 if state.must_decide else 0.3)


def _is_aiming(state: OneNightPrivateState) -> bool:
    """A hunter who may be executed: its own vote is the shot, whatever the others do."""
    return state.card is Role.HUNTER and not state.feels_robbed and len(state.public.backers(state.seat)) > 1


def _honestly(state: OneNightPrivateState, public: OneNightPublicState, target: Target) -> float:
    if _is_aiming(state):
        return state.odds.final[target][Role.WEREWOLF] if isinstance(target, int) else 0.001
    return _merit(state, public, state.odds, target)


def _slyly(state: OneNightPrivateState, public: OneNightPublicState, target: Target) -> float:
    """As its cover would vote, bent towards what wins. Peace always does, for a madman too."""
    odds = state.odds
    wins = 1.0
    if isinstance(target, int):
        wins = odds.some_werewolf - catches(public, odds, target) - odds.final[target][Role.TANNER]
    crowd = 0.12 * len(public.backers(target)) * state.must_decide
    return _merit(state, public, public.odds, target) + (0.5 + crowd) * wins - 2 * (wins <= 0)


def _perversely(state: OneNightPrivateState, public: OneNightPublicState, target: Target) -> float:
    """It picks a quarrel with whoever is likely to answer, and adds to no pile that could top its own."""
    if isinstance(target, Instead):
        return -10
    quarrel = 0.3 * (target in public.backers(state.seat))
    return public.odds.final[target][Role.WEREWOLF] + quarrel - len(public.backers(target))


def motive(state: OneNightPrivateState, target: Target) -> Remark:
    """The private reason for a vote."""
    odds = state.odds
    if isinstance(target, Instead):
        key = "peace" if state.side is Winner.VILLAGE else f"peace_{state.card}"
        return Remark(key, chance=percent(odds.no_werewolf))
    chance = odds.final[target][Role.WEREWOLF]
    if state.side is not Winner.VILLAGE:
        key = f"vote_{state.card}"
    elif _is_aiming(state):
        key = "aim"
    elif chance < max(odds.no_werewolf, *(odds.final[s][Role.WEREWOLF] for s in state.public.others)) - 0.05:
        key = "go_along" if state.public.backers(target) else "second_best"
    else:
        key = "likeliest"
    return Remark(key, target=target, chance=percent(chance))
