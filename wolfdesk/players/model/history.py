"""A seat's view as the lines of a prompt. Lines are only appended, until old talk has to be left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wolfdesk.game import events as ev
from wolfdesk.game.board import Ballot
from wolfdesk.game.events import PUBLIC, Event, Phase
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Instead, Seat, Target
from wolfdesk.game.view import View
from wolfdesk.players.model.wording import PromptWording
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.story import suspicions, told

_VOTE = ev.Vote | ev.PeaceVote


class HistoryLine(NamedTuple):
    text: str
    private: bool
    """Whether the game master said this in private, so that it must not be read out."""


class History:
    def __init__(self, view: View) -> None:
        self._view = view
        self._wording = PromptWording(view.header)

    def lines(self, omitted: int = 0, digest: bool = True) -> Iterator[HistoryLine]:
        """The history, less the first `omitted` lines of talk. The game master's lines are always kept."""
        events = self._view.events
        talk = [index for index, event in enumerate(events) if isinstance(event, ev.Speech | ev.Whisper)]
        cut = talk[omitted - 1] + 1 if omitted else 0
        thoughts: list[HistoryLine] = []
        for index, event in enumerate(events):
            thoughts += self._thoughts(index) if index >= cut else ()
            if isinstance(event, _VOTE) and not self._is_followed_by_a_vote(index):
                yield from (*thoughts, self._ballot(self._until(index + 1).board.ballots[-1]))
                thoughts = []
            elif not isinstance(event, _VOTE) and (index >= cut or _outlasts_talk(event)):
                yield from (*thoughts, *self._tell(event))
                thoughts = []
            if index + 1 == cut and digest:
                yield from self._digest(self._until(cut))

    def spoken(self, event: ev.Speech | ev.Whisper) -> str:
        kind = "whisper" if isinstance(event, ev.Whisper) else "speech"
        name = self._view.header.name(event.speaker)
        wording, badges = self._wording, self._wording.badges.on(event)
        tag = wording.say("line", "tag", acts=wording.joined(badges)) if badges else ""
        return wording.say("line", kind, name=name, tag=tag, text=wording.quote(event.text))

    def _tell(self, event: Event) -> Iterator[HistoryLine]:
        text = self._wording.narrator.tell(event)
        match event:
            case ev.GameBegan() | ev.RoleDealt() | ev.BidMade() | ev.Passed():
                return
            case ev.Speech() | ev.Whisper() if event.text:
                yield HistoryLine(self.spoken(event), False)
            case ev.PhaseBegan():
                yield self._line("heading", text=text)
            case _ if event.audience == PUBLIC:
                yield self._line("public", text=text)
            case _:
                yield self._line(
                    "pack" if len(event.audience) > 1 and not isinstance(event, ev.AlliesMet) else "private",
                    private=True,
                    text=text,
                )

    def _line(self, kind: str, /, private: bool = False, **fields: object) -> HistoryLine:
        return HistoryLine(self._wording.say("line", kind, **fields), private)

    def _thoughts(self, index: int) -> list[HistoryLine]:
        thoughts = (note.text for note in self._view.notes_on(index) if isinstance(note, Thought))
        return [self._line("thought", text=self._wording.quote(thought)) for thought in thoughts]

    def _ballot(self, ballot: Ballot) -> HistoryLine:
        narrator, say = self._wording.narrator, self._wording.say
        rows: list[tuple[Target, Sequence[Seat]]] = [*ballot.tally, (Instead.PEACE, ballot.peace)]
        tally = narrator.listed(
            say(
                "line",
                "tally",
                name=narrator.target(target),
                count=f"{ballot.count(seats):g}",
                voters=narrator.names(seats),
            )
            for target, seats in rows
            if seats
        )
        return self._line("ballot", tally=tally)

    def _digest(self, view: View) -> Iterator[HistoryLine]:
        yield self._line("digest")
        claims = Ledger(view)
        for seat in view.header.seats:
            declared = [*told(claims, seat), *suspicions(claims, seat, claims.now.day)]
            if points := self._wording.points(seat, declared):
                yield self._line("claims", name=view.header.name(seat), points=self._wording.joined(points))

    def _is_followed_by_a_vote(self, index: int) -> bool:
        return any(isinstance(event, _VOTE) for event in self._view.events[index + 1 : index + 2])

    def _until(self, index: int) -> View:
        return replace(self._view, events=self._view.events[:index], notes=())


def _outlasts_talk(event: Event) -> bool:
    if isinstance(event, ev.PhaseBegan):
        return event.phase in (Phase.VOTE, Phase.RUNOFF, Phase.NIGHT, Phase.ELECTION)
    return not isinstance(event, ev.Speech | ev.Whisper | ev.AttackVote)
