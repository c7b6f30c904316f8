"""What the sections of a tournament's report share: the words, the standings, and figures with evidence."""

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
        self.game_words = phrases(language, "game")
        self._evidence: dict[tuple[str, int], Evidence] = {}

    def who(self, seen: TallyKey) -> str:
        who = self.names[seen.contestant]
        if seen.opponent is not None:
            who = self.say("who", "against", who=who, opponent=self.names[seen.opponent])
        if seen.hostile is not None:
            who = self.say("who", "werewolves" if seen.hostile else "village", who=who)
        return who

    def behind(self, title: str, sample: Sample) -> Evidence:
        """Figures that rest on the same games share one list of them."""
        games = sample.games.data
        return self._evidence.setdefault((title, hash(games.tobytes())), Evidence(title, games))

    def figure(
        self,
        key: str,
        seen: TallyKey,
        how: Callable[[Sample], Statistic] = share,
        style: NumberFormat = NumberFormat.PERCENT,
    ) -> Figure:
        sample = self.standings.sample(key, seen)
        return Figure(*how(sample), style, self.behind(self.who(seen), sample))
