from dataclasses import replace

import pytest

from tests.games import header_for
from tests.reasoning.scenes import Scene, any_village, moments, talkative
from tests.reasoning.test_contradictions import CLASHES
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Species
from wolfdesk.language.deductions import findings
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.reasoning.contradictions import ContradictionKind


def rival_seer(language):
    scene = Scene(language=language).dealt(1, Role.SEER).add(ev.Divination(0, 1, 2, Species.HUMAN))
    return scene.say(2, "COMINGOUT #2 SEER")


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        (
            "en",
            "If the village side tells the truth, Bob is the madman: you are the seer; "
            "your own result shows Bob to be human; Bob claimed to be the seer on day 1.",
        ),
        (
            "ja",
            "村人陣営が嘘をついていなければ、ボブは狂人"
            "（根拠：あなたが占い師／あなたの得た結果でボブは人間／ボブは1日目に占い師を名乗った）。",
        ),
    ],
)
def test_a_deduction_is_one_sentence_with_its_grounds(language, sentence):
    assert findings(rival_seer(language).view(1)) == (sentence,)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", CLASHES)
def test_each_contradiction_is_told_first_and_names_its_seat(kind, language):
    view = CLASHES[kind](language=language).view()
    assert view.header.name(1) in findings(view)[0]


def test_a_save_is_tied_to_the_claim_that_it_disproves():
    scene = Scene().say(2, "COMINGOUT #2 BODYGUARD").night(2)
    assert findings(scene.view()) == (
        "If the village side tells the truth, Bob is on the werewolves' side: "
        "Bob claimed to be the bodyguard on day 1; "
        "nobody died on night 1, and Bob, being dead or the target, did not make the save.",
    )


def test_a_lie_is_not_told_again_as_a_deduction():
    assert len(findings(CLASHES[ContradictionKind.BLACK_VICTIM]().view())) == 1


def test_a_finding_keeps_its_words_when_later_lines_prove_it_again():
    scene = rival_seer("en")
    (before,) = findings(scene.view(1))
    scene.say(2, "DIVINED #1 WEREWOLF").night(8, 2)
    assert before in findings(scene.view(1))


def test_a_werewolf_found_comes_before_a_broken_word():
    scene = Scene("aiwolf5").dealt(1, Role.SEER).add(ev.Divination(0, 1, 2, Species.HUMAN))
    found = findings(scene.say(2, "VOTE #3").ballot({2: 4}).night(4, 5).view(1))
    assert found[0].startswith("It is certain that Charlie is a werewolf")
    assert found[-1] == "Bob promised to vote for Charlie on day 1, but then voted for David."


@pytest.mark.parametrize("seed", range(12))
def test_any_nonsense_can_be_worded_in_any_view(seed):
    village = any_village(seed, 4 + seed % 6)
    record = talkative(village, seed, mistaken=2)
    record = replace(record, header=header_for(village, seed, LANGUAGES[seed % 2]))
    told = [
        sentence
        for moment in moments(record)
        for viewer in ("all", "public", *moment.board.alive[:2])
        for sentence in findings(moment.seen_by(viewer))
    ]
    assert told
    assert not any("{" in sentence or "None" in sentence for sentence in told)
