"""A tuning run's results so far, as a `Report`: the outcome, and each revision's changes and test."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np

from wolfdesk.bench.estimates import ALPHA, Sample, Statistic, gap, share
from wolfdesk.bench.report import (
    Block,
    Cell,
    Evidence,
    EvidenceItem,
    Figure,
    Intervals,
    Note,
    NumberFormat,
    Report,
    ReportTable,
    Section,
)
from wolfdesk.bench.report.wording import ReportWording
from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.reporting import exhibit
from wolfdesk.bench.tournament.reporting.costs import settings_section
from wolfdesk.bench.tournament.reporting.strength import failures_section
from wolfdesk.bench.tournament.reporting.writer import SectionWriter
from wolfdesk.bench.tournament.results import WON, TallyKey
from wolfdesk.bench.tune.plan import EVERYONE, PLAYER, REVISER, TunePlan
from wolfdesk.bench.tune.results import Attempt, TuneResults
from wolfdesk.bench.tune.verdict import WORTH_FINDING, RevisionTest, fewest_deals, judge, leads_of
from wolfdesk.game.roles import Role, Winner
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases, village_title
from wolfdesk.library.safe_text import plain


def report(run: Run, language: Language) -> Report:
    return _TuneReport(run, language).report()


class _TuneReport(ReportWording):
    def __init__(self, run: Run, language: Language) -> None:
        super().__init__(phrases(language, "tune"))
        self._run, self._language = run, language
        self._plan = plan = run.plan(TunePlan)
        self._saved = saved = TuneResults(run, plan)
        self._standings = saved.standings
        # In a matchup, place N is revision N. In the plan's entrants, place 1 is the reviser.
        self._writer = SectionWriter(self._standings, language)
        named = (
            each.model_copy(update={"name": self.say("word", key, name=each.name), "playbooks": {}})
            for key, each in zip(("player", "reviser"), plan.games.entrants, strict=True)
        )
        self._writer.plan = plan.games.model_copy(update={"entrants": tuple(named)})
        revisions = (self.say("word", "revision", number=each.number) for each in saved.attempts)
        self._writer.names = (self.say("word", "original"), *revisions)
        # An unfinished attempt has no verdict, since stopping at a lucky moment would bias the test.
        self._verdicts = {
            each.number: judge(leads_of(each, self._standings), plan.attempts)
            for each in saved.attempts
            if each.revision and each.number in saved.closed
        }

    def report(self) -> Report:
        sections = [Section(self.say("section", "outcome"), tuple(self._outcome()))]
        if tested := [each for each in self._saved.attempts if each.revision]:
            sections.append(Section(self.say("section", "tests"), tuple(self._tests(tested))))
        for attempt in self._saved.attempts:
            title = self.say("section", "attempt", number=attempt.number, file=self._plan.file(attempt.role))
            sections.append(Section(title, tuple(self._changes(attempt))))
        sections += [failures_section(self._writer)] if self._standings.failures else []
        sections.append(settings_section(self._writer, self._run))
        title = self.say("section", "title", run=self._run.id, title=self._run.manifest.title)
        library, folder = self._run.library, self._saved.folder
        return Report(title, self._language, tuple(sections), self._data(), self._exhibit, library, folder)

    def _outcome(self) -> Iterator[Note]:
        run, plan, saved = self._run, self._plan, self._saved
        if folder := saved.folder:
            yield self.note("better", number=max(saved.closed), folder=folder.name)
        elif run.status != "finished":
            yield self._writer.note(run.status, warning=True, run=run.id)
        else:
            yield self.note(
                "not_better" if self._verdicts else "no_revision" if saved.attempts else "no_losses"
            )
            if 0 < len(saved.attempts) < plan.attempts:
                yield self.note("out_of_time", made=len(saved.attempts), attempts=plan.attempts)
        yield self.note(
            "summary",
            player=plan.player.name,
            reviser=plan.games.names[REVISER],
            village=village_title(plan.games.header.village.name, self._language),
            studied=len(saved.studied),
            tested=self._standings.games - len(saved.studied),
            time=timedelta(seconds=round(saved.clock)),
        )
        yield self._writer.note(f"draws_{plan.games.draws}", draws=self._standings.draws)
        if plan.games.header.village.one_night:
            yield self._writer.note("one_night")
        if any(0 < each.count < fewest_deals(plan.attempts) for each in saved.attempts):
            yield self.note("too_few", warning=True, deals=fewest_deals(plan.attempts))
        if plan.games.header.language not in (plan.player.model or {}).get("languages", ()):
            yield self._writer.note("foreign", warning=True, name=plan.player.name)
        if unplayed := len(self._standings.unplayed):
            yield self.note("failed", warning=True, failed=unplayed)

    def _tests(self, tested: list[Attempt]) -> Iterator[Block]:
        rows: list[tuple[Cell, ...]] = []
        gains = []
        for attempt in tested:
            name, verdict = self._writer.names[attempt.number], self._verdicts.get(attempt.number)
            new, old = self._samples(attempt)
            both = Evidence(name, np.union1d(new.games, old.games).tolist())
            gains.append((name, Figure(*self._gain(attempt), NumberFormat.POINTS, both)))
            rows.append(
                (
                    name,
                    self._plan.file(attempt.role),
                    Figure.whole(2 * attempt.count),
                    Figure(*share(new), evidence=self._writer.evidence(name, new)),
                    Figure(*share(old), evidence=self._writer.evidence(self._writer.names[PLAYER], old)),
                    gains[-1][1],
                    Figure(verdict.p if verdict else None, style=NumberFormat.FINE),
                    self.say("verdict", _word(verdict)),
                )
            )
        columns = ("revision", "playbook", "games", "new", "old", "gain", "p", "verdict")
        yield self.table("tests", columns, rows)
        yield Intervals(self.say("table", "gains"), tuple(gains), 0, self._writer.names[PLAYER])
        yield self.note("method", attempts=self._plan.attempts, level=ALPHA)

    def _changes(self, attempt: Attempt) -> Iterator[Block]:
        for reason in attempt.refusals:
            yield self.note("refused", warning=True, reason=self.say("refusal", reason))
        if revision := attempt.revision:
            if revision.lesson:
                yield self.note("lesson", lesson=revision.lesson)
            rows = (
                (self.say("word", "added" if c.added else "removed"), c.when, c.advice)
                for c in revision.changes
            )
            yield _of(attempt, self.table("changes", ("change", "when", "advice"), rows))
        # Games are numbered from 1, which leaves the negative numbers for prompts.
        prompt = Evidence(self.say("word", "prompt", number=attempt.number), [-attempt.number])
        read = Evidence(self.say("column", "read"), attempt.read)
        row = Figure.whole(len(attempt.read), read), Figure.whole(len(attempt.prompt), prompt)
        yield _of(attempt, self.table("reading", ("read", "prompt"), [row]))
        verdict = self._verdicts.get(attempt.number)
        if verdict and _word(verdict) == "close":
            key, gain = ("needed", verdict.gain) if verdict.gain > 0 else ("no_gain", WORTH_FINDING)
            yield self.note(
                key, points=100 * gain, games=verdict.games_needed, deals=verdict.games_needed // 2
            )

    def _samples(self, attempt: Attempt) -> tuple[Sample, Sample]:
        """The wins of the side that reads the playbook, with the revision and with the original."""
        hostile = None if attempt.role == EVERYONE else Role(attempt.role).side is Winner.WEREWOLVES
        new, old = TallyKey(attempt.number, PLAYER, hostile), TallyKey(PLAYER, attempt.number, hostile)
        return self._standings.sample(WON, new), self._standings.sample(WON, old)

    def _gain(self, attempt: Attempt) -> Statistic:
        found = gap(*self._samples(attempt))
        return found.estimate.within(-1.0, 1.0) if found else Statistic(None)

    def _exhibit(self, item: int) -> EvidenceItem:
        if item > 0:
            return exhibit(self._writer, self._run.library, item)
        lines = plain(self._saved.attempts[-item - 1].prompt).splitlines()
        return EvidenceItem(self.say("word", "prompt", number=-item), tuple(lines))

    def _data(self) -> dict[str, Any]:
        def described(attempt: Attempt) -> dict[str, Any]:
            verdict, revision = self._verdicts.get(attempt.number), attempt.revision
            return {
                "attempt": attempt.number,
                "playbook": self._plan.file(attempt.role),
                "verdict": _word(verdict) if revision else "refused",
                "refusals": list(attempt.refusals),
                "deals": attempt.count,
                **dict(zip(("gain", "low", "high"), self._gain(attempt), strict=True)),
                "p": verdict and verdict.p,
                "games_needed": verdict.games_needed if verdict and _word(verdict) == "close" else None,
                "revision": revision and revision.model_dump(mode="json"),
            }

        run, folder = self._run, self._saved.folder
        return {
            **run.heading,
            "seed": self._plan.games.seed,
            "games": self._standings.games,
            "failed": len(self._standings.unplayed),
            "seconds": self._saved.clock,
            "better": folder is not None,
            "folder": folder and folder.name,
            "attempts": [described(each) for each in self._saved.attempts],
        }


def _of(attempt: Attempt, table: ReportTable) -> ReportTable:
    return replace(table, key=f"{table.key}_{attempt.number}")


def _word(verdict: RevisionTest | None) -> str:
    if verdict is None:
        return "open"
    return "better" if verdict.better else "worse" if verdict.p < ALPHA else "close"
