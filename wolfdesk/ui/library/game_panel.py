"""The panel for the selected game: its players, its search hits and its command buttons."""

from collections.abc import Callable, Mapping
from itertools import pairwise

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QWidget

from wolfdesk.language.narration import Narrator
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import KEPT
from wolfdesk.ui import theme
from wolfdesk.ui.controls import ENTER, Button, Label, Panel, column
from wolfdesk.ui.drawing import RIGHT, write
from wolfdesk.ui.library import captions
from wolfdesk.ui.library.game_list import RowDelegate
from wolfdesk.ui.library.queries import MOST_HITS, GameDetails
from wolfdesk.ui.portraits import Pose, draw_face
from wolfdesk.ui.wording import Wording

_BUTTONS = (
    ("replay", "resume", "review"),
    ("article", "export", "branch"),
    ("copy", "zenn"),
    ("restore", "erase", "delete"),
)


class _DrawnList(QListWidget):
    """A list whose rows are painted by `draw`. An item's text is only for screen readers."""

    picked = Signal(int)

    def __init__(self, name: str, height: int, draw: Callable[[QPainter, QRectF, int], None]) -> None:
        super().__init__()
        self._height = height
        self.setObjectName("library_items")
        self.setAccessibleName(name)
        self.setItemDelegate(RowDelegate(self, draw))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.clicked.connect(lambda index: self.picked.emit(index.row()))

    def fill(self, texts: list[str]) -> None:
        self.clear()
        for text in texts:
            QListWidgetItem(text, self).setSizeHint(QSize(0, self._height))
        self.setVisible(bool(texts))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.currentRow() >= 0:
            self.picked.emit(self.currentRow())
        else:
            super().keyPressEvent(event)


class GamePanel(Panel):
    def __init__(self, say: Wording, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self._say = say
        self.game: GameDetails | None = None
        self.title, self.outcome = Label("", 20, bold=True), Label("", 13, bold=True)
        self.facts, self.heading, self.note = (Label("", 12, theme.MUTED) for _ in range(3))
        self.cast = _DrawnList(say("library.cast"), 38, self._draw_seat)
        self.cast.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.hits = _DrawnList(say("library.hits"), 74, self._draw_hit)
        self.hits.setMouseTracking(True)
        self.hits.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.buttons: dict[str, Button] = {}
        labels = (self.title, self.outcome, self.facts, self.heading)
        layout = column(self, *labels, margins=(16, 12, 16, 14), spacing=5)
        self.heading.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(self.cast, 100)
        layout.addWidget(self.hits, 100)
        layout.addStretch(1)
        layout.addWidget(self.note)
        self._commands = commands
        for names in _BUTTONS:
            layout.addWidget(line := QWidget())
            (grid := QGridLayout(line)).setContentsMargins(0, 0, 0, 0)
            grid.setSpacing(5)
            for place, name in enumerate(names):
                kind = "primary" if name in ("replay", "restore") else ""
                self.buttons[name] = Button(say(f"library_do.{name}"), commands[name].trigger, kind)
                grid.addWidget(self.buttons[name], 0, place)
        self.show_message("", "")

    def update_buttons(self) -> None:
        """Shows a button for each enabled command. Branch stays visible when disabled: a note says why."""
        for name, button in self.buttons.items():
            usable = self._commands[name].isEnabled()
            button.setEnabled(usable)
            button.setVisible(usable or (name == "branch" and self.game is not None))

    def show_message(self, title: str, text: str) -> None:
        self.game = None
        self._write(title, "", text, "", "")
        self.cast.fill([])
        self.hits.fill([])

    def show_game(self, details: GameDetails) -> None:
        say, summary, found = self._say, details.summary, details.hits
        if details == self.game:
            return
        self.game = details
        self._narrator = Narrator(details.view.header, say.language)
        count = f"{len(found)}{'+' * (len(found) == MOST_HITS)}"
        self._write(
            say("library.game", game=summary.game),
            captions.outcome(say, summary),
            f"{say.village(summary.village)} · {captions.facts(say, summary)}",
            say("library.found", count=count) if found else say("library.cast"),
            self._caveat(details),
        )
        self.outcome.set_colour(captions.outcome_colour(summary))
        self.hits.fill([f"{captions.source(say, hit)}: {hit.snippet}" for hit in found])
        seats = () if found else details.view.header.seats
        self.cast.fill([", ".join(filter(None, self._seat(details, seat))) for seat in seats])

    def _write(self, *texts: str) -> None:
        labels = (self.title, self.outcome, self.facts, self.heading, self.note)
        for label, text in zip(labels, texts, strict=True):
            label.setText(text)
            label.setVisible(bool(text))

    def _caveat(self, details: GameDetails) -> str:
        if deleted := details.summary.deleted:
            return self._say("library.kept", date=f"{(deleted + KEPT).astimezone():%Y-%m-%d}")
        if not details.whole:
            return self._say("library.partial")
        return self._say("library.confined") if details.summary.confined_to else ""

    def _seat(self, details: GameDetails, seat: int) -> tuple[str, str, str]:
        """A seat's name, role and player. Other seats' roles are hidden until the game has ended."""
        view, held = details.view, details.holders.get(seat)
        name = one_line(view.header.name(seat)) + (" †" if seat in view.board.deaths else "")
        card = self._narrator.card(view.board, seat) if seat == view.viewer or view.board.winner else ""
        holder = captions.holder(self._say, held.name, imported=details.summary.imported) if held else ""
        return name, card, holder

    def _draw_seat(self, painter: QPainter, box: QRectF, number: int) -> None:
        if not self.game:
            return
        view, seat = self.game.view, number + 1
        name, card, holder = self._seat(self.game, seat)
        face = QRectF(box.left() - 8, box.center().y() - 15, 30, 30)
        pose = Pose.DEAD if seat in view.board.deaths else Pose.CALM
        draw_face(painter, face, view.header.characters[number], pose)
        left, room = face.right() + 8, box.right() - face.right() - 4
        shares = pairwise((0, 0.39, 0.7, 1))
        cells = [
            QRectF(left + start * room, box.top(), (end - start) * room - 4, box.height())
            for start, end in shares
        ]
        write(painter, cells[0], name, theme.font(13, bold=True), theme.TEXT)
        if card:
            write(painter, cells[1], card, theme.font(12), theme.role_colour(view.board.cards[seat]))
        rest = cells[2] if card else cells[1].united(cells[2])
        write(painter, rest, holder, theme.font(12), theme.MUTED, RIGHT)

    def _draw_hit(self, painter: QPainter, box: QRectF, number: int) -> None:
        if self.game:
            hit = self.game.hits[number]
            head = QRectF(box.left(), box.top(), box.width(), 18)
            colour = theme.MUTED if hit.kind == "speech" else theme.VIOLET
            write(painter, head, captions.source(self._say, hit), theme.font(12, bold=True), colour)
            captions.draw_snippet(painter, box.adjusted(0, 19, 0, 0), hit)
