"""A model's weights, and the forward passes over them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter
from typing import Any

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.engine import caches, cpu, gemma2
from wolfdesk.inference.engine.caches import Caches, CacheState
from wolfdesk.inference.engine.runtime import ON_GPU, load_model, load_tokenizer, mx, tree_flatten
from wolfdesk.inference.models.folder import settings

BATCHED_FAMILIES = frozenset(
    {"llama", "mistral", "qwen2", "qwen3", "qwen3_moe", "qwen3_5", "qwen3_5_moe", "lfm2", "gpt_oss"}
    | {"gemma2", "gemma3", "gemma3_text", "gemma4", "gemma4_text"}
)
"""Families tested to give the same results in a batch. Others serve one request at a time."""
MOST_ROWS = 32
SHORT_RUN = 12
"""Up to this many tokens, projecting them all to the vocabulary costs less than a second pass."""
_CHUNK_SECONDS, _LONGEST_CHUNK_SECONDS = 1.0, 4.0
"""The usual and the longest target for a prefill pass, which is also how long Stop can take."""
_FIRST_CHUNK, _SMALLEST_CHUNK, _LARGEST_CHUNK = 32, 16, 2048
"""Tokens. A pass reads every weight however few its tokens, so smaller chunks only waste time."""
_MOST_PAIRS = 2048 * 4096
"""Queries × keys in a pass. Gemma's and Qwen3.5's attention holds a score for each pair, in every head."""
_TILE = 64
"""A GPU multiplies matrices in tiles of up to this many tokens, and a part of a tile costs a whole one."""
_LOADING_STEP_BYTES = 200_000_000
_DEFAULT_CONTEXT_TOKENS = 4096


class Network:
    def __init__(self, folder: Path) -> None:
        """Reads only the files' headers, which give every size. `load` reads the weights."""
        self.folder = folder
        self.model, config = _open(folder)
        config = (config.get("text_config") or {}) | {key: value for key, value in config.items() if value}
        self._stop_ids = config.get("eos_token_id")
        self._context: int | None = config.get("max_position_embeddings")
        if not ON_GPU:
            cpu.adapt(self.model)
        if quantized := config.get("quantization"):
            mode = quantized.get("mode", "affine")
            self.quantization: str = f"{quantized['bits']}-bit" if mode == "affine" else mode
        else:
            self.quantization = str(max(self._weights(), key=lambda array: array.size).dtype).split(".")[-1]
        if "gemma" in config["model_type"]:
            # Gemma's activations overflow float16, in which older conversions are stored.
            self.model.set_dtype(mx.bfloat16, lambda dtype: dtype == mx.float16)
        self.draft: Network | None = None
        """A small model that guesses this one's tokens. Set it before `load`."""
        self.chunk = _FIRST_CHUNK
        """The tokens that a prefill pass reads in its target time."""
        self._chunk_seconds = _CHUNK_SECONDS

        # MLX is lazy, so these passes yield shapes and compute nothing.
        trial = caches.empty(self.model)
        self.width: int = self.forward(trial, mx.array([[0]])).shape[-1]
        self._growth = list(caches.growth(trial))
        self.batches = False
        """Whether requests can share a pass."""
        if config["model_type"] in BATCHED_FAMILIES:
            # It fails for settings such as dynamic RoPE, which need a single offset.
            with suppress(AttributeError, TypeError, ValueError):
                pair = caches.join([], 0, [caches.empty(self.model) for _ in range(2)])
                self.forward(pair, mx.array([[0], [0]]))
                self.batches = True

    @property
    def size(self) -> int:
        """The bytes of the weights, the draft model's included."""
        return sum(array.nbytes for array in self._weights()) + (self.draft.size if self.draft else 0)

    def load(self, check: Callable[[], None]) -> None:
        """Read the weights in steps, calling `check` between them so that loading can be cancelled."""
        step: list[mx.array] = []
        for array in self._weights() + (self.draft._weights() if self.draft else []):
            step.append(array)
            if sum(each.nbytes for each in step) >= _LOADING_STEP_BYTES:
                check()
                mx.eval(step)
                step = []
        mx.eval(step)

    def tokenizer(self) -> Any:
        return load_tokenizer(self.folder, {"trust_remote_code": False}, eos_token_ids=self._stop_ids)

    def context(self, wanted: int | None) -> int:
        """The usable context: the model's own, or less if less is wanted."""
        return min(filter(None, (self._context, wanted)), default=_DEFAULT_CONTEXT_TOKENS)

    def state_size(self, tokens: int) -> int:
        """The approximate bytes of a state that holds this many tokens."""
        own = sum(each * min(tokens, most or tokens) for each, most in self._growth)
        return own + (self.draft.state_size(tokens) if self.draft else 0)

    def start(self) -> CacheState:
        return CacheState([], caches.empty(self.model), self.draft.start() if self.draft else None)

    def forward(self, layers: Caches, tokens: mx.array) -> mx.array:
        """Build a pass over rows × tokens, which extends the caches. Its logits are not yet computed."""
        logits: mx.array = self.model(tokens, cache=layers)
        return logits

    def chunk_after(self, held: int) -> int:
        """The most tokens that a prefill pass should add to a state of `held` tokens."""
        return min(self.chunk, max(_TILE, _MOST_PAIRS // (held + self.chunk) // _TILE * _TILE))

    def prefill(self, state: CacheState, ids: Sequence[int]) -> None:
        """Extend the state in one pass, and size the next chunk by the time that this one took."""
        mx.synchronize()  # A pass that was queued ahead must not count in that time.
        began = perf_counter()
        self.forward(state.caches, mx.array([list(ids)]))
        state.ids += ids
        caches.shrink_to_windows(state.caches)
        # Asking for the caches alone skips the projection to the vocabulary.
        mx.eval([cache.state for cache in state.caches])
        if self.draft and state.draft:
            self.draft.prefill(state.draft, ids)
        self._resize_chunk(len(ids), perf_counter() - began)

    def why_not_finite(self) -> WolfdeskError:
        """The error to raise for logits that are not numbers."""
        weights = self._weights()
        if not all(mx.isfinite(array).all() for array in weights):
            return WolfdeskError("engine.damaged_weights")
        if any(array.dtype == mx.float16 for array in weights):
            return WolfdeskError("engine.float16_overflow")
        return WolfdeskError("engine.not_a_number")

    def _resize_chunk(self, tokens: int, seconds: float) -> None:
        if tokens <= _SMALLEST_CHUNK:
            # If even so short a pass is slow, its time may be a fixed cost, which short chunks only repeat.
            self._chunk_seconds = min(max(_CHUNK_SECONDS, 2 * seconds), _LONGEST_CHUNK_SECONDS)
        fitting = int(tokens * self._chunk_seconds / seconds)
        if tokens >= self.chunk or fitting < tokens:
            chunk = max(_SMALLEST_CHUNK, min(fitting, 4 * tokens, _LARGEST_CHUNK))
            self.chunk = chunk if chunk < _TILE else round(chunk / _TILE) * _TILE

    def _weights(self) -> list[mx.array]:
        return list(dict(tree_flatten(self.model.parameters())).values())


@contextmanager
def computing() -> Iterator[None]:
    """Turn MLX's failures, such as memory running out, into an error for the user."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        raise WolfdeskError("engine.mlx_stopped", error=error) from error


def _open(folder: Path) -> Any:
    """The model, with its weights not yet read, and its configuration."""
    if settings(folder / "config.json").get("model_type") == "gemma2":
        return load_model(
            folder, lazy=True, get_model_classes=lambda config: (gemma2.Model, gemma2.ModelArgs)
        )
    return load_model(folder, lazy=True)
