"""A kept state changes the cost of a request and nothing else."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.checks.tiny_models import CONFIGS, WINDOW
from wolfdesk.inference.engine import cpu
from wolfdesk.inference.engine.network import _open
from wolfdesk.inference.engine.runtime import load_model, mx, tree_flatten
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.models.hub import on_disk

TOLERANCE = 1e-4
RULES = "We play Werewolf. The village talks by day, and votes for one player.\n"
BRIEFS = {"alice": "You are the seer.\n", "bob": "You are a werewolf.\n", "eve": "You are a villager.\n"}
TALK = [
    "Bob: I am a villager.\n",
    "\nアリス: 私は占い師です。ボブさんは人狼でした。\n",
    "Eve: I suspect Bob!\n",
]


def prompt_of(seat, lines=1, cue="Speak."):
    return Prompt(RULES, BRIEFS[seat] + "".join(TALK[:lines]), cue, seat)


async def ask(backend, prompt, tokens=1, **settings):
    return await backend.generate(Generation(prompt, Sampling(**settings), 7, tokens))


def snapshots(backend):
    return backend.models.engine(backend.folder).snapshots


@pytest.fixture(scope="session")
def smol_in_4_bits(tmp_path_factory):
    def convert(source):
        from mlx import nn

        folder = tmp_path_factory.mktemp("smol")
        # Quantized weights are slow on a CPU, so only four of the thirty layers are kept.
        model, config = load_model(source, lazy=True)
        model.model.layers = model.model.layers[:4]
        config["num_hidden_layers"] = 4
        model.set_dtype(mx.float32)
        nn.quantize(model, bits=4, group_size=64)
        mx.save_safetensors(str(folder / "model.safetensors"), dict(tree_flatten(model.parameters())))
        (folder / "config.json").write_text(
            json.dumps(config | {"quantization": {"bits": 4, "group_size": 64}})
        )
        for path in source.glob("tokenizer*"):
            shutil.copy(path, folder)
        # For the same reason, the template's own thirty tokens are left out.
        (folder / "chat_template.jinja").write_text("{{ messages[0].content }}")
        return Entry(name="smol", model=str(folder))

    return convert


@pytest.fixture
def gap(monkeypatch, before_draws):
    """How far the logits behind each token of a reply are from those of the model with no cache."""
    draws, models = [], {}
    before_draws(lambda reply, logits: draws.append((list(reply.ids), logits)))

    async def measure(backend, prompt, tokens):
        draws.clear()
        usage = (await ask(backend, prompt, tokens)).usage
        if backend.folder not in models:
            models[backend.folder], _ = _open(backend.folder)
            models[backend.folder].set_dtype(mx.float32)
        with monkeypatch.context() as patch:
            patch.setattr(mx.fast, "scaled_dot_product_attention", cpu.stock_attention)
            uncached = np.array(models[backend.folder](mx.array([draws[-1][0]]))[0, -len(draws) :])
        return np.abs(uncached - [logits for _, logits in draws]).max(), usage

    return measure


async def check_seats(backend, gap, prompts, tokens):
    """Seats take turns with growing histories. Then the last asks again, on another seat's cache."""
    kept = {}
    for turn, prompt in enumerate(prompts):
        difference, usage = await gap(backend, prompt, tokens)
        assert difference < TOLERANCE
        encoded = backend.chat.encode(prompt)
        assert 0 < encoded.shared < encoded.history
        assert usage.prompt - usage.evaluated == kept.get(prompt.owner, encoded.shared if turn else 0)
        kept[prompt.owner] = encoded.history
    owned = snapshots(backend)._owned
    owned[prompts[-1].owner].caches = owned[prompts[-2].owner].copy().caches
    difference, _ = await gap(backend, prompts[-1], tokens)
    assert difference > 10 * TOLERANCE


