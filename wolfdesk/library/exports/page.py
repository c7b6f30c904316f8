"""A game as one HTML page, which runs no script and fetches nothing."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from wolfdesk.library.exports.chronicle import Chronicle
from wolfdesk.library.exports.colophon import colophon
from wolfdesk.library.plain import plain
from wolfdesk.paths import ASSETS

TEMPLATES = ASSETS / "templates"


def write(chronicle: Chronicle) -> str:
    style = (TEMPLATES / "game.css").read_text(encoding="utf-8")
    # A portrait is looked up among the shipped ones and never joined to a path: it may come from an import.
    shipped = {path.stem: path for path in (ASSETS / "portraits").glob("*.svg")}
    portraits = {
        seat: _inlined(shipped[character.portrait], f"seat{seat}-")
        for seat, character in enumerate(chronicle.view.header.characters, 1)
        if character.portrait in shipped
    }
    page = template("game.html").render(
        chronicle=chronicle,
        words=chronicle.words,
        colophon=colophon(chronicle),
        portraits=portraits,
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    return plain(page).lstrip() + "\n"


def _inlined(portrait: Path, prefix: str) -> Markup:
    """Portraits share the ids of their layers, and one page may not."""
    drawing = re.sub(r' xmlns="[^"]*"|\n *', "", portrait.read_text(encoding="utf-8"))
    return Markup(re.sub(r'(?<= id=")|(?<=url\(#)|(?<=href="#)', prefix, drawing))


@cache
def template(name: str) -> Template:
    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    ).get_template(name)
