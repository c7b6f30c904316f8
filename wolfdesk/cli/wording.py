"""The terminal's own lines, in the user's language."""

import typer

from wolfdesk.files import fold
from wolfdesk.language.phrases import phrases, system_language
from wolfdesk.library.safe_text import one_line


def say(key: str, /, **fields: object) -> str:
    """The line `table.name` of `assets/phrases/LANGUAGE/terminal.toml`, with its fields filled in."""
    table, name = key.split(".")
    return str(phrases(system_language(), "terminal")[table][name]).format(**fields)


def tell(key: str, /, **fields: object) -> None:
    """Prints the line from `say` to standard error, sanitised because the fields may be untrusted."""
    typer.echo(one_line(say(key, **fields)), err=True)


def is_yes(answer: str) -> bool:
    """Whether an answer is yes. A Japanese input method types it at full width."""
    return fold(answer) in ("y", "yes", "はい")
