"""A view arranged for reading, in the game's language: days, their phases, and the lines of each.

Its strings are raw. Each format escapes them in its own way.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from wolfdesk.game import events as ev
from wolfdesk.game.board import ballot_of
from wolfdesk.game.events import ALL, PUBLIC, Event, Phase
from wolfdesk.game.holder import Holder, Person
from wolfdesk.game.notes import Draft, Mended, Reads, Suspicion, Thought
from wolfdesk.game.roles import Instead, Role, Seat, Target
from wolfdesk.game.view import View
from wolfdesk.language import notices
from wolfdesk.language.badges import Badges
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases, village_title
from wolfdesk.library.codec import TYPE_NAMES
from wolfdesk.library.exports.days import EVERY_DAY, Days
from wolfdesk.library.outcome import final_cards, winners

_INSTEAD = {ev.CentreSeen: Instead.CENTRE, ev.CardKept: Instead.KEEP, ev.PeaceVote: Instead.PEACE}
_Vote = ev.Vote | ev.PeaceVote
_CHIEF_SUSPECTS = 3


@dataclass(frozen=True)
class SeatRow:
    """One seat, as far as the view shows it at some moment."""

    seat: Seat
    name: str
    role: Role | None
    """The role as dealt."""
    role_name: str
    card: Role | None
    """The card after the night, in a one-night game."""
    card_name: str
    model: str
    fate: str
    """How and when they died. Empty for the living."""
    won: bool

    @property
    def swapped(self) -> bool:
        return self.card not in (None, self.role)

    @property
    def roles(self) -> str:
        return f"{self.role_name} → {self.card_name}" if self.swapped else self.role_name

    @property
    def cells(self) -> dict[str, str]:
        """The row's text for each column of a table."""
        roles = {"role": self.role_name, "dealt": self.role_name, "card": self.card_name}
        return {"name": self.name, "model": self.model, **roles}


@dataclass(frozen=True)
class Aside:
    """A thought, a seat's reads, a raw draft with its faults, or a notice."""

    kind: str
    player: SeatRow
    label: str
    text: str
    faults: str = ""


@dataclass(frozen=True)
class TranscriptLine:
    event: Event
    player: SeatRow | None
    """The player who acts, or to whom the event happens."""
    text: str
    mend: str
    """A label if the words were repaired or came from the phrasebook, else empty."""
    asides: tuple[Aside, ...]
    readouts: tuple[tuple[SeatRow, str], ...]
    """Each player whose suspicions were measured at this line, and those probabilities as text."""
    badges: tuple[str, ...]
    """The acts that the speaker declared."""
    bid: str = ""
    """The speaker's winning bid to speak, as text. Losing bids appear only in JSON Lines."""

    @property
    def kind(self) -> str:
        return TYPE_NAMES[type(self.event)]

    @property
    def spoken(self) -> bool:
        """Whether the line is a player's own words. A pass is narrated instead."""
        return isinstance(self.event, ev.Speech | ev.Whisper) and bool(self.event.text)

    @property
    def target(self) -> Target | None:
        return _INSTEAD.get(type(self.event)) or getattr(self.event, "target", None)

    @property
    def secret(self) -> bool:
        return self.event.audience != PUBLIC


@dataclass(frozen=True)
class PhaseSection:
    """One phase. What comes before a day's first phase has neither a phase nor a heading."""

    phase: Phase | None
    heading: str
    sheriff: Seat | None = None
    lines: list[TranscriptLine] = field(default_factory=list)

    @property
    def tally(self) -> list[tuple[Target, Sequence[Seat], str]]:
        """Each target, its voters and their count, most votes first."""
        votes = [line.event for line in self.lines if isinstance(line.event, _Vote)]
        rows = ballot_of(votes, self.phase is Phase.RUNOFF, self.sheriff).standings if votes else []
        return [(target, voters, f"{count:g}") for target, voters, count in rows]

    @property
    def beyond_tally(self) -> list[TranscriptLine]:
        """The lines, without the votes that add nothing to the tally."""
        return [line for line in self.lines if not isinstance(line.event, _Vote) or line.asides or line.mend]


@dataclass(frozen=True)
class Day:
    number: int
    title: str
    players: dict[Seat, SeatRow]
    """The seats at dawn or, for day 0, once the cards are dealt."""
    sections: list[PhaseSection]
    suspicions: list[tuple[SeatRow, str]]
    """Each player's chief suspects, at their last readout of the day."""


