"""Reading the files that users write, with errors that name the file, the place and the fix."""

import tomllib
import unicodedata
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from wolfdesk.errors import ForeignMessage, KeyedError, Message, WolfdeskError

MEGABYTE = 1_000_000
Schema = TypeVar("Schema", bound=BaseModel)


def fold(word: str) -> str:
    """Normalise typed text for comparison, ignoring case, character width and surrounding spaces."""
    return unicodedata.normalize("NFKC", word).strip().casefold()


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    try:
        if path.stat().st_size > limit:
            raise WolfdeskError("files.too_large", path=path, limit=limit // MEGABYTE)
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise WolfdeskError("files.cannot_read", path=path, error=error) from error
    except UnicodeDecodeError as error:
        raise WolfdeskError("files.not_utf8", path=path) from error


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        wide = any(character in text for character in "　＝［］“”＂０１２３４５６７８９")
        hint = Message("files.toml_wide" if wide else "files.toml_form")
        raise WolfdeskError("files.not_toml", path=path, error=error, hint=hint) from error


def validated(schema: type[Schema], data: object, source: object) -> Schema:
    """Validate `data` against `schema`. `source` (a path, a name or a `Message`) is named in any error."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        raise WolfdeskError("files.at", place=source, problem=explain(error, schema)) from error


def explain(error: ValidationError, schema: type[BaseModel] | None = None) -> Message:
    """Pydantic's errors as one sentence. With `schema`, an error for an unknown key lists the valid keys."""
    findings = []
    for problem in error.errors():
        details = problem.get("ctx", {})
        if isinstance(cause := details.get("error"), KeyedError):
            finding = cause.message
        elif problem["type"] not in ("extra_forbidden", "unexpected_keyword_argument"):
            choices = str(details.get("expected")).replace("' or '", "', '")
            text = problem["msg"].removeprefix("Value error, ")
            finding = ForeignMessage(problem["type"], **details, text=text, choices=choices)
        elif schema and len(problem["loc"]) == 1:
            finding = Message("files.unknown_key_among", keys=", ".join(schema.model_fields))
        else:
            finding = Message("files.unknown_key")
        place = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        findings.append(Message("files.at", place=place, problem=finding) if place else finding)
    return Message("files.sentence", clause=findings)
