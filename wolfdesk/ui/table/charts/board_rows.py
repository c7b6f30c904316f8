"""What the board says: a row for each claimant with their results, the deaths, the greys and the marks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Instead, Power, Role, Seat, Species
from wolfdesk.game.village import FirstNight
from wolfdesk.library.marks import Mark, Marks
from wolfdesk.reasoning.greys import agreed, greys
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, Deed, NightReport, result_kind
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.wording import GameWording

_NIGHTLY = (Power.DIVINE, Power.READ_EXECUTED, Power.GUARD)
"""The powers that give one report a day, in the order of their rows."""


@dataclass(frozen=True)
class Entry:
    """A player, and what the row says of them."""

    seat: Seat | None
    """None for the centre cards, or for no player."""
    name: str
    spoken: str
    """All of it in words, for a tooltip or a screen reader."""
    note: str = ""
    species: Species | None = None
    mark: Mark | None = None
    dead: bool = False
    struck: bool = False
    day: int | None = None
    """The column, in a row that goes by day."""


@dataclass(frozen=True)
class Row:
    label: str
    entries: tuple[Entry, ...]
    spoken: str
    claimant: Entry | None = None
    role: Role | None = None
    dispensable: bool = False
    """Whether to leave the row out when there is no room, since the stage shows the same."""


class BoardRows:
    """Reads only what is public, apart from the marks, so the rows are the same in every view."""

    def __init__(self, claims: ClaimTags, marks: Marks) -> None:
        self._claims, self._ledger, self._marks = claims, claims.ledger, marks
        self._village = claims.ledger.village
        self._wording = GameWording(claims.view.header)
        self._say = self._wording.say

    def rows(self) -> list[Row]:
        ledger = self._ledger
        tellers = sorted((claim for claim in ledger.claims if self._has_a_row(claim)), key=_row_order)
        rows = [self._claimant_row(claim) for claim in tellers if not self._is_in_a_fellows_row(claim)]
        others = [self._bare_claim(claim) for claim in ledger.claims if claim not in tellers]
        rows += self._row("others" if rows else "claims", [*others, *self._withdrawn()])
        if self._village.one_night:
            rows += self._row("unclaimed", (self._player(s) for s in ledger.seats if not ledger.claim_of(s)))
        else:
            rows += self._death_rows()
            for species in Species:
                rows += self._row(f"agreed_{species}", map(self._player, agreed(ledger, species)))
            nobody = Entry(None, self._say("board.nobody"), self._say("board.nobody"))
            rows += self._row("greys", [*map(self._player, greys(ledger))] or [nobody])
        marked = (seat for mark in Mark for seat in ledger.seats if self._marks.get(seat) is mark)
        return rows + self._row("marks", map(self._player, marked))

    def _row(self, key: str, entries: Iterable[Entry]) -> list[Row]:
        """The row, unless it is empty."""
        label, listed = self._say(f"board.{key}"), tuple(entries)
        return [Row(label, listed, self._spoken(label, listed))] if listed else []

    def _spoken(self, head: str, entries: Sequence[Entry]) -> str:
        said = self._say("board.between").join(entry.spoken for entry in entries)
        return f"{head}: {said}" if said else head

    def _player(self, seat: Seat, *facts: str) -> Entry:
        name, mark, death = self._wording.name(seat), self._marks.get(seat), self._ledger.deaths.get(seat)
        facts += (self._wording.fate(death) if death else "", self._say(f"mark.{mark}") if mark else "")
        about = self._wording.listed(filter(None, facts))
        spoken = self._say("board.about", name=name, facts=about) if about else name
        return Entry(seat, name, spoken, mark=mark, dead=bool(death))

    def _target(self, seat: Seat, spoken: str) -> Entry:
        return Entry(seat, self._wording.name(seat), spoken, dead=seat in self._ledger.deaths)

    def _has_a_row(self, claim: Claim) -> bool:
        if self._village.one_night:
            return claim.role in (Role.SEER, Role.THIEF)
        return bool(result_kind(claim.role)) or claim.role.power is Power.GUARD

    def _fellows(self, seat: Seat) -> list[Seat]:
        return [result.target for result in self._ledger.results_of(seat) if result.role is Role.MASON]

    def _is_in_a_fellows_row(self, claim: Claim) -> bool:
        """Whether this mason names only one fellow, who claimed earlier and names them too."""
        earlier = self._ledger.claims[: self._ledger.claims.index(claim)]
        fellows = self._fellows(claim.seat)
        return any(fellows == [other.seat] and claim.seat in self._fellows(other.seat) for other in earlier)

    def _claimant_row(self, claim: Claim) -> Row:
        ledger, seat, role = self._ledger, claim.seat, self._wording.role(claim.role)
        if self._village.one_night:
            entries = [self._report(report) for report in ledger.reports_by(seat)]
        else:
            deeds = (deed for deed in ledger.deeds if deed.seat == seat)
            told: list[ClaimedResult | Deed] = [*ledger.results_of(seat), *deeds]
            told.sort(key=lambda each: each.line)
            entries = [self._result(each) for each in told]
            if claim.role.power in _NIGHTLY:
                entries = sorted(
                    map(self._on_day, entries, self._days(claim, told)), key=lambda e: e.day or 0
                )
        claimant = self._player(seat, self._say("table_tag.claim", role=role))
        return Row(role, tuple(entries), self._spoken(claimant.spoken, entries), claimant, claim.role)

    def _result(self, told: ClaimedResult | Deed) -> Entry:
        entry = self._target(told.target, self._claims.brief(told))
        if isinstance(told, Deed):
            return replace(entry, note=self._say(f"board.{told.action}"))
        if told.role is Role.WITCH:
            return replace(entry, note=self._say("board.cure"))
        if told.role is Role.MASON:
            mutual = told.seat in self._fellows(told.target)
            note = self._say("board.mutual" if mutual else "board.fellow")
            return replace(self._player(told.target, note), note=note)
        found = self._say(f"table_tag.{told.species}")
        return replace(entry, spoken=f"{entry.name} → {found}", species=told.species)

    def _days(self, claim: Claim, told: Sequence[ClaimedResult | Deed]) -> list[int]:
        """The day of each report. Saved-up reports fill the empty days before, in the order told."""
        if claim.role.power is Power.READ_EXECUTED:
            deaths = (self._ledger.deaths.get(each.target) for each in told)
            return [
                min(each.line.day, death.day + 1) if isinstance(death, ev.Executed) else each.line.day
                for each, death in zip(told, deaths, strict=True)
            ]
        if claim.role.power is Power.GUARD:
            first = self._village.first_attack_night + 1
        else:
            first = 2 if self._village.first_night is FirstNight.NOTHING else 1
        return _spread([each.line.day for each in told], first)

    def _on_day(self, entry: Entry, day: int) -> Entry:
        return replace(entry, day=day, spoken=f"{self._wording.dated('day', day)} {entry.spoken}")

    def _report(self, report: NightReport) -> Entry:
        spoken, target, cards = self._claims.brief(report), report.target, report.account.cards
        if target is Instead.KEEP:
            return Entry(None, spoken, spoken)
        if isinstance(target, int):
            entry = self._target(target, spoken)
        else:
            entry = Entry(None, self._wording.target(target) if target else "?", spoken)
        species = {card.species for card in cards}
        note = self._wording.role(report.card) if report.card else ""
        return replace(entry, note=note, species=species.pop() if len(species) == 1 else None)

    def _bare_claim(self, claim: Claim) -> Entry:
        role = self._wording.role(claim.role)
        return replace(self._player(claim.seat, self._say("table_tag.claim", role=role)), note=role)

    def _withdrawn(self) -> Iterator[Entry]:
        """The roles that were claimed and then taken back or changed. A villager's claim is only cover."""
        made = ((each.seat, each.role) for each in self._ledger.history if isinstance(each, Claim))
        for seat, role in dict.fromkeys(made):
            if role not in (self._ledger.role_of(seat), Role.VILLAGER):
                name = self._wording.role(role)
                entry = self._player(seat, self._say("table_tag.retraction", role=name))
                yield replace(entry, note=name, struck=True)

    def _death_rows(self) -> list[Row]:
        """Each death by day, and each by night under the morning on which it was found."""
        found: dict[str, list[Entry]] = {"by_day": [], "by_night": []}
        night = False
        for event in self._claims.view.events:
            if not isinstance(event, ev.Death):
                continue
            entry = replace(self._player(event.seat), mark=None)
            if isinstance(event, ev.Executed | ev.Killed):
                night = isinstance(event, ev.Killed)
            else:
                entry = replace(entry, note=self._wording.fate(event))
            found["by_night" if night else "by_day"].append(replace(entry, day=event.day + night))
        return [replace(row, dispensable=True) for key in found for row in self._row(key, found[key])]


def _row_order(claim: Claim) -> tuple[int, str]:
    power = claim.role.power
    return _NIGHTLY.index(power) if power in _NIGHTLY else len(_NIGHTLY), claim.role


def _spread(told_on: Sequence[int], first: int) -> list[int]:
    """Gives each report a day of its own, no later than it was told. Those that cannot fit share a day."""
    days = list(told_on)
    for place in reversed(range(len(days) - 1)):
        days[place] = min(days[place], max(first + place, days[place + 1] - 1), days[place + 1])
    return days
