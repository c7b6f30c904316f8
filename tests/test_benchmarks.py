import importlib
import re
from pathlib import Path

from benchmarks import engine_race
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.models.catalogue import Entry

ROOT = Path(__file__).parents[1]
SCRIPTS = {path.stem: path.read_text(encoding="utf-8") for path in (ROOT / "benchmarks").glob("*.py")}


def test_every_script_imports():
    for name in SCRIPTS:
        assert importlib.import_module(f"benchmarks.{name}").__doc__


def test_every_script_is_named_in_the_docs_or_serves_one_that_is():
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    named = set(re.findall(r"python -m benchmarks\.(\w+)", docs))
    imports = " ".join(line for name in named for line in re.findall("from benchmarks.*", SCRIPTS[name]))
    assert SCRIPTS.keys() - named - set(re.findall(r"\w+", imports)) == set()


async def test_the_race_runs_every_row_that_a_gpu_would(as_on_gpu, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(engine_race, "ON_GPU", True)
    await engine_race.race("tiny", Entry(name="tiny", model=str(write_model(tmp_path / "tiny"))), repeats=1)
    out = capsys.readouterr().out
    assert [out.count(row) for row in ("reading speed", "writing speed", "host time /")] == [1, 6, 6]
