"""The role that a seat claims in a multi-day game, and the results that it gives, true or false."""

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import POWERS, Action, Power, Role, Seat, Species, Winner
from wolfdesk.game.village import FirstNight
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.speech import Story
from wolfdesk.reasoning.contradictions import claimable
from wolfdesk.reasoning.facts import OwnResult
from wolfdesk.reasoning.ledger import result_kind
from wolfdesk.reasoning.story import result
from wolfdesk.reasoning.story import told as claimed
from wolfdesk.reasoning.truth import true_reports

# After this day, a false claimant would have too many results to make up at once.
_LAST_DAY_TO_FAKE = 3
_FAKEABLE = [role for role in reversed(POWERS) if not role.knows_own_kind]
"""The roles that a liar may fake, the hardest to disprove first."""


def story(private: MultiDayPrivateState) -> Story:
    """The next claims. After an earlier false line, the village side retracts it and a liar keeps to it."""
    role, why = _false_claim(private) if private.bluffs else _true_claim(private)
    given, truth = (
        _unguarded(claimed(private.ledger, private.seat)[1:]),
        _unguarded(true_reports(private.view)),
    )
    misspoke = not private.bluffs and any(said not in truth for said in given)
    told: list[st.Sentence] = []
    if role and (role is not private.public.role or misspoke):
        told += private.public.claiming(role)
        given = []
    if why == "expose_fox" and private.fox:
        foxes = (each for each in private.ledger.village.dealt if each.side is Winner.FOX)
        told += [st.Did(Action.ATTACK, private.fox), st.Estimate(private.fox, next(foxes))]
    elif role and role.power is Power.GUARD:
        told += _guard_report(private)
    elif role and private.bluffs and result_kind(role) in (Role.SEER, Role.MEDIUM):
        while fake := _fake_result(private, role, told):
            told.append(fake)
    elif role is private.role and not private.bluffs:
        told += [said for said in truth if said not in given]
    return Story(tuple(told), "mend" if misspoke else why)


def _unguarded(reports: list[st.Sentence]) -> list[st.Sentence]:
    """The reports other than guards, of which only the latest is ever told."""
    return [said for said in reports if not (isinstance(said, st.Did) and said.action is Action.GUARD)]


def _true_claim(private: MultiDayPrivateState) -> tuple[Role | None, str | None]:
    """The role that a village-side seat claims now, and the key of the thought behind a new claim."""
    standing, role = private.public.role, private.role
    if standing is role:
        return role, None
    if standing not in (None, Role.VILLAGER):
        return role, "mend"
    if role in POWERS:
        if len(private.public.rivals(role)) >= private.ledger.village.count(role):
            return role, "counter"
        if private.is_cornered or private.is_called_black:
            return role, "cornered"
        if any(said.species is Species.WEREWOLF for said in private.results):
            return role, "found"
        if _is_time(private, role):
            return role, "come_out"
    return _plain_claim(private)


def _false_claim(private: MultiDayPrivateState) -> tuple[Role | None, str | None]:
    standing, leaving = private.public.role, private.request.phase is Phase.LAST_WORDS
    if not leaving and private.holds_majority:
        return private.role, "power_play" if standing is not private.role else None
    if private.role.is_werewolf and private.fox and (standing is private.role or _is_lost(private)):
        return private.role, "expose_fox" if standing is not private.role else None
    if standing in POWERS:
        return standing, None
    if private.seat in private.public.confessed:
        plain = _cover_role(private)
        return (plain, "unsay") if plain and not leaving else (standing, None)
    disguise = private.style.disguise
    if disguise and not standing and _is_open(private, disguise) and _is_time(private, disguise):
        return disguise, "disguise"
    if private.style.desperate and private.is_cornered and not leaving:
        for role in _FAKEABLE:
            if _is_open(private, role):
                return role, "desperate"
    return _plain_claim(private)


def _is_lost(private: MultiDayPrivateState) -> bool:
    """Whether a werewolf is so sure to be executed that a confession costs nothing."""
    doomed = private.is_cornered and (private.is_called_black or bool(private.public.lies_of(private.seat)))
    return doomed or private.request.phase is Phase.LAST_WORDS


def _plain_claim(private: MultiDayPrivateState) -> tuple[Role | None, str | None]:
    asked = any(seat == private.seat for seat, _ in _calls_to_come_out(private))
    hopeful = private.request.phase is not Phase.LAST_WORDS and not private.public.confessed
    pressed = hopeful and (private.is_cornered or private.is_called_black)
    if private.public.role is None and (asked or pressed):
        return _cover_role(private), None
    return private.public.role, None


def _cover_role(private: MultiDayPrivateState) -> Role | None:
    """The role to claim when the seat would rather say nothing. Not every village has villagers."""
    village = private.ledger.village
    roles = (Role.VILLAGER, *(_FAKEABLE if private.bluffs else [private.role]))
    return next((role for role in roles if village.count(role)), None)


def _is_time(private: MultiDayPrivateState, role: Role) -> bool:
    """Whether it is time to claim the role unprompted. True and false claimants use the same test."""
    today, late = private.request.day, private.public.executions_left <= 2
    if role.knows_own_kind:
        return today > 0
    if role.power is Power.POTIONS and _has_news(private):
        return True
    if result_kind(role) not in (Role.SEER, Role.MEDIUM):
        return today > 1 and late and len(private.public.others) > 2
    called = any(seat == private.seat or wanted is role for seat, wanted in _calls_to_come_out(private))
    day = private.style.seer_day if role.power is Power.DIVINE else private.style.medium_day
    return called or (today > 0 and late) or today >= day or bool(private.public.rivals(role))


