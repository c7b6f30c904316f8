"""Quotes a player's words for a prompt."""

import re
import unicodedata

from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases

# Quotation marks become inner quotation marks, and the brackets used for badges become round ones.
_MARKS = str.maketrans('"“”„‟＂″〝〞〟「」｢｣【】〖〗︻︼［］', "''''''''''『』『』（）（）（）（）")
_SQUARE = re.compile(r"(\[\d\d\])|[\[\]]")
"""A square bracket, or the "[01]" of a name such as Agent[01], which is kept."""


def quote(language: Language, text: str) -> str:
    """The text quoted on one line. It cannot close the quotation, or pose as the game master or a tag."""
    line = " ".join(text.split()).translate(_MARKS)
    line = _SQUARE.sub(lambda mark: mark[1] or "()"[mark[0] == "]"], line)
    visible = "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return str(phrases(language, "prompt")["quote"]).format(text=visible)
