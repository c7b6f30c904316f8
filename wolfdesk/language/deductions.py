"""The contradictions and deductions of either rule family as sentences, each with its grounds."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from wolfdesk.game.events import AlliesMet
from wolfdesk.game.roles import Instead, Power, Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language.lists import together
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.reasoning import deductions as multi_day
from wolfdesk.reasoning.contradiction_kinds import Entry
from wolfdesk.reasoning.contradictions import Contradiction, ContradictionKind, contradictions
from wolfdesk.reasoning.deal_table import Camp, camp_of
from wolfdesk.reasoning.deductions import MultiDayDeduction
from wolfdesk.reasoning.facts import Attacked, Execution, Holds, Night, OwnResult, Pack, Standing
from wolfdesk.reasoning.ledger import CastVote, Claim, ClaimedResult, Intention, Ledger, NightReport
from wolfdesk.reasoning.one_night import deductions as one_night
from wolfdesk.reasoning.one_night.deductions import Conclusion, OneNightDeduction
from wolfdesk.reasoning.one_night.facts import Announced, InCentre, Kept, Looked, Took
from wolfdesk.reasoning.one_night.worlds import Ground as OneNightGround
from wolfdesk.reasoning.worlds import Ground

_Ground = Ground | OneNightGround
_Deduction = MultiDayDeduction | OneNightDeduction

_MINOR_KINDS = (ContradictionKind.BROKEN_WORD, ContradictionKind.COVER)
_MOST_STEPS = 4


def findings(view: View) -> tuple[str, ...]:
    """The viewer's useful conclusions as sentences. A conclusion keeps the same wording from turn to turn.

    Decisive deductions come first, then contradictions, other deductions, mistakes and minor slips.
    """
    deductions, mistakes = _deduced(view)
    clashes = contradictions(Ledger(view))
    liars = {clash.liar for clash in clashes}
    useful = [found for found in deductions if found.decisive or _is_useful(view, found, liars)]
    shown = [clash for clash in clashes if _is_worth_showing(view, clash)]
    minor = () if view.header.village.one_night else _MINOR_KINDS
    wording = DeductionWording(view)
    sentences = (
        *(wording.deduction(found) for found in useful if found.decisive),
        *(wording.contradiction(clash) for clash in shown if clash.kind not in minor),
        *map(wording.deduction, useful),
        *map(wording.mistake, mistakes),
        *map(wording.contradiction, shown),
    )
    return tuple(dict.fromkeys(sentences))


def _deduced(view: View) -> tuple[Sequence[_Deduction], Sequence[Sequence[_Ground]]]:
    if view.header.village.one_night:
        night = one_night.knowledge(view)
        return one_night.deduce(view, night), night.mistakes
    known = multi_day.knowledge(view)
    return multi_day.deduce(view, known), multi_day.mistakes(known)


def _is_useful(view: View, found: _Deduction, liars: set[Seat | None]) -> bool:
    """Whether a deduction that is not decisive tells something new and is easy to follow."""
    if found.verdict in (Camp.HOSTILE, Camp.ENEMY, Conclusion.HOSTILE) and liars.issuperset(found.seats):
        return False
    if found.verdict in (Camp.VILLAGE, Conclusion.CLEAR) and any(isinstance(g, Pack) for g in found.grounds):
        # To a werewolf, this only lists who is not an ally.
        return False
    if isinstance(found, OneNightDeduction):
        return len(found.grounds) <= _MOST_STEPS
    steps = [ground for ground in found.grounds if not isinstance(ground, Holds | Pack)]
    matters = found.verdict in Camp.ENEMY or not set(found.seats).isdisjoint(view.board.alive)
    return matters and len(steps) <= (_MOST_STEPS if found.each else _MOST_STEPS - 1)


def _is_worth_showing(view: View, clash: Contradiction) -> bool:
    """Whether to show it. Omits disputes involving the viewer, and minor slips by the viewer or the dead."""
    if view.header.village.one_night or clash.kind is ContradictionKind.RIVALS:
        return bool(clash.liar) or view.viewer not in clash.seats
    seat = clash.seats[0]
    return clash.kind not in _MINOR_KINDS or (seat != view.viewer and seat in view.board.alive)


class DeductionWording:
    """Renders contradictions and deductions as sentences for one viewer, from `deductions.toml`."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._ledger = Ledger(view)
        self._narrator = Narrator(view.header)
        shared = phrases(view.header.language, "deductions")
        self._words = shared | shared["one_night"] if view.header.village.one_night else shared

    def contradiction(self, clash: Contradiction) -> str:
        return self._say("sentence", "contradiction", clause=self._clash(clash))

    def deduction(self, found: _Deduction) -> str:
        if isinstance(found, OneNightDeduction):
            table = "verdict"
        else:
            table = "some" if not found.each else "many" if len(found.seats) > 1 else "one"
        name, dealt = str(found.verdict.name).lower(), self._ledger.village.dealt
        if found.verdict is Camp.MADMAN and any(
            camp_of(r) is Camp.MADMAN and r is not Role.MADMAN for r in dealt
        ):
            name = "ally"
        verdict = self._say(table, name, seats=self._names(found.seats))
        key = "certain" if found.certain else "honest"
        return self._say("sentence", key, verdict=verdict, grounds=self._grounds(found.grounds))

    def mistake(self, grounds: Sequence[_Ground]) -> str:
        return self._say("sentence", "mistake", grounds=self._grounds(grounds))

    def _grounds(self, grounds: Sequence[_Ground]) -> str:
        clauses = dict.fromkeys(self._ground(ground, grounds) for ground in grounds)
        return str(self._words["between_grounds"]).join(clauses)

    def _ground(self, ground: _Ground, beside: Sequence[_Ground]) -> str:
        def say(key: str, *seats: Seat, **fields: str) -> str:
            names = self._names(seats)
            return self._say("ground", key, day=ground.line.day, seat=names, seats=names, **fields)

        match ground:
            case Contradiction():
                return self._clash(ground)
            case Claim() | ClaimedResult() | NightReport():
                return self._entry(ground)
            case Holds():
                key = "own_role" if ground.seat == self._view.viewer else "other_role"
                met = any(
                    isinstance(event, AlliesMet) for event in self._view.events[ground.line.event :][:1]
                )
                return say("fellow" if met else key, ground.seat, **self._card(ground.role))
            case Pack():
                alone = "lone_wolf" if self._view.viewer in ground.seats else "one_wolf"
                return say("pack" if ground.seats[1:] else alone, *ground.seats)
            case OwnResult():
                return say("seen", ground.seat, species=self._narrator.species(ground.species))
            case Attacked():
                return say("attacked", ground.seat)
            case Night():
                return self._night(ground, beside)
            case Execution():
                return say("revenge" if ground.revenge else "no_revenge", ground.seat)
            case Standing():
                return say(ground.winner or "went_on", *ground.alive)
            case Looked() | Took():
                key = "looked" if isinstance(ground, Looked) else "took"
                return say(key, ground.seat, **self._card(ground.role))
            case InCentre() | Announced():
                cards = together(list(map(self._narrator.a_role, ground.cards)), self._view.header.language)
                return say("centre" if isinstance(ground, InCentre) else "announced", cards=cards)
            case Kept():
                return say("kept")
            case _:
                assert_never(ground)

    def _night(self, night: Night, beside: Sequence[_Ground]) -> str:
        def say(key: str, *seats: Seat) -> str:
            names = self._names(seats)
            return self._say("ground", key, day=night.line.day, seat=names, seats=names)

        if not self._ledger.village.has_plain_nights:
            ending = say(("nobody_died", "only_died", "all_died")[min(2, len(night.dead))], *night.dead)
            own = ("victim", "divined", "guarded", "cured", "poisoned")
            acts = [say(f"night_{act}", seat) for act in own if (seat := getattr(night, act))]
            listed = together(acts, self._view.header.language)
            return self._say("ground", "own_night", night=ending, acts=listed) if acts else ending
        if night.dead:
            victims = [seat for other in beside if isinstance(other, Night) for seat in other.dead]
            return say("victims" if victims[1:] else "victim", *victims)
        if night.guarded:
            return say("saved", night.guarded)
        # Name the bodyguard claimants who cannot have made the save, since it disproves their claims.
        claimants = [c.seat for c in beside if isinstance(c, Claim) and c.role.power is Power.GUARD]
        barred = [seat for seat in claimants if seat not in night.alive or seat == night.victim]
        return say("peace_without" if barred else "peace", *barred)

    def _clash(self, clash: Contradiction) -> str:
        last = clash.entries[-1]
        card = last.card if isinstance(last, NightReport) else getattr(last, "role", None)
        count = self._ledger.most_dealt(card) if card else 0
        key: str = clash.kind
        match clash.kind, last:
            case ContradictionKind.RIVALS, _ if count > 1:
                key = "rivals_for_several"
            case ContradictionKind.IMPOSSIBLE_TARGET, ClaimedResult(role=Role.MEDIUM):
                key = "not_executed"
            case ContradictionKind.IMPOSSIBLE_TARGET, ClaimedResult(target=target) if target == last.seat:
                key = "own_target" if last.role is Role.SEER else "own_name"
            case ContradictionKind.IMPOSSIBLE_TARGET, ClaimedResult(role=Role.WITCH):
                key = "not_curable"
            case ContradictionKind.TOO_MANY_RESULTS, ClaimedResult(role=Role.WITCH | Role.MASON as kind):
                key = "too_many_cures" if kind is Role.WITCH else "too_many_fellows"
        entries = [self._entry(entry) for entry in clash.entries]
        targets = [entry.target for entry in clash.entries if isinstance(entry, ClaimedResult | CastVote)]
        return self._say(
            "clash",
            key,
            first=entries[0],
            last=entries[-1],
            all=self._words["between_grounds"].join(entries),
            seat=self._narrator.name(last.seat),
            seats=self._names(clash.seats),
            target=self._names(targets[-1:]),
            targets=self._names(targets),
            day=last.line.day,
            count=count,
            **self._card(card),
        )

    def _entry(self, entry: Entry) -> str:
        fields = {"seat": self._narrator.name(entry.seat), "day": entry.line.day}
        if isinstance(entry, Claim):
            return self._say("entry", "claim", **fields, **self._card(entry.role))
        fields["target"] = self._narrator.target(entry.target) if entry.target else self._words["someone"]
        key = "vote"
        match entry:
            case ClaimedResult():
                key, fields["species"] = entry.role, self._narrator.species(entry.species)
                fields |= self._card(entry.claimed)
            case NightReport():
                key = entry.target if isinstance(entry.target, Instead) else entry.role
                if entry.account.copies > 1:
                    key = "centre_twice"
                fields |= self._card(entry.card)
                if not entry.card and Role.WEREWOLF not in entry.account.cards:
                    fields["a_role"] = self._words["human_card"]
            case Intention():
                key = "promise" if entry.affirmed else "refusal"
        return self._say("entry", key, **fields)

    def _card(self, card: Role | None) -> dict[str, str]:
        if card is None:
            return dict.fromkeys(("role", "a_role"), self._words["one_night"]["some_card"])
        return {"role": self._narrator.role(card), "a_role": self._narrator.a_role(card)}

    def _names(self, seats: Iterable[Seat]) -> str:
        return together(list(map(self._narrator.name, seats)), self._view.header.language)

    def _say(self, table: str, key: str, **fields: object) -> str:
        return str(self._words[table][key]).format(**fields)
