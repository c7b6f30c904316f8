"""Days, folds, bids and readouts."""

import re

import pytest

from tests.library.specimens import auction, saturated, specimen
from wolfdesk.errors import WolfdeskError
from wolfdesk.library import jsonl
from wolfdesk.library.exports import export, save
from wolfdesk.library.exports.days import Days

READABLE = ["md", "zenn", "html", "csv"]


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ("2", (2, 2)),
        ("0", (0, 0)),
        ("１〜３", (1, 3)),
        (" 1 - 3 ", (1, 3)),
        ("2-", (2, None)),
        ("-2", (0, 2)),
    ],
)
def test_days_are_read_as_people_type_them(typed, days):
    assert Days.parse(typed) == Days(*days)


@pytest.mark.parametrize("typed", ["", "-", "3-1", "1 2", "1,3", "two", "9" * 5000])
def test_other_days_are_refused_with_an_example(typed):
    with pytest.raises(WolfdeskError, match="Write 2, 1-3"):
        Days.parse(typed)


@pytest.mark.parametrize("format", READABLE)
def test_early_days_give_away_nothing_later_and_late_days_repeat_nothing_earlier(format):
    early, late = (export(specimen(), format, days=days).decode() for days in (Days(1, 1), Days(2)))
    for words in ("私が占い師です", "このあとも続きます"):
        assert (words in early, words in late) == (True, False)
    for words in ("2日目", "勝者は", "random"):
        assert (words in early, words in late) == (False, True)


def test_a_record_can_end_early_but_not_begin_late(tmp_path):
    save(specimen(), "jsonl", tmp_path / "game", days=Days(0, 1))
    assert jsonl.read(tmp_path / "game").events == specimen().events[:-5]
    with pytest.raises(WolfdeskError, match="begins with the deal"):
        export(specimen(), "jsonl", days=Days(2))
    with pytest.raises(WolfdeskError, match="up to 2"):
        export(specimen(), "md", days=Days(3))


def test_an_aiwolf_log_is_a_format_that_goes_by_its_extension_too():
    log = export(specimen(), "LOG", days=Days(0, 1)).decode()
    assert log == export(specimen(), "aiwolf", days=Days(1, 1)).decode()
    assert {line.split(",")[0] for line in log.splitlines()} == {"0", "1"}


def test_zenn_folds_the_talk_and_leaves_the_votes_and_deaths_in_sight():
    folded = export(specimen(), "zenn").decode()
    in_sight = re.sub(r"(?ms)^:::details .*?^:::$", "", folded)
    assert not re.search("私が占い師です|襲おう|シード|:::", in_sight)
    assert "| フランツ | 3 |" in in_sight
    assert "処刑" in in_sight

    def words(text):
        return re.sub(r"(?m)^(#+|:::details|:::)\s", "", text).split()

    assert words(folded) == words(export(specimen(), "md").decode())


def test_nobodys_text_opens_or_closes_a_fold():
    def fences(text):
        return re.findall(r"(?m)^[>\s]*:::.*", export(saturated(text), "zenn").decode())

    assert fences(":::\n:::details x\n :::") == fences("x")


@pytest.mark.parametrize("format", READABLE)
def test_bids_readouts_and_prompts_add_no_clutter(format):
    text = export(auction(), format).decode()
    assert "Bob 90%, Dee 6%, Cy 4%" in text
    assert re.search(r"Speaking order\W+(dt><dd>)?by bid", text)
    assert not re.search("for the floor|You are Ann", text)
    assert re.findall(r"bid \d of 3", text) == ([] if format == "csv" else ["bid 3 of 3"])
    assert ("Bob 50%" in text) == (format == "csv")
    assert not re.search(r"bid \d|Bob \d+%", export(auction(), format, 2).decode())
