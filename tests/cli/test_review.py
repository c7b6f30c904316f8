import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.review.plots import ANN, MADMAN, SEER, index_of, load_a_listener, plotted, with_person
from wolfdesk.game import events as ev
from wolfdesk.game.notes import Draft, Prompted, Reads, Thought
from wolfdesk.library.store import Library


def saved(game):
    with Library() as library:
        library.create(game)
    return game


def test_json_gives_each_turning_point_a_day_an_event_and_a_text(wolfdesk):
    game = saved(with_person(plotted(votes={1: SEER}), ANN))
    status, out, _ = wolfdesk("review", "last", "--json")
    review = json.loads(out)
    first = review["turning_points"][0]
    assert (status, first["day"], first["event"]) == (0, 1, index_of(game, ev.Executed) + 1)
    assert "the real seer" in first["text"]
    assert review["record"] == [{"role": "villager", "won": 1, "games": 1}]


def test_the_printed_event_branches_before_the_vote(wolfdesk):
    game = saved(with_person(plotted(votes={1: SEER}), ANN))
    at = re.search(r"--at (\d+)", wolfdesk("review", "1")[1])[1]
    assert wolfdesk("branch", "1", "--at", at, "--model", "random")[0] == 0
    with Library() as library:
        branch, vote = library.load(2), index_of(game, ev.Vote)
    assert branch.events[:vote] == game.events[:vote]
    assert branch.board.ballots[0] != game.board.ballots[0]


def test_a_speech_cannot_drive_the_terminal(wolfdesk):
    game = plotted({(1, MADMAN): ["COMINGOUT Agent[04] SEER"]})
    events = (replace(e, text="\x1b[2J\n== Votes") if isinstance(e, ev.Speech) else e for e in game.events)
    saved(replace(game, events=tuple(events)))
    assert "  > \ufffd[2J == Votes\n" in wolfdesk("review", "last")[1]


def test_a_listener_adds_the_speeches_that_moved_it(wolfdesk, monkeypatch):
    load_a_listener(monkeypatch)
    game = plotted()
    planted = index_of(game, ev.Speech, speaker=SEER)
    saved(
        replace(
            game,
            events=tuple(
                replace(e, text="Eve is lying.") if i == planted else e for i, e in enumerate(game.events)
            ),
        )
    )
    review = json.loads(wolfdesk("review", "1", "--listener", "qwen3-4b", "--json")[1])
    assert [each["event"] for each in review["speeches"]] == [planted + 1]
    assert (
        "points towards the werewolves (mean of 5 seats)"
        in wolfdesk("review", "1", "--listener", "qwen3-4b")[1]
    )


@pytest.mark.parametrize("command", [["review", "1"], ["export", "1", "--format", "article", "-o", "a.md"]])
def test_a_living_person_is_refused(wolfdesk, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    saved(with_person(plotted(), ANN).after(40))
    status, out, err = wolfdesk(*command)
    assert (status, out, "still playing" in err) == (2, "", True)
    assert not (tmp_path / "images").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--format", "article"], "-o article.md"),
        (["--format", "ＡＲＴＩＣＬＥ", "--view", "public", "-o", "a.md"], "Leave out --view"),
        (["--format", "article", "--days", "1", "-o", "a.md"], "Leave out --view"),
        (["--transcript"], "transcripts already"),
    ],
)
def test_options_that_do_not_fit_are_refused(wolfdesk, options, cause):
    saved(plotted())
    status, _, err = wolfdesk("export", "1", *options)
    assert (status, cause in err) == (2, True)


@pytest.mark.parametrize("format_", ["md", "zenn", "html", "csv", "jsonl"])
def test_every_format_can_leave_out_the_thoughts(wolfdesk, format_):
    game = plotted()
    at = {"anchor": index_of(game, ev.Speech, speaker=SEER)}
    notes = Thought(SEER, "hush", **at), Reads(SEER, ("", "hush", *[""] * 7), **at)
    saved(replace(game, notes=(*notes, Draft(SEER, "hush", (), **at), Prompted(SEER, "hush", "hush", **at))))
    assert "hush" in wolfdesk("export", "1", "--format", format_)[1]
    _, out, _ = wolfdesk("export", "1", "--format", format_, "--no-thoughts")
    assert "Line 1 of 1" in out
    assert "hush" not in out


@pytest.mark.parametrize(
    "command",
    [
        ["export", "1", "--format", "article"],
        ["bench", "compare", "--model", "logic", "--model", "random", "--deals", "2"],
    ],
)
def test_an_article_and_its_pictures_are_written_with_no_display(tmp_path, command):
    saved(plotted())
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    article = tmp_path / "post.md"
    subprocess.run([sys.executable, "-m", "wolfdesk", *command, "-o", article], env=bare, check=True)
    text = article.read_text(encoding="utf-8")
    pictures = [(tmp_path / link).read_bytes() for link in re.findall(r"\]\((images/.*)\)", text)]
    assert pictures
    assert all(each.startswith(b"\x89PNG") and len(each) > 5000 for each in pictures)
    assert "--listener" not in text
