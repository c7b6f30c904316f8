"""Whom a question calls on, when no rule makes out what it asks. The floor then still goes to that player."""

import re
from functools import cache

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader.lexicon import language_of
from wolfdesk.language.reader.name_finder import OTHER, seats_in


def unread_question(marked: str, speaker: Seat) -> tuple[st.Inquire, ...]:
    """A question with no content to the player whom the line calls on, if it asks anything."""
    asks, calls = _patterns(language_of(marked))
    found = next(filter(None, (call.search(marked) for call in calls)), None) if asks.search(marked) else None
    return (st.Inquire(seats_in(found[1], speaker)[0], st.Other()),) if found else ()


@cache
def _patterns(language: Language) -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    words = phrases(language, "addressee")
    return re.compile(words["asks"]), [re.compile(c.replace("{other}", f"({OTHER})")) for c in words["calls"]]
