"""`wolfdesk models`. huggingface_hub is imported late, so that the other commands start fast."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wolfdesk.awake import awake
from wolfdesk.cli.downloads import agreed_to, fetch, progress_bar
from wolfdesk.cli.options import number
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.inference import folder, own_entries
from wolfdesk.inference.catalogue import Catalogue, own_file
from wolfdesk.inference.machine import amount
from wolfdesk.inference.servers import address, keys
from wolfdesk.language.phrases import system_language
from wolfdesk.library.plain import one_line

if TYPE_CHECKING:
    from wolfdesk.inference.stock import Stock

app = typer.Typer(
    help="List, find, add, download, test, convert and remove models, on this machine or on a server.",
    rich_markup_mode=None,
)
_UNWRAPPED = 1000


@app.callback(invoke_without_command=True)
def models(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_()


@app.command("list")
def list_() -> None:
    """List the models known by name, whether each fits this machine, and what is on disk."""
    from wolfdesk.inference.stock import survey

    found, rows = survey(), []
    for stock in found.stocks:
        entry = stock.entry
        name = entry.name + (" (default)" if entry.name == found.recommended else "")
        size = amount(stock.size) if stock.size else ""
        fit = stock.fit.value.replace("_", " ") if stock.fit else ""
        where = f"{entry.model} at {address.origin(entry.base_url)}" if entry.on_server else entry.model
        rows.append((name, size, fit, " ".join(entry.languages), entry.assist, _status(stock), where))
    _tabulate(("Name", "Size", "Memory", "Languages", "Assist", "Status", "Model"), rows)


@app.command()
def find(
    folders: Annotated[
        list[Path] | None, typer.Argument(help="Where to look.", show_default="other programs' usual folders")
    ] = None,
    add_all: Annotated[bool, typer.Option("--add", help="Add all that are found.")] = False,
) -> None:
    """Find chat models that are on this machine and not yet in the list."""
    from wolfdesk.inference import finding

    found = finding.search([place.expanduser() for place in folders or ()])
    if not found:
        _say("No other models were found. Name a folder to look there.")
        return
    _tabulate(("Kind", "Size", "From", "Model"), [(f.kind, amount(f.size), f.keeper, f.model) for f in found])
    usable = [each for each in found if each.kind != "gguf"]
    if add_all:
        for each in usable:
            _say(f"Added {finding.add(each).name}.")
    elif usable:
        _say("Add one with `wolfdesk models add`, or all with --add. Nothing is copied.")
    if gguf := next((each.model for each in found if each.kind == "gguf"), None):
        _say(str(folder.GgufError("A GGUF file cannot be added as it is", gguf)))


@app.command()
def add(
    model: Annotated[str, typer.Argument(help="A Hugging Face id, a folder, or a server's name for it.")],
    name: Annotated[
        str | None, typer.Option(help="What to call it.", show_default="its last part", metavar="NAME")
    ] = None,
    revision: Annotated[str | None, typer.Option(help="A branch, tag or commit.", metavar="REVISION")] = None,
    context: Annotated[int | None, number("The usable context, in tokens.")] = None,
    assist: Annotated[str | None, typer.Option(help="none, memo, coach or script.", metavar="LEVEL")] = None,
    languages: Annotated[
        list[str] | None, typer.Option("--lang", help="What it speaks. The default is both.", metavar="ja|en")
    ] = None,
    backend: Annotated[
        str, typer.Option(help="mlx or, for a server, ollama or openai.", metavar="BACKEND")
    ] = "mlx",
    base_url: Annotated[str | None, typer.Option(help="The server's address.", metavar="URL")] = None,
    api_key_env: Annotated[
        str | None, typer.Option(help="The variable that holds the server's key.", metavar="VARIABLE")
    ] = None,
) -> None:
    """Give a model a name in your own models.toml. Downloads nothing."""
    if fold(backend) == "mlx" and base_url is None and api_key_env is None:
        found = Catalogue.load().find(model)
    elif fold(backend) == "mlx":
        raise WolfdeskError("An address or a key is for a server. Add --backend openai or --backend ollama.")
    else:
        found = own_entries.served(model, backend, base_url or "", api_key_env)
    given = {"revision": revision, "context": context, "assist": assist, "languages": languages}
    changes = {key: value for key, value in given.items() if value is not None}
    entry = own_entries.adopt(found, own_entries.name_for(found.name) if name is None else name, **changes)
    _say(f"Added {entry.name} to {own_file()}. Play with `wolfdesk play --model {entry.name}`.")


@app.command()
def key(
    name: Annotated[str, typer.Argument(help="A server's name from the list.")],
    delete: Annotated[bool, typer.Option("--delete", help="Take the key out of the keychain.")] = False,
) -> None:
    """Keep a server's key in the system keychain. It is typed unseen, or read from a pipe."""
    # The name is not repeated, in case the key was typed in its place.
    servers = {entry.name: entry for entry in Catalogue.load().entries if entry.on_server}
    if (entry := servers.get(fold(name))) is None:
        known = f"Choose from {', '.join(servers)}" if servers else "Add one with `wolfdesk models add`"
        raise WolfdeskError(f"No server has that name. {known}.")
    server = address.origin(entry.base_url)
    if delete:
        _say(f"Deleted the key for {server}." if keys.forget(entry) else f"No key is kept for {server}.")
        return
    asked = f"Key for {server}"
    keys.store(
        entry, typer.prompt(asked, hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read()
    )
    _say(f"The key for {server} is in the keychain.")


@app.command()
def pull(
    model: Annotated[
        str | None, typer.Argument(help="A name or a Hugging Face id.", show_default="the default model")
    ] = None,
) -> None:
    """Download a model, or finish a download that was broken off."""
    from wolfdesk.inference.pool import ModelPool

    catalogue = Catalogue.load()
    entry = catalogue.default() if model is None else catalogue.find(model)
    if entry.on_server:
        raise WolfdeskError(f"{entry.name} is on a server. Download it there, with the server's own tools.")

    async def download(pool: ModelPool) -> None:
        if missing := await pool.missing(entry):
            await fetch(pool, [missing])

    with awake(), closing(ModelPool()) as pool:
        asyncio.run(download(pool))
    _say(f"{entry.name} is on disk, and works offline.")


@app.command("test")
def try_(model: Annotated[str, typer.Argument(help="A name, a Hugging Face id or a folder.")]) -> None:
    """Have a model write a few words, and show its speed and what it can do. Downloads nothing."""
    from wolfdesk.inference.pool import ModelPool
    from wolfdesk.inference.trial import try_out

    entry = Catalogue.load().find(model)
    with closing(ModelPool()) as pool:
        trial = asyncio.run(try_out(pool, entry, system_language()))
    for label, value in {
        "Asked": trial.question,
        "Reply": trial.reply,
        "Speed": f"{trial.speed:.1f} tokens/s",
        "Ready in": f"{trial.loading:.1f} s",
        "Context": f"{trial.context:,} tokens",
        "Logprobs": "yes" if trial.logprobs else "no, so its suspicions cannot be read",
        "Schema": "followed" if trial.follows_schema else "ignored, so its forms may need repair",
    }.items():
        typer.echo(f"{label:10}{one_line(value)}")


@app.command()
def convert(
    model: Annotated[str, typer.Argument(help="A name, a Hugging Face id or a folder, not yet quantized.")],
    bits: Annotated[int, number("For each weight: 2, 3, 4, 5, 6 or 8.")] = 4,
    name: Annotated[
        str | None, typer.Option(help="What to call it.", show_default="MODEL-4bit", metavar="NAME")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A new folder.", show_default="in the data folder", metavar="FOLDER"
        ),
    ] = None,
) -> None:
    """Make a smaller, quantized MLX copy of a model, and add it to the list. Prints its folder."""
    from wolfdesk.inference import conversion
    from wolfdesk.inference.pool import ModelPool

    source = Catalogue.load().find(model)

    async def work(pool: ModelPool) -> None:
        planned = await conversion.plan(source, bits, name, output)
        if planned.download:
            await fetch(pool, [planned.download])
        with progress_bar(planned.name, planned.size) as progress:
            entry = await conversion.convert(planned, progress)
        typer.echo(entry.model)
        size = amount(folder.size(planned.target))
        _say(f"Added {entry.name}, {size}. Play with `wolfdesk play --model {entry.name}`.")
        if not source.folder:
            _say(f"The original stays on disk. To delete it, run `wolfdesk models remove {source.model}`.")

    with awake(), closing(ModelPool()) as pool:
        asyncio.run(work(pool))


