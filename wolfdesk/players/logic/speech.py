"""The parts of building a speech that both rule families share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Seat
from wolfdesk.language.phrasebook import paired
from wolfdesk.players.logic.state import PrivateState, Public, PublicState
from wolfdesk.players.logic.voice import SENTENCES, Point, Remark
from wolfdesk.reasoning.contradictions import ContradictionKind
from wolfdesk.reasoning.ledger import ClaimedResult

_LIES = {
    ContradictionKind.BLACK_VICTIM: "black_victim",
    ContradictionKind.REVEALED_OTHERWISE: "revealed_otherwise",
    ContradictionKind.CHANGED_RESULT: "changed_result",
    ContradictionKind.CHANGED_REPORT: "changed_report",
    ContradictionKind.CHANGED_ROLE: "changed_role",
    ContradictionKind.SECOND_ACT: "second_act",
    ContradictionKind.THIRD_CARD: "second_act",
    ContradictionKind.ABSENT_ROLE: "absent_role",
}


@dataclass(frozen=True)
class Story:
    """The claims, retractions and results that one speech adds to a seat's story."""

    statements: tuple[st.Sentence, ...] = ()
    why: str | None = None
    """The key of the private thought that explains them."""


class SpeechBuilder(Generic[Public]):
    """Collects the points of one speech. The story comes first, and remarks fill the room that is left."""

    def __init__(self, private: PrivateState[Public], story: Story) -> None:
        self._story = story
        self._voice = private.voice
        self._public = private.public.after(story.statements)
        self._thoughts = [Remark(story.why)] if story.why else []
        self._points: list[Point] = [*paired(story.statements)]

    @property
    def _room(self) -> int:
        return SENTENCES - len(self._points)

    def _add(self, remarks: Iterable[Remark], wanted: Callable[[Remark], bool], leaving: int = 0) -> bool:
        """Adds the first wanted remark if `leaving` sentences would stay free. Returns whether it did."""
        added = list(islice(filter(wanted, remarks), self._room > leaving))
        self._points += added
        return bool(added)


def lies(public: PublicState, seat: Seat) -> Iterator[Remark]:
    """A remark for each falsehood that the record shows the seat to have told."""
    for clash in public.lies_of(seat):
        last = clash.entries[-1]
        other = last.target if isinstance(last, ClaimedResult) else seat
        yield Remark(f"lie.{_LIES.get(clash.kind, 'impossible')}", target=seat, other=other)
