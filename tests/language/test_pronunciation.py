import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.pronunciation import language_of, pronounceable


@pytest.mark.parametrize(
    ("language", "text", "said"),
    [
        ("ja", "占いCOします。ボブは●、イブは○です。", "占いシーオーします。ボブはクロ、イブはシロです。"),
        ("ja", "ＣＯ、gj、PP", "シーオー、グッジョブ、ピーピー"),
        ("ja", "○○さんは人狼→確黒", "マルマルさんはジンロウ、カククロ"),
        ("ja", "真占いか偽占いか、真偽は不明", "シン占いかニセ占いか、真偽は不明"),
        ("ja", "2〜3人だよね〜www", "2から3人だよねー"),
        ("ja", "COCOAさん", "COCOAさん"),
        ("en", "Seer CO: Bob ●, Eve ○.", "Seer C.O.: Bob werewolf , Eve human ."),
        ("en", "He CO’d late, so I COULD wait", "He claimed late, so I COULD wait"),
        ("en", "**Agent[01]** 🐺 see https://example.com/a", "Agent 01 see"),
        ("en", "I suspect アリス most.", "I suspect most."),
    ],
)
def test_jargon_is_spelled_as_it_is_said_and_other_words_are_left_alone(language, text, said):
    assert pronounceable(text, language) == said


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "command",
    [
        "[[volm 0]]",
        "［［volm 0］］",
        '<break time="9s"/>',
        "＜speak＞",
        "\x1b\\vol=0\\",
        "`v2",
        "\x0150S",
        "&#60;",
    ],
)
def test_no_engines_command_survives_as_a_command(language, command):
    said = pronounceable(f"a {command} b", language)
    assert (said[0], said[-1]) == ("a", "b")
    assert not set(said) & set("[]［］<>＜＞\x1b\x01\\`&#")


@given(st.text(st.characters()), st.sampled_from(LANGUAGES))
def test_any_text_comes_out_as_one_printable_line(text, language):
    assert pronounceable(text, language).isprintable()


@pytest.mark.parametrize("text", ["", "……。", "🐺!?", "\n"])
def test_a_line_without_words_is_not_said(text):
    assert pronounceable(text, "ja") == ""


def test_japanese_is_read_as_japanese_in_any_game_and_a_japanese_game_keeps_its_voices():
    assert language_of("Bobが怪しいです。", "en") == "ja"
    assert language_of("I suspect アリス most.", "en") == "en"
    assert language_of("OK!", "ja") == "ja"