@app.command()
def remove(
    model: Annotated[str, typer.Argument(help="A name from the list, or a Hugging Face id.")],
    keep_files: Annotated[bool, typer.Option("--keep-files", help="Only take it off the list.")] = False,
) -> None:
    """Delete a model's download or conversion, and its entry if you added it. Never a folder of your own."""
    from wolfdesk.inference import removal

    catalogue = Catalogue.load()
    entry = catalogue.find(model)
    planned = removal.plan(catalogue, entry)
    if keep_files and not planned.unlists:
        raise WolfdeskError(f"You did not add {entry.name}, so only its files can be removed.")
    if keep_files:
        planned = planned.keeping_files()
    if not agreed_to(planned.frees, one_line(f"Delete {planned.deletes}, freeing {amount(planned.frees)}?")):
        raise WolfdeskError("Nothing was removed.")
    had_key = removal.carry_out(planned)
    if planned.unlists:
        _say(f"Removed {entry.name} from {own_file()}.")
    if had_key:
        _say("Deleted its key from the keychain.")
    what = "conversion" if entry.folder else "download"
    if planned.deletes:
        _say(f"Deleted the {what} in {planned.deletes}, freeing {amount(planned.frees)}.")
    elif planned.stays_for:
        _say(f"Its {what} stays, for {planned.stays_for}.")
    elif entry.folder:
        _say(f"Its folder, {entry.folder}, is untouched.")
    elif not planned.unlists:
        _say(f"{entry.name} is not downloaded, so there is nothing to delete.")


def _status(stock: "Stock") -> str:
    from wolfdesk.inference.stock import Held

    return {
        Held.ABSENT: "",
        Held.PARTIAL: f"{amount(stock.on_disk)} so far",
        Held.LOST: "not found",
        Held.SERVER: f"{stock.entry.backend} server",
    }.get(stock.held, stock.held.value)


def _tabulate(headings: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    table.columns[headings.index("Size")].justify = "right"
    for cells in rows:
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    Console(width=_UNWRAPPED).print(table)


def _say(message: str) -> None:
    typer.echo(one_line(message), err=True)
