"""OpenAI's chat completions, as llama-server, LM Studio, vLLM and hosted services speak them."""

import json
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import PurePosixPath
from typing import Any, cast

import httpx2
import openai
from pydantic import AliasChoices, AliasPath, BaseModel, Field

from wolfdesk.inference.catalogue import Entry
from wolfdesk.inference.servers import api
from wolfdesk.inference.servers.address import is_hosted
from wolfdesk.inference.servers.api import Offer, Piece, Position, Question
from wolfdesk.inference.servers.keys import Key

# OPENAI_LOG would have it log what a server sends back, which may echo the key.
logging.getLogger("openai").setLevel(logging.CRITICAL)

# The context of a server that does not tell its own, when the entry gives none.
HOSTED_CONTEXT, OWN_CONTEXT, CUTTING_CONTEXT = 32_768, 8_192, 4_096
_CUTTERS = ("library", "organization_owner")
"""How Ollama and LM Studio sign their models. Both cut a long prompt silently, by default at 4,096 tokens."""
_LLAMA_SERVER = "llamacpp"


def _at(*paths: str) -> Any:
    """A field that is found at the first of these dotted paths that a server uses."""
    steps = ([int(step) if step.isdigit() else step for step in path.split(".")] for path in paths)
    return Field(None, validation_alias=AliasChoices(*(AliasPath(str(head), *rest) for head, *rest in steps)))


class _Model(BaseModel):
    id: str
    owned_by: str | None = None
    context: int | None = _at("meta.n_ctx", "max_model_len", "context_length", "context_window")


class _Listing(BaseModel):
    data: list[_Model]


class _Chunk(BaseModel):
    """Or a whole reply, from a server that does not stream."""

    text: str | None = _at("choices.0.delta.content", "choices.0.message.content")
    reasoning: str | None = _at(
        "choices.0.delta.reasoning_content",
        "choices.0.delta.reasoning",
        "choices.0.message.reasoning_content",
        "choices.0.message.reasoning",
    )
    finish: str | None = _at("choices.0.finish_reason")
    positions: list[Position] | None = _at("choices.0.logprobs.content")
    prompt: int | None = _at("usage.prompt_tokens")
    cached: int | None = _at("usage.prompt_tokens_details.cached_tokens", "timings.cache_n")
    evaluated: int | None = _at("timings.prompt_n")
    generated: int | None = _at("usage.completion_tokens", "timings.predicted_n")
    error: Any = None

    def piece(self) -> Piece:
        if self.error or self.finish == "error":
            raise api.ServerError(None, json.dumps({"error": self.error or "the reply failed"}))
        prompt = self.prompt or (self.evaluated or 0) + (self.cached or 0) or None
        text, reasoning = self.text or "", self.reasoning or ""
        return Piece(text, reasoning, self.finish, prompt, self.cached, self.generated, self.positions or ())


class OpenAiApi:
    def __init__(self, entry: Entry, key: Key) -> None:
        self._entry = entry
        self._settings = api.http_settings(entry.base_url, key, httpx2.create_ssl_context)
        self._is_llama_server = False
        self.optional = {
            "extras": "repeat_penalty|repetition_penalty|chat_template_kwargs|enable_thinking|timings_per",
            "stream_options": "stream_options|include_usage",
            "logprobs": "logprobs",
            "seed": r"\bseed\b",
            "schema": "response_format|schema|grammar",
            "max_tokens": r"\bmax_tokens\b",
            "top_p": "top_p",
            "temperature": "temperature",
            "stream": r"\bstream(ing)?\b",
        }

    async def offer(self) -> Offer:
        entry = self._entry
        models: list[_Model] = []
        with api.if_offered():
            async with self._client() as client:
                models = _Listing.model_validate_json(await client.get("/models", cast_to=bytes)).data
        named = [model for model in models if model.id in (entry.model, f"{entry.model}:latest")]
        names = tuple(model.id for model in models)
        if not named and len(models) > 1 and not is_hosted(entry.base_url):
            # LM Studio would answer with whichever model is loaded. A hosted service may have aliases.
            raise api.ServerError(404, f"its models are {', '.join(names)}")
        model = next(iter(named or (models if len(models) == 1 else ())), _Model(id=entry.model))
        self._is_llama_server = model.owned_by == _LLAMA_SERVER
        told = [size for size in (entry.context, model.context) if size and size > 0]
        usual = HOSTED_CONTEXT if is_hosted(entry.base_url) else OWN_CONTEXT
        context = min(told, default=CUTTING_CONTEXT if model.owned_by in _CUTTERS else usual)
        # A server with one model answers to any name, so the record says which model that was.
        served = None if named or model.id == entry.model else PurePosixPath(model.id).name
        return Offer(context, names, revision=served)

    async def ask(self, question: Question, without: frozenset[str]) -> AsyncGenerator[Piece]:
        body = self._body(question, without)
        async with self._client() as client:
            stream = await client.post(
                "/chat/completions",
                body=body,
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            # The library's reading hides the closing [DONE], so a broken reply could pass for whole.
            response = stream.response
            if "event-stream" not in response.headers.get("content-type", ""):
                whole = _Chunk.model_validate(json.loads(await response.aread()))
                yield whole.piece()
                if whole.text is None and whole.finish is None:
                    raise api.NonsenseError(None, "")
                yield Piece(finish="stop")
                return
            events = cast(AsyncGenerator[httpx2.ServerSentEvent], aiter(httpx2.EventSource(response)))
            async with aclosing(events):
                async for event in events:
                    if event.data.strip() == "[DONE]":
                        yield Piece(finish="stop")
                        return
                    if event.data:
                        yield _Chunk.model_validate(json.loads(event.data)).piece()

    def _body(self, question: Question, without: frozenset[str]) -> dict[str, Any]:
        sampling = question.sampling
        extras: dict[str, Any] = {
            "repeat_penalty": sampling.repetition_penalty,
            "repetition_penalty": sampling.repetition_penalty,
            "chat_template_kwargs": {"enable_thinking": sampling.thinking},
        }
        if self._is_llama_server:
            extras["timings_per_token"] = True  # The counts of a reply that is not read to its end.
        form = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": question.schema},
        }
        parts: dict[str, dict[str, Any]] = {
            "extras": extras,
            "stream_options": {} if "stream" in without else {"stream_options": {"include_usage": True}},
            "logprobs": {"logprobs": True, "top_logprobs": api.TOP_LOGPROBS} if question.logprobs else {},
            "seed": {"seed": question.seed},
            "schema": {"response_format": form} if question.schema else {},
            "top_p": {"top_p": sampling.top_p},
            "temperature": {"temperature": sampling.temperature},
        }
        body = {
            key: value for name, part in parts.items() if name not in without for key, value in part.items()
        }
        return body | {
            "model": self._entry.model,
            "messages": [{"role": "user", "content": question.text}],
            "stream": "stream" not in without,
            "max_completion_tokens" if "max_tokens" in without else "max_tokens": question.max_tokens,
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
            raise api.NonsenseError(None, "") from None
