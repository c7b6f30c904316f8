"""Which role a seat stands as, and the results that it gives under it, true or false."""

from dataclasses import dataclass

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.game.village import FirstNight
from wolfdesk.players.logic.private_state import PrivateState
from wolfdesk.players.logic.voice import Remark
from wolfdesk.reasoning.contradictions import claimable
from wolfdesk.reasoning.facts import OwnResult
from wolfdesk.reasoning.ledger import POWERS, ClaimedResult

# Past this, a false claimant would have too many results to make up at once.
_LAST_DAY_TO_FAKE = 3


@dataclass(frozen=True)
class Story:
    """What this speech adds to it."""

    statements: tuple[st.Sentence, ...] = ()
    why: str | None = None
    """The key of its thought, when it takes up a role."""

    @property
    def thoughts(self) -> list[Remark]:
        return [Remark(self.why)] if self.why else []


def story(state: PrivateState) -> Story:
    standing = state.public.role
    role, why = _false_stand(state) if state.hostile else _true_stand(state)
    given = [restated(result) for result in state.book.results_of(state.seat)]
    misspoke = not state.hostile and any(result not in state.results for result in given)
    told: list[st.Sentence] = []
    if role and (role is not standing or misspoke):
        told += [*([st.Retract(standing)] if standing else []), st.ComingOut(state.seat, role)]
        given = []
    if role is Role.BODYGUARD:
        told += _guard_report(state)
    elif role in (Role.SEER, Role.MEDIUM) and state.hostile:
        while fake := _fake_result(state, role, told):
            told.append(fake)
    elif role in (Role.SEER, Role.MEDIUM):
        told += [result for result in state.results if result not in given]
    return Story(tuple(told), "mend" if misspoke else why)


def restated(result: ClaimedResult) -> st.Divined | st.Identified:
    return (st.Divined if result.role is Role.SEER else st.Identified)(result.target, result.species)


def _true_stand(state: PrivateState) -> tuple[Role | None, str | None]:
    standing, role = state.public.role, state.role
    if standing is role:
        return role, None
    if standing not in (None, Role.VILLAGER):
        return role, "mend"
    if role in POWERS:
        if len(state.public.rivals(role)) >= state.book.village.count(role):
            return role, "counter"
        if state.is_cornered or state.is_called_black:
            return role, "cornered"
        if any(result.species is Species.WEREWOLF for result in state.results):
            return role, "found"
        if _is_time(state, role):
            return role, "come_out"
    return _plain_stand(state)


def _false_stand(state: PrivateState) -> tuple[Role | None, str | None]:
    standing = state.public.role
    if state.request.phase is not Phase.LAST_WORDS and state.holds_majority:
        return state.role, "power_play" if standing is not state.role else None
    if standing in POWERS:
        return standing, None
    if state.seat in state.public.confessed:
        plain = _plainest(state)
        return (plain, "unsay") if plain and state.request.phase is not Phase.LAST_WORDS else (standing, None)
    disguise = state.style.disguise
    if disguise and not standing and _is_open(state, disguise) and _is_time(state, disguise):
        return disguise, "disguise"
    if state.style.desperate and state.is_cornered and state.request.phase is not Phase.LAST_WORDS:
        for role in (Role.BODYGUARD, Role.MEDIUM, Role.SEER):
            if _is_open(state, role):
                return role, "desperate"
    return _plain_stand(state)


def _plain_stand(state: PrivateState) -> tuple[Role | None, str | None]:
    asked = any(seat == state.seat for seat, _ in _calls_to_come_out(state))
    hopeful = state.request.phase is not Phase.LAST_WORDS and not state.public.confessed
    pressed = hopeful and (state.is_cornered or state.is_called_black)
    if state.public.role is None and (asked or pressed):
        return _plainest(state), None
    return state.public.role, None


def _plainest(state: PrivateState) -> Role | None:
    """What it says that it is, when it would rather say nothing. Not every village has villagers."""
    village = state.book.village
    roles = (Role.VILLAGER, *(reversed(POWERS) if state.hostile else [state.role]))
    return next((role for role in roles if village.count(role)), None)


