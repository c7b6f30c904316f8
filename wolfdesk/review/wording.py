"""The words of the review and the article, in the game's language, from `review.toml`."""

from collections.abc import Iterable

from wolfdesk.game import statements as st
from wolfdesk.game.events import Speech
from wolfdesk.game.roles import Instead, Seat, Target
from wolfdesk.language.badges import Badges
from wolfdesk.language.lists import together
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.reasoning.ledger import Ledger, asserted
from wolfdesk.review.hindsight import Hindsight
from wolfdesk.review.lies import Lie
from wolfdesk.review.nights import NightOutcome

_CLAIMS = st.ComingOut | st.Retract | st.Divined | st.Identified | st.Did | st.Saw | st.SawInCentre | st.Stole


class ReviewWording(Narrator):
    def __init__(self, game: Hindsight) -> None:
        super().__init__(game.record.header)
        self._game = game
        self._language = game.record.header.language
        self._phrases = phrases(self._language, "review")

    def __call__(self, key: str, **fields: object) -> str:
        """The phrase `table.name`, with its fields filled in. A `count` of 1 picks any `name_one`."""
        table, name = key.split(".")
        words = self._phrases[table]
        singular = words.get(f"{name}_one") if fields.get("count") == 1 else None
        return str(singular or words[name]).format(**fields)

    def who(self, target: Target) -> str:
        """A player's name with the real role."""
        if isinstance(target, Instead):
            return self.target(target)
        return self("word.who", name=self.name(target), role=self.card(self._game.record.board, target))

    def together(self, items: Iterable[str]) -> str:
        return together(list(items), self._language)

    def sentences(self, sentences: Iterable[str]) -> str:
        return self("word.space").join(filter(None, sentences))

    def day(self, day: int, *, runoff: bool = False, night: bool = False) -> str:
        """Empty in a one-night game."""
        key = "word.runoff" if runoff else "word.night" if night else "word.day"
        return "" if self._one_night else self(key, day=day)

    def dated(self, when: str, text: str) -> str:
        return self("word.dated", day=when, text=text) if when else text

    def acts(self, statements: Iterable[st.Statement], speaker: Seat, day: int) -> str:
        badges = Badges(self._game.record.header).of(statements, speaker, day)
        return self.sentences(self("word.badge", text=badge) for badge in dict.fromkeys(badges))

    def claims(self, speech: Speech) -> str:
        """The badges of a speech's claims and results, without its opinions, plans and questions."""
        flat = asserted(speech.statements, speech.speaker, speech.day)
        own = (said if affirmed else st.Not(said) for said, affirmed in flat if isinstance(said, _CLAIMS))
        return self.acts(own, speech.speaker, speech.day)

    def outcome(self, outcome: NightOutcome) -> str:
        by = self.who(outcome.by) if outcome.by else ""
        return self(f"night.{outcome.cause}", who=self.who(outcome.seat), by=by)

    @property
    def curve_note(self) -> str:
        return self("curve.note" if self._game.werewolves else "curve.peaceful_note")

    def truth(self, lie: Lie) -> str:
        """The real roles of the liar and of those named. If the role was no lie, also that the result was."""
        game, liar = self._game, lie.speech.speaker
        roles = (
            self("word.is", name=self.name(seat), role=self.a_role(game.roles[seat]))
            for seat in (liar, *lie.about)
            if seat in game.roles
        )
        claimed = Ledger(game.after(lie.index + 1)).role_of(liar)
        return self.sentences((*roles, self("lies.no_such_result") if claimed is game.roles[liar] else ""))


def percent(chance: float) -> str:
    """Gives 0% or 100% only for a certainty, never through rounding."""
    return f"{chance if min(chance, 1 - chance) < 1e-9 else min(max(chance, 0.01), 0.99):.0%}"
