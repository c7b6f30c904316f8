import asyncio
import json
from dataclasses import replace

import pytest

from tests.inference.fake_server import Refuses, Says, Sends
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import (
    ContextOverflowError,
    Generation,
    Prompt,
    Sampling,
    ScoresUnavailableError,
)
from wolfdesk.inference.servers.server import connect
from wolfdesk.unknown_context import UNKNOWN_CONTEXT

PROMPT = Prompt("Rules. ", "History. ", "Speak.", "seat")
SPEECH = Generation(PROMPT, Sampling(0.5, 0.9, 1.1), 2**40 + 5, 50)
SCHEMA = {"type": "object", "properties": {"target": {"enum": ["Bob"]}}}
FORM = replace(SPEECH, schema=SCHEMA)


async def test_a_reply_is_streamed_whole_so_far_with_its_usage(fake, api):
    backend, shown = await fake.connect(api), []
    fake.script = [Says(" ボブが\u2028怪しいと思います。")]
    reply = await backend.generate(SPEECH, shown.append)
    assert shown == ["ボブが\u2028", "ボブが\u2028怪しいと思", "ボブが\u2028怪しいと思います。"]
    assert (reply.text, reply.cut_short) == (shown[-1], False)
    usage = reply.usage
    assert (usage.prompt, usage.evaluated, usage.generated) == (100, 40 if api == "openai" else 100, 7)


async def test_ollama_is_told_the_context_and_never_to_cut_a_prompt(fake):
    backend, offer = await connect(fake.entry("ollama", context=6000))
    await backend.generate(replace(SPEECH, opening="I say"))
    await backend.generate(FORM)
    _, speech, form = fake.bodies
    assert (offer.revision, offer.quantization) == ("abc", "Q4_0")
    assert speech["messages"] == [{"role": "user", "content": "Rules. History. Speak."}]
    assert (speech["truncate"], speech["shift"], speech["think"]) == (False, False, False)
    sampling = {"seed": 5, "temperature": 0.5, "top_p": 0.9, "repeat_penalty": 1.1}
    assert speech["options"] == {"num_ctx": 6000, "num_predict": 50} | sampling
    assert (form["format"], form["options"]["repeat_penalty"]) == (SCHEMA, 1.0)


async def test_an_openai_server_is_given_the_seed_the_sampling_and_the_schema(fake):
    await (await fake.connect("openai")).generate(FORM)
    (body,) = fake.bodies
    assert (body["model"], body["seed"], body["temperature"], body["top_p"]) == ("wolf", 5, 0.5, 0.9)
    assert body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert body["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize(
    ("kind", "listed", "given", "context"),
    [
        ("ollama", {}, None, 12_000),
        ("ollama", {}, 99_000, 12_000),
        ("openai", {"meta": {"n_ctx": 3000, "n_ctx_train": 8192}}, 9000, 3000),
        ("openai", {"max_model_len": 40_000}, None, 40_000),
        ("openai", {"owned_by": "organization_owner"}, 20_000, 20_000),
        ("openai", {}, None, UNKNOWN_CONTEXT),
    ],
)
async def test_the_context_is_never_more_than_the_server_has(fake, kind, listed, given, context):
    fake.models = [{"id": "wolf"} | listed]
    assert (await fake.connect(kind, context=given)).context == context


async def test_a_prompt_that_may_not_fit_is_never_sent(fake):
    backend = await fake.connect("openai", context=1000)
    with pytest.raises(ContextOverflowError, match="Raise its context"):
        await backend.generate(replace(SPEECH, prompt=replace(PROMPT, history="人狼" * 300)))
    assert not fake.bodies


async def test_enough_ends_the_reply_and_hangs_up(fake, api):
    backend = await fake.connect(api)
    fake.script = [Says("One. Two. Three.", then="hang")]
    reply = await backend.generate(replace(SPEECH, enough=lambda text: "Two" in text))
    assert (reply.text, reply.cut_short, reply.usage.generated) == ("One. Two. ", False, 2)
    assert await asyncio.to_thread(fake.hung_up.wait, 5)


async def test_cancelling_hangs_up_and_leaves_the_backend_usable(fake, api):
    backend, began = await fake.connect(api), asyncio.Event()
    fake.script = [Says("One.", then="hang")]
    task = asyncio.create_task(backend.generate(SPEECH, lambda _: began.set()))
    await began.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await asyncio.to_thread(fake.hung_up.wait, 5)
    assert (await backend.generate(SPEECH)).text == "OK."


