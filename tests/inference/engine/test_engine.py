import json
import re
import threading

import numpy as np
import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import ContextOverflowError, Generation, Prompt, Sampling
from wolfdesk.inference.checks.tiny_models import CONFIGS
from wolfdesk.inference.engine import engine
from wolfdesk.inference.engine.runtime import load_model, mx

PROMPT = Prompt("We play Werewolf.\n", "You are the seer.\n", "Speak.", "alice")
NAMES = ["イブ", "イザベラ", "Eve", "Evelyn", 'O"Neil']
GREEDY = Sampling(temperature=0)


def schema_of(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


VOTE = schema_of(reason={"type": "string", "maxLength": 60}, target={"enum": NAMES})


@pytest.fixture
def script(before_draws):
    """Makes the model want these tokens in turn, then a stop. Returns the ids behind each of its choices."""

    def install(backend, *pieces):
        wanted = [token for piece in pieces for token in backend.chat.ids(piece)]
        seen = []

        def steer(reply, logits):
            seen.append(list(reply.ids))
            logits[wanted.pop(0) if wanted else min(backend.chat.stops)] += 1000

        before_draws(steer)
        return seen

    return install


@pytest.mark.parametrize("family", ["llama", "gemma2"])
async def test_a_reply_streams_in_whole_characters_on_the_callers_thread(load, script, family):
    backend, speech, shown = await load(family), "私は霊媒師🐺 and I  suspect Bob.\nOK", []
    script(backend, speech)
    completion = await backend.generate(
        Generation(PROMPT, GREEDY, 0, 80), lambda text: shown.append((text, threading.get_ident()))
    )
    texts = [text for text, _ in shown]
    assert (completion.text, completion.cut_short) == (speech, False)
    assert completion.usage.generated == len(backend.chat.ids(speech)) > len(texts) > 5
    assert completion.usage.prompt == backend.count(PROMPT)
    assert texts[-1] == speech
    assert all(speech.startswith(text) for text in texts)
    assert {thread for _, thread in shown} == {threading.get_ident()}


async def test_max_tokens_cuts_a_reply_short_at_a_whole_character(load, script):
    backend = await load()
    script(backend, "x🐺")
    completion = await backend.generate(Generation(PROMPT, GREEDY, 0, 3))
    assert (completion.text, completion.cut_short, completion.usage.generated) == ("x", True, 3)


async def test_enough_ends_a_reply(load, script):
    backend = await load()
    script(backend, "I am the seer. And more.")
    completion = await backend.generate(Generation(PROMPT, GREEDY, 0, 50, enough=lambda text: "." in text))
    assert (completion.text, completion.cut_short) == ("I am the seer.", False)


@pytest.mark.parametrize(("opening", "reply"), [("I suspect", " Bob."), ("I suspect ", "Bob.")])
async def test_an_opening_is_prefilled_in_the_models_turn_and_joins_the_reply(load, script, opening, reply):
    backend = await load("qwen3_5")
    seen = script(backend, " Bob.")
    assert (await backend.generate(Generation(PROMPT, GREEDY, 0, 20, opening=opening))).text == reply
    assert seen[0] == backend.chat.encode(PROMPT).ids + backend.chat.ids("I suspect")


async def test_with_thinking_off_a_model_cannot_open_a_reasoning_block_or_another_turn(load, script):
    backend = await load("qwen3_5")
    seen = script(backend, "<think>", "<|im_start|>", "Hi")
    completion = await backend.generate(Generation(PROMPT, GREEDY, 0, 20))
    assert not set(seen[-1][completion.usage.prompt :]) & backend.chat.markers
    assert completion.text.endswith("Hi")


@pytest.mark.parametrize(("family", "end"), [("qwen3_5", "</think>"), ("gemma4", "<channel|>")])
async def test_a_reasoning_block_never_reaches_the_reply(load, script, family, end):
    backend, shown = await load(family), []
    seen = script(backend, "I am a werewolf, so I must lie.", end, " the seer.")
    generation = Generation(PROMPT, Sampling(0, thinking=True), 0, 8, opening="I am")
    completion = await backend.generate(generation, shown.append)
    assert completion.text == " the seer."
    assert all(completion.text.startswith(text) for text in shown)
    assert seen[-1][-len(tail := backend.chat.ids("I am the seer.")) :] == tail
    assert completion.usage.prompt + completion.usage.generated == len(seen[-1])


async def test_thinking_that_never_ends_is_ended_and_the_schema_still_holds(load, script, monkeypatch):
    monkeypatch.setattr(engine, "THINKING_TOKENS", 10)
    backend = await load("qwen3_5")
    seen = script(backend, "z" * 10)
    completion = await backend.generate(Generation(PROMPT, Sampling(thinking=True), 0, 4, schema=VOTE))
    assert json.loads(completion.text)["target"] in NAMES
    assert "zz" not in completion.text
    assert seen[10].count(*backend.chat.ids("</think>")) == 1


@pytest.mark.parametrize("family", CONFIGS)
async def test_a_schemas_reply_parses_and_fits_however_small_max_tokens_is(load, family):
    backend = await load(family)
    schema = schema_of(
        why={"type": "string", "maxLength": 12},
        target={"enum": NAMES},
        also={"type": "array", "items": {"enum": NAMES}, "maxItems": 2},
        unbounded={"type": "string"},
    )
    for seed, max_tokens in enumerate([0, 1, 7, 11, 30]):
        text = (await backend.generate(Generation(PROMPT, Sampling(2, 1), seed, max_tokens, schema))).text
        reply = json.loads(text)
        assert list(reply) == ["why", "target", "also", "unbounded"]
        assert len(reply["why"]) <= 12
        assert len(reply["also"]) <= 2
        assert {reply["target"], *reply["also"]} <= set(NAMES)
        assert text == json.dumps(reply, ensure_ascii=False)


@pytest.mark.parametrize("name", ["Eve", "Evelyn", "イザベラ"])
async def test_running_out_of_tokens_ends_the_reason_and_leaves_the_choice_to_the_model(
    load, before_draws, name
):
    backend = await load()
    spell = backend.models.engine(backend.folder)._vocabulary.spelling
    start, goal = backend.count(PROMPT), f'{{"reason": "", "target": "{name}"}}'.encode()

    def steer(reply, logits):
        rest = goal.removeprefix(b"".join(map(spell, reply.ids[start:])))
        logits[:] = [len(spell(n)) * rest.startswith(spell(n)) for n in range(len(logits))]

    before_draws(steer)
    completion = await backend.generate(Generation(PROMPT, GREEDY, 0, 1, VOTE))
    assert (completion.text, completion.cut_short) == (goal.decode(), True)


async def test_a_number_without_a_limit_is_ended_too(load, script):
    backend = await load()
    script(backend, *"7" * 500)
    completion = await backend.generate(Generation(PROMPT, GREEDY, 0, 1, schema_of(n={"type": "integer"})))
    assert 0 < json.loads(completion.text)["n"] < 10**100


async def test_tokens_that_a_schema_forces_cost_no_pass_of_their_own(pool, load):
    backend = await load()
    schema = schema_of(the_first_of_two_keys={"enum": ["Alice", "Zachariah"]}, the_other={"enum": ["only"]})
    completion = await backend.generate(Generation(PROMPT, GREEDY, 0, 99, schema))
    assert completion.usage.generated > 25
    before = await pool.work()
    await backend.generate(Generation(PROMPT, GREEDY, 0, 99, schema))
    assert (await pool.work() - before).passes <= 5


async def test_a_stop_token_ends_only_the_reasoning_and_the_model_reads_the_blocks_end(load, before_draws):
    backend, seen = await load("qwen3_5"), []

    def stop_once(reply, logits):
        seen.append((list(reply.ids), logits.copy()))
        logits[min(backend.chat.stops)] += 1000 if len(seen) == 1 else -1000

    before_draws(stop_once)
    await backend.generate(Generation(PROMPT, Sampling(0, thinking=True), 0, 1))
    (prompt, _), (ids, logits) = seen
    assert ids == prompt + backend.chat.ids("</think>\n\n")
    assert np.abs(logits - np.array(load_model(backend.folder)[0](mx.array([ids]))[0, -1])).max() < 1e-4


async def test_logits_that_rule_out_every_token_are_an_error_and_never_a_token(load, before_draws):
    backend = await load()
    before_draws(lambda reply, logits: logits.fill(-np.inf))
    with pytest.raises(WolfdeskError, match="rules out every token"):
        await backend.generate(Generation(PROMPT, GREEDY, 0, 4))


async def test_the_repetition_penalty_does_not_turn_a_vote_from_the_name_in_its_reason(load, before_draws):
    backend = await load()
    [x], [y] = backend.chat.ids("X"), backend.chat.ids("Y")

    def steer(reply, logits):
        logits[:] = 0
        logits[[x, y]] = 10, 9

    before_draws(steer)
    schema = schema_of(reason={"type": "string", "maxLength": 3}, target={"enum": ["X", "Y"]})
    reply = json.loads((await backend.generate(Generation(PROMPT, Sampling(0, 1, 2), 0, 99, schema))).text)
    assert reply == {"reason": "XYX", "target": "X"}


async def test_a_grammars_reply_follows_it(load):
    backend, grammar = await load("gemma2"), 'start: ("VOTE" | "占い") " Agent[0" /[1-9]/ "]"'
    for seed in range(4):
        completion = await backend.generate(Generation(PROMPT, Sampling(2, 1), seed, 40, grammar=grammar))
        assert re.fullmatch(r"(VOTE|占い) Agent\[0[1-9]\]", completion.text)
        assert not completion.cut_short
    assert (await backend.generate(Generation(PROMPT, GREEDY, 0, 1, grammar=grammar))).cut_short


async def test_a_wrong_grammar_is_an_error_and_the_next_request_is_served(load):
    backend = await load()
    with pytest.raises(ValueError, match="cannot be followed"):
        await backend.generate(Generation(PROMPT, GREEDY, 0, 5, grammar="start: nothing"))
    assert (await backend.generate(Generation(PROMPT, GREEDY, 0, 5, grammar='start: "ok"'))).text == "ok"


@pytest.mark.parametrize("family", ["gemma4", "qwen3_5"])
async def test_an_option_is_scored_by_all_its_tokens(load, family):
    backend = await load(family)
    options = ["イブ", "イザベラ", "I", "I am", "I", "", "Somebody with quite a long name, of many tokens"]
    await backend.score(PROMPT, options)
    scores = await backend.score(PROMPT, options)
    model, _ = load_model(backend.folder)
    for option, logprob in zip(options, scores.logprobs, strict=True):
        ids = backend.chat.encode(PROMPT, opening=option).ids
        logits = model(mx.array([ids]))[0]
        rows = np.array(logits - mx.logsumexp(logits, -1, keepdims=True))
        expected = sum(rows[at - 1, ids[at]] for at in range(scores.usage.prompt, len(ids)))
        assert logprob == pytest.approx(expected, abs=1e-3)
    assert scores.usage.evaluated < scores.usage.prompt == backend.count(PROMPT)


async def test_a_prompt_and_reply_past_the_context_are_refused_with_the_figures(load):
    size = (await load()).count(PROMPT)
    backend = await load(context=size + 5)
    assert (await backend.generate(Generation(PROMPT, GREEDY, 0, 5))).usage.generated == 5
    with pytest.raises(ContextOverflowError, match=f"{size} tokens and a reply of 6 .* {size + 5}"):
        await backend.generate(Generation(PROMPT, GREEDY, 0, 6))
    with pytest.raises(ContextOverflowError):
        await backend.generate(Generation(PROMPT, GREEDY, 0, 5, VOTE))
    with pytest.raises(ContextOverflowError):
        await backend.score(PROMPT, ["an option of more than five tokens"])
