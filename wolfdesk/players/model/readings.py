"""The prompt templates and playbooks of one language, with a user's own in place of the shipped ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.view import Language
from wolfdesk.paths import ASSETS
from wolfdesk.players.model.playbook import Playbook
from wolfdesk.players.model.templates import Templates


@dataclass(frozen=True)
class Readings:
    playbook: Playbook
    templates: Templates

    @classmethod
    def load(cls, language: Language, playbooks: Path | None = None, prompts: Path | None = None) -> Self:
        return cls(
            Playbook(_files("playbooks", ".md", language, playbooks)),
            Templates(_files("prompts", ".txt", language, prompts)),
        )


def _files(kind: str, suffix: str, language: Language, own: Path | None) -> dict[str, Path]:
    shipped = {path.stem: path for path in sorted((ASSETS / kind / language).glob(f"*{suffix}"))}
    if own is None:
        return shipped
    if not own.is_dir():
        raise WolfdeskError(f"{own} is not a folder. Check the path.")
    folder = own / language if (own / language).is_dir() else own
    names = ", ".join(stem + suffix for stem in shipped)
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*")):
        stem = fold(path.stem)
        if fold(path.suffix) == suffix and stem != "readme":
            if stem not in shipped or stem in found:
                raise WolfdeskError(f"{path} would be ignored. The {kind} are, once each: {names}.")
            found[stem] = path
    if not found:
        raise WolfdeskError(f"{folder} holds no {kind}. Give a folder with any of {names}.")
    return shipped | found
