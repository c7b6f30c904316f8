"""`wolfdesk models`. huggingface_hub is imported late, so that the other commands start fast."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wolfdesk.cli.downloads import agreed_to, confirmed, fetch, fetch_if_missing, progress_bar
from wolfdesk.cli.options import number, option
from wolfdesk.cli.wording import say, tell
from wolfdesk.errors import Message, WolfdeskError, worded
from wolfdesk.files import fold
from wolfdesk.inference.machine import amount
from wolfdesk.inference.models import folder, user_catalogue
from wolfdesk.inference.models.catalogue import Catalogue, own_file
from wolfdesk.inference.servers import address, keys
from wolfdesk.keep_awake import awake
from wolfdesk.language.phrases import phrases, system_language
from wolfdesk.library.safe_text import one_line
from wolfdesk.unknown_context import UNKNOWN_CONTEXT

if TYPE_CHECKING:
    from wolfdesk.inference.models.inventory import ModelStatus
    from wolfdesk.inference.models.removal import Removal

app = typer.Typer(
    help="List, find, add, download, test, convert and remove models, on this machine or on a server.",
    rich_markup_mode=None,
)
_NO_WRAP_COLUMNS = 1000


@app.callback(invoke_without_command=True)
def models(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_()


@app.command("list")
def list_() -> None:
    """List the known models, whether each fits this machine, and what is on disk."""
    from wolfdesk.inference.models.inventory import survey

    found, rows = survey(), []
    for status in found.statuses:
        entry = status.entry
        name = entry.name + (" (default)" if entry.name == found.recommended else "")
        size = amount(status.size) if status.size else ""
        fit = status.fit.value.replace("_", " ") if status.fit else ""
        where = f"{entry.model} at {address.origin(entry.base_url)}" if entry.on_server else entry.model
        rows.append((name, size, fit, " ".join(entry.languages), entry.assist, _disk_status(status), where))
    _tabulate(("name", "size", "memory", "languages", "assist", "status", "model"), rows)


@app.command()
def find(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(help="Folders to search.", show_default="other programs' usual folders"),
    ] = None,
    add_all: Annotated[bool, option("Add every usable model that is found.", "--add")] = False,
) -> None:
    """Find chat models that are on this machine and not yet in the list."""
    from wolfdesk.inference.models import discovery

    found, warnings = discovery.search([place.expanduser() for place in folders or ()])
    for warning in warnings:
        typer.echo(one_line(worded(warning, system_language())), err=True)
    if not found:
        tell("models.none_found")
        return
    rows = [(each.kind, amount(each.size), each.keeper, each.model) for each in found]
    _tabulate(("kind", "size", "keeper", "model"), rows)
    usable = [each for each in found if each.kind != "gguf"]
    if add_all:
        for each in usable:
            tell("models.found_added", name=discovery.add(each).name)
    elif usable:
        tell("models.how_to_add")
    if gguf := next((each.model for each in found if each.kind == "gguf"), None):
        advice = folder.GgufError(Message("models.gguf_cannot_be_added"), gguf)
        typer.echo(one_line(worded(advice, system_language())), err=True)


@app.command()
def add(
    model: Annotated[str, typer.Argument(help="A Hugging Face id, a folder, or a server's name for it.")],
    name: Annotated[str | None, option("Its name. Default: MODEL's last part.", metavar="NAME")] = None,
    revision: Annotated[str | None, option("A branch, tag or commit to use.", metavar="REVISION")] = None,
    context: Annotated[int | None, number("The usable context, in tokens.")] = None,
    assist: Annotated[str | None, option("Assist: none, memo, coach or script.", metavar="LEVEL")] = None,
    languages: Annotated[
        list[str] | None, option("A language that it speaks. Default: both.", "--lang", metavar="ja|en")
    ] = None,
    backend: Annotated[str, option("mlx or, for a server, ollama or openai.", metavar="BACKEND")] = "mlx",
    base_url: Annotated[str | None, option("The server's address.", metavar="URL")] = None,
    api_key_env: Annotated[
        str | None, option("The environment variable that holds the server's key.", metavar="VARIABLE")
    ] = None,
) -> None:
    """Add a model or a server to the list, in your own models.toml. Downloads nothing."""
    if fold(backend) == "mlx" and base_url is None and api_key_env is None:
        found = Catalogue.load().find(model)
    elif fold(backend) == "mlx":
        raise WolfdeskError("cli.address_without_server")
    else:
        found = user_catalogue.served(model, backend, base_url or "", api_key_env)
    given = {"revision": revision, "context": context, "assist": assist, "languages": languages}
    changes = {key: value for key, value in given.items() if value is not None}
    name = user_catalogue.name_for(found.name) if name is None else name
    entry = user_catalogue.adopt(found, name, **changes)
    tell("models.added", name=entry.name, file=own_file())


@app.command()
def key(
    name: Annotated[str, typer.Argument(help="A server's name from the list.")],
    delete: Annotated[bool, option("Delete the key from the keychain.", "--delete")] = False,
) -> None:
    """Keep a server's key in the system keychain. Type it at a hidden prompt, or pipe it in."""
    # The error does not echo `name`, in case the user typed the key there by mistake.
    servers = {entry.name: entry for entry in Catalogue.load().entries if entry.on_server}
    if (entry := servers.get(fold(name))) is None:
        raise WolfdeskError("cli.no_such_server" if servers else "cli.no_servers", servers=", ".join(servers))
    _keep_secret("key", entry.base_url, delete)


