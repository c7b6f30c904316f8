"""Scheduling one model's open requests, which join and leave a running batch between any two passes."""

from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import TypeAlias, TypeVar

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Completion, Scores, Usage
from wolfdesk.inference.engine import scoring
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.inference.engine.chat_template import Encoded, in_common
from wolfdesk.inference.engine.decoding import Decoder, Row
from wolfdesk.inference.engine.network import MOST_ROWS, Network, computing
from wolfdesk.inference.engine.scoring import Branch
from wolfdesk.inference.engine.snapshots import Feed, Snapshots
from wolfdesk.inference.engine.switches import Switches, WorkCounters
from wolfdesk.inference.engine.thread import ClosedError, InferenceJob, clear_frames
from wolfdesk.inference.machine import amount

Result = TypeVar("Result")
Task: TypeAlias = Feed | list[Branch] | Row
"""Tokens to read, options to score, or a reply to write."""
Steps: TypeAlias = Generator[Task, None, Result]
"""A request's generator. It is resumed once the task that it yielded is done."""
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
    """Added to the answer's usage: idle work, and a negative `evaluated` for the cached tokens."""
    seconds: float = 0.0
    writing: float = 0.0
    task: Task | None = None
    has_history: bool = False

    @property
    def awaits_pass(self) -> bool:
        match self.task:
            case Feed():
                return self.task.unread > 0
            case Row():
                return not self.task.is_done
            case _:
                return any(branch.logprobs is None for branch in self.task or ())


