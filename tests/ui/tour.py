"""Walks the real window past every screen and dialog. Each walk yields a name and the window in front."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog

from tests.games import played
from tests.inference import fake_hub
from wolfdesk.bench import tournament
from wolfdesk.game.events import Speech
from wolfdesk.game.requests import Choose
from wolfdesk.game.village import Village
from wolfdesk.inference.models import user_catalogue
from wolfdesk.library.store import Library
from wolfdesk.ui import screens
from wolfdesk.ui.bench.grid import Grid
from wolfdesk.ui.models.convert_dialog import ConvertDialog
from wolfdesk.ui.models.key_dialog import KeyDialog

LONG = {
    "en": "I am the seer. I divined Bob last night, and he is a werewolf. Alice called him human. " * 5,
    "ja": "私は占い師です。昨夜はボブさんを占いました。人狼です。アリスさんは人間だと言いましたね。" * 6,
}
SERVER = "https://models.example.invalid/v1"
CROWD = Village(name="crowd", roles={"werewolf": 3, "seer": 1, "medium": 1, "madman": 1, "villager": 9})


def talkative(village, language):
    game = played(village, language=language)
    events = (
        replace(each, text=LONG[language]) if isinstance(each, Speech) else each for each in game.events
    )
    return replace(game, events=tuple(events))


def dialog_of(desk):
    def shown():
        return [each for each in desk.window.findChildren(QDialog) if each.isVisible()]

    desk.until(shown)
    return shown()[-1]


def _dialog(desk, name, ready=lambda dialog: True, pages=()):
    dialog = dialog_of(desk)
    desk.until(lambda: ready(dialog))
    for page in pages:
        dialog.turn_to(page)
        yield f"{name}-{page}", dialog
    if not pages:
        yield name, dialog
    dialog.reject()


def beginning(desk):
    window, form = desk.window, desk.window.play.form
    window.go_to("welcome")
    desk.settle()
    yield "welcome", window
    screens.how_to_play(window.app)
    yield from _dialog(desk, "manual", pages=(0, 2))
    window.go_to("table")
    yield "form", window
    for part in (form.rules, form.seats, form.assist, form.persona):
        part.unfold.click()
    yield "form-unfolded", window
    form.new_village.click()
    yield from _dialog(desk, "editor")
    form.edit_cast.click()
    yield from _dialog(desk, "cast")


def seat(desk):
    desk.sit("standard", "werewolf", model="logic")
    yield "turn", desk.window
    desk.play_until(lambda request: isinstance(request, Choose))
    yield "vote", desk.window


def table(desk):
    play = desk.window.play
    for village, tab in (("aiwolf5", "talk"), ("standard", "claims"), (CROWD, "suspicion")):
        game = talkative(village, desk.window.app.say.language)
        at = [at for at, each in enumerate(game.events) if isinstance(each, Speech)][len(game.events) // 5]
        desk.replay(game, at=at + 1)
        play.table.side_tabs.turn_to(tab)
        yield f"table-{len(game.header.seats)}", desk.window
    play.commands.review.trigger()
    desk.until(lambda: play.table.side_tabs.review.review)
    yield "review", desk.window
    play.commands.prompt.trigger()
    yield from _dialog(desk, "prompt")


def library(desk):
    window, language = desk.window, desk.window.app.say.language
    screen = window.go_to("library")
    desk.until(lambda: screen.shown)
    yield "library-empty", window
    with Library() as store:
        for village in ("aiwolf5", "one-night", CROWD):
            store.create(talkative(village, language))
    screen.enter()
    desk.until(lambda: screen.details.game)
    yield "library", window
    screen.commands["export"].trigger()
    yield from _dialog(desk, "export", lambda dialog: dialog.text)
    screen.commands["branch"].trigger()
    yield from _dialog(desk, "branch", lambda dialog: dialog.seats)
    screen.words.setText(LONG[language][5:13])
    desk.until(lambda: screen.details.game and screen.details.game.hits)
    yield "search", window


def bench(desk):
    screen = desk.window.go_to("bench")
    desk.until(lambda: screen._listing is None)
    yield "bench-empty", desk.window
    screen.new_run()
    yield from _dialog(desk, "run", pages=("probes", "tournament", "tune", "speed"))
    screen.start(
        tournament.begin(tournament.TournamentSettings(contestants=("logic", "random"), deals=2, seed=1))
    )
    results = screen.results
    desk.until(lambda: not screen.runner.jobs and results.report and not results._making)
    desk.until(lambda: results.view.is_built)
    yield "report", desk.window
    grid = next(grid for grid in screen.findChildren(Grid) if grid.table.key == "ratings")
    grid.clicked.emit(grid.model().index(0, 1))
    desk.until(screen.evidence.list.count)
    yield "evidence", desk.window


def models(desk):
    user_catalogue.add("tiny", {"model": fake_hub.MODEL, "languages": ["en"]})
    app, screen = desk.window.app, desk.window.go_to("models")
    desk.until(lambda: screen.chosen)
    screen.filter.setText("tiny")
    screen.filter.clear()
    yield "models", desk.window
    screen.add()
    yield from _dialog(desk, "add", pages=("hub", "folder", "server"))
    screen.find_on_disk()
    yield from _dialog(desk, "found", lambda dialog: not dialog.busy)
    model = screen.chosen
    ConvertDialog(app, model).open()
    yield from _dialog(desk, "convert")
    KeyDialog(app, "key", SERVER).open()
    yield from _dialog(desk, "key")
    screen.details.asked.emit("remove")
    yield from _dialog(desk, "remove")


WALKS = (beginning, seat, table, library, bench, models)
