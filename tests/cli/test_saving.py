"""Commands that write where the user says."""

import resource
from contextlib import contextmanager

import pytest

TOURNAMENT = ("bench", "tournament", "--model", "logic", "--model", "random", "--deals", 1, "--rounds", 1)
MODELS = '[models.mine]\nmodel = "a/b"\n'


@contextmanager
def files_limited_to(size):
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


@pytest.fixture
def stocked(wolfdesk, home):
    assert wolfdesk(*TOURNAMENT)[0] == wolfdesk("bench", "keep", 1, 1)[0] == 0
    (home / "models.toml").write_text(MODELS)
    (home / "villages").mkdir()
    (home / "villages" / "inn.toml").write_text("[roles]\nwerewolf = 1\nvillager = 2\n")


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "sqlite" not in path.name
    }


def test_a_report_that_does_not_fit_on_the_disk_leaves_the_old_one(wolfdesk, stocked, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (old := folder / "old.json").write_text("the old report")
    with files_limited_to(500):
        code, _, err = wolfdesk("bench", "report", "last", "-o", old)
    assert (code, f"Cannot write {old}" in err) == (2, True)
    assert contents(folder) == {old: b"the old report"}


def test_a_run_whose_manifest_does_not_fit_on_the_disk_leaves_no_folder(wolfdesk, home):
    with files_limited_to(100):
        code, _, err = wolfdesk(*TOURNAMENT)
    assert (code, "Cannot use" in err, list((home / "runs").iterdir())) == (2, True, [])


def test_no_export_or_report_replaces_the_data_folders_own_files(wolfdesk, stocked, home, tmp_path):
    (tmp_path / "link.txt").symlink_to(home / "models.toml")
    (tmp_path / "alias").symlink_to(home)
    before = contents(home)
    own = ("models.toml", "Models.TOML", "window.ini", "villages/inn.toml", "runs/1/results.jsonl")
    for path in (*(home / name for name in own), tmp_path / "link.txt", tmp_path / "alias" / "models.toml"):
        code, _, err = wolfdesk("export", 1, "--format", "md", "-o", path)
        assert (code, "its own data" in err) == (2, True)
    for command in (("bench", "report", 1), TOURNAMENT):
        for path in (home / "runs" / "1" / "manifest.json", tmp_path / "link.txt"):
            code, _, err = wolfdesk(*command, "-o", path)
            assert (code, "its own data" in err) == (2, True)
    assert contents(home) == before


def test_the_data_folder_still_takes_exports_and_a_runs_report(wolfdesk, stocked, home):
    for _ in range(2):
        assert wolfdesk("export", 1, "-o", home / "game.md")[0] == 0
    assert wolfdesk("bench", "report", 1, "--lang", "ja", "-o", home / "runs" / "1" / "report.html")[0] == 0
    assert "レーティング" in (home / "runs" / "1" / "report.html").read_text()
