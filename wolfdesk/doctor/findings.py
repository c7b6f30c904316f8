"""The findings of checks, and the report made of them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from textwrap import indent
from typing import Any

from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases

FORMAT_VERSION = 1


class CheckStatus(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """Wolfdesk works, but less well than it could."""
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    verdict: CheckStatus
    text: str
    advice: str = ""
    """The user's next step. Empty if the check passed."""
    figures: Mapping[str, Any] = field(default_factory=dict)
    quotes: tuple[str, ...] = ()
    """Lines that a model said."""


@dataclass(frozen=True)
class CheckResult:
    check: str
    title: str
    finding: Finding
    seconds: float


@dataclass(frozen=True)
class DoctorWording:
    language: Language

    def __call__(self, key: str, **fields: object) -> str:
        """The text for `table.key` in `doctor.toml`, with its fields filled in."""
        table, name = key.split(".")
        return str(phrases(self.language, "doctor")[table][name]).format(**fields)

    def finding(self, status: CheckStatus, key: str, **fields: object) -> Finding:
        """The finding `found.KEY`. Unless the status is OK, it comes with `advice.KEY`."""
        advice = "" if status is CheckStatus.OK else self(f"advice.{key}", **fields)
        return Finding(status, self(f"found.{key}", **fields), advice)


@dataclass(frozen=True)
class DoctorReport:
    say: DoctorWording
    results: tuple[CheckResult, ...] = ()
    planned: int = 0

    @property
    def passed(self) -> bool:
        return len(self.results) == self.planned and not self.count(CheckStatus.FAILED)

    def count(self, status: CheckStatus) -> int:
        return sum(result.finding.verdict is status for result in self.results)

    def entry(self, result: CheckResult) -> str:
        finding = result.finding
        first, *rest = finding.text.splitlines()
        rest += [f"> {quote}" for quote in finding.quotes]
        rest += [self.say("report.next", advice=finding.advice)] if finding.advice else []
        head = f"[{self.say(f'verdict.{finding.verdict}')}] {result.title}: {first}"
        return "\n".join([head, *(indent(line, "    ") for line in rest)])

    def conclusion(self) -> str:
        done = len(self.results)
        return self.say(
            f"report.{'stopped' if done < self.planned else 'passed' if self.passed else 'failed'}",
            done=done,
            planned=self.planned,
            failed=self.count(CheckStatus.FAILED),
            warnings=self.count(CheckStatus.WARNING),
            seconds=sum(result.seconds for result in self.results),
        )

    def text(self) -> str:
        return "\n".join([*map(self.entry, self.results), "", self.conclusion()])

    def as_json(self) -> dict[str, Any]:
        checks = [
            {"check": each.check, "title": each.title, **asdict(each.finding), "seconds": each.seconds}
            for each in self.results
        ]
        return {"version": FORMAT_VERSION, "passed": self.passed, "checks": checks}