@pytest.mark.parametrize(
    ("family", "bits"), [("gemma2", None), ("gemma4", None), ("qwen3_5", None), ("gemma4", 4)]
)
async def test_cached_logits_equal_uncached_ones_and_another_seats_cache_does_not(load, gap, family, bits):
    backend = await load(family, bits)
    assert backend.chat.encode(prompt_of("bob")).shared > WINDOW
    turns = [("alice", 0), ("bob", 1), ("eve", 1), ("alice", 2), ("alice", 2), ("eve", 3), ("bob", 3)]
    await check_seats(backend, gap, [prompt_of(*turn) for turn in turns], tokens=4)


@pytest.mark.parametrize("bits", [None, 4])
async def test_smollm2s_cached_logits_equal_uncached_ones_and_another_seats_do_not(
    on_cpu, pool, gap, smol_in_4_bits, bits
):
    entry = Catalogue.load().find("smollm2-135m")
    if download := await pool.missing(entry):
        await pool.download(download, lambda done, total: None)
    [loaded] = await pool.load([smol_in_4_bits(on_disk(entry)) if bits else entry], seats=3)
    assert loaded.quantization == ("4-bit" if bits else "float32")
    turns = [("wolf", ""), ("doctor", ""), ("fool", ""), ("wolf", "Hi\n"), ("doctor", "Hi\n")]
    prompts = [Prompt("The rules\n", f"{seat} here\n{talk}", "?", seat) for seat, talk in turns]
    await check_seats(loaded.backend, gap, prompts, tokens=2)


@pytest.mark.parametrize("family", CONFIGS)
async def test_a_reply_depends_on_its_seed_and_not_on_what_is_cached(load, family):
    def generation(seed):
        return Generation(prompt_of("bob", 3), Sampling(1.0, 0.9, repetition_penalty=1.5), seed, 12)

    cold = await (await load(family)).generate(generation(1))
    backend = await load(family)
    await ask(backend, prompt_of("bob", 2))
    other, warm = await backend.generate(generation(2)), await backend.generate(generation(1))
    assert warm.usage.evaluated < cold.usage.evaluated == cold.usage.prompt
    assert warm.text == cold.text != other.text


@pytest.mark.parametrize("family", ["llama", "gemma2"])
async def test_a_growing_history_is_evaluated_once_however_its_pieces_join(load, family):
    backend = await load(family)
    history, before = "You are the seer.", None
    for piece in ["\n", "\n", "\nThe were", "wolves", " ", "attack.", ".\n\n", "私は占", "い師です。", "\n"]:
        history += piece
        prompt = Prompt(RULES, history, "\nSpeak.", "alice")
        usage = (await ask(backend, prompt)).usage
        if before:
            assert usage.prompt - usage.evaluated == before
        before = backend.chat.encode(prompt).history
    assert before > backend.count(replace(prompt, cue="")) - backend.count(Prompt("", "", "", ""))


async def test_the_shared_text_is_evaluated_once_and_is_what_a_rewritten_history_falls_back_to(load):
    backend = await load("qwen3_5")
    shared = backend.chat.encode(prompt_of("alice")).shared
    await ask(backend, prompt_of("alice", 3))
    for prompt in (prompt_of("bob"), Prompt(RULES, BRIEFS["alice"] + "A digest.\n", "Speak.", "alice")):
        usage = (await ask(backend, prompt)).usage
        assert usage.prompt - usage.evaluated == shared > len(backend.chat.ids(RULES))


async def test_a_hit_is_decided_by_ids_and_never_by_the_owners_name(load, gap):
    backend = await load()
    first = (await ask(backend, prompt_of("alice"))).usage
    again = (await ask(backend, prompt_of("alice"))).usage
    assert (await ask(backend, replace(prompt_of("alice"), owner="other"))).usage.evaluated == again.evaluated
    difference, usage = await gap(backend, replace(prompt_of("bob"), owner="alice"), 2)
    assert difference < TOLERANCE
    assert again.evaluated < usage.evaluated < first.evaluated


