"""An error as finished text in both languages, for storing in a run or sending from a worker."""

from wolfdesk.errors import Message, worded


class WordedFailure(Message):
    """A `Message` made from finished text instead of a key. The Japanese defaults to the English."""

    def __init__(self, english: str, japanese: str = "") -> None:
        super().__init__("", en=english, ja=japanese or english)

    def worded(self, language: str) -> str:
        return str(self.fields[language])


def in_both_languages(cause: object) -> tuple[str, str]:
    """An error as picklable text: (English, Japanese). The Japanese is empty if it is the same."""
    english, japanese = worded(cause, "en"), worded(cause, "ja")
    return english, "" if japanese == english else japanese
