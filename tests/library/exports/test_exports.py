"""What holds for every format."""

import errno
import os
import stat
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import SHIPPED, played
from tests.library.specimens import LARGE, SMALL, cut, saturated, specimen, with_notes
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Bot, Model
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended, Thought
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.library.codec import EVENTS
from wolfdesk.library.exports import FORMATS, export, save

READABLE = ["md", "html", "csv"]
IN_THE_OPEN = (
    ev.GameBegan | ev.PhaseBegan | ev.Speech | ev.Vote | ev.Tied | ev.Executed | ev.NobodyExecuted
) | (ev.RoleRevealed | ev.Killed | ev.NobodyDied | ev.GameEnded)


def known_to(viewer, event):
    """From the rules of the game, not from the audiences under test."""
    insiders = event.pack if hasattr(event, "pack") else [getattr(event, "seat", None)]
    return isinstance(event, IN_THE_OPEN) or viewer in insiders


def dressed(record, viewer, chance):
    """The record, with everything that the viewer cannot know drawn afresh."""
    others = [seat for seat in record.header.seats if seat != viewer]
    events = []
    for event in record.events:
        if known_to(viewer, event):
            events.append(event)
            continue
        secrets = {
            "role": chance.choice(list(Role)),
            "target": chance.choice(others),
            "species": chance.choice(list(Species)),
            "pack": tuple(chance.sample(others, 2)),
            "text": str(chance.random()),
        }
        altered = replace(event, **{key: secret for key, secret in secrets.items() if hasattr(event, key)})
        events += [altered] * chance.randint(0, 2)

    own = Model(SMALL)
    header = replace(record.header, seed=chance.getrandbits(32))
    notes = with_notes(
        View(header, tuple(events[:1])),
        lambda seat: (
            own if seat == viewer else chance.choice([Bot(f"bot {seat}"), Model(LARGE, prompts=str(seat))])
        ),
    ).notes
    for anchor in chance.sample(range(len(events)), len(events) // 2):
        seat, text = chance.choice(record.header.seats), str(chance.random())
        notes += (
            Thought(chance.choice(others), text, anchor=anchor),
            Draft(seat, text, (chance.choice(list(Fault)),), anchor=anchor),
            Mended(seat, chance.choice(list(Mend)), anchor=anchor),
            Cost(seat, 1, 1, 1, chance.random(), anchor=anchor),
        )
    return View(header, tuple(events), notes)


@given(st.sampled_from(sorted(SHIPPED)), st.sampled_from(["ja", "en"]), st.randoms(use_true_random=True))
def test_a_fact_that_a_viewer_cannot_know_never_changes_their_bytes(village, language, chance):
    record = played(village, chance.getrandbits(32), language)
    record = cut(record, chance.choice([len(record.events), chance.randint(1, len(record.events))]))
    viewer = chance.choice(["public", chance.choice(record.header.seats)])
    one, another = dressed(record, viewer, chance), dressed(record, viewer, chance)
    for format in FORMATS:
        assert export(one.seen_by(viewer), format) == export(another.seen_by(viewer), format)
    assert export(one, "md") != export(another, "md")


SECRETS = [
    *("先に名乗っておきたい。", "口数が少ない。", "僕は人狼です。", "解説：信頼を得る。", "アリスを襲おう。"),
    *("12345678901234567890123", "acme/big-27b-4bit", "0a1b2c3", "4-bit", "0.95", "1.05", "float16", "coach"),
]


@pytest.mark.parametrize("format", FORMATS)
def test_the_all_seeing_view_has_the_thoughts_drafts_seed_and_models_and_the_public_view_has_none(format):
    everything, public = (export(specimen().seen_by(viewer), format).decode() for viewer in ("all", "public"))
    assert [secret for secret in SECRETS if secret not in everything] == []
    assert [secret for secret in SECRETS if secret in public.split("</symbol>")[-1]] == []
    assert "雪に閉ざされた宿" in public


@pytest.mark.parametrize("format", FORMATS)
def test_a_seat_sees_its_own_thoughts_and_not_its_drafts(format):
    text = export(specimen().seen_by(1), format).decode()
    assert "先に名乗っておきたい。" in text
    assert "解説：信頼を得る。" not in text


@pytest.mark.parametrize("format", READABLE)
def test_a_game_stopped_at_any_point_exports_as_unfinished(format):
    record = specimen()
    for length in range(len(record.events) + 1):
        text = export(cut(record, length), format).decode()
        assert ("まだ終わっていません" in text) == (length < len(record.events))


@pytest.mark.parametrize("format", FORMATS)
def test_no_export_can_drive_a_terminal_or_reorder_text(format):
    text = export(saturated("a\x1b[2J\x07\x9b\0\x08\u202e\ud800b"), format).decode()
    assert not set(text) & set("\x1b\x07\x9b\0\x08\u202e")


def test_both_languages_have_the_same_words_and_one_for_each_kind_of_line():
    def keys(language):
        words = {key: value for key, value in phrases(language, "export").items() if key != "role_aliases"}
        return {key: isinstance(value, dict) and set(value) for key, value in words.items()}

    assert keys("ja") == keys("en")
    assert keys("en")["kind"] >= set(EVENTS) - {"phase_began", "game_ended"}


def test_an_unknown_format_lists_the_formats():
    with pytest.raises(WolfdeskError, match="md, html, jsonl, csv"):
        export(specimen(), "pdf")


def test_saving_over_a_file_keeps_its_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.md", tmp_path / "link.md"
    real.touch(0o600)
    link.symlink_to(real)
    save(specimen(), "md", link)
    assert real.read_bytes() == export(specimen(), "md")
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    assert set(tmp_path.iterdir()) == {real, link}


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    (tmp_path / "game.md").write_text("old")
    with pytest.raises(WolfdeskError, match="No space left"):
        save(specimen(), "md", tmp_path / "game.md")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"game.md": "old"}


@pytest.mark.parametrize(
    "name", ["missing/game.md", ".", "x" * 300], ids=["no folder", "a folder", "too long"]
)
def test_a_place_that_cannot_be_written_gets_a_message(tmp_path, name):
    with pytest.raises(WolfdeskError, match="Cannot write"):
        save(specimen(), "md", tmp_path / name)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(cut(specimen(), 1), "md", tmp_path / "pipe")
        assert reader.read() == export(cut(specimen(), 1), "md")
