import asyncio
import json

import pytest
from typer.testing import CliRunner

from tests.bench.compare.runs import begun, compared, data, notes
from tests.bench.scripted import STYLES, Believer, Hearer, Pool, Scripted, Speaker
from tests.bench.tournament.made_up import error_saying
from tests.bench.tournament.test_backends import chatty
from tests.games import played
from tests.inference.fake_server import Says, serving
from wolfdesk.bench import compare
from wolfdesk.bench.compare.reporting.writer import CompareWriter
from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.probes.positions import Task
from wolfdesk.bench.report import Figure, Intervals, render
from wolfdesk.bench.runs import Run, all_runs
from wolfdesk.cli.bench import app
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import ScoresUnavailableError
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.library.importing import read
from wolfdesk.library.store import Library


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def speakers():
    return Pool(good=Speaker(STYLES["good"]), junk=Speaker(STYLES["junk"]), ear=Hearer())


def test_the_command_says_what_it_can_see_and_then_which_bot_is_best(tmp_path):
    page = tmp_path / "report.html"
    flags = ("--deals", 12, "--seed", 1, "--lang", "en", "--village", "aiwolf5", "--json", "-o", page)
    ended = command("compare", "--model", "random", "--model", "LOGIC", *flags)
    found = json.loads(ended.stdout)
    assert (found["verdict"], found["best"], found["listeners"]) == ("better", "logic", [])
    assert ended.stderr.splitlines()[1].startswith("12 deals can show a gap of about 17.8 points")
    assert found["sentence"] in page.read_text().replace("&lt;", "<")
    assert "Persuasion and deceit were not measured" in page.read_text()


async def test_the_sentence_gives_any_speed_in_plain_digits(monkeypatch):
    run = await compared("logic", "random")
    for speed, text in ((0.4567, "0.457"), (31.0, "31"), (999.7, "1000"), (1234.5, "1230")):
        monkeypatch.setattr(CompareWriter, "speed", lambda self, name, speed=speed: speed)
        assert f" {text} tokens" in data(run)["sentence"]


async def test_the_report_is_a_sentence_a_chart_five_positions_and_speeches_and_then_folded():
    pool = speakers()
    pool.backends["junk"].logits = lambda prompt, options: [0.0] * len(options)
    run = await compared("test/junk", "test/good", listeners="test/ear", pool=pool)
    made = compare.report(run, "en")
    result, (positions,), (speeches,) = (each.blocks for each in made.sections if not each.detail)
    assert (result[0].lead, result[0].text.count(". "), type(result[-1])) == (True, 0, Intervals)
    assert result[0].text.startswith("good plays best in English: it leads junk by")
    assert "good writes" in result[0].text
    gaps = [abs(row[2].value - row[3].value) for row in positions.rows]
    assert (len(gaps), gaps) == (5, sorted(gaps, reverse=True))
    assert all("is lying to us" in row[1] and row[2].startswith("Potato") for row in speeches.rows)
    lines = made.exhibit(speeches.rows[0][3].evidence.items[0]).lines
    assert sum("ear votes for a werewolf" in line for line in lines) == 2
    cells = (cell for table in made.tables for row in table.rows for cell in row if isinstance(cell, Figure))
    assert all(made.exhibit(cell.evidence.items[0]).lines for cell in cells if cell.evidence)
    assert "最も強いのは good" in render(compare.report(run, "ja"), "html")


async def test_every_contestant_meets_the_same_prompts_with_one_model_in_memory():
    pool = Pool(a=Believer(), b=Believer(), ear=Hearer())
    await compared("test/a", "test/b", listeners="test/ear", pool=pool, deals=4)
    a, b = pool.backends["a"], pool.backends["b"]
    assert (a.scored, [g.prompt for g in a.generations]) == (b.scored, [g.prompt for g in b.generations])
    assert {len(names) for names in pool.loads} == {1}


async def test_a_listener_forks_one_history_for_the_acts_alone_and_for_each_speech():
    pool = speakers()
    await compared("test/junk", "test/good", listeners="test/ear", pool=pool, deals=1)
    acts, junk, good = pool.backends["ear"].scored[-3:]
    assert acts.history == junk.history == good.history
    (tag,) = {prompt.cue.partition('"')[0] for prompt in (acts, junk, good)}
    assert "[" in tag
    assert [prompt.cue.split('"')[1][:6] for prompt in (acts, junk, good)] == ["…", "Potato", "Look a"]