class Transcript:
    def __init__(self, view: View, days: Days = EVERY_DAY) -> None:
        whole, view = view, days.until_last(view)
        self._goes_on = len(view.events) < len(whole.events)
        self.view = view
        self.words = phrases(view.header.language, "export")
        self.narrator = Narrator(view.header)
        self._badges = Badges(view.header)
        village = view.header.village
        self.title: str = self.words["title"][village.rules].format(
            village=village_title(village.name, view.header.language)
        )
        self.role_columns = ("dealt", "card") if village.one_night else ("role",)
        self.players = self._players_after(len(view.events))
        """The seats at the end of the record."""
        by_day = groupby(range(len(view.events)), key=lambda index: view.events[index].day)
        self.days = [self._day(number, list(indices)) for number, indices in by_day if number in days]

    @property
    def outcome(self) -> str:
        endings = (self.narrator.tell(event) for event in self.view.events if isinstance(event, ev.GameEnded))
        return next(endings, str(self.words["continued" if self._goes_on else "unfinished"]))

    @property
    def verdict(self) -> list[str]:
        """Sentences that name the winning players, where `outcome` names only a side."""
        won, words = winners(self.view), self.words["verdict"]
        if won is None:
            return []
        lines = (
            [] if any(card.is_werewolf for card in self.view.board.cards.values()) else [words["no_werewolf"]]
        )
        return [*lines, words["winners"].format(names=self.narrator.names(won))] if won else lines

    @property
    def piles(self) -> list[tuple[str, list[Role | None]]]:
        """A one-night game's groups of cards, each with its label. None is a card that lies face down."""
        village, centre, words = self.view.header.village, self.view.board.centre, self.words["pile"]
        if not village.one_night:
            return []
        announced = (event for event in self.view.events if isinstance(event, ev.CombinationAnnounced))
        piles: list[tuple[str, list[Role | None]]] = [(words["box"], list(village.cards))]
        piles += [(words["dealt"], list(event.cards)) for event in announced]
        return [*piles, (words["centre"], [*centre, *[None] * (village.centre - len(centre))])]

    def pile(self, cards: Iterable[Role | None]) -> str:
        return self.narrator.listed(self.narrator.role(c) if c else self.words["unknown"] for c in cards)

    def holder(self, holder: Holder) -> str:
        return str(self.words["person"]) if isinstance(holder, Person) else holder.name

    @property
    def viewpoint(self) -> str:
        viewer, words = self.view.viewer, self.words["view"]
        if isinstance(viewer, int):
            return str(words["seat"].format(name=self.narrator.name(viewer)))
        return str(words[viewer])

    @property
    def caveat(self) -> str:
        """A footnote on repaired lines. It depends only on the view, so it reveals no repair."""
        return str(self.words["marks"]["shown" if self.view.viewer == ALL else "hidden"])

    def _day(self, number: int, indices: list[int]) -> Day:
        events = self.view.events
        dawn = next((index for index in indices if isinstance(events[index], ev.PhaseBegan)), indices[-1])
        players = self._players_after(dawn + 1)
        sections = [PhaseSection(None, "")]
        bids: dict[Seat, int] = {}
        for index in indices:
            event = events[index]
            if isinstance(event, ev.PhaseBegan):
                sheriff = self.view.after(index).board.sheriff if self.view.header.village.sheriff else None
                sections.append(PhaseSection(event.phase, self.narrator.tell(event), sheriff))
            elif isinstance(event, ev.BidMade):
                bids[event.seat] = event.urge
            elif not isinstance(event, ev.GameEnded | ev.Passed):
                line = self._line(index, players)
                if isinstance(event, ev.Speech) and event.speaker in bids:
                    bid = self.words["bid"].format(urge=bids[event.speaker], most=ev.MOST_URGE)
                    line = replace(line, bid=bid)
                sections[-1].lines.append(line)
                bids = {}
        notes = (note for index in indices for note in self.view.notes_on(index))
        last = {n.seat: self._suspects(n, _CHIEF_SUSPECTS) for n in notes if isinstance(n, Suspicion)}
        suspicions = [(players[seat], suspects) for seat, suspects in sorted(last.items()) if suspects]
        title = self.words["day" if number else "prologue"].format(day=number)
        return Day(number, title, players, [section for section in sections if section.lines], suspicions)

    def _line(self, index: int, players: dict[Seat, SeatRow]) -> TranscriptLine:
        event, notes = self.view.events[index], self.view.notes_on(index)
        seat = next((getattr(event, key) for key in ("speaker", "voter", "seat") if hasattr(event, key)), 0)
        mends = self.narrator.listed(self.narrator.mend(n.how) for n in notes if isinstance(n, Mended))
        asides = [self._aside(n, players[n.seat]) for n in notes if isinstance(n, Thought | Reads | Draft)]
        for text in notices.notices_on(self.view, index):
            asides.append(Aside("notice", players[notes[0].seat], notices.label(self.view), text))
        readouts = (
            (players[n.seat], self._suspects(n)) for n in notes if isinstance(n, Suspicion) and n.chances
        )
        return TranscriptLine(
            event,
            players.get(seat),
            self.narrator.tell(event),
            mends,
            tuple(asides),
            tuple(readouts),
            tuple(self._badges.on(event)),
        )

    def _suspects(self, note: Suspicion, most: int | None = None) -> str:
        named = zip(self.view.header.names, note.chances, strict=False)
        chances = [(name, chance) for name, chance in named if chance is not None]
        chances.sort(key=lambda row: -row[1])
        return self.narrator.listed(f"{name} {chance:.0%}" for name, chance in chances[:most])

    def _aside(self, note: Thought | Reads | Draft, player: SeatRow) -> Aside:
        if isinstance(note, Thought):
            return Aside("thought", player, self.words["thought"], note.text)
        if isinstance(note, Reads):
            return Aside("reads", player, *self.narrator.reads(note))
        label = self.words["draft"].format(attempt=note.attempt)
        return Aside("draft", player, label, note.text, self.narrator.faults(note.faults))

    def _players_after(self, count: int) -> dict[Seat, SeatRow]:
        then = self.view.after(count)
        cards, won = final_cards(then), winners(then) or ()
        players = {}
        for seat, name in enumerate(then.header.names, 1):
            role, card, death = then.board.roles.get(seat), cards.get(seat), then.board.deaths.get(seat)
            players[seat] = SeatRow(
                seat,
                name,
                role,
                self.narrator.role(role) if role else "",
                card,
                self.narrator.role(card) if card else "",
                self.holder(then.holders[seat]) if seat in then.holders else "",
                self.words["fate"][self.narrator.cause(death)].format(day=death.day) if death else "",
                seat in won,
            )
        return players
