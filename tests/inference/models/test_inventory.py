import shlex

import pytest

from tests.inference.on_disk import write_files, write_gguf
from wolfdesk.inference import machine
from wolfdesk.inference.machine import MemoryFit
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.models.folder import GgufError
from wolfdesk.inference.models.inventory import status_of, survey


@pytest.fixture
def computer(monkeypatch, hub):
    def have(gibibytes, mac=True):
        monkeypatch.setattr(machine, "memory", lambda: gibibytes * 2**30)
        monkeypatch.setattr(machine, "has_apple_gpu", lambda: mac)
        monkeypatch.setattr(machine, "working_set", lambda: 0)

    return have


@pytest.mark.parametrize(("gibibytes", "mac"), [(4, False), *((n, True) for n in (8, 16, 24, 32, 36, 128))])
def test_the_recommended_model_always_fits(computer, gibibytes, mac):
    computer(gibibytes, mac)
    found = survey()
    assert [s.fit for s in found.statuses if s.entry.name == found.recommended] == [MemoryFit.FITS]


def test_a_model_smaller_than_the_memory_may_still_be_too_large_for_metal(computer):
    computer(16)
    fits = [status_of(Entry(name="m", model="a/b-4bit", gigabytes=size)).fit for size in (9, 11, 15)]
    assert fits == [MemoryFit.FITS, MemoryFit.TIGHT, MemoryFit.TOO_LARGE]


def test_metals_own_figure_replaces_the_estimate(computer, monkeypatch):
    computer(16)
    monkeypatch.setattr(machine, "working_set", lambda: 15_000_000_000)
    assert machine.memory_figures() == {"installed": "16 GB", "budget": "15.0 GB"}
    assert status_of(Entry(name="m", model="a/b-4bit", gigabytes=11)).fit is MemoryFit.FITS


@pytest.mark.parametrize(
    ("mac", "quantized", "memory"), [(True, False, 1000), (False, False, 2000), (False, True, 1000)]
)
def test_only_a_cpu_doubles_unquantized_weights(computer, tmp_path, mac, quantized, memory):
    computer(16, mac)
    stock = status_of(Entry(name="m", model=str(write_files(tmp_path / "m", quantized=quantized))))
    assert (stock.memory, stock.convertible) == (memory, not quantized)


def test_the_articles_model_is_offered_for_conversion_and_mlx_builds_are_not(hub):
    offered = {stock.entry.name for stock in survey().statuses if stock.convertible}
    assert offered == {"ezo-9b", "smollm2-1.7b", "smollm2-135m", "smollm2-360m"}


@pytest.mark.parametrize(
    ("name", "by_folder"), [("it's mine.GGUF", False), ("sha256-ab", False), ("a.gguf", True)]
)
def test_a_gguf_file_gets_the_command_that_serves_it(tmp_path, name, by_folder):
    file = write_gguf(tmp_path / "here" / name)
    with pytest.raises(GgufError, match="--backend openai") as raised:
        Catalogue.load().find(str(file.parent if by_folder else file))
    assert shlex.split(raised.value.command)[:3] == ["llama-server", "-m", str(file)]


@pytest.mark.parametrize(
    "typed",
    ["me/wolf-GGUF:Q4_K_M", "me/wolf-GGUF/resolve/main/wolf.gguf?download=true", "ｍｅ/wolf-GGUF:Q8_0"],
)
def test_a_gguf_on_the_hub_gets_the_command_that_serves_it(typed):
    with pytest.raises(GgufError, match="llama-server -hf me/wolf-GGUF "):
        Catalogue.load().find(typed)
