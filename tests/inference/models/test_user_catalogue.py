import re

import pytest

from wolfdesk.inference.models import user_catalogue
from wolfdesk.inference.models.catalogue import Catalogue, own_file

LAYOUTS = {
    "headings": '# one\n[models.mine]\n# two\nmodel = "a/b"\nlanguages = [\n"ja",\n]\n\n# three\n'
    '[models.other]  # four\nmodel = "c/d"  # five\n# six\n',
    "last": '[Models.other]\nmodel = "c/d"\n\n# one\n[models."ＭＩＮＥ"]\n# two\nmodel = "a/b"\n# three',
    "inline": '[models]  # one\n# two\nmine = { model = "a/b" }\n# three\nother = { model = "c/d" }\n',
    "dotted keys": '[models]\n# one\nmine.model = "a/b"\n# two\nother.model = "c/d"\nmine.rounds = 2\n',
    "dotted from the top": '# one\nmodels.mine.model = "a/b"\n# two\nmodels.other.model = "c/d"\n',
    "one line": '# one\nmodels = { mine = { model = "a/b" }, other = { model = "c/d" } }  # two\n',
    "split": '[models.other]\nmodel = "c/d"\n# one\n[MODELS.mine]\nmodel = "a/b"\n# two\n'
    "[models.ezo-9b]\nrounds = 2\n",
}


def write(text, encoding="utf-8"):
    own_file().parent.mkdir(exist_ok=True)
    own_file().write_bytes(text.encode(encoding))


def comments():
    return re.findall(r"# \w+", own_file().read_text())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_comments_outlast_adding_and_removing_in_any_layout(layout):
    write(LAYOUTS[layout])
    before = comments()
    user_catalogue.add("new-3.5b", {"model": "e/f", "languages": ("ja",)})
    user_catalogue.remove("mine")
    assert (Catalogue.load().own, comments()) == ({"other", "new-3.5b"}, before)
    user_catalogue.remove("new-3.5b")
    assert (Catalogue.load().own, comments()) == ({"other"}, before)


@pytest.mark.parametrize(("gone", "left"), [("qwen3", "qwen3.5"), ("qwen3.5", "qwen3")])
def test_an_entry_whose_table_holds_another_is_removed_alone(gone, left):
    write('[models.qwen3]\nmodel = "a/b"\n# newer\n[models.qwen3.5]\nmodel = "c/d"\n')
    user_catalogue.remove(gone)
    assert (Catalogue.load().own, comments()) == ({left}, ["# newer"])


def test_a_bom_and_windows_line_endings_are_kept():
    write(text := '# 私のモデル\r\n[models.mine]\r\nmodel = "a/b"\r\n', "utf-8-sig")
    user_catalogue.add("new", {"model": "e/f"})
    assert own_file().read_bytes() == f'{text}\r\n[models.new]\r\nmodel = "e/f"\r\n'.encode("utf-8-sig")
