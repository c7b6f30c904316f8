"""The heat map, suspicion over time, and their accessible rows."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible

from tests.games import header_for
from tests.ui.desk import saved
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.roles import Role, Winner
from wolfdesk.game.view import View
from wolfdesk.ui.session.game_session import SessionState
from wolfdesk.ui.table.charts.suspicions import trends

EVENTS = (
    ev.PhaseBegan(1, Phase.TALK),
    ev.Speech(1, 1, "Bob is it.", (st.Estimate(2, Role.WEREWOLF),)),
    ev.Speech(1, 5, "Hm."),
    ev.Speech(1, 3, "Hm."),
    ev.Vote(1, 1, 5),
    ev.Executed(1, 5),
    ev.Speech(2, 1, "Hm."),
    ev.GameEnded(2, Winner.DRAW),
)
NOTES = (
    Suspicion(1, (None, 0.8, 0.1, 0.1, 0.0), anchor=1),
    Suspicion(5, (0.5, 0.2, 0.2, 0.1, None), anchor=2),
    Suspicion(3, (), anchor=3),
    Suspicion(1, (None, 0.93, 0.04, 0.03, None), anchor=6),
)
RECORD = View(header_for("aiwolf5"), EVENTS, NOTES)


@pytest.fixture
def desk(open_desk):
    desk = open_desk()
    desk.replay(RECORD, at=len(EVENTS))
    return desk


def spoken(chart):
    """As a screen reader finds them."""
    whole = QAccessible.queryAccessibleInterface(chart)
    parts = (whole.child(place) for place in range(whole.childCount()))
    return [part.text(QAccessible.Text.Name) for part in parts if part.role() is QAccessible.Role.StaticText]


def test_the_heat_map_has_figures_and_says_which_rows_have_none(desk, painted):
    desk.choose("Suspicion")
    heat = desk.window.play.table.side_tabs.suspicion.heat
    assert spoken(heat) == [
        "Alice suspects Bob 93%, Charlie 4%, David 3% (Day 2)",
        "Bob: no readout",
        "Charlie: unavailable",
        "David: no readout",
    ]
    assert " ".join(painted(heat)).endswith("93 4 3 Bob no readout Charlie unavailable David no readout")


def test_a_seat_sees_its_own_suspicion_and_a_bystander_has_no_heat_map(desk, painted):
    desk.choose("Suspicion")
    desk.look_through("Eve’s view", 5)
    assert spoken(desk.window.play.table.side_tabs.suspicion.heat) == [
        "Eve suspects Alice 50%, Bob 20%, Charlie 20%, David 10% (Day 1)"
    ]
    assert "93" not in desk.text_in_widgets()
    desk.look_through("Charlie’s view", 3)
    assert spoken(desk.window.play.table.side_tabs.suspicion.trend)[0].startswith("Unavailable")
    desk.look_through("Public view", PUBLIC)
    table = desk.window.play.table
    assert not table.side_tabs.suspicion.heat.isVisible()
    assert spoken(table.side_tabs.suspicion.trend)[0].startswith("Suspicion is private")
    assert not any("%" in line for line in painted(table.side_tabs))


def test_the_mean_is_of_each_living_players_latest_readout():
    assert trends(RECORD, None)[2] == [(1, 0.8), (2, pytest.approx(0.5)), (6, 0.93)]
    assert trends(RECORD, 1) == {
        2: [(1, 0.8), (6, 0.93)],
        3: [(1, 0.1), (6, 0.04)],
        4: [(1, 0.1), (6, 0.03)],
        5: [(1, 0.0)],
    }


def test_a_click_on_a_row_opens_that_players_suspicion_over_time(desk, qtbot):
    desk.choose("Suspicion")
    page = desk.window.play.table.side_tabs.suspicion
    qtbot.mouseClick(page.heat, Qt.MouseButton.LeftButton, pos=page.heat.rows[0].geometry().center())
    assert spoken(page.trend)[0] == "Bob: Day 1 80%, Day 2 93%"


def test_the_arrow_keys_walk_a_charts_rows(desk):
    table = desk.window.play.table
    assert spoken(table.votes) == ["Eve: 1 (Alice)"]
    table.players.rows[0].setFocus()
    desk.press(Qt.Key.Key_Up)
    assert desk.window.focusWidget().accessibleName() == "Eve, executed day 1"


def test_readouts_are_on_until_they_are_switched_off_and_change_no_game(open_desk):
    for _ in range(2):
        desk = open_desk()
        desk.start(model="logic")
        desk.until_state(SessionState.OVER)
        desk.choose("Read out suspicion")
        desk.window.close()
    (read, _), (unread, _) = saved()
    assert [any(isinstance(note, Suspicion) for note in game.notes) for game in (read, unread)] == [
        True,
        False,
    ]
    assert read.events == unread.events
