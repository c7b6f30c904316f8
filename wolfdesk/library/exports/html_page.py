"""A game as one HTML page, which runs no script and fetches nothing."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from wolfdesk.library.exports.settings_summary import settings_summary
from wolfdesk.library.exports.transcript import Transcript
from wolfdesk.library.safe_text import plain
from wolfdesk.paths import ASSETS

TEMPLATES = ASSETS / "templates"


def write(transcript: Transcript) -> str:
    style = (TEMPLATES / "game.css").read_text(encoding="utf-8")
    # A portrait is looked up among the shipped ones and never joined to a path: it may come from an import.
    shipped = {path.stem: path for path in (ASSETS / "portraits").glob("*.svg")}
    characters = dict(enumerate(transcript.view.header.characters, 1))
    pictures = {seat: _embedded(each.picture) for seat, each in characters.items() if each.picture}
    portraits = {
        seat: pictures.get(seat) or _inlined(shipped[each.portrait], f"seat{seat}-")
        for seat, each in characters.items()
        if each.picture or each.portrait in shipped
    }
    page = template("game.html").render(
        transcript=transcript,
        words=transcript.words,
        settings_summary=settings_summary(transcript),
        portraits=portraits,
        has_pictures=bool(pictures),
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    return plain(page).lstrip() + "\n"


def _embedded(picture: bytes) -> Markup:
    image = Markup('<image width="100%" height="100%" href="data:image/png;base64,{}"/>')
    return image.format(base64.b64encode(picture).decode())


def _inlined(portrait: Path, prefix: str) -> Markup:
    """A portrait's SVG with `prefix` on its ids, which portraits share but a page must not repeat."""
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
