"""The choices that come once in a game: a potion, a shot, and who is to be sheriff."""

from wolfdesk.game import events as ev
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action, Instead, Seat, Target, Winner
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.worth import worth
from wolfdesk.players.logic.voice import Remark, percent
from wolfdesk.reasoning.deal_table import Camp

_WORTH_CURING = 0.45
_SURE_ENOUGH = 0.55
_SURE_ENOUGH_AT_THE_LAST = 0.35
"""The chance of a hit that is worth taking when the power would otherwise be lost."""


def cure(private: MultiDayPrivateState, victim: Seat) -> tuple[Target, Remark]:
    chance = _friend(private, victim)
    if chance < _WORTH_CURING:
        return Instead.NOBODY, Remark("keep_cure", target=victim, chance=percent(chance))
    return victim, Remark("cure", target=victim, chance=percent(chance))


def strike(private: MultiDayPrivateState, request: Choose) -> tuple[Target, Remark]:
    """Whom to poison or shoot, if anyone is likely enough to be an enemy."""
    belief, tonight = private.belief, request.action is Action.POISON
    seen = [e.target for e in private.view.events if isinstance(e, ev.VictimSeen) and e.day == request.day]
    options = [seat for seat in request.options if not (tonight and seat in seen)]
    if not options:
        return Instead.NOBODY, Remark("no_target")

    def enemy(seat: Seat) -> float:
        if private.bluffs:
            return 1 - _friend(private, seat)
        return belief.quarry(seat) - 2 * belief.fox_wins_without[seat]

    target = max(options, key=lambda seat: enemy(seat) + 0.01 * private.whims[seat])
    chance = percent(max(0, enemy(target)))
    if enemy(target) > 0 and _is_nearly_lost(private, request):
        return target, Remark("last_strike", target=target, chance=chance)
    last = not tonight or private.seat in seen or private.public.role is private.role
    if enemy(target) >= (_SURE_ENOUGH_AT_THE_LAST if last else _SURE_ENOUGH):
        return target, Remark("strike", target=target, chance=chance)
    return Instead.NOBODY, Remark("hold", target=target, chance=chance)


def sheriff(private: MultiDayPrivateState, request: Choose) -> tuple[Seat, Remark]:
    """The vote for sheriff, or the heir. The werewolves back a partner only if it has a claim to stand on."""

    def score(seat: Seat) -> float:
        belief, claim = private.public.belief, worth(private.ledger.role_of(seat))
        own = _friend(private, seat) * (1 + claim)
        if private.hostile and request.action is Action.ELECT:
            own = 2 * claim * _friend(private, seat) + belief.trust(seat)
        return own + 0.1 * private.whims[seat]

    target = max(request.options, key=score)
    return target, Remark("elect", target=target, chance=percent(_friend(private, target)))


def _friend(private: MultiDayPrivateState, seat: Seat) -> float:
    """The chance that the seat is on this one's side. A fox has no friends, and poses as a villager."""
    belief = private.belief
    if private.role.side is Winner.WEREWOLVES:
        return belief.werewolf[seat] + belief.madman[seat]
    return max(0, belief.trust(seat))


def _is_nearly_lost(private: MultiDayPrivateState, request: Choose) -> bool:
    """Whether the werewolves probably win before the village's next vote, unless this hits one."""
    night_is_over = any(
        isinstance(event, ev.Killed) and event.day == request.day for event in private.view.events
    )
    alive, belief = private.ledger.alive, private.belief
    weight = 2 * belief.among(Camp.WEREWOLF, alive) + belief.among(Camp.FOX, alive)
    return not private.bluffs and belief.chance(weight >= len(alive) - (not night_is_over)) > 0.5
