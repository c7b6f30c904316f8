"""The prompt templates and playbooks of one language, with a user's own in place of the shipped ones."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.view import Language
from wolfdesk.game.village import Village
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.paths import ASSETS
from wolfdesk.players.model.playbook import Playbook, for_rules
from wolfdesk.players.model.templates import Templates

Kind = Literal["playbooks", "prompts"]
_SUFFIXES: dict[Kind, str] = {"playbooks": ".md", "prompts": ".txt"}
_CLUTTER = re.compile(r"\..*|.*~|(readme|licen[cs]e)(\..*)?|thumbs\.db|desktop\.ini|icon|__macosx", re.DOTALL)
"""File names to skip: hidden files, editor backups, READMEs, licences and operating system files."""


@dataclass(frozen=True)
class PromptFiles:
    playbook: Playbook
    templates: Templates

    @classmethod
    def load(
        cls,
        language: Language,
        playbooks: Path | None = None,
        prompts: Path | None = None,
        *,
        village: Village | None = None,
    ) -> Self:
        files = own_files(language, playbooks, prompts, village)
        return cls(
            Playbook(_shipped("playbooks", language) | files["playbooks"]),
            Templates(_shipped("prompts", language) | files["prompts"]),
        )


def own_files(
    language: Language, playbooks: Path | None, prompts: Path | None, village: Village | None = None
) -> dict[Kind, dict[str, Path]]:
    """The user's files for a language, by kind and stem. Raises an error for files with unknown names.

    One folder may hold both kinds. With `village`, a folder with no file for its rule family is an error too.
    """
    folders: dict[Kind, Path | None] = {"playbooks": playbooks, "prompts": prompts}
    listed = {kind: list(_listed(folder)) if folder else [] for kind, folder in folders.items()}
    usable = {kind: [path for path in paths if _is_usable(path, kind)] for kind, paths in listed.items()}
    accounted = {*filter(None, folders.values()), *usable["playbooks"], *usable["prompts"]}
    found: dict[Kind, dict[str, Path]] = {kind: {} for kind in folders}
    for kind, folder in folders.items():
        if folder is None:
            continue
        names = ", ".join(path.name for path in _shipped(kind, language).values())
        called = Message("players.playbooks" if kind == "playbooks" else "players.prompts")
        if strays := [path for path in listed[kind] if path.absolute() not in map(Path.absolute, accounted)]:
            raise WolfdeskError("players.files_unknown", paths=_joined(strays), kind=called, names=names)
        if not usable[kind]:
            raise WolfdeskError("players.files_none", folder=folder, kind=called, names=names)
        for path in usable[kind]:
            if path.parent == folder or fold(path.parent.name) == language:
                first = found[kind].setdefault(fold(path.stem), path)
                if first != path:
                    raise WolfdeskError("players.files_twice", first=first, second=path)
        _check_some_are_read(kind, found[kind], usable[kind], language, village)
    return found


def _check_some_are_read(
    kind: Kind, found: dict[str, Path], given: list[Path], language: Language, village: Village | None
) -> None:
    def is_read(stem: str) -> bool:
        plain = stem.removeprefix("one-night-")
        has_two_forms = kind == "playbooks" or plain == "rules"
        return village is None or not has_two_forms or stem == for_rules(plain, village)

    if not found:
        raise WolfdeskError("players.files_other_language", paths=_joined(given), language=language)
    if not any(map(is_read, found)):
        raise WolfdeskError("players.files_other_rules", paths=_joined(found.values()))


def _joined(paths: Iterable[Path]) -> str:
    return ", ".join(map(str, paths))


def _shipped(kind: Kind, language: Language) -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS / kind / language).glob(f"*{_SUFFIXES[kind]}"))}


def _is_usable(path: Path, kind: Kind) -> bool:
    return fold(path.suffix) == _SUFFIXES[kind] and fold(path.stem) in _shipped(kind, LANGUAGES[0])


def _listed(folder: Path) -> Iterator[Path]:
    """A folder's files, including those in `ja` and `en`, less any village, personas or settings."""
    for path in _contents(folder):
        if fold(path.name) in LANGUAGES:
            yield from _contents(path)
        elif fold(path.suffix) != ".toml" or any(fold(path.stem) in _shipped(k, "en") for k in _SUFFIXES):
            yield path


def _contents(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not _CLUTTER.fullmatch(fold(path.name)))
    except (FileNotFoundError, NotADirectoryError) as error:
        raise WolfdeskError("players.not_a_folder", folder=folder) from error
    except OSError as error:
        raise WolfdeskError("files.cannot_read", path=folder, error=error) from error
