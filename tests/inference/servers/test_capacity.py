"""A server's context, its count of tokens and its slots."""

import asyncio
import threading

import pytest

from tests.inference.fake_server import Refuses, Says
from wolfdesk.inference.backend import ContextOverflowError, Generation, Prompt, Sampling
from wolfdesk.inference.servers.tokens import at_most

TALK = "アリスさんの投票理由が気になります。"


def speech(history="", owner="seat"):
    return Generation(Prompt("", history, "Speak.", owner), Sampling(), 5, 50)


def counting(ratio, limit=10**9):
    """Counts so many tokens for each of our estimate, and silently reads no more than `limit`."""
    return lambda body: Says(prompt=min(limit, round(ratio * at_most(body["messages"][0]["content"]))))


def props(slots, context):
    return {"/props": {"total_slots": slots, "default_generation_settings": {"n_ctx": context}}}


@pytest.mark.parametrize(("given", "context"), [(None, 20_000), (9000, 9000), (50_000, 20_000)])
@pytest.mark.parametrize(
    "pages",
    [
        props(1, 20_000),
        {"/api/ps": {"models": [{"model": "wolf:latest", "context_length": 20_000}]}},
        {
            "/props": {"error": "Unexpected endpoint or method."},
            "/api/v0/models": {
                "data": [
                    {"id": "fox", "loaded_context_length": 512},
                    {"id": "wolf", "max_context_length": 131_072, "loaded_context_length": 20_000},
                ]
            },
        },
    ],
)
async def test_a_server_is_asked_for_its_context_once_its_model_is_loaded(fake, pages, given, context):
    fake.answer = lambda body: fake.pages.update(pages) or Says()
    assert (await fake.connect("openai", context=given)).context == context


@pytest.mark.parametrize("ratio", [0.45, 1.5])
async def test_japanese_is_counted_by_the_servers_ratio_from_the_first_prompt(fake, api, ratio):
    fake.answer = counting(ratio)
    prompt = speech(TALK * 300).prompt
    true = ratio * at_most(prompt.text)
    assert true < (await fake.connect(api)).count(prompt) < 1.15 * true


async def test_each_script_has_its_own_ratio(fake):
    fake.answer = counting(0.45)
    backend, english = await fake.connect("openai"), speech("I suspect Bob. " * 300)
    estimate = at_most(english.prompt.text)
    assert backend.count(english.prompt) > estimate
    fake.answer = counting(0.8)
    await backend.generate(english)
    assert 0.8 * estimate < backend.count(english.prompt) < estimate
    assert backend.count(speech(TALK * 300).prompt) < 0.55 * at_most(TALK * 300)


async def test_a_server_with_an_untold_context_that_cuts_a_prompt_is_found_out(fake):
    fake.answer = counting(0.5, limit=4096)
    backend = await fake.connect("openai")
    assert (await backend.generate(speech(TALK * 330))).text == "OK."
    with pytest.raises(ContextOverflowError, match=r"read only 4,096 tokens.*set context"):
        await backend.generate(speech(TALK * 450))


class Crowd:
    """Holds each request until `size` are open, and counts the most that ever are."""

    def __init__(self, size):
        self._barrier, self._lock = threading.Barrier(size, timeout=10), threading.Lock()
        self._open = self.most = 0

    def __call__(self, body):
        with self._lock:
            self._open += 1
            self.most = max(self.most, self._open)
        self._barrier.wait()
        with self._lock:
            self._open -= 1
        return Says()


@pytest.mark.parametrize(("pages", "slots"), [(props(4, 4096), 4), (props(1, 4096), 1), ({}, 1)])
async def test_a_ballot_uses_the_slots_that_there_are(fake, pages, slots):
    fake.pages = pages
    backend = await fake.connect("openai")
    fake.answer = crowd = Crowd(slots)
    votes = await asyncio.gather(*(backend.generate(speech("Hm. " * 1000, str(seat))) for seat in range(8)))
    assert ([vote.text for vote in votes], crowd.most, len(fake.bodies)) == (["OK."] * 8, slots, 8)


async def test_slots_that_share_one_context_are_then_filled_only_as_far_as_it_goes(fake):
    fake.pages = props(4, 4096)
    backend, long = await fake.connect("openai"), speech("Hm. " * 600)
    fake.script = [Refuses(500, "Context size has been exceeded.")] * 4
    assert {each.text for each in await asyncio.gather(*(backend.generate(long) for _ in range(4)))} == {
        "OK."
    }
    fake.answer = crowd = Crowd(2)
    await asyncio.gather(*(backend.generate(long) for _ in range(4)))
    assert crowd.most == 2


async def test_a_prompt_that_overflows_alone_stops_with_the_cause(fake):
    fake.pages = props(4, 4096)
    backend = await fake.connect("openai")
    fake.answer = lambda body: Refuses(400, "request exceeds the available context size")
    with pytest.raises(ContextOverflowError, match="too long"):
        await backend.generate(speech())
