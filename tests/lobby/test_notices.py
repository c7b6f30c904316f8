"""Games in which talk is left out or a setting is not applied, and what the user is told of them."""

import io
from contextlib import closing
from dataclasses import replace

import pytest

from tests.inference.fake_server import Refuses, Says
from tests.lobby import test_servers
from tests.lobby.test_servers import SETUP, cue, obliging
from tests.tables import memory_library
from wolfdesk.cli.game_printer import GamePrinter
from wolfdesk.cli.summary import in_words, summary
from wolfdesk.game.events import PUBLIC, Speech
from wolfdesk.game.holder import Memory
from wolfdesk.game.notes import Folded, Mend, Mended, ModelSetting, Unapplied
from wolfdesk.inference.servers.tokens import at_most
from wolfdesk.library.exports.settings_summary import settings_summary
from wolfdesk.library.exports.transcript import Transcript
from wolfdesk.lobby import Lobby
from wolfdesk.table import Shown

served = test_servers.fake
LONG = replace(SETUP, village="standard", language="ja", rounds=3, seats={1: "mine", 2: "mine"})
LINE = "おはようございます。"


def tokens(body):
    return round(0.45 * at_most(cue(body)))


def counted(body):
    return replace(obliging(body, LINE), prompt=tokens(body))


@pytest.fixture
def fake(served):
    served.answer = counted
    return served


async def play(setup):
    with closing(Lobby(memory_library())) as lobby:
        table = await lobby.start(setup)
        await table.run()
        return lobby.library.load(table.game)


def of_kind(view, kind):
    return [note for note in view.notes if isinstance(note, kind)]


def printed(view):
    GamePrinter(stream := io.StringIO()).receive(Shown(view))
    return stream.getvalue()


def exported_settings(view):
    return dict(next(panel for panel in settings_summary(Transcript(view)) if panel.title == "mine").facts)


def lm_studio(fake, context):
    fake.models = [{"id": "wolf", "owned_by": "organization_owner"}]
    fake.pages = {"/api/v0/models": {"data": [{"id": "wolf", "loaded_context_length": context}]}}


async def test_no_talk_is_left_out_on_a_guess_at_the_context(fake):
    fake.models = [{"id": "wolf", "owned_by": "organization_owner"}]
    record = await play(LONG)
    first = next(event.text for event in record.events if isinstance(event, Speech) and event.speaker > 2)
    assert at_most(cue(fake.bodies[-1])) > 4096
    assert first in cue(fake.bodies[-1])
    assert not of_kind(record, Folded)
    assert exported_settings(record)["コンテキスト長"].startswith("不明")


async def test_talk_that_is_left_out_is_recorded_and_told_to_the_all_seeing_view_alone(fake):
    lm_studio(fake, 2600)
    record = await play(LONG)
    folded = of_kind(record, Folded)
    told = f"{record.header.name(folded[0].seat)}のプロンプトから古い発言を{folded[0].lines}件省いています"
    assert printed(record).count(told) == 1
    lines = [line for day in Transcript(record).days for section in day.sections for line in section.lines]
    assert sum(told in aside.text for line in lines for aside in line.asides) == 1
    assert f"{len(folded)}回省略" in exported_settings(record)["記憶"]
    assert f"（{len(folded)}回）" in in_words(summary(1, record, 0))
    # How much a seat has to leave out depends on the whispers that it has heard.
    assert not any(of_kind(record.seen_by(viewer), Folded) for viewer in (PUBLIC, 1, 3))


async def test_what_the_memory_setting_leaves_out_is_no_notice(fake):
    assert not of_kind(await play(replace(LONG, rounds=1, memory=Memory.DIGEST)), Folded)


async def test_a_model_that_cannot_stop_reasoning_plays_in_a_small_context(fake):
    def reasoning(body):
        if min(body["max_tokens"], 4096 - tokens(body)) < 1500:
            return Says("", "Hm.", "length", prompt=tokens(body), generated=body["max_tokens"])
        return replace(counted(body), reasoning="Hm.", generated=1500)

    lm_studio(fake, 4096)
    fake.answer = reasoning
    record = await play(LONG)
    assert record.board.winner
    assert LINE in {event.text for event in record.events if isinstance(event, Speech)}
    assert {note.settings for note in of_kind(record, Unapplied)} == {(ModelSetting.THINKING,)}


async def test_reasoning_with_only_a_closing_tag_is_never_spoken(fake):
    def reasoning(body):
        text = "Bob seems honest to me so far. " * 90 + "</think>" + obliging(body).text
        most = 4 * body["max_tokens"]
        return Says(text[:most], finish="length" if len(text) > most else "stop")

    fake.answer = lambda body: obliging(body) if "response_format" in body else reasoning(body)
    record = await play(SETUP)
    assert [e.text for e in record.events if isinstance(e, Speech) and e.speaker == 1] == [
        "Good morning, all."
    ]
    assert Mend.PHRASEBOOK not in {note.how for note in of_kind(record, Mended)}


async def test_a_setting_refused_in_the_middle_of_a_game_is_recorded_and_told_once(fake):
    def answer(body):
        has_begun = sum("Cast your vote" in cue(each) for each in fake.bodies)
        return (
            Refuses(400, "Unsupported: temperature")
            if has_begun and "temperature" in body
            else obliging(body)
        )

    fake.answer = answer
    record = await play(replace(SETUP, seats={1: "mine", 2: "mine"}))
    notes, told = of_kind(record, Unapplied), "The server of mine refused temperature"
    assert {(note.seat, note.settings) for note in notes} == {
        (seat, (ModelSetting.TEMPERATURE,)) for seat in (1, 2)
    }
    assert not any(isinstance(record.events[note.anchor], Speech) for note in notes)
    assert printed(record).count(told) == in_words(summary(1, record, 0)).count(told) == 1
    settings = exported_settings(record)
    assert settings["Temperature"] == "the server's own from day 1 (0.7 was refused)"
    assert settings["Top-p"] == "0.95"
    # Where seats differ, a seat's model may tell its side.
    assert not any(told in printed(record.seen_by(viewer)) for viewer in (PUBLIC, 3))
