"""A player's words as they stand in a prompt."""

import re
import unicodedata

from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases

# Marks that could be taken for the end of the quotation become inner ones, and those of a tag become round.
_MARKS = str.maketrans('"“”„‟＂″〝〞〟「」｢｣【】〖〗︻︼［］', "''''''''''『』『』（）（）（）（）")
_SQUARE = re.compile(r"(\[\d\d\])|[\[\]]")
"""Agent[01] is a name."""


def quote(language: Language, text: str) -> str:
    """On one line, and unable to close its quotation, so it can pose neither as the GM's nor as a tag."""
    line = " ".join(text.split()).translate(_MARKS)
    line = _SQUARE.sub(lambda mark: mark[1] or "()"[mark[0] == "]"], line)
    visible = "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return str(phrases(language, "prompt")["quote"]).format(text=visible)
