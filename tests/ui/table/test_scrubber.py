"""Scrubbing through a replay, and drawing records that no game would write."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from tests.games import header_for, played
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.ui.table.talk.side_tabs import TABS

GAME = played("aiwolf5")


def test_the_scrubber_marks_each_day_and_goes_where_it_is_clicked(open_desk, qtbot, painted):
    desk = open_desk(size=(1440, 900))
    desk.replay(GAME)
    play, timeline = desk.window.play, desk.window.play.scrubber.timeline
    desk.until(lambda: timeline.marks)
    numbers = {str(number) for number, _ in enumerate(timeline.marks, 1)}
    assert set(painted(timeline)) == {f"Day {day}" for day in range(GAME.board.day + 1)} | numbers
    for day, beat in timeline.dawns:
        timeline.setValue(beat)
        desk.settle()
        assert play.table.view.events[-1] == ev.PhaseBegan(day, Phase.TALK)
    qtbot.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(timeline.width() // 4, 21))
    desk.settle()
    assert len(play.table.view.events) == pytest.approx(len(GAME.events) / 4, abs=2)


def test_scrubbing_back_leaves_nothing_that_was_learned_later(open_desk):
    claim = ev.Speech(1, 1, "Seer here.", (st.ComingOut(1, Role.SEER),))
    rival = ev.Speech(1, 2, "No, I am.", (st.ComingOut(2, Role.SEER),))
    events = (
        claim,
        rival,
        ev.Speech(1, 1, "I lied.", (st.Retract(Role.SEER),)),
        ev.RoleRevealed(1, 1, Role.MADMAN),
    )
    desk = open_desk()
    desk.replay(record := View(header_for("aiwolf5"), events, (), PUBLIC), at=2)
    page = desk.talk
    assert "Rival claims: Alice, Bob" in page
    for at in (3, 4):
        desk.replay(record, at=at)
        desk.window.play.scrubber.timeline.setValue(2)
        desk.settle()
        assert desk.talk == page


def strange_records():
    crowd = played(Village(name="crowd", roles={"werewolf": 3, "seer": 1, "villager": 11}, rounds=1))
    kept = (
        e for e in crowd.events if not isinstance(e, ev.RoleDealt | ev.Vote | ev.GameEnded | ev.GameBegan)
    )
    header = header_for("aiwolf5", None)
    wild = (st.Divined(1, Species.WEREWOLF), st.Identified(9, Species.HUMAN), st.ComingOut(1, Role.THIEF))
    return {
        "empty": View(header, ()),
        "gaps": View(replace(crowd.header, seed=None), tuple(kept)),
        "no roles": View(header, (ev.Speech(1, 1, "?", wild), ev.Vote(1, 2, 2), ev.GameEnded(1, "village"))),
        "all dead": View(header, tuple(ev.Killed(1, seat) for seat in header.seats)),
    }


def test_any_record_can_be_drawn_to_its_end_in_every_tab(open_desk):
    desk = open_desk()
    for name, record in strange_records().items():
        desk.replay(record, at=len(record.events))
        desk.look_through("All-seeing", ALL)
        table = desk.window.play.table
        for tab in TABS:
            table.side_tabs.turn_to(tab)
            desk.window.grab()
        desk.until(lambda table=table: table.side_tabs.board.solved, 20_000)
        table.side_tabs.turn_to("claims")
        assert table.view == record, name
        assert "Working" not in table.side_tabs.board.toPlainText(), name
