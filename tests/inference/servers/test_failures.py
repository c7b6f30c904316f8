import asyncio
import time
from email.utils import formatdate

import pytest

from tests.inference.fake_server import Refuses, Says, Sends, listening
from tests.language.english import english_in
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.inference.backend import ContextOverflowError, Generation, Prompt, Sampling
from wolfdesk.inference.servers import server

SPEECH = Generation(Prompt("", "", "Speak.", "seat"), Sampling(), 5, 50)
LINE = "I suspect Bob. He lied."


async def test_passing_failures_are_retried_after_growing_pauses_or_as_asked(fake, api, monkeypatch):
    backend, pauses, sleep = await fake.connect(api), [], asyncio.sleep
    monkeypatch.setattr(server, "PAUSES", (1, 2, 4, 8, 16))
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    fake.script = [
        Refuses(500),
        Refuses(429, headers={"retry-after": "7"}),
        Refuses(503, headers={"retry-after": formatdate(time.time() + 60, usegmt=True)}),
        Refuses(429, headers={"retry-after": "soon"}),
        Sends("<html>"),
    ]
    assert (await backend.generate(SPEECH)).text == "OK."
    assert [pause for pause in pauses if pause] == [1, 7, pytest.approx(55, abs=5), 8, 16]
    assert all(body == fake.bodies[0] for body in fake.bodies)


@pytest.mark.parametrize(
    ("failure", "requests", "message"),
    [
        (Refuses(502, "upstream"), 6, r"keeps failing \(HTTP 502; upstream\)"),
        (Refuses(429), 6, "limiting requests"),
        (Refuses(429, headers={"retry-after": "3600"}), 1, "Try again in 3600 s"),
        (Refuses(401), 1, "wants a key.*wolfdesk models key mine"),
        (Refuses(404), 1, "does not offer wolf.*base_url"),
        (Sends("<html>", "text/html"), 6, "does not answer in the .* API"),
    ],
)
async def test_a_lasting_failure_stops_with_its_cause_and_fix(fake, api, failure, requests, message):
    backend = await fake.connect(api)
    fake.answer = lambda body: failure
    with pytest.raises(WolfdeskError, match=f"The server of mine .*{message}"):
        await backend.generate(SPEECH)
    assert len(fake.bodies) == requests


@pytest.mark.parametrize(
    "refusal",
    [
        Refuses(400, "the input length exceeds the context length"),
        Refuses(400, "request (1521 tokens) exceeds the available context size (512 tokens)"),
        Refuses(400, "'max_tokens' is too large. This model's maximum context length is 4096 tokens"),
        Refuses(500, "Context size has been exceeded."),
    ],
)
async def test_an_overflow_is_not_retried(fake, refusal):
    backend = await fake.connect("openai")
    fake.script = [refusal]
    with pytest.raises(ContextOverflowError, match="smaller context"):
        await backend.generate(SPEECH)


async def test_silence_is_retried_and_then_named(fake, api):
    backend = await fake.connect(api)
    backend._entry = fake.entry(api, timeout=0.1)
    fake.answer = lambda body: Says("", then="hang")
    with pytest.raises(WolfdeskError, match=r"said nothing for 0\.1 s.*raise timeout"):
        await backend.generate(SPEECH)
    assert len(fake.bodies) > 1


@pytest.mark.parametrize("how", ["drop", "close", "error"])
async def test_a_broken_stream_goes_on_where_it_was_with_nothing_shown_twice(fake, api, how):
    backend, shown = await fake.connect(api), []
    fake.script = [Says(LINE[:10], then=how), Says(LINE)]
    reply = await backend.generate(SPEECH, shown.append)
    assert (reply.text, reply.cut_short) == (LINE, False)
    assert shown == [LINE[:end] for end in (5, 10, 15, 20, 25)]


@pytest.mark.parametrize("second", ["I trust Bob completely.", "I sus"])
async def test_a_second_attempt_that_differs_is_never_joined_to_what_was_shown(fake, second):
    backend, shown = await fake.connect("openai"), []
    fake.script = [Says(LINE[:15], then="drop"), Says(second)]
    reply = await backend.generate(SPEECH, shown.append)
    assert (reply.text, reply.cut_short, shown[-1]) == (LINE[:15], True, LINE[:15])


async def test_a_broken_reply_that_nobody_saw_is_replaced(fake):
    backend = await fake.connect("ollama")
    fake.script = [Says(LINE[:15], then="drop"), Says("I trust Bob.")]
    assert (await backend.generate(SPEECH)).text == "I trust Bob."


async def test_a_server_that_is_not_running_is_reported_at_once(fake, api, monkeypatch):
    monkeypatch.setattr(server, "PAUSES", (60,))
    with listening() as stopped:
        entry = stopped.entry(api)
    with pytest.raises(WolfdeskError, match=rf"mine \({stopped.url}\) cannot be reached.*base_url") as caught:
        await asyncio.wait_for(server.connect(entry), 30)
    assert not english_in(worded(caught.value, "ja"))


async def test_a_server_that_is_still_loading_is_waited_for(fake):
    fake.script = [Refuses(503, "Loading model")]
    await server.connect(fake.entry("openai"))
    assert len(fake.bodies) == 2


async def test_a_model_that_is_not_listed_is_not_swapped_for_another(fake):
    fake.models = [{"id": "fox"}, {"id": "owl"}]
    with pytest.raises(WolfdeskError, match=r"does not offer wolf.*fox, owl"):
        await fake.connect("openai")


async def test_a_server_with_one_model_answers_to_any_name_and_the_record_says_which(fake):
    fake.models = [{"id": "/home/someone/fox.gguf"}]
    assert (await server.connect(fake.entry("openai")))[1].revision == "fox.gguf"


async def test_an_address_without_v1_is_told_so(fake):
    with pytest.raises(WolfdeskError, match="ends in /v1"):
        await fake.connect("openai", base_url=fake.url)
