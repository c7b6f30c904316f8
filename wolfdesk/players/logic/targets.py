"""Whom to vote for, divine, guard and attack. Each function scores the options; the highest is taken."""

from collections.abc import Sequence

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.players.logic.belief import Belief
from wolfdesk.players.logic.private_state import PrivateState
from wolfdesk.players.logic.public_state import PublicState
from wolfdesk.players.logic.voice import Remark, percent
from wolfdesk.reasoning.ledger import POWERS

# What the village loses with a true one.
_WORTH: dict[Role | None, float] = {Role.SEER: 1.0, Role.MEDIUM: 0.45, Role.BODYGUARD: 0.5}
_PREY = _WORTH | {Role.BODYGUARD: 0.75}


def vote(state: PrivateState, public: PublicState, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    """`outlook` includes whatever the seat is about to claim."""
    ruled_out = {
        said.target
        for said in public.book.intentions
        if (said.seat, said.action, said.line.day, said.affirmed)
        == (state.seat, Action.VOTE, public.day, False)
    }
    score = _openly if state.holds_majority else _slyly if state.hostile else _honestly
    target = max(options, key=lambda seat: (seat not in ruled_out, score(state, public, seat)))
    return target, _motive(state, public, target)


def _motive(state: PrivateState, public: PublicState, target: Seat) -> Remark:
    """The private reason for a vote."""
    claimed = public.book.role_of(target)
    rival = claimed in POWERS and claimed is public.role
    followed = len(_backers(public, target)) > 1
    if state.hostile:
        causes = {
            "outvote": state.holds_majority,
            "abandon": target in state.pack,
            "oust": rival,
            "pile_on": followed,
        }
        return Remark(next((key for key, holds in causes.items() if holds), "frame"), target=target)
    chances = state.belief.werewolf
    outdone = chances[target] < max(chances[seat] for seat in public.others) - 0.1
    causes = {
        "seen": st.Divined(target, Species.WEREWOLF) in state.results,
        "caught": any(clash.liar == target for clash in public.clashes),
        "impostor": rival,
        "go_along": outdone and followed,
        "keep_word": outdone and public.book.stated_vote(state.seat) == target,
        "reported": bool(public.results_on(target, Species.WEREWOLF)),
        "contested": claimed in POWERS and public.is_contested(claimed),
    }
    key = next((key for key, holds in causes.items() if holds), "suspect")
    return Remark(key, target=target, chance=percent(chances[target]))


def _honestly(state: PrivateState, public: PublicState, seat: Seat) -> float:
    return _suspicion(state.belief, public, seat) + _following(state, public, state.belief, seat)


def _slyly(state: PrivateState, public: PublicState, seat: Seat) -> float:
    """As its cover would vote, bent as far as it dares."""
    score = _suspicion(public.belief, public, seat) + _following(state, public, public.belief, seat)
    backers = _backers(public, seat)
    winning = public.executions_left <= sum(state.belief.werewolf[other] for other in public.book.alive)
    if seat in state.pack:
        lost = 2 * len(backers) >= len(public.others) or public.belief.werewolf[seat] > 0.75
        abandons = lost and state.style.ruthless and state.request.phase is not ev.Phase.LAST_WORDS
        return score if abandons and not winning else score - 2
    allies = sum(
        1 - state.belief.trust(backer)
        for backer in backers
        if state.must_decide or public.book.stated_vote(backer)
    )
    if state.role is Role.MADMAN:
        werewolf = state.belief.werewolf[seat]
        return score + 0.8 * allies * (1 - werewolf) ** 2 - 0.9 * werewolf
    return score + allies if winning else score + 0.2 * allies - 0.2 * state.belief.madman[seat]


def _openly(state: PrivateState, public: PublicState, seat: Seat) -> float:
    """The first werewolf to name a target leads, since only werewolves know who is safe to name."""
    if seat in state.pack:
        return -1
    leaders = state.pack or public.book.claimants(Role.WEREWOLF)
    following = sum(public.book.stated_vote(leader) == seat for leader in leaders)
    return 2 * following + state.belief.trust(seat) + 0.01 * state.whims[seat]


def _suspicion(belief: Belief, public: PublicState, seat: Seat) -> float:
    if public.last_chance:
        return belief.werewolf[seat]
    role = public.book.role_of(seat)
    # Rival seers are worth a night's results before either is executed.
    madman = 0 if role is Role.SEER and public.day == 1 else belief.madman[seat]
    return belief.werewolf[seat] + 0.25 * madman - 0.3 * _WORTH.get(role, 0) * belief.trust(seat)


def _following(state: PrivateState, public: PublicState, belief: Belief, seat: Seat) -> float:
    """It thinks for itself at first. But a split village loses, so in the end it leans to trusted votes."""
    if not belief.werewolf[seat] or _can_wait(public, belief, seat):
        return -0.1
    support = sum(
        belief.trust(backer) * (1 if public.book.stated_vote(backer) else 0.5)
        for backer in _backers(public, seat)
    )
    urgency = (2 if state.is_cornered else 1) if state.must_decide else 0.25
    pull = state.style.conformity * support * urgency
    return pull + 0.03 * (state.seat in public.accusers[seat]) + 0.04 * state.whims[seat]


def _can_wait(public: PublicState, belief: Belief, seat: Seat) -> bool:
    """A lone claim to a power is left to be tested: a true one gets attacked, and a false one contested."""
    role = public.book.role_of(seat)
    lone = role in POWERS and not public.is_contested(role)
    return lone and belief.werewolf[seat] < 0.5 and not public.last_chance


def _backers(public: PublicState, seat: Seat) -> list[Seat]:
    return [accuser for accuser in public.accusers[seat] if accuser != public.seat]


def divine(state: PrivateState, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    def score(seat: Seat) -> tuple[bool, float]:
        werewolf = state.belief.werewolf[seat]
        rival = state.book.role_of(seat) is Role.SEER
        urged = st.Will(Action.DIVINE, seat) in (
            a.content for a in state.book.appeals if a.line.day == state.request.day
        )
        unread = all(result.target != seat for result in state.results)
        return unread, werewolf * (1 - werewolf**3) - 0.2 * rival + 0.05 * urged + 0.05 * state.whims[seat]

    target = max(options, key=score)
    return target, Remark("divine", target=target, chance=percent(state.belief.werewolf[target]))


def guard(state: PrivateState, options: Sequence[Seat]) -> tuple[Seat, Remark]:
    def score(seat: Seat) -> float:
        worth = 0.3 + _WORTH.get(state.book.role_of(seat), 0)
        return worth * state.belief.trust(seat) + 0.25 * state.whims[seat]

    target = max(options, key=score)
    return target, Remark("guard", target=target, chance=percent(state.belief.trust(target)))


def attack(state: PrivateState, options: Sequence[Seat]) -> tuple[Seat, str]:
    """With the key of the strongest motive."""
    motives = {seat: _motives(state, seat) for seat in options}
    target = max(options, key=lambda seat: sum(motives[seat].values()) + 0.35 * state.whims[seat])
    return target, max(motives[target], key=motives[target].__getitem__)


def _motives(state: PrivateState, seat: Seat) -> dict[str, float]:
    book, public = state.book, state.public
    role, risk = book.role_of(seat), _risk_of_guard(state, seat)
    cleared = any(white.seat not in state.pack for white in public.results_on(seat, Species.HUMAN))
    hunting = any(v.seat == seat and v.target in state.pack and v.line.day == public.day for v in book.votes)
    # A black result on a victim unmasks the ally who gave it.
    framed = bool(public.results_on(seat, Species.WEREWOLF))
    return {
        "anyone": 0.1,
        "power": _PREY.get(role, 0) * state.belief.trust(seat) * (1 - risk),
        "trusted": 0.3 * cleared * (1 - public.belief.werewolf[seat]),
        "hunter": 0.15 * hunting,
        "spare": -state.belief.madman[seat] - 2 * framed - 0.5 * public.belief.werewolf[seat] - 0.3 * risk,
    }


def _risk_of_guard(state: PrivateState, seat: Seat) -> float:
    book = state.book
    gone = sum(guard not in (*book.alive, *state.pack) for guard in book.claimants(Role.BODYGUARD))
    if gone >= book.village.count(Role.BODYGUARD):
        return 0
    attacks = [event.target for event in state.view.events if isinstance(event, ev.Attack)]
    if attacks[-1:] == [seat]:
        return 1 if book.village.repeat_guard else 0
    claim = book.claim_of(seat)
    if claim is None or claim.role is Role.BODYGUARD:
        return 0
    # A bodyguard who may not repeat has probably covered a claimant on its first night, and every other one.
    resting = not book.village.repeat_guard and (state.request.day - claim.line.day) % 2
    return 0 if resting else 0.55 * _WORTH.get(claim.role, 0)
