from itertools import combinations

from hypothesis import example, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QRect, QSize

from wolfdesk.game.village import FEWEST_SEATS, MOST_SEATS
from wolfdesk.ui.table.stage.seat_layout import HEADING, SMALLEST_STAGE, arrange


@settings(max_examples=20)
@given(st.integers(SMALLEST_STAGE.width(), 2600), st.integers(SMALLEST_STAGE.height(), 1600))
@example(SMALLEST_STAGE.width(), SMALLEST_STAGE.height())
@example(SMALLEST_STAGE.width() + 1, SMALLEST_STAGE.height())
def test_every_village_fits_every_stage_with_nothing_overlapping(width, height):
    stage = QRect(QPoint(), QSize(width, height))
    for count in range(FEWEST_SEATS, MOST_SEATS + 1):
        layout = arrange(count, stage.size(), centre=width % 2 == 0)
        boxes = (HEADING, layout.middle, *layout.seats)
        assert len(layout.seats) == count
        assert all(stage.contains(box) for box in boxes)
        assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
        assert layout.middle.width() >= 240