async def test_a_draft_that_the_guard_refuses_earns_nothing_from_the_canned_lines():
    pool = Pool(mute=Speaker(lambda name: ""), good=Speaker(STYLES["good"]), ear=Hearer())
    found = data(await compared("test/mute", "test/good", listeners="test/ear", pool=pool, deals=3))
    assert [row[2]["value"] for row in found["tables"]["effects"]["rows"] if row[1] == "mute"] == [0]


async def test_a_listener_that_cannot_follow_is_not_used_and_later_deals_have_no_speeches():
    run = await compared("test/a", "test/b", pool=Pool(a=Scripted(), b=Scripted()), deals=6)
    store = CompareStore.of(run)
    assert (store.cases, store.heard) == ({"a": 0, "b": 0}, {})
    assert max(unit for (_, unit, _), given in store.answers.items() if given.speech) == 2
    assert data(run)["sentence"].startswith("No contestant shows any skill")
    assert "Persuasion and deceit were not measured" in notes(run)


async def test_a_stopped_run_resumes_to_the_same_result_without_asking_anything_twice():
    settings = {"listeners": "test/ear", "deals": 7}
    run, pool, seen = begun("test/junk", "test/good", **settings), speakers(), []
    for stop in (2, 7, 12, 19):
        task = asyncio.create_task(
            compare.resume(
                run, pool, lambda now, stop=stop: now.done == stop and asyncio.current_task().cancel()
            )
        )
        with pytest.raises(asyncio.CancelledError):
            await task
        assert "not finished" in notes(run)
    await compare.resume(run, pool, seen.append)
    whole = await compared("test/junk", "test/good", pool=speakers(), **settings)
    assert (run.status, seen[-1].done, seen[-2].total) == ("finished", 21, 21)
    assert data(run)["pairs"] == data(whole)["pairs"]
    assert [key for key, _ in run.results()].count("compare/cases/0/0/ear") == 1
    assert {key for key, _ in run.results()} == {key for key, _ in whole.results()}


async def test_a_moment_that_a_listener_cannot_read_is_left_out_for_everyone():
    class Muddled(Hearer):
        async def score(self, prompt, options):
            if "Alice" in options:
                raise ScoresUnavailableError("No scores.")
            return await super().score(prompt, options)

    pool = speakers()
    pool.backends["ear"] = Muddled()
    run = await compared("test/junk", "test/good", listeners="test/ear", pool=pool)
    store = CompareStore.of(run)
    assert (run.status, store.cases) == ("finished", {"ear": 12})
    assert {len(heard.words) for heard in store.heard.values()} == {0, 2}
    assert "<svg" in render(compare.report(run, "en"), "html")


@pytest.mark.parametrize("greets", [False, True])
async def test_an_outage_stops_the_run_and_costs_the_model_nothing(greets):
    class Down(Believer):
        async def score(self, prompt, options):
            raise error_saying("The server is down.")

        async def generate(self, generation, on_text=None):
            if greets and generation.prompt.cue == "Hello.":
                return await super().generate(generation)
            raise error_saying("The server is down.")

    run = begun("test/a", deals=3)
    with pytest.raises(WolfdeskError, match="server is down"):
        await compare.resume(run, Pool(a=Down()))
    await compare.resume(run, Pool(a=Believer()))
    assert (data(run)["failed"], run.status) == (0, "finished")


async def test_hours_are_turned_into_deals_and_announced_after_three_are_timed(monkeypatch):
    monkeypatch.setattr("wolfdesk.bench.progress.ProgressMeter.elapsed", property(lambda m: 200.0 * m.done))
    monkeypatch.setattr(CompareStore, "seconds", property(lambda store: 400.0 * store.deals))
    run, seen = begun("logic", "random", deals=None, hours=1), []
    await compare.resume(run, Pool(), seen.append)
    first, second = dict.fromkeys(str(each.notice) for each in seen)
    assert first.startswith("100 deals can show a gap of about 6.2 points, and 400")
    assert second.startswith("At this pace, about 9 deals fit in 1 h. 9 deals can show a gap of about 20.6")
    assert data(run)["deals"] == 9


