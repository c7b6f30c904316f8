"""Replies as real servers send them: reasoning in its several forms, parts, errors with HTTP 200, nothing."""

import json
from dataclasses import replace

import pytest

from tests.inference.fake_server import Refuses, Says, Sends
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import ContextOverflowError, Generation, Prompt, Sampling

SPEECH = Generation(Prompt("", "", "Speak.", "seat"), Sampling(0.5, 0.9, 1.1), 5, 50)
SECRET = "I am the wolf, so I must lie. "


def limited(text):
    """A token is a character."""
    return lambda body: Says(
        text[: body["max_tokens"]], finish="length" if len(text) > body["max_tokens"] else "stop"
    )


def stream(*lines):
    return Sends("".join(f"{line}\r\n\r\n" for line in (*lines, "data: [DONE]")), "text/event-stream")


def delta(content):
    return "data: " + json.dumps({"choices": [{"delta": {"content": content}}]})


@pytest.mark.parametrize("closer", ["</think>", "[/THINK]", "<|channel|>final<|message|>"])
@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize("thinking", [False, True])
async def test_reasoning_with_only_a_closing_tag_is_never_speech(fake, closer, repeats, thinking):
    backend = await fake.connect("openai")
    fake.answer = limited(f"{SECRET * repeats}{closer}\n\nHello.")
    asked = replace(SPEECH, sampling=Sampling(thinking=thinking), max_tokens=70)
    replies = [await backend.generate(asked) for _ in range(2)]
    assert [(each.text, each.cut_short) for each in replies] == [("Hello.", False)] * 2
    assert replies[-1].unapplied == (() if thinking else ("thinking",))


async def test_a_draft_is_not_judged_by_reasoning_that_has_yet_to_close(fake):
    fake.answer = limited(f"{SECRET * 5}</think>Hello.")
    backend = await fake.connect("openai")
    hopeless = replace(SPEECH, enough=lambda text: "wolf" in text)
    assert [(await backend.generate(hopeless)).text for _ in range(2)] == ["Hello."] * 2
    assert len(fake.bodies) == 3


async def test_a_speech_that_is_merely_long_is_read_to_its_end_only_once(fake):
    backend = await fake.connect("openai")
    fake.answer = limited("I suspect Bob. " * 9)
    replies = [await backend.generate(SPEECH) for _ in range(2)]
    assert {(len(each.text), each.cut_short, each.unapplied) for each in replies} == {(50, True, ())}
    assert len(fake.bodies) == 3


async def test_text_that_never_ends_is_not_taken_for_speech(fake):
    backend = await fake.connect("openai", context=600)
    fake.answer = limited(SECRET * 100)
    assert (await backend.generate(SPEECH)).text == ""


async def test_a_block_that_opens_after_the_speech_does_not_take_the_speech_with_it(fake):
    backend = await fake.connect("openai")
    fake.script = [Says("Hello.<think>Hm.</think>")]
    assert (await backend.generate(SPEECH)).text.startswith("Hello.")


@pytest.mark.parametrize(("thinking", "effort"), [(False, "none"), (True, "medium")])
async def test_lm_studio_is_told_about_thinking_in_the_way_that_it_heeds(fake, thinking, effort):
    fake.models = [{"id": "wolf", "owned_by": "organization_owner"}]
    await (await fake.connect("openai")).generate(replace(SPEECH, sampling=Sampling(thinking=thinking)))
    assert fake.bodies[0]["reasoning_effort"] == effort


@pytest.mark.parametrize(
    ("context", "message"), [(1000, "still reasoning when its context of 1,000"), (9000, "without answering")]
)
async def test_reasoning_that_never_ends_is_named_as_the_cause(fake, context, message):
    backend = await fake.connect("openai", context=context)
    fake.answer = lambda body: Says("", SECRET, "length")
    with pytest.raises(WolfdeskError, match=message):
        await backend.generate(SPEECH)


@pytest.mark.parametrize("streamed", [True, False])
@pytest.mark.parametrize("thought", [[{"type": "text", "text": SECRET}], SECRET])
async def test_of_a_list_of_parts_only_the_text_is_read(fake, streamed, thought):
    parts = [{"type": "thinking", "thinking": thought}, {"type": "text", "text": "Hel"}]
    whole = {"choices": [{"message": {"content": [*parts, {"type": "text", "text": "lo."}]}}]}
    fake.answer = lambda body: stream(delta(parts), delta("lo.")) if streamed else Sends(json.dumps(whole))
    assert (await (await fake.connect("openai")).generate(SPEECH)).text == "Hello."


@pytest.mark.parametrize(
    "line",
    [
        'error: {"code": 500, "message": "%s"}',
        'error: {"error": {"message": "%s"}}',
        "error: %s",
        'event: error\ndata: {"message": "%s"}',
        '{"error": "%s"}',
    ],
)
async def test_an_error_inside_a_stream_is_reported_in_the_servers_words(fake, line):
    backend = await fake.connect("openai")
    fake.answer = lambda body: stream(": ping", line % "out of memory")
    with pytest.raises(WolfdeskError, match=r"keeps failing.*out of memory"):
        await backend.generate(SPEECH)
    fake.answer = lambda body: stream(line % "the request exceeds the available context size")
    with pytest.raises(ContextOverflowError):
        await backend.generate(SPEECH)


async def test_an_empty_reply_is_asked_for_with_another_seed_and_the_third_is_named(fake, api):
    backend = await fake.connect(api)
    fake.script = [Says(""), Says(" \n"), Says("Hello.")]
    assert (await backend.generate(SPEECH)).text == "Hello."
    assert len({body.get("options", body)["seed"] for body in fake.bodies}) == 3
    fake.answer = lambda body: Says("", finish="content_filter")
    with pytest.raises(WolfdeskError, match=r"answered with nothing.*content_filter"):
        await backend.generate(SPEECH)


@pytest.mark.parametrize("setting", ["temperature", "top_p", "seed", "repetition_penalty"])
async def test_a_reply_names_the_settings_that_were_refused(fake, setting):
    backend = await fake.connect("openai")
    assert (await backend.generate(SPEECH)).unapplied == ()
    fake.answer = lambda body: Refuses(400, f"Unsupported: {setting}") if setting in body else Says()
    assert (await backend.generate(SPEECH)).unapplied == (setting,)
    assert "chat_template_kwargs" in fake.bodies[-1]


async def test_thinking_that_the_model_cannot_do_is_named_too(fake):
    backend = await fake.connect("ollama")
    fake.script = [Refuses(400, '"wolf" does not support thinking')]
    reply = await backend.generate(replace(SPEECH, sampling=Sampling(thinking=True)))
    assert (reply.text, reply.unapplied) == ("OK.", ("thinking",))
