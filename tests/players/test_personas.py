import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.language.characters import cast
from wolfdesk.players.personas import setting_for, with_personas


def personas(source, language="en"):
    return [character.persona for character in with_personas(cast(15, language), language, source)]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_character_has_a_persona_of_its_own_unless_they_are_off(language):
    assert len(set(filter(None, personas(True, language)))) == 15
    assert not any(personas(False, language))


@pytest.mark.parametrize(
    "text",
    [
        '[bob]\nvoice = "You rhyme."',
        '\ufeff\r\n["ボブ"]\r\nVoice = " You rhyme. "\r\n',
        '["ＢＯＢ"]\nVOICE = "You rhyme."',
    ],
)
def test_a_users_file_changes_only_the_traits_that_it_gives(tmp_path, text):
    (tmp_path / "own.toml").write_bytes(text.encode())
    own, shipped = personas(tmp_path / "own.toml"), personas(True)
    assert (
        own[1]
        == "You rhyme. You are blunt and quick to commit. You want your side to win, whatever it costs you."
    )
    assert own[2:] == shipped[2:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[bobby]\nvoice = "x"', "bobby is not a character"),
        ("# Later.\n[bob]\n", "gives no trait"),
        ('[bob]\nvoise = "x"', "voise: unknown key"),
        ('[bob]\nvoice = "x"\n[Bob]\nmotive = "y"', "given twice"),
        (f'[bob]\nvoice = "{"x" * 501}"', "at most 500"),
    ],
)
def test_a_wrong_persona_names_its_cause(tmp_path, text, message):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(WolfdeskError, match=message):
        personas(tmp_path / "own.toml")


def test_a_setting_is_a_shipped_name_or_the_users_own_words():
    assert setting_for("ＩＮＮ", "ja").startswith("雪に閉ざされ")
    assert setting_for(" A submarine. ", "en") == "A submarine."
    with pytest.raises(WolfdeskError, match="Shorten"):
        setting_for("x" * 501, "en")
