import asyncio
import json
import math
from dataclasses import replace

import pytest

from tests.bench.probes.pupils import Pool, Pupil
from tests.games import played
from wolfdesk.bench import probes
from wolfdesk.bench.kinds import kind_of
from wolfdesk.bench.probes import running
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.report import Note, render
from wolfdesk.bench.runs import all_runs
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Person
from wolfdesk.game.notes import Seated, Thought
from wolfdesk.game.roles import Role
from wolfdesk.library.store import Library
from wolfdesk.players.model.history import History

STORED_KEYS = {"unit", "papers", "model", "used", "paper", "sheet"}
"""The keys of version 1, which earlier runs have."""


@pytest.fixture(autouse=True)
def catalogue(home, positions, monkeypatch):
    home.mkdir()
    (home / "models.toml").write_text(
        "".join(f'[models.{n}]\nmodel = "test/{n}"\n' for n in ("wise", "dull"))
    )

    def dealt(villages, seed, deal, languages):
        return [p for p in positions[deal % 12 * 2 :][:2] if p.view.header.language in languages]

    monkeypatch.setattr(running, "dealt", dealt)


def begin(models=("wise", "dull"), **settings):
    return probes.begin(probes.ProbeSettings(models=models, **settings))


class Sage(Pupil):
    """Knows every answer."""

    def __init__(self, positions, **more):
        super().__init__(self.answer, **more)
        self.positions = positions

    def answer(self, prompt):
        for position in self.positions:
            view = position.view
            if all(name in prompt.shared for name in view.header.names):
                for question in (question for pair in position.pairs for question in pair.questions()):
                    if prompt.cue.startswith(question.cue(view.header.language)):
                        lines = History(question.change.applied(view) if question.change else view).lines()
                        if prompt.history.endswith("".join(f"{line.text}\n" for line in lines)):
                            return question.answer
        raise AssertionError(prompt.cue)


def rows(report, key):
    return next(table.rows for table in report.tables if table.key == key)


def notes(report):
    return " ".join(b.text for section in report.sections for b in section.blocks if isinstance(b, Note))


async def test_two_models_are_compared_on_identical_questions_and_each_flip_leads_to_its_position(positions):
    run, pool, seen = begin(deals=8), Pool(wise=Sage(positions), dull=Pupil()), []
    await kind_of(run).resume(run, pool, seen.append)
    assert (run.status, pool.loads, seen[-1].done, seen[-1].total) == ("finished", ["wise", "dull"], 16, 16)
    assert pool.backends["wise"].scored == pool.backends["dull"].scored
    report = probes.report(run, "en")
    wise, dull = rows(report, "accuracy")[:2]
    assert (wise[3].value, dull[3].value, wise[5].value) == (1, 0.5, pytest.approx(-math.log(0.8)))
    _, _, gap, _, only_wise, only_dull = rows(report, "differences")[0]
    assert (gap.value, only_wise.value, only_dull.value) == (0.5, wise[2].value / 2, 0)
    assert "wise is more accurate than dull" in notes(report)
    flips = json.loads(render(report, "json"))["flips"][0]["questions"]
    assert {(flip["right"], flip["answer"]) for flip in flips} == {("wise", 1)}
    shown = report.exhibit(flips[-1]["item"])
    with Library(report.library) as library:
        assert (library.load(shown.game), shown.moment) == (positions[15].record, positions[15].moment)
    assert flips[-1]["text"] in report.exhibit(only_wise.evidence.items[-1]).lines
    assert "同じ問題での比較" in render(probes.report(run, "ja"), "html")


async def test_equal_models_are_too_close_to_call_and_generation_is_marked():
    run = begin(deals=6, languages=["en"])
    await probes.resume(run, Pool(wise=Pupil(), dull=Pupil(logprobs=False)))
    report = probes.report(run, "en")
    assert [(row[1], row[5].value is None) for row in rows(report, "accuracy")[:2]] == [
        ("wise", False),
        ("dull (generated)", True),
    ]
    assert "too close to call" in notes(report)
    assert "dull gave no probabilities" in notes(report)


