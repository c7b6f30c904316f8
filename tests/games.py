"""Seeded games for tests, played straight on the rules."""

import tomllib

from wolfdesk.game.chance import draw
from wolfdesk.game.machine import Machine
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.view import Header, View
from wolfdesk.game.village import Village
from wolfdesk.language.cast import cast
from wolfdesk.paths import ASSETS

SHIPPED = {
    path.stem: Village(name=path.stem, **tomllib.loads(path.read_text(encoding="utf-8")))
    for path in sorted((ASSETS / "villages").glob("*.toml"))
}


def header_for(village="standard", seed=1, language="en"):
    village = SHIPPED[village] if isinstance(village, str) else village
    return Header(village, language, cast(village.size, language), seed)


def random_answer(seed, request):
    if isinstance(request, Choose):
        return draw(seed, *request.purpose).choice(request.options)
    return Words(f"Line {request.day}.{request.round} of seat {request.seat}.")


def played(village="standard", seed=1, language="en", deal=None, answer=random_answer):
    """The all-seeing view of a finished game."""
    header = header_for(village, seed, language)
    machine = Machine(header.village, seed, deal)
    while machine.requests:
        machine.answer([answer(seed, request) for request in machine.requests])
    return View(header, tuple(machine.events))
