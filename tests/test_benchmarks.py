import importlib
import re
from pathlib import Path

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
