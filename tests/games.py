"""Seeded games for tests, played straight on the rules."""

import tomllib
from collections import Counter

from hypothesis import strategies as st

from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Bid, Choose, Words
from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import Header, View
from wolfdesk.game.village import FirstNight, TieRule, Village
from wolfdesk.language.characters import cast
from wolfdesk.library.aiwolf.vocabulary import ROLES as CONTEST_ROLES
from wolfdesk.paths import ASSETS

_VILLAGES = {
    path.stem: Village(name=path.stem, **tomllib.loads(path.read_text(encoding="utf-8")))
    for path in sorted((ASSETS / "villages").glob("*.toml"))
}
SHIPPED = {name: village for name, village in _VILLAGES.items() if not village.one_night}
ONE_NIGHT = {name: village for name, village in _VILLAGES.items() if village.one_night}


def header_for(village="standard", seed=1, language="en"):
    village = _VILLAGES[village] if isinstance(village, str) else village
    return Header(village, language, cast(village.size, language), seed)


def random_answer(seed, request):
    if isinstance(request, Bid):
        return draw(seed, "bid", request.day, request.round, request.seat).randrange(4)
    if isinstance(request, Choose):
        return draw(seed, *request.purpose).choice(request.targets)
    return Words(f"Line {request.day}.{request.round} of seat {request.seat}.")


def played(village="standard", seed=1, language="en", deal=None, answer=random_answer):
    """The all-seeing view of a finished game."""
    header = header_for(village, seed, language)
    machine = Machine(header.village, seed, deal)
    while machine.requests:
        machine.answer([answer(seed, request) for request in machine.requests])
    return View(header, tuple(machine.events))


@st.composite
def _invented(draw_, allowed, more_options):
    size = draw_(st.integers(3, 15))
    werewolves = draw_(st.integers(1, (size - 1) // 2))
    foxes = draw_(st.integers(0, min(2, size - 2 * werewolves - 1) * (Role.FOX in allowed)))
    humans = st.sampled_from([r for r in allowed if r not in (Role.WEREWOLF, Role.FOX)])
    count = size - werewolves - foxes
    roles = Counter([*draw_(st.lists(humans, min_size=count, max_size=count)), *[Role.FOX] * foxes])
    switches = ("day_zero_talk", "reveal_on_death", "repeat_guard", "last_words", *["sheriff"] * more_options)
    first_attack = more_options and size - foxes > 2 * werewolves + 1 and draw_(st.booleans())
    return Village(
        name="invented",
        roles={Role.WEREWOLF: werewolves, **roles},
        rounds=draw_(st.integers(1, 2)),
        first_attack=first_attack,
        tie=draw_(st.sampled_from(TieRule)),
        first_night=draw_(st.sampled_from(FirstNight)),
        **{switch: draw_(st.booleans()) for switch in switches},
    )


invented_villages = _invented(ROLES[Rules.MULTI_DAY], more_options=True)
contest_villages = _invented(list(CONTEST_ROLES.values()), more_options=False)
"""Villages that an AIWolf log can hold."""
seeds = st.integers(0, 2**32)
