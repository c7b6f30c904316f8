"""A review as sections of plain text, which the window and the terminal each lay out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Seat
from wolfdesk.review.review import Review
from wolfdesk.review.votes import ReviewedVote
from wolfdesk.review.wording import ReviewWording, percent

Tone: TypeAlias = Literal["plain", "good", "bad", "quote", "thought"]


@dataclass(frozen=True)
class ReviewLine:
    text: str
    tone: Tone = "plain"
    index: int | None = None
    """The event that the line opens."""


@dataclass(frozen=True)
class ReviewEntry:
    seat: Seat | None
    title: str
    lines: tuple[ReviewLine, ...]
    index: int | None = None
    fork: int | None = None
    """The event to branch at."""


@dataclass(frozen=True)
class ReviewSection:
    key: str
    title: str
    note: str
    """How to read the entries or, if there are none, why."""
    entries: tuple[ReviewEntry, ...]


def sections(review: Review) -> list[ReviewSection]:
    game, say = review.game, ReviewWording(review.game)

    def section(key: str, entries: Iterator[ReviewEntry], *more: str, **fields: object) -> ReviewSection:
        found = tuple(entries)
        note = say.sentences((say(f"{key}.{'note' if found else 'none'}", **fields), *more))
        return ReviewSection(key, say(f"{key}.title"), note, found)

    has_fox = any(game.is_quarry(seat) and seat not in game.werewolves for seat in game.cards)
    quarry = say("votes.werewolf_or_fox" if has_fox else "votes.werewolf")
    partial = say("votes.partial") if game.record.viewer != ev.ALL else ""
    found = [section("turning_points", _turning_points(review, say))]
    if game.record.person:
        found.append(section("deductions", _deductions(review, say)))
    if review.role_records:
        found.append(section("record", _record(review, say)))
    if review.influence:
        found.append(section("speeches", _speeches(review, say), model=review.influence.model))
    found.append(section("lies", _lies(review, say), say("lies.read") if game.is_from_a_contest else ""))
    return [*found, section("votes", _votes(review, say), partial, quarry=quarry)]


def _turning_points(review: Review, say: ReviewWording) -> Iterator[ReviewEntry]:
    for number, point in enumerate(review.turning_points, 1):
        title = say(
            "turning_points.entry", number=number, text=say.dated(point.when, say(f"kind.{point.kind}"))
        )
        line = ReviewLine(point.text, "good" if point.helps_village else "bad")
        yield ReviewEntry(point.seat, title, (line,), point.index, point.fork)


def _deductions(review: Review, say: ReviewWording) -> Iterator[ReviewEntry]:
    for index in dict.fromkeys(each.index for each in review.provable):
        found = [each for each in review.provable if each.index == index]
        title = say.dated(say.day(found[0].day), say("deductions.entry", target=say.who(found[0].target)))
        lines = (
            ReviewLine(say("deductions.missed", text=each.sentence), "bad")
            if each.missed
            else ReviewLine(each.sentence)
            for each in found
        )
        yield ReviewEntry(review.game.record.person, title, tuple(lines), index, index)


def _record(review: Review, say: ReviewWording) -> Iterator[ReviewEntry]:
    records = review.role_records
    lines = (say("record.role", role=say.role(r.role), won=r.won, count=r.games) for r in records)
    title = say("record.total", won=sum(r.won for r in records), count=sum(r.games for r in records))
    yield ReviewEntry(None, title, tuple(map(ReviewLine, lines)))


def _speeches(review: Review, say: ReviewWording) -> Iterator[ReviewEntry]:
    for each in review.influence.speeches if review.influence else ():
        key = "speeches.towards" if each.shift > 0 else "speeches.away"
        shift = say(key, points=100 * abs(each.shift), count=each.listeners)
        lines = ReviewLine(each.speech.text, "quote"), ReviewLine(shift, "good" if each.shift > 0 else "bad")
        yield _about(each.speech, each.index, lines, say)


def _lies(review: Review, say: ReviewWording) -> Iterator[ReviewEntry]:
    for lie in review.lies:
        speech = lie.speech
        lines = [
            ReviewLine(speech.text, "quote"),
            ReviewLine(say("lies.claimed", text=say.acts(lie.statements, speech.speaker, speech.day)), "bad"),
            ReviewLine(say("lies.truth", text=say.truth(lie)), "good"),
            *[ReviewLine(say("word.thought", text=lie.thought), "thought")] * bool(lie.thought),
        ]
        yield _about(speech, lie.index, tuple(lines), say)


def _about(speech: ev.Speech, index: int, lines: tuple[ReviewLine, ...], say: ReviewWording) -> ReviewEntry:
    title = say.dated(say.day(speech.day), say.who(speech.speaker))
    return ReviewEntry(speech.speaker, title, lines, index, index)


def _votes(review: Review, say: ReviewWording) -> Iterator[ReviewEntry]:
    for seat in review.game.record.header.seats:
        if votes := [vote for vote in review.votes if vote.voter == seat]:
            score = say("votes.score", who=say.who(seat), hits=sum(v.hit for v in votes), count=len(votes))
            title = score if review.game.is_villager(seat) else say.who(seat)
            yield ReviewEntry(seat, title, tuple(_vote(vote, say) for vote in votes))


def _vote(vote: ReviewedVote, say: ReviewWording) -> ReviewLine:
    text = say(
        "votes.overlooked" if vote.overlooked else "votes.vote",
        target=say.who(vote.target),
        chance=percent(vote.chance),
        likeliest=say.who(vote.likeliest),
        likeliest_chance=percent(vote.likeliest_chance),
    )
    tone: Tone = "good" if vote.hit and vote.is_villager else "bad" if vote.overlooked else "plain"
    return ReviewLine(say.dated(say.day(vote.day, runoff=vote.runoff), text), tone, vote.index)
