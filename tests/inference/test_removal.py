import shutil

import pytest

from tests.inference.fake_hub import MODEL
from tests.inference.on_disk import write_files
from wolfdesk.inference import converted, finding, hub, own_entries, removal
from wolfdesk.inference.catalogue import Catalogue, Entry


def made(place):
    converted.label(write_files(place), "a/b", None, 4)
    return place


def planned(name):
    catalogue = Catalogue.load()
    return removal.plan(catalogue, catalogue.find(name))


def remove(place):
    own_entries.add("mine", {"model": str(place)})
    removal.carry_out(plan := planned("mine"))
    assert "mine" not in Catalogue.load().own
    return plan


def test_a_conversion_is_deleted_and_frees_what_was_said():
    place = made(converted.shelf() / "mine")
    size = sum(file.stat().st_size for file in place.iterdir())
    assert remove(place).frees == size
    assert not place.exists()


def test_files_that_the_user_put_beside_a_conversion_stay():
    place = made(converted.shelf() / "mine")
    (place / "notes.txt").write_text("mine")
    remove(place)
    assert [file.name for file in place.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("how", ["put on the shelf", "moved off it", "linked from it"])
def test_a_folder_that_is_the_users_own_is_never_deleted(tmp_path, how):
    place = write_files(converted.shelf() / "a") if how == "put on the shelf" else made(tmp_path / "a")
    if how == "linked from it":
        converted.shelf().mkdir(parents=True)
        (converted.shelf() / "a").symlink_to(place)
        place = converted.shelf() / "a"
    before = set(place.iterdir())
    assert remove(place).deletes is None
    assert set(place.iterdir()) == before


def test_a_conversion_that_another_entry_uses_stays():
    place = made(converted.shelf() / "mine")
    own_entries.add("other", {"model": str(place)})
    assert remove(place).stays_for == "other"
    assert (place / "model.safetensors").exists()


@pytest.mark.usefixtures("hub")
async def test_a_download_stays_for_an_entry_that_names_its_folder(pool):
    entry = own_entries.add("mine", {"model": MODEL})
    await pool.download(await pool.missing(entry), lambda *_: None)
    assert planned("mine").frees == 400_005
    own_entries.add("other", {"model": str(hub.on_disk(entry))})
    assert (planned("mine").deletes, planned("mine").stays_for) == (None, "other")


@pytest.fixture
async def downloaded(pool, request):
    request.getfixturevalue("hub").files["chat_template.jinja"] = b"x"
    entry = Entry(name="x", model=MODEL)
    await pool.download(await pool.missing(entry), lambda *_: None)
    return entry


async def test_a_download_that_was_found_is_another_programs_and_stays(downloaded):
    found = finding.add(next(each for each in finding.search() if each.model == MODEL))
    own_entries.adopt(own_entries.changed(found, temperature=1), "again")
    for name in (found.name, "again"):
        removal.carry_out(planned(name))
    assert not Catalogue.load().own
    assert hub.on_disk(downloaded)


async def test_other_repositories_with_the_same_commit_stay(downloaded):
    copies = [Entry(name="copy", model=f"owner{n}/copy") for n in range(8)]
    for copy in copies:
        shutil.copytree(hub.storage_of(downloaded), hub.storage_of(copy), symlinks=True)
    while copies:
        hub.delete(gone := copies.pop())
        assert not hub.on_disk(gone)
        assert all(map(hub.on_disk, [downloaded, *copies]))
