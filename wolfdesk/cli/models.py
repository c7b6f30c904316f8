"""`wolfdesk models`. huggingface_hub is imported late, so that the other commands start fast."""

import asyncio
import re
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wolfdesk.cli.downloads import fetch
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, validated
from wolfdesk.inference import folder, machine, own_entries
from wolfdesk.inference.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.servers import address, keys
from wolfdesk.library.plain import one_line

app = typer.Typer(
    help="List, add, download and remove models, on this machine or on a server.", rich_markup_mode=None
)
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
        where = f"{entry.model} at {address.origin(entry.base_url)}" if entry.on_server else entry.model
        cells = (name, size, " ".join(entry.languages), entry.assist, _status(entry), where)
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    Console(width=_UNWRAPPED).print(table)


@app.command()
def add(
    model: Annotated[str, typer.Argument(help="A Hugging Face id, a folder, or a server's name for it.")],
    name: Annotated[str | None, typer.Option(help="What to call it.", show_default="its last part")] = None,
    revision: Annotated[str | None, typer.Option(help="A branch, tag or commit.")] = None,
    context: Annotated[int | None, typer.Option(help="The usable context, in tokens.")] = None,
    assist: Annotated[str | None, typer.Option(help="none, memo, coach or script.")] = None,
    languages: Annotated[list[str] | None, typer.Option("--lang", help="ja or en. Repeat for both.")] = None,
    backend: Annotated[str, typer.Option(help="mlx or, for a server, ollama or openai.")] = "mlx",
    base_url: Annotated[str | None, typer.Option(help="The server's address.")] = None,
    api_key_env: Annotated[str | None, typer.Option(help="The variable that holds the server's key.")] = None,
) -> None:
    """Give a model a name in your own models.toml. Downloads nothing."""
    catalogue = Catalogue.load()
    if fold(backend) == "mlx" and base_url is None and api_key_env is None:
        found = catalogue.find(model)
    elif fold(backend) == "mlx":
        raise WolfdeskError("An address or a key is for a server. Add --backend openai or --backend ollama.")
    else:
        server = {"backend": backend, "base_url": base_url or "", "api_key_env": api_key_env}
        usual = re.sub(r"[^\w.]+", "-", Path(model).name).strip("-.") or "server"
        if any(entry.name == fold(usual) and not entry.on_server for entry in catalogue.entries):
            usual += f"-{backend}"
        found = validated(Entry, {"name": usual, "model": model.strip(), **server}, "The server")
    given = {"revision": revision, "context": context, "assist": assist, "languages": languages}
    table = found.model_dump(exclude_defaults=True, exclude={"name", "default_from"})
    table |= {key: value for key, value in given.items() if value is not None}
    entry = own_entries.add("-".join(found.name.split()) if name is None else name, table)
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
    others = [other for other in catalogue.entries if other != entry]
    if entry.on_server:
        if not is_own:
            raise WolfdeskError(f"{entry.name} replaces a shipped entry. Delete its lines in {own_file()}.")
        with suppress(WolfdeskError):  # No keychain, so no key.
            if all(other.base_url != entry.base_url for other in others) and keys.forget(entry):
                _say("Deleted its key from the keychain.")
        return
    sharing = [e.name for e in others if not e.on_server and fold(e.model) == fold(entry.model)]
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

    if entry.on_server:
        return f"{entry.backend} server"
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
