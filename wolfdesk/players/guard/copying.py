"""Whether a speech is copied: from the prompt, the private thought, a whisper or an earlier speech."""

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Fault
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard.patterns import letters, sentences
from wolfdesk.players.guard.speech_context import SpeechContext

# Lengths in words. A shorter text can match by chance, or because the speech follows its plan.
_MIN_SENTENCE_WORDS = 8
_MIN_TEXT_WORDS = 16


def copied(context: SpeechContext, speech: str) -> Fault | None:
    """The fault if the speech is copied. Only exact copies count, since a speech resembles its thought."""
    word_letters: float = phrases(context.view.header.language, "guard")["letters_in_a_word"]
    said = letters(speech)

    def holds(source: str, shortest: int) -> bool:
        return len(words := letters(source)) >= shortest * word_letters and words in said

    if any(holds(sentence, _MIN_SENTENCE_WORDS) for sentence in sentences(context.instructions)):
        return Fault.ECHO
    talk = [event for event in context.view.events if isinstance(event, ev.Speech | ev.Whisper)]
    if not context.whispered:
        if holds(context.plan.thought, _MIN_TEXT_WORDS):
            return Fault.ECHO
        if any(holds(event.text, _MIN_SENTENCE_WORDS) for event in talk if isinstance(event, ev.Whisper)):
            return Fault.BETRAYAL
    # A speech that quotes another adds its own words, so it is not contained in the original.
    others = (letters(event.text) for event in talk if event.speaker != context.request.seat)
    is_anothers = len(said) >= _MIN_TEXT_WORDS * word_letters and any(said in words for words in others)
    return Fault.REPETITION if is_anothers else None
