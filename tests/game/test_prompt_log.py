from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.games import header_for, played
from tests.tables import FakeBackend, model_player, play
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.notes import Prompted
from wolfdesk.game.prompt_log import PromptCompressor, prompts_behind, whole_prompts

RECORD = played("aiwolf5")
calls = st.lists(st.builds(Prompted, st.integers(1, 2), st.text("aあ\n", max_size=6), st.just("")))


@given(calls, calls)
def test_abridged_prompts_come_back_whole_even_across_a_resume(before, after):
    saved = replace(RECORD, notes=tuple(map(PromptCompressor(RECORD), before)))
    assert list(whole_prompts([*saved.notes, *map(PromptCompressor(saved), after)])) == before + after


def test_only_what_is_new_is_kept():
    abridged = PromptCompressor(RECORD)
    abridged(Prompted(1, "rules, day one, cue", ""))
    assert abridged(Prompted(1, "rules, day two", "")) == Prompted(1, "two", "", kept=11)


async def test_the_prompts_behind_a_game_are_those_that_the_models_got_and_only_the_all_seeing_has_them():
    header = header_for("aiwolf5", language="ja")
    backends = {seat: FakeBackend() for seat in header.seats}
    record = await play(header, {seat: model_player(seat, backends[seat], "ja") for seat in header.seats})
    behind = [note for index in range(len(record.events)) for note in prompts_behind(record, index)]
    for seat, backend in backends.items():
        assert [n.text for n in behind if n.seat == seat] == [g.prompt.text for g in backend.generations]
    for viewer in (PUBLIC, *header.seats):
        assert not list(whole_prompts(record.seen_by(viewer).notes))
