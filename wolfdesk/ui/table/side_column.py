"""Beside the stage: the person's role card, the conversation, and whatever is asked of the user now."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from wolfdesk.game.events import ALL, Phase
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Target
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.language.notices import label
from wolfdesk.players.person import PersonInterface
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.controls import discard
from wolfdesk.ui.session.game_session import UNDER_WAY, GameSession, SessionState, SessionStatus
from wolfdesk.ui.session.game_thread import GameThread
from wolfdesk.ui.session.window_player import Hinted, Read, TurnRequest, TypedSpeech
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
        """Hidden, not dropped, by a stop: half-written words are still there on resume."""
        self.notice: Notice | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(8)
        self.hand = button_for(commands.hand, "hand")
        self._column.addWidget(self.hand)
        self.open(table)

    def open(self, table: TableScreen) -> None:
        self._table, view = table, table.view
        discard(self.card)
        self.card = None
        self._playing = view.confined_to is not None
        self._column.insertWidget(0, table.side_tabs, 1)
        table.side_tabs.show()
        if (
            view.person
            and view.person in view.board.roles
            and view.viewer in (view.person, ALL)
            and self._live
        ):
            self.card = RoleCard(view, view.person)
        if self.card:
            self._column.insertWidget(0, self.card)
            self.card.hint_wanted.connect(lambda: self._order(GameSession.hint, self._table.view))
        if not (view.confined_to and self._live):
            discard(self.turn)
            self.turn = None
        table.stage.clicked.connect(self._pick)
        if self.turn and not self.turn.isHidden():
            self._offer()
        self._renew_notice()

    @property
    def _live(self) -> bool:
        return not self._status.viewers

    def show_view(self) -> None:
        view = self._table.view
        if self.card:
            self.card.show_view(view)
        if (self._playing and not view.confined_to) or view.board.winner:
            self._playing = False
            if self.card:
                self.card.fold()
            self._renew_notice()

    def show_status(self, status: SessionStatus) -> None:
        self._status = status
        if status.state not in UNDER_WAY:
            self._withdraw()
        self._renew_notice()

    def receive(self, report: TurnRequest | Read | Hinted) -> None:
        match report:
            case TurnRequest():
                self._ask(report)
            case Read() if isinstance(self.turn, Composer):
                self.turn.show_reading(report)
            case Hinted() if self.card:
                self.card.show_hint(report)

    def _ask(self, asked: TurnRequest) -> None:
        if not self.turn or self.turn.asked != asked:
            discard(self.turn)
            if isinstance(asked.request, Choose):
                self.turn = Chooser(asked, asked.request)
                self.turn.moved.connect(self._offer)
            else:
                self.turn, key = Composer(asked), self._unsent_key(asked)
                self.turn.put_away.connect(partial(_keep_unsent, key))
                self.turn.edited.connect(lambda text: self._order(GameSession.read, asked, text))
                self.turn.box.insertPlainText(str(preferences().value(key, "")))
            self.turn.answered.connect(self._answer)
            self._column.addWidget(self.turn)
        if asked.request.phase is Phase.TALK:
            self._commands.hand.setChecked(False)
        self.hand.hide()
        self.turn.show()
        self.focus_turn()
        self._offer()
        if self.card and self.card.hint.isChecked():
            self.card.hint_wanted.emit()

    def _unsent_key(self, asked: TurnRequest) -> str:
        request = asked.request
        return f"unsent/{self._status.game}-{request.day}-{request.phase}-{request.round}"

    def focus_turn(self) -> None:
        """Never from behind another tab, where what is typed there would be spoken or voted."""
        if self.turn and self.turn.isVisible():
            self.turn.setFocus()

    def _answer(self, answer: TypedSpeech | Target) -> None:
        assert self.turn
        self._order(GameSession.answer, self.turn.asked.request, answer)
        self._withdraw()
        _keep_unsent(self._unsent_key(self.turn.asked), "")
        if self.card:
            self.card.fold()

    def _withdraw(self) -> None:
        if self.turn and not self.turn.isHidden():
            # Left to Qt, the focus would move to a button, which a second Enter would press.
            if self.isVisible():
                self._table.side_tabs.setFocus()
            self.turn.hide()
            self._table.stage.offer((), None)
            self._offer_hand()

    def _offer_hand(self) -> None:
        view = self._table.view
        bids = view.header.village.order is SpeakingOrder.BID and view.confined_to is not None
        self.hand.setVisible(bids and self._live and not (self.turn and not self.turn.isHidden()))

    def _offer(self) -> None:
        if isinstance(self.turn, Chooser):
            self._table.stage.offer(self.turn.targets, self.turn.picked)

    def _pick(self, target: Target) -> None:
        if isinstance(self.turn, Chooser):
            self.turn.pick(target)

    def _renew_notice(self) -> None:
        self._offer_hand()
        discard(self.notice)
        self.notice = self._stopped() if self._status.state is SessionState.STOPPED else self._fate()
        if not self.notice and self._status.notices:
            text, new = "\n".join(self._status.notices), self._commands.new
            self.notice = Notice(label(self._table.view), theme.GOLD, text, new.text(), new.trigger)
        if self.notice:
            self._column.addWidget(self.notice)
            self.notice.show()

    def _stopped(self) -> Notice:
        say, failure = self._say, self._status.failure
        text, colour = (failure.worded(say), theme.RED) if failure else (say("notice.saved"), theme.TEXT)
        return Notice(say("notice.stopped"), colour, text, say("notice.go_on"), self._commands.play.trigger)

    def _fate(self) -> Notice | None:
        view, commands = self._table.view, self._commands
        if not (view.person and self._live) or view.confined_to:
            return None
        teller = GameWording(view.header)
        say, board = teller.say, view.board
        if board.winner and view.viewer == ALL:
            text = say("notice.revealed", role=teller.card(board, view.person))
            colour = theme.GOLD if board.has_won(view.person) else theme.TEXT
            outcome = PersonInterface(view, view.person).outcome()
            return Notice(outcome, colour, text, say("notice.again"), commands.new.trigger)
        if board.winner or view.viewer == ALL or view.header.village.one_night:
            return None
        text, step = say("notice.watch_on"), say("notice.see_all")
        return Notice(say("notice.dead"), theme.RED, text, step, commands.all_seeing.trigger)


def _keep_unsent(key: str, text: str) -> None:
    """Half-written words outlast a quit, or another game at the table."""
    if text:
        preferences().setValue(key, text)
    else:
        preferences().remove(key)
