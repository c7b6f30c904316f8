"""Ollama's native API. Its OpenAI-style one cannot set the context, and silently drops old text."""

import os
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any, cast

import httpx

from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.servers import api
from wolfdesk.inference.servers.api import Capacity, ChatRequest, ReplyChunk, ServerInfo, TokenPosition
from wolfdesk.inference.servers.keys import Key

# The library builds a client as it is imported, and fails on a SOCKS proxy or an odd OLLAMA_HOST.
_ambient = [name for name in os.environ if name.upper().endswith(("_PROXY", "OLLAMA_HOST"))]
_hidden = {name: os.environ.pop(name) for name in _ambient}
try:
    import ollama
finally:
    os.environ.update(_hidden)

CONTEXT = 16_384
"""The default context. Ollama reserves memory for all of it, so the model's whole context is too much."""


class _OllamaChunk(ollama.ChatResponse):
    message: ollama.Message = ollama.Message(role="assistant")


class OllamaApi:
    def __init__(self, entry: Entry, key: Key) -> None:
        self._entry = entry
        self._settings = api.http_settings(entry.base_url, key, httpx.create_ssl_context)
        self.optional = {"logprobs": "logprobs", "thinking": "think", "schema": r"\bformat\b|schema|grammar"}

    async def info(self) -> ServerInfo:
        context, digests, quantization = self._entry.context or CONTEXT, {}, None
        with api.optional_endpoint():
            async with self._client() as client:
                digests = {each.model: each.digest for each in (await client.list()).models if each.model}
        with api.optional_endpoint():
            async with self._client() as client:
                shown = await client.show(self._entry.model)
                facts = shown.modelinfo or {}
                own = facts.get(f"{facts.get('general.architecture')}.context_length")
                context = min(context, int(own or context))
                quantization = shown.details.quantization_level if shown.details else None
        digest = digests.get(self._entry.model) or digests.get(f"{self._entry.model}:latest")
        return ServerInfo(context, tuple(digests), digest, quantization or "")

    async def capacity(self) -> Capacity:
        """No limits: each request sets the context, and Ollama does not report its slots."""
        return Capacity()

    async def ask(self, request: ChatRequest, without: frozenset[str]) -> AsyncGenerator[ReplyChunk]:
        sampling = request.sampling
        body: dict[str, Any] = {
            "model": self._entry.model,
            "messages": [{"role": "user", "content": request.text}],
            "stream": True,
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": request.context,
                "num_predict": request.max_tokens,
                "seed": request.seed,
                "temperature": sampling.temperature,
                "top_p": sampling.top_p,
                "repeat_penalty": sampling.repetition_penalty,
            },
        }
        if "thinking" not in without:
            body["think"] = sampling.thinking
        if request.schema and "schema" not in without:
            body["format"] = request.schema
        if request.logprobs and "logprobs" not in without:
            body |= {"logprobs": True, "top_logprobs": api.TOP_LOGPROBS}
        async with self._client() as client:
            # The client's `chat` has no way to pass `truncate`.
            chunks = await client._request(_OllamaChunk, "POST", "/api/chat", json=body, stream=True)
            async with aclosing(cast(AsyncGenerator[_OllamaChunk], chunks)) as stream:
                async for chunk in stream:
                    yield ReplyChunk(
                        text=chunk.message.content or "",
                        reasoning=chunk.message.thinking or "",
                        finish=(chunk.done_reason or "stop") if chunk.done else None,
                        prompt=chunk.prompt_eval_count,
                        generated=chunk.eval_count,
                        positions=[TokenPosition(**each.model_dump()) for each in chunk.logprobs or ()],
                    )

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[ollama.AsyncClient]:
        try:
            async with ollama.AsyncClient(self._entry.base_url, **self._settings) as client:
                yield client
        except ollama.ResponseError as error:
            raise api.ServerError(None, str(error.error)) from None
        except (httpx.ConnectError, httpx.ProxyError, httpx.InvalidURL, ImportError) as error:
            raise api.UnreachableError(None, str(error)) from None
        except ConnectionError:
            raise api.UnreachableError(None, "") from None
        except (httpx.HTTPError, OSError) as error:
            raise api.ServerError(None, str(error)) from None
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise api.BadResponseError(None, "") from None
