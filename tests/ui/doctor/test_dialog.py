from dataclasses import replace

from PySide6.QtWidgets import QApplication

from tests.doctor.test_runner import hangs, passes
from wolfdesk.doctor.context import Check
from wolfdesk.inference import machine
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.models import inventory
from wolfdesk.ui.doctor import dialog
from wolfdesk.ui.doctor.dialog import DoctorDialog


def opened(desk, item):
    desk.choose(item)
    return desk.window.findChild(DoctorDialog)


def test_the_self_test_can_be_stopped_and_copied_as_far_as_it_got(open_desk, monkeypatch):
    monkeypatch.setattr(dialog, "checks_for", lambda *_: [Check("blas", passes), Check("game", hangs)])
    desk = open_desk()
    shown = opened(desk, "Run the Self-Test…")
    desk.until(lambda: shown.status.text().startswith("Bot games: "))
    assert (shown.bar.value(), shown.bar.maximum(), shown.start.isEnabled()) == (1, 2, False)
    desk.click_on(shown.stop)
    desk.until(shown.start.isEnabled)
    desk.click_on(shown.copy)
    assert QApplication.clipboard().text() == f"[ok] BLAS: fine\n\n{shown.status.text()}"
    assert "Stopped after 1 of 2" in shown.status.text()


def test_the_chosen_model_is_tested(open_desk, monkeypatch, home):
    write_model(home / "tiny")
    (home / "models.toml").write_text('[models.tiny]\nmodel = "./tiny"')
    asked = []
    monkeypatch.setattr(dialog, "checks_for", lambda *given: asked.append(given) or [Check("model", passes)])
    desk = open_desk(language="ja")
    shown = opened(desk, "モデルをゲームで診断…")
    desk.until(shown.start.isEnabled)
    shown.model.choose("tiny")
    desk.click_on(shown.start)
    desk.until(lambda: "合格" in shown.status.text())
    assert (asked, shown.page.toPlainText()) == ([("tiny", False)], "[正常] モデル: fine\n")


def test_with_no_model_it_says_where_to_get_one(open_desk, monkeypatch):
    monkeypatch.setattr(dialog, "survey", lambda: replace(inventory.survey(), statuses=()))
    desk = open_desk()
    shown = opened(desk, "Test a Model in Play…")
    desk.until(lambda: "Models screen" in shown.status.text())
    assert not shown.start.isEnabled()


def test_wired_memory_is_timed_on_a_mac_once_its_box_is_ticked(open_desk, monkeypatch, home):
    write_model(home / "tiny")
    (home / "models.toml").write_text('[models.tiny]\nmodel = "./tiny"')
    asked = []
    monkeypatch.setattr(dialog, "checks_for", lambda *given: asked.append(given) or [])
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: True)
    desk = open_desk()
    shown = opened(desk, "Test a Model in Play…")
    desk.until(shown.start.isEnabled)
    shown.model.choose("tiny")
    assert shown.time_wired.isVisible()
    shown.time_wired.click()
    desk.click_on(shown.start)
    desk.until(lambda: "Passed" in shown.status.text())
    assert asked == [("tiny", True)]
