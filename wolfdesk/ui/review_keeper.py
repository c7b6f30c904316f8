"""Keeps the review of the game on the table, and shows it only in the view that has every role."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, SignalInstance

from wolfdesk.errors import Message, WolfdeskError, worded
from wolfdesk.game.events import ALL, TurnTaking
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby import Lobby
from wolfdesk.review.review import Review, review_of
from wolfdesk.ui import screens
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.library.queries import LatestQuery
from wolfdesk.ui.session.game_thread import BackgroundTask, SendProgress
from wolfdesk.ui.table.charts.nearness_chart import colour_of
from wolfdesk.ui.table.scrubber import Timeline, TimelineMark
from wolfdesk.ui.table.table_screen import TableScreen

if TYPE_CHECKING:
    from wolfdesk.review.influence import Influence


class ReviewKeeper(QObject):
    def __init__(self, app: AppContext, timeline: Timeline) -> None:
        super().__init__(app)
        self._app, self._timeline = app, timeline
        self._query = LatestQuery(app, self)
        self._source: Moment | GameId | None = None
        self._table: TableScreen | None = None
        self._found: Review | Message | None = None
        """The review, or why there is none. None until it is known."""
        self._listeners: list[str] = []
        self._listening: BackgroundTask | None = None
        self._heard: float | None = None
        self._at = 0

    @property
    def moment(self) -> Moment | None:
        """The reviewed game."""
        if not isinstance(self._found, Review):
            return None
        game = self._source.game if isinstance(self._source, Moment) else self._source
        return Moment(self._found.game.record, game)

    def follow(self, source: Moment | GameId | None) -> None:
        """Reviews a replay's record, or a saved game that has just ended. None drops the review."""
        is_same = isinstance(source, Moment) and self.moment and source.record is self.moment.record
        if is_same or source is self._source or (isinstance(source, int) and source == self._source):
            self._source = source
            return
        self._source, self._found = source, None
        self._stop_listening()
        self._query.cancel()
        if source is not None:
            self._query.ask(partial(_reviewed, source), lambda found: self._take(*found))
        self._show()

    def show_on(self, table: TableScreen) -> None:
        self._table, page = table, table.side_tabs.review
        page.opened.connect(lambda index: self._ask(self._app.replay_wanted, index + 1))
        page.branch_wanted.connect(lambda index: self._ask(self._app.branch_wanted, index))
        page.article_wanted.connect(self._save_article)
        page.stop_wanted.connect(self._stop_listening)
        page.listener_chosen.connect(self._listen)
        self._show()

    def show_position(self, at: int) -> None:
        self._at = at
        if self._table and (chart := self._table.side_tabs.review.chart):
            chart.show_position(at - 1 if isinstance(self._source, Moment) else None)

    def _take(self, found: Review | Message, listeners: list[str]) -> None:
        self._found, self._listeners = found, listeners
        self._show()

    def _show(self) -> None:
        if not self._table:
            return
        tabs, found, say = self._table.side_tabs, self._found, self._app.say
        tabs.offer_review(self._source is not None)
        marks = []
        if isinstance(found, Review) and self._table.view.viewer == found.game.record.viewer:
            tabs.review.show_review(found)
            tabs.review.show_listening(self._listeners, self._heard)
            self.show_position(self._at)
            events = found.game.record.events
            for point in found.turning_points:
                beat = sum(not isinstance(event, TurnTaking) for event in events[: point.index + 1])
                marks.append(TimelineMark(beat, point.text, colour_of(point)))
        else:
            tabs.review.show_message(
                worded(found, say.language) if isinstance(found, Message) else say("review.working")
            )
        self._timeline.show_marks(marks)

    def _ask(self, signal: SignalInstance, at: int) -> None:
        if moment := self.moment:
            signal.emit(replace(moment, at=at, review=True))

    def _save_article(self) -> None:
        if self.moment and isinstance(self._found, Review):
            screens.article(self._app, self.moment, self._found)

    def _listen(self, model: str) -> None:
        review = self._found
        if self._listening or not isinstance(review, Review):
            return

        def progressed(share: float) -> None:
            self._heard = share
            self._show()

        def ended() -> None:
            self._listening = self._heard = None
            self._show()

        self._listening = task = self._app.run_task(partial(_measured, review, model), models=True)
        task.progressed.connect(progressed)
        task.done.connect(lambda measured: self._take(replace(review, influence=measured), self._listeners))
        task.ended.connect(ended)
        progressed(0)

    def _stop_listening(self) -> None:
        if self._listening:
            self._listening.cancel()


def _reviewed(source: Moment | GameId, library: Library) -> tuple[Review | Message, list[str]]:
    """The review, and the models that could listen, with those that played the game first."""
    try:
        review = review_of(source.record if isinstance(source, Moment) else library.load(source))
    except WolfdeskError as error:
        return error.message, []
    record, models = review.game.record, []
    # A broken catalogue is reported by the screens that need it.
    with suppress(WolfdeskError):
        models = [e.name for e in Catalogue.load().entries if record.header.language in e.languages]
    played = {holder.name for holder in record.holders.values()}
    models.sort(key=lambda name: name not in played)
    own = library.role_records() if record.person else ()
    return replace(review, role_records=own), models if record.viewer == ALL else []


async def _measured(review: Review, model: str, lobby: Lobby, progress: SendProgress) -> "Influence":
    # A late import, since the benchmarks would delay opening the window.
    from wolfdesk.review.influence import influence

    entry = lobby.catalogue.find(model)
    if await lobby.pool.downloads_for([entry]):
        raise WolfdeskError("review.not_downloaded", name=model)
    (loaded,) = await lobby.pool.load([entry], 1)
    return await influence(review.game, model, loaded.backend, lambda done, of: progress(done / max(1, of)))
