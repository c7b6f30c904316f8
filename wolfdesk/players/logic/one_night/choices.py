"""A seat's night action and vote. A vote is scored by its chance of winning and by who else wants it."""

from collections.abc import Sequence

from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target, Winner
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.players.logic.voice import Remark, percent
from wolfdesk.reasoning.one_night.deal_sums import KEEPS
from wolfdesk.reasoning.one_night.worlds import HOSTILE, Odds

FEAR_OF_TANNER = 0.25


def choice(private: OneNightPrivateState, request: Choose) -> tuple[Target, Remark]:
    """The target, and the private thought that explains it. A vote that the seat has promised is kept."""
    if request.action is not Action.VOTE:
        return _at_night(private, request)
    target = private.ledger.stated_vote(private.seat)
    if not target or target not in request.targets:
        target = vote(private, private.public, request.targets)
    return target, motive(private, target)


def _at_night(private: OneNightPrivateState, request: Choose) -> tuple[Target, Remark]:
    seer = request.action is Action.DIVINE
    # With the combination announced, the centre is known already.
    otherwise = 0.5 * (not private.ledger.combination) if seer else KEEPS
    if request.instead and private.chance.random() < otherwise:
        return request.instead, Remark(request.instead)
    target = private.chance.choice(request.options)
    return target, Remark("look" if seer else "swap", target=target)


def vote(private: OneNightPrivateState, public: OneNightPublicState, options: Sequence[Target]) -> Target:
    """The best vote. `public` includes any claim that the seat is about to make."""
    refused = {i.target for i in public.ledger.intentions if i.seat == private.seat and not i.affirmed}
    score = {Winner.VILLAGE: _as_village, Winner.WEREWOLVES: _as_pack, Winner.TANNER: _as_tanner}[
        private.side
    ]

    def rank(target: Target) -> tuple[bool, float]:
        whim = 0.03 * private.whims[target if isinstance(target, int) else private.seat]
        return target not in refused, score(private, public, target) + whim

    return max(options, key=rank)


def trust(odds: Odds, seat: Seat) -> float:
    """The chance that the seat believes itself on the village side."""
    return 1 - sum(odds.believed[seat][card] for card in HOSTILE)


def _catches(public: OneNightPublicState, odds: Odds, seat: Seat) -> float:
    """The chance that executing the seat kills a werewolf, directly or by a hunter's shot."""
    aim = public.ledger.stated_vote(seat)
    shot = odds.final[aim][Role.WEREWOLF] if isinstance(aim, int) and aim != seat else 0
    return odds.final[seat][Role.WEREWOLF] + odds.final[seat][Role.HUNTER] * shot


def _merit(private: OneNightPrivateState, public: OneNightPublicState, odds: Odds, target: Target) -> float:
    """A vote's value to the village. Trusted votes count most in the last round, to avoid a split."""
    wins = odds.no_werewolf if isinstance(target, Instead) else _catches(public, odds, target)
    if not wins:
        return -1
    fear = FEAR_OF_TANNER * odds.final[target][Role.TANNER] if isinstance(target, int) else 0
    support = sum(
        trust(odds, backer) ** 2 * (1 if public.ledger.stated_vote(backer) else 0.4)
        for backer in public.backers(target)
    )
    return wins - fear + private.conformity * support * (1 if private.must_decide else 0.3)


def _is_aiming(private: OneNightPrivateState) -> bool:
    """Whether the seat is a hunter who may be executed, in which case its vote chooses whom it shoots."""
    hunted = len(private.public.backers(private.seat)) > 1
    return private.card is Role.HUNTER and not private.feels_robbed and hunted


def _as_village(private: OneNightPrivateState, public: OneNightPublicState, target: Target) -> float:
    if _is_aiming(private):
        return private.werewolf_chance(target) if isinstance(target, int) else 0.001
    return _merit(private, public, private.odds, target)


def _as_pack(private: OneNightPrivateState, public: OneNightPublicState, target: Target) -> float:
    """Scores a vote as the claimed role would, plus its chance of winning. Peace counts as a sure win."""
    odds = private.odds
    wins = 1.0
    if isinstance(target, int):
        wins = odds.some_werewolf - _catches(public, odds, target) - odds.final[target][Role.TANNER]
    crowd = 0.12 * len(public.backers(target)) * private.must_decide
    return _merit(private, public, public.odds, target) + (0.5 + crowd) * wins - 2 * (wins <= 0)


def _as_tanner(private: OneNightPrivateState, public: OneNightPublicState, target: Target) -> float:
    """Scores a tanner's vote. Prefers its own accusers, and avoids targets that already have votes."""
    if isinstance(target, Instead):
        return -10
    quarrel = 0.3 * (target in public.backers(private.seat))
    return public.odds.final[target][Role.WEREWOLF] + quarrel - len(public.backers(target))


def motive(private: OneNightPrivateState, target: Target) -> Remark:
    """The private reason for a vote."""
    odds = private.odds
    if isinstance(target, Instead):
        key = "peace" if private.side is Winner.VILLAGE else f"peace_{private.card}"
        return Remark(key, chance=percent(odds.no_werewolf))
    chance = odds.final[target][Role.WEREWOLF]
    if private.side is not Winner.VILLAGE:
        key = f"vote_{private.card}"
    elif _is_aiming(private):
        key = "aim"
    elif chance < max(odds.no_werewolf, *map(private.werewolf_chance, private.public.others)) - 0.05:
        key = "go_along" if private.public.backers(target) else "second_best"
    else:
        key = "likeliest"
    return Remark(key, target=target, chance=percent(chance))
