import keyring
import pytest
from typer.testing import CliRunner

from tests.inference.fake_server import KEY, serving
from wolfdesk.cli.models import app
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.servers import keys


@pytest.fixture(autouse=True)
def fake(monkeypatch):
    with serving(monkeypatch) as fake:
        yield fake


def run(*arguments, typed=None):
    return CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False).output


def test_a_server_is_added_and_listed_without_being_asked_anything(fake):
    run("add", "qwen2.5:72b", "--backend", "Ollama")
    run(
        "add",
        "/srv/a.gguf",
        "--backend",
        "openai",
        "--base-url",
        f"{fake.url}/token/v1",
        "--api-key-env",
        "K",
    )
    ollama, served = map(Catalogue.load().find, ("qwen2.5-72b-ollama", "a.gguf"))
    assert (ollama.backend, ollama.model) == ("ollama", "qwen2.5:72b")
    assert (served.model, served.folder, served.api_key_env) == ("/srv/a.gguf", None, "K")
    assert run("list").split()[-5:] == ["openai", "server", "/srv/a.gguf", "at", fake.url]
    assert not fake.headers


def test_a_key_is_kept_unseen_until_the_last_entry_for_its_server_goes(fake, home):
    for name in ("one", "two"):
        run("add", name, "--backend", "ollama", "--base-url", fake.url)
    assert KEY not in run("key", "One", typed=f"{KEY}\r\n") + (home / "models.toml").read_text()
    run("remove", "one")
    assert keys.find(Catalogue.load().find("two")).secret == KEY
    run("remove", "two")
    assert not keyring.get_keyring().kept


def test_a_key_can_be_deleted(fake):
    run("add", "one", "--backend", "ollama", "--base-url", fake.url)
    run("key", "one", typed=KEY)
    assert "Deleted" in run("key", "one", "--delete")
    assert "No key" in run("key", "one", "--delete")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "x", "--backend", "openai"], "give an address"),
        (["add", "x", "--base-url", "http://localhost"], "Add --backend"),
        (["add", "x", "--backend", "ollama", "--api-key-env", KEY], "not the key"),
        (["key", KEY], "No server has that name. Choose from one"),
        (["pull", "one"], "is on a server"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(home, arguments, message):
    run("add", "one", "--backend", "ollama")
    before = (home / "models.toml").read_text()
    with pytest.raises(WolfdeskError, match=message) as caught:
        run(*arguments)
    assert KEY not in str(caught.value)
    assert (home / "models.toml").read_text() == before
