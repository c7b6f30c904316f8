"""Whether a sentence is copied: from the prompt, the private thought, a whisper or earlier talk."""

from collections.abc import Iterable

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Fault
from wolfdesk.language.phrases import phrases
from wolfdesk.language.sentences import split
from wolfdesk.players.guard.patterns import letters
from wolfdesk.players.guard.turn import Turn

# Lengths in words. Two texts share a stretch when they have this many in a row in common.
_STRETCH = 3
_SHORTEST_PRIVATE = 4
_SHORTEST_PUBLIC = 8
_LONGEST_CLAIM = 12
_MOST = 0.8
_NEARLY_ALL = 0.95


def sentences_of(texts: Iterable[str]) -> list[str]:
    """The letters of each sentence."""
    return [words for text in texts for sentence in split(text + "\n")[0] if (words := letters(sentence))]


class Copying:
    def __init__(self, turn: Turn) -> None:
        self._word: float = phrases(turn.view.header.language, "guard")["letters_in_a_word"]
        speeches = [e for e in turn.view.events if isinstance(e, ev.Speech | ev.Whisper)]
        aloud = [e for e in speeches if isinstance(e, ev.Whisper) == turn.whispered]
        whispers = [] if turn.whispered else [e.text for e in speeches if isinstance(e, ev.Whisper)]
        thought = [] if turn.whispered else [turn.plan.thought]
        self._instructions = sentences_of([turn.instructions])
        self._private = {
            Fault.BETRAYAL: sentences_of(whispers),
            Fault.ECHO: self._instructions + sentences_of(thought),
        }
        self.canned = set(sentences_of(turn.plan.lines))
        self._public = sentences_of(e.text for e in aloud)

    def echo(self, sentence: str, planned: bool) -> Fault | None:
        """A planned claim is bound to resemble its plan, so it may be a copy for as long as it is short."""
        words = letters(sentence)
        if planned and len(words) <= _LONGEST_CLAIM * self._word:
            return Fault.ECHO if self._is_led_by_an_order(sentence) else None
        for fault, sources in self._private.items():
            whole = any(self._is_long(source, _SHORTEST_PRIVATE) and source == words for source in sources)
            inside = any(self._is_long(source, _SHORTEST_PUBLIC) and source in words for source in sources)
            shared = self._shared(words, "".join(sources), _STRETCH + 1)
            mostly = self._is_long(words, _SHORTEST_PRIVATE + 2) and shared >= _MOST * len(words)
            if whole or inside or mostly or shared >= _LONGEST_CLAIM * self._word:
                return fault
        return None

    def quotes_the_lines(self, sentence: str) -> bool:
        words = letters(sentence)
        return words in self.canned or any(
            self._is_long(line, _SHORTEST_PRIVATE) and line in words for line in self.canned
        )

    def repeats_the_talk(self, sentence: str) -> bool:
        """A question, or a demand of one player, may be put again, since it may not have been answered."""
        words = letters(sentence)
        asks = sentence.endswith(("?", "？")) or sentence.startswith(("@", "＠"))
        if asks or not self._is_long(words, _SHORTEST_PUBLIC):
            return False
        return self._is_copy(words, self._public, _NEARLY_ALL)

    def repeats(self, sentence: str, earlier: Iterable[str]) -> bool:
        words, sources = letters(sentence), [letters(each) for each in earlier]
        return words in sources or (
            self._is_long(words, _SHORTEST_PUBLIC) and self._is_copy(words, sources, _MOST)
        )

    def _is_led_by_an_order(self, sentence: str) -> bool:
        lead, colon, _ = sentence.replace("：", ":").partition(":")
        words = letters(lead)
        return bool(colon) and self._is_long(words, _STRETCH) and words in "".join(self._instructions)

    def _is_copy(self, words: str, sources: Iterable[str], share: float) -> bool:
        return any(self._shared(words, source, _STRETCH) >= share * len(words) for source in sources)

    def _is_long(self, words: str, length: int) -> bool:
        return len(words) >= length * self._word

    def _shared(self, words: str, source: str, stretch: int) -> int:
        """How many letters lie in stretches that the source has too."""
        size = round(stretch * self._word)
        shared = reach = 0
        for start in range(len(words) - size + 1):
            if words[start : start + size] in source:
                shared += start + size - max(start, reach)
                reach = start + size
        return shared
