import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMessageBox

from wolfdesk.ui import screens, theme
from wolfdesk.ui.app import window_language
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.error_dialog import report_uncaught
from wolfdesk.ui.main_window import MainWindow


def item(window, text):
    (action,) = {action for action in window.findChildren(QAction) if action.text() == text}
    return action


def test_the_appearance_is_chosen_in_the_menu_and_remembered(open_desk):
    window = open_desk(appearance="dark").window
    assert theme.DARK.desk == theme.DESK
    item(window, "Light").trigger()
    assert theme.LIGHT.desk == theme.DESK
    assert theme.LIGHT.panel.name() in window.styleSheet()
    assert preferences().value("window/appearance") == "light"


def test_the_language_is_chosen_in_the_menu_for_the_next_launch(open_desk):
    window = open_desk().window
    for name, language in (("日本語", "ja"), ("English", "en")):
        item(window, name).trigger()
        assert window_language() == language


def test_the_windows_size_is_remembered(open_desk):
    first = open_desk().window
    first.setMinimumSize(0, 0)
    first.resize(790, 720)
    first.close()
    second = MainWindow("en")
    assert second.size() == QSize(790, 720).expandedTo(second.minimumSize())
    second.close()


def test_no_two_commands_share_a_shortcut_once_every_screen_is_open(open_desk):
    window = open_desk().window
    for name in screens.TABS:
        window.go_to(name)
    keys = [
        key.toString(QKeySequence.PortableText) for action in window.actions() for key in action.shortcuts()
    ]
    assert len(keys) > 15
    assert sorted(keys) == sorted(set(keys))


def test_a_fault_in_the_window_is_a_plain_dialog_and_its_details_go_to_the_log(open_desk, caplog):
    desk = open_desk()
    report_uncaught(desk.window.app, KeyError("werewolf"))
    desk.until(lambda: desk.window.findChildren(QMessageBox))
    (box,) = desk.window.findChildren(QMessageBox)
    assert "attach the log file" in box.text()
    assert "werewolf" not in box.text()
    assert "KeyError: 'werewolf'" in caplog.text


@pytest.mark.parametrize("colours", [theme.DARK, theme.LIGHT], ids=["dark", "light"])
def test_every_colour_of_text_can_be_read_on_a_panel(colours):
    def luminance(colour):
        linear = [
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.getRgbF()
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for name in ("text", "muted", "gold", "teal", "red", "violet", "amber", "silver"):
        dim, bright = sorted(map(luminance, (getattr(colours, name), colours.panel)))
        assert bright / dim >= 4.5, name
