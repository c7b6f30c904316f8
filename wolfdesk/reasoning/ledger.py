"""A record of each seat's claims, promises, suspicions and votes. `contradictions.py` checks it.

A result, a report, a deed or a mason's naming of a fellow also claims its role. A retraction, or a denial of
the claimed role, takes back the role and its results. In a one-night game a claim is to the card that the
seat was dealt.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Instead, Power, Role, Seat, Species, Target, Winner
from wolfdesk.game.view import View
from wolfdesk.reasoning.one_night.night_claims import NightClaim, night_claim_in

_PLAIN_HOLDER = {
    Power.DIVINE: Role.SEER,
    Power.READ_EXECUTED: Role.MEDIUM,
    Power.GUARD: Role.BODYGUARD,
    Power.POTIONS: Role.WITCH,
}


class Line(NamedTuple):
    """The place in a view where something was said or done."""

    event: int
    """The index in the view's events."""
    day: int


@dataclass(frozen=True)
class _Entry:
    seat: Seat
    line: Line


@dataclass(frozen=True)
class Claim(_Entry):
    role: Role
    replaces: "Claim | None" = None
    """The seat's previous claim, which this one replaces."""


@dataclass(frozen=True)
class Retraction(_Entry):
    role: Role


@dataclass(frozen=True)
class ClaimedResult(_Entry):
    role: Role
    """The kind of result: a seer's, a medium's, the player whom a witch cured, or a mason's fellow."""
    target: Seat
    species: Species
    replaces: "ClaimedResult | None" = None
    """The seat's earlier, opposite result on the same target."""
    claimed: Role = field(kw_only=True)
    """The role that the seat claims. It is `role`, unless another role has the same power."""
    outlived: bool = field(default=False, kw_only=True)
    """The target was divined and did not die in any night so far, so it is no fox."""


@dataclass(frozen=True)
class NightReport(_Entry):
    """A seat's report of what it did in the night of a one-night game."""

    said: st.Sentence
    account: NightClaim
    replaces: "NightReport | None" = None
    """The seat's earlier report of a different card for the same target."""

    @property
    def role(self) -> Role:
        return self.account.role

    @property
    def target(self) -> Target | None:
        return self.account.target

    @property
    def card(self) -> Role | None:
        return self.account.card


@dataclass(frozen=True)
class Deed(_Entry):
    """A report of having guarded or poisoned a player."""

    action: st.PastAction
    target: Seat


@dataclass(frozen=True)
class Intention(_Entry):
    action: Action
    target: Target
    affirmed: bool = True
    """False for "I will not"."""


@dataclass(frozen=True)
class Opinion(_Entry):
    """An opinion that the target has this role or, when not affirmed, has not."""

    target: Seat
    role: Role
    affirmed: bool = True

    @property
    def hostile(self) -> bool:
        return self.affirmed and self.role.side in (Winner.WEREWOLVES, Winner.FOX)


@dataclass(frozen=True)
class Appeal(_Entry):
    """A request or a question, to one seat or to all."""

    asked: st.Agent
    content: st.Sentence
    question: bool


@dataclass(frozen=True)
class CastVote(_Entry):
    target: Seat
    runoff: tuple[Seat, ...]
    """The candidates; empty in a day's first ballot."""


@dataclass(frozen=True)
class CastPeace(_Entry):
    target: Target = Instead.PEACE


