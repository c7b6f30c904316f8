import pytest
from hypothesis import given
from hypothesis import strategies as some

from wolfdesk.language.sentences import split


@pytest.mark.parametrize(
    ("text", "finished", "rest"),
    [
        ("", [], ""),
        ("I am the seer. Bob is", ["I am the seer. "], "Bob is"),
        ("占い師です。ボブは黒！本当？まだ", ["占い師です。", "ボブは黒！", "本当？"], "まだ"),
        ("What?! No.", ["What?! ", "No."], ""),
        ("\n One\r\n\r\nTwo", ["\n One\r\n\r\n"], "Two"),
        ("It is 3.5 to one, Mr. Bob.", ["It is 3.5 to one, Mr. Bob."], ""),
        ("Well... perhaps.", ["Well... perhaps."], ""),
        ("1. Vote on day 2. Then", ["1. Vote on day 2. "], "Then"),
        ('He said "no." I left.', ['He said "no." ', "I left."], ""),
        ("ボブは「私は白。信じて！」と言った。次", ["ボブは「私は白。信じて！」と言った。"], "次"),
        ("「私は白。信じて。」", ["「私は白。", "信じて。」"], ""),
        ("白です．黒です．", ["白です．", "黒です．"], ""),
    ],
)
def test_a_sentence_ends_at_its_mark_or_a_newline(text, finished, rest):
    assert split(text) == (finished, rest)


@given(some.text('ab1 .!?。「」"\nと言', max_size=30))
def test_the_pieces_are_the_text_and_growth_changes_only_the_last(text):
    finished, rest = split(text)
    assert "".join(finished) + rest == text
    for length in range(len(text)):
        earlier, _ = split(text[:length])
        assert earlier[:-1] == finished[: len(earlier[:-1])]
