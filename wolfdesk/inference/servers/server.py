"""A model on a server, as a backend: patient with a passing failure, and plain about a lasting one."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import TypeVar

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import (
    Completion,
    ContextOverflowError,
    Generation,
    Prompt,
    Sampling,
    Scores,
    ScoresUnavailableError,
    Usage,
)
from wolfdesk.inference.catalogue import Entry
from wolfdesk.inference.servers import failures, keys, tokens
from wolfdesk.inference.servers.api import Api, Offer, Question, ServerError, SilenceError, UnreachableError
from wolfdesk.inference.servers.parameters import Bargain
from wolfdesk.inference.servers.reply import Reply

Result = TypeVar("Result")
PAUSES: tuple[float, ...] = (1, 2, 4, 8, 16)
"""Seconds before each further attempt, unless the server asks for longer."""
MOST_SILENCES = 3
_LISTING_SECONDS = 10
_TRIAL = "Say OK."
_TRIAL_TOKENS = 16
_FORM_TOKENS = 512
"""More for a reply under a schema, which a server cannot close at the limit as MLX does."""
_REASONING_TOKENS = 4096
"""Nor can it be made to stop thinking."""
_SEEDS = 2**31


async def connect(entry: Entry, given: keys.Key | None = None) -> tuple["Server", Offer]:
    """Checks the address, the key and the model, by asking for a few tokens.

    A key that is `given` is tried in place of the one that is kept.
    """

    def prepare() -> Server:
        key = given or keys.find(entry)
        if entry.backend == "ollama":
            from wolfdesk.inference.servers.ollama_api import OllamaApi

            return Server(entry, key, OllamaApi(entry, key))
        from wolfdesk.inference.servers.openai_api import OpenAiApi

        return Server(entry, key, OpenAiApi(entry, key))

    # The imports take a second, and the keychain may wait for the user.
    server = await asyncio.to_thread(prepare)
    return server, await server.check()


class Server:
    def __init__(self, entry: Entry, key: keys.Key, api: Api) -> None:
        self._entry, self._key, self._api = entry, key, api
        self._offer = Offer(context=0)
        self._refused: frozenset[str] = frozenset()
        self._reasons_unasked = False
        self._tokens_per_estimate = 1.0
        # One request at a time, or a wait in the server's queue would pass for silence.
        self._turn = asyncio.Lock()

    @property
    def context(self) -> int:
        return self._offer.context

    async def check(self) -> Offer:
        async def offer() -> Offer:
            seconds = min(_LISTING_SECONDS, self._entry.timeout)
            try:
                async with asyncio.timeout(seconds):
                    return await self._api.offer()
            except TimeoutError:
                raise SilenceError(None, f"{seconds:g}") from None

        self._offer = await self._patiently(offer)
        await self._ask(Question(_TRIAL, Sampling(), 0, _TRIAL_TOKENS, self.context), Reply(self._key))
        revision, quantization = self._offer.revision or "", self._offer.quantization
        return replace(
            self._offer,
            revision=failures.quoted(revision, self._key) or None,
            quantization=failures.quoted(quantization, self._key),
        )

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        if generation.grammar is not None:
            raise WolfdeskError(
                f"{self._entry.name} is on a server, which cannot be held to a grammar. Use an MLX model."
            )
        schema, sampling = generation.schema, generation.sampling
        if schema:
            # A server's penalty falls on the prompt too, and so on the very names to choose from.
            sampling = replace(sampling, repetition_penalty=1.0)
        room = self._room(generation.prompt, generation.max_tokens)
        reply, spent = Reply(self._key, on_text, None if schema else generation.enough), Usage()
        while True:
            reasons = sampling.thinking or self._reasons_unasked
            most = generation.max_tokens + _FORM_TOKENS * bool(schema) + _REASONING_TOKENS * reasons
            seed = generation.seed % _SEEDS
            question = Question(generation.prompt.text, sampling, seed, min(most, room), self.context, schema)
            spent += await self._ask(question, reply)
            text, cut_short = reply.end()
            if not text and cut_short and not reasons:
                self._reasons_unasked = True
            elif not text and not cut_short and reply.reasoned and schema:
                # LM Studio can file a reply under a schema as reasoning, which is never read.
                self._refused |= {"schema"}
                schema = None
            else:
                return Completion(text, cut_short, spent)

    async def score(self, prompt: Prompt, options: Sequence[str]) -> Scores:
        self._room(prompt, 1)
        reply = Reply(self._key)
        question = Question(prompt.text, Sampling(1.0, 1.0), 0, 1, self.context, logprobs=True)
        usage = await self._ask(question, reply)
        ranked = sorted(reply.candidates, key=lambda each: -each.logprob)
        starts = [
            next((c for c in ranked if c.token.strip() and option.strip().startswith(c.token.strip())), None)
            for option in options
        ]
        listed = [start.token for start in starts if start]
        if not ranked:
            why = "its server gives no log-probabilities"
        elif not listed or len(set(listed)) < len(listed):
            why = "its server reports only a reply's first token, which does not tell the options apart"
        else:
            return Scores(tuple((start or ranked[-1]).logprob for start in starts), usage)
        raise ScoresUnavailableError(
            f"Scores from {self._entry.name} are unavailable: {why}. Use an MLX model."
        )

    def count(self, prompt: Prompt) -> int:
        return tokens.TEMPLATE + tokens.at_most(prompt.text)

    def defuse(self, text: str) -> str:
        return tokens.defuse(text)

    def release(self, owner: str) -> None:
        """A server keeps and frees its own caches."""

    def _room(self, prompt: Prompt, reply: int) -> int:
        """The tokens left after the prompt. Checked here, because some servers would cut it in silence."""
        count = self.count(prompt)
        if count + reply > self.context:
            raise ContextOverflowError(
                f"A prompt of up to {count:,} tokens and a reply of {reply:,} may not fit in the context of "
                f"{self._entry.name}, {self.context:,}. Raise its context in models.toml, and on the server."
            )
        return self.context - count

    async def _ask(self, question: Question, reply: Reply) -> Usage:
        async with self._turn:
            bargain = Bargain(self._api.optional, self._refused, question)

            async def attempt() -> tuple[float, float]:
                while True:
                    began = time.perf_counter()
                    try:
                        await self._read(question, bargain.without, reply)
                        return began, time.perf_counter()
                    except ServerError as error:
                        if not bargain.concede(error):
                            raise

            began, ended = await self._patiently(attempt)
            self._refused |= bargain.without
        estimate = tokens.at_most(question.text)
        if reply.prompt and question.text != _TRIAL:
            self._tokens_per_estimate = reply.prompt / max(1, estimate)
        prompt = reply.prompt or round(estimate * self._tokens_per_estimate)
        generated = reply.generated or reply.pieces
        # A reply that comes in one piece was written before it came, and does not tell when that began.
        first = reply.first if reply.first and reply.pieces > 1 else began
        return Usage(prompt, max(0, prompt - reply.cached), generated, ended - began, ended - first)

    async def _read(self, question: Question, without: frozenset[str], reply: Reply) -> None:
        reply.begin(question.max_tokens)
        seconds, clock = self._entry.timeout, asyncio.get_running_loop().time
        try:
            # Closing the connection is what stops the server's work.
            async with (
                asyncio.timeout(seconds) as silence,
                aclosing(self._api.ask(question, without)) as pieces,
            ):
                async for piece in pieces:
                    if not reply.take(piece):
                        return
                    if piece.text or piece.reasoning:
                        silence.reschedule(clock() + seconds)
        except TimeoutError:
            if not reply.finish:
                raise SilenceError(None, f"{seconds:g}") from None
        except ServerError:
            if not reply.finish:
                raise
        if not reply.finish:
            raise ServerError(None, "the reply broke off")

    async def _patiently(self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        pauses, silences = iter(PAUSES), 0
        while True:
            try:
                return await attempt()
            except ServerError as error:
                failure = error
            silences += isinstance(failure, SilenceError)
            # Before a game, a server that is not there is not waited for.
            absent = isinstance(failure, UnreachableError) and not self.context
            pause = next(pauses, None)
            if pause is None or absent or silences == MOST_SILENCES or not failures.may_pass(failure):
                # Outside the `except`, so that no traceback can show what the server said.
                raise failures.explained(failure, self._entry, self._key, self._offer.names)
            await asyncio.sleep(max(pause, failure.wait or 0))
