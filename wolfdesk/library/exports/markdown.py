"""A game as Markdown, for a blog post or a plain read."""

import re
from collections.abc import Iterable, Iterator, Sequence

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.library.exports.chronicle import Chronicle, Line, Player, Section
from wolfdesk.library.exports.colophon import colophon
from wolfdesk.library.plain import one_line, plain

# Entities, where dialects disagree on whether a backslash is enough.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "\\*_[]{}#~$"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "`": "&#96;"}
)
_WORD = re.compile(r"([a-z0-9:@/][\w%+:/@?=#~.-]*(?:(?<![.?])|(?<=www\.)))", re.ASCII | re.IGNORECASE)
_LINKABLE = re.compile(r"//|(?i:www\.)|@\w|\w\.([a-z]{2}|[A-Z]{2})|:[\w+-]{1,40}:")
_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=:]))")


def write(view: View) -> str:
    return "\n\n".join(_Markdown(Chronicle(view)).blocks()) + "\n"


class _Markdown:
    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle = chronicle
        self._words = chronicle.words

    def blocks(self) -> Iterator[str]:
        chronicle = self._chronicle
        yield f"# {_inline(chronicle.title)}"
        yield _inline(chronicle.viewpoint)
        if piles := chronicle.piles:
            yield self._table(["place", "cards"], ([label, chronicle.pile(cards)] for label, cards in piles))
        for day in chronicle.days:
            yield f"## {day.title}"
            if day.number:
                yield self._roster(day.players)
            for section in day.sections:
                yield from self._section(section)
        yield f"## {self._words['result']}"
        yield f"**{chronicle.outcome}**"
        yield from map(_inline, chronicle.verdict)
        yield self._roster(chronicle.players)
        yield f"## {self._words['settings']}"
        for panel in colophon(chronicle):
            yield f"### {_inline(panel.title)}"
            yield self._table(["item", "value"], panel.facts)
        yield chronicle.caveat

    def _roster(self, players: dict[Seat, Player]) -> str:
        columns = ["name", *self._chronicle.role_columns, "alive", "model"]

        def row(player: Player) -> list[str]:
            alive = f"⚰️ {player.fate}" if player.fate else f"❤️ {self._words['fate']['alive']}"
            cells = player.cells | {"alive": alive}
            return [cells[column] or self._words["unknown"] for column in columns]

        return self._table(columns, map(row, players.values()))

    def _section(self, section: Section) -> Iterator[str]:
        narrator = self._chronicle.narrator
        if section.heading:
            yield f"### {section.heading}"
        if tally := section.tally:
            rows = ([narrator.target(to), str(len(voters)), narrator.names(voters)] for to, voters in tally)
            yield self._table(["name", "votes", "voters"], rows)
        for line in section.beyond_tally:
            yield from self._line(line)

    def _line(self, line: Line) -> Iterator[str]:
        if line.spoken and line.player:
            yield self._tagged(f"**{_inline(line.player.name)}**", line.player.roles, *self._tags(line))
            yield _quote(line.text)
        else:
            yield self._tagged(_inline(line.text), *self._tags(line))
        for aside in line.asides:
            owner = "" if aside.player == line.player else aside.player.name
            yield self._tagged(f"*{aside.label}*", owner, aside.faults)
            if aside.text.strip():
                yield _quote(aside.text)

    def _tags(self, line: Line) -> list[str]:
        return [self._words["kind"]["whisper"] if line.kind == "whisper" else "", line.mend]

    def _tagged(self, markup: str, *tags: str) -> str:
        listed = self._chronicle.narrator.listed(_inline(tag) for tag in tags if tag)
        return self._words["tagged"].format(text=markup, tags=listed) if listed else markup

    def _table(self, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
        head = [[self._words["column"][column] for column in columns], ["---"] * len(columns)]
        body = [[_inline(cell) for cell in row] for row in rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in head + body)


def _quote(text: str) -> str:
    """Two spaces at the end of a line keep the break."""
    return "  \n".join(f"> {_inline(line)}".rstrip() for line in plain(text).strip().split("\n"))


def _inline(text: str) -> str:
    """Renderers find addresses and :emoji: through any escape, so those go in code spans."""
    parts = _WORD.split(one_line(text))
    escaped = "".join(
        f"`{part}`" if index % 2 and _LINKABLE.search(part) else part.translate(_ESCAPES)
        for index, part in enumerate(parts)
    )
    return _BLOCK_MARKER.sub(r"\1\\", escaped, count=1)
