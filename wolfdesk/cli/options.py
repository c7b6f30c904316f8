"""The kinds of option that several commands take."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.holder import Assist, Memory
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language


class Lang(StrEnum):
    JA = "ja"
    EN = "en"

    @property
    def language(self) -> Language:
        return "ja" if self is Lang.JA else "en"


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def option(help_: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help_, case_sensitive=False, **more)


def number(help_: str, kind: type[float] = int) -> Any:
    """A numeric option, typed in half or full width, as in `１．５`."""

    def parse(typed: object) -> float:
        try:
            return kind(fold(str(typed)))
        except ValueError:
            raise typer.BadParameter(f"{typed!r} is not a {'whole ' * (kind is int)}number.") from None

    return typer.Option(help=help_, parser=parse, metavar="N")


AsJson = Annotated[bool, option("Print the result as JSON, and all else to standard error.", "--json")]
Game = Annotated[str, typer.Argument(help="A game's number from `wolfdesk games`, or `last` for the newest.")]
_MODEL_HELP = "A model's name, Hugging Face id or folder, or the bot `logic` or `random`."
ModelOption = Annotated[str | None, option(_MODEL_HELP, metavar="M", show_default="the recommended model")]
AssistOption = Annotated[Assist | None, option("How much help the models get. Default: each model's own.")]
MemoryOption = Annotated[Memory, option("Models keep all talk, the last 30 lines, or today's and a digest.")]
GuardOption = Annotated[Switch, option("Check and redraft speeches. With off, faults are only counted.")]
Playbooks = Annotated[Path | None, option("A folder of your own playbooks.", metavar="FOLDER")]
Prompts = Annotated[Path | None, option("A folder of your own prompt templates.", metavar="FOLDER")]


def seat_and_model(text: str) -> tuple[Seat, str] | None:
    seat, equals, model = text.replace("＝", "=", 1).partition("=")
    return (int(seat), model.strip()) if equals and seat.strip().isdecimal() and len(seat) < 9 else None


def by_seat(flag: str, texts: Sequence[str]) -> dict[Seat, str]:
    """The model for each seat, from the `N=M` values of an option."""
    models: dict[Seat, str] = {}
    for text in texts:
        if (pair := seat_and_model(text)) is None:
            raise WolfdeskError("cli.bad_seat_option", flag=flag, text=text)
        if models.setdefault(*pair) != pair[1]:
            raise WolfdeskError("cli.seat_twice", flag=flag, seat=pair[0])
    return models
