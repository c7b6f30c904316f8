"""Testing a model: one short reply with its speed, and whether scores and schemas work."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import read_toml
from wolfdesk.inference.backend import Backend, Generation, Prompt, Sampling, ScoresUnavailableError
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool
from wolfdesk.inference.servers.keys import Key
from wolfdesk.inference.servers.server import connect
from wolfdesk.paths import ASSETS

_TOKENS = 48
_OWNER = "trial"
_SEATS = 1
# The prompt never mentions this object, so a reply can match it only if the schema was enforced.
_EXPECTED_JSON = {"lantern": "amber"}
_SCHEMA = {
    "type": "object",
    "properties": {key: {"type": "string", "enum": [value]} for key, value in _EXPECTED_JSON.items()},
    "required": list(_EXPECTED_JSON),
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Trial:
    question: str
    reply: str
    loading: float
    """Seconds to load the model, or to reach its server."""
    speed: float
    """Generated tokens per second."""
    context: int
    logprobs: bool
    follows_schema: bool


async def try_out(pool: ModelPool, entry: Entry, language: str, key: Key | None = None) -> Trial:
    """Test the model, in `language` if it speaks it. Testing a server leaves the pool's models loaded."""
    spoken = language if language in entry.languages else entry.languages[0]
    words = read_toml(ASSETS / "phrases" / spoken / "trial.toml")["trial"]
    began = time.perf_counter()
    backend: Backend
    if entry.on_server:
        backend, _ = await connect(entry, key)
    else:
        backend = (await pool.load([entry], _SEATS))[0].backend
    loading = time.perf_counter() - began
    prompt = Prompt("", "", words["greeting"], _OWNER)
    sampling = Sampling(entry.temperature, entry.top_p, entry.repetition_penalty)
    try:
        said = await backend.generate(Generation(prompt, sampling, 0, _TOKENS))
        if not said.text.strip():
            raise WolfdeskError("models.empty_reply", name=entry.name)
        form = await backend.generate(Generation(prompt, sampling, 0, _TOKENS, _SCHEMA))
        logprobs = follows_schema = False
        with suppress(ValueError, RecursionError):
            follows_schema = json.loads(form.text) == _EXPECTED_JSON
        with suppress(ScoresUnavailableError):
            await backend.score(Prompt("", "", words["choice"], _OWNER), ("A", "B"))
            logprobs = True
    finally:
        backend.release(_OWNER)
    speed = said.usage.generated / (said.usage.writing or said.usage.seconds)
    reply = said.text.strip() + "…" * said.cut_short
    return Trial(prompt.text, reply, loading, speed, backend.context, logprobs, follows_schema)
