"""All the parts of a game's review, and their form in JSON."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wolfdesk.game.view import View
from wolfdesk.library.role_records import RoleRecord
from wolfdesk.review.curve import CurvePoint, curve
from wolfdesk.review.deductions import Provable, provable
from wolfdesk.review.hindsight import Hindsight
from wolfdesk.review.lies import Lie, lies
from wolfdesk.review.turning_points import TurningPoint, turning_points
from wolfdesk.review.votes import ReviewedVote, reviewed_votes
from wolfdesk.review.wording import ReviewWording

if TYPE_CHECKING:
    from wolfdesk.review.influence import Influence


@dataclass(frozen=True)
class Review:
    game: Hindsight
    curve: tuple[CurvePoint, ...]
    turning_points: tuple[TurningPoint, ...]
    lies: tuple[Lie, ...]
    votes: tuple[ReviewedVote, ...]
    provable: tuple[Provable, ...]
    """Empty unless a person had a seat."""
    role_records: tuple[RoleRecord, ...] = ()
    influence: "Influence | None" = None


def review_of(record: View) -> Review:
    """Raises if a person is still playing the game, or if the record lacks a role."""
    game = Hindsight(record)
    points = curve(game)
    deduced = provable(game, record.person) if record.person else ()
    parts = turning_points(game, points), tuple(lies(game)), tuple(reviewed_votes(game)), tuple(deduced)
    return Review(game, points, *parts)


def as_json(review: Review) -> dict[str, object]:
    """Events are numbered from 1, as `wolfdesk branch --at` takes them."""
    game, say, moved = review.game, ReviewWording(review.game), review.influence
    return {
        "format": "wolfdesk-review",
        "version": 1,
        "winner": game.record.board.winner,
        "players": [
            {"seat": seat, "name": say.name(seat), "role": game.roles[seat], "card": game.cards[seat]}
            for seat in game.record.header.seats
        ],
        "curve": [{"day": p.day, "event": p.index + 1, "nearness": p.nearness} for p in review.curve],
        "turning_points": [
            {
                "day": point.day,
                "event": point.index + 1,
                "text": point.text,
                "kind": point.kind,
                "seat": point.seat,
                "helps_village": point.helps_village,
                "branch_at": point.fork + 1,
            }
            for point in review.turning_points
        ],
        "lies": [
            {
                "day": lie.speech.day,
                "event": lie.index + 1,
                "seat": lie.speech.speaker,
                "text": lie.speech.text,
                "claimed": say.acts(lie.statements, lie.speech.speaker, lie.speech.day),
                "truth": say.truth(lie),
                "thought": lie.thought or None,
            }
            for lie in review.lies
        ],
        "votes": [
            {"event": vote.index + 1, "overlooked": vote.overlooked}
            | {key: value for key, value in vars(vote).items() if key != "index"}
            for vote in review.votes
        ],
        "deductions": [
            {"day": each.day, "event": each.index + 1, "text": each.sentence, "missed": each.missed}
            for each in review.provable
        ],
        "record": [vars(each) for each in review.role_records],
        "listener": moved and moved.model,
        "speeches": [
            {
                "day": each.speech.day,
                "event": each.index + 1,
                "seat": each.speech.speaker,
                "text": each.speech.text,
                "shift": each.shift,
                "listeners": each.listeners,
            }
            for each in (moved.speeches if moved else ())
        ],
    }
