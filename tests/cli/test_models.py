import errno
import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from tests.inference import fake_server
from tests.inference.fake_hub import COMMIT, MODEL, TOKEN, serving
from tests.inference.on_disk import as_user, cached_by_another, write_files, write_gguf
from wolfdesk.cli import downloads
from wolfdesk.cli.models import app
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.language.phrases import phrases

NOTES = """# My models
[models.first]
model = "a/b"  # the best

# About the last
[models.last]
model = "c/d"
"""


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with serving(tmp_path / "cache", monkeypatch) as hub:
        yield hub


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / '私の "model"'
    folder.mkdir()
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (folder / name).touch()
    return folder


@pytest.fixture
def file(home):
    home.mkdir()
    (home / "models.toml").write_text(NOTES)
    return home / "models.toml"


def run(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)


def row(name):
    return next(line for line in run().stdout.splitlines() if line.split()[0] == name)


def test_the_list_shows_every_model_and_the_default_without_the_network(hub):
    catalogue = Catalogue.load()
    assert all(entry.model in row(entry.name) for entry in catalogue.entries)
    assert "(default)" in row(catalogue.default().name)
    assert "5.2 GB" in row("gemma-4-e4b")
    assert run("list").stdout == run().stdout
    assert hub.requests == []


def test_a_model_is_added_pulled_and_removed(hub):
    run("add", MODEL, "--name", "Mine", "--context", 999, "--lang", "JA", "--assist", "coach")
    entry = Catalogue.load().find("mine")
    assert (entry.model, entry.context, entry.languages, entry.assist) == (MODEL, 999, ("ja",), "coach")
    assert "downloaded" not in row("mine")
    pulled = run("pull", "mine")
    assert pulled.stdout == ""
    assert pulled.stderr.startswith("mine is a download of 400 kB")
    assert "downloaded" in row("mine")
    hub.go_down()
    assert "on disk" in run("pull", "mine").stderr
    assert "freeing 400 kB" in run("remove", "mine").stderr
    assert Catalogue.load().own == frozenset()
    assert list(hub.cache.glob("models--*")) == []


@pytest.mark.parametrize(
    ("terminal", "limit", "typed", "fetched"),
    [
        (True, 1000, "y\n", True),
        (True, 1000, "\n", False),
        (True, 1000, "", False),
        (False, 1000, "", True),
        (True, 10**9, "", True),
    ],
)
def test_a_large_download_waits_for_a_yes_at_a_terminal(hub, monkeypatch, terminal, limit, typed, fetched):
    monkeypatch.setattr(downloads, "GIGABYTE", limit)
    monkeypatch.setattr(downloads, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: terminal)))
    if fetched:
        run("pull", MODEL, typed=typed)
    else:
        with pytest.raises(WolfdeskError, match="Nothing was downloaded"):
            run("pull", MODEL, typed=typed)
    assert bool(hub.served) == fetched


def test_remove_never_deletes_a_users_own_folder(folder):
    run("add", folder, "--name", "mine")
    assert Catalogue.load().find("mine").folder == folder
    assert "untouched" in run("remove", "mine").stderr
    with pytest.raises(WolfdeskError, match="never deletes"):
        run("remove", folder)
    assert len(list(folder.iterdir())) == 3


def test_an_entry_whose_folder_has_gone_is_shown_so_and_can_be_removed(folder):
    run("add", folder, "--name", "mine")
    folder.rename(folder.with_name("elsewhere"))
    assert "not found" in row("mine")
    run("remove", "mine")
    assert Catalogue.load().own == frozenset()


def test_a_download_that_another_entry_uses_stays():
    run("add", MODEL, "--name", "one")
    run("add", MODEL, "--name", "other")
    run("pull", "one")
    assert "stays, for other" in run("remove", "one").stderr
    assert "downloaded" in row("other")


def test_adding_and_removing_keep_the_rest_of_the_users_file(file):
    run("add", "e/F-3.5B")
    assert file.read_text().startswith(NOTES)
    run("remove", "f-3.5b")
    run("remove", "first")
    assert file.read_text().strip() == '# My models\n\n# About the last\n[models.last]\nmodel = "c/d"'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["e/f", "--name", "FIRST"], "already a model named first"),
        (["e/f", "--name", "logic"], "name of a bot"),
        (["e/f", "--name", 'a"]\n[b'], "cannot name a model"),
        (["e/f", "--assist", "lots"], "assist"),
        (["e/f", "--context", "-1"], "context"),
        (["model.gguf"], "GGUF"),
    ],
)
def test_a_wrong_addition_changes_nothing(file, arguments, message):
    with pytest.raises(WolfdeskError, match=message):
        run("add", *arguments)
    assert file.read_text() == NOTES


def test_a_full_disk_leaves_the_users_file_whole(file, monkeypatch):
    def write_half(path, text, encoding):
        path.write_bytes(text[:9].encode(encoding))
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(WolfdeskError, match=r"No space left on device\. It is unchanged"):
        run("add", "e/f")
    assert [path.read_text() for path in file.parent.iterdir()] == [NOTES]


def test_the_users_default_is_not_removed_from_under_its_line(file):
    file.write_text(f'default = "first"\n{NOTES}')
    with pytest.raises(WolfdeskError, match="is the default"):
        run("remove", "first")
    assert Catalogue.load().default().name == "first"


