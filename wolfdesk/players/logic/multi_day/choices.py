"""Whom to vote for, divine and guard. Each function scores the options; the highest is taken."""

from collections.abc import Sequence

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import POWERS, Action, Role, Seat, Species, Target
from wolfdesk.players.logic.multi_day import attack, one_off, procedure
from wolfdesk.players.logic.multi_day.belief import Belief
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.worth import as_prey, worth
from wolfdesk.players.logic.voice import Remark, percent

_LARGE_PACK = 3


def choice(private: MultiDayPrivateState, request: Choose) -> tuple[Target, Remark]:
    """The target, and the private thought that explains it. The seat keeps to a target that it promised."""
    if request.action is Action.CURE:
        return one_off.cure(private, request.options[0])
    if request.action in (Action.POISON, Action.SHOOT):
        return one_off.strike(private, request)
    if request.action in (Action.ELECT, Action.NAME_HEIR):
        return one_off.sheriff(private, request)
    if request.action is Action.ATTACK:
        if proposed := attack.proposal(private, request.options):
            return proposed.target, Remark("follow_pack", target=proposed.target)
        target, motive = attack.best_victim(private, request.options)
        return target, Remark(f"attack_{motive}", target=target)
    promised = private.ledger.intention(private.seat, request.action)
    options = [seat for seat in request.options if seat == promised] or request.options
    if request.action is Action.VOTE:
        is_released = private.holds_majority or private.ledger.has_lapsed(private.seat, request.day)
        return vote(private, private.public, request.options if is_released else options)
    return (_divine if request.action is Action.DIVINE else _guard)(private, options)


def vote(
    private: MultiDayPrivateState, public: MultiDayPublicState, options: Sequence[Seat]
) -> tuple[Seat, Remark]:
    """The best vote, and the private thought behind it. `public` includes any claim about to be made."""
    own = [
        said for said in public.ledger.intentions if (said.seat, said.line.day) == (public.seat, public.day)
    ]
    ruled_out = {said.target for said in own if said.action is Action.VOTE and not said.affirmed}
    score = _under_cover if private.hostile else _as_fox if private.bluffs else _as_village
    score = _with_majority if private.holds_majority else score
    target = max(options, key=lambda seat: (seat not in ruled_out, score(private, public, seat)))
    return target, _motive(private, public, target)


def _motive(private: MultiDayPrivateState, public: MultiDayPublicState, target: Seat) -> Remark:
    """The private reason for a vote."""
    claimed = public.ledger.role_of(target)
    rival = claimed in POWERS and claimed is public.role
    followed = len(_backers(public, target)) > 1
    if (fox := private.belief.fox[target]) > max(0.4, private.belief.werewolf[target]):
        return Remark("fox", target=target, chance=percent(fox))
    if private.bluffs and not private.hostile:
        return Remark("oust" if rival else "survive", target=target)
    if private.hostile:
        causes = {
            "outvote": private.holds_majority,
            "abandon": target in private.pack,
            "oust": rival,
            "pile_on": followed,
        }
        return Remark(next((key for key, holds in causes.items() if holds), "frame"), target=target)
    chances = private.belief.werewolf
    outdone = chances[target] < max(chances[seat] for seat in public.others) - 0.1
    causes = {
        "seen": st.Divined(target, Species.WEREWOLF) in private.results,
        "caught": bool(public.lies_of(target)),
        "impostor": rival,
        "go_along": outdone and followed,
        "keep_word": outdone and public.ledger.stated_vote(private.seat) == target,
        "reported": bool(public.results_on(target, Species.WEREWOLF)),
        "contested": claimed in POWERS and public.is_contested(claimed),
    }
    key = next((key for key, holds in causes.items() if holds), "suspect")
    return Remark(key, target=target, chance=percent(chances[target]))


def _as_village(private: MultiDayPrivateState, public: MultiDayPublicState, seat: Seat) -> float:
    return _suspicion(private.belief, public, seat) + _crowd_pull(private, public, private.belief, seat)


def _as_fox(private: MultiDayPrivateState, public: MultiDayPublicState, seat: Seat) -> float:
    """Scores a vote as the seat's cover would, then against the seer and for an early end to the game."""
    belief = private.belief
    score = _suspicion(public.belief, public, seat) + _crowd_pull(private, public, public.belief, seat)
    is_seer = public.ledger.role_of(seat) is Role.SEER and bool(_backers(public, seat))
    return (
        score + 0.4 * is_seer * belief.trust(seat) + 3 * belief.fox_wins_without[seat] - 2 * belief.fox[seat]
    )


def _under_cover(private: MultiDayPrivateState, public: MultiDayPublicState, seat: Seat) -> float:
    """Scores a vote as the seat's claimed role would, then adjusts it in favour of the werewolves' side."""
    score = _suspicion(public.belief, public, seat) + _crowd_pull(private, public, public.belief, seat)
    if seat in public.confessed and not private.belief.fox_lives:
        # Without a majority, sparing an ally who has confessed would only give this seat away too.
        last = (
            private.belief.werewolf[seat] > sum(private.belief.werewolf[s] for s in public.ledger.alive) - 0.5
        )
        if not last:
            return score
    backers = _backers(public, seat)
    winning = public.executions_left <= sum(private.belief.werewolf[other] for other in public.ledger.alive)
    # A win at parity would be the fox's.
    score += (2 if winning else 1) * private.belief.fox[seat]
    winning = winning and private.belief.fox_lives < 0.5
    # A bloc vote gives a large pack away, so until the winning day its members vote as their covers would.
    keeps_apart = private.role.is_werewolf and len(private.pack) >= _LARGE_PACK
    if seat in private.pack:
        lost = 2 * len(backers) >= len(public.others) or public.belief.werewolf[seat] > 0.75
        abandons = lost and private.style.ruthless and private.request.phase is not ev.Phase.LAST_WORDS
        harmless = keeps_apart and not _would_tip(private, public, seat)
        return score if (abandons or harmless) and not winning else score - 2
    allies = sum(
        1 - private.belief.trust(backer)
        for backer in backers
        if private.must_decide or public.ledger.stated_vote(backer)
    )
    if not private.pack:
        werewolf = private.belief.werewolf[seat]
        return score + 0.8 * allies * (1 - werewolf) ** 2 - 0.9 * werewolf
    if winning:
        return score + allies
    return score + 0.2 * allies * (not keeps_apart) - 0.2 * private.belief.madman[seat]


