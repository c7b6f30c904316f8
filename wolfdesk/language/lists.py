"""Lists in running text."""

from collections.abc import Sequence

from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases


def together(names: Sequence[str], language: Language) -> str:
    """The names joined as in a sentence: "Alice, Bob and Eve"."""
    words: dict[str, str] = phrases(language, "deductions")["list"]
    last = words["pair" if len(names) == 2 else "last"]
    return last.join(filter(None, (words["comma"].join(names[:-1]), *names[-1:])))
