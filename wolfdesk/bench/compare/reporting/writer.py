"""What a comparison's report sections share: its phrases, scores and outcome."""

from collections.abc import Mapping

from wolfdesk.bench.compare.skills import Rows, Skill, Skills
from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.compare.verdict import Outcome, Overall
from wolfdesk.bench.probes.estimates import combined, mean
from wolfdesk.bench.probes.scores import by_game, evidence_of
from wolfdesk.bench.report import Figure, NumberFormat
from wolfdesk.bench.report.wording import ReportWording
from wolfdesk.game.view import Language
from wolfdesk.inference.backend import Usage
from wolfdesk.language.phrases import phrases


class CompareWriter(ReportWording):
    def __init__(self, store: CompareStore, language: Language) -> None:
        super().__init__(phrases(language, "compare"))
        self.store, self.plan, self.language = store, store.plan, language
        self.skills = Skills(store)
        self.outcome = Outcome(self.skills, list(self.plan.entrants))

    def points(self, title: str, rows: Rows | None) -> Figure:
        estimate = mean(combined([by_game(rows or {})])).within(-1.0, 1.0)
        return Figure(*estimate, NumberFormat.POINTS, evidence_of(title, list(rows or ())))

    def overall(self, of: Overall) -> Figure:
        return Figure(*of.estimate, NumberFormat.POINTS)

    def by_skill(self, title: str, skills: Mapping[Skill, Rows]) -> list[Figure]:
        """A figure for every skill, which is empty where the skill was not measured."""
        return [self.points(f"{title}: {self.say('skill', each)}", skills.get(each)) for each in Skill]

    def speed(self, name: str) -> float | None:
        """The tokens that a model wrote in a second. A server's time may include reading the prompt."""
        spoken = (given for given in self.store.answers_of(name).values() if not given.marks)
        usage = sum((given.usage for given in spoken if given.usage.generated), Usage())
        seconds = usage.writing or usage.seconds
        return usage.generated / seconds if seconds else None

    def memory(self, name: str) -> int | None:
        """A local model's peak in bytes, with one seat's cache."""
        return max((given.memory for given in self.store.answers_of(name).values()), default=0) or None

    def failures(self) -> list[tuple[str, tuple[str, str]]]:
        """Each failed position and game: the contestant's name, and the cause in English and Japanese."""
        answers, games = self.store.answers.items(), self.store.games.items()
        return [
            *((name, given.failure) for (name, _, _), given in answers if given.failure),
            *((name, (game.failure, game.failure_ja)) for (name, _), game in games if game.failure),
        ]
