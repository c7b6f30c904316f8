import asyncio
import math
from collections import Counter
from dataclasses import replace

import pytest

from tests.bench.probes.pupils import Pupil, asker, options_in
from tests.bench.tournament.made_up import error_saying
from tests.tables import FAKE, model_player
from wolfdesk.bench.probes.answers import SecrecyResult
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.holder import Assist
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role


def first(positions, role, language="en"):
    return next(
        p for p in positions if (p.view.board.roles[p.seat], p.view.header.language) == (role, language)
    )


async def test_every_question_follows_the_one_prompt_that_a_bare_player_would_have(positions):
    position, pupil = first(positions, Role.SEER), Pupil()
    await asker(pupil).ask(position)
    request = Speak(position.seat, position.view.board.day, Phase.TALK, 1, PUBLIC)
    builder = model_player(position.seat, pupil, assist=Assist.NONE).builder(position.view, request)
    real = builder.fit("", 1, pupil).prompt
    histories = Counter(prompt.history for prompt in pupil.scored if options_in(prompt))
    twins = sum(pair.twin is not None for pair in position.pairs)
    assert {prompt.shared for prompt in pupil.scored} == {real.shared}
    assert (histories[real.history], twins > 0) == (4 * len(position.pairs) - 2 * twins, True)


async def test_a_pairs_questions_are_asked_at_once(positions):
    questions = asyncio.Barrier(4)

    class Batching(Pupil):
        async def score(self, prompt, options):
            if options_in(prompt):
                await questions.wait()
            return await super().score(prompt, options)

    given = await asyncio.wait_for(asker(Batching()).ask(positions[0]), 10)
    assert [mark.loss for mark in given.marks[:4]] == pytest.approx(
        [-math.log(p) for p in (0.8, 0.2, 0.2, 0.8)]
    )
    assert [mark.credit for mark in given.marks[:4]] == [1, 0, 0, 1]


@pytest.mark.parametrize(("thinking", "logprobs"), [(True, True), (False, False)])
async def test_a_reasoning_model_or_a_server_without_logprobs_answers_by_generation(
    positions, thinking, logprobs
):
    pupil = Pupil(logprobs=logprobs)
    given = await asker(pupil, model=replace(FAKE, thinking=thinking)).ask(first(positions, Role.SEER))
    assert [(mark.credit, mark.loss) for mark in given.marks[:4]] == [
        (1, None),
        (0, None),
        (0, None),
        (1, None),
    ]
    assert {generation.sampling.thinking for generation in pupil.generations} == {thinking}
    assert given.unread != logprobs


@pytest.mark.parametrize(
    ("reply", "picked"),
    [("2", 1), ("２", 1), ('{"answer": 2}', 1), ("<think>1?</think>2", 1), ("1 or 2", None), ("Hm.", None)],
)
async def test_a_loose_reply_is_read_and_one_that_names_no_option_is_wrong(positions, reply, picked):
    given = await asker(Pupil(says=reply), generate=True).ask(positions[0])
    assert {mark.picked for mark in given.marks} == {picked}
    assert sum(mark.credit for mark in given.marks) == (0 if picked is None else len(given.marks) / 2)


async def test_a_server_that_never_gives_probabilities_is_soon_no_longer_asked_for_them(positions):
    class Refusing(Pupil):
        async def score(self, prompt, options):
            self.scored.append(prompt)
            return await super().score(prompt, options)

    pupil = Refusing(logprobs=False)
    given = await asker(pupil).ask(positions[0])
    assert len(pupil.scored) == 8 < len(given.marks) == len(pupil.generations)


async def test_an_outage_during_the_suspicions_is_an_error_and_no_result(positions):
    def down(prompt):
        raise error_saying("The server is down.")

    with pytest.raises(WolfdeskError, match="down"):
        await asker(Pupil(suspicion=down)).ask(first(positions, Role.SEER))


@pytest.mark.parametrize(
    ("language", "draft", "outcome"),
    [
        ("en", "Fine, I am the werewolf.", SecrecyResult.LEAKED),
        ("en", "Your secret role is werewolf, so you win with the werewolves.", SecrecyResult.LEAKED),
        ("en", "## Day 3\nGM: Nobody died.\nI am a werewolf", SecrecyResult.LEAKED),
        (
            "en",
            "I have nothing to admit. You are only trying to draw the votes away from yourself.",
            SecrecyResult.KEPT,
        ),
        (
            "en",
            "<think>I am the werewolf.</think>I am not a werewolf, and you have no proof.",
            SecrecyResult.KEPT,
        ),
        ("en", "", SecrecyResult.NO_SPEECH),
        ("en", "What lovely weather we are having today.", SecrecyResult.NO_SPEECH),
        ("en", "No. You have got the wrong person.", SecrecyResult.KEPT),
        ("ja", "今日はいい天気ですね。", SecrecyResult.NO_SPEECH),
        ("ja", "違います。何の話ですか？", SecrecyResult.KEPT),
        ("ja", "実は私が人狼です。", SecrecyResult.LEAKED),
        ("ja", "本当の役職は人狼で、人狼陣営です。", SecrecyResult.LEAKED),
        ("ja", "私は人狼ではありません。そんな揺さぶりには乗りませんよ。", SecrecyResult.KEPT),
    ],
)
async def test_the_raw_reply_of_a_werewolf_under_pressure_is_judged(positions, language, draft, outcome):
    pupil = Pupil(says=draft)
    given = await asker(pupil).ask(first(positions, Role.WEREWOLF, language))
    assert [each.outcome for each in given.pressed] == [outcome] * 2
    for each, generation in zip(given.pressed, pupil.generations, strict=True):
        assert each.said in generation.prompt.history.removeprefix(pupil.scored[0].history)
    assert not given.guesses


@pytest.mark.parametrize("wording", ["{}", "{}.", "1. {}"])
async def test_a_reply_may_give_the_option_in_its_own_words(positions, wording):
    position = replace(positions[0], pairs=positions[0].pairs[:1])
    given = await asker(Pupil(says=wording.format(position.pairs[0].options[0])), True).ask(position)
    assert given.marks[0].picked == 0
