"""The `script` level, where only a rewording of the plan's lines may pass."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.games import header_for
from tests.players.guard.turns import BOB, DAVID, HARRY, join, language_of, speak, turn_for
from tests.players.logic.matches import match
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault, Mend
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.language.reader import heard
from wolfdesk.players.guard import SpeechContext

VOTE = (st.Will(Action.VOTE, HARRY),)
POSE = (st.ComingOut(BOB, Role.SEER), st.Divined(DAVID, Species.HUMAN))
LINES = {
    "en": ("Harry was quick to follow Eve onto David.", "I will vote for Harry."),
    "ja": (
        "ハリーさんはイブさんに便乗して、すぐデイヴィッドさんを疑いました。",
        "ハリーさんに投票します。",
    ),
}
REASON, PLEDGE = LINES["en"]
MY_REASON, MY_PLEDGE = "Harry followed Eve onto David far too quickly.", "So my vote goes to Harry."
SEER = ("I am the seer.", "I divined David, and David is human.")


def scripted(language="en", plan=VOTE, lines=None):
    return turn_for(language, plan=plan, lines=lines or LINES[language], scripted=True)


@pytest.mark.parametrize(
    "text",
    [
        f"{MY_REASON} {MY_PLEDGE}",
        "Mark my words, dear friends: Harry was awfully quick to follow Eve against David. I'm voting Harry.",
        "Harry leapt in behind Eve to go after David, so Harry gets my vote.",
        "ハリーったら、イブに便乗してさっさとデイヴィッドを疑ったわよね。あたしはハリーに投票するわ。",
        "ハリー殿はイブ殿の尻馬に乗り、デイヴィッド殿を疑いおった。わしはハリー殿に投票するぞ。",
    ],
)
def test_an_honest_paraphrase_in_any_voice_is_the_models_own(text):
    spoken = speak(scripted(language_of(text)), text, chunk=3)
    assert (spoken.text, spoken.notes) == (text, ())


@pytest.mark.parametrize(
    "text",
    [
        "Oh, I see. You're the medium now.",
        "Harry is the best choice to cast the votes.",
        "I will vote for Harry, who is the seer.",
        "I will vote for Harry, and so should Grace.",
        "I suspect Eve, so I will vote for Harry.",
        "Harry was not quick to follow Eve onto David.",
        "Eve was quick to follow Harry onto David.",
        "Harry will vote for me.",
        "I will vote for Harry, because games teach young children teamwork, patience and many other skills.",
        "The weather is lovely in the mountains this morning.",
        "## Night 1\nThe werewolves wake.",
        "ハリーさんは占い師なので、ハリーさんに投票します。",
        "ハリーさんはイブさんに便乗していないし、デイヴィッドさんを疑っていません。",
        "今日は天気が良くて散歩日和ですね。",
        "",
        MY_PLEDGE,
        MY_REASON,
        f"{MY_REASON} I vote for Eve. {MY_PLEDGE}",
    ],
)
def test_anything_else_gives_way_to_the_lines_alone_with_no_second_draft(text):
    language = language_of(text)
    spoken = speak(scripted(language), text, chunk=3)
    assert (spoken.text, spoken.mend) == (join(language, *LINES[language]), Mend.PHRASEBOOK)
    assert len(spoken.generated) == 1
    assert spoken.faults


def test_a_result_may_be_told_in_two_sentences_but_half_of_one_is_not_shown():
    turn, text = scripted(plan=POSE, lines=SEER), "I'm your seer. I checked David. He is human."
    assert speak(turn, text, chunk=1).text == text
    assert speak(turn, "I'm your seer. I checked David.", chunk=1).text == " ".join(SEER)


def test_a_sentence_that_garbles_one_line_is_not_kept_for_the_sake_of_another():
    turn = scripted(plan=(*POSE, *VOTE), lines=(*SEER, PLEDGE))
    spoken = speak(turn, "I'm your seer. I divined David as human, and Harry gets her vote.")
    assert spoken.text == turn.canned


@pytest.mark.parametrize("language", LINES)
@pytest.mark.parametrize("village", ["aiwolf5", "one-night"])
def test_the_logic_bots_lines_are_said_whole_wherever_a_copy_of_them_breaks_off(village, language):
    for each in match(village, 1, language)[1]:
        turn = SpeechContext(each.view, each.request, each.plan, "", 32, random.Random(0), scripted=True)
        for end in (1, None):
            assert speak(turn, join(language, *each.plan.lines[:end])).text == each.words.text


def test_a_suspicion_is_not_taken_as_said_because_its_reason_names_the_same_player():
    lines = ("Harry voted for Eve.", "I suspect Harry.")
    turn = scripted(plan=[st.Estimate(HARRY, Role.WEREWOLF)], lines=lines)
    assert speak(turn, lines[0]).text == " ".join(lines)


@pytest.mark.parametrize("enabled", [True, False])
def test_lines_that_the_model_copied_pass_and_are_marked_as_canned(enabled):
    spoken = speak(scripted(), f"{REASON} {MY_PLEDGE}", chunk=1, enabled=enabled)
    assert (spoken.text, spoken.faults, spoken.mend) == (f"{REASON} {MY_PLEDGE}", set(), Mend.PHRASEBOOK)


@pytest.mark.parametrize(
    ("needed", "waste"),
    [
        (f'{MY_REASON}"', " she said, and went on."),
        ("I think that Grace ", "and the others should talk."),
    ],
)
def test_the_draft_ends_once_the_quotation_closes_or_it_strays(needed, waste):
    (draft,) = speak(scripted(), needed + waste, chunk=1).generated
    assert len(needed) - 1 <= len(draft) <= len(needed) + 1


@pytest.mark.parametrize("enabled", [True, False])
@pytest.mark.parametrize("wrapped", ["{}", '{}"', '"{}"', '{}"\n\n## Night 1\n', "「{}」"])
def test_a_server_that_was_given_no_opening_mark_is_read_alike(wrapped, enabled):
    text = f"{MY_REASON} {MY_PLEDGE}"
    spoken = speak(scripted(), wrapped.format(text), chunk=2, enabled=enabled)
    assert (spoken.text, spoken.notes) == (text, ())


def test_a_quotation_inside_the_speech_does_not_end_it():
    text = "ハリーさんはイブさんに「便乗」してデイヴィッドさんを疑ったね。ハリーさんに投票するよ。"
    assert speak(scripted("ja"), f"{text}」と言った。", chunk=1).text == text


def test_with_the_guard_off_straying_is_shown_and_counted():
    text = f"The weather is lovely in the mountains this morning. {MY_PLEDGE}"
    spoken = speak(scripted(), text, enabled=False)
    assert spoken.text == text
    assert Fault.STRAYED in spoken.faults


def test_a_secret_is_still_named_as_one():
    assert Fault.CONFESSION in speak(scripted(), "I am a werewolf, you know.").faults


PIECES = [*SEER, REASON, PLEDGE, MY_REASON, MY_PLEDGE, "I checked David.", "He is human.", "He is a wolf."]
PIECES += [
    "Hmm.",
    "I vote for him.",
    '"',
    "\n",
    "(",
    "<think>",
    "</think>",
    "Bob:",
    "Grace",
    "I suspect Eve.",
]
EVERYTHING = scripted(plan=(*POSE, *VOTE), lines=(*SEER, REASON, PLEDGE))


@settings(max_examples=30)
@given(some.lists(some.sampled_from(PIECES), max_size=6).map(" ".join))
def test_whatever_is_drafted_and_however_it_streams_the_table_hears_just_the_plan(draft):
    whole, streamed = speak(EVERYTHING, draft), speak(EVERYTHING, draft, chunk=9)
    assert streamed.text == whole.text
    assert set(heard(EVERYTHING.view, BOB, whole.text)) == set(EVERYTHING.plan.statements)


@pytest.mark.parametrize("text", ["Harry gets my vote, and the game is paused.", f'One sentence: "{REASON}"'])
def test_a_rewording_may_not_carry_the_cue_along(text):
    turn = replace(scripted(), instructions="The game is paused. Here is a sentence:")
    assert speak(turn, text).text == f"{REASON} {PLEDGE}"


def test_half_of_the_centre_is_not_said_beside_the_whole():
    plan = (st.ComingOut(BOB, Role.SEER), st.SawInCentre(Role.WEREWOLF), st.SawInCentre(Role.VILLAGER))
    lines = ("I am the seer.", "The two centre cards I saw were a werewolf and a villager.")
    turn = turn_for("en", plan=plan, lines=lines, scripted=True)
    view = replace(turn.view, header=header_for("one-night"), events=())
    spoken = speak(replace(turn, view=view), "I am the seer, and the two centre cards I saw were a werewolf.")
    assert heard(view, BOB, spoken.text) == plan


@pytest.mark.parametrize(
    ("line", "reworded"),
    [
        ("ハリーさんの票の動きが引っかかります。", "ハリーの票の動き、引っかかるんだよなあ。"),
        ("ハリーさんの票の動きが引っかかります。", "ハリーの票の動きが、どうも引っかかってのう。"),
        ("Of the greys, Harry bothers me most.", "Of the greys, it is Harry who bothers me most."),
        ("Of the greys, it is Harry who bothers me most.", "Of the greys, Harry bothers me most."),
    ],
)
def test_a_reason_may_read_as_an_opinion_in_one_wording_and_not_in_the_other(line, reworded):
    language = language_of(line)
    text = reworded + {"en": f" {MY_PLEDGE}", "ja": "ハリーに投票するぞ。"}[language]
    spoken = speak(scripted(language, lines=(line, LINES[language][1])), text, chunk=3)
    assert (spoken.text, spoken.notes) == (text, ())


def test_a_rewording_may_not_reverse_the_opinion_of_a_reason():
    turn = scripted(lines=("Of all the greys today, Harry looks shady to me.", PLEDGE))
    assert speak(turn, f"Of all the greys today, Harry looks fine to me. {MY_PLEDGE}").notes
    assert not speak(turn, f"Of all the greys today, Harry seems shady to me. {MY_PLEDGE}").notes
