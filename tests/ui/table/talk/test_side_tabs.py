"""Claim tags, the board, Find, and the prompt behind a line."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextCursor

from tests.games import header_for
from tests.tables import FAKE
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Bot, Model, Person
from wolfdesk.game.notes import Cost, Prompted, Reads, Seated
from wolfdesk.game.roles import Instead, Role, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.reasoning.contradiction_kinds import Contradiction, ContradictionKind
from wolfdesk.reasoning.ledger import Claim, Line
from wolfdesk.ui import theme
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.talk.prompt_dialog import PromptDialog

DEAL = (Role.SEER, Role.WEREWOLF, Role.VILLAGER, Role.VILLAGER, Role.MADMAN)
EVENTS = (
    ev.GameBegan(0),
    *(ev.RoleDealt(0, seat, role) for seat, role in enumerate(DEAL, 1)),
    ev.PhaseBegan(1, Phase.TALK),
    ev.Speech(1, 1, "I divined Bob 🐺: a WOLF.", (st.Divined(2, Species.WEREWOLF),)),
    *(ev.Speech(1, 3, "Well. " * 40) for _ in range(8)),
    ev.Speech(1, 2, "I am the seer, and no ｗｏｌｆ.", (st.ComingOut(2, Role.SEER),)),
    ev.Speech(1, 4, "アリスさん?"),
    ev.GameEnded(1, Winner.DRAW),
)
NOTES = (
    *(Seated(seat, {3: Bot("logic"), 4: Person()}.get(seat, Model(FAKE))) for seat in range(1, 6)),
    Prompted(1, "<b>Rules</b>\nPlan.", '{"plan": 1}', anchor=7),
    Prompted(1, "Speak.", " raw <i>words", kept=13, anchor=7),
    Reads(1, ("", "<b>too loud", "", "", ""), anchor=7),
    Cost(1, 1200, 40, 30, 2.0, anchor=7),
)
RECORD = View(header_for("aiwolf5"), EVENTS, NOTES)


@pytest.fixture
def desk(open_desk):
    desk = open_desk()
    desk.replay(RECORD, at=len(EVENTS) - 1)
    return desk


def click_text(qtbot, page, text):
    found = page.document().find(text)
    found.setPosition(found.selectionStart() + 2)
    page.verticalScrollBar().setValue(page.verticalScrollBar().value() + page.cursorRect(found).top() - 50)
    qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(found).center())


def marked(conversation):
    return [mark.cursor.selectedText() for mark in conversation.extraSelections()]


def test_claims_are_tagged_on_lines_and_portraits(desk, painted):
    assert "a WOLF.\n Seer's result: Bob → werewolf    \n" in desk.talk
    assert "ｗｏｌｆ.\n Claims seer    \nRival claims: Alice, Bob\n" in desk.talk
    assert "Reads  Bob: <b>too loud\n" in desk.talk
    portraits = desk.window.play.table.stage.portraits
    assert [seat for seat, face in portraits.items() if "says seer" in painted(face)] == [1, 2]
    assert portraits[2].accessibleDescription() == "werewolf, Claims seer, alive"


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_kind_of_clash_and_of_one_night_report_has_a_tag(language):
    said = (st.Saw(2, Role.TANNER), st.SawInCentre(Role.THIEF), st.Stole(1, Role.SEER), st.KEPT)
    events = tuple(ev.Speech(1, seat, "…", (each,)) for seat, each in zip((1, 3, 4, 5), said, strict=True))
    claims = ClaimTags(View(header_for("one-night", None, language), events))
    assert len({claims.brief(report) for report in claims.ledger.reports}) == 4
    assert claims.ledger.reports[-1].target is Instead.KEEP
    headlines = {
        claims.headline(Contradiction(kind, (Claim(1, Line(0, 1), Role.SEER),))) for kind in ContradictionKind
    }
    assert len(headlines) == 6


def test_the_board_jumps_to_a_line_that_it_cites(desk, qtbot):
    side_tabs = desk.window.play.table.side_tabs
    click_text(qtbot, side_tabs.conversation, "Rival claims")
    assert side_tabs.tab == "claims"
    assert "Alice and Bob each claim to be the seer" in side_tabs.board.toPlainText()
    click_text(qtbot, side_tabs.board, "Day 1 Alice")
    talk = side_tabs.conversation
    assert (side_tabs.tab, talk.line) == ("talk", 7)
    assert marked(talk)[0].startswith("Alice")
    assert talk.viewport().rect().contains(talk.cursorRect())


def test_the_board_is_followed_by_keyboard(desk):
    desk.choose("Claims")
    side_tabs = desk.window.play.table.side_tabs
    desk.until(lambda: side_tabs.board.solved)
    side_tabs.board.setFocus()
    desk.press(Qt.Key.Key_Tab, Qt.Key.Key_Return)
    assert (side_tabs.tab, side_tabs.conversation.line) == ("talk", 7)


def test_the_solver_reasons_from_the_view_on_screen(desk):
    desk.choose("Claims")
    desk.look_through("Bob’s view", 2)
    board = desk.window.play.table.side_tabs.board
    desk.until(lambda: board.solved)
    assert "What Bob can work out" in board.toPlainText()
    assert "Bob  100%\nAlice  0%" in board.toPlainText()


def test_find_ignores_case_and_width_and_goes_round(desk):
    side_tabs = desk.window.play.table.side_tabs
    desk.choose("Claims")
    desk.choose("Find")
    desk.type(" wolf")
    assert set(marked(side_tabs.conversation)) == {"wolf", "WOLF", "ｗｏｌｆ"}
    total = desk.talk.lower().count("wolf") + 1
    assert side_tabs.find_bar.count.text() == f"{total} / {total}"
    desk.press(Qt.Key.Key_Return)
    assert side_tabs.find_bar.count.text() == f"1 / {total}"
    for typed, found in (("ｱﾘｽ", ["アリス"]), ("🐺:", ["🐺:"]), (".*", [])):
        side_tabs.find_bar.field.setText(typed)
        assert marked(side_tabs.conversation) == found
    assert side_tabs.find_bar.count.text() == "None"
    desk.press(Qt.Key.Key_Escape)
    assert not side_tabs.find_bar.isVisible()


def test_a_line_shows_each_whole_prompt_and_raw_reply_behind_it(desk, qtbot):
    click_text(qtbot, desk.window.play.table.conversation, "prompt")
    dialog = desk.window.findChild(PromptDialog)
    assert (dialog.prompt.toPlainText(), dialog.reply.toPlainText()) == (
        "<b>Rules</b>\nSpeak.",
        " raw <i>words",
    )
    assert "1,200 tokens sent" in dialog.about.text()
    dialog.call.setCurrentIndex(0)
    desk.click("Copy the prompt")
    assert QGuiApplication.clipboard().text() == "<b>Rules</b>\nPlan."


def test_a_line_with_no_prompt_says_why(desk):
    for view, line, why in (
        ("All-seeing", "The game begins", "The rules wrote"),
        ("All-seeing", "Well.", "A bot plays Charlie"),
        ("All-seeing", "アリスさん", "A person plays David"),
        ("All-seeing", "I am the seer", "holds no prompt"),
        ("Public view", "I divined", "only in the all-seeing view"),
        ("Public view", "Well.", "only in the all-seeing view"),
    ):
        desk.choose(view)
        desk.settle()
        talk = desk.window.play.table.conversation
        talk.setTextCursor(talk.document().find(line))
        desk.choose("Prompt behind this line…")
        assert why in desk.window.findChild(PromptDialog).about.text()
        assert "Rules</b>" not in desk.text_in_widgets()
        desk.click("Close")
        desk.until(lambda: not desk.window.findChild(PromptDialog))


def test_a_change_of_theme_recolours_what_is_written(desk):
    desk.choose("Light")
    assert "Well." in desk.talk
    cursor = desk.window.play.table.conversation.document().find("Well.")
    cursor.movePosition(QTextCursor.MoveOperation.Left)
    cursor.movePosition(QTextCursor.MoveOperation.Right)
    assert cursor.charFormat().foreground().color() == theme.LIGHT.text