async def test_a_server_that_ignores_the_limit_is_cut_off(fake):
    backend = await fake.connect("openai")
    fake.script = [Says("word " * 100, then="hang")]
    reply = await backend.generate(replace(SPEECH, max_tokens=2))
    assert (len(reply.text), reply.cut_short) == (65, True)


@pytest.mark.parametrize(
    "says", [Says("Hello.", "I am the wolf."), Says("<think>I am the wolf.</think>\nHello.")]
)
async def test_reasoning_is_never_speech(fake, api, says):
    backend, shown = await fake.connect(api), []
    fake.script = [says]
    assert (await backend.generate(SPEECH, shown.append)).text == "Hello."
    assert all("Hello.".startswith(text) for text in shown)


async def test_a_model_that_reasons_unasked_is_given_room_to_finish(fake):
    backend = await fake.connect("openai")
    fake.answer = lambda body: Says("Hi.", "Hm") if body["max_tokens"] > 1000 else Says("", "Hm", "length")
    assert [(await backend.generate(SPEECH)).text for _ in range(2)] == ["Hi.", "Hi."]
    assert len(fake.bodies) == 3


async def test_a_form_filed_as_reasoning_is_asked_for_again_without_the_schema(fake):
    backend = await fake.connect("openai")
    fake.answer = lambda body: Says("", '{"target": "Eve"}') if "response_format" in body else Says("Bob")
    assert [(await backend.generate(FORM)).text for _ in range(2)] == ["Bob", "Bob"]
    assert len(fake.bodies) == 3


async def test_a_server_that_does_not_stream_or_list_its_models_still_plays(fake):
    whole = {"choices": [{"message": {"content": "Hello."}, "finish_reason": "length"}]}
    fake.models, fake.answer = [], lambda body: Sends(json.dumps(whole))
    reply = await (await fake.connect("openai")).generate(SPEECH)
    assert (reply.text, reply.cut_short) == ("Hello.", True)


@pytest.mark.parametrize("says_which", [True, False])
@pytest.mark.parametrize(
    "rejected", ["repeat_penalty", "response_format", "max_tokens", "seed", "temperature"]
)
async def test_a_rejected_parameter_is_dropped_for_good_and_alone(fake, rejected, says_which):
    refusal = Refuses(400, f"Unsupported parameter: '{rejected}'" if says_which else "Bad request")
    fake.answer = lambda body: refusal if rejected in body else Says()
    backend = await fake.connect("openai")
    await backend.generate(FORM)
    fake.bodies.clear()
    await backend.generate(FORM)
    (body,) = fake.bodies
    assert {"response_format", "max_tokens", "seed", "temperature", "top_p"} - body.keys() <= {rejected}
    assert ("max_completion_tokens" in body) == (rejected == "max_tokens")


async def test_ollama_plays_a_model_that_cannot_think_or_take_the_schema(fake):
    backend = await fake.connect("ollama")
    fake.script = [
        Refuses(400, '"wolf" does not support thinking'),
        Refuses(500, "invalid JSON schema in format"),
    ]
    assert (await backend.generate(replace(FORM, sampling=Sampling(thinking=True)))).text == "OK."
    assert [("think" in body, "format" in body) for body in fake.bodies] == [(1, 1), (0, 1), (0, 0)]


async def test_a_request_that_fails_whatever_is_dropped_drops_nothing(fake):
    backend = await fake.connect("openai")
    fake.answer = lambda body: Refuses(400, "flagged by the filter")
    with pytest.raises(WolfdeskError, match=r"refused the request.*flagged by the filter"):
        await backend.generate(FORM)
    fake.script = [Says()]
    await backend.generate(FORM)
    assert fake.bodies[-1] == fake.bodies[0]


async def test_options_are_scored_by_their_first_tokens(fake, api):
    backend = await fake.connect(api)
    fake.script = [Says("Al", top={"Al": -0.5, " Bob": -1.5, "B": -3.0, "The": -6.0})]
    assert (await backend.score(PROMPT, ["Alice", "Bob", "Eve"])).logprobs == (-0.5, -1.5, -6.0)


@pytest.mark.parametrize(
    ("top", "why"), [(None, "no log-prob"), ({"イ": -1.0}, "apart"), ({"私": -1.0}, "apart")]
)
async def test_scores_that_cannot_be_had_are_unavailable(fake, top, why):
    backend = await fake.connect("openai")
    fake.script = [Says(top=top)]
    with pytest.raises(ScoresUnavailableError, match=why):
        await backend.score(PROMPT, ["イブ", "イザベラ"])


async def test_a_grammar_is_refused_rather_than_ignored(fake):
    with pytest.raises(WolfdeskError, match="Use an MLX model"):
        await (await fake.connect("openai")).generate(replace(SPEECH, grammar='start: "a"'))
