"""Short texts that describe a model, in the window's language."""

import math
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QColor

from wolfdesk.inference.checks.trial import Trial
from wolfdesk.inference.machine import MemoryFit, amount
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.inventory import DiskState, ModelStatus
from wolfdesk.inference.servers import address
from wolfdesk.ui import theme
from wolfdesk.ui.session.downloads import ModelProgress
from wolfdesk.ui.wording import Wording

FIT_COLOURS = {MemoryFit.FITS: theme.TEAL, MemoryFit.TIGHT: theme.AMBER, MemoryFit.TOO_LARGE: theme.RED}


def short(path: Path | str) -> str:
    """A path with `~` for the home folder."""
    path = Path(path)
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def breakable(text: str) -> str:
    """Inserts zero-width spaces into long text, so that a label can wrap a path or an id."""
    return "\u200b".join(text) if len(text) > 32 else text


def source(entry: Entry) -> str:
    if entry.on_server:
        return f"{entry.model} · {address.origin(entry.base_url)}"
    return short(entry.folder) if entry.folder else entry.model


def languages(say: Wording, codes: Sequence[str]) -> str:
    return say("models.and").join(say(f"models_language.{code}") for code in codes)


def stage(say: Wording, progress: ModelProgress) -> str:
    share = "" if progress.share is None else f" {math.floor(progress.share * 100)}%"
    return say(f"models_stage.{progress.stage}") + share


def state(say: Wording, model: ModelStatus, progress: ModelProgress | None) -> tuple[str, QColor]:
    if progress:
        return stage(say, progress), theme.GOLD
    colour = {DiskState.ABSENT: theme.MUTED, DiskState.PARTIAL: theme.AMBER, DiskState.LOST: theme.RED}
    return say(f"models_held.{model.held.value}"), colour.get(model.held, theme.TEAL)


def pace(say: Wording, progress: ModelProgress) -> str:
    if not progress.total:
        return say(f"models_stage.{progress.stage}") + "…"
    parts = [say(f"models_stage.{progress.stage}"), f"{amount(progress.done)} / {amount(progress.total)}"]
    if progress.seconds_left is not None:
        minutes = math.ceil(progress.seconds_left / 60)
        parts += [f"{amount(progress.speed)}/s", say("models.minutes_left", minutes=max(1, minutes))]
    return " · ".join(parts)


def findings(say: Wording, trial: Trial) -> list[str]:
    return [
        say("models_trial.speed", speed=trial.speed, seconds=trial.loading),
        say("models_trial.logprobs" if trial.logprobs else "models_trial.no_logprobs"),
        say("models_trial.schema" if trial.follows_schema else "models_trial.no_schema"),
    ]


def reply(say: Wording, trial: Trial) -> str:
    return say("models_trial.reply", reply=" ".join(trial.reply.split())[:240])
