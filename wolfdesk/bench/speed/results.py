"""What a run of speed saves: its game, and then one result for each way of running the model."""

from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel

from wolfdesk.bench.runs import Run
from wolfdesk.bench.speed.token_counts import Count
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.roles import Seat

GAME = "game"
TIMED = "timed/"


class RecordedGame(BaseModel, frozen=True):
    model: ModelUsed
    whole: Count
    seats: tuple[Seat, ...]
    """Those whose requests are timed."""
    sample: Count


class Timed(BaseModel, frozen=True):
    seconds: float
    prompt: int
    evaluated: int | None
    """None from a server that does not tell what it had kept."""
    generated: int
    first_word: float | None
    """The median, in seconds."""
    peak_memory: int | None = None
    """Bytes of MLX's, with the weights. A server's is not known."""
    quantization: str = ""
    reading: float | None = None
    writing: float | None = None
    """The model's seconds on prompts and on replies, where they are known."""
    lengths: dict[int, int] = {}
    """Of Wolfdesk's replies, by their seeds. The others are asked for the same."""


@dataclass(frozen=True)
class SpeedResults:
    game: RecordedGame | None
    timed: dict[str, Timed]

    @classmethod
    def of(cls, run: Run) -> Self:
        rows, damaged = dict(run.results()), f"Run {run.id} is damaged"
        game = validated(RecordedGame, rows.pop(GAME), damaged) if GAME in rows else None
        return cls(
            game, {key.removeprefix(TIMED): validated(Timed, row, damaged) for key, row in rows.items()}
        )
