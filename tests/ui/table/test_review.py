from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QFileDialog

from tests.review.plots import ANN, MADMAN, SEER, index_of, load_a_listener, plotted, with_person
from tests.ui.tour import dialog_of
from wolfdesk.game import events as ev
from wolfdesk.game.notes import Thought
from wolfdesk.library.store import Library
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.session.game_session import SessionState

GAME = plotted({(1, MADMAN): ["COMINGOUT Agent[04] SEER"]}, {1: SEER})
EXECUTION = index_of(GAME, ev.Executed)


def page(desk):
    return desk.window.play.table.side_tabs.review


def reviewing(desk, game=GAME):
    desk.replay(game)
    desk.window.play.commands.review.trigger()
    desk.until(lambda: page(desk).review and page(desk).isVisible())
    return desk


def click(qtbot, widget, box):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=box.center().toPoint())


def until_at(desk, index):
    desk.until(lambda: len(desk.window.play.table.view.events) == index + 1 and page(desk).isVisible())


def test_a_persons_game_ends_on_its_review_which_was_not_offered_before(open_desk):
    desk = open_desk()
    desk.sit("aiwolf5", "villager")
    assert not desk.window.play.commands.review.isEnabled()
    assert not desk.window.play.table.side_tabs.tabs["review"].isVisible()
    desk.play_until()
    desk.until(lambda: page(desk).review and page(desk).isVisible())
    assert "Your record by role" in page(desk).text.toPlainText()
    first = page(desk).review.turning_points[0].index
    page(desk).opened.emit(first)
    until_at(desk, first)
    assert page(desk).text.verticalScrollBar().value() == 0 < page(desk).text.verticalScrollBar().maximum()


def test_a_spectator_gets_the_review_on_request_and_a_new_game_drops_it(open_desk):
    desk = open_desk()
    desk.start()
    desk.until_state(SessionState.OVER)
    desk.until(lambda: desk.window.play.reviews.moment)
    assert "Turning points" not in desk.text_in_widgets()
    desk.click("Review")
    desk.until(lambda: page(desk).review and page(desk).isVisible())
    assert desk.window.play.table.view.viewer == ev.ALL
    desk.window.play.commands.new.trigger()
    desk.until_state(SessionState.IDLE)
    assert "Turning points" not in desk.text_in_widgets()


def test_a_mark_on_the_curve_or_the_slider_and_a_line_each_open_their_moment(open_desk, qtbot):
    desk = reviewing(open_desk())
    points, timeline = page(desk).review.turning_points, desk.window.play.scrubber.timeline
    assert [mark.text for mark in timeline.marks] == [point.text for point in points]
    click(qtbot, timeline, timeline.box_of(timeline.marks[-1]))
    until_at(desk, points[-1].index)
    click(qtbot, page(desk).chart, next(box for box, p in page(desk).chart.marks() if p.index == EXECUTION))
    until_at(desk, EXECUTION)
    lie = page(desk).review.lies[0].index
    assert f'href="open:{lie}"' in page(desk).text.toHtml()
    page(desk).text.anchorClicked.emit(QUrl(f"open:{lie}"))
    until_at(desk, lie)


def test_a_turning_point_is_branched_from_before_its_vote(open_desk):
    desk = reviewing(open_desk())
    wishes, vote = desk.overhear("branch_wanted"), index_of(GAME, ev.Vote)
    assert f'href="branch:{vote}"' in page(desk).text.toHtml()
    page(desk).text.anchorClicked.emit(QUrl(f"branch:{vote}"))
    assert [(wish.record, wish.at) for wish in wishes] == [(GAME, vote)]


def test_a_narrower_view_has_neither_the_review_nor_its_marks(open_desk):
    desk = reviewing(open_desk())
    desk.window.play.commands.public.trigger()
    desk.until(lambda: desk.window.play.table.view.viewer == ev.PUBLIC)
    assert "the real seer" not in desk.text_in_widgets()
    assert not desk.window.play.scrubber.timeline.marks
    assert desk.window.play.table.side_tabs.tab == "talk"


def test_the_replay_of_a_game_in_play_says_why_it_has_no_review(open_desk):
    desk = open_desk()
    desk.replay(with_person(GAME, ANN).after(EXECUTION + 1))
    desk.click("Review")
    desk.until(lambda: "Grace is still playing" in page(desk).text.toPlainText())
    assert "the real seer" not in desk.text_in_widgets()


def test_a_model_measures_the_speeches_on_request(open_desk, monkeypatch):
    load_a_listener(monkeypatch)
    planted = index_of(GAME, ev.Speech, speaker=SEER)
    events = (replace(e, text="Eve is lying.") if i == planted else e for i, e in enumerate(GAME.events))
    desk = reviewing(open_desk(), replace(GAME, events=tuple(events)))
    page(desk).listeners.actions()[0].trigger()
    assert page(desk).stop.isVisible()
    desk.until(lambda: "points towards the werewolves" in page(desk).text.toPlainText())
    desk.until(lambda: page(desk).listen.isVisible())


@pytest.mark.parametrize("where", ["review", "library", "dialog"])
def test_an_article_is_saved_with_its_pictures_and_follows_the_switch_for_thoughts(
    open_desk, tmp_path, where
):
    game = replace(GAME, notes=(Thought(MADMAN, "hush", anchor=index_of(GAME, ev.Speech, speaker=MADMAN)),))
    with Library() as library:
        library.create(game)
    desk = open_desk()
    desk.window.app.exports_thoughts = where != "library"
    screen = desk.window.go_to("library")
    desk.until(lambda: screen.details.game)
    if where == "review":
        desk.click("Review")
        desk.until(lambda: page(desk).review and page(desk).isVisible())
        desk.click("Write an article…")
    elif where == "library":
        desk.click("Article…")
    else:
        screen.commands["export"].trigger()
        dialog = dialog_of(desk)
        dialog.format.choose("article")
        dialog.thoughts.setChecked(False)
        desk.until(lambda: dialog.text and dialog.text.startswith("---"))
        dialog.save.click()
    desk.until(lambda: desk.window.findChildren(QFileDialog))
    desk.window.findChildren(QFileDialog)[0].fileSelected.emit(str(path := tmp_path / "post.md"))
    desk.until(lambda: "post.md and its pictures" in desk.window.news.text())
    assert (tmp_path / "images" / "post.curve.png").stat().st_size > 5000
    assert ("hush" in path.read_text(encoding="utf-8")) == (where == "review")
    desk.until(lambda: desk.window.app.exports_thoughts == (where == "review"))


def test_a_look_at_the_article_does_not_widen_another_export(open_desk):
    desk = open_desk()
    desk.window.app.export_wanted.emit(Moment(GAME))
    dialog = dialog_of(desk)
    fields = dialog.view, dialog.first, dialog.last
    for field, value in zip(fields, (ev.PUBLIC, 1, 2), strict=True):
        field.choose(value)
    dialog.format.choose("article")
    assert [field.currentData() for field in fields] == [ev.ALL, 0, GAME.board.day]
    for name in ("jsonl", "zenn"):
        dialog.format.choose(name)
    assert [field.currentData() for field in fields] == [ev.PUBLIC, 1, 2]
