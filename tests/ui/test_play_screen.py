import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox, QWidget

from tests.ui.desk import Actor, saved, seating
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.game.requests import Choose
from wolfdesk.language.narration import Narrator
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.portraits import Pose
from wolfdesk.ui.session.game_session import SessionState
from wolfdesk.ui.table.stage.sky import Hour

MARKUP = "<b>Hi</b> &amp; <img src=x>"


@pytest.mark.parametrize(("language", "village"), [("en", "standard"), ("ja", "aiwolf5")])
def test_a_whole_game_plays_through_the_window(open_desk, language, village):
    desk = open_desk(language=language)
    desk.window.play.form.language.choose(language)
    desk.start(village, "logic")
    desk.until_state(SessionState.OVER)
    ((record, _),) = saved()
    table, board = desk.window.play.table, record.board
    assert (record.header.language, record.header.seed) == (language, 3)
    assert table.view == record.seen_by(PUBLIC)
    rest = desk.talk
    for event in table.view.events:
        _, found, rest = rest.partition(Narrator(record.header).tell(event))
        assert found
    assert not rest
    assert {seat for seat, face in table.stage.portraits.items() if face.pose is Pose.DEAD} == set(
        board.deaths
    )
    assert table.votes.ballot == board.ballots[-1]
    assert table.stage.hour is (Hour.DAWN if board.winner == "village" else Hour.BLOOD_MOON)


def test_the_first_screen_seats_the_chosen_village_in_the_chosen_language(open_desk, painted):
    desk = open_desk()
    desk.window.play.form.village.choose("aiwolf13")
    desk.window.play.form.language.choose("ja")
    assert len(desk.window.play.table.stage.portraits) == 13
    assert {"ミア", "人狼は誰だ？"} <= set(painted(desk.window.play.table.stage))


def test_the_public_view_keeps_nothing_of_the_all_seeing_one(open_desk, painted):
    actor = Actor(lambda request: isinstance(request, Choose) and request.phase is Phase.NIGHT)
    desk = open_desk(seating(actor))
    desk.choose("All-seeing")
    desk.start("standard", seed="8675309")
    secrets = ["werewolf", "seer", "medium", "bodyguard", "madman", "villager", "HIDDEN-whisper"]
    secrets += ["HIDDEN-thought", "HIDDEN-draft", "prompt echo", "phrasebook", "8675309"]

    def told():
        text = "\n".join([desk.text_in_widgets(), *painted(desk.window)])
        return [secret for secret in secrets if secret in text]

    def busy():
        return [
            seat
            for seat, face in desk.window.play.table.stage.portraits.items()
            if face.pose is Pose.THINKING
        ]

    desk.until(lambda: actor.gate.reached.is_set() and len(busy()) > 1)
    assert told() == secrets
    desk.look_through("Public view", PUBLIC)
    assert told() == []
    desk.click("Pause")
    desk.until_state(SessionState.PAUSED)
    assert desk.window.play.table.stage.hour is Hour.NIGHT
    assert (told(), busy()) == ([], [])
    desk.look_through("All-seeing", ALL)
    assert "HIDDEN-whisper" in desk.talk
    assert told() == secrets


def test_a_game_opens_in_the_public_view(open_desk):
    desk = open_desk(seating(Actor()))
    desk.start("standard")
    desk.until_state(SessionState.OVER)
    assert "Good morning." in desk.talk
    assert "HIDDEN" not in desk.text_in_widgets()


def test_a_library_that_will_not_open_is_one_plain_message(open_desk):
    def broken():
        raise WolfdeskError("players.already_worded", text=MARKUP)

    assert open_desk(broken).complaint() == MARKUP


def test_a_bad_seed_is_refused_and_kept(open_desk):
    desk = open_desk()
    for seed in ("soon", "-1", "1.5", "9" * 30):
        desk.start(seed=seed)
        assert "whole number" in desk.complaint()
        assert (desk.window.play.form.seed.text(), saved()) == (seed, [])
        desk.click("OK")
        desk.until(lambda: not desk.window.findChildren(QMessageBox))


def test_a_seed_may_be_typed_in_full_width(open_desk):
    desk = open_desk()
    desk.start(seed="　４２ ")
    desk.until_state(SessionState.OVER)
    assert saved()[0][0].header.seed == 42


def pick(desk, path, kind=None):
    dialog = desk.window.findChildren(QFileDialog)[-1]
    if kind:
        dialog.selectNameFilter(kind)
        dialog.filterSelected.emit(kind)
    dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
    dialog.accept()


def test_a_wrong_village_file_is_refused_and_the_choice_stays(open_desk, tmp_path):
    (tmp_path / "tame.toml").write_text("[roles]\nvillager = 5\n")
    desk = open_desk()
    village = desk.window.play.form.village
    village.setCurrentIndex(village.count() - 1)
    pick(desk, tmp_path / "tame.toml")
    assert "no werewolf" in desk.complaint()
    assert village.currentData() == "standard"


def test_markup_in_a_village_file_or_a_speech_stays_text(open_desk, painted, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(f'name = "{MARKUP}"\n[roles]\nwerewolf = 1\nvillager = 2\n')
    actor = Actor(lambda request: request.round == 2, line=MARKUP)
    desk = open_desk(seating(actor))
    village = desk.window.play.form.village
    village.setCurrentIndex(village.count() - 1)
    pick(desk, path)
    desk.start(str(path))
    desk.until(lambda: actor.gate.reached.is_set() and desk.window.play.table.view.board.round == 2)
    assert desk.talk.count(MARKUP) == 3
    assert MARKUP in desk.window.play.about.text()
    assert {label.textFormat() for label in desk.window.findChildren(QLabel) if MARKUP in label.text()} == {
        Qt.TextFormat.PlainText
    }
    desk.until(lambda: MARKUP[:4] in painted(desk.window.play.table.stage))


def test_an_export_is_of_the_view_on_screen(open_desk):
    desk = open_desk()
    wishes = desk.overhear("export_wanted")
    desk.start()
    desk.until_state(SessionState.OVER)
    for item, viewer in (("Public view", PUBLIC), ("All-seeing", ALL), ("Bob’s view", 2)):
        desk.look_through(item, viewer)
        desk.click("Export…")
        desk.until(lambda: wishes)
        assert wishes.pop() == Moment(saved()[0][0].seen_by(viewer), 1)


def test_the_keyboard_starts_pauses_changes_the_view_and_stops(open_desk, qtbot):
    desk = open_desk(speed=1)
    desk.window.play.form.model.choose("random")

    def press(key):
        qtbot.keyClick(desk.window, key, Qt.KeyboardModifier.ControlModifier)

    for state in (SessionState.PLAYING, SessionState.PAUSED):
        press(Qt.Key.Key_R)
        desk.until_state(state)
    qtbot.keyClick(
        desk.window, Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    )
    desk.until(lambda: any(isinstance(event, ev.RoleDealt) for event in desk.window.play.table.view.events))
    press(Qt.Key.Key_BracketRight)
    assert desk.window.play.commands.speed.currentData() == 2
    press(Qt.Key.Key_Period)
    desk.until_state(SessionState.STOPPED)
    press(Qt.Key.Key_N)
    desk.until(desk.window.play.form.resume.isVisible)
