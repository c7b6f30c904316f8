"""`wolfdesk bench tune`."""

from pathlib import Path
from typing import Annotated

from wolfdesk.cli.bench.options import Cluster, Draws, File, Outputs, Parallel, Rounds, Seed, Village
from wolfdesk.cli.bench.run_benchmark import carry_out, check_outputs, cluster_at
from wolfdesk.cli.options import AsJson, Lang, number, option
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist, Memory


def tune(
    model: Annotated[list[str] | None, option("The model that plays.", metavar="M")] = None,
    reviser: Annotated[
        str | None, option("The model that revises. The default is the one that plays.", metavar="M")
    ] = None,
    playbooks: Annotated[Path | None, option("Start from your own playbooks.", metavar="FOLDER")] = None,
    role: Annotated[
        list[str] | None,
        option(
            "Whose playbook to revise, or `everyone` for the one that all read. Give it again for more. The "
            "default is the roles that lose most.",
            metavar="NAME",
        ),
    ] = None,
    into: Annotated[
        Path | None,
        option("A new folder for a better revision. The default is in the data folder.", metavar="FOLDER"),
    ] = None,
    file: File = None,
    attempts: Annotated[int | None, number("The most revisions to test. The default is 3.")] = None,
    study: Annotated[
        int | None, number("Games to learn from. The default is 20, or --deals if fewer.")
    ] = None,
    deals: Annotated[int | None, number("Deals for each test, played twice. The default is 50.")] = None,
    hours: Annotated[float | None, number("As many deals as fit all attempts in this time.", float)] = None,
    village: Village = None,
    rounds: Rounds = None,
    lang: Annotated[Lang | None, option("The default is yours, if the models speak it.")] = None,
    assist: Annotated[Assist | None, option("The default is memo.", metavar="memo|coach")] = None,
    memory: Annotated[Memory | None, option("The default is full.")] = None,
    context: Annotated[int | None, number("The most tokens in a player's prompt.")] = None,
    draws: Draws = None,
    seed: Seed = None,
    parallel: Parallel = None,
    cluster: Cluster = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Revise a playbook from lost games, and keep the revision if it wins more."""
    from wolfdesk.bench.tune import TuneSettings, begin

    if model and len(model) > 1:
        raise WolfdeskError("One model is tuned at a time. To have another do the revising, use --reviser.")
    players = {"model": model and model[0], "assist": assist, "memory": memory, "context": context}
    revising = {"reviser": reviser, "playbooks": playbooks, "roles": role, "into": into}
    size = {"attempts": attempts, "study": study, "deals": deals, "hours": hours, "parallel": parallel}
    table = {"village": village, "rounds": rounds, "lang": lang, "draws": draws, "seed": seed}
    check_outputs(output)
    address = cluster_at(cluster)
    carry_out(
        begin(TuneSettings.gather(file, players | revising | size | table)), as_json, output, lang, address
    )
