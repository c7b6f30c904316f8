"""The checks of a real model: it loads, its cache is right, and it plays."""

import time
from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Self

from wolfdesk.bench.tournament.seating import seating
from wolfdesk.bench.tournament.tallies import Measure, tallies
from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.engine_checks import FULL_PRECISION, agreement_finding
from wolfdesk.doctor.findings import CheckStatus, DoctorWording, Finding
from wolfdesk.game.events import ALL, Speech, Vote
from wolfdesk.game.notes import Cost, Mend, Mended
from wolfdesk.game.view import Language, View
from wolfdesk.inference import machine
from wolfdesk.inference.checks.cache_consistency import compare
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.pool import Loaded
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Library
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.table import Shown, Signal

_SEATS = 5
_QUOTES = 4
_GPU_PROMPT_TOKENS = 1100
"""Longer than Gemma's largest sliding window (1,024). A CPU would take minutes, so its prompt is shorter."""
_CPU_PROMPT_TOKENS = 32
_WARNING_FALLBACK_RATE = 1 / 3
_TRAINED_TOLERANCE = 0.25
"""The drift allowed in half precision. Cache faults show more in a trained model than in a random one."""


@dataclass(frozen=True)
class PlayStats:
    """A model's figures in one game. `prompt` to `generated` are token counts, and speeds are tokens/s."""

    speeches: int
    faulty: int
    """Speeches whose first draft had any fault."""
    fallbacks: int
    """Speeches that came partly or wholly from the phrasebook."""
    faults: dict[str, int]
    """The count of each fault in first drafts of speeches, plans and choices."""
    prompt: int
    evaluated: int
    generated: int
    reading_speed: float | None
    writing_speed: float | None
    seconds: float
    peak_memory: int | None

    @classmethod
    def of(cls, record: View, seconds: float, peak_memory: int | None) -> Self:
        seats = dict.fromkeys(record.header.seats, 0)
        counts: Counter[str] = Counter()
        faults: Counter[str] = Counter()
        speeches = 0
        for side in tallies(record, seating(record, mixed=False), seats, seats):
            speeches += int(side.get(Measure.CANNED, (0, 0))[1])
            for key, (count, _) in side.items():
                measure, _, fault = key.partition("/")
                counts[key] += int(count)
                if count and measure in (Measure.FAULT, Measure.BAD_FORM):
                    faults[fault] += int(count)
        costs = [note for note in record.notes if isinstance(note, Cost)]
        busy, writing = sum(cost.seconds for cost in costs), sum(cost.writing for cost in costs)
        evaluated, generated = counts[Measure.EVALUATED], counts[Measure.GENERATED]
        return cls(
            *(speeches, counts[Measure.FAULTY], counts[Measure.CANNED], dict(faults.most_common())),
            *(counts[Measure.PROMPT], evaluated, generated),
            reading_speed=round(evaluated / (busy - writing), 1) if 0 < writing < busy else None,
            writing_speed=round(generated / (writing or busy), 1) if busy else None,
            seconds=round(seconds, 1),
            peak_memory=peak_memory,
        )


async def loads(model: str, ctx: CheckContext) -> Finding:
    entry, began = Catalogue.load().find(model), time.monotonic()
    loaded = await _load(model, ctx)
    return ctx.say.finding(
        CheckStatus.OK,
        "loaded",
        model=entry.name,
        backend=entry.backend,
        precision=loaded.quantization or "?",
        context=loaded.backend.context,
        assist=entry.assist,
        seconds=time.monotonic() - began,
    )


async def agrees(model: str, ctx: CheckContext) -> Finding:
    loaded = await _load(model, ctx)
    tokens = _GPU_PROMPT_TOKENS if machine.has_apple_gpu() else _CPU_PROMPT_TOKENS
    agreement = await compare(ctx.pool, loaded.backend, tokens)
    tolerance = FULL_PRECISION if loaded.quantization == "float32" else _TRAINED_TOLERANCE
    return agreement_finding(ctx.say, agreement, tolerance, loaded.quantization)


async def plays(model: str, language: Language, ctx: CheckContext) -> Finding:
    """Play one five-seat game of up to two rounds a day, outside the user's library."""
    entry = Catalogue.load().find(model)
    rounds = min(entry.rounds or 2, 2)
    setup = Setup(
        "aiwolf5",
        {"day_zero_talk": False},
        model=model,
        language=language,
        rounds=rounds,
        seed=1,
        personas="shipped",
    )

    def report_progress(signal: Signal) -> None:
        if isinstance(signal, Shown) and isinstance(signal.view.events[-1], Speech | Vote):
            said = sum(isinstance(event, Speech) for event in signal.view.events)
            ctx.progress(ctx.say("report.playing", day=signal.view.board.day, speeches=said))

    with Library(ctx.scratch / "games.sqlite3") as library:
        table = await Lobby(library, ctx.pool).start(setup)
        table.watch(ALL, report_progress)
        began = time.monotonic()
        record = await table.run()
    stats = PlayStats.of(record, time.monotonic() - began, None if entry.on_server else _peak_memory())
    return replace(play_finding(ctx.say, stats, entry.assist), quotes=_quotes(ctx.say, record))


def play_finding(say: DoctorWording, stats: PlayStats, assist: str) -> Finding:
    figures, rate = asdict(stats), stats.fallbacks / max(1, stats.speeches)
    known = {name: "?" if value is None else value for name, value in figures.items()}
    faults = ", ".join(f"{fault} {count}" for fault, count in stats.faults.items()) or say("report.none")
    reuse = 1 - stats.evaluated / stats.prompt if stats.prompt else 0
    lines = [
        say("found.played", rate=rate, **known),
        say("found.faults", faulty=stats.faulty, kinds=faults),
        say("found.speed", **known),
        say("found.reuse", reuse=reuse, **known),
    ]
    if stats.peak_memory:
        lines.append(say("found.peak", peak=machine.amount(stats.peak_memory)))
    # The script level is for models too weak to play, so using only the phrasebook is not a failure there.
    if stats.fallbacks == stats.speeches and assist != "script":
        status, advice = CheckStatus.FAILED, say("advice.mute")
    elif rate > _WARNING_FALLBACK_RATE:
        status, advice = CheckStatus.WARNING, say("advice.fallbacks")
    else:
        status, advice = CheckStatus.OK, ""
    rates = {"fallback_rate": round(rate, 3), "cache_reuse": round(reuse, 3)}
    return Finding(status, "\n".join(lines), advice, figures | rates)


def _quotes(say: DoctorWording, record: View) -> tuple[str, ...]:
    """A few speeches from across the game. Phrasebook lines are marked as not the model's own."""
    canned = {n.anchor for n in record.notes if isinstance(n, Mended) and n.how is Mend.PHRASEBOOK}
    lines = [
        f"{record.header.name(event.speaker)}: {one_line(event.text)}" + say("report.canned") * (at in canned)
        for at, event in enumerate(record.events)
        if isinstance(event, Speech)
    ]
    return tuple(lines[:: max(1, len(lines) // _QUOTES)][:_QUOTES])


async def _load(model: str, ctx: CheckContext) -> Loaded:
    return (await ctx.pool.load([Catalogue.load().find(model)], _SEATS))[0]


def _peak_memory() -> int:
    from wolfdesk.inference.checks.mlx_info import peak_memory

    return peak_memory()