@app.command()
def token(
    delete: Annotated[bool, option("Delete the token from the keychain.", "--delete")] = False,
) -> None:
    """Keep your Hugging Face token in the system keychain, for gated and private models.

    Type it at a hidden prompt, or pipe it in.
    """
    from wolfdesk.inference.models import hub

    _keep_secret("token", hub.endpoint(), delete)


def _keep_secret(kind: str, url: str, delete: bool) -> None:
    server = address.origin(url)
    if delete:
        tell(f"models.{kind}_deleted" if keys.forget(url) else f"models.{kind}_none", server=server)
        return
    asked = one_line(say(f"models.{kind}_question", server=server))
    typed = typer.prompt(asked, hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read()
    keys.store_for(url, typed)
    tell(f"models.{kind}_kept", server=server)


@app.command()
def pull(
    model: Annotated[
        str | None, typer.Argument(help="A name or a Hugging Face id.", show_default="the default model")
    ] = None,
) -> None:
    """Download a model, or finish a download that was interrupted."""
    from wolfdesk.inference.pool import ModelPool

    catalogue = Catalogue.load()
    entry = catalogue.default() if model is None else catalogue.find(model)
    if entry.on_server:
        raise WolfdeskError("cli.pull_from_server", name=entry.name)

    with awake(), closing(ModelPool()) as pool:
        asyncio.run(fetch_if_missing(pool, entry))
    tell("models.on_disk", name=entry.name)


@app.command("test")
def try_(model: Annotated[str, typer.Argument(help="A name, a Hugging Face id or a folder.")]) -> None:
    """Test a model with one question, and show its speed and features. Downloads nothing."""
    from wolfdesk.inference.checks.trial import try_out
    from wolfdesk.inference.pool import ModelPool

    entry = Catalogue.load().find(model)
    with closing(ModelPool()) as pool:
        trial = asyncio.run(try_out(pool, entry, system_language()))
    findings = {
        "asked": trial.question,
        "reply": trial.reply,
        "speed": say("models.speed", speed=trial.speed),
        "ready": say("models.seconds", seconds=trial.loading),
        "context": say("models.tokens", count=trial.context),
        "logprobs": say("models.logprobs" if trial.logprobs else "models.no_logprobs"),
        "schema": say("models.schema" if trial.follows_schema else "models.no_schema"),
    }
    if trial.context == UNKNOWN_CONTEXT:
        findings["context"] = phrases(system_language(), "notices")["value"]["unknown_context"]
    rows = {say(f"model_headings.{key}"): one_line(value) for key, value in findings.items()}
    width = max(map(cell_len, rows)) + 2
    for heading, value in rows.items():
        typer.echo(set_cell_size(heading, width) + value)


@app.command()
def convert(
    model: Annotated[str, typer.Argument(help="A name, a Hugging Face id or a folder, not yet quantized.")],
    bits: Annotated[int, number("Bits for each weight: 2, 3, 4, 5, 6 or 8.")] = 4,
    name: Annotated[str | None, option("The copy's name. Default: MODEL-4bit.", metavar="NAME")] = None,
    output: Annotated[
        Path | None,
        option("A new folder for the copy. Default: in the data folder.", "--output", "-o", metavar="FOLDER"),
    ] = None,
) -> None:
    """Make a smaller, quantized MLX copy of a model, and add it to the list. Prints its folder."""
    from wolfdesk.inference.models import conversion
    from wolfdesk.inference.pool import ModelPool

    source = Catalogue.load().find(model)

    async def work(pool: ModelPool) -> None:
        planned = await conversion.plan(source, bits, name, output)
        if planned.download:
            await fetch(pool, [planned.download])
        with progress_bar(planned.name, planned.size) as progress:
            entry = await conversion.convert(planned, progress)
        typer.echo(entry.model)
        tell("models.converted", name=entry.name, size=amount(folder.size(planned.target)))
        if not source.folder:
            tell("models.original_stays", model=source.model)

    with awake(), closing(ModelPool()) as pool:
        asyncio.run(work(pool))


@app.command()
def remove(
    model: Annotated[str, typer.Argument(help="A name from the list, or a Hugging Face id.")],
    keep_files: Annotated[bool, option("Only remove it from the list.", "--keep-files")] = False,
    all_files: Annotated[bool, option("Also delete files that Wolfdesk did not download.", "--all")] = False,
) -> None:
    """Delete the files that Wolfdesk downloaded or converted for a model, and its entry if you added it."""
    from wolfdesk.inference.models import removal

    if keep_files and all_files:
        raise WolfdeskError("cli.keep_files_and_all")
    catalogue = Catalogue.load()
    entry = catalogue.find(model)
    planned = removal.plan(catalogue, entry)
    if keep_files and not planned.unlists:
        raise WolfdeskError("cli.not_added", name=entry.name)
    planned = planned.keeping_files() if keep_files else _agreed(planned, all_files)
    had_key = removal.carry_out(planned)
    if planned.unlists:
        tell("models.unlisted", name=entry.name, file=own_file())
    if had_key:
        tell("models.key_removed")
    what = "conversion" if entry.folder else "download"
    if planned.deletes:
        tell(f"models.{what}_deleted", folder=planned.deletes, size=amount(planned.frees))
    elif planned.stays_for:
        tell(f"models.{what}_stays", other=planned.stays_for)
    elif entry.folder:
        tell("models.untouched", folder=entry.folder)
    elif not planned.unlists:
        tell("models.not_downloaded", name=entry.name)
    if planned.unrecorded:
        tell("models.unrecorded_stay", model=entry.model)


def _agreed(planned: "Removal", all_files: bool) -> "Removal":
    """Asks the user to confirm a removal. Files that Wolfdesk did not download need a yes or `--all`."""
    from wolfdesk.inference.models.hub_cache import storage_of

    question = say("models.delete_question", folder=planned.deletes, size=amount(planned.frees))
    if not agreed_to(planned.frees, question):
        raise WolfdeskError("cli.nothing_removed")
    if not (files := planned.unrecorded_list()):
        return planned
    tell("models.unrecorded", folder=storage_of(planned.entry))
    for name, size in files:
        typer.echo(f"{amount(size):>10}  {one_line(name)}", err=True)
    if all_files or confirmed(say("models.unrecorded_question", size=amount(sum(size for _, size in files)))):
        return planned.with_unrecorded()
    if not (planned.deletes or planned.unlists):
        raise WolfdeskError("cli.nothing_removed_without_all")
    return planned


def _disk_status(status: "ModelStatus") -> str:
    from wolfdesk.inference.models.inventory import DiskState

    return {
        DiskState.ABSENT: "",
        DiskState.PARTIAL: f"{amount(status.on_disk)} so far",
        DiskState.LOST: "not found",
        DiskState.SERVER: f"{status.entry.backend} server",
    }.get(status.held, status.held.value)


def _tabulate(headings: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> None:
    table = Table(*(say(f"model_headings.{key}") for key in headings), box=None, pad_edge=False)
    table.columns[headings.index("size")].justify = "right"
    for cells in rows:
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    Console(width=_NO_WRAP_COLUMNS).print(table)
