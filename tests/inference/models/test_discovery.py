import json

import pytest

from tests.inference.fake_hub import COMMIT, MODEL
from tests.inference.on_disk import as_user, write_files, write_gguf, write_manifest
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models import discovery
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.models.folder import GgufError
from wolfdesk.inference.models.inventory import status_of


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch, hub):
    return as_user(tmp_path / "user", monkeypatch)


def listed(*folders):
    return {(found.kind, found.model, found.size) for found in discovery.search(folders).models}


def test_only_whole_chat_models_are_found(user):
    studio = user / ".lmstudio/models/someone"
    chat = write_files(studio / "chat")
    write_files(studio / "embedder", chats=False)
    write_files(studio / ".unfinished")
    (write_files(studio / "broken") / "tokenizer.json").unlink()
    assert listed() == {("folder", str(chat), 1000)}


def test_lm_studios_folder_is_found_where_its_settings_moved_it(user, tmp_path):
    moved = write_files(tmp_path / "disk/someone/chat")
    (user / ".lmstudio").mkdir(parents=True)
    (user / ".lmstudio/settings.json").write_text(json.dumps({"downloadsFolder": str(tmp_path / "disk")}))
    assert listed() == {("folder", str(moved), 1000)}


def test_a_model_reached_by_several_links_is_found_once(user):
    chat = write_files(user / "models/chat")
    (user / "models/loop").symlink_to(user / "models")
    assert listed() == {("folder", str(chat), 1000)}


def test_a_gguf_in_shards_is_one_model_and_cannot_be_added(user):
    first, _ = (write_gguf(user / f"models/big-0000{n}-of-00002.gguf") for n in (1, 2))
    write_gguf(user / "models/mmproj-big.gguf")
    assert listed() == {("gguf", str(first), 2000)}
    with pytest.raises(GgufError):
        discovery.add(discovery.search().models[0])


def test_ollamas_models_are_added_as_a_server_under_its_names(user):
    write_manifest(user, "ollama.test/library/wolf/7b", [600, 400])
    write_manifest(user, "ollama.test/me/fox/latest", [5])
    write_manifest(user, "other.test/me/owl/Q4", [6])
    write_manifest(user, "ollama.test/library/big/cloud", None)
    names = {"wolf:7b": 1000, "me/fox:latest": 5, "other.test/me/owl:Q4": 6}
    assert listed() == {("ollama", name, size) for name, size in names.items()}
    added = [discovery.add(found) for found in discovery.search().models]
    assert {(entry.backend, entry.model) for entry in added} == {("ollama", name) for name in names}
    assert listed() == set()


@pytest.mark.parametrize("revision", [None, COMMIT])
async def test_a_download_in_the_hub_cache_is_ready_once_added(pool, hub, revision):
    hub.files["chat_template.jinja"] = b"x"
    await pool.download(await pool.missing(Entry(name="x", model=MODEL, revision=revision)), lambda *_: None)
    hub.requests.clear()
    [found] = discovery.search().models
    entry = discovery.add(found)
    assert (entry.model, entry.revision, status_of(entry).ready) == (MODEL, revision, True)
    assert (listed(), hub.requests) == (set(), [])


def test_models_whose_folders_share_a_name_get_names_of_their_own(tmp_path):
    for owner in "ab":
        write_files(tmp_path / "here" / owner / "My Model (v2)")
    for found in discovery.search([tmp_path / "here"]).models:
        discovery.add(found)
    assert Catalogue.load().own == {"my-model-v2", "my-model-v2-2"}


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(WolfdeskError, match="absent is not a folder"):
        discovery.search([tmp_path / "absent"])


def test_a_folder_too_large_to_search_is_named_and_not_searched_in_part(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "_MOST_FOLDERS", 2)
    (tmp_path / "big" / "a" / "b").mkdir(parents=True)
    with pytest.raises(WolfdeskError, match="big holds more than 2 folders"):
        discovery.search([tmp_path / "big"])


def test_a_usual_place_that_is_too_large_is_named_and_hides_no_other_model(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "_MOST_FOLDERS", 2)
    monkeypatch.setattr(discovery, "_usual_folders", lambda: {tmp_path / "big": "a", tmp_path / "small": "b"})
    (tmp_path / "big" / "a" / "b").mkdir(parents=True)
    (tmp_path / "small").mkdir()
    gguf = write_gguf(tmp_path / "small" / "one.gguf")
    early = write_gguf(tmp_path / "big" / "two.gguf")
    models, [warning] = discovery.search()
    assert {str(gguf), str(early)} <= {each.model for each in models}
    assert "big holds more than 2 folders" in str(warning)
