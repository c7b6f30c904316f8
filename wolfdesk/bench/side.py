"""A contestant as it takes a seat: who is recorded as holding it, and the prompt files that it reads."""

import tempfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from wolfdesk.bench.entrants import Entrant
from wolfdesk.game.holder import Bot, Holder, Model, ModelUsed
from wolfdesk.game.view import Language
from wolfdesk.players.model import PromptFiles


@dataclass(frozen=True)
class Side:
    entrant: Entrant
    model: ModelUsed | None = None
    """The model as the run recorded it, with the run's context. None for a bot."""

    @property
    def holder(self) -> Holder:
        each = self.entrant
        if self.model is None:
            return Bot(str(each.bot))
        own = {"playbooks": each.playbooks, "prompts": each.prompts}
        playbooks, prompts = (f"{each.name} {kind}" if files else None for kind, files in own.items())
        return Model(self.model, None, each.assist, each.memory, playbooks=playbooks, prompts=prompts)

    def prompt_files(self, language: Language) -> PromptFiles:
        return _prompt_files(language, (*self.entrant.playbooks.items(),), (*self.entrant.prompts.items(),))


LOGIC = Side(Entrant(name="logic", bot="logic"))


@lru_cache(32)
def _prompt_files(language: Language, *kinds: tuple[tuple[str, str], ...]) -> PromptFiles:
    """Loads `PromptFiles` from an entrant's (name, text) pairs, by writing them to a temporary folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) if files else None for number, files in enumerate(kinds)]
        for folder, files in zip(folders, kinds, strict=True):
            if folder:
                folder.mkdir()
                for name, text in files:
                    (folder / Path(name).name).write_text(text, encoding="utf-8")
        return PromptFiles.load(language, *folders)