def _has_news(private: MultiDayPrivateState) -> bool:
    """Whether a witch has nothing left to hide for, or must speak up for the player whom she cured."""
    used = [event for event in private.view.events if isinstance(event, ev.Curing | ev.Poisoning)]
    public = private.public
    cured = [event.target for event in used if isinstance(event, ev.Curing) and event.target in public.others]
    at_risk = (len(public.accusers[seat]) > 1 or public.results_on(seat, Species.WEREWOLF) for seat in cured)
    return len(used) == 2 or any(at_risk)


def _is_open(private: MultiDayPrivateState, role: Role) -> bool:
    """Whether a false claim to the role is credible, and would not make two werewolves rivals for it."""
    rivals, cards = private.public.rivals(role), private.ledger.village.count(role)
    all_shown = list(private.ledger.revealed.values()).count(role) >= cards
    awkward = any(rival in private.pack or rival not in private.ledger.alive for rival in rivals)
    if all_shown or awkward or len(rivals) > cards:
        return False
    if result_kind(role) not in (Role.SEER, Role.MEDIUM):
        return not rivals
    # A counter-claim convinces only if it comes at once.
    prompt = all(private.public.is_recent(c.line) for c in private.ledger.claims if c.role is role)
    return private.request.day <= _LAST_DAY_TO_FAKE and (prompt or private.is_cornered)


def _calls_to_come_out(private: MultiDayPrivateState) -> list[tuple[st.Agent, Role | str]]:
    appeals = private.public.recent_appeals
    return [
        (a.asked, a.content.role)
        for a in appeals
        if isinstance(a.content, st.ComingOut | st.Estimate)
        and (a.content.target == private.seat or a.content == st.ComingOut(st.ANY, a.content.role))
    ]


def _guard_report(private: MultiDayPrivateState) -> list[st.Sentence]:
    """A report of last night's guard, unless one was given today."""
    day = private.request.day
    reported = {deed.line.day: deed.target for deed in private.ledger.deeds_of(private.seat, Action.GUARD)}
    if day <= private.ledger.village.first_attack_night or day in reported:
        return []
    if not private.bluffs:
        guarded = [event.target for event in private.view.events if isinstance(event, ev.Guarding)]
        return [st.Did(Action.GUARD, target) for target in guarded[-1:]]
    barred = None if private.ledger.village.repeat_guard else reported.get(day - 1)
    options = [seat for seat in private.public.others if seat != barred]
    return [st.Did(Action.GUARD, max(options, key=private.public.belief.trust))]


def _fake_result(private: MultiDayPrivateState, role: Role, told: list[st.Sentence]) -> st.Sentence | None:
    """One more false result, chosen to keep the story possible. None when no more can be claimed."""
    public = private.public.after(told)
    ledger = public.ledger
    options = claimable(ledger, private.seat, role)
    if not options:
        return None
    divines = role.power is Power.DIVINE
    if not divines:
        earliest = min((target for target, _ in options), key=lambda target: ledger.deaths[target].day)
        options = tuple(option for option in options if option[0] == earliest)
    oracle = divines and ledger.village.first_night is FirstNight.RANDOM_HUMAN
    black = private.chance.random() < private.style.daring + 0.3 * public.last_chance
    if oracle and not ledger.results_of(private.seat):
        black = False
    known = public.belief.known

    def worth(option: tuple[Seat, Species]) -> tuple[bool, bool, float]:
        seen = OwnResult(ledger.now, *option)
        score = (_seer_score if divines else _medium_score)(private, *option, black)
        return bool(known.certain.given(seen)), bool(known.honest.given(seen)), score

    return result(role, *max(options, key=worth))


def _seer_score(private: MultiDayPrivateState, target: Seat, species: Species, black: bool) -> float:
    """Scores a false divination. Prefers likely targets, accusing foxes or humans, and clearing wolves."""
    werewolf = private.belief.werewolf[target]
    score = private.chance.random() + 2 * (black == (species is Species.WEREWOLF))
    score -= 4 * (
        target not in private.ledger.alive and target not in private.public.died_in(private.public.day - 1)
    )
    score -= 1.5 * (private.ledger.role_of(target) in POWERS)
    promised = (said for said in private.ledger.intentions if said.action is Action.DIVINE and said.affirmed)
    yesterday = [
        s.target for s in promised if (s.seat, s.line.day + 1) == (private.seat, private.request.day)
    ]
    score += 10 * (yesterday[-1:] == [target])
    if species is Species.WEREWOLF:
        return score - 4 * werewolf + 4 * (target == private.fox)
    return score + 0.3 * werewolf


def _medium_score(private: MultiDayPrivateState, target: Seat, species: Species, black: bool) -> float:
    """Scores a false medium's result. Prefers to support a likely false seer and contradict a true one."""
    backing = sum(
        0.5 - private.belief.trust(seen.seat) for seen in private.public.results_on(target, species)
    )
    return 4 * backing + (black == (species is Species.WEREWOLF))
