import pytest
from hypothesis import given
from hypothesis import strategies as some

from wolfdesk.aiwolf.live_packets import Lengths
from wolfdesk.aiwolf.speech_limits import LengthLimit, SpeechFitter
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.view import View
from wolfdesk.language.reader import heard
from wolfdesk.library.aiwolf.vocabulary import header_of
from wolfdesk.library.villages import load_village

NAMES = {"en": ("Asuka", "Ben", "Clara", "Emma", "Rin"), "ja": ("アスカ", "ケンジ", "クララ", "エマ", "リン")}


def view(language):
    return View(header_of(load_village("aiwolf5"), language, NAMES[language]), ())


def fit(text, length, language="en"):
    limit = LengthLimit(Lengths(base_length=length, mention_length=length), others=NAMES[language][1:])
    return SpeechFitter(view(language), 1, limit).fit(text)


@pytest.mark.parametrize(
    ("lengths", "pool", "fits", "too_long"),
    [
        ({"base_length": 4}, 0, "ab c　d", "abcde"),
        ({"base_length": 4, "count_spaces": True}, 0, "ab c", "ab cd"),
        ({"base_length": 2, "count_in_word": True}, 0, "three words", "one two three"),
        ({"base_length": 2, "mention_length": 3}, 0, "ab@Ben cde", "abc@Ben d"),
        ({"base_length": 2, "mention_length": 3}, 0, "@Ben abc", "@Nobody a"),
        ({"base_length": 2, "mention_length": 2, "per_agent": 9}, 2, "abc@Ben def", "abcd@Ben efg"),
        ({"base_length": 9, "per_talk": 3}, 0, "abc", "abcd"),
        ({"per_agent": 9}, 3, "abc", "abcd"),
    ],
)
def test_length_is_counted_as_the_server_counts_it(lengths, pool, fits, too_long):
    limit = LengthLimit(Lengths(**lengths), pool, ("Ben",))
    assert limit.holds(fits)
    assert not limit.holds(too_long)


def test_a_speech_that_fits_changes_only_in_its_commas_and_line_breaks():
    assert fit("Well, good morning.\nI slept badly.", 125) == "Well，good morning. I slept badly."
    assert fit("That leaves only Ben, Clara and Rin.", 125) == "That leaves only Ben，Clara and Rin."
    assert fit("ええ, おはよう。\nよく眠れました。", 50, "ja") == "ええ、おはよう。よく眠れました。"


def test_claims_and_results_outlast_small_talk_and_keep_their_order():
    speech = "おはようございます。私は占い師です。ケンジさんは人狼でした。ケンジさんに投票します。"
    assert fit(speech, 35, "ja") == "私は占い師です。ケンジさんは人狼でした。ケンジさんに投票します。"
    assert fit(speech, 21, "ja") == "私は占い師です。ケンジさんは人狼でした。"


def test_a_result_in_a_sentence_that_is_too_long_is_given_in_fewer_words():
    speech = "I am the seer. After a sleepless night by the window I divined Ben and Ben is a werewolf."
    fitted = fit(speech, 50)
    assert heard(view("en"), 1, fitted) == (st.ComingOut(1, Role.SEER), st.Divined(2, Species.WEREWOLF))
    assert len("".join(fitted.split())) <= 50


def test_no_sentence_is_cut_in_the_middle():
    assert fit("The wind howls over the moor all through the night.", 20) == ""


def test_a_question_mentions_the_player_who_is_asked():
    assert fit("Ben, who will you vote for?", 20) == "@Ben who will you vote for?"


LINES = (
    "I am the seer.",
    "Ben is a werewolf.",
    "Clara, Emma is human, I think.",
    "I will vote for him.",
    "Rin, who do you suspect?",
    "That is not true!",
    "Hello,\nall",
    "@Emma @Ben hello.",
)


@given(some.lists(some.sampled_from(LINES), max_size=5), some.integers(1, 60))
def test_what_is_sent_fits_and_claims_nothing_that_the_speech_did_not(lines, length):
    speech = " ".join(lines)
    fitted = fit(speech, length)
    assert LengthLimit(Lengths(base_length=length, mention_length=length), others=NAMES["en"][1:]).holds(
        fitted
    )
    assert not {*",\n"} & {*fitted}
    assert {*heard(view("en"), 1, fitted)} <= {*heard(view("en"), 1, speech)}
