"""The day's plans (進行): calls for votes, rollers and free votes, and how much each weighs on a vote."""

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat, Species
from wolfdesk.players.logic.multi_day.belief import Belief
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState

CONVINCED = 0.6
_CALL = 0.12
_LEADERS_CALL = 0.25
_ROLLER = 0.15
_FREE_VOTE = 0.2
_CLEARED = 0.85


def pull(public: MultiDayPublicState, belief: Belief, seat: Seat) -> float:
    """What the day's plans add to a vote for this seat, on the scale of a probability."""

    def weight(caller: Seat) -> float:
        return belief.trust(caller) * (_LEADERS_CALL if caller == public.leader else _CALL)

    callers = [caller for caller, target in public.calls.items() if target == seat and caller != public.seat]
    objection = st.Not(st.Will(Action.VOTE, seat))
    objectors = [plan.seat for plan in public.plans if plan.content == objection and plan.seat != seat]
    role = public.ledger.role_of(seat)
    rolled = role is not None and role in _rollers(public) and can_roller(public, belief, role)
    return (
        max(map(weight, callers), default=0)
        - max(map(weight, objectors), default=0)
        + _ROLLER * (rolled and belief.trust(seat) < _CLEARED)
        + _FREE_VOTE * (votes_freely(public) and seat in public.greys)
    )


def rolled_role(public: MultiDayPublicState, roller: st.Roller) -> Role | None:
    """The role that a roller is about. If it names neither role nor player, the likeliest contested one."""
    if isinstance(roller.role, Role):
        return roller.role
    if isinstance(roller.target, int):
        return public.ledger.role_of(roller.target)
    return next((role for role in (Role.MEDIUM, *POWERS) if public.is_contested(role)), None)


def _rollers(public: MultiDayPublicState) -> set[Role | None]:
    """The roles whose claimants may all be executed: rival mediums, and any that were proposed today."""
    proposed = (plan.content for plan in public.plans if isinstance(plan.content, st.Roller))
    return {Role.MEDIUM, *(rolled_role(public, roller) for roller in proposed)}


def can_roller(public: MultiDayPublicState, belief: Belief, role: Role) -> bool:
    """Whether the role is contested, and enough executions would be left for the enemies outside it."""
    claimants = [seat for seat in public.ledger.claimants(role) if seat in public.ledger.alive]
    outside = sum(belief.quarry(seat) for seat in public.ledger.alive if seat not in claimants)
    return role in POWERS and public.is_contested(role) and public.executions_left - len(claimants) >= outside


def suits_free_vote(public: MultiDayPublicState) -> bool:
    convinced = any(public.belief.quarry(seat) > CONVINCED for seat in public.others)
    return len(public.greys) > 1 and not (convinced or public.last_chance)


def votes_freely(public: MultiDayPublicState) -> bool:
    """Whether the latest plan is a free vote among the greys, and the seat goes along with it."""
    return [plan.content for plan in public.plans[-1:]] == [st.FreeVote()] and suits_free_vote(public)


def may_lead(public: MultiDayPublicState) -> bool:
    """Whether everyone has a reason to trust the seat: an uncontested power, or every seer's word."""
    seers = {seat for seat in public.ledger.claimants(Role.SEER) if public.belief.trust(seat)}
    cleared = {result.seat for result in public.results_on(public.seat, Species.HUMAN)}
    if public.role is not None and public.role in POWERS:
        return not public.is_contested(public.role)
    return public.view.board.sheriff == public.seat or bool(seers and seers <= cleared)
