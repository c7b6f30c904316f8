import pytest

from benchmarks import speed_servers
from tests.inference.fake_metal import WORKING_SET, record_wired_limits
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.checks.cache_consistency import compare
from wolfdesk.inference.models.quantizing import quantize


@pytest.fixture
def limits(monkeypatch, home):
    home.mkdir(exist_ok=True)
    return record_wired_limits(monkeypatch)


async def test_by_default_no_way_of_running_a_model_sets_a_wired_limit(limits, pool, load, tmp_path):
    backend = await load()
    await compare(pool, backend, 16)
    await backend.generate_plainly(Generation(Prompt("", "", "Hi", ""), Sampling(), 0, 2))
    (target := tmp_path / "quantized").mkdir()
    await backend.thread.run(lambda _: quantize(backend.folder, target, 4, lambda *_: None))
    await pool.load([], seats=0)
    assert limits == []


def test_the_mlx_lm_server_that_we_are_timed_against_sets_no_wired_limit(limits, monkeypatch):
    from mlx_lm import server

    monkeypatch.setattr(server, "load", server.load)
    monkeypatch.setattr(server, "run", lambda *_, **__: None)
    monkeypatch.setattr("sys.argv", ["server"])
    speed_servers._mlx_lm_server()
    assert limits == []


@pytest.mark.parametrize(("setting", "wired"), [("0", []), ("1", [WORKING_SET])])
async def test_the_environment_can_ask_for_wiring(limits, load, monkeypatch, setting, wired):
    monkeypatch.setenv("WOLFDESK_WIRED", setting)
    await load()
    assert limits == wired


async def test_models_toml_turns_wiring_on_and_off_at_the_next_load(limits, load, home):
    for text in ("\ufeffWired = true\r\n", "wired = true", "wired = false", ""):
        (home / "models.toml").write_text(text, encoding="utf-8")
        await load()
    assert limits == [WORKING_SET, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('wired = "false"', "true or false"), ("[models.qwen3-4b]\nwired = true", "top of the file")],
)
async def test_a_miswritten_choice_is_refused_and_wires_nothing(limits, load, home, text, cause):
    (home / "models.toml").write_text(text)
    with pytest.raises(WolfdeskError, match=cause):
        await load()
    assert limits == []
