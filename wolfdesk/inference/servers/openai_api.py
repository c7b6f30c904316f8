"""OpenAI's chat completions, as llama-server, LM Studio, vLLM and hosted services speak them."""

import json
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import PurePosixPath
from typing import Any, TypeVar

import httpx2
import openai
from pydantic import AliasChoices, AliasPath, BaseModel, Field, field_validator

from wolfdesk.errors import Message
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.servers import api
from wolfdesk.inference.servers.address import is_hosted
from wolfdesk.inference.servers.api import Capacity, ChatRequest, ReplyChunk, ServerInfo, TokenPosition
from wolfdesk.inference.servers.failures import quoted
from wolfdesk.inference.servers.keys import Key
from wolfdesk.unknown_context import UNKNOWN_CONTEXT

# With OPENAI_LOG set, the library would log the server's responses, which may echo the key.
logging.getLogger("openai").setLevel(logging.CRITICAL)

Page = TypeVar("Page", bound=BaseModel)
_LLAMA_SERVER = "llamacpp"
_LM_STUDIO, _OLLAMA = "organization_owner", "library"
"""The `owned_by` values by which these servers' models are recognised."""


def _at(*paths: str) -> Any:
    """A pydantic field that is read from the first of these dotted paths that the response has."""
    steps = ([int(step) if step.isdigit() else step for step in path.split(".")] for path in paths)
    return Field(None, validation_alias=AliasChoices(*(AliasPath(str(head), *rest) for head, *rest in steps)))


def _size(context: int | None) -> int:
    return context if context and context > 0 else UNKNOWN_CONTEXT


class _Model(BaseModel):
    id: str
    owned_by: str | None = None
    context: int | None = _at(
        "meta.n_ctx", "max_model_len", "loaded_context_length", "context_length", "context_window"
    )
    status: Any = None
    """Present only on a llama-server that routes among several models."""


class _Listing(BaseModel):
    """`/v1/models`, and LM Studio's `/api/v0/models`."""

    data: list[_Model]


class _OllamaModel(BaseModel):
    model: str
    context_length: int | None = None


class _OllamaModels(BaseModel):
    """Ollama's `/api/ps`."""

    models: list[_OllamaModel]


class _Props(BaseModel):
    """llama-server's `/props`."""

    total_slots: int
    context: int | None = _at("default_generation_settings.n_ctx")


class _Part(BaseModel):
    type: str = "text"
    text: str = ""
    thinking: "str | list[_Part]" = ""

    @property
    def words(self) -> str:
        inner = self.thinking
        return self.text + (inner if isinstance(inner, str) else "".join(part.words for part in inner))


class _Chunk(BaseModel):
    """A chunk of a streamed reply, or the whole reply of a server that does not stream."""

    parts: list[_Part] | None = _at("choices.0.delta.content", "choices.0.message.content")
    reasoning: str | None = _at(
        "choices.0.delta.reasoning_content",
        "choices.0.delta.reasoning",
        "choices.0.message.reasoning_content",
        "choices.0.message.reasoning",
    )
    finish: str | None = _at("choices.0.finish_reason")
    positions: list[TokenPosition] | None = _at("choices.0.logprobs.content")
    prompt: int | None = _at("usage.prompt_tokens")
    cached: int | None = _at("usage.prompt_tokens_details.cached_tokens", "timings.cache_n")
    evaluated: int | None = _at("timings.prompt_n")
    generated: int | None = _at("usage.completion_tokens", "timings.predicted_n")
    error: Any = None

    @field_validator("parts", mode="before")
    @classmethod
    def _as_parts(cls, content: object) -> object:
        return [{"text": content}] if isinstance(content, str) else content

    def to_reply_chunk(self) -> ReplyChunk:
        if self.error:
            raise _failure(self.error)
        if self.finish == "error":
            raise api.ServerError(None, Message("servers.reply_failed"))
        prompt = self.prompt or (self.evaluated or 0) + (self.cached or 0) or None
        text, reasoning = "", self.reasoning or ""
        for part in self.parts or ():
            if part.type in ("text", "output_text"):
                text += part.text
            else:
                reasoning += part.words
        return ReplyChunk(
            text, reasoning, self.finish, prompt, self.cached, self.generated, self.positions or ()
        )