def _is_time(state: PrivateState, role: Role) -> bool:
    """To come out unprovoked; the same for true and false claimants."""
    if role is Role.BODYGUARD:
        return state.request.day > 1 and state.public.executions_left <= 2 and len(state.public.others) > 2
    called = any(seat == state.seat or wanted is role for seat, wanted in _calls_to_come_out(state))
    day = state.style.seer_day if role is Role.SEER else state.style.medium_day
    hurried = state.request.day > 0 and state.public.executions_left <= 2
    return called or hurried or state.request.day >= day or bool(state.public.rivals(role))


def _is_open(state: PrivateState, role: Role) -> bool:
    """A false claim to it could be believed, and would not put two werewolves in one line-up."""
    rivals, cards = state.public.rivals(role), state.book.village.count(role)
    all_shown = list(state.book.revealed.values()).count(role) >= cards
    awkward = any(rival in state.pack or rival not in state.book.alive for rival in rivals)
    if all_shown or awkward or len(rivals) > cards:
        return False
    if role is Role.BODYGUARD:
        return not rivals
    # A counter-claim convinces only if it comes at once.
    prompt = all(
        claim.line.event > state.public.last_spoke for claim in state.book.claims if claim.role is role
    )
    return state.request.day <= _LAST_DAY_TO_FAKE and (prompt or state.is_cornered)


def _calls_to_come_out(state: PrivateState) -> list[tuple[st.Agent, Role | str]]:
    return [
        (appeal.asked, appeal.content.role)
        for appeal in state.book.appeals
        if isinstance(appeal.content, st.ComingOut) and appeal.line.event > state.public.last_spoke
    ]


def _guard_report(state: PrivateState) -> list[st.Sentence]:
    """Last night's, once."""
    day = state.request.day
    reported = {
        report.line.day: report.target for report in state.book.guard_reports if report.seat == state.seat
    }
    if day < 2 or day in reported:
        return []
    if not state.hostile:
        guarded = [event.target for event in state.view.events if isinstance(event, ev.Guarding)]
        return [st.Did(Action.GUARD, target) for target in guarded[-1:]]
    barred = None if state.book.village.repeat_guard else reported.get(day - 1)
    options = [seat for seat in state.public.others if seat != barred]
    return [st.Did(Action.GUARD, max(options, key=state.public.belief.trust))]


def _fake_result(state: PrivateState, role: Role, told: list[st.Sentence]) -> st.Sentence | None:
    public = state.public.after(told)
    book = public.book
    options = claimable(book, state.seat, role)
    if not options:
        return None
    if role is Role.MEDIUM:
        earliest = min((target for target, _ in options), key=lambda target: book.deaths[target].day)
        options = tuple(option for option in options if option[0] == earliest)
    oracle = role is Role.SEER and book.village.first_night is FirstNight.RANDOM_HUMAN
    black = state.chance.random() < state.style.daring + 0.3 * public.last_chance
    if oracle and not book.results_of(state.seat):
        black = False
    known = public.belief.known

    def worth(option: tuple[Seat, Species]) -> tuple[bool, bool, float]:
        seen = OwnResult(book.now, *option)
        appeal = _appeal(state, *option, black) if role is Role.SEER else _appeal_dead(state, *option, black)
        return bool(known.certain.given(seen)), bool(known.honest.given(seen)), appeal

    target, species = max(options, key=worth)
    return restated(ClaimedResult(state.seat, book.now, role, target, species))


def _appeal(state: PrivateState, target: Seat, species: Species, black: bool) -> float:
    """A false seer looks where a true one would, blackens humans and shelters werewolves."""
    werewolf = state.belief.werewolf[target]
    appeal = state.chance.random() + 2 * (black == (species is Species.WEREWOLF))
    appeal -= 4 * (target not in state.book.alive and target != state.public.victim())
    appeal -= 1.5 * (state.book.role_of(target) in POWERS)
    return appeal - 4 * werewolf if species is Species.WEREWOLF else appeal + 0.3 * werewolf


def _appeal_dead(state: PrivateState, target: Seat, species: Species, black: bool) -> float:
    """A false medium backs a seer who is likely false, and crosses one who is likely true."""
    backing = sum(0.5 - state.belief.trust(seen.seat) for seen in state.public.results_on(target, species))
    return 4 * backing + (black == (species is Species.WEREWOLF))
