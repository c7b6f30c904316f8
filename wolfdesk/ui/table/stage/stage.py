"""The stage: a ring of portraits, the speech bubble, and arrows for votes and night actions."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Instead, Seat, Target, Winner
from wolfdesk.table import Speaking
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Pickable
from wolfdesk.ui.drawing import Transition, painting, write
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.stage.bubble import Bubble, Caption
from wolfdesk.ui.table.stage.centre_cards import CentreCards
from wolfdesk.ui.table.stage.marking import Marking
from wolfdesk.ui.table.stage.portrait import Portrait
from wolfdesk.ui.table.stage.seat_layout import HEADING, SMALLEST_STAGE, arrange
from wolfdesk.ui.table.stage.sky import Sky, hour_of
from wolfdesk.ui.wording import GameWording


class Stage(Sky):
    clicked = Signal(object)
    """The offered `Target` that was clicked."""

    def __init__(self, claims: ClaimTags) -> None:
        super().__init__()
        self._view = view = claims.view
        self._wording = GameWording(view.header)
        self._say = self._wording.say
        self._speech: Speaking | None = None
        self._thinking: tuple[Seat, ...] = ()
        self._speaking = QTimer(self, singleShot=True, interval=400)
        """Active while a speech's text is still arriving."""
        self._speaking.timeout.connect(self._update_speakers)
        self._arrow_growth = Transition(self, 450)
        self.portraits = {
            seat: Portrait(view.header, seat, self, own=seat == view.person) for seat in view.header.seats
        }
        self.marking = Marking(self, self.portraits, self._say)
        self.centre = CentreCards(view.header, self) if view.header.village.one_night else None
        self._targets: dict[Target, Pickable] = {Instead.CENTRE: self.centre} if self.centre else {}
        self._targets.update(self.portraits.items())
        for target, widget in self._targets.items():
            widget.clicked.connect(partial(self.clicked.emit, target))
        self.bubble = Bubble(self)
        self.setMinimumSize(SMALLEST_STAGE)
        self.setAccessibleName(self._say("stage.name"))
        self.show_claims(claims, animate=False)

    def show_claims(self, claims: ClaimTags, *, animate: bool) -> None:
        view = claims.view
        self._view, self._speech = view, None
        self.turn_to(hour_of(view.board), animate=animate)
        for seat, portrait in self.portraits.items():
            portrait.show_board(view.board, claims.ledger.role_of(seat), animate=animate)
        if self.centre:
            self.centre.show_board(view.board)
        if animate and view.events and _arrow(view.events[-1]):
            self._arrow_growth.start()
        self.setAccessibleDescription(" ".join(self._heading()))
        self._update_speakers()
        self.update()

    def set_animated(self, animated: bool) -> None:
        """Starts or stops the faces' animation, which runs only while the game does."""
        for portrait in self.portraits.values():
            portrait.set_animated(animated and not theme.still())

    def offer(self, targets: tuple[Target, ...], picked: Target | None) -> None:
        for target, widget in self._targets.items():
            offered = target in targets
            widget.offer(offered=offered, picked=target == picked, barred=bool(targets) and not offered)

    def show_thinking(self, seats: tuple[Seat, ...]) -> None:
        self._thinking = seats
        self._update_speakers()

    def show_speech(self, speech: Speaking) -> None:
        self._speech = speech
        self._speaking.start()
        self._update_speakers()

    @property
    def _last(self) -> int | None:
        """The index of the latest event other than a bid, since bids are not shown."""
        events = self._view.events
        return next(
            (i for i in reversed(range(len(events))) if not isinstance(events[i], ev.TurnTaking)), None
        )

    def _update_speakers(self) -> None:
        last = None if self._last is None else self._view.events[self._last]
        speaker = last.speaker if isinstance(last, ev.Speech | ev.Whisper) else None
        speaker = self._speech.seat if self._speech else speaker
        for seat, portrait in self.portraits.items():
            speaking = self._speech is not None and seat == speaker and self._speaking.isActive()
            portrait.act(has_floor=seat == speaker, thinking=seat in self._thinking, speaking=speaking)
        if self._speech:
            self.bubble.show_caption(self._speech_caption(self._speech.seat, self._speech.text))
        elif last:
            self.bubble.show_caption(self._with_thought(self._caption_of(last)))
        else:
            key = "intro" if self._view.header.village.may_lack_werewolf else "intro_certain"
            intro = self._say(f"one_night.{key}" if self.centre else "stage.intro")
            self.bubble.show_caption(Caption(self._say("stage.title"), large=True, aside=intro))

    def _speech_caption(self, seat: Seat, text: str) -> Caption:
        colour = theme.WHISPER if self._view.board.phase is Phase.NIGHT else theme.PAPER
        return Caption(text, colour, self._face(seat).center())

    def _caption_of(self, event: ev.Event) -> Caption:
        text = self._wording.tell(event)
        match event:
            case ev.Speech() | ev.Whisper() if event.text:
                return self._speech_caption(event.speaker, text)
            case ev.GameEnded():
                colour = theme.DARK.red if event.winner is Winner.WEREWOLVES else theme.DARK.gold
                board = self._view.board
                if self._view.viewer != ev.ALL:
                    return Caption(text, colour, large=True, aside=self._say("stage.see_roles"))
                if len(board.roles) < len(self.portraits):
                    return Caption(text, colour, large=True)
                winners = self._wording.names(filter(board.has_won, self.portraits))
                return Caption(text, colour, large=True, aside=winners)
        return Caption(text, theme.event_colour(event, theme.DARK), large=isinstance(event, ev.PhaseBegan))

    def _with_thought(self, caption: Caption) -> Caption:
        for note in self._view.notes_on(self._last or 0):
            if isinstance(note, Thought):
                return replace(caption, aside=self._say("stage.thought", text=note.text))
        return caption

    def _heading(self) -> tuple[str, str]:
        board = self._view.board
        if board.phase is None:
            return "", ""
        if board.winner:
            # The final sky shows the winner rather than the time of day, so the heading names no phase.
            return self._say("phase.over"), "" if self.centre else self._wording.dated("day", board.day)
        day = self._wording.dated("night" if board.phase is Phase.NIGHT else "day", board.day)
        if board.phase is Phase.TALK and self._view.header.village.has_open_floor:
            return day, self._say("phase.open_talk", left=self._view.speeches_left)
        rounds = max(board.round, self._view.header.village.rounds)
        return day, self._say(f"phase.{board.phase}", round=board.round, of=rounds)

    def _face(self, seat: Seat) -> QRectF:
        portrait = self.portraits[seat]
        return portrait.face.translated(portrait.pos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = self.size().expandedTo(self.minimumSize())
        layout = arrange(len(self.portraits), size, centre=self.centre is not None)
        for portrait, box in zip(self.portraits.values(), layout.seats, strict=True):
            portrait.setGeometry(box)
        middle = QRect(layout.middle)
        if self.centre:
            height = min(124, max(52, round(middle.height() * 0.36)))
            cards = QRect(0, 0, min(middle.width(), self.centre.width_at(height)), height)
            cards.moveCenter(middle.center())
            cards.moveBottom(middle.bottom())
            self.centre.setGeometry(cards)
            middle.setBottom(cards.top() + 6)
        self.bubble.setGeometry(middle)
        self._update_speakers()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        day, phase = self._heading()
        with painting(self) as painter:
            corner = QRectF(18, 9, HEADING.width() - 18, 32)
            write(painter, corner, day, theme.font(24, bold=True), theme.DARK.text)
            write(painter, corner.translated(0, 27), phase, theme.font(13), theme.DARK.text)
            self._draw_arrows(painter)

    def _draw_arrows(self, painter: QPainter) -> None:
        """Draws the arrows of the current ballot or night. Only the newest is animated."""
        for age, event in enumerate(reversed(self._view.events)):
            if isinstance(event, ev.PhaseBegan | ev.GameEnded):
                return
            if arrow := _arrow(event):
                source, target, colour = arrow
                radius = self._face(source).width() / 2 + 6
                line = QLineF(self._face(source).center(), self._face(target).center())
                if line.length() <= 2 * radius:
                    continue
                line = QLineF(line.pointAt(radius / line.length()), line.pointAt(1 - radius / line.length()))
                line.setLength(max(1, line.length() * (1 if age else self._arrow_growth.progress)))
                both_ways = [QLineF(line.center(), line.p1())] * isinstance(event, ev.Swapped)
                for each in (line, *both_ways):
                    _draw_arrow(painter, each, theme.faded(colour, 0.45 if age else 1))


def _arrow(event: ev.Event) -> tuple[Seat, Seat, QColor] | None:
    match event:
        case ev.Vote() if event.voter != event.target:
            return event.voter, event.target, theme.DARK.gold
        case ev.AttackVote() if event.voter != event.target:
            return event.voter, event.target, theme.DARK.red
        case ev.Shot():
            return event.hunter, event.seat, theme.DARK.red
        case ev.TakenAlong():
            return event.executed, event.seat, theme.DARK.red
        case ev.Poisoning():
            return event.seat, event.target, theme.DARK.red
        case ev.SheriffVote():
            return event.voter, event.target, theme.DARK.teal
        case ev.Swapped() | ev.Curing() | ev.HeirNamed():
            return event.seat, event.target, theme.DARK.teal
        case ev.Guarding() if event.seat != event.target:
            return event.seat, event.target, theme.DARK.teal
        case ev.Divination() | ev.CardSeen() | ev.MediumReading() if event.seat != event.target:
            return event.seat, event.target, theme.DARK.violet
    return None


def _draw_arrow(painter: QPainter, line: QLineF, colour: QColor) -> None:
    aim = line.unitVector()
    along, across = QPointF(aim.dx(), aim.dy()), QPointF(-aim.dy(), aim.dx())
    neck = line.p2() - along * 12
    painter.setPen(QPen(colour, 2.2, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(line.p1(), neck)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon([neck + across * 6, line.p2(), neck - across * 6])
