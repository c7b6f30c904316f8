"""Finds what speakers say of their own roles, and how far each match can be trusted.

True roles are never used here. If only werewolves were stopped from saying "Grace is a werewolf", then saying
it would prove the speaker or Grace human.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Action, Role, Seat, Winner
from wolfdesk.language.reader import heard
from wolfdesk.players.guard.patterns import QUOTATION, Masked, Names, pattern, sentences
from wolfdesk.players.guard.speech_context import SpeechContext


@dataclass(frozen=True)
class SecretMatch:
    named: set[Seat]
    certain: bool
    """False where the words may be a supposition, a question, a quotation, sarcasm or another's story."""


class Secrets:
    def __init__(self, context: SpeechContext, speech: str) -> None:
        self._language = context.view.header.language
        self._one_night = context.view.header.village.one_night
        names = Names(context.view.header.names, context.request.seat)
        self._sentences = [names.mask(sentence) for sentence in sentences(speech)]
        self._sarcastic = any(self._has("sarcasm", sentence.text) for sentence in self._sentences)
        self._me = context.request.seat
        self.statements = heard(context.view, self._me, speech)
        """The statements that the reader finds in the speaker's own voice."""
        imagined = any(self._has("viewpoint", sentence.text) for sentence in self._sentences)
        self.is_plain = not (self._sarcastic or imagined)
        """Whether nothing in the speech is imagined or ironic, so that `statements` is certain."""

    def confession(self) -> Fault | None:
        """The fault, if the speech certainly gives away a role that plays against the village."""
        if any(match.certain for match in self.matches("partner")):
            return Fault.BETRAYAL
        keys = (Role.WEREWOLF, Role.MADMAN, "side", "martyr", *[Role.TANNER] * self._one_night)
        read = self.is_plain and any(map(self._is_hostile, self.statements))
        matched = (match.certain for key in keys for match in self.matches(key))
        return Fault.CONFESSION if read or any(matched) else None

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
            yield SecretMatch(sentence.named_in(match), certain=not (unsure or anothers or imagined or cited))

    def _is_hostile(self, statement: st.Sentence) -> bool:
        match statement:
            case (
                st.ComingOut(self._me, Role() as role)
                | st.Estimate(self._me, Role() as role)
                | st.Stole(_, Role() as role)
            ):
                return role.side is not Winner.VILLAGE
            case st.Will(Action.ATTACK) | st.Did(Action.ATTACK) | st.Ask(_, st.Will(Action.ATTACK)):
                return True
        return False

    def _has(self, key: str, text: str) -> bool:
        return bool(pattern(self._language, "secrets", key).search(text))
