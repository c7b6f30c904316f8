"""Where the seats stand on the stage, and what room they leave in the middle."""

import math
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise

from PySide6.QtCore import QPoint, QRect, QSize

HEADING = QRect(0, 0, 168, 66)
"""The corner that is kept for the day and the phase."""
HALO = 8
"""Above a face, for its ring."""
CAPTION = 38
"""Below a face, for the name and the fate."""
_EDGE = 8
_SAMPLES = 360


@dataclass(frozen=True)
class Seating:
    seats: tuple[QRect, ...]
    """Clockwise from the top."""
    middle: QRect


def arrange(count: int, stage: QSize) -> Seating:
    """The largest faces that leave room to speak, on a ring that grows squarer as it grows crowded."""
    largest = min(170, round(min(stage.height() * 0.19, stage.width() * 0.115)))
    for face in range(largest, 20, -3):
        size = QSize(max(round(face * 1.5), face + 44), HALO + face + CAPTION)
        for squareness, drop in ((2.3, 0), (3, 0), (2.3, 24), (3, 24), (4, 48)):
            seats = _ring(count, stage, size, squareness, drop)
            if not any(a.intersects(b) for a, b in combinations((HEADING, *seats), 2)):
                middle = _middle(seats, stage, drop)
                if middle.width() >= stage.width() * 0.42 and middle.height() >= stage.height() * 0.3:
                    return Seating(seats, middle)
    raise ValueError(f"{count} seats do not fit on a stage of {stage.width()} by {stage.height()}")


def _ring(count: int, stage: QSize, size: QSize, squareness: float, drop: int) -> tuple[QRect, ...]:
    across = min((stage.width() - size.width()) / 2 - _EDGE, stage.height() * 0.9)
    down = (stage.height() - drop - size.height()) / 2 - _EDGE

    def bent(value: float) -> float:
        return math.copysign(abs(value) ** (2 / squareness), value)

    angles = (math.tau * step / _SAMPLES for step in range(_SAMPLES + 1))
    curve = [(across * bent(math.sin(angle)), -down * bent(math.cos(angle))) for angle in angles]
    # Measured in seats, not pixels, so that neighbours are as clear of each other on a side as at the top.
    steps = (
        max(abs(x - last_x) / size.width(), abs(y - last_y) / size.height())
        for (last_x, last_y), (x, y) in pairwise(curve)
    )
    walked = [0.0, *accumulate(steps)]
    seats = []
    for seat in range(count):
        goal = walked[-1] * seat / count
        index = next(index for index, distance in enumerate(walked) if distance > goal)
        share = (goal - walked[index - 1]) / (walked[index] - walked[index - 1])
        x, y = (a + (b - a) * share for a, b in zip(curve[index - 1], curve[index], strict=True))
        box = QRect(QPoint(), size)
        box.moveCenter(QPoint(round(stage.width() / 2 + x), round((stage.height() + drop) / 2 + y)))
        seats.append(box)
    return tuple(seats)


def _middle(seats: tuple[QRect, ...], stage: QSize, drop: int) -> QRect:
    x, y = stage.width() // 2, (stage.height() + drop) // 2

    def tallest(reach: int) -> QRect:
        near = [seat for seat in seats if seat.right() >= x - reach and seat.left() <= x + reach]
        top = max((seat.bottom() + 1 for seat in near if seat.center().y() < y), default=HEADING.height())
        bottom = min((seat.top() for seat in near if seat.center().y() >= y), default=y * 2 - top)
        return QRect(x - reach, top, 2 * reach, max(0, bottom - top))

    rooms = (tallest(round(stage.width() * percent / 100)) for percent in range(21, 30))
    return max(rooms, key=lambda room: room.width() * room.height())
