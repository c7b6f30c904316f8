"""Whether a speech is copied: from the prompt, the private thought, a whisper or an earlier speech."""

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Fault
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard.patterns import letters, sentences
from wolfdesk.players.guard.speech_context import SpeechContext

# Lengths in words. A shorter text can match by chance, or by following its plan.
_SHORTEST_SENTENCE = 8
_SHORTEST_TEXT = 16


def copied(context: SpeechContext, speech: str) -> Fault | None:
    """The fault of a copied speech. Only exact copies count: a speech is bound to resemble its thought."""
    word: float = phrases(context.view.header.language, "guard")["letters_in_a_word"]
    said = letters(speech)

    def holds(source: str, shortest: int) -> bool:
        return len(words := letters(source)) >= shortest * word and words in said

    if any(holds(sentence, _SHORTEST_SENTENCE) for sentence in sentences(context.instructions)):
        return Fault.ECHO
    talk = [event for event in context.view.events if isinstance(event, ev.Speech | ev.Whisper)]
    if not context.whispered:
        if holds(context.plan.thought, _SHORTEST_TEXT):
            return Fault.ECHO
        if any(holds(event.text, _SHORTEST_SENTENCE) for event in talk if isinstance(event, ev.Whisper)):
            return Fault.BETRAYAL
    # A quotation comes with words of the speaker's own, and so is longer than what it quotes.
    others = (letters(event.text) for event in talk if event.speaker != context.request.seat)
    is_anothers = len(said) >= _SHORTEST_TEXT * word and any(said in words for words in others)
    return Fault.REPETITION if is_anothers else None
