import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tests.pictures import BLUE, RED, colour_at, photo, portrait
from tests.ui.desk import saved
from wolfdesk.lobby import Setup
from wolfdesk.players.personas_file import Persona, own_cast_file, read_personas, save_own_cast
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.new_game.cast_editor import CastEditor
from wolfdesk.ui.new_game.saved_setup import recall, remember
from wolfdesk.ui.session.game_session import SessionState

TARO = {"alice": Persona(name="Taro", portrait=portrait(RED))}


def editing(desk):
    desk.click_on(desk.window.play.form.edit_cast)
    (editor,) = (each for each in desk.window.findChildren(CastEditor) if each.isVisible())
    return editor


def choose_file(editor, button, path):
    button.click()
    (dialog,) = (each for each in editor.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
    dialog.accept()


def answer(desk, text):
    desk.until(lambda: any(box.isVisible() for box in desk.window.findChildren(QMessageBox)))
    (box,) = (box for box in desk.window.findChildren(QMessageBox) if box.isVisible())
    next(button for button in box.buttons() if button.text() == text).click()


def test_an_edited_character_takes_its_seat_after_its_picture_is_gone(open_desk, tmp_path):
    (path := tmp_path / "me.jpg").write_bytes(photo())
    desk = open_desk()
    editor = editing(desk)
    editor.characters.setCurrentRow(1)
    fields = editor.fields
    fields.name.setText("太郎")
    fields.bot_style.choose("leo")
    fields.traits["temperament"].setPlainText("You are <b>calm</b>.")
    choose_file(editor, fields.portrait.browse, path)
    desk.until(fields.portrait.sliders["zoom"].isVisible)
    path.unlink()
    fields.portrait.sliders["zoom"].setValue(300)
    fields.portrait.sliders["across"].setValue(100)
    editor.save.click()
    form = desk.window.play.form
    assert form.preview.header.name(2) == form.you.portrait.itemText(2) == "太郎"
    desk.start(model="logic")
    desk.until_state(SessionState.OVER)
    taro = saved()[0][0].header.characters[1]
    assert (taro.name, taro.style, colour_at(taro.picture, 9, 9)) == ("太郎", "leo", BLUE)
    assert taro.persona.startswith("You speak eagerly and a little too fast. You are <b>calm</b>.")
    assert "太郎" in desk.talk
    assert "Bob" not in desk.talk


def test_only_what_differs_from_the_shipped_cast_is_saved(open_desk):
    editor = editing(open_desk())
    for place in range(15):
        editor.characters.setCurrentRow(place)
    for name, face in (("Liv", "bob"), ("Olivia", "olivia")):
        editor.fields.name.setText(name)
        editor.fields.portrait.shipped.choose(face)
    editor.fields.traits["voice"].setPlainText("Rhyme.")
    editor.fields.bot_style.choose("mia")
    assert editor.fields.traits["voice"].toPlainText() == "Rhyme."
    assert "S-sorry" in editor.fields.sample.text()
    editor.save.click()
    assert read_personas(own_cast_file()) == {"olivia": Persona(style="mia", voice="Rhyme.")}


def test_a_cast_that_was_just_saved_is_chosen_now_and_at_the_next_launch(open_desk):
    remember(preferences(), Setup(personas="shipped"))
    assert recall(preferences()).personas == "shipped"
    desk = open_desk()
    editor = editing(desk)
    editor.fields.name.setText("Taro")
    editor.save.click()
    assert [each.window.play.form.preview.header.name(1) for each in (desk, open_desk())] == ["Taro"] * 2


@pytest.mark.parametrize(
    ("language", "name", "cause"),
    [
        ("en", "BOB", "another character"),
        ("ja", "人狼", "役職"),
        ("ja", "", "空です"),
        ("en", "<b>Al", "“<”"),
    ],
)
def test_a_bad_name_is_explained_and_kept_but_cannot_be_saved(open_desk, language, name, cause):
    editor = editing(open_desk(language=language))
    editor.fields.name.setText(name)
    editor.characters.setCurrentRow(4)
    assert cause in editor.verdict.text()
    assert (editor.save.isEnabled(), editor.export_file.isEnabled()) == (False, False)
    editor.characters.setCurrentRow(0)
    assert editor.fields.name.text() == name
    editor.fields.name.setText("Taro")
    assert editor.save.isEnabled()


def test_a_trait_that_is_too_long_cannot_be_saved(open_desk):
    editor = editing(open_desk())
    editor.fields.traits["motive"].setPlainText("x" * 501)
    assert ("501 characters" in editor.verdict.text(), editor.save.isEnabled()) == (True, False)


def test_a_dropped_file_that_is_no_picture_changes_nothing(open_desk, tmp_path):
    save_own_cast(TARO)
    (path := tmp_path / "notes.png").write_text("Not a picture.")
    editor = editing(desk := open_desk(language="ja"))
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    editor.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    desk.until(lambda: "画像ではありません" in editor.verdict.text())
    editor.save.click()
    assert read_personas(own_cast_file()) == TARO


def test_a_picture_is_not_lost_by_trying_a_shipped_portrait(open_desk):
    save_own_cast(TARO)
    editor = editing(open_desk())
    for place in (3, 15):
        editor.fields.portrait.shipped.setCurrentIndex(place)
    editor.save.click()
    assert read_personas(own_cast_file()) == TARO


def test_one_character_or_all_can_be_reset(open_desk):
    save_own_cast(TARO | {"bob": Persona(name="Jiro")})
    editor = editing(desk := open_desk())
    editor.reset_one.click()
    editor.save.click()
    assert desk.window.play.form.preview.header.names[:2] == ("Alice", "Jiro")
    editor = editing(desk)
    editor.reset_all.click()
    answer(desk, "Reset")
    editor.save.click()
    assert (desk.window.play.form.preview.header.name(2), own_cast_file().exists()) == ("Bob", False)


def test_changes_are_discarded_only_after_a_question(open_desk):
    editor = editing(desk := open_desk())
    editor.fields.name.setText("Taro")
    editor.close()
    answer(desk, "Cancel")
    assert editor.isVisible()
    editor.reject()
    answer(desk, "Discard")
    assert (editor.isVisible(), own_cast_file().exists()) == (False, False)


def test_an_exported_cast_can_be_imported_over_other_edits(open_desk, tmp_path):
    save_own_cast(TARO)
    editor = editing(desk := open_desk())
    choose_file(editor, editor.export_file, path := tmp_path / "friends.toml")
    editor.fields.name.setText("Jiro")
    choose_file(editor, editor.import_file, path)
    answer(desk, "Replace")
    assert (read_personas(path), editor.fields.name.text()) == (TARO, "Taro")


def test_a_broken_cast_is_explained_and_does_not_stop_the_window(open_desk, home):
    home.mkdir(exist_ok=True)
    own_cast_file().write_text('[bob]\nportrait = "gone.png"')
    form = (desk := open_desk()).window.play.form
    assert "gone.png" in form.problem.text()
    editor = editing(desk)
    assert "gone.png" in editor.verdict.text()
    editor.save.click()
    assert form.problem.text() == ""
