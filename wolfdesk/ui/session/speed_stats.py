"""Generation speed, cache reuse and memory use, limited to what a view may reveal."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.game.notes import Cost
from wolfdesk.game.view import View
from wolfdesk.inference.machine import amount
from wolfdesk.ui.session.playback import indices_seen_by
from wolfdesk.ui.wording import Wording

_RECENT_TURNS = 8
_REUSE_ROUNDING = 0.05


@dataclass(frozen=True)
class SpeedStats:
    speed: float | None = None
    """Tokens a second."""
    reuse: float | None = None
    """The share of the prompts' tokens that did not have to be evaluated again."""
    memory: int | None = None  # In bytes.
    model: str = ""
    """The model that the speed and reuse belong to, if the seats have different ones."""
    limited: bool = False  # Whether the figures are rounded or withheld to keep secrets.

    def worded(self, say: Wording) -> str:
        kind, facts = "rough_" * self.limited, [self.model]
        if self.speed is not None:
            facts.append(say(f"table_gauge.{kind}speed", speed=f"{self.speed:.{int(self.speed < 10)}f}"))
        if self.reuse is not None:
            facts.append(say(f"table_gauge.{kind}reuse", share=f"{self.reuse:.0%}"))
        if self.memory is not None:
            facts.append(say(f"table_gauge.{kind}memory", size=amount(self.memory)))
        return " · ".join(filter(None, facts))


def memory_in_use() -> int:
    """The larger of the resident size and MLX's buffers, which a resident size can leave out. In bytes."""
    mlx = getattr(sys.modules.get("wolfdesk.inference.engine.runtime"), "mx", None)
    return max(psutil.Process().memory_info().rss, int(mlx.get_active_memory()) if mlx else 0)


def speed_stats(record: View, shown: View, loaded: int | None) -> SpeedStats:
    """The figures for `shown`. `loaded` is the bytes in use before the first step, or None for a replay.

    Any view but the all-seeing one gets no figures if the seats' models differ, since a model may reveal a
    side. Otherwise it gets rounded totals of completed talk rounds, which single out no seat or night.
    """
    if shown.viewer == ALL:
        costs = [note for note in shown.notes if isinstance(note, Cost) and note.prompt]
        holder = shown.holders.get(costs[-1].seat) if costs else None
        own = [cost for cost in costs if shown.holders.get(cost.seat) == holder]
        model = holder.name if holder and len(set(shown.holders.values())) > 1 else ""
        return SpeedStats(_speed(own[-_RECENT_TURNS:]), _reuse(own), loaded and memory_in_use(), model)
    if len(shown.holders) < len(shown.header.seats):
        return SpeedStats(limited=True)
    costs = _in_whole_rounds(record, len(indices_seen_by(shown, PUBLIC)))
    speed, reuse = _speed(costs), _reuse(costs)
    coarse = reuse and round(reuse / _REUSE_ROUNDING) * _REUSE_ROUNDING
    return SpeedStats(speed and float(f"{speed:.2g}"), coarse, loaded, limited=True)


def _in_whole_rounds(record: View, public_shown: int) -> list[Cost]:
    whole: list[Cost] = []
    running: list[Cost] = []
    talking = False
    for index in indices_seen_by(record, PUBLIC)[:public_shown]:
        if isinstance(event := record.events[index], ev.PhaseBegan):
            whole, running, talking = whole + running, [], event.phase is Phase.TALK
        elif talking:
            running += (note for note in record.notes_on(index) if isinstance(note, Cost))
    return whole


def _speed(costs: Sequence[Cost]) -> float | None:
    """Tokens a second. If a server does not time generation separately, the whole call's time is used."""
    seconds = sum(cost.writing or cost.seconds for cost in costs if cost.generated)
    return sum(cost.generated for cost in costs) / seconds if seconds else None


def _reuse(costs: Sequence[Cost]) -> float | None:
    sent = sum(cost.prompt for cost in costs)
    return max(0, 1 - sum(cost.evaluated for cost in costs) / sent) if sent else None
