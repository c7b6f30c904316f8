"""A game as Markdown, for a blog post or a plain read."""

import re
from collections.abc import Iterable, Iterator, Sequence

from wolfdesk.game.roles import Seat
from wolfdesk.library.exports.settings_summary import settings_summary
from wolfdesk.library.exports.transcript import PhaseSection, SeatRow, Transcript, TranscriptLine
from wolfdesk.library.safe_text import one_line, plain

# HTML entities are used for the characters that some Markdown dialects do not escape with a backslash.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "\\*_[]{}#~$"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "`": "&#96;"}
)
_WORD = re.compile(r"([a-z0-9:@/][\w%+:/@?=#~.-]*(?:(?<![.?])|(?<=www\.)))", re.ASCII | re.IGNORECASE)
_LINKABLE = re.compile(r"//|(?i:www\.)|@\w|\w\.([a-z]{2}|[A-Z]{2})|:[\w+-]{1,40}:")
_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=:]))")


def write(transcript: Transcript, *, folded: bool = False) -> str:
    """`folded` is for Zenn: talk and settings go in collapsible blocks, and votes and deaths stay visible."""
    return "\n\n".join(_Markdown(transcript, folded=folded).blocks()) + "\n"


def days(transcript: Transcript) -> Iterator[tuple[str, list[str]]]:
    """Each day's title and blocks. Its phases are labelled in bold, to stay out of a page's contents."""
    writer = _Markdown(transcript, folded=False, heading="**{}**")
    for day in transcript.days:
        yield day.title, [block for section in day.sections for block in writer.section(section)]


def details(summary: str, blocks: Iterable[str]) -> list[str]:
    """Zenn's collapsible block."""
    return [f":::details {summary}", *blocks, ":::"]


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [map(inline, columns), ["---"] * len(columns), *(map(inline, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


class _Markdown:
    def __init__(self, transcript: Transcript, *, folded: bool, heading: str = "### {}") -> None:
        self._folded = folded
        self._heading = heading
        self._transcript = transcript
        self._words = transcript.words

    def blocks(self) -> Iterator[str]:
        transcript = self._transcript
        yield f"# {inline(transcript.title)}"
        yield inline(transcript.viewpoint)
        if piles := transcript.piles:
            yield self._table(["place", "cards"], ([label, transcript.pile(cards)] for label, cards in piles))
        for day in transcript.days:
            yield f"## {day.title}"
            if day.number:
                yield self._roster(day.players)
            for section in day.sections:
                yield from self.section(section)
            if day.suspicions:
                table = self._table(["name", "suspects"], ([who.name, whom] for who, whom in day.suspicions))
                yield from self._under("###", self._words["suspicions"], [table])
        yield f"## {self._words['result']}"
        yield f"**{transcript.outcome}**"
        yield from map(inline, transcript.verdict)
        yield self._roster(transcript.players)
        yield from self._under("##", self._words["settings"], self._settings())
        yield transcript.caveat

    def _under(self, level: str, heading: str, blocks: Iterable[str]) -> list[str]:
        return details(heading, blocks) if self._folded else [f"{level} {heading}", *blocks]

    def _settings(self) -> Iterator[str]:
        for group in settings_summary(self._transcript):
            yield f"### {inline(group.title)}"
            yield self._table(["item", "value"], group.facts)

    def _roster(self, players: dict[Seat, SeatRow]) -> str:
        columns = ["name", *self._transcript.role_columns, "alive", "model"]

        def row(player: SeatRow) -> list[str]:
            alive = f"⚰️ {player.fate}" if player.fate else f"❤️ {self._words['fate']['alive']}"
            cells = player.cells | {"alive": alive}
            return [cells[column] or self._words["unknown"] for column in columns]

        return self._table(columns, map(row, players.values()))

    def section(self, section: PhaseSection) -> Iterator[str]:
        narrator = self._transcript.narrator
        lines = section.beyond_tally
        talk = max((count for count, line in enumerate(lines, 1) if line.spoken), default=0)
        if self._folded and section.heading and talk and not section.tally:
            blocks = (block for line in lines[:talk] for block in self._line(line))
            yield from self._under("###", section.heading, blocks)
            lines = lines[talk:]
        elif section.heading:
            yield self._heading.format(section.heading)
        if tally := section.tally:
            rows = ([narrator.target(to), count, narrator.names(voters)] for to, voters, count in tally)
            yield self._table(["name", "votes", "voters"], rows)
        for line in lines:
            yield from self._line(line)

    def _line(self, line: TranscriptLine) -> Iterator[str]:
        if line.spoken and line.player:
            speaker = self._tagged(f"**{inline(line.player.name)}**", line.player.roles, *self._tags(line))
            # Badges go beside the name, outside the quote, so that a speech cannot fake one.
            badges = (inline(self._words["badge"].format(text=badge)) for badge in line.badges)
            yield " ".join((speaker, *badges))
            yield _quote(line.text)
        else:
            yield self._tagged(inline(line.text), *self._tags(line))
        for aside in line.asides:
            owner = "" if aside.player == line.player else aside.player.name
            yield self._tagged(f"*{aside.label}*", owner, aside.faults)
            if aside.text.strip():
                yield _quote(aside.text)

    def _tags(self, line: TranscriptLine) -> list[str]:
        return [self._words["kind"]["whisper"] if line.kind == "whisper" else "", line.bid, line.mend]

    def _tagged(self, markup: str, *tags: str) -> str:
        listed = self._transcript.narrator.listed(inline(tag) for tag in tags if tag)
        return self._words["tagged"].format(text=markup, tags=listed) if listed else markup

    def _table(self, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
        return table([self._words["column"][column] for column in columns], rows)


def _quote(text: str) -> str:
    """A block quote. Two spaces at the end of a line keep the break."""
    return "  \n".join(f"> {inline(line)}".rstrip() for line in plain(text).strip().split("\n"))


def inline(text: str) -> str:
    """Text escaped for one line. URLs and :emoji: go in code spans, as renderers convert escaped ones too."""
    parts = _WORD.split(one_line(text))
    escaped = "".join(
        f"`{part}`" if index % 2 and _LINKABLE.search(part) else part.translate(_ESCAPES)
        for index, part in enumerate(parts)
    )
    return _BLOCK_MARKER.sub(r"\1\\", escaped, count=1)
