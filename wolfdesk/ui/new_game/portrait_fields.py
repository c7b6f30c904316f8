"""The cast editor's choice of a face: a shipped portrait, or a picture that is cropped with sliders."""

from pathlib import Path

from PIL.Image import Image
from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSlider, QWidget

from wolfdesk.game.view import Character, Language
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast
from wolfdesk.pictures import FILE, MOST_ZOOM, Crop, portrait_of
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Choice, Label, fields
from wolfdesk.ui.drawing import painting
from wolfdesk.ui.file_dialogs import ask_which
from wolfdesk.ui.portraits import draw_face, icon
from wolfdesk.ui.wording import Wording

_PATTERNS = "*.png *.jpg *.jpeg *.webp *.gif"
_OWN = "own"
_FACE_PIXELS = 132
_STEPS = 100
"""A slider's steps in one unit of a `Crop`."""
_RANGES = {"zoom": (1, MOST_ZOOM), "across": (0, 1), "down": (0, 1)}


def showing(portrait: str | bytes) -> Character:
    """A nameless character with this face."""
    return Character("", "", picture=portrait) if isinstance(portrait, bytes) else Character("", portrait)


class _Face(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.character = Character("", "")
        self.setFixedSize(_FACE_PIXELS, _FACE_PIXELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_face(painter, QRectF(self.rect()), self.character)


class PortraitFields(QWidget):
    chosen = Signal(object)
    """A shipped portrait's key, or a picture's portrait."""
    file_chosen = Signal(Path)

    def __init__(self, say: Wording, language: Language) -> None:
        super().__init__()
        self._say = say
        self._original: Image | None = None
        self._picture = b""
        """The character's last picture, which stays on offer while shipped portraits are tried."""
        self.face = _Face()
        self.shipped = Choice(say("form.portrait"))
        self.shipped.setIconSize(QSize(24, 24))
        for character in cast(MOST_SEATS, language):
            self.shipped.addItem(icon(character), character.name, character.portrait)
        self.browse = Button(say("cast.picture"), self._browse)
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in _RANGES}
        self._cropping = QWidget()
        limits = say("cast.limits", megabytes=FILE.megabytes, megapixels=FILE.megapixels)
        self._limits = Label(limits, 12, theme.MUTED)
        self._lay_out()
        self.shipped.currentIndexChanged.connect(self._portrait_chosen)
        for slider in self.sliders.values():
            slider.valueChanged.connect(self._crop)

    def _lay_out(self) -> None:
        grid = QGridLayout(self._cropping)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setVerticalSpacing(2)
        for place, (name, slider) in enumerate(self.sliders.items()):
            slider.setRange(*(end * _STEPS for end in _RANGES[name]))
            slider.setAccessibleName(self._say(f"cast.{name}"))
            grid.addWidget(Label(slider.accessibleName(), 12, theme.MUTED, bold=True), 0, place)
            grid.addWidget(slider, 1, place)
        fields(choices := QWidget(), [self.shipped, self.browse], self._cropping, self._limits).addStretch()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setSpacing(16)
        layout.addWidget(self.face)
        layout.addWidget(choices, 1)

    def take(self, portrait: str | bytes) -> None:
        """Shows another character's face, without a signal."""
        self._original, self._picture = None, b""
        self._show(portrait)

    def take_picture(self, original: Image) -> None:
        """Chooses a decoded picture, which can be cropped until another face is taken."""
        self._original = original
        for name, slider in self.sliders.items():
            with QSignalBlocker(slider):
                slider.setValue(round(getattr(Crop(), name) * _STEPS))
        self._crop()

    def _browse(self) -> None:
        kinds = f"{self._say('cast.pictures')} ({_PATTERNS} {_PATTERNS.upper()})"
        ask_which(self, self._say("form.portrait"), kinds, lambda name: self.file_chosen.emit(Path(name)))

    def _portrait_chosen(self) -> None:
        key = self.shipped.currentData()
        self._choose(self._picture if key == _OWN else key)

    def _crop(self) -> None:
        if self._original:
            crop = Crop(**{name: slider.value() / _STEPS for name, slider in self.sliders.items()})
            self._choose(portrait_of(self._original, crop))

    def _choose(self, portrait: str | bytes) -> None:
        self._show(portrait)
        self.chosen.emit(portrait)

    def _show(self, portrait: str | bytes) -> None:
        self.face.character = character = showing(portrait)
        self.face.update()
        self._picture = character.picture or self._picture
        with QSignalBlocker(self.shipped):
            self.shipped.removeItem(MOST_SEATS)
            if self._picture:
                self.shipped.addItem(icon(showing(self._picture)), self._say("cast.own_picture"), _OWN)
            self.shipped.choose(character.portrait or _OWN)
        can_crop = bool(character.picture and self._original)
        self._cropping.setVisible(can_crop)
        self._limits.setVisible(not can_crop)
