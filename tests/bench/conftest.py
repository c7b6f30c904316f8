import pytest


@pytest.fixture
def village(tmp_path):
    """One ballot settles it, so a game is quick."""
    path = tmp_path / "trio.toml"
    path.write_text('tie = "lot"\n[roles]\nwerewolf = 1\nvillager = 2\n')
    return path