class Scheduler:
    def __init__(self, network: Network, snapshots: Snapshots) -> None:
        self._network = network
        self._snapshots = snapshots
        self._decoder = Decoder(network)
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
        stops = (min(stop, tokens - 1) for stop in (prompt.shared, prompt.history, prompt.bookmark))
        request.prompt = Encoded(prompt.ids, *stops)
        self._waiting.append(request)

    def add_idle(self, job: InferenceJob, prompt: Encoded, owner: str) -> None:
        """Queue a history to be evaluated while no request is open."""
        self._idle.append((job, prompt, owner))

    def step(self) -> bool:
        """Run at most one pass for the open requests. False if there are none."""
        if not (self._waiting or self._running):
            return False
        try:
            with computing():
                if unwanted := [r for r in (*self._running, *self._waiting) if not r.job.is_wanted]:
                    for request in unwanted:
                        self._end(request, ClosedError())
                    self._drop_done()
                self._admit()
                if self._running:
                    self._pass()
        except BaseException as error:  # Such as memory running out, which affects every request.
            clear_frames(error)
            for request in list(self._running or self._waiting):
                self._end(request, error)
            self._decoder = Decoder(self._network)
        return True

    def step_idle(self) -> bool:
        """Run at most one short pass over a history that will be needed. False if there is none."""
        if not self._idle:
            return False
        job, prompt, owner = self._idle[0]
        try:
            with computing():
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
        self._decoder.drop_done()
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
            usage = Usage(evaluated=count, seconds=self._prefill(feed, count))
            snapshots.ahead[owner] = snapshots.ahead.get(owner, Usage()) + usage
            self.work += WorkCounters(idle_tokens=count)
            if count == self._idle_chunk:
                fitting = int(count * _IDLE_SECONDS / usage.seconds)
                self._idle_chunk = max(_MIN_IDLE_TOKENS, min(fitting, 2 * count, _MAX_IDLE_TOKENS))
        return bool(feed)

    def _admit(self) -> None:
        for request in self._waiting[:MOST_ROWS]:
            if self._running:
                together = self._network.batches and all(
                    r.switches.batching for r in (request, *self._running)
                )
                if not together or len(self._running) >= MOST_ROWS:
                    return
                if any(_must_wait_for(request, other, self._snapshots) for other in self._running):
                    continue
                # No state is evicted to widen a batch, since evaluating it again takes far longer.
                if self._needs([*self._running, request]) > self._free():
                    return
            self._waiting.remove(request)
            self._running[request] = self._serve(request)
            self.most_in_use = max(self.most_in_use, self._needs(self._running))
            self._resume(request)

    def _serve(self, request: Request) -> Steps[Completion | Scores]:
        snapshots, prompt, owner = self._snapshots, request.prompt, request.owner
        # Only a request that runs alone is admitted without room.
        if self._needs(self._running) > self._free():
            request.branches = min(request.branches, 1)
            snapshots.evict(self._needs([request]), owner)
        if not request.switches.caching:
            state = self._network.start()
        else:
            held, ahead = snapshots.held(prompt), snapshots.ahead.pop(owner, Usage())
            request.usage += Usage(evaluated=min(ahead.evaluated, held) - held, seconds=ahead.seconds)
            while feed := snapshots.advance(prompt, owner):
                yield feed
            state = snapshots.lend(prompt, owner)
            request.usage += Usage(evaluated=prompt.history - len(state.ids))
        request.has_history = True
        if len(self._running) == 1:
            snapshots.make_room(self._needs([request]), owner)
        if request.switches.caching and prompt.bookmark > len(state.ids):
            yield Feed(state, prompt.ids[len(state.ids) : prompt.bookmark])
            if self._needs(self._running) + state.size <= self._free():
                snapshots.bookmark(state, owner)
        return (yield from request.answer(state, request.branches))

    def _needs(self, requests: Collection[Request]) -> int:
        """The bytes that the requests need beyond the kept states. A batch pads each row to the longest."""
        snapshots = self._snapshots
        row = snapshots.room_for(max(len(request.prompt.ids) + request.reply for request in requests))
        growing = (request for request in requests if request.switches.caching and not request.has_history)
        growth = sum(snapshots.growth(request.prompt, request.owner) for request in growing)
        return row * sum(1 + request.branches for request in requests) + growth

    def _free(self) -> int:
        return self._snapshots.budget - self._snapshots.size

    def _pass(self) -> None:
        """Reading comes first, so that as many replies as possible are then written in one batch."""
        if feeds := {r.task: r for r in self._running if isinstance(r.task, Feed)}:
            self._read(feeds)
        elif branches := {b: r for r in self._running if isinstance(r.task, list) for b in r.task}:
            self._score(branches)
        else:
            self._write()
        if ready := [request for request in self._running if not request.awaits_pass]:
            for request in ready:
                self._resume(request)
            self._drop_done()

    def _read(self, requests: dict[Feed, Request]) -> None:
        """Read one chunk. It is long enough to keep the device busy, so prompts are not batched."""
        alike, common = _alike_cues([feed for feed, request in requests.items() if request.switches.caching])
        feed = alike[0] if alike else next(iter(requests))
        count = min(common or feed.unread, self._network.chunk_after(len(feed.state.ids)))
        requests[feed].seconds += self._prefill(feed, count)
        for other in alike[1:]:
            other.state = feed.state.copy()
            del other.ids[:count]
            requests[other].usage += Usage(evaluated=-count)

    def _prefill(self, feed: Feed, count: int) -> float:
        began = perf_counter()
        try:
            self._network.prefill(feed.state, feed.ids[:count])
        except BaseException:
            self._snapshots.clear()  # A kept state may have been in the pass.
            raise
        del feed.ids[:count]
        return self._count(count, began)

    def _score(self, requests: dict[Branch, Request]) -> None:
        began, branches = perf_counter(), [branch for branch in requests if branch.logprobs is None]
        together = self._network.batches and requests[branches[0]].switches.batching
        chosen = scoring.next_pass(self._network, branches if together else branches[:1])
        scoring.score(self._network, chosen)
        seconds = self._count(sum(len(branch.ids) for branch in chosen), began)
        for branch in chosen:
            requests[branch].seconds += seconds / len(chosen)

    def _write(self) -> None:
        began = perf_counter()
        rows = [(r, r.task, r.task.drawn) for r in self._running if isinstance(r.task, Row)]
        share = self._count(self._decoder.step(), began) / len(rows)
        for request, row, before in rows:
            request.seconds += share
            # The first token belongs to the prompt. A draft model's first step may give more.
            request.writing += share if before else share * (1 - 1 / max(1, row.drawn))

    def _drop_done(self) -> None:
        """Shrink the batch. That waits for the pass in flight, so its time goes to the replies that stay."""
        began = perf_counter()
        self._decoder.drop_done()
        staying = [request for request in self._running if isinstance(request.task, Row)]
        seconds = self._count(0, began) if staying else 0
        for request in staying:
            request.seconds += seconds / len(staying)
            request.writing += seconds / len(staying)

    def _count(self, tokens: int, began: float) -> float:
        seconds = perf_counter() - began
        self.work += WorkCounters(passes=int(tokens > 0), tokens=tokens, seconds=seconds)
        return seconds

    def _resume(self, request: Request) -> None:
        """Run the request up to its next task that needs a pass, or to its end."""
        try:
            while not request.awaits_pass:
                began = perf_counter()
                request.task = next(self._running[request])
                request.seconds += perf_counter() - began
                if isinstance(request.task, Row):
                    self._decoder.add(request.task)
        except StopIteration as end:
            del self._running[request]
            spent = request.usage + Usage(seconds=request.seconds, writing=request.writing)
            request.job.finish(replace(end.value, usage=end.value.usage + spent))
        except BaseException as error:  # A panic in a Rust library is not an `Exception`.
            self._end(request, clear_frames(error))

    def _end(self, request: Request, error: BaseException) -> None:
        if request in self._running:
            self._running.pop(request).close()
        else:
            self._waiting.remove(request)
        if isinstance(request.task, Row):
            request.task.reply.abandon()
        request.task = None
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
    cues = [feed for feed in feeds if feed.leaves and feed.unread >= _LEAST_COMMON]
    for at, first in enumerate(cues):
        start = first.ids[:_LEAST_COMMON]
        alike = [f for f in cues[at:] if f.ids[:_LEAST_COMMON] == start and f.state.ids == first.state.ids]
        if len(alike) > 1:
            return alike, len(in_common([feed.ids[: feed.unread] for feed in alike]))
    return [], 0
