"""The column beside the stage: the person's role card, the side tabs, and the current turn or notice."""

from PySide6.QtWidgets import QWidget

from wolfdesk.game.events import ALL, Phase
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Target
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.language.notices import label
from wolfdesk.players.person import PersonInterface, open_floor
from wolfdesk.ui import theme
from wolfdesk.ui.controls import column, discard
from wolfdesk.ui.session.game_session import UNDER_WAY, GameSession, SessionState, SessionStatus
from wolfdesk.ui.session.game_thread import GameThread
from wolfdesk.ui.session.window_player import Hinted, Read, TurnRequest, TypedSpeech, Unsent, Withdrawn
from wolfdesk.ui.table.notice import Notice
from wolfdesk.ui.table.table_screen import TableScreen
from wolfdesk.ui.table.top_bar import TopBar, button_for
from wolfdesk.ui.table.turn.chooser import Chooser
from wolfdesk.ui.table.turn.composer import Composer
from wolfdesk.ui.table.turn.role_card import RoleCard
from wolfdesk.ui.wording import GameWording, Wording


class SideColumn(QWidget):
    def __init__(self, say: Wording, commands: TopBar, games: GameThread, table: TableScreen) -> None:
        super().__init__()
        self._say = say
        self._commands = commands
        self._order = games.order
        self._status = SessionStatus(SessionState.IDLE)
        self.card: RoleCard | None = None
        self.turn: Composer | Chooser | None = None
        """The widget for the person's turn. Stopping only hides it, so half-typed text survives a resume."""
        self._drafts: dict[bool, str] = {}
        """Unsent text for the next composer, by whether it is a whisper."""
        self.notice: Notice | None = None
        self.hand = button_for(commands.hand, "hand")
        self._column = column(self, self.hand, spacing=8)
        self.open(table)

    def open(self, table: TableScreen) -> None:
        """Switches to `table`, which shows a new game or another view of the same game."""
        self._table, view = table, table.view
        discard(self.card)
        self.card = None
        self._playing = view.confined_to is not None
        self._column.insertWidget(0, table.side_tabs, 1)
        table.side_tabs.show()
        person = view.person
        if person and person in view.board.roles and view.viewer in (person, ALL) and self._live:
            self.card = RoleCard(view, person)
            self._column.insertWidget(0, self.card)
            self.card.hint_wanted.connect(lambda: self._order(GameSession.hint, self._table.view))
        if not (view.confined_to and self._live):
            discard(self.turn)
            self.turn, self._drafts = None, {}
        table.stage.clicked.connect(self._pick)
        if self._asking:
            self._offer_targets()
        self._update_notice()

    @property
    def _live(self) -> bool:
        """False in a replay."""
        return not self._status.viewers

    @property
    def _asking(self) -> bool:
        return self.turn is not None and not self.turn.isHidden()

    def show_view(self) -> None:
        view = self._table.view
        if self.card:
            self.card.show_view(view)
        self._follow_floor()
        # A hunter is dead for one event, and then playing again until the shot.
        if self._playing != (playing := view.confined_to is not None) or view.board.winner:
            self._playing = playing
            if self.card:
                self.card.fold()
            self._update_notice()

    def show_status(self, status: SessionStatus) -> None:
        self._status = status
        if status.state not in UNDER_WAY:
            if floor := self._floor:
                floor.stop_waiting()
                floor.call(None)
            self._hide_turn()
        self._follow_floor()
        self._update_notice()

    def receive(self, report: TurnRequest | Read | Unsent | Withdrawn | Hinted) -> None:
        match report:
            case TurnRequest():
                self._ask(report)
            case Read() if isinstance(self.turn, Composer):
                self.turn.show_reading(report)
            case Unsent() if not (
                isinstance(self.turn, Composer) and self.turn.is_secret == report.is_secret
            ):
                self._drafts[report.is_secret] = report.text
            case Withdrawn() if floor := self._floor:
                floor.stop_waiting()
            case Hinted() if self.card:
                self.card.show_hint(report)

    @property
    def _floor(self) -> Composer | None:
        """The composer of an open floor, which outlasts the person's turns."""
        return self.turn if isinstance(self.turn, Composer) and self.turn.on_open_floor else None

    def _follow_floor(self) -> None:
        """Shows the composer while the view on screen has a floor that is open to the person."""
        view, floor = self._table.view, self._floor
        if not self._live or self._status.state not in UNDER_WAY:
            return
        request = open_floor(view)
        if floor:
            floor.follow(view)
            if request and request.phase is floor.asked.request.phase:
                floor.show()
            elif not floor.is_called:
                self._replace_turn(None)
        elif request and not self._asking and (request.phase is Phase.TALK or not self.turn):
            self._replace_turn(Composer(TurnRequest(view, request), is_called=False))
            self.focus_turn()

    def _replace_turn(self, turn: Composer | Chooser | None) -> None:
        if floor := self._floor:
            self._order(GameSession.withdraw)
            self._drafts[floor.is_secret] = floor.box.text
            self._hide_turn()
        discard(self.turn)
        self.turn = turn
        if isinstance(turn, Chooser):
            turn.pick_changed.connect(self._offer_targets)
        elif turn:
            game, secret = self._status.game, turn.is_secret
            assert game is not None
            turn.hidden.connect(lambda text: self._order(GameSession.keep_unsent, game, Unsent(text, secret)))
            turn.edited.connect(lambda text: self._order(GameSession.read, turn.asked, text))
            turn.withdrawal_wanted.connect(lambda: self._order(GameSession.withdraw))
            turn.box.insertPlainText(self._drafts.pop(secret, ""))
        if turn:
            turn.answered.connect(self._answer)
            self._column.addWidget(turn)
            turn.show()

    def _ask(self, asked: TurnRequest) -> None:
        request, floor = asked.request, self._floor
        if floor and isinstance(request, Speak) and request.phase is floor.asked.request.phase:
            floor.follow(asked.view)
            floor.call(asked)
        elif not self.turn or self.turn.asked != asked:
            self._replace_turn(Chooser(asked, request) if isinstance(request, Choose) else Composer(asked))
        assert self.turn
        if asked.request.phase is Phase.TALK:
            self._commands.hand.setChecked(False)
        self.hand.hide()
        self.turn.show()
        self.focus_turn()
        self._offer_targets()
        if self.card and self.card.hint.isChecked():
            self.card.hint_wanted.emit()

    def focus_turn(self) -> None:
        """Focuses the turn's widget only if it is visible, so typing elsewhere cannot speak or vote."""
        if self.turn and self.turn.isVisible():
            (self.turn.box if isinstance(self.turn, Composer) else self.turn).setFocus()

    def _answer(self, answer: TypedSpeech | Target) -> None:
        assert self.turn
        if floor := self._floor:
            floor.call(None)
            floor.box.setFocus()
        else:
            # Hide first: hiding saves the text as unsent, and saving the answer's step must then drop it.
            self._hide_turn()
        self._order(GameSession.answer, self.turn.asked, answer)
        if self.card:
            self.card.fold()

    def _hide_turn(self) -> None:
        if self.turn and self._asking:
            # Qt would otherwise move the focus to a button, which a second Enter would press.
            if self.isVisible():
                self._table.side_tabs.setFocus()
            self.turn.hide()
            self._table.stage.offer((), None)
            self._offer_hand()

    def _offer_hand(self) -> None:
        view = self._table.view
        bids = view.header.village.order is SpeakingOrder.BID and view.confined_to is not None
        self.hand.setVisible(bids and self._live and not self._asking)

    def _offer_targets(self) -> None:
        if isinstance(self.turn, Chooser):
            self._table.stage.offer(self.turn.targets, self.turn.picked)

    def _pick(self, target: Target) -> None:
        if isinstance(self.turn, Chooser):
            self.turn.pick(target)

    def _update_notice(self) -> None:
        self._offer_hand()
        discard(self.notice)
        stopped = self._status.state is SessionState.STOPPED
        self.notice = self._stopped_notice() if stopped else self._outcome_notice()
        if not self.notice and self._status.notices:
            text, new = "\n".join(self._status.notices), self._commands.new
            self.notice = Notice(label(self._table.view), theme.GOLD, text, new.text(), new.trigger)
        if self.notice:
            self._column.addWidget(self.notice)
            self.notice.show()

    def _stopped_notice(self) -> Notice:
        say, failure = self._say, self._status.failure
        text, colour = (failure.worded(say), theme.RED) if failure else (say("notice.saved"), theme.TEXT)
        return Notice(say("notice.stopped"), colour, text, say("notice.go_on"), self._commands.play.trigger)

    def _outcome_notice(self) -> Notice | None:
        view, commands = self._table.view, self._commands
        if not (view.person and self._live) or view.confined_to:
            return None
        wording = GameWording(view.header)
        say, board = wording.say, view.board
        if board.winner and view.viewer == ALL:
            text = say("notice.revealed", role=wording.card(board, view.person))
            colour = theme.GOLD if board.has_won(view.person) else theme.TEXT
            outcome = PersonInterface(view, view.person).outcome()
            return Notice(outcome, colour, text, say("notice.again"), commands.new.trigger)
        if board.winner or view.viewer == ALL or view.header.village.one_night:
            return None
        text, step = say("notice.watch_on"), say("notice.see_all")
        return Notice(say("notice.dead"), theme.RED, text, step, commands.all_seeing.trigger)
