"""Which role a seat stands as, and the results that it gives under it, true or false."""

from dataclasses import dataclass

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.game.village import FirstNight
from wolfdesk.players.logic.mind import Mind
from wolfdesk.players.logic.voice import Remark
from wolfdesk.reasoning.contradictions import claimable
from wolfdesk.reasoning.facts import Seen
from wolfdesk.reasoning.ledger import POWERS, Result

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


def story(mind: Mind) -> Story:
    standing = mind.outlook.role
    role, why = _false_stand(mind) if mind.hostile else _true_stand(mind)
    given = [restated(result) for result in mind.book.results_of(mind.seat)]
    misspoke = not mind.hostile and any(result not in mind.results for result in given)
    told: list[st.Sentence] = []
    if role and (role is not standing or misspoke):
        told += [*([st.Retract(standing)] if standing else []), st.ComingOut(mind.seat, role)]
        given = []
    if role is Role.BODYGUARD:
        told += _guard_report(mind)
    elif role in (Role.SEER, Role.MEDIUM) and mind.hostile:
        while fake := _fake_result(mind, role, told):
            told.append(fake)
    elif role in (Role.SEER, Role.MEDIUM):
        told += [result for result in mind.results if result not in given]
    return Story(tuple(told), "mend" if misspoke else why)


def restated(result: Result) -> st.Divined | st.Identified:
    return (st.Divined if result.role is Role.SEER else st.Identified)(result.target, result.species)


def _true_stand(mind: Mind) -> tuple[Role | None, str | None]:
    standing, role = mind.outlook.role, mind.role
    if standing is role:
        return role, None
    if standing not in (None, Role.VILLAGER):
        return role, "mend"
    if role in POWERS:
        if len(mind.outlook.rivals(role)) >= mind.book.village.count(role):
            return role, "counter"
        if mind.is_cornered or mind.is_called_black:
            return role, "cornered"
        if any(result.species is Species.WEREWOLF for result in mind.results):
            return role, "found"
        if _is_time(mind, role):
            return role, "come_out"
    return _plain_stand(mind)


def _false_stand(mind: Mind) -> tuple[Role | None, str | None]:
    standing = mind.outlook.role
    if mind.request.phase is not Phase.LAST_WORDS and mind.holds_majority:
        return mind.role, "power_play" if standing is not mind.role else None
    if standing in POWERS:
        return standing, None
    if mind.seat in mind.outlook.confessed:
        plain = _plainest(mind)
        return (plain, "unsay") if plain and mind.request.phase is not Phase.LAST_WORDS else (standing, None)
    disguise = mind.style.disguise
    if disguise and not standing and _is_open(mind, disguise) and _is_time(mind, disguise):
        return disguise, "disguise"
    if mind.style.desperate and mind.is_cornered and mind.request.phase is not Phase.LAST_WORDS:
        for role in (Role.BODYGUARD, Role.MEDIUM, Role.SEER):
            if _is_open(mind, role):
                return role, "desperate"
    return _plain_stand(mind)


def _plain_stand(mind: Mind) -> tuple[Role | None, str | None]:
    asked = any(seat == mind.seat for seat, _ in _calls_to_come_out(mind))
    hopeful = mind.request.phase is not Phase.LAST_WORDS and not mind.outlook.confessed
    pressed = hopeful and (mind.is_cornered or mind.is_called_black)
    if mind.outlook.role is None and (asked or pressed):
        return _plainest(mind), None
    return mind.outlook.role, None


def _plainest(mind: Mind) -> Role | None:
    """What it says that it is, when it would rather say nothing. Not every village has villagers."""
    village = mind.book.village
    roles = (Role.VILLAGER, *(reversed(POWERS) if mind.hostile else [mind.role]))
    return next((role for role in roles if village.count(role)), None)


def _is_time(mind: Mind, role: Role) -> bool:
    """To come out unprovoked; the same for true and false claimants."""
    if role is Role.BODYGUARD:
        return mind.request.day > 1 and mind.outlook.executions_left <= 2 and len(mind.outlook.others) > 2
    called = any(seat == mind.seat or wanted is role for seat, wanted in _calls_to_come_out(mind))
    day = mind.style.seer_day if role is Role.SEER else mind.style.medium_day
    hurried = mind.request.day > 0 and mind.outlook.executions_left <= 2
    return called or hurried or mind.request.day >= day or bool(mind.outlook.rivals(role))


