"""Markdown notes on how to play. A heading lists situations, and its items are alternative advice."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold, read_text
from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Role
from wolfdesk.game.village import Village
from wolfdesk.players.model.situation import Condition, conditions_by_name

_HEADING = re.compile(r"([#＃]+)(.*)")
_ITEM = re.compile(r"(?:[-+－＊・•●]|\*\s|\d+[.)．）](?!\d))\s*(.*)")
_IGNORED = re.compile(r"<!--.*?-->|^[^\S\n]*[-*_=]{3,}[^\S\n]*$", re.DOTALL | re.MULTILINE)
"""Comments and horizontal rules."""


@dataclass(frozen=True)
class Advice:
    when: tuple[Condition, ...]
    alternatives: list[str] = field(default_factory=list)


class Playbook:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._notes = {stem: parse_advice(read_text(path), path) for stem, path in files.items()}

    def advice(self, village: Village, role: Role, situation: Set[str], seed: int) -> Iterator[str]:
        """The advice that applies now. A seed always picks the same alternative, so strategy is stable."""
        for stem in (for_rules(role, village), for_rules("everyone", village)):
            for number, note in enumerate(self._notes[stem]):
                if all((_fact_in(village, fact) in situation) == holds for fact, holds in note.when):
                    yield draw(seed, "playbook", stem, number).choice(note.alternatives)


def _fact_in(village: Village, fact: str) -> str:
    """Maps a heading's 狩人, which is parsed as the bodyguard, to the hunter in a one-night game."""
    return fact.replace(Role.BODYGUARD, Role.HUNTER) if village.one_night else fact


def for_rules(stem: str, village: Village) -> str:
    """The stem of a file that has a multi-day and a one-night version."""
    return f"one-night-{stem}" if village.one_night else stem


def parse_advice(text: str, path: object) -> list[Advice]:
    """A playbook's advice. `path` names the playbook in errors."""
    notes: list[Advice] = []
    text = _IGNORED.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if heading := _HEADING.fullmatch(line):
            is_title = len(heading[1]) == 1 and not notes
            if not is_title:
                place = Message("players.playbook_line", path=path, number=number)
                notes.append(Advice(_conditions(heading[2], place)))
        elif line:
            if not notes:
                raise WolfdeskError("players.playbook_no_heading", path=path, number=number)
            alternatives, item = notes[-1].alternatives, _ITEM.fullmatch(line)
            if item or not alternatives:
                alternatives.append(item[1] if item else line)
            else:
                alternatives[-1] += f" {line}"
    return [note for note in notes if note.alternatives]


def _conditions(heading: str, place: Message) -> tuple[Condition, ...]:
    known = conditions_by_name()
    names = [" ".join(name.split()) for name in re.split("[,、]", fold(heading).rstrip("#"))]
    for name in names:
        if name not in known:
            raise WolfdeskError("players.playbook_unknown_situation", place=place, name=name)
    return tuple(known[name] for name in names)
