import pytest

from wolfdesk.atomic_write import atomic_write
from wolfdesk.inference.models import user_catalogue
from wolfdesk.inference.models.catalogue import own_file


def test_a_write_that_fails_leaves_the_file_as_it_was_and_no_draft(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (path := folder / "file").write_text("old")
    with pytest.raises(UnicodeError), atomic_write(path) as draft:
        draft.write_text("新", encoding="ascii")
    assert [(each, each.read_text()) for each in folder.iterdir()] == [(path, "old")]


def test_a_private_models_file_stays_private():
    user_catalogue.add("one", {"model": "a/b"})
    own_file().chmod(0o600)
    user_catalogue.add("two", {"model": "a/c"})
    assert own_file().stat().st_mode & 0o777 == 0o600
