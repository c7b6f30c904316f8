import logging
import pickle
import traceback

import keyring
import pytest
from keyring.backends import fail, null

from tests.inference.fake_server import KEY, Refuses, Says, listening
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.servers import keys

SPEECH = Generation(Prompt("", "", "Speak.", "seat"), Sampling(), 5, 50)


@pytest.fixture(autouse=True)
def variable(monkeypatch):
    monkeypatch.setenv("MY_KEY", f" {KEY}\n")


def sent(fake):
    return {headers.get("authorization") for headers in fake.headers}


async def test_the_named_variable_comes_before_the_keychain(fake, api):
    keys.store_for(fake.base_url(api), "from-the-keychain")
    await fake.connect(api, api_key_env="MY_KEY")
    assert sent(fake) == {f"Bearer {KEY}"}
    fake.headers.clear()
    await fake.connect(api)
    assert sent(fake) == {"Bearer from-the-keychain"}


def test_a_stored_key_does_not_follow_an_entry_to_another_address(fake):
    keys.store_for(fake.base_url("openai"), KEY)
    assert keys.find(fake.entry("openai", name="other")).secret == KEY
    assert keys.find(fake.entry("openai", base_url=f"{fake.url}/elsewhere")).secret == ""


@pytest.mark.parametrize("keychain", [fail.Keyring, null.Keyring])
def test_with_no_keychain_a_key_cannot_be_stored_and_none_is_needed(fake, keychain):
    keyring.set_keyring(keychain())
    with pytest.raises(WolfdeskError, match=r"keychain is missing.*api_key_env"):
        keys.store_for(fake.base_url("openai"), KEY)
    assert keys.find(fake.entry("openai")).secret == ""


@pytest.mark.parametrize(("name", "is_shown"), [("UNSET_KEY", True), ("gsk_4fT9zQ2xW8mB", False)])
def test_an_unset_variable_is_named_unless_it_could_be_the_key(fake, name, is_shown):
    with pytest.raises(WolfdeskError, match="is not set") as caught:
        keys.find(fake.entry("openai", api_key_env=name))
    assert (name in str(caught.value)) == is_shown


def test_a_key_that_no_header_could_carry_is_refused_unseen(fake, monkeypatch):
    monkeypatch.setenv("MY_KEY", f"{KEY}\nmore")
    with pytest.raises(WolfdeskError, match=r"^A key is one word[^0-9]*$"):
        keys.find(fake.entry("openai", api_key_env="MY_KEY"))


async def test_no_ambient_setting_reaches_or_diverts_a_request(fake, api, monkeypatch):
    with listening() as elsewhere:
        for name in (
            "OPENAI_API_KEY",
            "OPENAI_ADMIN_KEY",
            "OPENAI_ORG_ID",
            "OPENAI_PROJECT_ID",
            "OLLAMA_API_KEY",
        ):
            monkeypatch.setenv(name, "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: ambient\nAuthorization: Bearer ambient")
        for name in ("OPENAI_BASE_URL", "OLLAMA_HOST", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        await fake.connect(api)
    assert not elsewhere.headers
    names = {name for headers in fake.headers for name in headers}
    assert names == {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


async def test_a_redirect_is_not_followed(fake, api):
    with listening() as elsewhere:
        fake.script = [Refuses(307, headers={"location": f"{elsewhere.url}/api/chat"})]
        with pytest.raises(WolfdeskError, match="redirects"):
            await fake.connect(api, api_key_env="MY_KEY")
    assert not elsewhere.headers


@pytest.mark.parametrize("status", [401, 402, 500])
async def test_a_key_that_a_server_echoes_reaches_no_error_or_log(fake, api, status, caplog):
    caplog.set_level(logging.DEBUG)
    escaped = KEY.replace("/", "%2F")
    fake.answer = lambda body: Refuses(status, f"{'x ' * 140}Bearer {KEY}, or {escaped} or {KEY[:14]}...")
    with pytest.raises(WolfdeskError) as caught:
        await fake.connect(api, api_key_env="MY_KEY")
    everything = "".join(traceback.format_exception(caught.value)) + caplog.text
    everything += worded(caught.value, "ja") + repr(pickle.dumps(caught.value))
    assert not any(KEY[start : start + 6] in everything for start in range(len(KEY) - 5))


async def test_a_key_in_a_servers_list_of_models_reaches_no_field(fake):
    fake.models = [{"id": "fox"}, {"id": KEY}]
    with pytest.raises(WolfdeskError, match=r"its models are fox, \[key\]") as caught:
        await fake.connect("openai", api_key_env="MY_KEY")
    assert KEY[:8].encode() not in pickle.dumps(caught.value)


async def test_a_key_in_a_reply_is_never_shown_even_in_part(fake):
    backend, shown = await fake.connect("openai", api_key_env="MY_KEY"), []
    fake.script = [Says(f"Bad key {KEY}, it says")]
    assert (await backend.generate(SPEECH, shown.append)).text == shown[-1] == "Bad key [key], it says"
    assert all(shown[-1].startswith(text) for text in shown)
