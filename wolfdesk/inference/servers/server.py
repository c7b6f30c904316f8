"""The backend for a model on a server. It retries a temporary failure, and explains a lasting one."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import TypeVar

from wolfdesk.errors import Message, WolfdeskError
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
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.servers import failures, keys, tokens
from wolfdesk.inference.servers.api import (
    Api,
    Capacity,
    ChatRequest,
    EmptyReplyError,
    ServerError,
    ServerInfo,
    ServerTimeoutError,
    UnreachableError,
)
from wolfdesk.inference.servers.parameters import ParameterFallback
from wolfdesk.inference.servers.reply import ServerReply
from wolfdesk.inference.servers.slots import Slots
from wolfdesk.paths import ASSETS
from wolfdesk.unknown_context import UNKNOWN_CONTEXT

Result = TypeVar("Result")
PAUSES: tuple[float, ...] = (1, 2, 4, 8, 16)
"""Seconds before each retry, unless the server asks for longer."""
MOST_TIMEOUTS = 3
_LISTING_SECONDS = 10
_EMPTY_REPLIES = 3
_FIRST_PROMPT = "{sample}\nThat was a sample for counting tokens. Say OK."
"""The sample is Japanese, whose token counts differ most among models. Its count calibrates the estimate."""
_FIRST_TOKENS = 16
_SCHEMA_TOKENS = 512
"""Extra tokens for a JSON reply, since a server, unlike the MLX engine, cannot close it at the limit."""
_REASONING_TOKENS = 4096
"""Extra tokens for reasoning, since a server cannot be told to stop reasoning."""
_SEED_LIMIT = 2**31


async def connect(entry: Entry, given: keys.Key | None = None) -> tuple["ServerBackend", ServerInfo]:
    """Connect, and check the address, key and model with a short request. `given` replaces the stored key."""

    def prepare() -> ServerBackend:
        key = given or keys.find(entry)
        if entry.backend == "ollama":
            from wolfdesk.inference.servers.ollama_api import OllamaApi

            return ServerBackend(entry, key, OllamaApi(entry, key))
        from wolfdesk.inference.servers.openai_api import OpenAiApi

        return ServerBackend(entry, key, OpenAiApi(entry, key))

    # The imports take a second, and the keychain may wait for the user.
    server = await asyncio.to_thread(prepare)
    return server, await server.check()


class ServerBackend:
    def __init__(self, entry: Entry, key: keys.Key, api: Api) -> None:
        self._entry, self._key, self._api = entry, key, api
        self._info = ServerInfo(context=0)
        self._refused: frozenset[str] = frozenset()
        self._capacity = Capacity()
        self._slots = Slots()
        self._tokens = tokens.Estimator()
        self._reasons_unasked = False
        self._longest_reasoning = 0
        """The most tokens of any reply that reasoned."""
        self._answered_at_once = False
        """Whether the first reply ended by itself, with no reasoning."""
        self._checked_for_reasoning = False

    @property
    def context(self) -> int:
        return self._info.context

    async def check(self) -> ServerInfo:
        """Learn the server's context and slots and how it counts tokens. Call it before any request."""
        self._info = await self._look_up(self._api.info)
        sample = (ASSETS / "token_sample.txt").read_text(encoding="utf-8")
        request = ChatRequest(_FIRST_PROMPT.format(sample=sample), Sampling(), 0, _FIRST_TOKENS, self.context)
        reply = ServerReply(self._key)
        await self._ask(request, reply)
        self._answered_at_once = not reply.end()[1] and not reply.reasoned
        self._capacity = await self._look_up(self._api.capacity)
        self._slots = Slots(self._capacity.slots)
        self._info = replace(self._info, context=min(self.context, self._capacity.context))
        revision, quantization = self._info.revision or "", self._info.quantization
        return replace(
            self._info,
            revision=failures.quoted(revision, self._key) or None,
            quantization=failures.quoted(quantization, self._key),
        )

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        """Generate a reply. An empty reply is retried with another seed, up to three attempts in all."""
        if generation.grammar is not None:
            raise WolfdeskError("servers.no_grammar", name=self._entry.name)
        schema, sampling = generation.schema, generation.sampling
        if schema:
            # A server's penalty also counts the prompt, and so would penalise the names to choose from.
            sampling = replace(sampling, repetition_penalty=1.0)
        room = self._room(generation.prompt, generation.max_tokens)
        seed, answer_tokens = generation.seed, generation.max_tokens + _SCHEMA_TOKENS * bool(schema)
        reply, spent = ServerReply(self._key, on_text, None if schema else generation.enough), Usage()
        empty = 0
        while empty < _EMPTY_REPLIES:
            reasons = reply.may_reason = sampling.thinking or self._reasons_unasked
            most = min(answer_tokens + _REASONING_TOKENS * reasons, room)
            request = ChatRequest(
                generation.prompt.text, sampling, (seed + empty) % _SEED_LIMIT, most, self.context, schema
            )
            spent += await self._ask(request, reply)
            text, cut_short = reply.end()
            if reply.reasoned or (cut_short and not text):
                self._reasons_unasked |= not sampling.thinking
                self._longest_reasoning = max(self._longest_reasoning, reply.generated or reply.chunks)
                if cut_short and not reasons:
                    continue
            elif not reasons and text and self._may_be_reasoning(reply):
                longer = replace(request, max_tokens=min(answer_tokens + _REASONING_TOKENS, room))
                text, cut_short, usage = await self._read_to_the_end(longer, text, cut_short)
                spent += usage
                if not (text or self._reasons_unasked):
                    return Completion("", True, spent, self._unapplied(sampling))
            if text.strip():
                return Completion(text, cut_short, spent, self._unapplied(sampling))
            if not cut_short and reply.reasoned and schema:
                # LM Studio can return a JSON reply in the reasoning field, so retry without the schema.
                self._refused |= {"schema"}
                schema = None
            elif cut_short and most == room:
                raise ContextOverflowError(
                    "servers.reasoning_filled_context", name=self._entry.name, context=self.context
                )
            else:
                empty += 1
        if cut_short:
            raise WolfdeskError("servers.only_reasoning", name=self._entry.name, most=most)
        raise failures.explained(EmptyReplyError(None, reply.finish or ""), self._entry, self._key, ())

    async def score(self, prompt: Prompt, options: Sequence[str]) -> Scores:
        """Score each option by its first token, among the likeliest that the server lists."""
        self._room(prompt, 1)
        reply = ServerReply(self._key)
        request = ChatRequest(prompt.text, Sampling(1.0, 1.0), 0, 1, self.context, logprobs=True)
        usage = await self._ask(request, reply)
        ranked = sorted(reply.candidates, key=lambda each: -each.logprob)
        starts = [
            next((c for c in ranked if c.token.strip() and option.strip().startswith(c.token.strip())), None)
            for option in options
        ]
        listed = [start.token for start in starts if start]
        if not ranked:
            raise ScoresUnavailableError("servers.no_logprobs", name=self._entry.name)
        if not listed or len(set(listed)) < len(listed):
            raise ScoresUnavailableError("servers.options_start_alike", name=self._entry.name)
        return Scores(tuple((start or ranked[-1]).logprob for start in starts), usage)

    async def ping(self) -> None:
        """Asks for one token, and raises if the server fails as it would for any request."""
        await self._ask(ChatRequest("Say OK.", Sampling(), 0, 1, self.context), ServerReply(self._key))

    def count(self, prompt: Prompt) -> int:
        """A high estimate of the prompt's tokens, plus 1.5 times the longest reasoning so far."""
        reasoning = min(self._longest_reasoning * 3 // 2, _REASONING_TOKENS, self.context // 2)
        return self._tokens.high(prompt.text) + reasoning

    def defuse(self, text: str) -> str:
        return tokens.defuse(text)

    def release(self, owner: str) -> None:
        """A server keeps and frees its own caches."""

    def _room(self, prompt: Prompt, reply_tokens: int) -> int:
        """The tokens left after the prompt. Raises on overflow, since some servers truncate silently."""
        count = tokens.TEMPLATE + self._tokens.likely(prompt.text)
        if count + reply_tokens > self.context:
            raise ContextOverflowError(
                "servers.context_overflow",
                count=count,
                reply=reply_tokens,
                name=self._entry.name,
                context=self.context,
            )
        return self.context - count

    def _may_be_reasoning(self, reply: ServerReply) -> bool:
        """Whether an unfinished reply might be reasoning that was cut off before its closing tag."""
        is_unfinished = reply.finish == "length" or (reply.had_enough and not self._answered_at_once)
        return is_unfinished and not self._checked_for_reasoning

    async def _read_to_the_end(
        self, longer: ChatRequest, text: str, cut_short: bool
    ) -> tuple[str, bool, Usage]:
        """Ask again with a higher token limit, to learn whether `text` was reasoning. If not, keep it."""
        whole = ServerReply(self._key)
        usage = await self._ask(longer, whole)
        said, unfinished = whole.end()
        if whole.reasoned:
            self._reasons_unasked = True
            self._longest_reasoning = max(self._longest_reasoning, usage.generated)
            return said, unfinished, usage
        if unfinished and len(said) > len(text):
            return "", True, usage
        self._checked_for_reasoning = True
        return text, cut_short, usage

    def _unapplied(self, sampling: Sampling) -> tuple[str, ...]:
        refused = self._refused
        unapplied = {
            "temperature": "temperature" in refused,
            "top_p": "top_p" in refused,
            "repetition_penalty": "repetition_penalty" in refused and sampling.repetition_penalty != 1,
            "seed": "seed" in refused,
            "thinking": (
                bool(refused & {"thinking", "reasoning_effort"}) and not self._longest_reasoning
                if sampling.thinking
                else self._reasons_unasked
            ),
        }
        return tuple(name for name, holds in unapplied.items() if holds)

    async def _look_up(self, ask: Callable[[], Awaitable[Result]]) -> Result:
        async def attempt() -> Result:
            seconds = min(_LISTING_SECONDS, self._entry.timeout)
            try:
                async with asyncio.timeout(seconds):
                    return await ask()
            except TimeoutError:
                raise ServerTimeoutError(None, f"{seconds:g}") from None

        return await self._with_retries(attempt)

    async def _ask(self, request: ChatRequest, reply: ServerReply) -> Usage:
        try:
            async with self._slots.take(self._tokens.high(request.text) + request.max_tokens):
                return await self._send(request, reply)
        except ContextOverflowError:
            if self._slots.count == 1:
                raise
        # By default llama-server's slots share one context, which it reveals only by failing.
        self._slots.shared_tokens = self._capacity.context
        async with self._slots.take(self._capacity.context):
            return await self._send(request, reply)

    async def _send(self, request: ChatRequest, reply: ServerReply) -> Usage:
        fallback = ParameterFallback(self._api.optional, self._refused, request)

        async def attempt() -> tuple[float, float]:
            while True:
                began = time.perf_counter()
                try:
                    await self._read(request, fallback.without, reply)
                    return began, time.perf_counter()
                except ServerError as error:
                    if not fallback.concede(error):
                        raise

        began, ended = await self._with_retries(attempt)
        self._refused |= fallback.without
        if self.context == UNKNOWN_CONTEXT and self._tokens.was_cut(request.text, reply.prompt):
            raise ContextOverflowError("servers.prompt_cut", name=self._entry.name, prompt=reply.prompt)
        self._tokens.learn(request.text, reply.prompt)
        prompt = reply.prompt or self._tokens.likely(request.text)
        generated = reply.generated or reply.chunks
        # A reply in one chunk does not show when its writing began, so it is timed from the request.
        first = reply.first if reply.first and reply.chunks > 1 else began
        return Usage(prompt, max(0, prompt - reply.cached), generated, ended - began, ended - first)

    async def _read(self, request: ChatRequest, without: frozenset[str], reply: ServerReply) -> None:
        reply.begin(request.max_tokens)
        seconds, clock = self._entry.timeout, asyncio.get_running_loop().time
        try:
            # Closing the connection is what stops the server's work.
            async with (
                asyncio.timeout(seconds) as timeout,
                aclosing(self._api.ask(request, without)) as chunks,
            ):
                async for chunk in chunks:
                    if not reply.take(chunk):
                        return
                    if chunk.text or chunk.reasoning:
                        timeout.reschedule(clock() + seconds)
        except TimeoutError:
            if not reply.finish:
                raise ServerTimeoutError(None, f"{seconds:g}") from None
        except ServerError:
            if not reply.finish:
                raise
        if not reply.finish:
            raise ServerError(None, Message("servers.reply_broke_off"))

    async def _with_retries(self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        pauses, timeouts = iter(PAUSES), 0
        while True:
            try:
                return await attempt()
            except ServerError as error:
                failure = error
            timeouts += isinstance(failure, ServerTimeoutError)
            # While first connecting (the context is still 0), an unreachable server is not retried.
            absent = isinstance(failure, UnreachableError) and not self.context
            pause = next(pauses, None)
            if pause is None or absent or timeouts == MOST_TIMEOUTS or not failures.is_transient(failure):
                # Raised outside the `except`, so that no traceback shows the server's text.
                raise failures.explained(failure, self._entry, self._key, self._info.names)
            await asyncio.sleep(max(pause, failure.wait or 0))
