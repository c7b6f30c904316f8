"""`wolfdesk models`. huggingface_hub is imported late, so that the other commands start fast."""

import asyncio
from contextlib import closing
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wolfdesk.cli.downloads import fetch
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.inference import folder, machine, own_entries
from wolfdesk.inference.catalogue import Catalogue, Entry, own_file
from wolfdesk.library.plain import one_line

app = typer.Typer(help="List, add, download and remove models.", rich_markup_mode=None)
_UNWRAPPED = 1000


@app.callback(invoke_without_command=True)
def models(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_()


@app.command("list")
def list_() -> None:
    """List the models known by name."""
    catalogue = Catalogue.load()
    default = catalogue.default()
    table = Table("Name", "Size", "Languages", "Assist", "Status", "Model", box=None, pad_edge=False)
    table.columns[1].justify = "right"
    for entry in catalogue.entries:
        name = entry.name + (" (default)" if entry == default else "")
        size = machine.amount(entry.gigabytes * machine.GIGABYTE) if entry.gigabytes else ""
        cells = (name, size, " ".join(entry.languages), entry.assist, _status(entry), entry.model)
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    Console(width=_UNWRAPPED).print(table)


@app.command()
def add(
    model: Annotated[str, typer.Argument(help="A Hugging Face id or a folder.")],
    name: Annotated[str | None, typer.Option(help="What to call it.", show_default="its last part")] = None,
    revision: Annotated[str | None, typer.Option(help="A branch, tag or commit.")] = None,
    context: Annotated[int | None, typer.Option(help="The usable context, in tokens.")] = None,
    assist: Annotated[str | None, typer.Option(help="none, memo, coach or script.")] = None,
    languages: Annotated[list[str] | None, typer.Option("--lang", help="ja or en. Repeat for both.")] = None,
) -> None:
    """Give a model a name in your own models.toml. Downloads nothing."""
    found = Catalogue.load().find(model)
    given = {"revision": revision, "context": context, "assist": assist, "languages": languages}
    keys = found.model_dump(exclude_defaults=True, exclude={"name", "default_from"})
    keys |= {key: value for key, value in given.items() if value is not None}
    entry = own_entries.add("-".join(found.name.split()) if name is None else name, keys)
    _say(f"Added {entry.name} to {own_file()}. Play with `wolfdesk play --model {entry.name}`.")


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

    async def download(pool: ModelPool) -> None:
        if missing := await pool.missing(entry):
            await fetch(pool, [missing])

    with closing(ModelPool()) as pool:
        asyncio.run(download(pool))
    _say(f"{entry.name} is on disk, and works offline.")


@app.command()
def remove(model: Annotated[str, typer.Argument(help="A name from the list, or a Hugging Face id.")]) -> None:
    """Delete a model's download, and its entry if you added it. A folder of your own is never deleted."""
    from wolfdesk.inference import hub

    catalogue = Catalogue.load()
    entry = catalogue.find(model)
    is_own = entry.name in catalogue.own and entry in catalogue.entries
    if is_own:
        own_entries.remove(entry.name)
        _say(f"Removed {entry.name} from {own_file()}.")
    sharing = [e.name for e in catalogue.entries if e != entry and fold(e.model) == fold(entry.model)]
    if entry.folder and not is_own:
        raise WolfdeskError(f"{entry.folder} is your own folder, which Wolfdesk never deletes.")
    if entry.folder:
        _say(f"Its folder, {entry.folder}, is untouched.")
    elif is_own and sharing:
        _say(f"Its download stays, for {sharing[0]}.")
    elif freed := hub.delete(entry):
        _say(f"Deleted the download of {entry.model}, freeing {machine.amount(freed)}.")
    elif not is_own:
        _say(f"{entry.name} is not downloaded, so there is nothing to delete.")


def _status(entry: Entry) -> str:
    from wolfdesk.inference import hub

    if (entry.gigabytes or 0) * machine.GIGABYTE > machine.memory():
        return "too large"
    try:
        if entry.folder is None:
            return "downloaded" if hub.on_disk(entry) else ""
        folder.check(entry.folder)
    except WolfdeskError:
        return "not found"
    return "folder"


def _say(message: str) -> None:
    typer.echo(one_line(message), err=True)