def _is_open(mind: Mind, role: Role) -> bool:
    """A false claim to it could be believed, and would not put two werewolves in one line-up."""
    rivals, cards = mind.outlook.rivals(role), mind.book.village.count(role)
    all_shown = list(mind.book.revealed.values()).count(role) >= cards
    awkward = any(rival in mind.pack or rival not in mind.book.alive for rival in rivals)
    if all_shown or awkward or len(rivals) > cards:
        return False
    if role is Role.BODYGUARD:
        return not rivals
    # A counter-claim convinces only if it comes at once.
    prompt = all(
        claim.line.event > mind.outlook.last_spoke for claim in mind.book.claims if claim.role is role
    )
    return mind.request.day <= _LAST_DAY_TO_FAKE and (prompt or mind.is_cornered)


def _calls_to_come_out(mind: Mind) -> list[tuple[st.Agent, Role | str]]:
    return [
        (appeal.asked, appeal.content.role)
        for appeal in mind.book.appeals
        if isinstance(appeal.content, st.ComingOut) and appeal.line.event > mind.outlook.last_spoke
    ]


def _guard_report(mind: Mind) -> list[st.Sentence]:
    """Last night's, once."""
    day = mind.request.day
    reported = {
        report.line.day: report.target for report in mind.book.guard_reports if report.seat == mind.seat
    }
    if day < 2 or day in reported:
        return []
    if not mind.hostile:
        guarded = [event.target for event in mind.view.events if isinstance(event, ev.Guarding)]
        return [st.Did(Action.GUARD, target) for target in guarded[-1:]]
    barred = None if mind.book.village.repeat_guard else reported.get(day - 1)
    options = [seat for seat in mind.outlook.others if seat != barred]
    return [st.Did(Action.GUARD, max(options, key=mind.outlook.belief.trust))]


def _fake_result(mind: Mind, role: Role, told: list[st.Sentence]) -> st.Sentence | None:
    outlook = mind.outlook.after(told)
    book = outlook.book
    options = claimable(book, mind.seat, role)
    if not options:
        return None
    if role is Role.MEDIUM:
        earliest = min((target for target, _ in options), key=lambda target: book.deaths[target].day)
        options = tuple(option for option in options if option[0] == earliest)
    oracle = role is Role.SEER and book.village.first_night is FirstNight.RANDOM_HUMAN
    black = mind.chance.random() < mind.style.daring + 0.3 * outlook.last_chance
    if oracle and not book.results_of(mind.seat):
        black = False
    known = outlook.belief.known

    def worth(option: tuple[Seat, Species]) -> tuple[bool, bool, float]:
        seen = Seen(book.now, *option)
        appeal = _appeal(mind, *option, black) if role is Role.SEER else _appeal_dead(mind, *option, black)
        return bool(known.certain.given(seen)), bool(known.honest.given(seen)), appeal

    target, species = max(options, key=worth)
    return restated(Result(mind.seat, book.now, role, target, species))


def _appeal(mind: Mind, target: Seat, species: Species, black: bool) -> float:
    """A false seer looks where a true one would, blackens humans and shelters werewolves."""
    werewolf = mind.belief.werewolf[target]
    appeal = mind.chance.random() + 2 * (black == (species is Species.WEREWOLF))
    appeal -= 4 * (target not in mind.book.alive and target != mind.outlook.victim())
    appeal -= 1.5 * (mind.book.role_of(target) in POWERS)
    return appeal - 4 * werewolf if species is Species.WEREWOLF else appeal + 0.3 * werewolf


def _appeal_dead(mind: Mind, target: Seat, species: Species, black: bool) -> float:
    """A false medium backs a seer who is likely false, and crosses one who is likely true."""
    backing = sum(0.5 - mind.belief.trust(seen.seat) for seen in mind.outlook.results_on(target, species))
    return 4 * backing + (black == (species is Species.WEREWOLF))
