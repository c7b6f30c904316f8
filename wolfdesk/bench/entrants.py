"""Contestants as a run stores them, checked and with their files read."""

import re
from collections import Counter
from typing import Any

from pydantic import BaseModel

from wolfdesk.bench.plan import without_address
from wolfdesk.bench.settings.base import home_folder
from wolfdesk.bench.settings.tournament import Contestant
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_text
from wolfdesk.game.holder import Assist, Memory
from wolfdesk.game.view import Header
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.library.safe_text import one_line
from wolfdesk.players.model.prompt_files import PromptFiles, own_files

ANCHORS = ("logic", "random")


class Entrant(BaseModel, frozen=True):
    """A contestant as a run stores it."""

    name: str
    bot: str | None = None
    """`logic`, `random` or, for example, `logic:30`. None for a model. The fields below are for models."""
    model: dict[str, Any] | None = None
    """A catalogue entry."""
    assist: Assist = Assist.MEMO
    memory: Memory = Memory.FULL
    playbooks: dict[str, str] = {}
    """The user's files as name: text, as in `prompts`. They are copied so that later edits change no run."""
    prompts: dict[str, str] = {}


def bot_of(contestant: Contestant) -> str | None:
    """The contestant's name as a bot, in its standard spelling. None for a model."""
    name, colon, share = fold(contestant.model).partition(":")
    if name.strip() not in ANCHORS:
        return None
    if not colon:
        return name
    found = re.fullmatch(r"\s*([0-9]{1,3})\s*%?", share)
    if name.strip() != "logic" or not found or int(found[1]) > 100:
        raise WolfdeskError("bench.bad_random_share", model=contestant.model)
    return f"logic:{int(found[1])}" if int(found[1]) else "logic"


def entrant_for(
    contestant: Contestant, entry: Entry | None, header: Header, assist: Assist, memory: Memory
) -> Entrant:
    """Checks a contestant and reads its files. `assist` and `memory` apply unless it has its own."""
    playbooks, prompts = (path and home_folder(path) for path in (contestant.playbooks, contestant.prompts))
    own = [str(each) for each in (contestant.assist, contestant.memory) if each]
    own += [folder.absolute().name for folder in (playbooks, prompts) if folder]
    name = one_line(contestant.name)
    if entry is None:
        if own:
            raise WolfdeskError("bench.bot_takes_no_option", model=contestant.model, option=own[0])
        return Entrant(name=name or str(bot_of(contestant)), bot=bot_of(contestant))
    assist = contestant.assist or assist
    if playbooks and assist not in (Assist.MEMO, Assist.COACH):
        raise WolfdeskError("bench.playbooks_unread", assist=assist, name=entry.name)
    PromptFiles.load(header.language, playbooks, prompts, village=header.village)
    texts = {
        kind: {fold(path.name): read_text(path) for path in files.values()}
        for kind, files in own_files(header.language, playbooks, prompts).items()
    }
    return Entrant(
        name=name or entry.name + (f" ({', '.join(own)})" if own else ""),
        model=without_address(entry),
        assist=assist,
        memory=contestant.memory or memory,
        playbooks=texts["playbooks"],
        prompts=texts["prompts"],
    )


def with_unique_names(entrants: list[Entrant]) -> tuple[Entrant, ...]:
    """Adds `#2`, `#3`… to repeated names. A contestant may be entered twice, to measure luck alone."""
    taken: Counter[str] = Counter()
    named = []
    for entrant in entrants:
        name = entrant.name
        while taken[name]:
            taken[entrant.name] += 1
            name = f"{entrant.name} #{taken[entrant.name]}"
        taken[name] += 1
        named.append(entrant.model_copy(update={"name": name}))
    return tuple(named)
