import pytest

from wolfdesk.drafts import draft_of
from wolfdesk.inference import own_entries
from wolfdesk.inference.catalogue import own_file


def test_a_write_that_fails_leaves_the_file_as_it_was_and_no_draft(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (path := folder / "file").write_text("old")
    with pytest.raises(UnicodeError), draft_of(path) as draft:
        draft.write_text("新", encoding="ascii")
    assert [(each, each.read_text()) for each in folder.iterdir()] == [(path, "old")]


def test_a_private_models_file_stays_private():
    own_entries.add("one", {"model": "a/b"})
    own_file().chmod(0o600)
    own_entries.add("two", {"model": "a/c"})
    assert own_file().stat().st_mode & 0o777 == 0o600
