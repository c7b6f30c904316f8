"""The short words of a prompt: quoted speech, labelled lines, and statements as terse notes."""

import unicodedata
from collections.abc import Iterable

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.game.view import Header
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases

# Every mark that could be taken for the end of our quotation becomes an inner one.
_INNER_QUOTES = str.maketrans('"“”„‟＂″〝〞〟「」｢｣', "''''''''''『』『』")


class Wording:
    def __init__(self, header: Header) -> None:
        self.narrator = Narrator(header)
        self._words = phrases(header.language, "prompt")
        self.nobody: str = self._words["nobody"]
        self.thought_length: int = self._words["thought_length"]
        self.reason_length: int = self._words["reason_length"]

    def say(self, table: str, key: str, /, **fields: object) -> str:
        return str(self._words[table][key]).format(**fields)

    def quote(self, text: str) -> str:
        """On one line and unable to close its quotation, so it can never stand as a line of the GM's."""
        line = " ".join(text.split()).translate(_INNER_QUOTES)
        visible = "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
        return str(self._words["quote"]).format(text=visible)

    def points(self, statements: Iterable[st.Sentence]) -> list[str]:
        return [point for statement in statements if (point := self._point(statement))]

    def _point(self, statement: st.Sentence) -> str | None:
        match statement:
            case st.ComingOut(_, Role() as role):
                return self.say("point", "coming_out", role=self.narrator.role(role))
            case st.Retract(Role() as role):
                return self.say("point", "retract", role=self.narrator.role(role))
            case st.Divined(int(target), Species() as species):
                return self._about("divined", target, species=self.narrator.species(species))
            case st.Identified(int(target), Species() as species):
                return self._about("identified", target, species=self.narrator.species(species))
            case st.Saw(int(target), Role() as role):
                return self._about("saw", target, role=self.narrator.role(role))
            case st.SawInCentre(Role() as role):
                return self.say("point", "centre", role=self.narrator.role(role))
            case st.Stole(int(target), Role() as role):
                return self._about("stole", target, role=self.narrator.role(role))
            case st.Not(st.Stole(st.ANY)):
                return self.say("point", "kept")
            case st.Did(Action.GUARD, int(target)):
                return self._about("guarded", target)
            case st.Peace():
                return self.say("point", "peace")
            case st.Estimate(int(target), Role.WEREWOLF):
                return self._about("suspect", target)
            case st.Inquire(int(target)):
                return self._about("ask", target)
            case st.Will(action, int(target)):
                return self._about(action, target)
        return None

    def _about(self, key: str, seat: Seat, **fields: str) -> str:
        return self.say("point", key, name=self.narrator.name(seat), **fields)
