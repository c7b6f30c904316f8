import re
import shutil
import sys

import pytest

from wolfdesk.doctor import install_checks
from wolfdesk.inference.checks.mlx_info import FAMILIES
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.library import exports, jsonl

ARCHITECTURES = {
    "gemma-4": "gemma4",
    "gemma-2": "gemma2",
    r"Qwen3\.5-\d+B-A": "qwen3_5_moe",
    r"Qwen3\.5": "qwen3_5",
    "Qwen3-": "qwen3",
    r"Qwen2\.5": "qwen2",
    "SmolLM2": "llama",
}


def test_every_family_in_the_catalogue_is_looked_for():
    for entry in Catalogue.shipped().entries:
        families = (family for name, family in ARCHITECTURES.items() if re.search(name, entry.model))
        assert next(families, entry.model) in FAMILIES


@pytest.mark.parametrize(
    "lost",
    ["portraits/eve.svg", "phrases/ja/window/table.toml", "templates/report.css", "playbooks", "styles"],
)
async def test_a_missing_asset_is_named(found, tmp_path, monkeypatch, lost):
    monkeypatch.setattr(
        install_checks, "ASSETS", assets := shutil.copytree(install_checks.ASSETS, tmp_path / "assets")
    )
    await found("assets", "ok")
    (assets / lost).rename(tmp_path / "lost")
    assert lost in (await found("assets", "failed")).text


@pytest.mark.parametrize(
    ("check", "module"), [("architectures", "mlx_lm.models.qwen3_5_moe"), ("clients", "ollama")]
)
async def test_a_module_that_the_bundle_missed_is_named(found, monkeypatch, check, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert module.rpartition(".")[2] in (await found(check, "failed")).text


async def test_an_export_that_loses_events_fails(found, monkeypatch):
    monkeypatch.setitem(
        exports.RECORDS, "jsonl", lambda view: jsonl.write(exports.Days(0, 0).until_last(view))
    )
    assert "whole as jsonl" in (await found("game", "failed")).text
