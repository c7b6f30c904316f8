"""Choosing and running the forward passes that several requests share."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from wolfdesk.inference.engine import batched_attention
from wolfdesk.inference.engine.network import CacheState, Logits, Network
from wolfdesk.inference.engine.runtime import mx

PACKED_FAMILIES = frozenset(
    {"llama", "mistral", "qwen2", "qwen3", "qwen3_moe", "qwen3_5", "qwen3_5_moe", "lfm2", "gpt_oss"}
    | {"gemma3", "gemma3_text", "gemma4", "gemma4_text"}
)
"""Families tested to give the same results when batched. Others, such as Gemma 2, are never batched."""
MOST_ROWS = 32
_SHORT_RUN = 12
"""Up to this many tokens, projecting them all to the vocabulary costs less than a second pass."""


@dataclass(eq=False)
class Feed:
    """Tokens that wait to be evaluated on a state. Passes take them from the front."""

    state: CacheState
    ids: list[int]
    wanted: int = 0
    """The number of final tokens whose logits are wanted."""
    logits: list[Logits] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._is_long = len(self.ids) > _SHORT_RUN or not self.wanted

    @property
    def unread(self) -> int:
        """The number of tokens left to prefill, that is, to evaluate without computing logits."""
        return max(0, len(self.ids) - self.wanted) if self._is_long else 0


@dataclass
class _Packed(CacheState):
    """The states of one pass, with the interface of a single state."""

    rows: Sequence[tuple[CacheState, Sequence[int]]]


class BatchingNetwork(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._is_recurrent = batched_attention.is_recurrent(self.start().caches)
        self.packs = False
        """Whether requests can share a pass."""
        if getattr(self.model, "model_type", None) in PACKED_FAMILIES:
            # A lazy dry run. It fails for settings such as dynamic RoPE, which need a single offset.
            with suppress(AttributeError, TypeError, ValueError):
                self._forward(_Packed([], [], [(self.start(), [0]), (self.start(), [0])]), [])
                self.packs = True

    def choose(self, feeds: Sequence[Feed]) -> dict[Feed, int]:
        """The feeds of the next pass, and the number of tokens from each.

        Prefill comes first, so that as many replies as possible can then be decoded in one batch.
        """
        reading = {feed: feed.unread for feed in feeds if feed.unread}
        asked = reading or {feed: min(len(feed.ids), _SHORT_RUN) for feed in feeds}
        room = self._chunk if reading else max(self._chunk, MOST_ROWS)
        if not self.packs:
            return {feed: min(count, room) for feed, count in list(asked.items())[:1]}
        if self._is_recurrent:
            each = max(1, min(*asked.values(), room // len(asked)))
            return dict.fromkeys(list(asked)[:room], each)
        chosen = {}
        for feed, count in asked.items():
            if room:
                chosen[feed] = min(count, room)
                room -= chosen[feed]
        return chosen

    def run(self, chosen: dict[Feed, int]) -> None:
        """Run one pass over the chosen number of tokens of each feed."""
        rows = [(feed.state, feed.ids[:count]) for feed, count in chosen.items()]
        ids = [token for _, run in rows for token in run]
        state = rows[0][0] if len(rows) == 1 else _Packed([], [], rows)
        # For each token of the pass, the feed that wants the logits after it.
        takers = [
            feed if len(feed.ids) - at <= feed.wanted else None
            for feed, count in chosen.items()
            for at in range(count)
        ]
        wanted = {at: feed for at, feed in enumerate(takers) if feed}
        logits: Sequence[Logits] = ()
        if not wanted:
            self.prefill(state, ids)
        elif len(rows) == 1 and list(wanted) == [len(ids) - 1]:
            logits = [self.next_logits(state, ids)]
        else:
            logits = list(self._computed(state, self._forward(state, ids)[mx.array(list(wanted))]))
        for feed, row in zip(wanted.values(), logits, strict=True):
            feed.logits.append(row)
        for feed, count in chosen.items():
            del feed.ids[:count]

    def _forward(self, state: CacheState, ids: Sequence[int]) -> mx.array:
        if not isinstance(state, _Packed):
            return super()._forward(state, ids)
        states, runs = zip(*state.rows, strict=True)
        starts = [len(each.ids) for each in states]
        logits = batched_attention.forward(self.model, [each.caches for each in states], starts, runs)
        for each, run in state.rows:
            each.ids += run
            state.caches += each.caches
        return logits
