"""Counts a recorded game's tokens with no forward pass, and finds the seats most like the whole game."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from wolfdesk.bench.speed.recording import Step, calls_of
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Generation, Prompt
from wolfdesk.inference.engine.chat_template import Chat, in_common
from wolfdesk.inference.pool import LocalBackend


@dataclass(frozen=True)
class Count:
    requests: int = 0
    prompt: int = 0
    """Tokens sent, all of which are evaluated where there is no cache."""
    evaluated: int = 0
    """Tokens that Wolfdesk evaluates, given memory for every seat."""
    floor: int = 0
    generated: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(*(mine + vars(other)[name] for name, mine in vars(self).items()))


def count(steps: Sequence[Step], backend: LocalBackend) -> Count:
    calls = calls_of(steps)
    prompts = [(backend.chat.encode(call.prompt, opening=call.opening), call.prompt.owner) for call in calls]
    return Count(
        requests=len(calls),
        prompt=sum(len(prompt.ids) for prompt, _ in prompts),
        evaluated=backend.would_evaluate(prompts),
        floor=floor(calls, backend.chat),
        generated=sum(call.max_tokens for call in calls),
    )


def floor(calls: Iterable[Generation], chat: Chat) -> int:
    """The fewest tokens to evaluate: the rules, each history and each cue once, counted from the texts."""
    one, other = (chat.encode(Prompt("", "", word, "")).ids for word in "ab")
    head = len(in_common([one, other]))
    tail = len(in_common([one[::-1], other[::-1]]))
    rules, histories, cues = set[str](), dict[str, list[str]](), 0
    bookmarks: dict[tuple[str, str], str] = {}
    for call in calls:
        prompt = call.prompt
        rules.add(prompt.shared)
        # A history that extends an earlier one replaces it. One that was shortened is counted separately.
        earlier = histories.get(prompt.owner, [])
        histories[prompt.owner] = [h for h in earlier if not prompt.history.startswith(h)] + [prompt.history]
        repeated = bookmarks.get((prompt.owner, prompt.history), "")
        cues += len(chat.ids(prompt.cue.removeprefix(repeated))) + tail + len(chat.ids(call.opening))
        if prompt.bookmark:
            bookmarks[prompt.owner, prompt.history] = prompt.cue[: prompt.bookmark]
    texts = (*rules, *(history for each in histories.values() for history in each))
    return head * len(rules) + sum(len(chat.ids(text)) for text in texts) + cues


def only(steps: Sequence[Step], seats: Collection[Seat]) -> list[Step]:
    return [kept for step in steps if (kept := tuple(turn for turn in step if turn.seat in seats))]


def by_seat(steps: Sequence[Step], backend: LocalBackend) -> dict[Seat, Count]:
    """Each seat's count, without the rules, which belong to no seat."""
    seats = sorted({turn.seat for step in steps for turn in step})
    rules = len(backend.chat.ids(calls_of(steps)[0].prompt.shared))
    counts = {seat: count(only(steps, [seat]), backend) for seat in seats}
    return {
        seat: replace(c, floor=c.floor - rules, evaluated=c.evaluated - rules) for seat, c in counts.items()
    }


def samples(counts: Mapping[Seat, Count]) -> Iterator[tuple[tuple[Seat, ...], Count]]:
    """For each number of seats, the subset whose average request is closest to the whole game's."""
    whole = sum(counts.values(), Count())

    def distance(part: Count) -> float:
        pairs = ((part.prompt, whole.prompt), (part.floor, whole.floor), (part.generated, whole.generated))
        return sum(abs(math.log(some / part.requests / (every / whole.requests))) for some, every in pairs)

    for size in range(1, len(counts) + 1):
        parts = (
            (seats, sum(map(counts.__getitem__, seats), Count())) for seats in combinations(counts, size)
        )
        yield min(parts, key=lambda pair: distance(pair[1]))
