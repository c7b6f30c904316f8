"""Uses a model to read lines in which the rule-based reader finds nothing. A grammar forces protocol text."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wolfdesk.game.roles import Role, Rules, Seat
from wolfdesk.game.statements import ANY, Control, Inquire, Other, Sentence, Statement
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Backend, Generation, Prompt, Sampling
from wolfdesk.language import protocol
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader.discourse import once_each
from wolfdesk.language.reader.lexicon import lexicon
from wolfdesk.language.reader.name_finder import name_finder
from wolfdesk.language.role_words import assumed_roles

_NOTHING = "NONE"
_MOST_STATEMENTS = 3
# A token is at least a character, so the longest answer that the grammar allows always fits.
_MOST_TOKENS = 50 * _MOST_STATEMENTS


@dataclass(frozen=True)
class UnreadLine:
    text: str
    speaker: Seat
    names: tuple[str, ...]
    rules: Rules = Rules.MULTI_DAY
    dealt: tuple[Role, ...] = ()
    """The village's roles, if they are known."""

    @property
    def others(self) -> list[Seat]:
        """The other players that the line names."""
        return sorted(name_finder(self.names).named(self.text) - {self.speaker})

    @property
    def is_about_the_game(self) -> bool:
        marked = name_finder(self.names).mark(self.text, self.speaker)
        roles = (lexicon(language, self.rules).role for language in LANGUAGES)
        return bool(self.others) or any(role.search(marked) for role in roles)


class ModelReader:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._words = phrases("en", "interpreter")

    async def read(self, line: UnreadLine) -> tuple[Statement, ...]:
        def player(seat: Seat) -> str:
            return f"{protocol.agent(seat)} {self._quoted(line.names[seat - 1])}"

        cue = self._words["cue"].format(
            speaker=player(line.speaker),
            others=", ".join(map(player, line.others)) or "-",
            text=self._quoted(line.text),
        )
        instructions = self._words["instructions"].format(**self._words[line.rules])
        prompt = Prompt(instructions, "", cue, owner="interpreter")
        asked = Generation(prompt, Sampling(temperature=0), 0, _MOST_TOKENS, grammar=grammar(line))
        reply = await self._backend.generate(asked)
        sentences = reply.text.strip().splitlines()
        return once_each(protocol.parse(sentence) for sentence in sentences if sentence != _NOTHING)

    async def improve(
        self, view: View, speaker: Seat, text: str, read: Sequence[Sentence]
    ) -> tuple[Sentence, ...]:
        """What the model finds in a person's line. It is asked only if the rules understood none of it."""
        village = view.header.village
        line = UnreadLine(text, speaker, view.header.names, village.rules, village.dealt)
        understood = any(not (isinstance(said, Inquire) and said.content == Other()) for said in read)
        if understood or not line.is_about_the_game:
            return ()
        return tuple(said for said in await self.read(line) if not isinstance(said, Control))

    def _quoted(self, text: str) -> str:
        return json.dumps(self._backend.defuse(text), ensure_ascii=False)


def grammar(line: UnreadLine) -> str:
    """Simple statements about the speaker and the players whom the line names, in llguidance's Lark."""
    roles = line.dealt or assumed_roles(line.rules)
    rules = {
        "start": rf'"{_NOTHING}" | claim ("\n" claim){{0,{_MOST_STATEMENTS - 1}}}',
        "claim": f'"COMINGOUT {protocol.agent(line.speaker)} " ROLE | "RETRACT " ROLE',
        "ROLE": _one_of(word for word, role in protocol.ROLES.items() if role in roles),
    }
    one_night = line.rules is Rules.ONE_NIGHT
    if one_night:
        rules["claim"] += ' | "CENTRE " ROLE | "NOT (STOLE ANY ANY)" | "PEACE" | "REQUEST ANY (PEACE)"'
    if line.others:
        rules["claim"] += (
            ' | "ESTIMATE " WHO " " ROLE | "NOT (ESTIMATE " WHO " " ROLE ")"'
            ' | RESULT " " WHO " " SPECIES | ACT " " WHO | "REQUEST ANY (VOTE " WHO ")"'
        )
        rules["claim"] += ' | "REQUEST ANY (NOT (VOTE " WHO "))" | "INQUIRE " WHO " (" question ")"'
        rules["question"] = '"VOTE ANY" | "ESTIMATE ANY " ROLE | "ESTIMATE " WHO " ANY" | "WHY (OTHER)"'
        rules["WHO"] = _one_of(map(protocol.agent, line.others))
        rules["SPECIES"] = _one_of(protocol.SPECIES)
        rules["RESULT"] = _one_of(["DIVINED"] if one_night else ["DIVINED", "IDENTIFIED"])
        rules["ACT"] = _one_of(["VOTE"] if one_night else [*protocol.WILL, *protocol.DID])
        if one_night:
            rules["claim"] += ' | ("SAW " | "STOLE ") WHO " " ROLE'
    return "\n".join(f"{name}: {rule}" for name, rule in rules.items())


def _one_of(words: Iterable[str]) -> str:
    return " | ".join(f'"{word}"' for word in words if word != ANY)
