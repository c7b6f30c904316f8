"""Computes the seats' positions on the stage, and the free rectangle in the middle."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from typing import TypeAlias

from PySide6.QtCore import QPoint, QRect, QSize

SMALLEST_STAGE = QSize(680, 380)
HEADING = QRect(0, 0, 146, 62)
"""The corner that is kept for the day and the phase."""
HALO = 11
"""Pixels above a face, for its ring and its role."""
CAPTION = 37
"""Pixels below a face, for the name and the fate."""
_EDGE = 4

Point: TypeAlias = tuple[float, float]


def _shape(upper: float, lower: float) -> tuple[Point, ...]:
    """The right half of a superellipse, from the top down. The exponents: 2 is round, more is squarer."""
    points = []
    for step in range(161):
        x, y = math.sin(math.pi * step / 160), -math.cos(math.pi * step / 160)
        power = upper if y < 0 else lower
        reach = (abs(x) ** power + abs(y) ** power) ** (1 / power)
        points.append((x / reach, y / reach))
    return tuple(points)


# In order of preference: round, then pointed at the top to avoid the heading, then squarer for more seats.
_SHAPES = (_shape(2.3, 2.3), _shape(1.5, 2.6), _shape(2.6, 3.5), _shape(2.4, 8), _shape(5, 8))
# How far the ring may move down, in pixels. The last clears the heading whatever the shape.
_DROPS = (0, 28, HEADING.height() - _EDGE + 1)


@dataclass(frozen=True)
class SeatLayout:
    seats: tuple[QRect, ...]
    """Clockwise from the top."""
    middle: QRect


@lru_cache(maxsize=16)
def arrange(count: int, stage: QSize, *, centre: bool = False) -> SeatLayout:
    """Finds the largest faces that leave room for the bubble. `stage` is at least `SMALLEST_STAGE`."""
    largest = min(170, round(min(stage.height() * 0.19, stage.width() * 0.115)))
    # With centre cards and fewer than seven seats, first try layouts with a taller middle.
    roomy = product((0.42, 0.37) if centre and count < 7 else (), range(largest, round(largest * 0.75), -4))
    for share, face_size in (*roomy, *product((0.32,), range(largest, 24, -4))):
        size = QSize(max(round(face_size * 1.45), face_size + 40), HALO + face_size + CAPTION)
        for drop, shape in product(_DROPS, _SHAPES):
            area = QRect(0, drop, stage.width(), stage.height() - drop)
            seats = _ring(count, area, size, shape)
            if not any(a.intersects(b) for a, b in combinations((HEADING, *seats), 2)):
                middle = _middle(seats, area)
                if middle.height() >= stage.height() * share:
                    return SeatLayout(seats, middle)
    raise ValueError(f"{count} seats do not fit on a stage of {stage.width()} by {stage.height()}")


def _ring(count: int, area: QRect, size: QSize, shape: tuple[Point, ...]) -> tuple[QRect, ...]:
    """Spaces seats along `shape`. Distances are in seat sizes, so gaps match at the sides and the top."""
    across = (
        min((area.width() - size.width()) / 2 - _EDGE, max(area.height() * 0.9, count * 28)) / size.width()
    )
    down = ((area.height() - size.height()) / 2 - _EDGE) / size.height()
    curve = [(x * across, y * down) for x, y in shape]
    low, high = 0.0, 2 * (across + down)
    for _ in range(12):
        gap = (low + high) / 2
        half = _walk(curve, gap)[: count // 2 + 1]
        if len(half) > count // 2 and (count % 2 == 0 or 2 * half[-1][0] >= gap):
            low = gap
        else:
            high = gap
    half = _walk(curve, low)[: (count + 1) // 2]
    places = [*half, *([] if count % 2 else curve[-1:]), *((-x, y) for x, y in reversed(half[1:]))]
    corner = QPoint(area.width() - size.width(), area.height() - size.height()) / 2 + area.topLeft()
    return tuple(
        QRect(corner + QPoint(round(x * size.width()), round(y * size.height())), size) for x, y in places
    )


def _walk(curve: list[Point], gap: float) -> list[Point]:
    stops = [curve[0]]
    last_x, last_y = curve[0]
    for x, y in curve:
        # Seats are rectangles, so use the 4-norm, which is close to the larger of the two offsets.
        if (x - last_x) ** 4 + (y - last_y) ** 4 >= gap**4:
            stops.append((x, y))
            last_x, last_y = x, y
    return stops


def _middle(seats: tuple[QRect, ...], area: QRect) -> QRect:
    x, y = area.center().x(), area.center().y()
    span = min(area.width(), 2 * area.height())

    def tallest(reach: int) -> QRect:
        near = [seat for seat in seats if seat.right() >= x - reach and seat.left() <= x + reach]
        top = max((seat.bottom() + 1 for seat in near if seat.center().y() < y), default=HEADING.height())
        bottom = min((seat.top() for seat in near if seat.center().y() >= y), default=y * 2 - top)
        return QRect(x - reach, top, 2 * reach, max(0, bottom - top))

    rooms = (tallest(round(span * percent / 100)) for percent in range(18, 31))
    return max(rooms, key=lambda room: room.width() * room.height() ** 1.5)
