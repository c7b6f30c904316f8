"""Finds what speakers say of their own roles, and how far each match can be trusted.

True roles are never used here. If only werewolves were stopped from saying "Grace is a werewolf", then saying
it would prove the speaker or Grace human.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Action, Role, Seat, Winner
from wolfdesk.language.reader import heard
from wolfdesk.language.role_words import role_words
from wolfdesk.players.guard.patterns import QUOTATION, Masked, Names, pattern
from wolfdesk.players.guard.speech_context import SpeechContext
from wolfdesk.reasoning.ledger import Ledger


@dataclass(frozen=True)
class SecretMatch:
    text: str
    named: set[Seat]
    certain: bool
    """False where the words may be a supposition, a question, a quotation, sarcasm or another's story."""


class Secrets:
    def __init__(self, context: SpeechContext, speech: str) -> None:
        self._language = context.view.header.language
        self._enemies = [role for role in context.roles if role.side is not Winner.VILLAGE]
        self._words = role_words(self._language, context.view.header.village.rules)
        self._declared = Ledger(context.view).after(context.request.seat, context.plan.statements)
        names = Names(context.view.header.names, context.request.seat)
        self._sentences = names.sentences(speech)
        self._sarcastic = any(self._has("sarcasm", sentence.text) for sentence in self._sentences)
        self._me = context.request.seat
        self.statements = heard(context.view, self._me, speech)
        """The statements that the reader finds in the speaker's own voice."""
        imagined = any(self._has("viewpoint", sentence.text) for sentence in self._sentences)
        self.is_plain = not (self._sarcastic or imagined)
        """Whether nothing in the speech is imagined or ironic, so that `statements` is certain."""

    def confession(self) -> Fault | None:
        """The fault, if the speech certainly gives away a role that plays against the village."""
        role = self._declared.role_of(self._me)
        poisoned = {deed.target for deed in self._declared.deeds_of(self._me, Action.POISON)}
        # A declared mason may speak of a partner, and a declared witch of having killed her target.
        for match in self.matches("partner"):
            if match.certain and (not (role and role.knows_own_kind) or self.names(Role.WEREWOLF, match)):
                return Fault.BETRAYAL
        read = self.is_plain and any(map(self._is_hostile, self.statements))
        matches = (match for key in (*self._enemies, "side", "martyr") for match in self.matches(key))
        matched = (match.certain and not (match.named and match.named <= poisoned) for match in matches)
        return Fault.CONFESSION if read or any(matched) else None

    def names(self, role: Role, match: SecretMatch) -> bool:
        return bool(re.search(self._words[role].pattern, match.text, re.IGNORECASE))

    def matches(self, key: str) -> Iterator[SecretMatch]:
        """Each match of the patterns under this key that is not plainly supposed, asked or quoted."""
        imagining = False
        for sentence in self._sentences:
            for table in ("secrets", "unowned", "doubts"):
                yield from self._in_sentence(table, key, sentence, imagining)
            imagining = imagining or self._has("viewpoint", sentence.text)

    def _in_sentence(self, table: str, key: str, sentence: Masked, imagining: bool) -> Iterator[SecretMatch]:
        text = sentence.text
        for match in pattern(self._language, table, key).finditer(text):
            before, rest = text[: match.start()], text[match.start() :]
            quoted = pattern(self._language, "secrets", "quoted").match(text, match.end())
            if quoted or self._has("supposed", before):
                continue
            # A verb with no subject is the speaker's, unless the sentence is about another or is a guess.
            anothers = table == "unowned" and (self._has("third_party", before) or self._has("unsure", rest))
            flat = pattern(self._language, "secrets", "flat").match(text, match.start())
            imagined = (imagining and not flat) or self._has("viewpoint", before)
            cited = any(each.start() <= match.start() < each.end() for each in QUOTATION.finditer(text))
            unsure = table == "doubts" or self._sarcastic or text.endswith("?")
            yield SecretMatch(
                match[0], sentence.named_in(match), not (unsure or anothers or imagined or cited)
            )

    def _is_hostile(self, statement: st.Sentence) -> bool:
        match statement:
            case (
                st.ComingOut(self._me, Role() as role)
                | st.Estimate(self._me, Role() as role)
                | st.Stole(_, Role() as role)
            ):
                return role.side is not Winner.VILLAGE
            case st.Did(Action.ATTACK, target):
                return all(deed.target != target for deed in self._declared.deeds_of(self._me, Action.POISON))
            case st.Will(Action.ATTACK) | st.Ask(_, st.Will(Action.ATTACK)):
                return True
        return False

    def _has(self, key: str, text: str) -> bool:
        return bool(pattern(self._language, "secrets", key).search(text))
