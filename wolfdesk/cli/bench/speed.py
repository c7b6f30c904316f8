"""`wolfdesk bench speed`."""

from typing import Annotated

import typer

from wolfdesk.cli.bench.options import Outputs
from wolfdesk.cli.bench.run_benchmark import carry_out, check_outputs, say
from wolfdesk.cli.options import AsJson, Lang, number, option
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist


def speed(
    model: Annotated[
        list[str] | None, option("One MLX model, and any servers that have its weights.", metavar="M")
    ] = None,
    hours: Annotated[
        float | None,
        number("Time as many seats as fit in this, and at least one. The default is 0.25.", float),
    ] = None,
    seats: Annotated[int | None, number("Time this many seats, however long that takes.")] = None,
    deals: Annotated[int | None, number("Always 1: every way is timed on the same game.")] = None,
    village: Annotated[str | None, option("The default is classic.", metavar="NAME|FILE")] = None,
    rounds: Annotated[int | None, number("Rounds of talk a day. The default is 2.")] = None,
    lang: Annotated[Lang | None, option("The game's. The default is yours, if the model speaks it.")] = None,
    assist: Annotated[Assist | None, option("The default is the model's own.")] = None,
    seed: Annotated[int | None, number("Another game than the usual one, which is seed 0's.")] = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Time one game's requests through Wolfdesk, mlx-lm with no cache, and servers."""
    from wolfdesk.bench.speed import SpeedSettings, begin

    game = {"village": village, "rounds": rounds, "lang": lang, "assist": assist, "seed": seed}
    check_outputs(output)
    settings = SpeedSettings.given(game | {"models": model, "hours": hours, "seats": seats})
    if deals is not None and deals < 1:
        raise WolfdeskError("--deals takes a number from 1 up.")
    run = begin(settings)
    if deals not in (None, 1):
        typer.echo(say("one_deal"), err=True)
    carry_out(run, as_json, output, None)
