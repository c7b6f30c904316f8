"""Rewrites the generated regions of the pages in docs/reference/ from the code.

Run it as `python -m scripts.make_reference`. A region lies between `<!-- generated: NAME -->` and
`<!-- end -->`, where NAME is a key of `REGIONS`.
"""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from wolfdesk.cli.main import app
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.roles import Role
from wolfdesk.game.village import Village
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.library.codec import EVENTS
from wolfdesk.library.villages import load_village, village_names
from wolfdesk.paths import ASSETS
from wolfdesk.players.model.templates import VARIABLES

REFERENCE = Path(__file__).parents[1] / "docs" / "reference"
_REGION = re.compile(r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _leaf_commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _leaf_commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def _parameter(parameter: Any, context: typer.Context) -> str:
    """An option or argument as a list item, with the text that `--help` shows."""
    spelling, text = parameter.get_help_record(context)
    if parameter.param_type_name == "argument":
        spelling = (parameter.metavar or parameter.name).upper()
    spelling = re.sub(r"[<>]", "", spelling) + ("…" if parameter.multiple or parameter.nargs < 0 else "")
    text, _, extras = text.partition("  [")
    default = re.search(r"default: \(?(.*?)\)?[;\]]", extras)
    if default and "default" not in text:
        text += f" Default: {default[1]}."
    if "required" in extras and parameter.param_type_name == "option":
        text += " Required."
    return f"- `{spelling}`: {text}"


def commands() -> Iterator[str]:
    """Every command. An option that an earlier command describes in the same words is only named."""
    described_by: dict[str, str] = {}
    for name, command in _leaf_commands(typer.main.get_command(app)):
        context = typer.Context(command)
        items, shared = [], defaultdict(list)
        for parameter in command.params:
            item = _parameter(parameter, context)
            first = described_by.setdefault(item, name)
            if first == name:
                items.append(item)
            else:
                shared[first].append(re.findall(r"`([^ ,`…]+)", item)[0])
        yield from ("", f"### {name}", "", " ".join(command.help.split()))
        if items:
            yield from ("", *items)
        if shared:
            groups = (f"{_code(options)} (see `{first}`)" for first, options in shared.items())
            yield from ("", f"Shared: {'; '.join(groups)}.")


def _cards(village: Village) -> str:
    counts = {role: village.count(role) for role in Role if village.count(role)}
    return ", ".join(role + (f" ×{count}" if count > 1 else "") for role, count in counts.items())


def villages() -> Iterator[str]:
    """The shipped villages, each with its cards and the comment at the top of its file."""
    for name in village_names():
        path = ASSETS / "villages" / f"{name}.toml"
        comment = " ".join(re.findall(r"^# (.*)", path.read_text(encoding="utf-8"), re.MULTILINE))
        yield f"- `{name}` ({_cards(load_village(str(path)))}). {comment}"


def models() -> Iterator[str]:
    for entry in Catalogue.shipped().entries:
        facts = [f"{entry.gigabytes:g} GB", f"`{entry.assist}`"]
        if entry.languages == ("en",):
            facts.append("English only")
        if entry.default_from == 0:
            facts.append("the default without an Apple GPU")
        elif entry.default_from:
            facts.append(f"the default on a Mac from {entry.default_from} GB")
        yield f"- `{entry.name}`: {', '.join(facts)}"


def events() -> Iterator[str]:
    """The event types of JSON Lines with their fields, grouped by who sees them."""
    audiences = {"seat": 1, "pack": (1, 2), "seats": (3, 4)}
    titles = {
        PUBLIC: "Everyone sees",
        (1,): "Only `seat` sees",
        (1, 2): "Only the living werewolves, who are listed in `pack`, see",
        (3, 4): "Only `seats` see",
        (): "Only the `all` view has",
    }
    groups = defaultdict(list)
    for name, kind in EVENTS.items():
        fields = [field.name for field in dataclasses.fields(kind)]
        audience = kind(**{field: audiences.get(field) for field in fields}).audience
        own = [field for field in fields if field != "day" and f"`{field}`" not in titles[audience]]
        groups[audience].append(f"`{name}`" + (f" ({', '.join(own)})" if own else ""))
    for audience, title in titles.items():
        yield f"- {title} {', '.join(groups[audience])}."


def template_variables() -> Iterator[str]:
    game, seat, turn = VARIABLES["rules"], VARIABLES["brief"], VARIABLES["bid"]
    yield f"- Every template has {_code(sorted(game))}."
    yield f"- All but the rules also have {_code(sorted(seat - game))}."
    yield f"- All but the rules and the brief also have {_code(sorted(turn - seat))}."
    for name, variables in VARIABLES.items():
        if variables - turn:
            yield f"- `{name}.txt` adds {_code(sorted(variables - turn))}."


REGIONS = {
    "commands": commands,
    "villages": villages,
    "models": models,
    "events": events,
    "template-variables": template_variables,
}


def regenerated(text: str) -> str:
    """A page's text with every generated region up to date."""

    def fill(region: re.Match[str]) -> str:
        body = "\n".join(REGIONS[region[2]]()).strip()
        return f"{region[1]}\n{body}\n\n{region[3]}"

    return _REGION.sub(fill, text)


def main() -> None:
    for page in REFERENCE.glob("*.md"):
        page.write_text(regenerated(page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
