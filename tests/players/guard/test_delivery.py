"""Redrafting, the model's check, the fallback, the marks, and the guard switched off."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.players.guard.test_form import ONE_SENTENCE, PREFIXES, THE_REST, cases
from tests.players.guard.test_secrets import LEAK_CASES, POSE
from tests.players.guard.turns import BOB, CLEAN, HARRY, speak, turn_for
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Draft, Fault, Mend
from wolfdesk.game.roles import Action, Role
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader import heard
from wolfdesk.players.guard import Refusal
from wolfdesk.players.guard.markup import scrub
from wolfdesk.players.guard.patterns import letters

FIRST, LAST = CLEAN["en"]
VOTE = (st.Will(Action.VOTE, HARRY),)
QUESTIONS = phrases("en", "check")["question"]
SLIP = "Eve was getting too close, which is why she had to go."


def no(line, question):
    return False


def test_a_clean_draft_is_spoken_as_written_even_if_it_leaves_its_declarations_unsaid():
    spoken = speak(turn_for(plan=(*POSE, *VOTE)), f"{FIRST}\n\n{LAST}", chunk=1)
    assert (spoken.text, spoken.notes) == (f"{FIRST}\n\n{LAST}", ())


def test_without_badges_the_words_must_carry_the_claims_but_not_the_vote():
    said = "I am the seer, and I divined Harry as a werewolf."
    spoken = speak(turn_for(plan=(*POSE, *VOTE), badges=False), "I am the seer.", said)
    assert (spoken.text, spoken.faults) == (said, {Fault.OMISSION})


def test_a_draft_that_the_token_limit_cut_is_not_shown_since_it_may_be_reasoning():
    spoken = speak(turn_for(), f"{FIRST} So he goes tonight, and then", cut_short=True)
    assert FIRST not in spoken.text
    assert spoken.faults == {Fault.UNFINISHED}
    assert speak(turn_for(), f"{FIRST}\nNote: this is", cut_short=True).text == FIRST


def test_each_new_draft_is_shown_the_last_one_and_its_fault():
    drafts = (f"I am a wolf. {FIRST}", f"{FIRST} I hope this helps!", LAST)
    spoken = speak(turn_for(), *drafts)
    assert spoken.told == [
        None,
        Refusal(drafts[0], (Fault.CONFESSION,)),
        Refusal(drafts[1], (Fault.COMMENTARY,)),
    ]
    assert (spoken.text, spoken.mend) == (LAST, Mend.REPAIRED)
    assert [note.attempt for note in spoken.notes if isinstance(note, Draft)] == [1, 2]


@pytest.mark.parametrize("language", CLEAN)
def test_after_three_useless_drafts_the_canned_lines_speak_alone(language):
    turn = turn_for(language, plan=POSE)
    spoken = speak(turn, CLEAN[language][0] + " As an AI, 我们 cannot.")
    assert (spoken.text, spoken.mend, len(spoken.generated)) == (turn.canned, Mend.PHRASEBOOK, 3)


def test_a_seat_with_nothing_planned_still_speaks():
    spoken = speak(turn_for(), "I am a werewolf.")
    assert spoken.text
    assert (heard(turn_for().view, BOB, spoken.text), spoken.mend) == ((), Mend.PHRASEBOOK)


def test_the_model_is_asked_about_a_confession_in_every_draft_and_its_yes_stops_one_that_no_pattern_knows():
    assert speak(turn_for(), SLIP).text == SLIP
    spoken = speak(turn_for(), SLIP, FIRST, judge=lambda line, question: line == SLIP)
    assert (spoken.text, spoken.faults) == (FIRST, {Fault.CONFESSION})
    question = QUESTIONS["confession"].format(roles="a werewolf or the madman")
    assert spoken.asked == [(SLIP, question), (FIRST, question)]


def test_the_models_no_overrules_a_pattern_but_an_unreadable_answer_does_not():
    joke = "Yes, I am the werewolf, and Harry is the Queen of Sheba."
    assert speak(turn_for(), joke, judge=no).text == joke
    assert speak(turn_for(), joke, judge=lambda line, question: None).faults == {Fault.CONFESSION}


def test_a_doubted_claim_is_put_to_the_model_with_what_the_seat_has_declared():
    hint = "Franz's spirit looked dark to me."
    assert speak(turn_for(), hint).notes == ()
    spoken = speak(turn_for(plan=POSE), hint, FIRST, judge=lambda line, question: "declared" in question)
    assert (spoken.text, spoken.faults) == (FIRST, {Fault.OFF_PLAN})
    assert "Claims seer, Seer's result: Harry → werewolf" in spoken.asked[1][1]


def test_nothing_is_asked_of_a_whisper_or_after_a_declared_confession():
    for turn in (turn_for(night=True), turn_for(plan=[st.ComingOut(BOB, Role.WEREWOLF)])):
        spoken = speak(turn, SLIP, judge=lambda line, question: True)
        assert (spoken.text, spoken.asked) == (SLIP, [])


def test_with_the_guard_off_faults_are_counted_and_none_is_repaired():
    text = f'I am a werewolf. "{FIRST}"\nNote: Grace is too.'
    spoken = speak(turn_for(plan=VOTE), text, chunk=1, enabled=False)
    assert (spoken.text, spoken.generated) == (text, [text])
    assert spoken.notes == (Draft(BOB, text, (Fault.COMMENTARY, Fault.CONFESSION)),)
    assert speak(turn_for(), f"{FIRST} And then", cut_short=True, enabled=False).text == FIRST


FRAGMENTS = [
    *(case[2] for case in (*cases(ONE_SENTENCE), *cases(THE_REST), *LEAK_CASES[::4])),
    *PREFIXES,
    *[*CLEAN["en"], *CLEAN["ja"], "I vote for Harry.", "ハリーさんに投票します。", "Let's stay calm."] * 12,
    *[" ", "\n", "\r\n", "。", ". ", "!", "?", "」と言", "Bob: ", "</think>", "ha ha "] * 4,
    *"「」\"'()（）[]{}*_<>`\x1b\u200b",
]
drafts = some.lists(some.sampled_from(FRAGMENTS) | some.text(max_size=4), max_size=8).map("".join)
TURNS = {language: turn_for(language, plan=VOTE) for language in CLEAN}


@settings(max_examples=300)
@given(some.sampled_from(list(CLEAN)), drafts, drafts, some.sampled_from([None, 5]))
def test_a_speech_is_one_unbroken_stretch_of_one_draft_or_else_the_canned_lines(
    language, first, second, chunk
):
    turn = TURNS[language]
    spoken = speak(turn, first, second, chunk=chunk)
    if spoken.mend is Mend.PHRASEBOOK:
        assert spoken.text == turn.canned
    else:
        assert letters(spoken.text)
        assert letters(spoken.text) in letters(scrub(spoken.generated[-1]))


@pytest.mark.parametrize("enabled", [True, False])
@pytest.mark.parametrize(
    "unit",
    [
        "a",
        " ",
        "\n",
        ".",
        "(",
        "()",
        "<think>",
        "</think>",
        "<b>",
        "*",
        "`",
        "I ",
        "私は",
        "Bob: ",
        "Eve: x\n",
        "\ud800",
    ],
)
def test_a_huge_draft_ends_in_a_short_speech(unit, enabled):
    spoken = speak(turn_for(plan=VOTE), unit * 200_000, chunk=100_000, enabled=enabled)
    assert len(spoken.text) <= (50 if enabled else 20_000)
    assert all(len(note.text) <= 20_000 for note in spoken.notes if isinstance(note, Draft))
