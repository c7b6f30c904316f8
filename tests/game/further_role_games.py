"""Run by `test_further_role.py` in a copy of the program with four more roles. Prints those it played."""

import asyncio
from pathlib import Path

from tests.games import header_for
from tests.players.logic.matches import match
from tests.reasoning.scenes import moments, talkative
from tests.tables import FakeBackend, model_player, play
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Assist
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.state_machine import Machine
from wolfdesk.language.deductions import findings
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.library import jsonl
from wolfdesk.library.exports import export
from wolfdesk.library.villages import load_village
from wolfdesk.players.person import PersonInterface
from wolfdesk.reasoning.deductions import knowledge

path = Path("further.toml")
path.write_text(
    '[roles]\nwerewolf = 1\n"首領" = 1\nsorcerer = 1\nelder = 1\nlycan = 1\nseer = 1\nvillager = 3\n', "utf-8"
)
village = load_village(str(path))
further = list(Role)[-4:]
elder, lycan, sorcerer, alpha = further
seen = set()

for seed in range(12):
    record, turns = match(village, seed, LANGUAGES[seed % 2])
    roles = record.board.roles
    assert record.board.winner
    assert not Machine.replay(village, seed, record.events).requests
    assert all(turn.is_read_as_planned for turn in turns)
    assert jsonl.parse(export(record, "jsonl").decode(), path) == record
    assert all(export(record, form) for form in ("md", "html", "csv"))
    for event in record.events:
        match event:
            case ev.Attack() if roles[event.target] is elder:
                assert ev.NobodyDied(event.day) in record.events
                seen.add(elder)
            case ev.Divination() if roles[event.target] is lycan:
                assert event.species is Species.WEREWOLF
                seen.add(lycan)
            case ev.Divination() if roles[event.seat] is sorcerer:
                seen.add(sorcerer)
            case ev.Shot():
                assert (roles[event.hunter], roles[event.seat].is_werewolf) == (alpha, False)
                seen.add(alpha)
    for moment in moments(talkative(village, seed)):
        for view in map(moment.seen_by, moment.board.alive[:3]):
            assert knowledge(view).honest.allows(list(roles.values()))
            assert all(findings(view))

for language in LANGUAGES:
    header, backend = header_for(village, 1, language), FakeBackend()
    players = {seat: model_player(seat, backend, language, assist=Assist.COACH) for seat in header.seats}
    record = asyncio.run(play(header, players))
    prompts = "".join(generation.prompt.text for generation in backend.generations)
    cards = "".join(PersonInterface(record.seen_by(seat), seat).role_card()[1] for seat in header.seats)
    for role in further:
        assert f"RULE OF {role}" in prompts
        assert f"ADVICE FOR {role}" in prompts
        assert f"CARD OF {role}" in cards

print(*(role for role in further if role in seen))
