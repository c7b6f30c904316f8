"""One loaded model: generating and scoring. All of it runs on the inference thread."""

import codecs
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Completion, ContextOverflowError, Generation, Prompt, Scores, Usage
from wolfdesk.inference.chat import Chat
from wolfdesk.inference.constraint import Constraint, Vocabulary
from wolfdesk.inference.network import Logits, Network, State
from wolfdesk.inference.runtime import load_tokenizer
from wolfdesk.inference.sampling import Sampler
from wolfdesk.inference.snapshots import Snapshots
from wolfdesk.inference.thread import Job

THINKING_TOKENS = 1024
"""The longest reasoning block. It does not count towards `max_tokens`."""
_CHOOSING_TOKENS = 96
"""How far past `max_tokens` a schema's remaining choices may run before arrays and numbers are closed."""


class _Sequence:
    """A state, and the tokens that wait for its next forward pass."""

    def __init__(self, network: Network, state: State, ids: Sequence[int], context: int, job: Job) -> None:
        self._network, self._state, self._context, self._job = network, state, context, job
        self.waiting = list(ids[len(state.ids) :])

    def __len__(self) -> int:
        return len(self._state.ids) + len(self.waiting)

    def logits(self) -> Logits:
        _check_fit(len(self), 1, self._context)
        waiting, self.waiting = self.waiting, []
        return self._network.next_logits(self._state, waiting, self._job.check)


class Engine:
    def __init__(self, folder: Path, network: Network, job: Job) -> None:
        tokenizer = load_tokenizer(folder, {"trust_remote_code": False}, eos_token_ids=network.stop_ids)
        job.check()
        self.chat = Chat(tokenizer)
        self._vocabulary = Vocabulary(tokenizer, self.chat, network.width)
        network.load(job.check)
        self.network = network
        self.snapshots = Snapshots(network)

    def generate(self, generation: Generation, context: int, job: Job) -> Completion:
        began = time.perf_counter()
        constrained = generation.schema is not None or generation.grammar is not None
        constraint = (
            Constraint(self._vocabulary, generation.schema, generation.grammar) if constrained else None
        )
        thinks = generation.sampling.thinking and self.chat.reasoning is not None
        # A word's token carries the space before it, so an opening that ended in one would derail the model.
        opening = generation.opening.rstrip(" ")
        prompt = self.chat.encode(generation.prompt, thinks, "" if thinks else opening)
        ending: list[int] = []
        if thinks and (reasoning := self.chat.reasoning):
            ending = self.chat.ids(reasoning.end + reasoning.after + opening)
        sent = len(prompt.ids) + len(ending)
        _check_fit(sent, generation.max_tokens, context)
        # Half of the room, since a schema's reply can run a little past `max_tokens`.
        thinking = min(THINKING_TOKENS, (context - sent - generation.max_tokens) // 2) if thinks else 0
        reply = len(ending) + thinking + generation.max_tokens
        state, kept = self.snapshots.resume(prompt, generation.prompt.owner, reply, job.check)
        sequence = _Sequence(self.network, state, prompt.ids, context, job)
        sampler = Sampler(generation.sampling, generation.seed)
        if thinks:
            self._think(sequence, sampler, thinking, ending[0])
            sequence.waiting += ending
        text, cut_short = self._reply(sequence, sampler, constraint, generation, job)
        usage = Usage(sent, sent - kept, len(sequence) - sent, time.perf_counter() - began)
        return Completion(text, cut_short, usage)

    def score(self, prompt: Prompt, options: Sequence[str], context: int, job: Job) -> Scores:
        began = time.perf_counter()
        encoded = self.chat.encode(prompt)
        wholes = [self.chat.encode(prompt, opening=option).ids for option in options]
        # An option can merge with the prompt's last token, which is then scored with every option.
        columns = zip(encoded.ids, *wholes, strict=False)
        stem = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
        longest = max(map(len, wholes), default=len(stem)) - len(stem)
        _check_fit(len(stem), longest, context)
        state, kept = self.snapshots.resume(replace(encoded, ids=stem), prompt.owner, longest, job.check)
        first = self.network.next_logits(state, stem[len(state.ids) :], job.check)
        logprobs = []
        for whole in wholes:
            ids = whole[len(stem) :]
            rows = [first, *self.network.all_logits(state.copy(), ids[:-1], job.check)]
            logprobs.append(sum((_logprob(row, token) for row, token in zip(rows, ids, strict=False)), 0.0))
        return Scores(tuple(logprobs), Usage(len(stem), len(stem) - kept, 0, time.perf_counter() - began))

    def _think(self, sequence: _Sequence, sampler: Sampler, most: int, end: int) -> None:
        allowed = self._vocabulary.speakable.copy()
        allowed[end] = True
        for _ in range(most):
            token = sampler.draw(sequence.logits(), allowed)
            if token == end or token in self._vocabulary.stops:
                return
            sequence.waiting.append(token)

    def _reply(
        self,
        sequence: _Sequence,
        sampler: Sampler,
        constraint: Constraint | None,
        generation: Generation,
        job: Job,
    ) -> tuple[str, bool]:
        vocabulary, is_json = self._vocabulary, generation.schema is not None
        characters = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        spaced = not constraint and generation.opening[-1:] in ("", " ")
        limit = len(sequence) + generation.max_tokens
        text, cut_short = "", False
        # The penalty falls only on the text being written. On the prompt, or on a JSON reply's reason,
        # it would turn the model away from the very names that it has just weighed.
        said: list[int] = []
        while not (constraint and constraint.finished):
            overrun = len(sequence) - limit
            if overrun >= 0 and not is_json:
                return text, True
            tokens = constraint.forced() if constraint else []
            if constraint and not tokens and overrun >= 0:
                tokens = constraint.closing(everything=overrun >= _CHOOSING_TOKENS)
                cut_short = cut_short or bool(tokens)
            if not tokens:
                allowed = constraint.allowed() if constraint else vocabulary.speakable
                tokens = [sampler.draw(sequence.logits(), allowed, said)]
            before = text
            for token in tokens:
                if token in vocabulary.stops:
                    return text, cut_short
                spelling = vocabulary.spelling(token)
                if constraint:
                    constraint.take(token)
                said = [] if constraint and (b'"' in spelling or not is_json) else [*said, token]
                sequence.waiting.append(token)
                text += characters.decode(spelling)
            text = text.lstrip() if spaced else text
            if text != before:
                job.report(text)
                if not is_json and generation.enough and generation.enough(text):
                    break
        return text, cut_short


@contextmanager
def loading(name: str, folder: Path) -> Iterator[None]:
    """The libraries raise errors of every class for files that they cannot use."""
    try:
        yield
    except WolfdeskError:
        raise
    except Exception as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).strip()
        cause = cause.partition("\n")[0][:200].rstrip(".: ")
        raise WolfdeskError(
            f"Cannot load {name} from {folder}: {cause}. "
            "Choose a chat model that mlx-lm supports, or fetch this one again if its files are damaged."
        ) from error


def _logprob(logits: Logits, token: int) -> float:
    shifted = logits - logits.max()
    return float(shifted[token] - np.log(np.exp(shifted).sum()))


def _check_fit(prompt: int, reply: int, context: int) -> None:
    if prompt + reply > context:
        raise ContextOverflowError(
            f"A prompt of {prompt:,} tokens and a reply of {reply:,} do not fit in the model's context of "
            f"{context:,}. Use a shorter memory, fewer rounds or a model with a longer context."
        )
