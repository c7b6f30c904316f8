"""The sentences kept so far, and the judging of each next one against them."""

from collections import Counter
from dataclasses import dataclass

from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader import heard
from wolfdesk.language.sentences import split
from wolfdesk.players.guard.copying import Copying
from wolfdesk.players.guard.form import Form
from wolfdesk.players.guard.patterns import Masked, Names, letters
from wolfdesk.players.guard.secrets import Secrets
from wolfdesk.players.guard.story import Story
from wolfdesk.players.guard.turn import Turn


@dataclass(frozen=True)
class Speech:
    sentences: tuple[str, ...] = ()
    text: str = ""
    statements: tuple[st.Sentence, ...] = ()
    """What the table will read from the whole text."""
    idle: bool = True
    """It says nothing yet."""

    def since(self, shorter: "Speech") -> list[st.Sentence]:
        return list((Counter(self.statements) - Counter(shorter.statements)).elements())


class Judge:
    def __init__(self, turn: Turn) -> None:
        header = turn.view.header
        self.story = Story(turn)
        self._turn = turn
        self._words = phrases(header.language, "guard")
        self._names = Names(header.names, turn.request.seat)
        self._form = Form(turn)
        self._copying = Copying(turn)
        self._secrets = Secrets(turn, self.story)

    def is_copied(self, speech: Speech) -> bool:
        """Some of its words are the canned lines that the model was shown."""
        return self._turn.lines_shown and any(map(self._copying.quotes_the_lines, speech.sentences))

    def restates(self, sentence: str, speech: Speech) -> bool:
        if not speech.text:
            return False
        alone = self._read(sentence)
        return self._repeats(sentence, speech) or (bool(alone) and set(alone) <= set(speech.statements))

    def extend(self, speech: Speech, sentence: str) -> Speech:
        text = speech.text
        if text:
            # A line may end with no full stop, and must not run into the next.
            text += self._words["full_stop"] if split(text)[1] and text[-1] != "…" else ""
            text += self._words["space"]
        text += sentence
        statements = self._read(text)
        idle = (
            speech.idle
            and not self._is_canned(sentence)
            and not any(map(self.story.is_planned, statements))
            and self._form.is_idle(self._names.mask(sentence))
        )
        return Speech((*speech.sentences, sentence), text, statements, idle)

    def fault(self, speech: Speech, longer: Speech, after: Fault | None) -> Fault | None:
        """What is wrong with the last sentence of `longer`. `after` is why the one before it was dropped."""
        sentence = longer.sentences[-1]
        masked = self._names.mask(sentence)
        new = longer.since(speech)
        planned = any(map(self.story.is_planned, new))
        if not planned and self._repeats(sentence, speech):
            return Fault.REPETITION
        if not self._is_canned(sentence):
            expected = planned or any(map(self.story.is_restated, new))
            if fault := self._in_wording(masked) or self._copying.echo(sentence, expected):
                return fault
            if after and not planned and self._secrets.leans_on_the_last(masked):
                return after
            if not expected and self._copying.repeats_the_talk(sentence):
                return Fault.REPETITION
        for index, statement in enumerate(new):
            if not self.story.allows(statement, (*speech.statements, *new[:index])):
                return Fault.OFF_PLAN if self._turn.whispered else self._secrets.name_for(statement)
        undone = len(self.story.missing(longer.statements)) > len(self.story.missing(speech.statements))
        return Fault.OFF_PLAN if undone else None

    def blemishes(self, speech: Speech) -> list[Fault]:
        """Faults that are counted, though the sentences are shown with them."""
        slips = (self._form.without_a_slip(self._names.mask(sentence)) for sentence in speech.sentences)
        return [Fault.SCRIPT] if any(slips) else []

    def _repeats(self, sentence: str, speech: Speech) -> bool:
        """The same words about other players make another point."""
        named = self._names.mask(sentence).others
        alike = (earlier for earlier in speech.sentences if self._names.mask(earlier).others == named)
        return self._copying.repeats(sentence, alike)

    def _is_canned(self, sentence: str) -> bool:
        return letters(sentence) in self._copying.canned

    def _in_wording(self, sentence: Masked) -> Fault | None:
        fault = self._form.fault(sentence)
        sentence = self._form.without_a_slip(sentence) or sentence
        # A confession in the third person is still a confession.
        if not self._turn.whispered and fault in (None, Fault.IDENTITY, Fault.INVENTION):
            return self._secrets.fault(sentence) or fault
        return fault

    def _read(self, text: str) -> tuple[st.Sentence, ...]:
        said = heard(self._turn.view, self._turn.request.seat, text)
        if self._turn.whispered and not self._turn.scripted:
            # Among werewolves, to name the planned victim is to propose it, however that is put.
            named = self._names.mask(text).others
            victims = (each for each in self.story.missing(said) if isinstance(each, st.Will))
            said += tuple(victim for victim in victims if victim.target in named)
        return said
