"""What every article has: Zenn's front matter, and pictures in a folder beside it."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from wolfdesk.atomic_write import refuse_own_file, save_output
from wolfdesk.errors import WolfdeskError
from wolfdesk.library.codec import dumps
from wolfdesk.library.exports.markdown import inline
from wolfdesk.library.safe_text import one_line

Subject = TypeVar("Subject")
LONGEST_TITLE = 70
"""Zenn's limit, in UTF-16 units."""
_ZENN_FOLDER = "articles"
_SLUG = re.compile(r"[a-z0-9_-]{1,50}")


@dataclass(frozen=True)
class Picture(Generic[Subject]):
    name: str
    """The end of its file's name. It is never taken from a game."""
    caption: str
    subject: Subject
    """What to draw, which is left to the caller of `Article.save`."""
    is_captioned: bool = True
    """If false, the caption is only for those who cannot see the picture."""

    def markdown(self, link: str) -> str:
        caption = inline(self.caption)
        return f"![{caption}]({link})" + f"\n*{caption}*" * self.is_captioned


@dataclass(frozen=True)
class Article(Generic[Subject]):
    title: str
    emoji: str
    topics: Sequence[str]
    blocks: Sequence[str | Picture[Subject]]
    """Markdown blocks, already escaped, and the pictures between them."""

    def markdown(self, path: Path) -> str:
        """The text of the file at `path`, which decides its pictures' links."""
        root = "/" if _is_in_zenn_repository(path) else ""
        front = (
            "---",
            f"title: {_quoted(_shortened(one_line(self.title)))}",
            f"emoji: {_quoted(self.emoji)}",
            'type: "idea"',
            f"topics: {dumps(list(self.topics))}",
            "published: false",
            "---",
        )
        body = (
            block.markdown(f"{root}images/{_file_name(path, block)}") if isinstance(block, Picture) else block
            for block in self.blocks
        )
        return "\n\n".join(("\n".join(front), *body)) + "\n"

    @property
    def pictures(self) -> list[Picture[Subject]]:
        return [block for block in self.blocks if isinstance(block, Picture)]

    def save(self, path: Path, draw: Callable[[Subject], bytes]) -> None:
        """Writes the pictures, which `draw` gives as PNG, and then the article that links to them."""
        folder = pictures_folder(path)
        for each in (path, folder):
            refuse_own_file(each)
        files = {folder / _file_name(path, picture): draw(picture.subject) for picture in self.pictures}
        try:
            if path.is_dir() or not path.absolute().parent.is_dir():
                # Raises the system's own error, before any picture is left behind.
                path.open("rb").close()
            if files:
                folder.mkdir(exist_ok=True)
        except OSError as error:
            raise WolfdeskError("files.cannot_write", path=path, error=error) from error
        for file, data in files.items():
            save_output(file, data)
        save_output(path, self.markdown(path).encode())


def pictures_folder(path: Path) -> Path:
    """`images` beside the article. Zenn reads it only beside `articles`, so an article there uses that."""
    return (path.absolute().parent if _is_in_zenn_repository(path) else path).parent / "images"


def _is_in_zenn_repository(path: Path) -> bool:
    return path.absolute().parent.name == _ZENN_FOLDER


def _file_name(article: Path, picture: Picture[Subject]) -> str:
    """Begins with the article's name or, if that would be unsafe in a link, with a digest of it."""
    stem = article.stem
    if not _SLUG.fullmatch(stem):
        stem = hashlib.sha256(stem.encode(errors="replace")).hexdigest()[:12]
    # `articles/a.md` and `a.md` share a folder of pictures, so their names must differ.
    return f"{stem}{'-' if _is_in_zenn_repository(article) else '.'}{picture.name}.png"


def _shortened(title: str) -> str:
    units = title.encode("utf-16-le")
    if len(units) <= 2 * LONGEST_TITLE:
        return title
    return units[: 2 * LONGEST_TITLE - 2].decode("utf-16-le", errors="ignore") + "…"


def _quoted(text: str) -> str:
    """A JSON string is a YAML string, once it has no noncharacter."""
    return dumps(re.sub("[\ufffe\uffff]", "\ufffd", text))
