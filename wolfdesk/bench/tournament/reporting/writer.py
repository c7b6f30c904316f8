"""The state that a tournament's report sections share: phrases, standings, and figures' evidence."""

from collections.abc import Callable

from wolfdesk.bench.estimates import Sample, Statistic, share
from wolfdesk.bench.report import Evidence, Figure, NumberFormat
from wolfdesk.bench.report.wording import ReportWording
from wolfdesk.bench.tournament.results import Standings, TallyKey
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases


class SectionWriter(ReportWording):
    def __init__(self, standings: Standings, language: Language) -> None:
        super().__init__(phrases(language, "bench"))
        self.standings, self.plan, self.language = standings, standings.plan, language
        self.names = standings.plan.names
        self.matchup_columns = ("contestant", "opponent") if self.plan.mixed else ("village", "werewolves")
        self.game_words = phrases(language, "game")
        self._evidence: dict[tuple[str, int], Evidence] = {}

    def who(self, whose: TallyKey) -> str:
        who = self.names[whose.contestant]
        if whose.opponent is not None:
            who = self.say("who", "against", who=who, opponent=self.names[whose.opponent])
        if whose.hostile is not None:
            who = self.say("who", "werewolves" if whose.hostile else "village", who=who)
        return who

    def evidence(self, title: str, sample: Sample) -> Evidence:
        """The games behind a figure. Figures that rest on the same games share one list."""
        games = sample.games.data
        return self._evidence.setdefault((title, hash(games.tobytes())), Evidence(title, games))

    def figure(
        self,
        key: str,
        whose: TallyKey,
        how: Callable[[Sample], Statistic] = share,
        style: NumberFormat = NumberFormat.PERCENT,
    ) -> Figure:
        sample = self.standings.sample(key, whose)
        return Figure(*how(sample), style, self.evidence(self.who(whose), sample))
