"""The baselines for Wolfdesk's speed: mlx-lm's own generation, and a token count that runs no model."""

from collections.abc import Iterable
from time import perf_counter

from wolfdesk.inference.backend import Completion, Generation, Usage
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.inference.engine.chat_template import Chat, Encoded
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.snapshots import Snapshots
from wolfdesk.inference.engine.thread import InferenceJob


def generate(network: Network, chat: Chat, generation: Generation, job: InferenceJob) -> Completion:
    """Generate exactly `max_tokens` with no cache or schema. Each token is reported as an empty text."""
    from mlx_lm.generate import generate_step
    from mlx_lm.sample_utils import make_logits_processors, make_sampler

    began, sampling, token_times = perf_counter(), generation.sampling, []
    ids = chat.encode(generation.prompt, opening=generation.opening.rstrip(" ")).ids
    penalty = None if sampling.repetition_penalty == 1 else sampling.repetition_penalty
    for _ in generate_step(
        mx.array(ids),
        network.model,
        max_tokens=generation.max_tokens,
        sampler=make_sampler(sampling.temperature, sampling.top_p),
        logits_processors=make_logits_processors(repetition_penalty=penalty),
        prompt_progress_callback=lambda *_: job.check(),
    ):
        token_times.append(perf_counter())
        job.check()
        job.report("")
    ended = perf_counter()
    writing = ended - min(token_times, default=ended)
    return Completion("", True, Usage(len(ids), len(ids), len(token_times), ended - began, writing))


class _Weightless(Network):
    """A network with no model, whose states hold only token ids."""

    def __init__(self) -> None:
        pass

    def start(self) -> CacheState:
        return CacheState([], [])


def evaluated(prompts: Iterable[tuple[Encoded, str]]) -> int:
    """The number of tokens that would miss the cache if these (prompt, owner) pairs ran in this order."""
    snapshots, total = Snapshots(_Weightless()), 0
    for prompt, owner in prompts:
        while feed := snapshots.advance(prompt, owner):
            feed.state.ids += feed.ids
            total += len(feed.ids)
        held = len(snapshots.lend(prompt, owner).ids)
        total += len(prompt.ids) - held
        if prompt.bookmark > held:
            snapshots.bookmark(CacheState(prompt.ids[: prompt.bookmark], []), owner)
    return total
