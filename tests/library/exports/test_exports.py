"""What holds for every format."""

import errno
import os
import stat
from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import ONE_NIGHT, SHIPPED, played
from tests.library.specimens import LARGE, SMALL, cut, saturated, specimen, theft, truce, with_notes
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Bot, Model, ModelUsed
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended, Thought
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.language.phrases import phrases
from wolfdesk.library.codec import EVENTS
from wolfdesk.library.exports import FORMATS, export, save

ANNOUNCED = ONE_NIGHT["one-night"].model_copy(update={"announce": True})
READABLE = ["md", "html", "csv"]
IN_THE_OPEN = (
    ev.GameBegan | ev.PhaseBegan | ev.Speech | ev.Vote | ev.Tied | ev.Executed | ev.NobodyExecuted
) | (ev.RoleRevealed | ev.Killed | ev.NobodyDied | ev.GameEnded)
IN_THE_OPEN |= ev.CombinationAnnounced | ev.PeaceVote | ev.Shot
IN_THE_OPEN |= ev.TookAim | ev.HeldFire | ev.TakenAlong | ev.SheriffVote | ev.SheriffElected | ev.HeirNamed


def known_to(viewer, event):
    """From the rules of the game, not from the audiences under test."""
    insiders = [event.seat] if hasattr(event, "seat") else getattr(event, "pack", getattr(event, "seats", ()))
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
            "cards": tuple(chance.choices(list(Role), k=chance.randint(2, 3))),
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


@pytest.mark.parametrize("villages", [list(SHIPPED.values()), [*ONE_NIGHT.values(), ANNOUNCED]])
@given(st.sampled_from(["ja", "en"]), st.randoms(use_true_random=True))
def test_a_fact_that_a_viewer_cannot_know_never_changes_their_bytes(villages, language, chance):
    record = played(chance.choice(villages), chance.getrandbits(32), language)
    record = cut(record, chance.choice([len(record.events), chance.randint(1, len(record.events))]))
    viewer = chance.choice(["public", chance.choice(record.header.seats)])
    one, another = dressed(record, viewer, chance), dressed(record, viewer, chance)
    for format in FORMATS:
        assert export(one, format, viewer) == export(another, format, viewer)
    assert export(one, "md") != export(another, "md")


@pytest.mark.parametrize("role", sorted(ONE_NIGHT["one-night"].roles))
def test_a_seat_cannot_tell_the_combination_the_centre_or_a_swap_of_its_own_card(role):
    """Whole games by the rules, stopped before the verdict. Only seat 1's card, and seat 2's, stay put."""
    spare = list(ONE_NIGHT["one-night"].cards)
    spare.remove(role)
    spare.remove(Role.VILLAGER)

    def answer(seed, request):
        if isinstance(request, Speak):
            return Words("Hello.")
        return 1 if request.seat > 2 else 3 - request.seat

    games = []
    for turn in range(len(spare)):
        record = played("one-night", deal=[role, Role.VILLAGER, *spare[turn:], *spare[:turn]], answer=answer)
        games.append(cut(record, record.events.index(ev.Executed(1, 1))))
    assert role is Role.THIEF or {game.board.cards[1] for game in games} == {role, Role.THIEF}
    for format in FORMATS:
        assert len({export(game, format, 1) for game in games}) == 1
    assert len({export(game, "md") for game in games}) == len(games)


@pytest.mark.parametrize("format", FORMATS)
def test_every_view_gives_folders_by_their_names_alone(format):
    own = replace(LARGE, source="/Users/kim/models/big")
    record = with_notes(
        played(), lambda _: Model(own, own, playbooks="/Users/kim/notes", prompts="/Users/kim/cues")
    )
    for viewer in ("all", "public", 1):
        text = export(record, format, viewer)
        assert b"kim" not in text.split(b"</symbol>")[-1]
        assert b"cues" in text


@pytest.mark.parametrize("format", READABLE)
@pytest.mark.parametrize(
    ("record", "viewer", "shown", "hidden"),
    [
        (theft, "all", ["Won by Ann, Cy, Dee, Eve.", "Dealt to the players", "a person"], ["No player held"]),
        (theft, "public", ["takes Bob along", "Dealt to the players"], ["Won by", "swaps"]),
        (truce, "all", ["No player held a werewolf card.", "Won by Ann, Bob, Dee, Eve."], ["Dealt to the"]),
        (truce, 4, ["In the box", "In the centre"], ["No player held", "Won by"]),
        (truce, "all", ["Always dealt", "85%", "ollama"], ["On a tie", "Last words"]),
        (specimen, "all", ["同票のとき", "勝者はボブ、デイヴィッド、フランツです。"], ["中央", "最終の役職"]),
    ],
)
def test_a_game_tells_its_cards_winners_and_own_options(format, record, viewer, shown, hidden):
    text = export(record(), format, viewer).decode()
    assert [words for words in (*shown, *hidden) if words in text] == shown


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
    assert keys("en")["kind"] >= set(EVENTS) - {"phase_began", "bid_made", "passed", "game_ended"}
    settings = {field.name for kind in (Model, ModelUsed) for field in fields(kind)} - {"speaker", "planner"}
    assert keys("en")["label"] >= settings | set(Village.model_fields)


@pytest.mark.parametrize(("alias", "format"), [("Markdown", "md"), ("HTM", "html")])
def test_a_format_goes_by_its_other_name(alias, format):
    assert export(specimen(), alias) == export(specimen(), format)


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
