"""A server as a baseline, set up to be fastest: concurrent requests, with no seed and no schema."""

import asyncio
import secrets
from collections.abc import Callable, Collection
from contextlib import aclosing
from typing import Any

from wolfdesk.errors import Message
from wolfdesk.inference.backend import Completion, Generation, Sampling, Usage
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.servers import failures, keys
from wolfdesk.inference.servers.api import Api, ChatRequest, ServerError, ServerTimeoutError
from wolfdesk.inference.servers.ollama_api import OllamaApi
from wolfdesk.inference.servers.openai_api import OpenAiApi
from wolfdesk.inference.servers.parameters import ParameterFallback
from wolfdesk.inference.servers.server import connect


class _NoEarlyStopApi(OpenAiApi):
    """Asks the server not to stop early: llama-server and vLLM in one way, mlx_lm.server in another.

    Ollama has no such setting, so the report warns when a server's count of tokens differs.
    """

    def __init__(self, entry: Entry, key: keys.Key, stops: Collection[int]) -> None:
        super().__init__(entry, key)
        self._extras = {"ignore_eos": True, "logit_bias": {str(stop): -100 for stop in stops}}
        self.optional = {name: name for name in self._extras} | self.optional

    def _body(self, request: ChatRequest, without: frozenset[str]) -> dict[str, Any]:
        extras = {name: value for name, value in self._extras.items() if name not in without}
        # mlx_lm.server does not batch a request that has a seed.
        return super()._body(request, without | {"seed"}) | extras


class ServerBaseline:
    def __init__(self, entry: Entry, stops: Collection[int]) -> None:
        self._entry, self._key = entry, keys.find(entry)
        self._api: Api = (
            OllamaApi(entry, self._key)
            if entry.backend == "ollama"
            else _NoEarlyStopApi(entry, self._key, stops)
        )
        self._refused: frozenset[str] = frozenset()
        self._context = 0
        self._prompt_prefix = f"{secrets.token_hex(3)}\n"
        """A random prefix for every prompt, so that the server cannot reuse an earlier run's cache."""
        self.quantization = ""
        self.tells_cached = False

    async def reach(self) -> None:
        """Makes the server load its model, and finds out which request parameters it rejects."""
        server, offer = await connect(self._entry)
        self._context, self.quantization = server.context, offer.quantization
        await self._ask(ChatRequest("Say OK.", Sampling(), 0, 2, self._context), lambda _: None)

    async def generate(self, call: Generation, on_text: Callable[[str], None]) -> Completion:
        text = self._prompt_prefix + call.prompt.text
        request = ChatRequest(text, call.sampling, call.seed % 2**31, call.max_tokens, self._context)
        return Completion("", False, await self._ask(request, on_text))

    async def _ask(self, request: ChatRequest, on_text: Callable[[str], None]) -> Usage:
        fallback = ParameterFallback(self._api.optional, self._refused, request)
        while True:
            try:
                usage = await self._read(request, fallback.without, on_text)
            except ServerError as error:
                if fallback.concede(error):
                    continue
                failure = error
                break
            self._refused |= fallback.without
            return usage
        # Outside the `except`, so that no traceback can show what the server said.
        raise failures.explained(failure, self._entry, self._key, ())

    async def _read(
        self, request: ChatRequest, without: frozenset[str], on_text: Callable[[str], None]
    ) -> Usage:
        prompt = cached = generated = pieces = 0
        timeout_seconds, clock, finished = self._entry.timeout, asyncio.get_running_loop().time, False
        try:
            async with (
                asyncio.timeout(timeout_seconds) as idle_timeout,
                aclosing(self._api.ask(request, without)) as reply,
            ):
                async for piece in reply:
                    if piece.text or piece.reasoning:
                        idle_timeout.reschedule(clock() + timeout_seconds)
                        pieces += 1
                        on_text(piece.text)
                    prompt, generated = piece.prompt or prompt, piece.generated or generated
                    cached = piece.cached or cached
                    self.tells_cached |= piece.cached is not None
                    finished |= bool(piece.finish)
        except TimeoutError:
            raise ServerTimeoutError(None, f"{timeout_seconds:g}") from None
        if not finished:
            raise ServerError(None, Message("servers.reply_broke_off"))
        return Usage(prompt, prompt - cached, generated or pieces)
