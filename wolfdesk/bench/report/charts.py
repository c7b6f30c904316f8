"""Chart axes for HTML and the window. They map a value to a fraction of the width or height."""

import math
from dataclasses import dataclass

from wolfdesk.bench.report.parts import Intervals, NumberFormat


@dataclass(frozen=True)
class Axis:
    ticks: tuple[float, ...]
    style: NumberFormat

    def place(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def label(self, tick: float) -> str:
        return f"{tick * 100:zg}%" if "%" in self.style.value else f"{tick:zg}"


SHARES = Axis((0, 0.2, 0.4, 0.6, 0.8, 1), NumberFormat.PERCENT)


def axis_of(chart: Intervals) -> Axis:
    """An axis with round ticks that span every interval and the reference line."""
    ends = [end for _, figure in chart.rows for end in (figure.value, figure.low, figure.high)]
    values = [each for each in (*ends, chart.reference) if each is not None] or [0]
    low, high = min(values), max(values)
    rough = (high - low or 1) / 6
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    style = chart.rows[0][1].style if chart.rows else NumberFormat.WHOLE
    return Axis(tuple(round(n * step, 10) for n in range(first, last + 1)), style)
