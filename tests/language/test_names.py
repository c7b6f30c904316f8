import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.roles import Role
from wolfdesk.language.characters import cast
from wolfdesk.language.names import checked_cast_name, checked_name, clash
from wolfdesk.language.role_words import names_of

REFUSED = {
    "empty": ["", " 　"],
    "too_long": ["x" * 21],
    "hidden": ["A\nB", "A\tB", "Al\x1b", "Al\u202e", "A\u200bl", "\u3164", "A\u2028B"],
    "mark": [
        "<b>Al</b>",
        "Al【占い師CO】",
        "Al [seer]",
        "GM：Al",
        "=1+1",
        "Al,Bo",
        "{name}",
        "Al|",
        "\ua001",
    ],
    "first": ["3", "-Al", "２号"],
    "role": [*(name for role in Role for name in names_of(role)), "ＳＥＥＲ", "騎士", "人狼さん", "ﾊﾝﾀｰ"],
    "term": ["GM", "Game Master", "システム", "nobody", "私", "Agent01"],
}


@pytest.mark.parametrize(("cause", "names"), REFUSED.items())
def test_a_name_that_would_break_the_game_is_refused_with_its_cause(cause, names):
    for name in names:
        with pytest.raises(WolfdeskError) as raised:
            checked_cast_name(name)
        assert raised.value.message.key == f"names.{cause}", name


def test_ordinary_names_are_taken_as_they_are():
    shipped = [each.name for language in ("ja", "en") for each in cast(15, language)]
    for name in (
        *shipped,
        "Wolfgang",
        "O'Neil",
        "J. Smith",
        "Zoë",
        "GPT-4",
        "村田",
        "霊夢",
        "佐々木",
        "x" * 20,
    ):
        assert checked_cast_name(name) == name


def test_a_name_is_brought_to_its_usual_width():
    assert [checked_cast_name(name) for name in (" 山田　 太郎\n", "Ｔａｒｏ", "ﾎﾟﾁ")] == [
        "山田 太郎",
        "Taro",
        "ポチ",
    ]


def test_only_a_person_may_have_the_name_of_a_role_that_is_not_dealt():
    assert checked_name("Mason") == "Mason"
    with pytest.raises(WolfdeskError):
        checked_name("Mason", [Role.MASON])


@pytest.mark.parametrize(
    "pair", [("taro", "ＴＡＲＯ"), ("ポチ", "ﾎﾟﾁ"), ("ボブ", "Bob"), ("太郎さん", "太郎")]
)
def test_names_clash_in_any_case_width_or_language_and_with_an_honorific(pair):
    assert clash(pair[0], pair[1:])
    assert clash(pair[1], pair[:1])
    assert not clash(pair[0], ["Taros", "太郎丸", "Alice"])
