"""Scheduling one model's open requests, which join and leave a running batch between any two passes."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import TypeAlias, TypeVar

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Completion, Scores, Usage
from wolfdesk.inference.engine.batching import MOST_ROWS, BatchingNetwork, Feed
from wolfdesk.inference.engine.chat_template import Encoded, in_common
from wolfdesk.inference.engine.network import CacheState
from wolfdesk.inference.engine.snapshots import Snapshots
from wolfdesk.inference.engine.switches import Switches, WorkCounters
from wolfdesk.inference.engine.thread import ClosedError, InferenceJob, clear_frames
from wolfdesk.inference.machine import amount

Result = TypeVar("Result")
Steps: TypeAlias = Generator[Sequence[Feed], None, Result]
"""A request's generator. It yields feeds, and is resumed once all of their tokens are evaluated."""
_LEAST_COMMON = 6
"""Tokens. A prefix that several cues share is evaluated once for all if it is at least this long."""
_IDLE_SECONDS = 0.25
"""The target duration of a pass of idle work, and so about the longest that it delays a request."""
_MIN_IDLE_TOKENS, _MAX_IDLE_TOKENS = 8, 256


@dataclass(eq=False)
class Request:
    job: InferenceJob
    switches: Switches
    prompt: Encoded
    owner: str
    reply: int
    """The token limit of everything generated or scored after the prompt."""
    answer: Callable[[CacheState, int], Steps[Completion | Scores]]
    """Called with a state that holds a prefix of the prompt, and `branches`. Returns the steps to run."""
    branches: int = 0
    """The most copies of its state that the request may hold at once, to score options in parallel."""
    usage: Usage = field(default_factory=Usage)
    """Added to the answer's usage: the time spent, and a negative `evaluated` for the cached tokens."""
    feeds: Sequence[Feed] = ()
    has_history: bool = False
    is_writing: bool = False


