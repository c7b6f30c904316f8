import pytest

MODELS = """default = "local"
[models.local]
model = "test/local"
gigabytes = 2
[models.served]
backend = "ollama"
model = "big"
"""


@pytest.fixture
def models(home):
    home.mkdir(exist_ok=True)
    (home / "models.toml").write_text(MODELS)
    return home / "models.toml"
