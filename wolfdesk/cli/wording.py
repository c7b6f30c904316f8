"""The terminal's own lines, in the user's language."""

from wolfdesk.language.phrases import phrases, system_language


def say(key: str, /, **fields: object) -> str:
    """`key` is `table.name` in `assets/phrases/LANGUAGE/terminal.toml`."""
    table, name = key.split(".")
    return str(phrases(system_language(), "terminal")[table][name]).format(**fields)
