import re
from dataclasses import replace

import pytest

from tests.games import played
from tests.tables import FAKE
from wolfdesk.cli.summary import in_words, summary
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Bot, Model
from wolfdesk.game.notes import Cost, Mend, Mended, Seated


def test_each_speech_and_action_is_counted_once_under_its_gravest_mark():
    record = played("aiwolf5")
    speeches = [index for index, event in enumerate(record.events) if isinstance(event, ev.Speech)]
    vote = next(index for index, event in enumerate(record.events) if isinstance(event, ev.Vote))
    notes = (
        *(Seated(seat, Model(FAKE) if seat > 1 else Bot("logic")) for seat in range(1, 6)),
        *(Mended(2, Mend.REPAIRED, anchor=index) for index in (*speeches[:3], vote)),
        Mended(2, Mend.PHRASEBOOK, anchor=speeches[0]),
        Cost(2, 900, 100, 30, 1),
        Cost(3, 1000, 50, 5, 1),
    )
    result = summary(1, replace(record, notes=notes), 0)
    by_models = sum(record.events[index].speaker > 1 for index in speeches)
    assert result["speeches"] == {"by_models": by_models, "repaired": 2, "phrasebook": 1}
    assert result["repaired_actions"] == 1
    assert result["tokens"] == {"prompt": 1900, "evaluated": 150, "generated": 35}


def test_every_figure_is_worded_in_either_language():
    result = summary(7, played("aiwolf5"), 12.4) | {
        "days": 2,
        "tokens": {"prompt": 1900, "evaluated": 150, "generated": 35},
        "speeches": {"by_models": 21, "repaired": 4, "phrasebook": 3},
        "repaired_actions": 6,
        "faults": {"echo": 5, "leak": 3},
    }
    for language in ("en", "ja"):
        lines = in_words(result | {"language": language}).strip().splitlines()
        figures = re.findall(r"\d+(?:[,.]\d+)?", "\n".join(lines))
        assert figures == [
            "7",
            "2",
            "12",
            "1,900",
            "150",
            "12.7",
            *["1"] * (language == "ja"),
            "35",
            "21",
            "4",
            "3",
            "8",
            "6",
            "7",
        ]
        assert {line.isascii() for line in lines} == {language == "en"}


@pytest.mark.parametrize(
    ("language", "ending"), [("en", "Game 1 ended on day"), ("ja", "日目に終わりました")]
)
def test_a_game_is_summed_up_in_its_own_language(wolfdesk, language, ending):
    code, out, _ = wolfdesk("play", "--model", "random", "--village", "aiwolf5", "--lang", language)
    assert (code, ending in out) == (0, True)


def test_a_file_that_cannot_be_imported_is_explained_in_the_systems_language(wolfdesk, monkeypatch, tmp_path):
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    (path := tmp_path / "game.jsonl").touch()
    code, _, error = wolfdesk("import", path)
    assert (code, error.startswith(f"{path} は空です。")) == (2, True)
