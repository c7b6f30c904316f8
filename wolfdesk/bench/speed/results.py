"""The saved results of a speed run: the recorded game, and a timing for each way of running the model."""

from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel

from wolfdesk.bench.runs import Run
from wolfdesk.bench.speed.token_counts import Count
from wolfdesk.errors import Message
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.roles import Seat

GAME = "game"
TIMED = "timed/"


class RecordedGame(BaseModel, frozen=True):
    model: ModelUsed
    whole: Count
    seats: tuple[Seat, ...]
    """The seats whose requests are timed."""
    sample: Count


class Timed(BaseModel, frozen=True):
    seconds: float
    prompt: int
    evaluated: int | None
    """The prompt tokens evaluated. None for a server that does not report its cached tokens."""
    generated: int
    first_word: float | None
    """The median seconds from the start of a turn to the first word of its speech."""
    peak_memory: int | None = None
    """The most bytes that MLX held, with the weights. None for a server."""
    quantization: str = ""
    reading: float | None = None
    writing: float | None = None
    """The model's seconds on prompts and on replies, where they are known."""
    lengths: dict[int, int] = {}
    """The tokens in each of Wolfdesk's replies, by seed. The baselines are asked for the same lengths."""


@dataclass(frozen=True)
class SpeedResults:
    game: RecordedGame | None
    timed: dict[str, Timed]

    @classmethod
    def of(cls, run: Run) -> Self:
        rows, damaged = dict(run.results()), Message("bench.damaged", run=run.id)
        game = validated(RecordedGame, rows.pop(GAME), damaged) if GAME in rows else None
        return cls(
            game, {key.removeprefix(TIMED): validated(Timed, row, damaged) for key, row in rows.items()}
        )
