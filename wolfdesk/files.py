"""Reading the files that users write, with errors that name the file, the place and the fix."""

import tomllib
import unicodedata
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from wolfdesk.errors import WolfdeskError

MEGABYTE = 1_000_000
Schema = TypeVar("Schema", bound=BaseModel)


def fold(word: str) -> str:
    """A typed keyword or name, whatever its case, width and padding."""
    return unicodedata.normalize("NFKC", word).strip().casefold()


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    try:
        if path.stat().st_size > limit:
            raise WolfdeskError(f"{path} is larger than the limit of {limit // MEGABYTE} MB for such a file.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise WolfdeskError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise WolfdeskError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        wide = any(character in text for character in "　＝［］“”＂０１２３４５６７８９")
        hint = (
            "Outside quotes, TOML takes only half-width spaces, digits, brackets, = and straight quotes."
            if wide
            else 'Write each line as key = value, with words and Japanese keys in "quotes".'
        )
        raise WolfdeskError(f"{path} is not valid TOML: {error}. {hint}") from error


def validated(schema: type[Schema], data: object, source: object) -> Schema:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        raise WolfdeskError(f"{source}: {explain(error, schema)}") from error


def explain(error: ValidationError, schema: type[BaseModel] | None = None) -> str:
    """Pydantic's findings as one line."""
    findings = []
    for problem in error.errors():
        place = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            known = schema and len(problem["loc"]) == 1 and ", ".join(schema.model_fields)
            message = f"unknown key; the keys are {known}" if known else "unknown key; check its spelling"
        findings.append(f"{place}: {message}" if place else message)
    return "; ".join(findings).rstrip(".") + "."
