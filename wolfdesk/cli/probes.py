"""`wolfdesk bench probes`."""

from pathlib import Path
from typing import Annotated

from wolfdesk.cli.play import Lang, _number, _option


def probes(
    model: Annotated[list[str] | None, _option("A model. Give several to compare them.", metavar="M")] = None,
    file: Annotated[Path | None, _option("Settings in TOML, which flags override.", metavar="TOML")] = None,
    deals: Annotated[
        int | None, _number("Each gives a position in each language. The default is 60.")
    ] = None,
    hours: Annotated[float | None, _number("As many deals as fit in this time.", float)] = None,
    lang: Annotated[list[Lang] | None, _option("The default is each that all the models speak.")] = None,
    village: Annotated[
        list[str] | None, _option("The default is aiwolf5 and standard.", metavar="NAME|FILE")
    ] = None,
    game: Annotated[
        list[str] | None,
        _option("Score suspicions on a game of your library: an id, `last` or `all`.", metavar="ID"),
    ] = None,
    seed: Annotated[int | None, _number("Other positions than the usual ones, which are seed 0's.")] = None,
    generate: Annotated[bool, _option("Have every model write its answers.", "--generate")] = False,
    output: Annotated[
        list[Path] | None,
        _option(
            "Also write the report to a .html, .csv, .json or .txt file.", "--output", "-o", metavar="FILE"
        ),
    ] = None,
    as_json: Annotated[bool, _option("Print JSON.", "--json")] = False,
) -> None:
    """Ask models questions whose answers the rules prove."""
    from wolfdesk.bench.probes import Settings, begin
    from wolfdesk.cli.bench import carry_out, check_outputs

    size = {"deals": deals, "hours": hours, "seed": seed, "generate": generate or None}
    named = {"models": model, "languages": lang, "villages": village, "games": game}
    check_outputs(output)
    carry_out(begin(Settings.read(file, size | named)), as_json, output, None)
