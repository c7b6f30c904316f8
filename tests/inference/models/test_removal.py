import shutil

import pytest

from tests.inference.fake_hub import COMMIT, MODEL
from tests.inference.models.test_hub import interrupt
from tests.inference.on_disk import cached_by_another, write_files
from wolfdesk.inference.models import converted, discovery, hub, hub_cache, removal, user_catalogue
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.models.inventory import DiskState, status_of


def made(place):
    converted.label(write_files(place), "a/b", None, 4)
    return place


def planned(name):
    catalogue = Catalogue.load()
    return removal.plan(catalogue, catalogue.find(name))


def remove(place):
    user_catalogue.add("mine", {"model": str(place)})
    removal.carry_out(plan := planned("mine"))
    assert "mine" not in Catalogue.load().own
    return plan


def test_a_conversion_is_deleted_and_frees_what_was_said():
    place = made(converted.default_folder() / "mine")
    size = sum(file.stat().st_size for file in place.iterdir())
    assert remove(place).frees == size
    assert not place.exists()


def test_files_that_the_user_put_beside_a_conversion_stay():
    place = made(converted.default_folder() / "mine")
    (place / "notes.txt").write_text("mine")
    remove(place)
    assert [file.name for file in place.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("how", ["put on the shelf", "moved off it", "linked from it"])
def test_a_folder_that_is_the_users_own_is_never_deleted(tmp_path, how):
    place = (
        write_files(converted.default_folder() / "a") if how == "put on the shelf" else made(tmp_path / "a")
    )
    if how == "linked from it":
        converted.default_folder().mkdir(parents=True)
        (converted.default_folder() / "a").symlink_to(place)
        place = converted.default_folder() / "a"
    before = set(place.iterdir())
    assert remove(place).deletes is None
    assert set(place.iterdir()) == before


def test_a_conversion_that_another_entry_uses_stays():
    place = made(converted.default_folder() / "mine")
    user_catalogue.add("other", {"model": str(place)})
    assert remove(place).stays_for == "other"
    assert (place / "model.safetensors").exists()


@pytest.mark.usefixtures("hub")
async def test_a_download_stays_for_an_entry_that_names_its_folder(pool):
    entry = user_catalogue.add("mine", {"model": MODEL})
    await pool.download(await pool.missing(entry), lambda *_: None)
    assert planned("mine").frees == 400_005
    user_catalogue.add("other", {"model": str(hub.on_disk(entry))})
    assert (planned("mine").deletes, planned("mine").stays_for) == (None, "other")


@pytest.fixture
async def downloaded(pool, request):
    request.getfixturevalue("hub").files["chat_template.jinja"] = b"x"
    entry = Entry(name="x", model=MODEL)
    await pool.download(await pool.missing(entry), lambda *_: None)
    return entry


async def test_a_download_that_was_found_is_another_programs_and_stays(downloaded):
    found = discovery.add(next(each for each in discovery.search().models if each.model == MODEL))
    user_catalogue.adopt(user_catalogue.changed(found, temperature=1), "again")
    for name in (found.name, "again"):
        removal.carry_out(planned(name))
    assert not Catalogue.load().own
    assert hub.on_disk(downloaded)


async def test_other_repositories_with_the_same_commit_stay(downloaded):
    copies = [Entry(name="copy", model=f"owner{n}/copy") for n in range(8)]
    for copy in copies:
        shutil.copytree(hub_cache.storage_of(downloaded), hub_cache.storage_of(copy), symlinks=True)
    while copies:
        gone = copies.pop()
        removal.carry_out(planned(gone.model).with_unrecorded())
        assert not hub.on_disk(gone)
        assert all(map(hub.on_disk, [downloaded, *copies]))


def names(entry):
    snapshots = hub_cache.storage_of(entry) / "snapshots"
    return {str(path.relative_to(snapshots)) for path in snapshots.rglob("*") if path.is_file()}


async def test_other_revisions_and_files_that_other_programs_fetched_stay(downloaded):
    storage, old = hub_cache.storage_of(downloaded), "a" * 40
    cached_by_another(storage, COMMIT, {"onnx/model.onnx": b"onnx" * 500})
    cached_by_another(storage, old, {"model.safetensors": b"older"}, ref="v0")
    (storage / "snapshots" / old / "config.json").symlink_to(
        (storage / "snapshots" / COMMIT / "config.json").readlink()
    )
    (theirs := storage / "blobs" / "abc.1234.incomplete").touch()
    plan = planned(MODEL)
    assert (plan.frees, plan.unrecorded_list()) == (400_004, [])
    removal.carry_out(plan.with_unrecorded())
    assert names(downloaded) == {
        f"{COMMIT}/onnx/model.onnx",
        f"{old}/model.safetensors",
        f"{old}/config.json",
    }
    assert (theirs.exists(), {ref.name for ref in storage.glob("refs/*")}) == (True, {"main", "v0"})
    assert status_of(downloaded).held is DiskState.ABSENT


async def test_files_with_no_record_go_only_when_their_list_is_agreed_to(downloaded):
    storage = hub_cache.storage_of(downloaded)
    (storage / "wolfdesk-files.txt").unlink()
    cached_by_another(storage, COMMIT, {"model.onnx": b"onnx"})
    removal.carry_out(plan := planned(MODEL))
    assert (hub.on_disk(downloaded).name, plan.frees) == (COMMIT, 0)
    assert plan.unrecorded_list() == [
        ("model.safetensors", 400_000),
        ("tokenizer.json", 3),
        ("config.json", 2),
        ("chat_template.jinja", 1),
    ]
    assert plan.with_unrecorded().frees == 400_006
    removal.carry_out(plan.with_unrecorded())
    assert (names(downloaded), len(list(storage.glob("blobs/*")))) == ({f"{COMMIT}/model.onnx"}, 1)


async def test_a_file_that_was_there_before_a_download_is_not_wolfdesks(pool, request):
    request.getfixturevalue("hub")
    storage = hub_cache.storage_of(entry := Entry(name="x", model=MODEL))
    cached_by_another(storage, COMMIT, {"tokenizer.json": b"{ }"})
    await pool.download(await pool.missing(entry), lambda *_: None)
    removal.carry_out(planned(MODEL))
    assert names(entry) == {f"{COMMIT}/tokenizer.json"}


async def test_a_partial_download_is_deleted_with_its_folder(pool, request):
    fake = request.getfixturevalue("hub")
    await interrupt(pool, fake, after=150_000)
    removal.carry_out(plan := planned(MODEL))
    assert (plan.frees, list(fake.cache.glob("models--*"))) == (150_003, [])
