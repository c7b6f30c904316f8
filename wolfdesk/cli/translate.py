"""`wolfdesk translate`: speech into AIWolf protocol, and protocol into speech."""

import asyncio
import json
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from pydantic import BaseModel, Field

from wolfdesk.cli.options import number, option
from wolfdesk.cli.wording import tell
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import MEGABYTE, fold, read_text, validated
from wolfdesk.game.roles import Rules, Seat
from wolfdesk.game.statements import Statement
from wolfdesk.game.view import Language
from wolfdesk.language import protocol, reader
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader.name_finder import MOST_PLAYERS, name_finder
from wolfdesk.library.safe_text import one_line
from wolfdesk.players.model_reader import ModelReader, UnreadLine

MOST_FILE_BYTES = 50 * MEGABYTE


class OutputFormat(StrEnum):
    PROTOCOL = "protocol"
    JA = "ja"
    EN = "en"


class _Row(BaseModel):
    players: list[str] = Field(min_length=1)
    speaker: str | int


class _SpeechRow(_Row):
    text: str


class _ClaimsRow(_Row):
    claims: list[str]


Row = TypeVar("Row", bound=_Row)
_Readings = Sequence[Sequence[Statement]]


def translate(
    to: Annotated[OutputFormat, option("protocol reads speech. ja and en put protocol into words.")],
    text: Annotated[str | None, typer.Argument(help="Speech, or protocol with one statement a line.")] = None,
    file: Annotated[
        Path | None,
        option("JSON Lines whose rows have players, speaker, and text or claims.", metavar="FILE"),
    ] = None,
    players: Annotated[
        str | None, option("Names in seat order. Default: Alice, Bob, …", metavar="A,B,…")
    ] = None,
    speaker: Annotated[
        str | None,
        option("The speaker. Default: the first player whom the text does not name.", metavar="NAME|N"),
    ] = None,
    model: Annotated[str | None, option("A model to read what the rules cannot.", metavar="M")] = None,
    one_night: Annotated[bool, option("Read speech as one-night talk.", "--one-night")] = False,
    seed: Annotated[int, number("Chooses among the wordings.")] = 0,
) -> None:
    """Turn speech into AIWolf protocol, or protocol into Japanese or English."""
    if (text is None) == (file is None):
        raise WolfdeskError("cli.text_or_file")
    if file and (players or speaker):
        raise WolfdeskError("cli.file_names_players")
    if model and to is not OutputFormat.PROTOCOL:
        raise WolfdeskError("cli.model_only_reads")
    language: Language = "ja" if to is OutputFormat.JA else "en"
    rules = Rules.ONE_NIGHT if one_night else Rules.MULTI_DAY
    if file:
        chance = random.Random(seed)
        rows = (
            _read_file(file, rules, model)
            if to is OutputFormat.PROTOCOL
            else _say_file(file, language, rules, chance)
        )
        for row in rows:
            print(one_line(json.dumps(row, ensure_ascii=False)))
        return
    names = _names(re.split("[,，、]", players) if players else phrases(language, "game")["names"].values())
    seat = _seat(speaker, names) if speaker else None
    if to is OutputFormat.PROTOCOL:
        lines = _read_text(text or "", seat, names, rules, model)
    else:
        statements = [line for line in (text or "").splitlines() if line.strip()]
        lines = _say(statements or [""], seat, names, language, rules, random.Random(seed))
    for line in lines:
        print(one_line(line))


def _read_text(
    text: str, seat: Seat | None, names: tuple[str, ...], rules: Rules, model: str | None
) -> list[str]:
    named = name_finder(names).named(text)
    speaker = seat or next((other for other in range(1, len(names) + 1) if other not in named), 1)
    line = UnreadLine(text, speaker, names, rules)
    readings: _Readings = [reader.translate(text, speaker, names, rules)]
    (statements,) = asyncio.run(_with_model([line], readings, model)) if model else readings
    written = [protocol.write(statement) for statement in statements]
    if not written:
        tell("translate.nothing_found")
    elif seat is None and any(protocol.agent(speaker) in sentence for sentence in written):
        tell("translate.speaker", speaker=protocol.agent(speaker))
    return written


