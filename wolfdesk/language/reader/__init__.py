"""Free speech into statements, by rule. `assets/phrases/*/reading.toml` holds the words and patterns."""

from wolfdesk.language.reader.nested import translate
from wolfdesk.language.reader.speech import heard, read

__all__ = ["heard", "read", "translate"]
