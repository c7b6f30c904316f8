"""Where a stretch of work's time goes, for `speed_targets`."""

import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

from wolfdesk.inference.engine import scoring
from wolfdesk.inference.engine.decoding import Decoder
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.scheduler import Scheduler

_TIMED_SHAPES = 60


@dataclass
class Passes:
    count: int = 0
    seconds: float = 0.0
    rows: list[tuple[int, int]] = field(default_factory=list)
    """For each request in each pass, its new tokens and those before them."""

    def attention(self, folder: Path) -> float:
        """Seconds, by timing attention alone on a sample of the shapes, since MLX is lazy."""
        config = json.loads((folder / "config.json").read_text())
        heads, groups = config["num_attention_heads"], config["num_key_value_heads"]
        size, spent = config["hidden_size"] // heads, 0.0
        sample = random.Random(0).sample(self.rows, min(len(self.rows), _TIMED_SHAPES))
        for new, old in sample:
            q = mx.random.normal((1, heads, new, size))
            k, v = (mx.random.normal((1, groups, old + new, size)) for _ in "kv")
            mx.eval(q, k, v)
            for _ in range(2):  # The first time also allocates, which a pass does once for all its layers.
                began = time.perf_counter()
                mx.eval(mx.fast.scaled_dot_product_attention(q, k, v, scale=size**-0.5, mask="causal"))
            spent += time.perf_counter() - began
        return float(spent / max(1, len(sample)) * len(self.rows) * config["num_hidden_layers"])


@dataclass
class Profile:
    seconds: float = 0.0
    prefill: Passes = field(default_factory=Passes)
    decode: Passes = field(default_factory=Passes)

    @property
    def outside(self) -> float:
        """Seconds in no forward pass. Drawing and reading a token count as part of its pass."""
        return self.seconds - self.prefill.seconds - self.decode.seconds

    def told(self, folder: Path) -> str:
        parts = [
            f"{name} {each.seconds:.1f} s ({sum(new for new, _ in each.rows):,} tokens in {each.count:,} "
            f"passes, attention about {each.attention(folder):.1f} s)"
            for name, each in (("prefill", self.prefill), ("decode", self.decode))
        ]
        return f"{self.seconds:.1f} s: {', '.join(parts)}, the rest {self.outside:.2f} s"


@contextmanager
def profiled() -> Iterator[Profile]:
    profile = Profile()

    def timing(owner: object, name: str, passes: Passes, rows: Callable[..., list[tuple[int, int]]]) -> Any:
        run = getattr(owner, name)

        def timed(*arguments: Any) -> Any:
            passes.rows += rows(*arguments)
            began = time.perf_counter()
            result = run(*arguments)
            passes.seconds += time.perf_counter() - began
            passes.count += name != "_drop_done"
            return result

        return patch.object(owner, name, timed)

    with (
        timing(Network, "prefill", profile.prefill, lambda _, state, ids: [(len(ids), len(state.ids))]),
        timing(
            scoring, "score", profile.decode, lambda _, all: [(len(b.ids), len(b.state.ids)) for b in all]
        ),
        timing(Decoder, "step", profile.decode, lambda self: [(1, len(row.state.ids)) for row in self._rows]),
        timing(Scheduler, "_drop_done", profile.decode, lambda _: []),
    ):
        began = time.perf_counter()
        try:
            yield profile
        finally:
            profile.seconds = time.perf_counter() - began
