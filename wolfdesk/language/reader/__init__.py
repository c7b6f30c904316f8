"""Free speech into statements, by rule. The words and patterns are in `assets/phrases/`."""

from wolfdesk.language.reader.nested import translate
from wolfdesk.language.reader.speech import heard, read

__all__ = ["heard", "read", "translate"]