@pytest.mark.parametrize("village", ["standard", "one-night"])
async def test_a_game_of_the_library_adds_its_votes(village):
    with Library() as library:
        library.create(played(village, 3))
    run = await compared("test/a", pool=Pool(a=Scripted()), games="last", deals=1)
    store = CompareStore.of(run)
    assert {each.task for each in store.units[0]} == {Task.VOTE}
    assert sum(each.chance for each in store.answers["a", 0, 0].votes) == pytest.approx(1)
    assert (data(run)["deals"], store.answers["logic", 0, 0].votes != ()) == (2, True)


async def test_a_contests_log_adds_its_votes(shared):
    with Library() as library:
        library.create(read(shared / "aiwolf/logs/jsai2026_truck9-game1.log"))
    run = await compared("test/a", pool=Pool(a=Scripted()), games="all", deals=1, lang="ja")
    assert len(CompareStore.of(run).answers["logic", 0, 0].votes) == 8
    assert "ゲーム1" in render(compare.report(run, "ja"), "html")


def test_a_server_with_no_probabilities_votes_in_words_and_cannot_listen(monkeypatch, home):
    with serving(monkeypatch) as fake:
        home.mkdir()
        (home / "models.toml").write_text(fake.table("openai"))
        fake.answer = lambda body: Says("Hm.") if body.get("logprobs") else chatty(body)
        flags = ("--deals", 3, "--seed", 1, "--lang", "en", "--village", "aiwolf5", "--json")
        found = json.loads(command("compare", "--model", "mine", *flags).stdout)
    votes = [given.votes for key, given in CompareStore.of(Run.open(1)).answers.items() if key[0] == "mine"]
    assert {each.chance for vote in votes for each in vote} == {0, 1}
    assert (found["listeners"], found["failed"], found["verdict"]) == ([], 0, "undecided")
    assert not [path for path in Run.open(1).folder.iterdir() if fake.url.encode() in path.read_bytes()]


def test_builds_of_one_model_on_mlx_diverge_more_with_fewer_bits(tmp_path, home):
    pytest.importorskip("mlx.core")
    home.mkdir()
    builds = {"tiny": None, "tiny-8bit": 8, "tiny-3bit": 3}
    entry = '[models.{}]\nmodel = "{}"\nspeech_tokens = 4\n'
    (home / "models.toml").write_text(
        "".join(entry.format(name, write_model(tmp_path / name, bits=bits)) for name, bits in builds.items())
    )
    models = (each for name in builds for each in ("--model", name))
    command(
        "compare",
        *models,
        "--deals",
        1,
        "--seed",
        1,
        "--lang",
        "en",
        "--village",
        "aiwolf5",
        "--assist",
        "none",
    )
    found = data(Run.open(1))
    moved = {frozenset((p["first"], p["second"])): p["divergence"]["moved"] for p in found["pairs"]}
    assert 0 < moved[frozenset(("tiny", "tiny-8bit"))] < moved[frozenset(("tiny", "tiny-3bit"))]
    assert all(each["peak_memory"] and each["tokens_per_second"] for each in found["contestants"])
    assert notes(Run.open(1)).count("are builds of one model") == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"listeners": ["Logic"]}, "is a bot"),
        ({"listeners": ["no such model"]}, "no such model"),
        ({"contestants": ["logic:101"]}, "from 0 to 100"),
        ({"contestants": ["test/a,playbooks=nowhere"]}, "nowhere is not a folder"),
        ({"villages": ["one-night"]}, "lasts one night"),
        ({"games": ["7"]}, "7"),
        ({"margin": 0}, "margin"),
        ({"deals": 10_001}, "deals"),
        ({"hours": float("inf")}, "hours"),
    ],
)
def test_a_mistake_is_refused_before_a_run_is_made(flags, message):
    with pytest.raises(WolfdeskError, match=message):
        compare.begin(compare.CompareSettings.gather(None, flags))
    assert not all_runs()
