import re
import shlex
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from wolfdesk.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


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
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield link


def command_lines(page):
    """The whole commands of code blocks. Inline code often gives only a part of one."""
    blocks = "".join(token.content for token in tokens(page) if token.type == "fence")
    return re.findall(r"^(?:\$ |\S*/)?[Ww]olfdesk (.*)", blocks, re.MULTILINE)


def split(line):
    command, words = typer.main.get_command(app), shlex.split(line, comments=True)
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    return command, words


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# `A` b\n\n| x |\n| - |\n| [1](#a-b) [2](a.md#c) ![3](d.png) |\n")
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
