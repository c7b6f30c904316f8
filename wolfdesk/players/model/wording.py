"""The short words of a prompt: quoted speech, labelled lines, tags and lengths."""

from collections.abc import Iterable

from wolfdesk.game.roles import Seat
from wolfdesk.game.statements import Sentence
from wolfdesk.game.view import Header
from wolfdesk.language.badges import Badges
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.language.quoting import quote


class PromptWording:
    def __init__(self, header: Header) -> None:
        self.narrator = Narrator(header)
        self.badges = Badges(header)
        self._language = header.language
        self._words = phrases(header.language, "prompt")
        self.nobody: str = self._words["nobody"]
        self.read_length: int = self._words["read_length"]

    def say(self, table: str, key: str, /, **fields: object) -> str:
        return str(self._words[table][key]).format(**fields)

    def quote(self, text: str) -> str:
        return quote(self._language, text)

    def points(self, seat: Seat, statements: Iterable[Sentence]) -> list[str]:
        """The statements' badge texts."""
        return self.badges.of(statements, seat, day=0)

    def joined(self, points: Iterable[str]) -> str:
        return self.say("line", "between").join(points)

    def length(self, tokens: int) -> int:
        """A token count as a rounded length for a prompt: characters in Japanese and words in English."""
        units: float = tokens * self._words["units_in_a_token"]
        return max(1, int(round(units, -1 if units > 20 else 0)))

    def characters(self, tokens: int) -> int:
        return int(tokens * self._words["characters_in_a_token"]) + 1
