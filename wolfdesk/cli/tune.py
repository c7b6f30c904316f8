"""`wolfdesk bench tune`. The benchmark is imported late, as is `cli/bench.py`, which imports this."""

from pathlib import Path
from typing import Annotated

from wolfdesk.cli.cluster import Cluster, cluster_at
from wolfdesk.cli.play import Lang, _number, _option
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist, Memory


def tune(
    model: Annotated[list[str] | None, _option("The model that plays.", metavar="M")] = None,
    reviser: Annotated[
        str | None, _option("The model that revises. The default is the one that plays.", metavar="M")
    ] = None,
    playbooks: Annotated[Path | None, _option("Start from your own playbooks.", metavar="FOLDER")] = None,
    role: Annotated[
        list[str] | None,
        _option(
            "Whose playbook to revise, or `everyone` for the one that all read. Give it again for more. The "
            "default is the roles that lose most.",
            metavar="NAME",
        ),
    ] = None,
    into: Annotated[
        Path | None,
        _option("A new folder for a better revision. The default is in the data folder.", metavar="FOLDER"),
    ] = None,
    file: Annotated[Path | None, _option("Settings in TOML, which flags override.", metavar="TOML")] = None,
    attempts: Annotated[int | None, _number("The most revisions to test. The default is 3.")] = None,
    study: Annotated[
        int | None, _number("Games to learn from. The default is 20, or --deals if fewer.")
    ] = None,
    deals: Annotated[int | None, _number("Deals for each test, played twice. The default is 50.")] = None,
    hours: Annotated[float | None, _number("As many deals as fit all attempts in this time.", float)] = None,
    village: Annotated[str | None, _option("The default is aiwolf5.", metavar="NAME|FILE")] = None,
    rounds: Annotated[int | None, _number("Rounds of talk a day.")] = None,
    lang: Annotated[Lang | None, _option("The default is yours, if the models speak it.")] = None,
    assist: Annotated[Assist | None, _option("The default is memo.", metavar="memo|coach")] = None,
    memory: Annotated[Memory | None, _option("The default is full.")] = None,
    context: Annotated[int | None, _number("The most tokens in a player's prompt.")] = None,
    draws: Annotated[str | None, _option("Who wins a draw.", metavar="half|werewolves")] = None,
    seed: Annotated[int | None, _number("Fixes every deal and draw.")] = None,
    parallel: Annotated[int | None, _number("Games to play at once.")] = None,
    cluster: Cluster = None,
    output: Annotated[
        list[Path] | None,
        _option(
            "Also write the report to a .html, .csv, .json or .txt file.", "--output", "-o", metavar="FILE"
        ),
    ] = None,
    as_json: Annotated[bool, _option("Print JSON.", "--json")] = False,
) -> None:
    """Revise a playbook from lost games, and keep the revision if it wins more."""
    from wolfdesk.bench.tune import Settings, begin
    from wolfdesk.cli.bench import carry_out, check_outputs

    if model and len(model) > 1:
        raise WolfdeskError("One model is tuned at a time. To have another do the revising, use --reviser.")
    players = {"model": model and model[0], "assist": assist, "memory": memory, "context": context}
    revising = {"reviser": reviser, "playbooks": playbooks, "roles": role, "into": into}
    size = {"attempts": attempts, "study": study, "deals": deals, "hours": hours, "parallel": parallel}
    table = {"village": village, "rounds": rounds, "lang": lang, "draws": draws, "seed": seed}
    check_outputs(output)
    address = cluster_at(cluster)
    carry_out(begin(Settings.gather(file, players | revising | size | table)), as_json, output, lang, address)
