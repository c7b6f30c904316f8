"""Whether a line has been said already, in whatever voice."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from wolfdesk.game import events as ev
from wolfdesk.game.view import Character, Language
from wolfdesk.language.phrases import phrases
from wolfdesk.language.voices import CharacterVoice, neutral_voice, stand_ins, voice_of


class Cast:
    """The voice of each seat in a game."""

    def __init__(self, characters: tuple[Character, ...], language: Language) -> None:
        self._names = tuple(character.name for character in characters)
        self.voices = [voice_of(character, language) for character in characters]
        self.is_voiced = set(self.voices) != {neutral_voice(language)}
        self.written_names = stand_ins(self._names) if self.is_voiced else self._names
        """The names with which a line is written, before it is said."""
        self.name_lists = {
            voice: _name_list_pattern(self._names, voice.honorific, language) for voice in set(self.voices)
        }

    def say(self, voice: CharacterVoice, line: str) -> str:
        return voice.say(line, self._names) if self.is_voiced else line


class Talk:
    """Some speeches, in which a line is looked for as each of their speakers would have said it."""

    def __init__(self, speeches: Sequence[ev.Speech | ev.Whisper], cast: Cast) -> None:
        self._cast = cast
        texts: dict[CharacterVoice, list[str]] = {}
        for said in speeches:
            texts.setdefault(cast.voices[said.speaker - 1], []).append(said.text)
        self._texts = [(voice, "\n".join(each)) for voice, each in texts.items()]

    @cached_property
    def _nameless_texts(self) -> list[tuple[CharacterVoice, str]]:
        return [(voice, self._cast.name_lists[voice].sub("", text)) for voice, text in self._texts]

    def __contains__(self, line: str) -> bool:
        return any(self._cast.say(voice, line) in text for voice, text in self._texts)

    def has_wording(self, line: str) -> bool:
        """Whether the line was said, even about other players."""
        return any(_nameless(self._cast, voice, line) in text for voice, text in self._nameless_texts)


@lru_cache(maxsize=4)
def cast_of(characters: tuple[Character, ...], language: Language) -> Cast:
    return Cast(characters, language)


@lru_cache(maxsize=32768)
def _nameless(cast: Cast, voice: CharacterVoice, line: str) -> str:
    return cast.name_lists[voice].sub("", cast.say(voice, line))


def _name_list_pattern(names: tuple[str, ...], honorific: str, language: Language) -> re.Pattern[str]:
    name = "|".join(re.escape(name + honorific) for name in names)
    joiner = "|".join(map(re.escape, phrases(language, "deductions")["list"].values()))
    return re.compile(f"(?:{name})(?:(?:{joiner})(?:{name}))*")