async def test_a_stopped_run_reports_and_resumes_without_asking_anything_twice():
    run, whole, pool = begin(deals=3), begin(deals=3), Pool(wise=Pupil(), dull=Pupil())
    assert "not finished" in notes(probes.report(run, "en"))
    task = asyncio.create_task(probes.resume(run, pool, lambda now: now.done == 4 and task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert run.status == "unfinished"
    assert {key for _, result in run.results() for key in result} == STORED_KEYS
    assert "not finished" in notes(probes.report(run, "en"))
    changed = Pool(dull=Pupil())
    changed.quantization = "8-bit"
    with pytest.raises(WolfdeskError, match="dull has changed"):
        await probes.resume(run, changed)
    await probes.resume(run, rest := Pool(dull=Pupil()))
    await probes.resume(whole, once := Pool(wise=Pupil(), dull=Pupil()))
    assert len(rest.backends["dull"].scored) < len(once.backends["dull"].scored)
    assert probes.report(run, "en").data["results"] == probes.report(whole, "en").data["results"]


async def test_hours_give_every_model_the_same_deals_and_as_many_as_fit(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

    clock = Clock()
    monkeypatch.setattr("wolfdesk.bench.progress.time", clock)
    run = begin(hours=1, languages=["en"])

    def tick(progress):
        clock.now = 190.0 * progress.done

    await probes.resume(run, pool := Pool(wise=Pupil(), dull=Pupil()), tick)
    assert set(ProbeStore.of(run).answers) == {
        (model, deal, 0) for model in ("wise", "dull") for deal in range(9)
    }
    assert pool.loads == ["wise", "dull", "dull", "wise"]


async def test_a_finished_run_does_not_grow_when_it_is_resumed(monkeypatch):
    with monkeypatch.context() as slow:
        slow.setattr("wolfdesk.bench.progress.ProgressMeter.elapsed", 4000.0)
        await probes.resume(
            run := begin(hours=1, deals=4, languages=["en"]), Pool(wise=Pupil(), dull=Pupil())
        )
    await probes.resume(run, pool := Pool(wise=Pupil(), dull=Pupil()))
    assert (run.status, len(ProbeStore.of(run).units), pool.loads) == ("finished", 3, [])


def saved(record):
    with Library() as library:
        return library.create(record)


async def test_suspicions_are_scored_on_the_librarys_games_without_their_notes():
    record = played("standard", 3)
    game = saved(replace(record, notes=tuple(Thought(s, "A HUNCH", anchor=12) for s in record.header.seats)))
    pack = [record.header.name(seat) for seat, role in record.board.roles.items() if role is Role.WEREWOLF]
    wise = Pupil(suspicion=lambda prompt: 0.9 if any(name in prompt.cue for name in pack) else 0.1)
    run = begin(games=[game])
    await probes.resume(run, Pool(wise=wise, dull=Pupil()))
    report = probes.report(run, "en")
    sharp, blunt = rows(report, "suspicions")
    assert (sharp[3].value, blunt[3].value) == pytest.approx((-math.log(0.9), math.log(2)))
    assert sharp[5].value > 0 > blunt[5].value
    assert (sharp[6].value, blunt[6].value) == (1, pytest.approx(blunt[7].value))
    assert [(row[1].value, row[2].value) for row in rows(report, "calibration")[:2]] == [
        (pytest.approx(0.1), 0),
        (pytest.approx(0.9), 1),
    ]
    assert not any("A HUNCH" in prompt.text or "werewolves:" in prompt.history for prompt in wise.scored)
    assert report.exhibit(sharp[2].evidence.items[0]).title == f"Game {game}, day 1, English: Suspicions"


async def test_a_game_with_no_seed_no_ending_and_unknown_roles_is_scored_where_the_roles_are_known():
    record = played("standard", 3)
    roles = record.board.roles
    known = [next(s for s in roles if roles[s] is role) for role in (Role.SEER, Role.WEREWOLF)]
    events = [
        e
        for e in record.events[:-1]
        if e.audience == ev.PUBLIC or e in [ev.RoleDealt(0, s, roles[s]) for s in known]
    ]
    saved(replace(record, header=replace(record.header, seed=None), events=tuple(events)))
    run = begin(["wise"], games="last")
    await probes.resume(run, Pool(wise=Pupil()))
    guesses = {(g.seat, g.werewolf) for given in ProbeStore.of(run).answers.values() for g in given.guesses}
    assert guesses == {(known[1], True)}


def test_a_game_that_a_person_is_still_playing_is_never_used():
    record = played("standard", 3)
    dusk = record.events.index(ev.PhaseBegan(1, ev.Phase.NIGHT))
    cut = replace(record, events=record.events[:dusk])
    playing = saved(replace(cut, notes=(Seated(cut.board.alive[0], Person()),)))
    with pytest.raises(WolfdeskError, match="still playing"):
        begin(games=[playing])
    with pytest.raises(WolfdeskError, match="No game in the library"):
        begin(games="all")
    hidden, over = saved(record.seen_by(ev.PUBLIC)), saved(record)
    with pytest.raises(WolfdeskError, match="gives no position"):
        begin(games=[hidden])
    assert not all_runs()
    assert begin(games="ALL").settings["games"] == [over]


@pytest.mark.parametrize("upgraded", [False, True])
async def test_after_an_upgrade_every_model_meets_a_position_with_the_same_prompts(upgraded):
    run, before = begin(deals=3), Pool(wise=Pupil(), dull=Pupil())
    task = asyncio.create_task(probes.resume(run, before, lambda now: now.done == 4 and task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    lines = (run.folder / "results.jsonl").read_bytes()
    if upgraded:
        (run.folder / "prompts.json").unlink()  # as in a run from 0.2.0
    await probes.resume(run, after := Pool(wise=Pupil(), dull=Pupil()))
    wise, dull = (after.backends[name].scored for name in ("wise", "dull"))
    assert 0 < len(dull) < len(before.backends["wise"].scored)
    assert wise == (dull if upgraded else [])
    assert (run.status, len(ProbeStore.of(run).answers)) == ("finished", 12)
    assert (run.folder / "results.jsonl").read_bytes().startswith(lines)