class Ledger:
    """A view's statements and votes, as tuples in game order. A repeated claim or result is added once."""

    def __init__(self, view: View) -> None:
        self.village = view.header.village
        self.seats = view.header.seats
        self.deaths = view.board.deaths
        self.dropped = view.board.dropped
        self.alive = view.board.alive
        self.now = Line(len(view.events), view.board.day)
        """The line that the next speech will have."""
        self.history: tuple[Claim | ClaimedResult | NightReport | Retraction, ...] = ()
        self.claims: tuple[Claim, ...] = ()
        """Current claims, including dead players'. `results`, `reports` and `deeds` are alike."""
        self.results: tuple[ClaimedResult, ...] = ()
        self.reports: tuple[NightReport, ...] = ()
        self.deeds: tuple[Deed, ...] = ()
        self.intentions: tuple[Intention, ...] = ()
        self.opinions: tuple[Opinion, ...] = ()
        self.appeals: tuple[Appeal, ...] = ()
        self.speakers: frozenset[Seat] = frozenset()
        """The seats that have had a turn to speak."""
        self.leaders: tuple[Seat, ...] = ()
        """The seats that have offered to lead, in order."""
        self.votes: tuple[CastVote, ...] = ()
        self.peace_votes: tuple[CastPeace, ...] = ()
        self.revealed: dict[Seat, Role] = {}
        self.unavenged: set[Seat] = set()
        """The players who were executed or killed by the attack, and whose deaths set nothing off."""
        self.combination: tuple[Role, ...] = ()
        """The players' cards, if they were announced."""
        self._fold(view.events)

    def claim_of(self, seat: Target | None) -> Claim | None:
        return next((claim for claim in self.claims if claim.seat == seat), None)

    def role_of(self, seat: Seat) -> Role | None:
        claim = self.claim_of(seat)
        return claim.role if claim else None

    def claimants(self, role: Role) -> tuple[Seat, ...]:
        return tuple(claim.seat for claim in self.claims if claim.role is role)

    def has_retracted(self, seat: Seat) -> bool:
        return any(isinstance(entry, Retraction) and entry.seat == seat for entry in self.history)

    def results_of(self, seat: Seat) -> tuple[ClaimedResult, ...]:
        return tuple(result for result in self.results if result.seat == seat)

    def reports_by(self, seat: Seat) -> tuple[NightReport, ...]:
        return tuple(report for report in self.reports if report.seat == seat)

    def reports_of(self, seat: Seat) -> tuple[st.Sentence, ...]:
        """The seat's reports as statements. One that names only a species is in `results_of` instead."""
        return tuple(r.said for r in self.reports_by(seat) if not isinstance(r.said, st.Divined))

    def thefts_from(self, seat: Seat) -> tuple[NightReport, ...]:
        return tuple(r for r in self.reports if r.role is Role.THIEF and r.target == seat != r.seat)

    def most_dealt(self, role: Role) -> int:
        """The most players that can have been dealt this card, by public knowledge."""
        return self.combination.count(role) if self.combination else self.village.count(role)

    def most_in_centre(self, role: Role) -> int:
        return self.village.count(role) - (self.combination or self.village.always_dealt).count(role)

    def deeds_of(self, seat: Seat, action: Action) -> tuple[Deed, ...]:
        return tuple(deed for deed in self.deeds if deed.seat == seat and deed.action is action)

    def saves(self) -> tuple[Deed, ...]:
        """The guards reported on the morning after a night without a death, if nothing else explains it."""
        deadly = {death.day for death in self.deaths.values() if isinstance(death, ev.Killed)}
        guards = (
            deed for deed in self.deeds if deed.action is Action.GUARD and self.village.has_plain_nights
        )
        return tuple(
            deed
            for deed in guards
            if deed.line.day > self.village.first_attack_night and deed.line.day - 1 not in deadly
        )

    def last_night_of(self, seat: Seat) -> int:
        """The latest night before today that began with this seat alive. It is -1 on day 0."""
        death = self.deaths.get(seat)
        cause = self.deaths.get(death.hunter) if isinstance(death, ev.Shot) else death
        return min(
            self.now.day - 1, death.day - (not isinstance(cause, ev.Killed)) if death else self.now.day
        )

    def intention(self, seat: Seat, action: Action) -> Target | None:
        """Whom the seat last said, today or tonight, that it would vote for, divine, guard or attack."""
        target = None
        for said in self.intentions:
            if said.seat == seat and said.action is action and said.line.day == self.now.day:
                if said.affirmed:
                    target = said.target
                elif said.target == target:
                    target = None
        return target

    def stated_vote(self, seat: Seat) -> Target | None:
        return self.intention(seat, Action.VOTE)

    def has_lapsed(self, seat: Seat, day: int) -> bool:
        """Whether the player whom the seat last promised its vote that day has claimed a power since."""
        own = (said for said in reversed(self.intentions) if (said.seat, said.line.day) == (seat, day))
        promise = next((said for said in own if said.action is Action.VOTE and said.affirmed), None)
        claims = (entry for entry in self.history if isinstance(entry, Claim) and entry.role in POWERS)
        return promise is not None and any(
            claim.seat == promise.target and claim.line > promise.line and claim.line.day == day
            for claim in claims
        )

    def accusations(self) -> Iterator[tuple[Seat, Seat, Line]]:
        """Yields (accuser, accused, line) for each suspicion, doubted claim, black result and vote target."""
        for opinion in self.opinions:
            disbelief = not opinion.affirmed and opinion.role is self.role_of(opinion.target)
            if opinion.hostile or (disbelief and (opinion.role in POWERS or self.village.one_night)):
                yield opinion.seat, opinion.target, opinion.line
        for result in self.results:
            if result.species is Species.WEREWOLF:
                yield result.seat, result.target, result.line
        for report in self.reports:
            match report.said:
                case st.Saw(int(target), Role.WEREWOLF):
                    yield report.seat, target, report.line
        for said in self.intentions:
            if said.action is Action.VOTE and said.affirmed and isinstance(said.target, int):
                yield said.seat, said.target, said.line
        for appeal in self.appeals:
            match appeal.content:
                case st.Will(Action.VOTE, int(target)) | st.Roller(int(target)) if (
                    target in self.seats and not appeal.question
                ):
                    yield appeal.seat, target, appeal.line

    def accusers(self, seat: Seat) -> tuple[Seat, ...]:
        """The seats that have accused this seat today, in order."""
        today = sorted(
            (line, accuser)
            for accuser, accused, line in self.accusations()
            if accused == seat != accuser and line.day == self.now.day
        )
        return tuple(dict.fromkeys(accuser for _, accuser in today))

    def after(self, seat: Seat, statements: Iterable[st.Statement]) -> Self:
        """The ledger as it would stand if this seat said these next."""
        later = copy(self)
        later._add_speech(seat, self.now, statements)
        later.now = Line(self.now.event + 1, self.now.day)
        return later

    def _fold(self, events: Iterable[ev.Event]) -> None:
        tied: tuple[Seat, ...] = ()
        runoff = False
        just_died: list[ev.Event] = []
        for index, event in enumerate(events):
            if isinstance(event, ev.Speech):
                self._add_speech(event.speaker, Line(index, event.day), event.statements)
            elif isinstance(event, ev.Vote):
                vote = CastVote(event.voter, Line(index, event.day), event.target, tied if runoff else ())
                self.votes += (vote,)
            elif isinstance(event, ev.PeaceVote):
                self.peace_votes += (CastPeace(event.voter, Line(index, event.day)),)
            elif isinstance(event, ev.CombinationAnnounced):
                self.combination = event.cards
            elif isinstance(event, ev.PhaseBegan):
                runoff = event.phase is ev.Phase.RUNOFF
                self._settle(just_died, event.phase)
            elif isinstance(event, ev.Death):
                just_died.append(event)
            elif isinstance(event, ev.Tied):
                tied = event.seats
            elif isinstance(event, ev.RoleRevealed | ev.TookAim):
                self.revealed[event.seat] = event.role
            elif isinstance(event, ev.Whisper):
                self._add_whisper(event, Line(index, event.day))

    def _settle(self, deaths: list[ev.Event], following: ev.Phase) -> None:
        """Notes whether the deaths before a phase set anything off, and clears them."""
        match deaths if following is not ev.Phase.SHOT else ():
            case [ev.Executed(seat=seat)]:
                self.unavenged.add(seat)
            case [ev.Killed(seat=seat)] if not self.village.with_power(Power.POTIONS):
                self.unavenged.add(seat)
        deaths.clear()

    def _add_speech(self, seat: Seat, line: Line, statements: Iterable[st.Statement]) -> None:
        self.speakers |= {seat}
        told: list[NightClaim] = []
        for sentence, affirmed in asserted(statements, seat, line.day):
            self._add_sentence(seat, line, sentence, affirmed)
            if self.village.one_night and (account := night_claim_in(sentence, affirmed, self.seats)):
                # Only within one speech does naming a centre card twice mean two cards.
                twin = account.target is Instead.CENTRE and account.card and account in told
                told.append(account)
                said = sentence if affirmed else st.Not(sentence)
                self._add_report(
                    NightReport(seat, line, said, replace(account, copies=2) if twin else account)
                )

    def _add_report(self, report: NightReport) -> None:
        self._claim(report.seat, report.line, report.role)
        new, standing = report.account, self.reports_by(report.seat)
        if any(old.account.implies(new) for old in standing):
            return
        changed = next((old for old in standing if old.account.denies(new)), None)
        vaguer = [old for old in standing if new.implies(old.account)]
        report = replace(report, replaces=changed)
        self.reports = (*(old for old in self.reports if old not in (changed, *vaguer)), report)
        self.history += (report,)

    def _speaks_of_a_swap(self, seat: Seat, role: Role, affirmed: bool) -> bool:
        """Whether "I am (not) ROLE" is about the card after a swap, and so leaves the claim unchanged."""
        loot = [r.card for r in self.reports_by(seat) if r.role is Role.THIEF and r.card]
        robbed = bool(self.thefts_from(seat) and self.claim_of(seat))
        return (role in loot or (robbed and role is Role.THIEF)) if affirmed else bool(loot or robbed)

    def _add_whisper(self, whisper: ev.Whisper, line: Line) -> None:
        """Records only a whisper's attack target, so that claims are the same in every view."""
        for sentence, affirmed in asserted(whisper.statements, whisper.speaker, whisper.day):
            wish = sentence.content if isinstance(sentence, st.Ask) else sentence
            if isinstance(wish, st.Will) and wish.action is Action.ATTACK:
                self._add_sentence(whisper.speaker, line, wish, affirmed)

    def _add_sentence(self, seat: Seat, line: Line, sentence: st.Sentence, affirmed: bool) -> None:
        match sentence:
            case st.Will(action, int(target)) if target in self.seats:
                self.intentions += (Intention(seat, line, action, target, affirmed),)
            case st.Peace() if self.village.one_night:
                self.intentions += (Intention(seat, line, Action.VOTE, Instead.PEACE, affirmed),)
            case st.ComingOut(target, Role() as role) if target == seat:
                if not self._speaks_of_a_swap(seat, role, affirmed):
                    (self._claim if affirmed else self._deny)(seat, line, role)
            case st.Estimate(int(target), Role() as role) | st.ComingOut(int(target), Role() as role):
                if target in self.seats and target != seat:
                    self.opinions += (Opinion(seat, line, target, role, affirmed),)
                    if affirmed and role.knows_own_kind and isinstance(sentence, st.ComingOut):
                        self._claim(seat, line, role)
                    if affirmed and role.knows_own_kind and role is self.role_of(seat):
                        self._add_result(seat, line, Role.MASON, target, Species.HUMAN)
            case st.Divined(target, species) | st.Identified(target, species) if affirmed:
                power = Power.DIVINE if isinstance(sentence, st.Divined) else Power.READ_EXECUTED
                self._claim_power(seat, line, power)
                if species != st.ANY:
                    self._add_result(seat, line, _PLAIN_HOLDER[power], target, Species(species))
            case st.Did(Action.CURE, target) if affirmed:
                self._claim_power(seat, line, Power.POTIONS)
                self._add_result(seat, line, Role.WITCH, target, Species.HUMAN)
            case st.Did(Action.GUARD | Action.POISON as action, target) if affirmed:
                self._claim_power(seat, line, Power.GUARD if action is Action.GUARD else Power.POTIONS)
                repeated = any(deed.target == target for deed in self.deeds_of(seat, Action.POISON))
                if isinstance(target, int) and target in self.seats and not repeated:
                    self.deeds += (Deed(seat, line, action, target),)
            case st.Lead() if affirmed:
                self.leaders += (seat,)
            case st.Retract(named) if affirmed:
                if withdrawn := named if isinstance(named, Role) else self.role_of(seat):
                    self._retract(seat, line, withdrawn)
            case st.Ask(asked, content) | st.Inquire(asked, content) if affirmed:
                self.appeals += (Appeal(seat, line, asked, content, isinstance(sentence, st.Inquire)),)

    def _claim(self, seat: Seat, line: Line, role: Role) -> None:
        standing = self.claim_of(seat)
        if standing is None or standing.role is not role:
            self._drop_story(seat)
            claim = Claim(seat, line, role, standing)
            self.claims += (claim,)
            self.history += (claim,)

    def _claim_power(self, seat: Seat, line: Line, power: Power) -> None:
        """Claims a role with this power, unless the seat already does."""
        roles = (self.role_of(seat), *self.village.dealt, _PLAIN_HOLDER[power])
        self._claim(seat, line, next(role for role in roles if role and role.power is power))

    def _deny(self, seat: Seat, line: Line, role: Role) -> None:
        if self.role_of(seat) is role:
            self._retract(seat, line, role)

    def _retract(self, seat: Seat, line: Line, role: Role) -> None:
        self.history += (Retraction(seat, line, role),)
        if self.role_of(seat) is role:
            self._drop_story(seat)

    def _drop_story(self, seat: Seat) -> None:
        self.claims = tuple(claim for claim in self.claims if claim.seat != seat)
        self.results = tuple(result for result in self.results if result.seat != seat)
        self.reports = tuple(report for report in self.reports if report.seat != seat)
        self.deeds = tuple(deed for deed in self.deeds if deed.seat != seat)

    def _add_result(self, seat: Seat, line: Line, kind: Role, target: st.Agent, species: Species) -> None:
        if not (isinstance(target, int) and target in self.seats):
            return
        earlier = next((result for result in self.results_of(seat) if result.target == target), None)
        if earlier is None or earlier.species is not species:
            death, claimed = self.deaths.get(target), self.role_of(seat) or kind
            outlived = kind is Role.SEER and not (isinstance(death, ev.Killed) and death.day < line.day)
            result = ClaimedResult(
                seat, line, kind, target, species, earlier, claimed=claimed, outlived=outlived
            )
            self.results = (*(other for other in self.results if other is not earlier), result)
            self.history += (result,)