def _would_tip(private: MultiDayPrivateState, public: MultiDayPublicState, seat: Seat) -> bool:
    """Whether one more vote, with no speech left to change it, could decide this seat's execution."""
    others = (len(_backers(public, other)) for other in public.ledger.alive if other != seat)
    return private.must_decide and len(_backers(public, seat)) + 1 >= max(others)


def _with_majority(private: MultiDayPrivateState, public: MultiDayPublicState, seat: Seat) -> float:
    """Scores a vote once the side has a majority. All follow the werewolves, who know whom to spare."""
    if seat in private.pack:
        return -1
    leaders = private.pack or public.open_werewolves
    calls = [
        target for caller, target in public.calls.items() if caller in leaders and caller in public.confessed
    ]
    following = sum(public.ledger.stated_vote(leader) == seat for leader in leaders)
    following += len(leaders) * (calls[-1:] == [seat])
    if seat in public.confessed and (claim := public.ledger.claim_of(seat)):
        # A vote that was promised before an ally spoke up is no plan to follow.
        since = (by for by, accused, line in public.accusations if accused == seat and line > claim.line)
        following *= any(by in leaders and by in public.confessed for by in since)
    return (
        2 * following + private.belief.trust(seat) + 3 * private.belief.fox[seat] + 0.01 * private.whims[seat]
    )


def _suspicion(belief: Belief, public: MultiDayPublicState, seat: Seat) -> float:
    gain = belief.quarry(seat) - 2 * belief.fox_wins_without[seat]
    if public.last_chance:
        return gain
    role = public.ledger.role_of(seat)
    # Rival seers are worth a night's results before either is executed.
    madman = 0 if role is Role.SEER and public.day == 1 else belief.madman[seat]
    return gain + 0.25 * madman - 0.3 * worth(role) * belief.trust(seat)


def _crowd_pull(
    private: MultiDayPrivateState, public: MultiDayPublicState, belief: Belief, seat: Seat
) -> float:
    """A bonus for joining trusted players' votes. It is largest in the last round, to avoid a split vote."""
    if not belief.quarry(seat) or _can_wait(public, belief, seat):
        return -0.1
    leaders = (public.leader, public.view.board.sheriff)
    support = sum(
        belief.trust(backer) * (1 if public.ledger.stated_vote(backer) else 0.5) * (1 + (backer in leaders))
        for backer in _backers(public, seat)
    )
    urgency = (2 if private.is_cornered else 1) if private.must_decide else 0.25
    pull = 0 if procedure.votes_freely(public) else private.style.conformity * support * urgency
    pull += procedure.pull(public, belief, seat)
    return pull + 0.03 * (private.seat in public.accusers[seat]) + 0.04 * private.whims[seat]


def _can_wait(public: MultiDayPublicState, belief: Belief, seat: Seat) -> bool:
    """Whether to spare an uncontested power claim: a true one will be attacked, and a false one contested.

    A player whom such a witch says that she cured is spared too.
    """
    role = public.ledger.role_of(seat)
    lone = role in POWERS and not public.is_contested(role)
    lone |= any(belief.trust(cure.seat) > 0.5 for cure in public.results_on(seat, Species.HUMAN, Role.WITCH))
    return lone and belief.quarry(seat) < 0.5 and not public.last_chance


def _backers(public: MultiDayPublicState, seat: Seat) -> list[Seat]:
    return [accuser for accuser in public.accusers[seat] if accuser != public.seat]


def _divine(private: MultiDayPrivateState, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    requested = [
        appeal.content for appeal in private.ledger.appeals if appeal.line.day == private.request.day
    ]

    def score(seat: Seat) -> tuple[bool, float]:
        werewolf = private.belief.werewolf[seat]
        rival = private.ledger.role_of(seat) is Role.SEER
        urged = st.Will(Action.DIVINE, seat) in requested
        unread = all(result.target != seat for result in private.results)
        # Only a divination or the rope can kill a fox.
        gain = werewolf * (1 - werewolf**3) + 1.5 * private.belief.fox[seat]
        return unread, gain - 0.2 * rival + 0.05 * urged + 0.05 * private.whims[seat]

    target = max(options, key=score)
    if (fox := private.belief.fox[target]) > 0.5 * private.belief.werewolf[target]:
        return target, Remark("hunt_fox", target=target, chance=percent(fox))
    return target, Remark("divine", target=target, chance=percent(private.belief.werewolf[target]))


def _guard(private: MultiDayPrivateState, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    def score(seat: Seat) -> float:
        role = private.ledger.role_of(seat)
        return (0.3 + worth(role) * (as_prey(role) > 0)) * private.belief.trust(seat) + 0.25 * private.whims[
            seat
        ]

    target = max(options, key=score)
    return target, Remark("guard", target=target, chance=percent(private.belief.trust(target)))
