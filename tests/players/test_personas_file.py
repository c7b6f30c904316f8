import shutil

import pytest

from tests.pictures import BLUE, RED, colour_at, photo, portrait
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.language.characters import cast
from wolfdesk.language.voices import neutral_voice, voice_of
from wolfdesk.players.personas import with_personas
from wolfdesk.players.personas_file import (
    Persona,
    export_personas,
    own_cast_file,
    read_personas,
    save_own_cast,
)

EDITS = {
    "alice": Persona(name="太郎", portrait=portrait(RED), voice='Say "hi".\nOr \\ not.', motive=""),
    "bob": Persona(portrait="mia", style="neutral"),
}


def characters(source, language="en"):
    return with_personas(cast(15, language), language, source)


@pytest.fixture
def written(tmp_path):
    def write(text):
        (path := tmp_path / "own.toml").write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize(
    "text",
    [
        '[bob]\nname = "Taro"\nportrait = "mia"\nstyle = "leo"',
        '\ufeff\r\n["ボブ"]\r\nNAME="Ｔａｒｏ"\r\n"Ｐｏｒｔｒａｉｔ" = "ミア"\r\nStyle = "ＬＥＯ"\r\n',
    ],
)
def test_a_file_changes_a_name_a_portrait_and_a_style(written, text):
    own, shipped = characters(written(text)), characters("shipped")
    assert (own[1].name, own[1].portrait) == ("Taro", "mia")
    assert voice_of(own[1], "en") is voice_of(shipped[11], "en")
    assert own[1].persona.startswith("You speak eagerly and a little too fast. You are blunt")
    assert own[2:] == shipped[2:]


@pytest.mark.parametrize("line", ['name = "太郎"', 'portrait = "mia"', 'voice = "Rhyme."'])
def test_an_edited_character_keeps_its_bots_voice(written, line):
    bob = characters(written(f"[bob]\n{line}"), "ja")[1]
    assert voice_of(bob, "ja").rewrite("私は村人です。") == "俺は村人だ。"


def test_the_neutral_style_has_no_voice_for_bots_or_models(written):
    bob = characters(written('[bob]\nstyle = "Neutral"'))[1]
    assert voice_of(bob, "en") is neutral_voice("en")
    assert bob.persona.startswith("You are blunt")


def test_a_pictures_path_is_relative_to_the_file(written, tmp_path):
    (tmp_path / "顔").mkdir()
    (tmp_path / "顔" / "Ｍｅ.JPG").write_bytes(photo())
    assert colour_at(characters(written('[bob]\nportrait = "顔/Ｍｅ.JPG"'))[1].picture, 9, 9) == RED


def test_two_characters_can_swap_names(written):
    own = characters(written('[alice]\nname = "Bob"\n[bob]\nname = "Alice"'))
    assert [(each.name, each.portrait) for each in own[:2]] == [("Bob", "alice"), ("Alice", "bob")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('name = ""', "name is empty"),
        ('name = "ａｌｉｃｅ"', "taken for another character, “Alice”"),
        ('name = "オリビア"', "taken for another character, “Olivia”"),
        ('name = "Witch"', "word for a role"),
        ('name = "A\\nB"', "line break"),
        ("name = 3", "valid string"),
        ('portrait = "zorro"', "no portrait called 'zorro'"),
        ("portrait = 3", "no portrait called 3"),
        ('portrait = ""', "no portrait called ''"),
        ('portrait = "a\\u0000.png"', "no portrait called"),
        ('portrait = "~nobody-here/gone.png"', "Cannot read .*gone.png"),
        ('portrait = "own.toml"', "not a PNG"),
        ('style = "loud"', "no style called 'loud'"),
    ],
)
def test_a_wrong_value_names_its_file_its_character_and_its_cause(written, line, cause):
    with pytest.raises(WolfdeskError, match=rf"own.toml, \[bob\]: .*{cause}") as raised:
        characters(written(f"[bob]\n{line}"))
    assert "ください" in worded(raised.value, "ja")


def test_the_own_cast_plays_by_default_until_it_is_reset(home):
    save_own_cast(EDITS)
    assert read_personas(own_cast_file()) == EDITS
    assert [characters(source)[0].name for source in (True, "shipped", False)] == ["太郎", "Alice", "Alice"]
    save_own_cast({})
    assert characters(True) == characters("shipped")
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_saving_removes_only_the_pictures_that_it_replaced(home):
    save_own_cast(EDITS)
    (mine := home / "cast-pictures" / "mine.png").write_bytes(portrait(RED))
    save_own_cast({"bob": Persona(portrait=portrait(BLUE))})
    assert [path.read_bytes() for path in mine.parent.iterdir() if path != mine] == [portrait(BLUE)]
    assert mine.exists()


def test_an_unreadable_own_cast_is_kept_when_it_is_replaced(home):
    save_own_cast(EDITS)
    own_cast_file().write_text(broken := own_cast_file().read_text() + "[oops")
    save_own_cast({})
    assert [path.read_text() for path in home.glob("*.toml")] == [broken]
    assert len(list(home.rglob("*.png"))) == 1


def test_an_exported_cast_can_be_moved_with_its_pictures(tmp_path):
    (tmp_path / "here").mkdir()
    export_personas(EDITS, tmp_path / "here" / "友達.toml")
    shutil.move(tmp_path / "here", tmp_path / "there")
    assert read_personas(tmp_path / "there" / "友達.toml") == EDITS


def test_an_export_that_fails_says_so_and_spares_the_own_cast(tmp_path):
    with pytest.raises(WolfdeskError, match="Cannot write"):
        export_personas(EDITS, tmp_path / "no" / "such" / "cast.toml")
    with pytest.raises(WolfdeskError, match="own data"):
        export_personas(EDITS, own_cast_file())
