"""`wolfdesk bench speed`."""

from pathlib import Path
from typing import Annotated

from wolfdesk.cli.play import Lang, _number, _option
from wolfdesk.game.holder import Assist


def speed(
    model: Annotated[
        list[str] | None, _option("One MLX model, and any servers that have its weights.", metavar="M")
    ] = None,
    hours: Annotated[
        float | None,
        _number("Time as many seats as fit in this, and at least one. The default is 0.25.", float),
    ] = None,
    seats: Annotated[int | None, _number("Time this many seats, however long that takes.")] = None,
    village: Annotated[str | None, _option("The default is classic.", metavar="NAME|FILE")] = None,
    rounds: Annotated[int | None, _number("Rounds of talk a day. The default is 2.")] = None,
    lang: Annotated[Lang | None, _option("The game's. The default is yours, if the model speaks it.")] = None,
    assist: Annotated[Assist | None, _option("The default is the model's own.")] = None,
    seed: Annotated[int | None, _number("Another game than the usual one, which is seed 0's.")] = None,
    output: Annotated[
        list[Path] | None,
        _option(
            "Also write the report to a .html, .csv, .json or .txt file.", "--output", "-o", metavar="FILE"
        ),
    ] = None,
    as_json: Annotated[bool, _option("Print JSON.", "--json")] = False,
) -> None:
    """Time one game's requests through Wolfdesk, mlx-lm with no cache, and servers."""
    from wolfdesk.bench.speed import Settings, begin
    from wolfdesk.cli.bench import carry_out, check_outputs

    game = {"village": village, "rounds": rounds, "lang": lang, "assist": assist, "seed": seed}
    check_outputs(output)
    settings = Settings.given(game | {"models": model, "hours": hours, "seats": seats})
    carry_out(begin(settings), as_json, output, None)
