import logging
import shutil
import threading
from types import SimpleNamespace

import keyring
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tests.inference import fake_hub, fake_server
from tests.inference.fake_hub import COMMIT, MODEL, TOKEN, WEIGHTS
from tests.inference.fake_server import KEY
from tests.inference.on_disk import as_user, cached_by_another, write_files, write_gguf
from wolfdesk.inference import machine
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.models import converted, user_catalogue
from wolfdesk.inference.models.catalogue import Catalogue, own_file
from wolfdesk.inference.models.hub import endpoint
from wolfdesk.inference.models.inventory import DiskState
from wolfdesk.inference.servers import keys
from wolfdesk.lobby import Setup
from wolfdesk.ui.models.base_dialog import BaseDialog
from wolfdesk.ui.session.game_session import SessionState


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with fake_hub.serving(tmp_path / "cache", monkeypatch) as hub:
        yield hub


@pytest.fixture
def fake(monkeypatch):
    with fake_server.serving(monkeypatch) as fake:
        yield fake


class Models:
    """The screen, in the real window."""

    def __init__(self, desk):
        self.desk, self.until, self.click = desk, desk.until, desk.click
        self.screen = desk.window.go_to("models")
        self.details = self.screen.details
        self.changes = []
        desk.window.app.catalogue_changed.connect(lambda: self.changes.append(True))

    @property
    def names(self):
        return [row.name for row in self.screen.models.rows]

    def choose(self, name):
        self.until(lambda: name in self.names)
        self.screen.models.setCurrentItem(self.screen.models.topLevelItem(self.names.index(name)))

    def until_chosen(self, name, held):
        self.until(lambda: (s := self.screen.chosen) and (s.entry.name, s.held) == (name, held))

    def dialog(self):
        def showing():
            return [each for each in self.desk.window.findChildren(BaseDialog) if each.isVisible()]

        self.until(lambda: len(showing()) == 1)
        return showing()[0]

    def submit(self, text):
        """The dialog's note, once it has answered and stayed open."""
        dialog = self.dialog()
        self.click(text)
        self.until(lambda: not dialog.busy)
        return dialog.note.text()


@pytest.fixture
def models(open_desk):
    return lambda **options: Models(open_desk(**options))


@pytest.mark.parametrize(("language", "tag"), [("en", "Recommended"), ("ja", "おすすめ")])
def test_every_model_is_listed_with_the_recommended_first_and_no_network(models, hub, painted, language, tag):
    page, catalogue = models(language=language), Catalogue.load()
    page.until_chosen(catalogue.default().name, DiskState.ABSENT)
    assert sorted(page.names) == sorted(entry.name for entry in catalogue.entries)
    assert [row.tag for row in page.screen.models.rows] == [tag] + [""] * (len(page.names) - 1)
    assert tag in painted(page.screen.models)
    page.screen.filter.setText("ＥＺＯ")
    assert (page.names, page.details.name.text()) == (["ezo-9b"], "ezo-9b")
    page.screen.filter.setText("nothing such")
    assert (page.screen.notice.isVisible(), page.details.isVisible(), hub.requests) == (True, False, [])


def test_a_hub_model_is_added_downloaded_in_two_parts_and_removed(models, hub):
    page = models()
    page.click("Add a model…")
    page.dialog().models["hub"].setText(MODEL)
    page.click("Add")
    page.until_chosen("tiny", DiskState.ABSENT)
    assert hub.served == 0
    hub.breaks_after, hub.stalls = 100_000, True
    page.click("Download 1 MB")
    page.until(
        lambda: sum(f.stat().st_size for f in hub.cache.glob("*/blobs/*.incomplete") if f.exists()) > 9999
    )
    page.until(page.details.bar.isVisible)
    page.click("Cancel")
    page.until_chosen("tiny", DiskState.PARTIAL)
    hub.breaks_after, hub.stalls = None, False
    page.click("Resume the download")
    page.desk.window.go_to("table")
    page.until_chosen("tiny", DiskState.DOWNLOADED)
    assert hub.served < 100_000 + len(WEIGHTS)
    assert page.desk.window.news.text() == "tiny is downloaded, and ready to play."
    page.desk.window.go_to("models")
    page.click("Remove…")
    assert "freeing 400 kB" in page.dialog().summary.text()
    page.click("Delete 400 kB")
    page.until(lambda: "tiny" not in page.names)
    assert (list(hub.cache.glob("models--*")), len(page.changes)) == ([], 4)


