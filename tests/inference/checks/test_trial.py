from types import SimpleNamespace

import pytest

from tests.inference.fake_server import APIS, KEY, Says, serving
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.checks.trial import try_out
from wolfdesk.inference.servers import keys, reply, server


@pytest.fixture
def fake(monkeypatch):
    with serving(monkeypatch) as fake:
        yield fake


def schema_in(body):
    return body.get("format") or body.get("response_format", {}).get("json_schema", {}).get("schema")


def capable(body):
    if schema := schema_in(body):
        [(key, rule)] = schema["properties"].items()
        return Says(f'{{"{key}": "{rule["enum"][0]}"}}')
    return Says("Hello, all.", top={"A": -0.1, "B": -3})


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("able", [True, False])
async def test_a_server_is_found_to_give_logprobs_and_follow_a_schema_only_if_it_does(fake, pool, api, able):
    fake.answer = capable if able else lambda body: Says('{"hello": "all"}')
    trial = await try_out(pool, fake.entry(api), "en")
    assert (trial.logprobs, trial.follows_schema) == (able, able)


async def test_a_model_is_asked_in_a_language_that_it_speaks(fake, pool):
    assert not (await try_out(pool, fake.entry("ollama"), "ja")).question.isascii()
    assert (await try_out(pool, fake.entry("ollama", languages=["en"]), "ja")).question.isascii()


async def test_a_key_can_be_tried_without_being_kept_or_shown(fake, pool):
    fake.answer = lambda body: Says(f"Hello {KEY}")
    trial = await try_out(pool, fake.entry("ollama"), "en", keys.typed_in(KEY))
    assert fake.headers[-1]["authorization"] == f"Bearer {KEY}"
    assert (trial.reply, keys.find(fake.entry("ollama")).secret) == ("Hello [key]", "")


async def test_a_model_that_says_nothing_fails(fake, pool):
    fake.answer = lambda body: Says("")
    with pytest.raises(WolfdeskError, match="answered with nothing"):
        await try_out(pool, fake.entry("ollama"), "en")


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(("text", "writing"), [("In several pieces.", 3), ("One.", 10)])
async def test_writing_time_starts_at_the_first_token_unless_that_is_all(
    fake, monkeypatch, api, text, writing
):
    backend = await fake.connect(api)
    monkeypatch.setattr(server, "time", SimpleNamespace(perf_counter=iter([100, 110]).__next__))
    monkeypatch.setattr(reply, "time", SimpleNamespace(perf_counter=iter([107]).__next__))
    fake.script = [Says(text)]
    usage = (await backend.generate(Generation(Prompt("", "", "Hi", "me"), Sampling(), 0, 20))).usage
    assert (usage.seconds, usage.writing) == (10, writing)
