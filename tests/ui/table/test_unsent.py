import pytest
from PySide6.QtCore import Qt

from wolfdesk.ui.app_context import preferences


@pytest.mark.parametrize("words", ["@ボブ, 怪しい\n<b>です</b>", "true", "@Invalid()"])
def test_half_written_words_outlast_a_quit_and_are_forgotten_once_sent(open_desk, words):
    desk = open_desk()
    desk.sit(role="villager").box.setPlainText(words)
    desk.window.close()
    desk = open_desk()
    desk.click("Resume game 1")
    assert desk.turn().box.text == words
    desk.press(Qt.Key.Key_Return)
    assert desk.turn().box.text == ""
    desk.window.close()
    assert "unsent" not in preferences().childGroups()