def test_a_download_outlasts_a_whole_game(models, hub):
    user_catalogue.add("tiny", {"model": MODEL})
    hub.breaks_after, hub.stalls = 100_000, True
    page = models()
    page.choose("tiny")
    page.click("Download")
    page.until(lambda: hub.served)
    page.desk.window.app.play_wanted.emit(Setup("one-night", {"rounds": 1}, model="random", seed=1))
    page.desk.until_state(SessionState.OVER)
    assert page.screen.jobs.progress["tiny"].stage == "downloading"
    hub.breaks_after = None
    hub.finished.set()
    page.until_chosen("tiny", DiskState.DOWNLOADED)


def test_a_full_disk_is_reported_before_any_byte(models, hub, monkeypatch):
    user_catalogue.add("tiny", {"model": MODEL})
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    page = models()
    page.choose("tiny")
    page.click("Download")
    assert "of disk space" in page.desk.complaint()
    assert hub.served == 0


def test_a_wrong_addition_is_explained_in_the_dialog_and_adds_nothing(models):
    page = models()
    page.click("Add a model…")
    for typed, context, message in [
        (" ", "", "is empty"),
        ("nobody/none", "", "offers no model"),
        (MODEL, "lots", "context"),
    ]:
        page.dialog().models["hub"].setText(typed)
        page.dialog().context.setText(context)
        assert message in page.submit("Add")
        assert (page.dialog().models["hub"].text(), own_file().exists()) == (typed, False)


def test_a_server_is_tested_and_added_with_its_key_in_the_keychain_alone(models, fake, home, caplog):
    caplog.set_level(logging.INFO)
    page, kept = models(), keyring.get_keyring().kept
    page.click("Add a model…")
    page.click("Server")
    dialog = page.dialog()
    for field, text in ((dialog.address, fake.url), (dialog.models["server"], "wolf"), (dialog.key, KEY)):
        field.setText(text)
    fake.script = [fake_server.Refuses(401, KEY)]
    assert "refused the key" in page.submit("Test")
    assert "× No logprobs" in page.submit("Test")
    assert (fake.headers[-1]["authorization"], kept) == (f"Bearer {KEY}", {})
    page.click("Add")
    page.until_chosen("wolf", DiskState.SERVER)
    assert kept == {("Wolfdesk", fake.url): KEY}
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert KEY not in caplog.text + page.desk.text_in_widgets()
    page.click("Key…")
    page.dialog().key.setText("another")
    page.click("Keep the key")
    page.until(lambda: list(kept.values()) == ["another"] and not QApplication.activeModalWidget())
    page.click("Remove…")
    page.dialog()
    page.click("Remove from the list")
    page.until(lambda: "wolf" not in page.names)
    assert kept == {}


def test_a_dropped_gguf_file_gets_the_command_and_the_form_that_serve_it(models, tmp_path):
    page, data = models(language="ja"), QMimeData()
    data.setUrls([QUrl.fromLocalFile(gguf := write_gguf(tmp_path / "a.gguf"))])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPoint(9, 9), *rest), QDropEvent(QPointF(9, 9), *rest)):
        QApplication.sendEvent(page.screen, event)
    dialog = page.dialog()
    page.until(lambda: f"llama-server -m {gguf} --port 8080" in dialog.note.text())
    assert (dialog.kind, dialog.address.text()) == ("server", "http://127.0.0.1:8080/v1")


def test_a_usual_place_that_could_not_be_searched_to_the_end_is_named(models, tmp_path, monkeypatch):
    monkeypatch.setattr("wolfdesk.inference.models.discovery._MOST_FOLDERS", 2)
    write_files(as_user(tmp_path / "user", monkeypatch) / "models/deep/down")
    page = models()
    page.click("Find on this computer…")
    page.until(lambda: "models holds more than 2 folders" in page.dialog().note.text())


def test_metal_is_first_asked_for_its_memory_away_from_qts_thread(models, monkeypatch):
    threads = []
    monkeypatch.setattr(machine, "working_set", lambda: threads.append(threading.current_thread()) or 0)
    models().until(lambda: threads)
    assert threads[0] is not threading.main_thread()


def test_memory_is_given_in_the_doctors_figures(models, monkeypatch):
    monkeypatch.setattr(machine, "memory", lambda: 192 * 2**30)
    monkeypatch.setattr(machine, "working_set", lambda: 0)
    page = models()
    page.until(page.screen.totals.text)
    assert page.screen.totals.text().startswith("192 GB of memory, about 154.6 GB of it for models")


def test_a_found_model_is_added_in_a_click_and_its_folder_outlives_it(models, qtbot, tmp_path, monkeypatch):
    chat = write_files(as_user(tmp_path / "user", monkeypatch) / ".lmstudio/models/me/chat")
    page = models()
    page.click("Find on this computer…")
    page.until(lambda: page.dialog().models.rows and not page.dialog().busy)
    assert page.submit("Add") == "Added chat."
    page.click("Close")
    page.until_chosen("chat", DiskState.FOLDER)
    page.click("Remove…")
    assert "not touched" in page.dialog().summary.text()
    dialog = page.dialog()
    qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    assert (dialog.isVisible(), dialog.result()) == (False, dialog.DialogCode.Rejected)
    page.click("Remove…")
    page.dialog()
    page.click("Remove from the list")
    page.until(lambda: "chat" not in page.names)
    assert len(list(chat.iterdir())) == 4


