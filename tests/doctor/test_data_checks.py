import os
import shutil
from pathlib import Path

import pytest

from wolfdesk.inference import machine

OLD = Path(__file__).parents[1] / "library" / "golden" / "library-1.sqlite3"


@pytest.fixture
def library(home):
    home.mkdir()
    return Path(shutil.copyfile(OLD, home / "library.sqlite3"))


async def test_no_data_folder_is_made(found, home):
    for name in ("folder", "library", "game"):
        await found(name, "ok")
    assert not home.exists()
    assert os.environ["WOLFDESK_HOME"] == str(home)


async def test_an_older_library_opens_and_is_not_upgraded(found, home, library):
    assert "Games: 0." not in (await found("library", "ok")).text
    assert [path.read_bytes() for path in home.iterdir()] == [OLD.read_bytes()]


@pytest.mark.parametrize("kept", [0, 4096])
async def test_a_damaged_library_fails_under_its_own_name(found, library, kept):
    library.write_bytes(OLD.read_bytes()[:kept].ljust(OLD.stat().st_size, b"x"))
    assert str(library) in (await found("library", "failed")).text


async def test_what_cannot_be_written_fails(found, library, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    await found("folder", "failed")
    assert "read-only" in (await found("library", "failed")).text


async def test_a_file_in_the_data_folders_place_fails(found, home):
    home.touch()
    await found("folder", "failed")


@pytest.mark.parametrize(("free", "verdict"), [(10**10, "ok"), (10**8, "warning"), (10**5, "failed")])
async def test_a_full_disk_fails_and_a_nearly_full_one_warns(found, monkeypatch, free, verdict):
    monkeypatch.setattr(machine, "free_disk", lambda _: free)
    await found("folder", verdict)


@pytest.mark.parametrize(
    ("text", "verdict", "word"),
    [('[models.gone]\nmodel = "./gone"', "warning", "gone"), ("[", "failed", "TOML")],
)
async def test_a_lost_model_warns_and_a_broken_catalogue_fails(found, home, text, verdict, word):
    home.mkdir()
    (home / "models.toml").write_text(text)
    assert word in (await found("models", verdict)).text
    await found("game", "ok")
