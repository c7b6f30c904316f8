"""`wolfdesk bench probes`."""

from typing import Annotated

from wolfdesk.cli.bench.options import File, Hours, Outputs
from wolfdesk.cli.bench.run_benchmark import carry_out, check_outputs
from wolfdesk.cli.options import AsJson, Lang, number, option


def probes(
    model: Annotated[list[str] | None, option("A model. Give several to compare them.", metavar="M")] = None,
    file: File = None,
    deals: Annotated[int | None, number("Each gives a position in each language. The default is 60.")] = None,
    hours: Hours = None,
    lang: Annotated[
        list[Lang] | None, option("The default is each that all the models speak.", metavar="ja|en")
    ] = None,
    village: Annotated[
        list[str] | None, option("The default is aiwolf5 and standard.", metavar="NAME|FILE")
    ] = None,
    game: Annotated[
        list[str] | None,
        option("Score suspicions on a game of your library: an id, `last` or `all`.", metavar="ID"),
    ] = None,
    seed: Annotated[int | None, number("Other positions than the usual ones, which are seed 0's.")] = None,
    generate: Annotated[bool, option("Have every model write its answers.", "--generate")] = False,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Ask models questions whose answers the rules prove."""
    from wolfdesk.bench.probes import ProbeSettings, begin

    size = {"deals": deals, "hours": hours, "seed": seed, "generate": generate or None}
    named = {"models": model, "languages": lang, "villages": village, "games": game}
    check_outputs(output)
    carry_out(begin(ProbeSettings.gather(file, size | named)), as_json, output, None)