async def test_releasing_an_owner_frees_its_state_and_no_other(load):
    backend = await load()
    await ask(backend, prompt_of("alice"))
    alone, first = snapshots(backend).size, (await ask(backend, prompt_of("bob"))).usage
    assert snapshots(backend).size > alone
    backend.release("bob")
    assert (await ask(backend, prompt_of("alice"))).usage.evaluated < first.evaluated
    assert snapshots(backend).size == alone
    assert (await ask(backend, prompt_of("bob"))).usage.evaluated == first.evaluated


async def test_kept_states_stay_within_their_budget_and_most_seats_still_hit(load):
    backend = await load()
    await ask(backend, prompt_of("alice"))
    kept = snapshots(backend)
    # The shared state, two of the three seats, and the one in use.
    kept.budget = kept.size + 2 * kept.room_for(backend.count(prompt_of("alice")))
    hits = 0
    for seat in [*BRIEFS] * 4:
        usage = (await ask(backend, prompt_of(seat))).usage
        hits += usage.prompt - usage.evaluated == backend.chat.encode(prompt_of(seat)).history
        assert kept.size < kept.budget
    assert 4 <= hits < 10


async def test_a_prompt_whose_own_cache_cannot_fit_is_refused(load):
    backend = await load()
    snapshots(backend).budget = 1000
    with pytest.raises(WolfdeskError, match="Lower the model's context"):
        await ask(backend, prompt_of("alice"))


@pytest.mark.parametrize("family", CONFIGS)
async def test_the_estimated_size_of_a_state_is_near_its_real_one(load, family):
    backend = await load(family)
    prompt = Prompt("", RULES * 30, "", "alice")
    await ask(backend, prompt)
    state = snapshots(backend)._owned["alice"]
    estimate = backend.models.engine(backend.folder).network.state_size
    assert estimate(len(state.ids)) <= state.size <= snapshots(backend).room_for(len(state.ids))
    assert state.size == estimate(len(state.ids) + -len(state.ids) % 256)


BOARD = "The board: Bob claims to be the seer, and Eve is grey.\n"


def turn_of(seat, lines=1):
    """A plan's prompt and its speech's, whose cues begin alike."""
    plan, speech = (prompt_of(seat, lines, BOARD + cue) for cue in ("Plan.", "Speak."))
    return replace(plan, bookmark=len(BOARD)), speech


@pytest.mark.parametrize("family", CONFIGS)
async def test_the_start_of_a_cue_is_kept_for_the_one_request_that_repeats_it(load, gap, family):
    backend, (plan, speech) = await load(family), turn_of("alice")
    encoded = backend.chat.encode(plan)
    assert encoded.bookmark > encoded.history + 10
    prompts = [plan, prompt_of("bob"), prompt_of("alice", cue="Report."), speech, speech]
    held = [0, encoded.shared, encoded.history, encoded.bookmark, encoded.history]
    for prompt, expected in zip(prompts, held, strict=True):
        difference, usage = await gap(backend, prompt, 3)
        assert (difference < TOLERANCE, usage.prompt - usage.evaluated) == (True, expected)
    await backend.thread.run(lambda _: snapshots(backend).clear())
    usages = [(await ask(backend, prompt)).usage for prompt in prompts]
    counted = backend.would_evaluate((backend.chat.encode(prompt), prompt.owner) for prompt in prompts)
    assert counted == sum(usage.evaluated for usage in usages)


@pytest.mark.parametrize("event", ["more talk", "release", "no room"])
async def test_a_bookmark_does_not_outlast_its_use_or_cost_a_seat_its_state(load, event):
    backend, (plan, _) = await load(), turn_of("alice")
    kept = snapshots(backend)
    await ask(backend, prompt_of("bob"))
    await ask(backend, plan)
    assert list(kept._bookmarks) == ["alice"]
    if event == "release":
        backend.release("alice")
    if event == "no room":
        kept.budget = kept.size + kept.room_for(backend.count(plan)) // 2
    await ask(backend, prompt_of("alice", 2) if event == "more talk" else prompt_of("bob"))
    assert not kept._bookmarks
    assert set(kept._owned) == {"alice", "bob"} - {"alice" * (event == "release")}
