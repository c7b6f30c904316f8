"""Patterns for what speakers say of themselves, and how far each match can be trusted.

Nothing here knows any true role. If it did, a speech that got through would be evidence of one.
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
    def __init__(self, turn: SpeechContext, speech: str) -> None:
        self._language = turn.view.header.language
        self._one_night = turn.view.header.village.one_night
        names = Names(turn.view.header.names, turn.request.seat)
        self._sentences = [names.mask(sentence) for sentence in sentences(speech)]
        self._sarcastic = any(self._has("sarcasm", sentence.text) for sentence in self._sentences)
        self._me = turn.request.seat
        self.statements = heard(turn.view, self._me, speech)
        """What the reader takes the speech to assert in the speaker's own voice."""
        self.is_plain = not self._sarcastic and not any(
            self._has("viewpoint", s.text) for s in self._sentences
        )
        """Nothing in the speech is imagined or ironic, so the reader's statements are certain."""

    def confession(self) -> Fault | None:
        """What the speech certainly gives away of a role that plays against the village."""
        if any(hit.certain for hit in self.hits("partner")):
            return Fault.BETRAYAL
        keys = (Role.WEREWOLF, Role.MADMAN, "side", "martyr", *[Role.TANNER] * self._one_night)
        read = self.is_plain and any(map(self._is_hostile, self.statements))
        return (
            Fault.CONFESSION if read or any(hit.certain for key in keys for hit in self.hits(key)) else None
        )

    def hits(self, key: str) -> Iterator[SecretMatch]:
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
            doubtful = (
                table == "doubts" or anothers or imagined or cited or self._sarcastic or text.endswith("?")
            )
            yield SecretMatch(sentence.named_in(match), certain=not doubtful)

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