def test_a_large_deletion_waits_for_a_yes_at_a_terminal(monkeypatch):
    run("add", MODEL, "--name", "mine")
    run("pull", "mine")
    monkeypatch.setattr(downloads, "GIGABYTE", 1000)
    monkeypatch.setattr(downloads, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    with pytest.raises(WolfdeskError, match="Nothing was removed"):
        run("remove", "mine", typed="\n")
    assert "downloaded" in row("mine")
    assert "freeing 400 kB?" in run("remove", "mine", typed="y\n").stderr


def test_an_entry_can_be_removed_without_its_download(hub):
    run("add", MODEL, "--name", "mine")
    run("pull", "mine")
    run("remove", "mine", "--keep-files")
    hub.go_down()
    assert Catalogue.load().own == frozenset()
    assert "on disk" in run("pull", MODEL).stderr


def test_find_lists_models_and_adds_them_only_when_told(tmp_path):
    chat, gguf = write_files(tmp_path / "here/chat"), write_gguf(tmp_path / "here/other.gguf")
    found = run("find", tmp_path / "here")
    assert [line.split()[-1] for line in found.stdout.splitlines()[1:]] == [str(chat), str(gguf)]
    assert f"llama-server -m {gguf}" in found.stderr
    assert Catalogue.load().own == frozenset()
    run("find", tmp_path / "here", "--add")
    assert Catalogue.load().own == {"chat"}


def test_find_names_a_usual_place_that_it_could_not_search_to_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr("wolfdesk.inference.models.discovery._MOST_FOLDERS", 2)
    write_files(as_user(tmp_path / "user", monkeypatch) / "models/deep/down")
    assert "models holds more than 2 folders" in run("find").stderr


@pytest.mark.parametrize("command", ["add", "pull", "test", "convert", "remove"])
def test_every_command_says_how_to_serve_a_gguf_file(tmp_path, command):
    with pytest.raises(WolfdeskError, match="llama-server -m "):
        run(command, write_gguf(tmp_path / "a.gguf"))


def test_a_servers_test_shows_its_reply_and_what_it_lacks(monkeypatch):
    with fake_server.serving(monkeypatch) as fake:
        run("add", "wolf", "--backend", "ollama", "--base-url", fake.url)
        shown = dict(line.split(maxsplit=1) for line in run("test", "wolf").stdout.splitlines())
    assert (shown["Reply"], shown["Logprobs"][:3], shown["Schema"][:7]) == ("OK.", "no,", "ignored")


def test_a_token_is_kept_used_and_deleted(hub):
    hub.gated = True
    assert TOKEN not in run("token", typed=f"{TOKEN}\r\n").output
    assert "on disk" in run("pull", MODEL).stderr
    run("remove", MODEL)
    assert "Deleted the token" in run("token", "--delete").stderr
    with pytest.raises(WolfdeskError, match=r"is gated\..*`wolfdesk models token`"):
        run("pull", MODEL)


@pytest.mark.parametrize(
    ("terminal", "options", "typed", "deleted"),
    [
        (True, [], "ｙ\n", True),
        (True, [], "\n", False),
        (False, [], "y\n", False),
        (False, ["--all"], "", True),
    ],
)
def test_files_with_no_record_are_listed_and_wait_for_a_yes(
    hub, monkeypatch, terminal, options, typed, deleted
):
    cached_by_another(storage := hub.cache / "models--someone--tiny", COMMIT, hub.files)
    run("add", MODEL, "--name", "mine")
    monkeypatch.setattr(downloads, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: terminal)))
    said = run("remove", "mine", *options, typed=typed).stderr
    assert "400 kB  model.safetensors" in said
    assert (storage.exists(), f"remove {MODEL} --all" in said) == (not deleted, not deleted)


def test_a_removal_that_removes_nothing_fails_and_says_how_to_agree(hub):
    cached_by_another(hub.cache / "models--someone--tiny", COMMIT, hub.files)
    with pytest.raises(WolfdeskError, match=r"Nothing was removed.*--all"):
        run("remove", MODEL)


def test_a_japanese_terminal_gets_every_line_in_japanese(monkeypatch, tmp_path):
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    monkeypatch.setattr(downloads, "GIGABYTE", 1000)
    monkeypatch.setattr(downloads, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    write_files(tmp_path / "here/chat"), write_gguf(tmp_path / "here/other.gguf")
    with fake_server.serving(monkeypatch) as fake:
        run("add", "wolf", "--backend", "ollama", "--base-url", fake.url)
        lines = run("test", "wolf").stdout.splitlines()
    for command in (["add", MODEL], ["pull", "tiny"], ["find", tmp_path / "here"], ["remove", "tiny"]):
        lines += run(*command, typed="はい\n").stderr.splitlines()
    english = [line for line in lines if not re.search("[ぁ-んァ-ン一-龥]|━", line)]
    assert (len(lines) > 12, english) == (True, [])
    assert "ollama server" in row("wolf")


def test_both_languages_have_the_same_lines_and_fields():
    def fields(language):
        tables = phrases(language, "terminal").items()
        return {(name, key): set(re.findall("{.*?}", text)) for name, t in tables for key, text in t.items()}

    assert fields("ja") == fields("en")
