"""The flat reader: finds what a speaker asserts, proposes and asks in their own voice."""

import re
from collections import deque
from collections.abc import Collection, Sequence

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Rules, Seat
from wolfdesk.game.statements import Sentence
from wolfdesk.game.view import View
from wolfdesk.language.reader.addressee import unread_question
from wolfdesk.language.reader.cards import OneNightDiscourse
from wolfdesk.language.reader.discourse import Discourse, PublicFacts
from wolfdesk.language.reader.lexicon import language_of, lazy_lexicon
from wolfdesk.language.reader.name_finder import NAME, name_finder
from wolfdesk.language.role_words import assumed_roles
from wolfdesk.language.sentences import split
from wolfdesk.reasoning.ledger import Ledger

LONGEST_SENTENCE = 600
"""In characters. Longer sentences are skipped, which keeps reading time linear in the text's length."""
_SINGLY_QUOTED = r"(?<=[ :,])['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)"
_QUOTATION = re.compile(r'「[^「」]*」|『[^『』]*』|“[^“”]*”|"[^"\n]*"|' + _SINGLY_QUOTED)
_TWO_NAMES = re.compile(rf"({NAME})([ぁ-ん一-鿿]{{0,8}})\? ?(?:それとも、?|or |(?={NAME}\2))({NAME})\2?\?")
"""A choice, as in "Bob? Or Eve?", which is one question."""
_TWO_VERDICTS = re.compile(r"(?<=[白黒狼村真偽])\?(?:それとも、?)?(?=[白黒狼村真偽]\?)")
_TERM = re.compile(r"[^\sはがをにだで]{1,8}")
_QUOTE_MARKS = re.compile('[「」『』“”"]')


def read(
    text: str,
    speaker: Seat,
    names: Sequence[str],
    claimed: Role | None = None,
    rules: Rules = Rules.MULTI_DAY,
    dealt: Collection[Role] = (),
) -> tuple[Sentence, ...]:
    """Flat statements, each once, in the order spoken.

    `claimed` is the role that the speaker claims, and `dealt` the village's roles, if they are known.
    """
    return read_marked(name_finder(tuple(names)).mark(text, speaker), speaker, claimed, rules, dealt)


def heard(view: View, speaker: Seat, text: str) -> tuple[Sentence, ...]:
    """Like `read`, but uses the game as context: the claims so far, the phase and the last speaker."""
    ledger = Ledger(view)
    standing = {seat: role for seat in view.header.seats if (role := ledger.role_of(seat))}
    claimed = standing.get(speaker)
    if claimed is None and {Role.SEER, Role.MEDIUM} & set(standing.values()):
        # Someone claims seer or medium, so "Bob was human" from a non-claimant only repeats a result.
        claimed = Role.VILLAGER
    marked = name_finder(view.header.names).mark(text, speaker)
    is_night = view.board.phase is ev.Phase.NIGHT
    game = PublicFacts(
        standing, view.board.alive, ledger.reports_of(speaker), is_night, _last_speaker(view, speaker)
    )
    said = read_marked(marked, speaker, claimed, view.header.village.rules, view.header.village.dealt, game)
    return said or unread_question(_unquoted(marked)[-LONGEST_SENTENCE:].strip(), speaker)


def is_opinion(statement: st.Statement) -> bool:
    """Whether a statement is an estimate or its denial, which is all that a bot's remark may read as."""
    return isinstance(statement.content if isinstance(statement, st.Not) else statement, st.Estimate)


def _last_speaker(view: View, speaker: Seat) -> Seat | None:
    """Who spoke last in this phase, passes aside, unless it was the speaker."""
    if view.board.phase is None:
        return None
    for event in reversed(view.events):
        if isinstance(event, ev.Speech | ev.Whisper) and event.text:
            return None if event.speaker == speaker else event.speaker
        if isinstance(event, ev.PhaseBegan) and event.round == 1:
            break
    return None


def read_marked(
    marked: str,
    speaker: Seat,
    claimed: Role | None,
    rules: Rules,
    dealt: Collection[Role] = (),
    game: PublicFacts | None = None,
) -> tuple[Sentence, ...]:
    reader = OneNightDiscourse if rules is Rules.ONE_NIGHT else Discourse
    discourse = reader(speaker, claimed, dealt or assumed_roles(rules), game)
    finished, rest = split(_TWO_VERDICTS.sub("か", _TWO_NAMES.sub(r"\1∨\3\2?", _unquoted(marked))))
    sentences = deque(sentence for sentence in (*finished, rest) if 0 < len(sentence) <= LONGEST_SENTENCE)
    while sentences:
        sentence = sentences.popleft()
        words = lazy_lexicon(language_of(sentence), rules)
        called = words.called_on(sentence, sentences[0]) if sentences else ""
        if called:
            sentences.popleft()
        discourse.hear(sentence, words, called)
    return discourse.said()


def _unquoted(text: str) -> str:
    """Blanks out quotations, which are others' words. Keeps one that is a whole line or a short term."""

    def kept(quotation: re.Match[str]) -> str:
        start, end = quotation.span()
        whole_line = text[start - 1 : start] in ("", "\n") and text[end : end + 1] in "\r\n。."
        inside = quotation[0][1:-1]
        if whole_line:
            return _unquoted(inside)
        return inside if _TERM.fullmatch(inside) else "_." if inside.endswith(".") else "_"

    return _QUOTE_MARKS.sub("", _QUOTATION.sub(kept, text))
