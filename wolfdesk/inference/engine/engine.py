"""Generating and scoring with one loaded model, as steps for its scheduler. Runs on the inference thread."""

import codecs
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Completion, ContextOverflowError, Generation, Prompt, Scores, Usage
from wolfdesk.inference.engine.batching import BatchingNetwork, Feed
from wolfdesk.inference.engine.chat_template import Chat, in_common
from wolfdesk.inference.engine.constraint import Constraint, Vocabulary
from wolfdesk.inference.engine.network import CacheState, Logits
from wolfdesk.inference.engine.runtime import load_tokenizer, mx
from wolfdesk.inference.engine.sampling import Sampler
from wolfdesk.inference.engine.scheduler import Request, Scheduler, Steps
from wolfdesk.inference.engine.snapshots import Snapshots
from wolfdesk.inference.engine.switches import Switches
from wolfdesk.inference.engine.thread import InferenceJob
from wolfdesk.inference.models.folder import cause_of

THINKING_TOKENS = 1024
"""The longest reasoning block. It does not count towards `max_tokens`."""
_CHOOSING_TOKENS = 96
"""How far past `max_tokens` a schema's remaining choices may run before arrays and numbers are closed."""
_MOST_BRANCHES = 8
"""The most options that are scored side by side, each on its own copy of the state."""


class _Sequence:
    """A state, and the tokens that wait for its next forward pass."""

    def __init__(self, state: CacheState, ids: Sequence[int], context: int) -> None:
        self._state, self._context = state, context
        self.waiting = list(ids[len(state.ids) :])

    def __len__(self) -> int:
        return len(self._state.ids) + len(self.waiting)

    def logits(self) -> Steps[Logits]:
        _check_fit(len(self), 1, self._context)
        feed, self.waiting = Feed(self._state, self.waiting, wanted=1), []
        yield [feed]
        return feed.logits[0]


