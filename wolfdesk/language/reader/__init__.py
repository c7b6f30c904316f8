"""Free speech into statements, by rule and with no model. The words and patterns are in `assets/phrases/`.

A misread claim would make an honest player look like a liar, so a sentence that fits no rule is ignored.
`speech.py` runs the flat reading, which is what the speaker asserts in their own voice: `name_finder.py`
marks the names, `lexicon.py` finds the cues in each sentence, and `discourse.py` (with `cards.py` in a one-
night game) turns cues into statements, leaving questions to `questions.py` and proposals to `procedure.py`.
`frames.py` composes rules from verbs and moods. `nested.py` adds operators and other people's acts, for
`wolfdesk translate`.
"""

from wolfdesk.language.reader.nested import translate
from wolfdesk.language.reader.speech import heard, is_opinion, read

__all__ = ["heard", "is_opinion", "read", "translate"]
