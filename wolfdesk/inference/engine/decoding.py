"""Writing replies in one batch, with the next pass queued before the last one's tokens are read.

A drawn token is an array that the device may not have computed yet, and the next pass is built on that array.
So the device is busy while the host reads the token, moves a schema on, and builds the pass after that.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.engine import caches, drafting, sampling
from wolfdesk.inference.engine.caches import Caches, CacheState
from wolfdesk.inference.engine.network import SHORT_RUN, Network
from wolfdesk.inference.engine.reply import Reply
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.sampling import Choice, Fault


@dataclass(eq=False)
class Row:
    """A reply to write on a state. The decoder takes the state's caches, and keeps its `ids` up to date."""

    reply: Reply
    state: CacheState
    drawn: int = 0
    error: BaseException | None = None

    @property
    def is_done(self) -> bool:
        return self.reply.choice is None or self.error is not None

    @property
    def choice(self) -> Choice:
        assert self.reply.choice
        return self.reply.choice

    @property
    def waiting(self) -> list[int]:
        """The tokens that are known but not yet evaluated."""
        return self.reply.ids[len(self.state.ids) :]


class Decoder:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._joining: list[Row] = []
        self._rows: list[Row] = []
        self._caches: Caches = []
        self._drawing: list[Row] = []
        """The rows whose next tokens are in `_drawn`, and have not been read."""
        self._drawn: tuple[mx.array, mx.array] | None = None

    def add(self, row: Row) -> None:
        self._joining.append(row)

    def step(self) -> int:
        """Queue at most one pass, and read the tokens of the one before. Returns the tokens in the pass."""
        self._regroup()
        if not self._can_run_ahead():
            self._read()
            self.drop_done()
        if not self._rows:
            return 0
        # A lone reply's forced tokens go in together. A batch's go in one at a time, since mlx-lm's sliding
        # cache gives a batch the wrong mask for several tokens once its window has begun to slide.
        count = min(SHORT_RUN, len(self._rows[0].waiting) or 1) if len(self._rows) == 1 else 1
        if self._has_draft() and self._rows[0].choice.continues and count == len(self._rows[0].waiting):
            return self._check_guesses(self._rows[0])
        logits = self._network.forward(self._caches, self._inputs(count))[:, -1]
        mx.async_eval(logits)  # type: ignore[no-untyped-call]
        self._read()
        ready = []
        for at, row in enumerate(self._rows):
            waiting = row.waiting
            row.state.ids += waiting[:count]
            if len(waiting) <= count and not row.is_done:
                ready.append(at)
        if ready:
            logits = logits if len(ready) == len(self._rows) else logits[mx.array(ready)]
            self._draw(logits, [self._rows[at] for at in ready])
        return count * len(self._rows)

    def drop_done(self) -> None:
        """Free the caches of the replies that are over."""
        self._joining = [row for row in self._joining if not row.is_done]
        kept = [at for at, row in enumerate(self._rows) if not row.is_done]
        if not kept:
            self._rows, self._caches, self._drawing, self._drawn = [], [], [], None
        elif len(kept) < len(self._rows):
            caches.keep_rows(self._caches, kept)
            self._rows = [self._rows[at] for at in kept]

    def _regroup(self) -> None:
        self.drop_done()
        if self._joining:
            joining = [row.state.caches for row in self._joining]
            self._caches = caches.join(self._caches, len(self._rows), joining)
            self._rows, self._joining = self._rows + self._joining, []

    def _has_draft(self) -> bool:
        """Whether a draft model guesses. A batch already shares the cost of reading the weights."""
        return self._network.draft is not None and len(self._rows) == 1

    def _can_run_ahead(self) -> bool:
        if self._has_draft() or any(row.is_done for row in self._drawing):
            return False
        return len(self._drawing) < len(self._rows) or any(row.choice.continues for row in self._drawing)

    def _inputs(self, count: int) -> mx.array:
        if self._drawn and self._drawing == self._rows:
            return self._drawn[0][:, None]
        inputs = mx.array([row.waiting[:count] or [0] for row in self._rows], mx.int32)
        if self._drawn:
            inputs[mx.array([self._rows.index(row) for row in self._drawing])] = self._drawn[0][:, None]
        return inputs

    def _draw(self, logits: mx.array, rows: Sequence[Row]) -> None:
        self._drawing, self._drawn = list(rows), sampling.draw(logits, [row.choice for row in rows])

    def _read(self) -> None:
        """Wait for the drawn tokens, and give each to its reply. A fault ends only that reply."""
        if not self._drawn:
            return
        tokens, faults = (sampling.numbers(array) for array in self._drawn)
        rows, self._drawing, self._drawn = self._drawing, [], None
        for row, token, fault in zip(rows, tokens, faults, strict=True):
            if row.is_done:
                continue
            try:
                if fault == Fault.NOT_A_NUMBER:
                    raise self._network.why_not_finite()
                if fault == Fault.NOTHING_POSSIBLE:
                    raise WolfdeskError("engine.no_possible_token")
                row.drawn += 1
                row.reply.take(token)
            except BaseException as error:  # A panic in a Rust library is not an `Exception`.
                row.error = error

    def _check_guesses(self, row: Row) -> int:
        """Evaluate the draft model's guesses in one pass, and keep those that the model draws itself."""
        known = row.waiting
        guessed = drafting.guess(self._network, row.state, row.reply.ids, row.choice)
        inputs = mx.concatenate([mx.array(known, mx.int32), guessed])
        logits = self._network.forward(self._caches, inputs[None])[0, len(known) - 1 :]
        mx.async_eval(logits)  # type: ignore[no-untyped-call]
        row.state.ids += known
        guesses = sampling.numbers(guessed)
        for at in range(len(guesses) + 1):
            self._draw(logits[at : at + 1], [row])
            self._read()
            if row.is_done or row.waiting != guesses[at : at + 1]:
                break
            row.state.ids += row.waiting
        caches.undo(self._caches, len(guesses) - at)
        return inputs.size