class Engine:
    """One loaded model. Its methods only queue requests, which the scheduler then runs."""

    def __init__(self, folder: Path, network: BatchingNetwork, job: InferenceJob) -> None:
        tokenizer = load_tokenizer(folder, {"trust_remote_code": False}, eos_token_ids=network.stop_ids)
        job.check()
        self.chat = Chat(tokenizer)
        self._vocabulary = Vocabulary(tokenizer, self.chat, network.width)
        network.load(job.check)
        self.network = network
        self.snapshots = Snapshots(network)
        self.scheduler = Scheduler(network, self.snapshots)

    def generate(self, generation: Generation, context: int, switches: Switches, job: InferenceJob) -> None:
        constrained = generation.schema is not None or generation.grammar is not None
        constraint = Constraint(self._vocabulary, generation) if constrained else None
        thinks = generation.sampling.thinking and self.chat.reasoning is not None
        # A word's token includes the space before it, so a trailing space would make the reply unnatural.
        opening = generation.opening.rstrip(" ")
        prompt = self.chat.encode(generation.prompt, thinks, "" if thinks else opening)
        ending: list[int] = []
        if thinks and (reasoning := self.chat.reasoning):
            ending = self.chat.ids(reasoning.end + reasoning.after + opening)
        sent = len(prompt.ids) + len(ending)
        _check_fit(sent, generation.max_tokens, context)
        # Thinking gets half of the spare context, since a JSON reply can run a little past `max_tokens`.
        thinking = min(THINKING_TOKENS, (context - sent - generation.max_tokens) // 2) if thinks else 0
        reply_tokens = len(ending) + thinking + generation.max_tokens

        def answer(state: CacheState, _: int) -> Steps[Completion]:
            sequence = _Sequence(state, prompt.ids, context)
            sampler = Sampler(generation.sampling, generation.seed)
            if thinks:
                yield from self._think(sequence, sampler, thinking, ending[0])
                sequence.waiting += ending
            text, cut_short = yield from self._reply(sequence, sampler, constraint, generation, job)
            return Completion(text, cut_short, Usage(sent, sent, len(sequence) - sent))

        owner = self._owner(generation.prompt.owner, thinks)
        self.scheduler.add(Request(job, switches, prompt, owner, reply_tokens, answer))

    def score(
        self, prompt: Prompt, options: Sequence[str], context: int, switches: Switches, job: InferenceJob
    ) -> None:
        encoded = self.chat.encode(prompt)
        with_options = self.chat.answered(prompt, encoded.ids, options)
        # An option can merge with the prompt's last token, which is then scored with every option.
        stem = in_common([encoded.ids, *with_options])
        option_ids = [tuple(ids[len(stem) :]) for ids in with_options]
        longest = max(map(len, option_ids), default=0)
        _check_fit(len(stem), longest, context)
        # An option's last token is never fed to the model, so a one-token option needs no second pass.
        branches = list(dict.fromkeys(ids[:-1] for ids in option_ids if len(ids) > 1))

        def answer(state: CacheState, copies: int) -> Steps[Scores]:
            first = yield from _Sequence(state, stem, context).logits()
            logprobs = _logprobs(first, [ids[0] for ids in option_ids if ids])
            totals = [logprobs[ids[0]] if ids else 0.0 for ids in option_ids]
            for start in range(0, len(branches), copies or 1):
                feeds = {b: Feed(state.copy(), list(b), len(b)) for b in branches[start : start + copies]}
                yield list(feeds.values())
                for at, ids in enumerate(option_ids):
                    if feed := feeds.get(ids[:-1]):
                        pairs = zip(feed.logits, ids[1:], strict=True)
                        totals[at] += sum(_logprobs(row, [token])[token] for row, token in pairs)
            return Scores(tuple(totals), Usage(len(stem), len(stem)))

        asked, copies = replace(encoded, ids=stem), min(len(branches), _MOST_BRANCHES)
        self.scheduler.add(Request(job, switches, asked, prompt.owner, longest, answer, copies))

    def prefetch(self, prompt: Prompt, thinking: bool, context: int, job: InferenceJob) -> None:
        encoded = self.chat.encode(prompt, thinking)
        _check_fit(len(encoded.ids), 0, context)
        self.scheduler.add_idle(job, encoded, self._owner(prompt.owner, thinking))

    def expect(self, owner: str, turns: int) -> None:
        for thinking in (False, True):
            self.snapshots.expect(self._owner(owner, thinking), turns)

    def release(self, owner: str) -> None:
        for thinking in (False, True):
            self.snapshots.release(self._owner(owner, thinking))
        if not self.snapshots.owners:
            # No game is using the model, so release the buffers that MLX keeps for reuse.
            mx.clear_cache()

    def _owner(self, owner: str, thinking: bool) -> str:
        """The key of an owner's state. Thinking has its own key if it changes how the prompt begins."""
        return f"{owner}\0thinking" if thinking and self.chat.thinks_apart else owner

    def _think(self, sequence: _Sequence, sampler: Sampler, max_tokens: int, end: int) -> Steps[None]:
        allowed = self._vocabulary.speakable.copy()
        allowed[end] = True
        for _ in range(max_tokens):
            token = sampler.draw((yield from sequence.logits()), allowed)
            if token == end or token in self._vocabulary.stops:
                return
            sequence.waiting.append(token)

    def _reply(
        self,
        sequence: _Sequence,
        sampler: Sampler,
        constraint: Constraint | None,
        generation: Generation,
        job: InferenceJob,
    ) -> Steps[tuple[str, bool]]:
        vocabulary, is_json = self._vocabulary, generation.schema is not None
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        strip_start = not constraint and generation.opening[-1:] in ("", " ")
        limit = len(sequence) + generation.max_tokens
        text, cut_short = "", False
        # The repetition penalty counts only the text being written. If it counted the prompt, or a JSON
        # reply's earlier fields, it would steer the model away from the names that it is choosing among.
        said: list[int] = []
        speakable = vocabulary.speakable
        if generation.endless:
            speakable = speakable & ~np.isin(np.arange(len(speakable)), list(vocabulary.stops))
        while not (constraint and constraint.finished):
            overrun = len(sequence) - limit
            if overrun >= 0 and not is_json:
                return text, True
            tokens = constraint.forced() if constraint else []
            if constraint and not tokens and overrun >= 0:
                tokens = constraint.closing(everything=overrun >= _CHOOSING_TOKENS)
                cut_short = cut_short or bool(tokens)
            if not tokens:
                allowed = constraint.allowed() if constraint else speakable
                tokens = [sampler.draw((yield from sequence.logits()), allowed, said)]
            before = text
            for token in tokens:
                if token in vocabulary.stops:
                    return text, cut_short
                spelling = vocabulary.spelling(token)
                if constraint:
                    constraint.take(token)
                said = [] if constraint and (b'"' in spelling or not is_json) else [*said, token]
                sequence.waiting.append(token)
                text += decoder.decode(spelling)
            text = text.lstrip() if strip_start else text
            if text != before:
                job.report(text)
                if not is_json and generation.enough and generation.enough(text):
                    break
        return text, cut_short


@contextmanager
def loading(name: str, folder: Path) -> Iterator[None]:
    """Turn any library's error for unusable model files into one line for the user."""
    try:
        yield
    except WolfdeskError:
        raise
    except Exception as error:
        raise WolfdeskError("engine.cannot_load", name=name, folder=folder, cause=cause_of(error)) from error


def _logprobs(logits: Logits, tokens: Sequence[int]) -> dict[int, float]:
    shifted = logits - logits.max()
    total = np.log(np.exp(shifted).sum())
    return {token: float(shifted[token] - total) for token in tokens}


def _check_fit(prompt_tokens: int, reply_tokens: int, context: int) -> None:
    if prompt_tokens + reply_tokens > context:
        raise ContextOverflowError(
            "engine.context_overflow", prompt=prompt_tokens, reply=reply_tokens, context=context
        )
