"""A seat's view as the lines of a prompt. Until talk is left out, later text only adds to earlier text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wolfdesk.game import events as ev
from wolfdesk.game.board import Ballot
from wolfdesk.game.events import PUBLIC, Event, Phase
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Instead, Seat, Target
from wolfdesk.game.view import View
from wolfdesk.players.model.story import suspicions, told
from wolfdesk.players.model.wording import Wording
from wolfdesk.reasoning.ledger import ledger

_VOTE = ev.Vote | ev.PeaceVote
MOST_ASIDES = 8
"""New pieces of advice and deduction at one turn. The rest wait for the next."""


class Line(NamedTuple):
    text: str
    private: bool
    """For this seat's eyes, and so not to be read out."""


class History:
    def __init__(
        self, view: View, me: Seat, asides: Callable[[View], Sequence[str]], at_turn: bool = True
    ) -> None:
        """`asides` gives the advice and deductions that hold in a view. They come only at a turn."""
        self._at_turn = at_turn
        self._view = view
        self._me = me
        self._asides = asides
        self._wording = Wording(view.header)
        self.talk = [index for index, e in enumerate(view.events) if isinstance(e, ev.Speech | ev.Whisper)]

    def lines(self, omitted: int = 0, digest: bool = True) -> Iterator[Line]:
        """With that many of the first lines of talk left out. What the GM said is never left out."""
        events = self._view.events
        cut = self.talk[omitted - 1] + 1 if omitted else 0
        given: set[str] = set()
        thoughts: list[Line] = []
        for index in range(len(events) + 1):
            if index == cut and omitted and digest:
                yield from self._digest(self._until(cut))
            if index >= cut and self._is_turn(index):
                new = [aside for aside in self._asides(self._until(index)) if aside not in given]
                given.update(new[:MOST_ASIDES])
                yield from (Line(aside, True) for aside in new[:MOST_ASIDES])
            if index < len(events):
                event = events[index]
                thoughts += self._thoughts(index) if index >= cut else ()
                if isinstance(event, _VOTE) and not self._is_followed_by_a_vote(index):
                    yield from thoughts
                    yield self._ballot(self._until(index + 1).board.ballots[-1])
                    thoughts = []
                elif not isinstance(event, _VOTE) and (index >= cut or _outlasts_talk(event)):
                    yield from thoughts
                    yield from self._tell(event)
                    thoughts = []

    def spoken(self, event: ev.Speech | ev.Whisper) -> str:
        kind = "whisper" if isinstance(event, ev.Whisper) else "speech"
        name = self._view.header.name(event.speaker)
        return self._wording.say("line", kind, name=name, text=self._wording.quote(event.text))

    def _is_turn(self, index: int) -> bool:
        """Whether the seat may have been asked something when its view had just this many events."""
        events = self._view.events
        if index == len(events):
            return self._at_turn
        match events[index]:
            case ev.Speech(speaker=seat) | ev.Whisper(speaker=seat) | ev.Guarding(seat=seat):
                return seat == self._me
            case ev.Divination(granted=granted):
                return not granted
            case ev.Vote() | ev.PeaceVote() | ev.AttackVote():
                return not isinstance(events[index - 1], _VOTE | ev.AttackVote)
            case ev.CardSeen() | ev.CentreSeen() | ev.Swapped() | ev.CardKept():
                return True
            # Any seat may have been asked a decoy, late in the night.
            case ev.Killed() | ev.NobodyDied():
                return True
            case ev.PhaseBegan(day=1, phase=Phase.TALK, round=1):
                return self._until(index).board.phase is Phase.NIGHT
        return False

    def _tell(self, event: Event) -> Iterator[Line]:
        text = self._wording.narrator.tell(event)
        match event:
            case ev.GameBegan() | ev.RoleDealt() | ev.BidMade():
                return
            case ev.Speech() | ev.Whisper() if event.text:
                yield Line(self.spoken(event), False)
            case ev.PhaseBegan():
                yield Line(self._wording.say("line", "heading", text=text), False)
            case _ if event.audience == PUBLIC:
                yield Line(self._wording.say("line", "public", text=text), False)
            case _:
                kind = "pack" if len(event.audience) > 1 else "private"
                yield Line(self._wording.say("line", kind, text=text), True)

    def _thoughts(self, index: int) -> list[Line]:
        thoughts = (note.text for note in self._view.notes_on(index) if isinstance(note, Thought))
        return [
            Line(self._wording.say("line", "thought", text=self._wording.quote(t)), True) for t in thoughts
        ]

    def _ballot(self, ballot: Ballot) -> Line:
        narrator = self._wording.narrator
        rows: list[tuple[Target, Sequence[Seat]]] = [*ballot.tally, (Instead.PEACE, ballot.peace)]
        tally = narrator.listed(
            self._wording.say(
                "line",
                "tally",
                name=narrator.target(target),
                count=len(voters),
                voters=narrator.names(voters),
            )
            for target, voters in rows
            if voters
        )
        return Line(self._wording.say("line", "ballot", tally=tally), False)

    def _digest(self, view: View) -> Iterator[Line]:
        yield Line(self._wording.say("line", "digest"), False)
        claims = ledger(view)
        for seat in view.header.seats:
            if points := self._wording.points(
                [*told(claims, seat), *suspicions(claims, seat, claims.now.day)]
            ):
                name = view.header.name(seat)
                yield Line(self._wording.say("line", "claims", name=name, points=" ".join(points)), False)

    def _is_followed_by_a_vote(self, index: int) -> bool:
        return any(isinstance(event, _VOTE) for event in self._view.events[index + 1 : index + 2])

    def _until(self, index: int) -> View:
        return replace(self._view, events=self._view.events[:index], notes=())


def _outlasts_talk(event: Event) -> bool:
    if isinstance(event, ev.PhaseBegan):
        return event.phase in (Phase.VOTE, Phase.RUNOFF, Phase.NIGHT)
    return not isinstance(event, ev.Speech | ev.Whisper | ev.AttackVote)