def result_kind(role: Role | None) -> Role | None:
    """The `ClaimedResult.role` of the results that a role gives, or None if it gives none."""
    if role and role.power in (Power.DIVINE, Power.READ_EXECUTED, Power.POTIONS):
        return _PLAIN_HOLDER[role.power]
    return Role.MASON if role and role.knows_own_kind else None


def ledger(view: View) -> Ledger:
    return Ledger(view)


def asserted(
    statements: Iterable[st.Statement], speaker: Seat, day: int
) -> Iterator[tuple[st.Sentence, bool]]:
    """Yields (sentence, affirmed) for each unnested sentence that the speaker asserts or denies."""
    for statement in statements:
        if not isinstance(statement, st.Control):
            yield from _flatten(statement, speaker, day, own=True, affirmed=True)


def _flatten(
    sentence: st.Sentence, speaker: Seat, day: int, own: bool, affirmed: bool
) -> Iterator[tuple[st.Sentence, bool]]:
    if sentence.subject is not None:
        own = sentence.subject == speaker
    match sentence:
        case st.Not(content):
            yield from _flatten(content, speaker, day, own, not affirmed)
        case st.Because(reason, conclusion):
            for part in (reason, conclusion) if affirmed else ():
                yield from _flatten(part, speaker, day, own, affirmed)
        case st.Joined(connective, parts):
            # "A and B" commits to each, and so does "neither A nor B". "A or B" commits to neither.
            for part in parts if connective is (st.Connective.AND if affirmed else st.Connective.OR) else ():
                yield from _flatten(part, speaker, day, own, affirmed)
        case st.OnDay(when, content):
            for flat in _flatten(content, speaker, day, own, affirmed):
                if when == day or not isinstance(flat[0], st.Will | st.Peace):
                    yield flat
        case _ if own:
            yield sentence, affirmed