def test_a_model_is_converted_tested_and_deleted(models, tmp_path):
    user_catalogue.add("mine", {"model": str(write_model(tmp_path / "mine"))})
    page = models()
    page.choose("mine")
    page.click("Convert…")
    page.dialog().name.setText("mine")
    assert "already a model" in page.submit("Convert")
    page.dialog().name.clear()
    page.click("Convert")
    page.until_chosen("mine-4bit", DiskState.CONVERTED)
    page.click("Test")
    page.until(page.details.findings.isVisible)
    assert "✓ Follows a JSON schema" in page.details.findings.text()
    page.click("Remove…")
    page.desk.click_on(page.dialog().remove)
    page.until(lambda: "mine-4bit" not in page.names)
    assert (list(converted.default_folder().iterdir()), page.names.count("mine")) == ([], 1)


def test_the_leading_button_never_downloads_what_cannot_be_played(models, monkeypatch):
    monkeypatch.setattr(machine, "memory", lambda: 16 * 2**30)
    page = models()
    for name, leading in {"qwen3-4b": ["download"], "ezo-9b": ["convert"], "qwen2.5-72b": []}.items():
        page.choose(name)
        shown = {key: button for key, button in page.details.buttons.items() if button.isVisible()}
        assert [key for key, button in shown.items() if button.objectName() == "primary"] == leading
        assert "download" in shown


def test_play_seats_the_chosen_model(models, fake):
    user_catalogue.adopt(fake.entry("ollama"), "wolf")
    page, wanted = models(), []
    page.desk.window.app.play_wanted.connect(wanted.append)
    page.choose("wolf")
    page.click("Play with this model")
    assert (wanted[0].model, page.desk.window.front) == ("wolf", page.desk.window.play)


def test_a_broken_catalogue_is_explained_and_read_again_once_fixed(models):
    page = models()
    own_file().write_text("[models.mine")
    page.screen.enter()
    page.until(lambda: "not valid TOML" in page.screen.notice.text())
    own_file().write_text('[models.mine]\nmodel = "a/b"')
    page.click("Read it again")
    page.until(lambda: "mine" in page.names)
    assert not page.screen.notice.isVisible()


def test_a_gated_model_is_added_with_a_token_that_goes_to_the_keychain_alone(models, hub, home):
    hub.gated, page = True, models()
    page.click("Add a model…")
    page.dialog().models["hub"].setText(MODEL)
    assert "is gated" in page.submit("Add")
    page.dialog().token.setText(TOKEN)
    page.click("Add")
    page.until_chosen("tiny", DiskState.ABSENT)
    assert list(keyring.get_keyring().kept.values()) == [TOKEN]
    assert not any(TOKEN.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_token_that_fails_does_not_replace_the_one_in_the_keychain(models, hub):
    keys.store_for(endpoint(), TOKEN)
    hub.gated, page = True, models()
    page.click("Add a model…")
    page.dialog().models["hub"].setText(MODEL)
    page.dialog().token.setText("hf_mistyped12345")
    assert "token" in page.submit("Add")
    assert list(keyring.get_keyring().kept.values()) == [TOKEN]


def test_a_gated_download_works_once_its_token_is_given(models, hub):
    user_catalogue.add("tiny", {"model": MODEL})
    hub.gated, page = True, models()
    page.choose("tiny")
    page.click("Download")
    assert "is gated" in page.desk.complaint()
    page.until(page.details.buttons["token"].isVisible)
    page.click("Token…")
    page.dialog().key.setText(TOKEN)
    page.click("Keep the token")
    page.until(lambda: page.desk.window.news.text() == "The token is in the keychain.")
    page.click("Download")
    page.until_chosen("tiny", DiskState.DOWNLOADED)


@pytest.mark.parametrize("agrees", [True, False])
def test_files_with_no_record_are_listed_and_deleted_only_if_the_box_is_ticked(models, hub, agrees):
    cached_by_another(storage := hub.cache / "models--someone--tiny", COMMIT, hub.files)
    user_catalogue.add("tiny", {"model": MODEL})
    page = models()
    page.choose("tiny")
    page.click("Remove…")
    assert "model.safetensors · 400 kB" in page.dialog().files.toPlainText()
    page.dialog().agree.setChecked(agrees)
    page.click("Delete 400 kB" if agrees else "Remove from the list")
    page.until(lambda: "tiny" not in page.names)
    assert storage.exists() != agrees
