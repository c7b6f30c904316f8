"""An error as finished text in both languages, for storing in a run or sending from a worker."""

from wolfdesk.errors import Message, worded


class WordedFailure(Message):
    """A message that needs no key. Without Japanese, the English stands for both."""

    def __init__(self, english: str, japanese: str = "") -> None:
        super().__init__("", en=english, ja=japanese or english)

    def worded(self, language: str) -> str:
        return str(self.fields[language])


def in_both_languages(cause: object) -> tuple[str, str]:
    """The English and the Japanese, which is empty if it would be the same. Unlike a cause, text pickles."""
    english, japanese = worded(cause, "en"), worded(cause, "ja")
    return english, "" if japanese == english else japanese
