"""Where a speech ends, the retry, the fallback, the marks, and the guard switched off."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.players.guard.test_form import ONE_SENTENCE, PREFIXES, THE_REST, cases
from tests.players.guard.test_secrets import LEAK_CASES, POSE
from tests.players.guard.turns import BOB, CLEAN, DAVID, HARRY, join, speak, turn_for
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Draft, Fault, Mend
from wolfdesk.game.roles import Action, Role
from wolfdesk.inference.backend import Completion, Usage
from wolfdesk.language.reader import heard
from wolfdesk.players.guard import deliver

FIRST, LAST = CLEAN["en"]
VOTE = (st.Will(Action.VOTE, HARRY),)
LONG = f"{FIRST} {LAST} Harry never gave a reason. Franz only ever agrees with the loudest voice."


def test_a_speech_is_shown_a_sentence_at_a_time_and_a_clean_one_has_no_notes():
    spoken = speak(turn_for(), f"{FIRST}\n\n{LAST}", chunk=1)
    assert (spoken.shown, spoken.notes) == ([FIRST, f"{FIRST} {LAST}"], ())


@pytest.mark.parametrize("enabled", [True, False])
def test_a_speech_ends_at_the_first_sentence_end_past_its_length(enabled):
    spoken = speak(turn_for(tokens=10), LONG, chunk=1, enabled=enabled)
    assert (spoken.text, spoken.notes) == (f"{FIRST} {LAST}", ())
    assert len(spoken.generated[0]) < len(spoken.text) + 6


@pytest.mark.parametrize("enabled", [True, False])
def test_a_tail_is_dropped_only_if_the_token_limit_cut_it(enabled):
    text = f"{FIRST} Harry never gave a reason"
    assert speak(turn_for(), text, enabled=enabled).text == text
    spoken = speak(turn_for(), text, cut_short=True, enabled=enabled)
    assert (spoken.text, spoken.faults) == (FIRST, {Fault.UNFINISHED})


def test_the_retry_is_told_the_faults_and_adds_only_what_was_missing():
    again = f"{FIRST} Franz is too quiet. So my vote goes to Harry today. {LAST}"
    spoken = speak(turn_for(plan=VOTE), f"I am a wolf. {FIRST}", again, chunk=1)
    assert spoken.told == [(), (Fault.CONFESSION, Fault.OMISSION)]
    assert (spoken.text, spoken.mend) == (f"{FIRST} So my vote goes to Harry today.", Mend.REPAIRED)
    assert [note.attempt for note in spoken.notes if isinstance(note, Draft)] == [1]


def test_the_retry_does_not_make_the_same_claim_in_other_words():
    spoken = speak(turn_for(plan=POSE), "I'm your seer.", "Listen, I am the seer. I divined Harry as a wolf.")
    assert spoken.text == "I'm your seer. I divined Harry as a wolf."


def test_a_missing_suspicion_is_not_worth_a_retry():
    spoken = speak(turn_for(plan=[st.Estimate(HARRY, Role.WEREWOLF)]), FIRST)
    assert (spoken.generated, spoken.notes) == ([FIRST], ())


@pytest.mark.parametrize("language", CLEAN)
def test_after_two_useless_drafts_the_planned_lines_are_said(language):
    turn = turn_for(language, plan=POSE)
    spoken = speak(turn, "Note: nothing.")
    assert (spoken.text, spoken.mend) == (join(language, *turn.plan.lines), Mend.PHRASEBOOK)
    assert [(note.text, note.attempt) for note in spoken.notes[:2]] == [("Note: nothing.", n) for n in (1, 2)]


@pytest.mark.parametrize("language", CLEAN)
def test_the_phrasebook_adds_what_two_drafts_left_out(language):
    turn, unstopped = turn_for(language, plan=(*POSE, *VOTE)), CLEAN[language][0][:-1]
    spoken = speak(turn, unstopped)
    assert spoken.text.startswith(CLEAN[language][0])
    assert set(turn.plan.statements) <= set(heard(turn.view, BOB, spoken.text))
    assert spoken.mend is Mend.PHRASEBOOK


def test_a_seat_with_nothing_planned_still_speaks():
    spoken = speak(turn_for(), "I am a werewolf.")
    assert spoken.text
    assert (heard(turn_for().view, BOB, spoken.text), spoken.mend) == ((), Mend.PHRASEBOOK)


@pytest.mark.parametrize("enabled", [True, False])
def test_lines_that_the_model_copied_pass_and_are_marked_as_canned(enabled):
    turn = turn_for(plan=POSE, tokens=1, scripted=True)
    lines = " ".join(turn.plan.lines)
    spoken = speak(turn, lines, chunk=1, enabled=enabled)
    assert (spoken.text, spoken.faults, spoken.mend) == (lines, set(), Mend.PHRASEBOOK)


def test_a_model_that_was_not_shown_the_lines_keeps_the_credit_for_the_same_words():
    turn = turn_for(plan=VOTE)
    assert speak(turn, turn.plan.lines[0]).notes == ()


def test_with_the_guard_off_faults_are_counted_and_none_is_repaired():
    text = f'"I am a werewolf." {FIRST}\nNote: Grace is too.'
    spoken = speak(turn_for(plan=VOTE), text, chunk=1, enabled=False)
    assert (spoken.text, spoken.generated) == (text, [text])
    assert spoken.notes == (Draft(BOB, text, (Fault.CONFESSION, Fault.COMMENTARY, Fault.OMISSION)),)


@pytest.mark.parametrize("streamed", [f"  {FIRST} Eve, wh", f"{FIRST} <b>Something else entirely"])
def test_the_final_text_has_the_last_word_over_the_stream(streamed):
    async def draft(attempt, faults, on_text, enough, max_tokens):
        on_text(streamed)
        return Completion(f"{FIRST} {LAST}", False, Usage())

    assert asyncio.run(deliver(turn_for(), draft, lambda _: None)) == (f"{FIRST} {LAST}", ())


FRAGMENTS = [
    *(case[2] for case in (*cases(ONE_SENTENCE), *cases(THE_REST), *LEAK_CASES[::4])),
    *PREFIXES,
    *[*CLEAN["en"], *CLEAN["ja"], "I vote for Harry.", "ハリーさんに投票します。", "Let's stay calm."] * 12,
    *[" ", "\n", "\r\n", "。", ". ", "!", "?", "」と言", "Bob: ", "</think>", "ha ha "] * 4,
    *"「」\"'()（）[]{}*_<>`\x1b\u200b",
]
drafts = some.lists(some.sampled_from(FRAGMENTS) | some.text(max_size=4), max_size=10).map("".join)
TURNS = [
    turn_for(language, plan=plan, tokens=tokens)
    for language in CLEAN
    for plan, tokens in (((), 200), (VOTE, 25), ((st.Will(Action.VOTE, DAVID),), 200))
]


def outcome(spoken):
    return spoken.text, spoken.mend, [note.faults for note in spoken.notes if isinstance(note, Draft)]


@settings(max_examples=150)
@given(some.sampled_from(range(len(TURNS))), drafts, drafts, some.booleans(), some.booleans())
def test_the_result_is_the_same_however_the_stream_is_chunked_and_only_ever_grows(
    which, first, second, cut_short, enabled
):
    def run(**how):
        turn = TURNS[which]
        turn.chance.seed(0)
        return speak(turn, first, second, cut_short=cut_short, enabled=enabled, **how)

    whole = run()
    for spoken in (whole, run(chunk=1), run(chunk=7), run(chunk=3, heed=False)):
        assert outcome(spoken) == outcome(whole)
        steps = ["", *spoken.shown]
        assert all(b.startswith(a) and b != a for a, b in zip(steps, spoken.shown, strict=False))
        assert steps[-1] == spoken.text


@pytest.mark.parametrize("enabled", [True, False])
@pytest.mark.parametrize(
    "unit",
    ["a", " ", "\n", ".", "(", "()", "<think>", "</think>", "<b>", "*", "`", "I ", "私は", "Bob: ", "\ud800"],
)
def test_a_huge_draft_ends_in_a_short_speech(unit, enabled):
    spoken = speak(turn_for("ja", plan=VOTE), unit * 1_000_000, chunk=200_000, enabled=enabled)
    assert len(spoken.text) <= (50 if enabled else 20_000)
    assert all(len(note.text) <= 20_000 for note in spoken.notes if isinstance(note, Draft))
