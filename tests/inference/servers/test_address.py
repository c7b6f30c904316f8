import traceback

import pytest

from tests.inference.fake_server import KEY
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.servers.address import is_hosted


@pytest.fixture
def own(home):
    def load(lines):
        home.mkdir(exist_ok=True)
        (home / "models.toml").write_text(f'[models.mine]\nmodel = "Qwen/Qwen3-8B"\n{lines}\n')
        return Catalogue.load()

    return load


@pytest.mark.parametrize(
    ("backend", "typed", "meant"),
    [
        ("OpenAI", " ＨＴＴＰ：//Localhost:８０８０/v1/ ", "http://localhost:8080/v1"),
        ("openai", "https://example.test/api/v1/chat/completions", "https://example.test/api/v1"),
        ("ollama", "http://[::1]:11434/v1", "http://[::1]:11434"),
        ("ollama", "http://mac.local/ollama/api/chat", "http://mac.local/ollama"),
        ("ollama", "", "http://127.0.0.1:11434"),
    ],
)
def test_an_address_is_read_as_people_paste_it(own, backend, typed, meant):
    assert own(f'backend = "{backend}"\nbase_url = "{typed}"').find("mine").base_url == meant


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('backend = "openai"', "base_url: give an address"),
        ('backend = "openai"\nbase_url = "localhost:8080"', "starts with http"),
        (f'backend = "openai"\nbase_url = "http://host:{KEY}"', "starts with http"),
        ('base_url = "http://localhost"', 'Add backend = "openai"'),
        (f'backend = "openai"\nbase_url = "https://me:{KEY}@host/v1"', "no user, password or query"),
        (f'backend = "openai"\nbase_url = "https://host/v1?key={KEY}"', "no user, password or query"),
        (f'backend = "ollama"\nAPI-Key = "{KEY}"', "a key does not belong in this file"),
        (f'backend = "ollama"\npassword = "{KEY}"', "unknown key"),
        (f'backend = "ollama"\napi_key_env = "{KEY}"', "and not the key"),
        (f'backend = "ollama"\napi_key = {KEY}', "not valid TOML"),
    ],
)
def test_a_wrong_server_is_explained_without_repeating_a_key(own, lines, message):
    with pytest.raises(WolfdeskError, match=message) as caught:
        own(lines)
    assert KEY[8:12] not in "".join(traceback.format_exception(caught.value))


def test_a_hugging_face_id_never_stands_for_a_server_with_that_model(own):
    assert not own('backend = "ollama"').find("Qwen/Qwen3-8B").on_server


def test_only_https_to_another_machine_may_use_a_proxy():
    local = [
        "http://example.test",
        "https://localhost:1",
        "https://a.localhost.",
        "https://127.8.0.1",
        "https://[::1]",
    ]
    assert [url for url in (*local, "https://example.test/v1") if is_hosted(url)] == [
        "https://example.test/v1"
    ]
