import dataclasses
import re
import shlex
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest
import typer
from markdown_it import MarkdownIt

from scripts.make_reference import REFERENCE, REGIONS, regenerated
from wolfdesk.cli.main import app
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Role
from wolfdesk.game.village import Village
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.language.phrases import phrases
from wolfdesk.library.codec import NOTES

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
WOLFDESK = typer.main.get_command(app)


@cache
def tokens(page):
    return MarkdownIt("js-default").parse(page.read_text(encoding="utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def anchors(page):
    """As GitHub makes them."""
    parsed = tokens(page)
    titles = [parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for token in inline(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield link


def command_lines(page):
    """The whole commands of code blocks. Inline code often gives only a part of one."""
    blocks = "".join(token.content for token in tokens(page) if token.type == "fence")
    return re.findall(r"^(?:\$ |\S*/)?[Ww]olfdesk (.*)", blocks, re.MULTILINE)


def split(line):
    command, words = WOLFDESK, shlex.split(line, comments=True)
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    return command, words


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# `A` b\n# 人狼\n\n| x |\n| - |\n| [1](#a-b) [2](a.md#c) ![3](d.png) [4](#人狼) |\n", "utf-8"
    )
    assert list(broken_links(page)) == ["a.md#c", "d.png"]


@each_page
def test_every_link_leads_to_a_file_and_its_heading(page):
    assert list(broken_links(page)) == []


def test_every_command_in_a_code_block_parses():
    lines = [line for page in PAGES for line in command_lines(page)]
    assert lines
    for line in lines:
        command, words = split(line)
        assert not (words and hasattr(command, "commands")), line
        command.make_context(line, words)


@each_page
def test_every_command_in_the_text_exists_with_its_options(page):
    for token in inline(page):
        if token.type == "code_inline" and token.content.startswith("wolfdesk "):
            command, words = split(token.content.removeprefix("wolfdesk ").removesuffix("…"))
            known = {name for parameter in command.params for name in parameter.opts}
            assert not (words and hasattr(command, "commands")), token.content
            assert {word for word in words if word.startswith("-")} <= known, token.content


@pytest.mark.parametrize("page", sorted(REFERENCE.glob("*.md")), ids=lambda page: page.name)
def test_generated_regions_are_up_to_date(page):
    text = page.read_text(encoding="utf-8")
    assert text == regenerated(text), "Run `python -m scripts.make_reference`."


def test_a_stale_region_is_rewritten_and_the_text_around_it_is_kept():
    text = regenerated("Before\n<!-- generated: villages -->\nStale\n<!-- end -->\nAfter\n")
    assert text.startswith("Before\n<!-- generated: villages -->\n\n- `aiwolf5`")
    assert text.endswith("<!-- end -->\nAfter\n")
    assert "Stale" not in text


def test_every_region_is_on_a_page():
    text = "".join(page.read_text(encoding="utf-8") for page in REFERENCE.glob("*.md"))
    assert sorted(re.findall(r"<!-- generated: (\S+) -->", text)) == sorted(REGIONS)


def note_fields():
    return {field.name for kind in NOTES.values() for field in dataclasses.fields(kind)} - {"anchor"}


def playbook_conditions():
    """Those that name a role are listed with one role as the example."""
    wordings = phrases("en", "prompt")["situation"].values()
    return [wording for wording in wordings if "{" not in wording]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        pytest.param("rules.md", Role, id="roles"),
        pytest.param("files.md", Village.model_fields, id="village keys"),
        pytest.param("files.md", Entry.model_fields.keys() - {"name", "resumed"}, id="catalogue keys"),
        pytest.param("files.md", playbook_conditions(), id="playbook conditions"),
        pytest.param("formats.md", {*NOTES, *note_fields()}, id="notes"),
        pytest.param("players.md", {*Fault} - {Fault.INVENTION}, id="faults"),
    ],
)
def test_the_written_lists_leave_nothing_out(page, names):
    listed = {token.content for token in inline(REFERENCE / page) if token.type == "code_inline"}
    assert set(names) - listed == set()


def test_every_path_on_the_maintainers_page_exists():
    text = (ROOT / "docs" / "maintainers.md").read_text(encoding="utf-8")
    paths = re.findall(r"`((?:wolfdesk|assets|tests|packaging)/[^`]*)`", text)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