class Scheduler:
    def __init__(self, network: BatchingNetwork, snapshots: Snapshots) -> None:
        self._network = network
        self._snapshots = snapshots
        self._waiting: list[Request] = []
        self._running: dict[Request, Steps[Completion | Scores]] = {}
        self._idle: list[tuple[InferenceJob, Encoded, str]] = []
        self._idle_chunk = _MIN_IDLE_TOKENS
        self.work = WorkCounters()
        self.most_in_use = 0
        """The most bytes that running requests have needed at once, beyond the kept states."""

    def add(self, request: Request) -> None:
        tokens, budget = len(request.prompt.ids), self._snapshots.budget
        if (working := self._network.state_size(tokens + request.reply)) > budget:
            raise WolfdeskError(
                "engine.cache_too_large", tokens=tokens, needed=amount(working), budget=amount(budget)
            )
        # The last token is left to the request's own pass, which gives the logits.
        prompt = request.prompt
        request.prompt = Encoded(prompt.ids, min(prompt.shared, tokens - 1), min(prompt.history, tokens - 1))
        self._waiting.append(request)

    def add_idle(self, job: InferenceJob, prompt: Encoded, owner: str) -> None:
        """Queue a history to be evaluated while no request is open."""
        self._idle.append((job, prompt, owner))

    def step(self) -> bool:
        """Run at most one pass for the open requests. False if there are none."""
        if not (self._waiting or self._running):
            return False
        for request in [*self._running, *self._waiting]:
            if not request.job.is_wanted:
                self._end(request, ClosedError())
        try:
            self._admit()
            if self._running:
                self._pass()
        except BaseException as error:  # Such as memory running out, which affects every request.
            clear_frames(error)
            for request in list(self._running or self._waiting):
                self._end(request, error)
        return True

    def step_idle(self) -> bool:
        """Run at most one short pass over a history that will be needed. False if there is none."""
        if not self._idle:
            return False
        job, prompt, owner = self._idle[0]
        try:
            if job.is_wanted and self._read_ahead(prompt, owner):
                return True
            job.finish(None)
        except BaseException as error:
            job.fail(clear_frames(error))
        del self._idle[0]
        return True

    def close(self) -> None:
        for request in [*self._running, *self._waiting]:
            self._end(request, ClosedError())
        while self._idle:
            self._idle.pop()[0].fail(ClosedError())

    def _read_ahead(self, prompt: Encoded, owner: str) -> bool:
        snapshots = self._snapshots
        # Leave room for the copy that the owner's next request will work on.
        wanted = snapshots.growth(prompt, owner) + snapshots.room_for(len(prompt.ids))
        if snapshots.is_past(prompt, owner) or not snapshots.offer_room(wanted, owner):
            return False
        if feed := snapshots.advance(prompt, owner):
            count = min(len(feed.ids), self._idle_chunk)
            usage = Usage(evaluated=count, seconds=self._run({feed: count}))
            snapshots.ahead[owner] = snapshots.ahead.get(owner, Usage()) + usage
            self.work += WorkCounters(idle_tokens=count)
            if count == self._idle_chunk:
                fitting = int(count * _IDLE_SECONDS / usage.seconds)
                self._idle_chunk = max(_MIN_IDLE_TOKENS, min(fitting, 2 * count, _MAX_IDLE_TOKENS))
        return bool(feed)

    def _admit(self) -> None:
        for request in self._waiting[:MOST_ROWS]:
            if self._running:
                together = self._network.packs and all(r.switches.batching for r in (request, *self._running))
                if not together or len(self._running) >= MOST_ROWS:
                    return
                if any(_must_wait_for(request, other, self._snapshots) for other in self._running):
                    continue
                # No state is evicted to widen a batch, since evaluating it again takes far longer.
                if self._needs(request) > self._free():
                    return
            self._waiting.remove(request)
            self._running[request] = self._serve(request)
            self.most_in_use = max(self.most_in_use, sum(map(self._needs, self._running)))
            self._resume(request)

    def _serve(self, request: Request) -> Steps[Completion | Scores]:
        snapshots, prompt, owner = self._snapshots, request.prompt, request.owner
        if self._free() < 0:  # Only a request that runs alone is admitted without room.
            request.branches = min(request.branches, 1)
            snapshots.evict(self._needs(request), owner)
        if not request.switches.caching:
            state = self._network.start()
        else:
            held, ahead = snapshots.held(prompt), snapshots.ahead.pop(owner, Usage())
            request.usage += Usage(evaluated=min(ahead.evaluated, held) - held, seconds=ahead.seconds)
            while feed := snapshots.advance(prompt, owner):
                yield [feed]
            state = snapshots.lend(prompt, owner)
        request.has_history = True
        if len(self._running) == 1:
            snapshots.make_room(self._needs(request), owner)
        return (yield from request.answer(state, request.branches))

    def _needs(self, request: Request) -> int:
        """The bytes that the request needs beyond the states that are kept now."""
        working = self._snapshots.room_for(len(request.prompt.ids) + request.reply) * (1 + request.branches)
        grows = request.switches.caching and not request.has_history
        return working + (self._snapshots.growth(request.prompt, request.owner) if grows else 0)

    def _free(self) -> int:
        return self._snapshots.budget - self._snapshots.size - sum(map(self._needs, self._running))

    def _pass(self) -> None:
        requests = {feed: request for request in self._running for feed in request.feeds if feed.ids}
        feeds = list(requests)
        if not all(request.switches.batching for request in self._running):
            feeds = feeds[:1]
        alike, common = _alike_cues([feed for feed in feeds if requests[feed].switches.caching])
        chosen = self._network.choose(alike[:1] or feeds)
        if alike:
            chosen[alike[0]] = min(chosen[alike[0]], common)
        seconds = self._run(chosen)
        for feed, count in chosen.items():
            _charge(requests[feed], seconds * count / sum(chosen.values()))
        for other in alike[1:]:
            copy, count = alike[0].state.copy(), chosen[alike[0]]
            other.state.ids, other.state.caches = copy.ids, copy.caches
            del other.ids[:count]
            requests[other].usage += Usage(evaluated=-count)
        for request in list(self._running):
            if not any(feed.ids for feed in request.feeds):
                self._resume(request)

    def _run(self, chosen: dict[Feed, int]) -> float:
        began = perf_counter()
        try:
            self._network.run(chosen)
        except BaseException:
            self._snapshots.clear()  # A kept state may have been in the pass.
            raise
        seconds = perf_counter() - began
        self.work += WorkCounters(passes=1, tokens=sum(chosen.values()), seconds=seconds)
        return seconds

    def _resume(self, request: Request) -> None:
        request.is_writing |= any(feed.logits for feed in request.feeds)
        try:
            with _charging(request):
                request.feeds = next(self._running[request])
        except StopIteration as end:
            del self._running[request]
            request.job.finish(replace(end.value, usage=end.value.usage + request.usage))
        except BaseException as error:  # A panic in a Rust library is not an `Exception`.
            self._end(request, clear_frames(error))

    def _end(self, request: Request, error: BaseException) -> None:
        if request in self._running:
            self._running.pop(request).close()
        else:
            self._waiting.remove(request)
        request.feeds = ()
        request.job.fail(error)


def _must_wait_for(request: Request, other: Request, snapshots: Snapshots) -> bool:
    """Whether `other` is still evaluating this owner's state, or a prefix that `request` could reuse."""
    if other.has_history or not request.switches.caching:
        return False
    mine, theirs = request.prompt, other.prompt
    return request.owner == other.owner or any(
        stop <= mine.history and mine.ids[:stop] == theirs.ids[:stop] and stop > snapshots.held(mine)
        for stop in (theirs.shared, theirs.history)
    )


def _alike_cues(feeds: Sequence[Feed]) -> tuple[list[Feed], int]:
    """A group of cues with equal states and a common prefix, and the length of that prefix in tokens."""
    cues = [feed for feed in feeds if feed.wanted and feed.unread >= _LEAST_COMMON]
    for at, first in enumerate(cues):
        start = first.ids[:_LEAST_COMMON]
        alike = [f for f in cues[at:] if f.ids[:_LEAST_COMMON] == start and f.state.ids == first.state.ids]
        if len(alike) > 1:
            return alike, len(in_common([feed.ids[: feed.unread] for feed in alike]))
    return [], 0


def _charge(request: Request, seconds: float) -> None:
    request.usage += Usage(seconds=seconds, writing=seconds * request.is_writing)


@contextmanager
def _charging(request: Request) -> Iterator[None]:
    began = perf_counter()
    try:
        yield
    finally:
        _charge(request, perf_counter() - began)
