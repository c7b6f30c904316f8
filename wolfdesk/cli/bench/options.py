"""The options that several benchmarks take."""

from pathlib import Path
from typing import Annotated

from wolfdesk.cli.options import number, option

File = Annotated[Path | None, option("Settings in TOML, which flags override.", metavar="TOML")]
Hours = Annotated[float | None, number("As many deals as fit in this time.", float)]
Village = Annotated[str | None, option("The default is aiwolf5.", metavar="NAME|FILE")]
Rounds = Annotated[int | None, number("Rounds of talk a day.")]
Draws = Annotated[str | None, option("Who wins a draw.", metavar="half|werewolves")]
Seed = Annotated[int | None, number("Fixes every deal and draw.")]
Parallel = Annotated[int | None, number("Games to play at once.")]
Cluster = Annotated[
    str | None, option("Play the games on the workers of this Dask scheduler.", metavar="ADDRESS")
]
Outputs = Annotated[
    list[Path] | None,
    option("Also write the report to a .html, .csv, .json or .txt file.", "--output", "-o", metavar="FILE"),
]