def _read_file(path: Path, rules: Rules, model: str | None) -> list[dict[str, object]]:
    lines = [
        UnreadLine(row.text, speaker, names, rules) for _, row, speaker, names in _rows(path, _SpeechRow)
    ]
    by_rule = [reader.read(line.text, line.speaker, line.names, rules=rules) for line in lines]
    readings = asyncio.run(_with_model(lines, by_rule, model)) if model else by_rule
    return [{"claims": [protocol.write(statement) for statement in reading]} for reading in readings]


def _say_file(path: Path, language: Language, rules: Rules, chance: random.Random) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for place, row, speaker, names in _rows(path, _ClaimsRow):
        try:
            lines = _say(row.claims, speaker, names, language, rules, chance)
        except WolfdeskError as error:
            raise WolfdeskError("files.at", place=place, problem=error) from error
        text = ("" if language == "ja" else " ").join(lines)
        rows.append({"players": names, "speaker": names[speaker - 1], "text": text})
    return rows


def _say(
    sentences: Sequence[str],
    speaker: Seat | None,
    names: tuple[str, ...],
    language: Language,
    rules: Rules,
    chance: random.Random,
) -> list[str]:
    statements = [protocol.parse(sentence, speaker) for sentence in sentences]
    return Phrasebook(language, names, rules).say_all(statements, chance, speaker=speaker)


def _rows(path: Path, schema: type[Row]) -> Iterator[tuple[Message, Row, Seat, tuple[str, ...]]]:
    text, keys = read_text(path, MOST_FILE_BYTES), ", ".join(schema.model_fields)
    if not text.strip():
        raise WolfdeskError("cli.empty_file", path=path, keys=keys)
    for row_number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = Message("cli.file_line", path=path, number=row_number)
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise WolfdeskError("cli.row_not_object", place=place, keys=keys)
        row = validated(schema, {fold(key): value for key, value in fields.items()}, place)
        try:
            names = _names(row.players)
            speaker = _seat(str(row.speaker), names)
        except WolfdeskError as error:
            raise WolfdeskError("files.at", place=place, problem=error) from error
        yield place, row, speaker, names


def _names(given: Sequence[str]) -> tuple[str, ...]:
    names = tuple(name.strip() for name in given)
    if len(names) > MOST_PLAYERS:
        raise WolfdeskError("cli.too_many_players", count=len(names), most=MOST_PLAYERS)
    if len({fold(name) for name in names if name}) < len(names):
        raise WolfdeskError("cli.same_names", names=", ".join(names))
    return names


def _seat(speaker: str, names: tuple[str, ...]) -> Seat:
    if seat := name_finder(names).seat(speaker) or name_finder(names).seat(f"agent{fold(speaker)}"):
        return seat
    raise WolfdeskError("cli.no_such_speaker", speaker=speaker, names=", ".join(names))


async def _with_model(lines: Sequence[UnreadLine], readings: _Readings, model: str) -> _Readings:
    """The readings, with a model's reading of each line in which the rules found nothing."""
    from wolfdesk.cli.downloads import fetch_if_missing
    from wolfdesk.inference.models.catalogue import Catalogue
    from wolfdesk.inference.pool import ModelPool

    entry = Catalogue.load().find(model)
    hard = [index for index, line in enumerate(lines) if not readings[index] and line.is_about_the_game]
    if not hard:
        return readings
    improved = list(readings)
    with closing(ModelPool()) as pool:
        await fetch_if_missing(pool, entry)
        (loaded,) = await pool.load([entry], seats=1)
        tell("translate.model_reads", model=entry.name, hard=len(hard), lines=len(lines))
        model_reader = ModelReader(loaded.backend)
        for index in hard:
            improved[index] = await model_reader.read(lines[index])
    return improved
