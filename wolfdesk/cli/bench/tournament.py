"""`wolfdesk bench tournament`."""

from typing import Annotated

from wolfdesk.cli.bench.options import Cluster, Draws, File, Hours, Outputs, Parallel, Rounds, Seed, Village
from wolfdesk.cli.bench.run_benchmark import carry_out, check_outputs, cluster_at
from wolfdesk.cli.options import AsJson, Lang, number, option
from wolfdesk.game.holder import Assist, Memory


def tournament(
    model: Annotated[
        list[str] | None,
        option(
            "A contestant: a model, `logic`, `random`, or `logic:30` for 30% random moves. A model may go on "
            "with ,assist=LEVEL ,memory=KIND ,playbooks=FOLDER ,prompts=FOLDER or ,name=NAME.",
            metavar="M",
        ),
    ] = None,
    file: File = None,
    schedule: Annotated[
        list[str] | None,
        option(
            "round-robin (the default for several contestants), anchors (against logic and random: the "
            "default for one) or self-play. Give it again to combine them.",
            metavar="NAME",
        ),
    ] = None,
    deals: Annotated[int | None, number("Every pair plays each deal twice. The default is 50.")] = None,
    hours: Hours = None,
    village: Village = None,
    rounds: Rounds = None,
    lang: Annotated[Lang | None, option("The default is yours, if the models speak it.")] = None,
    assist: Annotated[
        Assist | None, option("For models with none of their own. The default is memo.")
    ] = None,
    memory: Annotated[Memory | None, option("Likewise. The default is full.")] = None,
    context: Annotated[
        int | None, number("Tokens for every model. The default is the most that all hold.")
    ] = None,
    draws: Draws = None,
    seed: Seed = None,
    parallel: Parallel = None,
    cluster: Cluster = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Rate contestants on duplicate deals."""
    from wolfdesk.bench.tournament import TournamentSettings, begin

    size = {"schedule": schedule, "deals": deals, "hours": hours, "parallel": parallel}
    table = {"village": village, "rounds": rounds, "lang": lang, "draws": draws, "seed": seed}
    players = {"contestants": model, "assist": assist, "memory": memory, "context": context}
    check_outputs(output)
    address = cluster_at(cluster)
    carry_out(begin(TournamentSettings.gather(file, size | table | players)), as_json, output, lang, address)