def _failure(error: object) -> api.ServerError:
    """An error that came with HTTP 200. Its `code` is often the status that it should have had."""
    code = error.get("code") if isinstance(error, dict) else None
    status = code if isinstance(code, int) and 400 <= code < 600 else None
    return api.ServerError(status, json.dumps({"error": error}, ensure_ascii=False))


async def _data_lines(response: httpx2.Response) -> AsyncGenerator[str]:
    """Each `data` line of an event stream. Raises on an error in any of its forms.

    An SSE parser would drop the `error` field that llama-server sent until late 2025.
    """
    rest, event = b"", ""
    async for block in response.aiter_bytes():
        *lines, rest = (rest + block).split(b"\n")
        for line in (each.decode("utf-8-sig", "replace").strip() for each in lines):
            name, _, value = ("data", "", line) if line.startswith("{") else line.partition(":")
            if name == "error" or (name == "data" and event == "error"):
                error: Any = value.strip()
                with suppress(ValueError):
                    error = json.loads(value)
                raise _failure(error.get("error", error) if isinstance(error, dict) else error)
            if name == "event" or not line:
                event = value.strip()
            elif name == "data" and value.strip():
                yield value.strip()


class OpenAiApi:
    def __init__(self, entry: Entry, key: Key) -> None:
        self._entry, self._key = entry, key
        self._settings = api.http_settings(entry.base_url, key, httpx2.create_ssl_context)
        self._model = _Model(id=entry.model)
        self.optional = {
            "repetition_penalty": "repeat_penalty|repetition_penalty",
            "thinking": "chat_template_kwargs|enable_thinking",
            "reasoning_effort": "reasoning.effort|does not support thinking",
            "stream_options": "stream_options|include_usage|timings_per",
            "logprobs": "logprobs",
            "seed": r"\bseed\b",
            "schema": "response_format|schema|grammar",
            "max_tokens": r"\bmax_tokens\b",
            "top_p": "top_p",
            "temperature": "temperature",
            "stream": r"\bstream(ing)?\b",
        }

    async def info(self) -> ServerInfo:
        entry = self._entry
        models: list[_Model] = []
        with api.optional_endpoint():
            async with self._client() as client:
                models = _Listing.model_validate_json(await client.get("/models", cast_to=bytes)).data
        named = [model for model in models if model.id in (entry.model, f"{entry.model}:latest")]
        names = tuple(model.id for model in models)
        if not named and len(models) > 1 and not is_hosted(entry.base_url):
            # LM Studio would answer with whichever model is loaded. A hosted service may have aliases.
            raise api.ServerError(
                404, Message("servers.its_models", names=quoted(", ".join(names), self._key))
            )
        model = next(iter(named or (models if len(models) == 1 else ())), _Model(id=entry.model))
        self._model = model
        # A server with one model answers to any name, so the record says which model that was.
        served = None if named or model.id == entry.model else PurePosixPath(model.id).name
        return ServerInfo(min(entry.context or UNKNOWN_CONTEXT, _size(model.context)), names, revision=served)

    async def capacity(self) -> Capacity:
        """The limits from the endpoints of llama-server, LM Studio or Ollama, tried in that order."""
        model, names = self._model, (self._model.id, f"{self._model.id}:latest")
        listed = _size(model.context)
        if is_hosted(self._entry.base_url) and model.owned_by not in (_LLAMA_SERVER, _LM_STUDIO, _OLLAMA):
            return Capacity(listed)
        if props := await self._page("/props", _Props, {"model": model.id} if model.status else {}):
            return Capacity(min(listed, _size(props.context)), max(1, props.total_slots))
        if studio := await self._page("/api/v0/models", _Listing):
            self._model = model.model_copy(update={"owned_by": _LM_STUDIO})
            return Capacity(min([listed, *(_size(each.context) for each in studio.data if each.id in names)]))
        if running := await self._page("/api/ps", _OllamaModels):
            self._model = model.model_copy(update={"owned_by": _OLLAMA})
            sizes = (_size(each.context_length) for each in running.models if each.model in names)
            return Capacity(min([listed, *sizes]))
        return Capacity(listed)

    async def ask(self, request: ChatRequest, without: frozenset[str]) -> AsyncGenerator[ReplyChunk]:
        body = self._body(request, without)
        async with self._client() as client:
            stream = await client.post(
                "/chat/completions",
                body=body,
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            # The library's parser hides the final [DONE], so a truncated reply would look complete.
            response = stream.response
            if "event-stream" not in response.headers.get("content-type", ""):
                whole = _Chunk.model_validate(json.loads(await response.aread()))
                yield whole.to_reply_chunk()
                if whole.parts is None and whole.finish is None:
                    raise api.BadResponseError(None, "")
                yield ReplyChunk(finish="stop")
                return
            async with aclosing(_data_lines(response)) as lines:
                async for data in lines:
                    if data == "[DONE]":
                        yield ReplyChunk(finish="stop")
                        return
                    yield _Chunk.model_validate(json.loads(data)).to_reply_chunk()

    async def _page(self, path: str, kind: type[Page], query: dict[str, str] | None = None) -> Page | None:
        """Fetch and parse a server-specific endpoint outside `/v1`. None if the request fails."""
        url = self._entry.base_url.removesuffix("/v1") + path
        with suppress(api.ServerError):
            async with self._client() as client:
                page = await client.get(url, cast_to=bytes, options={"params": query or {}})
                return kind.model_validate_json(page)
        return None

    def _body(self, request: ChatRequest, without: frozenset[str]) -> dict[str, Any]:
        sampling = request.sampling
        penalty, owner = sampling.repetition_penalty, self._model.owned_by
        # LM Studio and Ollama ignore `chat_template_kwargs`.
        effort = {"reasoning_effort": "medium" if sampling.thinking else "none"}
        counts: dict[str, Any] = {"stream_options": {"include_usage": True}}
        if owner == _LLAMA_SERVER:
            counts["timings_per_token"] = True  # Gives counts even if the reply is not read to its end.
        form = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
        }
        parts: dict[str, dict[str, Any]] = {
            "repetition_penalty": {"repeat_penalty": penalty, "repetition_penalty": penalty},
            "thinking": {"chat_template_kwargs": {"enable_thinking": sampling.thinking}},
            "reasoning_effort": effort if owner in (_LM_STUDIO, _OLLAMA) else {},
            "stream_options": {} if "stream" in without else counts,
            "logprobs": {"logprobs": True, "top_logprobs": api.TOP_LOGPROBS} if request.logprobs else {},
            "seed": {"seed": request.seed},
            "schema": {"response_format": form} if request.schema else {},
            "top_p": {"top_p": sampling.top_p},
            "temperature": {"temperature": sampling.temperature},
        }
        body = {
            key: value for name, part in parts.items() if name not in without for key, value in part.items()
        }
        return body | {
            "model": self._entry.model,
            "messages": [{"role": "user", "content": request.text}],
            "stream": "stream" not in without,
            "max_completion_tokens" if "max_tokens" in without else "max_tokens": request.max_tokens,
        }

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[openai.AsyncOpenAI]:
        try:
            try:
                async with openai.AsyncOpenAI(
                    base_url=self._entry.base_url,
                    api_key="replaced as the request is signed",
                    http_client=httpx2.AsyncClient(**self._settings),
                    max_retries=0,
                    timeout=None,
                ) as client:
                    yield client
            except openai.APIConnectionError as error:
                raise error.__cause__ or error from None
        except (httpx2.ConnectError, httpx2.ProxyError, httpx2.InvalidURL, ImportError) as error:
            raise api.UnreachableError(None, str(error)) from None
        except (httpx2.HTTPError, openai.OpenAIError, OSError) as error:
            raise api.ServerError(None, str(error)) from None
        except (ValueError, RecursionError):
            raise api.BadResponseError(None, "") from None
