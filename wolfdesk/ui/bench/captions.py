"""Short texts that describe a benchmark run, in the window's language."""

import math
import re

from PySide6.QtGui import QColor

from wolfdesk.bench.kinds import KINDS
from wolfdesk.bench.runs import Run, UnreadableRun
from wolfdesk.inference.machine import amount
from wolfdesk.library.safe_text import one_line
from wolfdesk.ui import theme
from wolfdesk.ui.bench.runner import QueuedRun
from wolfdesk.ui.wording import Wording, window_words

_MAX_ACTIVITY_CHARS = 48
_COMMAND = re.compile(r"`wolfdesk bench (\w+) \d+`|(?<![A-Za-z0-9/-])--(?:schedule )?([a-z-]+)")


def cut(text: str, max_chars: int) -> str:
    text = one_line(text)
    return text if len(text) <= max_chars else text[:max_chars] + "…"


def title(say: Wording, run: Run | UnreadableRun) -> str:
    return one_line(run.manifest.title) if isinstance(run, Run) else say("bench.unreadable", run=run.id)


def about(say: Wording, run: Run | UnreadableRun) -> str:
    if isinstance(run, UnreadableRun):
        return f"{run.id} · {say(f'bench_status.{run.status}')}"
    kind = say(f"bench_{run.kind}.name") if run.kind in KINDS else one_line(run.kind)
    return f"{run.id} · {kind} · {run.manifest.created.astimezone():%Y-%m-%d %H:%M}"


def state(say: Wording, status: str, job: QueuedRun | None) -> tuple[str, QColor]:
    if job is None:
        colour = {"finished": theme.TEAL, "damaged": theme.RED}.get(status, theme.AMBER)
        return say(f"bench_status.{status}"), colour
    share = "" if job.share is None else f" {math.floor(job.share * 100)}%"
    return say(f"bench_step.{job.step}") + share, theme.GOLD


def pace(say: Wording, job: QueuedRun) -> str:
    parts = [say(f"bench_step.{job.step}")]
    if (now := job.progress) and job.step != "stopping":
        count = amount if job.step == "downloading" else "{:,}".format
        parts += [f"{count(now.done)} / {count(now.total)}" if now.total else count(now.done)]
        parts += [say("bench.failed", failed=now.failed)] if now.failed else []
        parts += [_time_left(say, now.remaining), cut(now.doing, _MAX_ACTIVITY_CHARS)]
    return " · ".join(filter(None, parts))


def _time_left(say: Wording, seconds: float | None) -> str:
    if seconds is None:
        return say("bench_left.unknown")
    if seconds < 55:
        return say("bench_left.seconds", seconds=5 * math.ceil(max(1, seconds) / 5))
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    return say("bench_left.hours" if hours else "bench_left.minutes", hours=hours, minutes=minutes)


def without_commands(say: Wording, text: str) -> str:
    """Replaces each CLI command or flag in a report's text with the name of the equivalent control."""
    controls = window_words(say.language)["bench_control"]
    return _COMMAND.sub(lambda found: controls.get(found[1] or found[2], found[0]), text)
