"""Builds a game's header from the INITIALIZE packet, with the server's rules as text for a model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wolfdesk.aiwolf.live_packets import LiveInfo, LiveSetting
from wolfdesk.files import fold
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Header, Language
from wolfdesk.game.village import TieRule
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader.lexicon import language_of
from wolfdesk.language.role_words import reserved_names
from wolfdesk.library.aiwolf.vocabulary import header_of
from wolfdesk.library.codec import MalformedError
from wolfdesk.library.safe_text import one_line

MOST_PERSONA_CHARS = 1000
_NUMBERED = re.compile(r"Agent\[\d\d\]")
_NAME = re.compile(r"[^\W\d_][\w .'’・＝-]{0,29}")


def language_in(info: LiveInfo) -> Language | None:
    """The language of the profile or the names. None if the server gives neither."""
    words = info.profile or " ".join(name for name in info.status_map if not _NUMBERED.fullmatch(name))
    return language_of(words) if words else None


def header_for(info: LiveInfo, setting: LiveSetting, language: Language) -> Header:
    """The game's header. Seats are in the order of their names, since no packet numbers them."""
    names = sorted(info.status_map)
    if len(names) != setting.village.size:
        raise MalformedError("aiwolf.players_and_roles", players=len(names), roles=setting.village.size)
    if info.agent not in names or info.role_map.get(info.agent) not in setting.village.cards:
        raise MalformedError("aiwolf.not_in_village")
    shown = _safe_names(names)
    traits = (line.strip() for line in (info.profile or "").splitlines())
    persona = one_line(" / ".join(filter(None, traits)))[:MOST_PERSONA_CHARS]
    return header_of(setting.village, language, shown, {shown[names.index(info.agent)]: persona})


def with_rules(header: Header, setting: LiveSetting) -> Header:
    """The player's header. Rules that a `Village` cannot express are added to prompts as `setting` text."""
    words, talk = phrases(header.language, "contest")["rules"], setting.talk
    lengths = talk.max_length
    longest = min(filter(None, (lengths.base_length, lengths.per_talk)), default=None)
    whispers = header.village.count(Role.WEREWOLF) > 1 and setting.whisper.max_count.per_agent > 0
    lines = (
        words["contest"],
        words["anytime" if talk.duration else "turns"].format(count=talk.max_count.per_agent),
        longest and words["words" if lengths.count_in_word else "characters"].format(count=longest),
        whispers and words["whispers"],
        words["open_votes" if setting.vote_visibility else "secret_votes"],
        setting.vote.max_count > 1 and words["revote"].format(count=setting.vote.max_count),
        (setting.max_day or 0) > 0 and words["last_day"].format(day=setting.max_day),
    )
    # The contest's revote is not a runoff: there are no defence speeches, and anybody may be named.
    village = header.village.model_copy(update={"tie": TieRule.LOT})
    return replace(header, village=village, setting="\n".join(str(line) for line in lines if line))


def _safe_names(names: Sequence[str]) -> list[str]:
    """Replaces names that could be misread, such as GM, with `Agent[NN]`. Prompts do not quote names."""
    games = [phrases(language, "game") for language in LANGUAGES]
    taken = {fold(word) for game in games for word in (*reserved_names(), *game["not_names"])}
    numbers = [f"Agent[{seat:02}]" for seat in range(1, len(names) + 1)]
    shown = [
        name if (_NAME.fullmatch(name) or _NUMBERED.fullmatch(name)) and fold(name) not in taken else number
        for name, number in zip(names, numbers, strict=True)
    ]
    return shown if len(set(map(fold, shown))) == len(shown) else numbers
