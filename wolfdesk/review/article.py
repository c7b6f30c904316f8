"""A game as an article for a blog. It shows every role, and says only what the record and its review do."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.holder import Bot, Model
from wolfdesk.game.notes import Mend, Mended, Thought
from wolfdesk.game.roles import Seat, Target, Winner
from wolfdesk.language.phrases import phrases
from wolfdesk.library.exports import markdown
from wolfdesk.library.exports.article import LONGEST_TITLE, Article, Picture
from wolfdesk.library.exports.markdown import details, inline, table
from wolfdesk.library.exports.transcript import Transcript
from wolfdesk.library.outcome import winners
from wolfdesk.reasoning.ledger import Retraction
from wolfdesk.review.day_account import DayAccount
from wolfdesk.review.key_lines import excerpt, key_lines
from wolfdesk.review.nights import night_outcomes
from wolfdesk.review.review import Review
from wolfdesk.review.turning_points import TurningPoint
from wolfdesk.review.votes import target_of
from wolfdesk.review.wording import ReviewWording, percent

MOST_LINES = 249
"""Not counting the transcript."""
_MOST_QUOTES = 4
_WINNERS_EDGE = 1.6
"""The weight that a turning point gains, as the article's lead, if it went the winner's way."""


@dataclass(frozen=True)
class Scene:
    """What one of the article's pictures shows."""

    review: Review
    subject: Literal["table", "board", "curve", "votes"]
    count: int = 0
    """The number of events after which it is drawn. The curve is of the whole game."""


_Block: TypeAlias = str | Picture[Scene]


def article_of(review: Review, *, thoughts: bool = True, transcript: bool = False) -> Article[Scene]:
    """A long game gets fewer quotations, then no pictures of ballots, and at last a line for each day."""
    writer = _Writer(review, thoughts)
    sizes = [(quotes, True) for quotes in range(_MOST_QUOTES, 1, -1)] + [(2, False), (1, False), (0, False)]
    for quotes, ballots in sizes:
        article = writer.article(quotes, ballots, [])
        if article.markdown(Path("article.md")).count("\n") <= MOST_LINES:
            break
    return writer.article(quotes, ballots, writer.transcript()) if transcript else article


class _Writer:
    def __init__(self, review: Review, thoughts: bool) -> None:
        self._review, self._game, self._say = review, review.game, ReviewWording(review.game)
        record = review.game.record.without_paths()
        self._record = record if thoughts else record.without_thoughts()
        self._transcript = Transcript(self._record)
        self._days = sorted({event.day for event in record.events})
        self._weightiest = sorted(
            review.turning_points, key=lambda point: -point.weight - _WINNERS_EDGE * self._suits_winner(point)
        )

    def article(self, quotes: int, ballots: bool, appendix: list[str]) -> Article[Scene]:
        say = self._say
        days = [block for day in self._days for block in self._day(day, quotes, ballots)]
        blocks = (
            *self._opening(),
            *(days if quotes else self._days_in_brief()),
            *self._board_and_votes(),
            *self._turning_points(),
            *self._result(),
            *appendix,
            say("article.credit"),
        )
        topics = phrases(self._record.header.language, "review")["article"]["topics"]
        return Article(self._title(), "🐺", topics, blocks)

    def transcript(self) -> list[str]:
        """Each day in a collapsible block."""
        days = markdown.days(self._transcript)
        folded = (block for title, blocks in days for block in details(title, blocks))
        return [f"## {self._say('article.transcript')}", *folded, self._transcript.caveat]

    def _title(self) -> str:
        """The weightiest turning point, the result, and who played."""
        say, board = self._say, self._record.board
        ending = say(f"ending.{board.winner or 'unfinished'}")
        holders = self._record.holders.values()
        models = {holder.name for holder in holders if isinstance(holder, Model)}
        size, rules = len(self._record.header.seats), self._record.header.village.rules
        kind = (
            "person"
            if self._record.person
            else "models"
            if models
            else "agents"
            if self._game.is_from_a_contest
            else "bots"
        )
        names = [say("title.model", name=name) for name in models if len(models) == 1 and kind == "models"]
        games = [say(f"title.{rules}", players=who, size=size) for who in (*names, say(f"title.{kind}"))]
        stories = [
            say("title.story" if self._suits_winner(point) else "title.despite", hook=hook, ending=ending)
            for point in (self._weightiest if board.winner else ())
            if (hook := say(f"hook.{point.kind}", role=say.role(self._game.cards[point.seat])))
        ][:1]
        titles = [
            say("title.whole", story=story[:1].upper() + story[1:], game=game)
            for story in (*stories, ending)
            for game in games
        ]
        return next((title for title in titles if len(title) <= LONGEST_TITLE), titles[-1])

    def _suits_winner(self, point: TurningPoint) -> bool:
        return point.helps_village == (self._record.board.winner is Winner.VILLAGE)

    def _opening(self) -> Iterator[_Block]:
        say, record, village = self._say, self._record, self._record.header.village
        cards = (say("article.cards", role=say.role(r), count=n) for r, n in Counter(village.cards).items())
        players = self._players()
        lead = (
            say(f"article.{village.rules}", size=village.size, cards=say.listed(cards)),
            say("article.players", players=say.together(players)) if players else "",
            say("lies.read") if self._game.is_from_a_contest else "",
        )
        yield inline(say.sentences(lead))
        for point in self._weightiest[:1]:
            key = "article.highlight" if point.when else "article.undated_highlight"
            yield inline(say(key, day=point.when.lower(), text=point.text))
        speeches = {i: e for i, e in enumerate(record.events) if isinstance(e, ev.Speech) and e.text}
        leads = [point.index for point in self._weightiest[:1] if point.index in speeches]
        leads += [i for point in self._weightiest[:1] for i in key_lines(self._review, point.day, 1)]
        for index in (leads or list(speeches))[:1]:
            caption = say.dated(
                say.day(speeches[index].day), say("article.table", who=say.who(speeches[index].speaker))
            )
            yield Picture("table", caption, Scene(self._review, "table", index + 1))
        yield f"## {say('article.cast')}"
        rows = self._transcript.players.values()
        columns = ["name", "role", *["model"] * (len({row.model for row in rows}) > 1), "fate"]
        cells = (row.cells | {"role": row.roles, "fate": self._fate(row.seat, row.fate)} for row in rows)
        yield table([say(f"column.{c}") for c in columns], ([row[c] for c in columns] for row in cells))
        if record.header.setting:
            yield inline(say("article.setting", text=excerpt(record.header.setting)))

    def _players(self) -> list[str]:
        say, holders = self._say, list(dict.fromkeys(self._record.holders.values()))
        if self._game.is_from_a_contest:
            return [say("article.agents", names=say.listed(h.name for h in holders))] if holders else []
        keys = {Model: "article.model", Bot: "article.bot"}
        names = (say(keys[type(holder)], name=holder.name) for holder in holders if type(holder) in keys)
        person = [say("article.person", name=say.name(seat)) for seat in [self._record.person] if seat]
        return [*dict.fromkeys(names), *person]

    def _fate(self, seat: Seat, told: str) -> str:
        """`told` is what the village was told. A death at night gains its cause."""
        say, board = self._say, self._record.board
        death = board.deaths.get(seat)
        for outcome in night_outcomes(self._game):
            if death and outcome.seat == seat and self._record.events[outcome.index] == death:
                return say(f"fate.{outcome.cause}", day=death.day)
        return told or say("fate.dropped_out" if seat in board.dropped else "fate.survived")

    def _day(self, day: int, quotes: int, ballots: bool) -> Iterator[_Block]:
        say, account = self._say, DayAccount(self._game, day)
        lines = [self._quotation(index) for index in key_lines(self._review, day, quotes)]
        blocks: list[_Block] = [inline(account.talk()), *lines, inline(account.vote())]
        if ballots and account.ballots:
            last = account.ballots[-1]
            caption = say.dated(say.day(day, runoff=last.ballot.runoff), say("article.ballot"))
            scene = Scene(self._review, "votes", last.end + 1)
            blocks.append(Picture(f"votes{day}", caption, scene, is_captioned=False))
        if told := list(filter(None, (*blocks, inline(account.night())))):
            yield f"## {self._heading(day)}"
            yield from told

    def _days_in_brief(self) -> Iterator[str]:
        yield f"## {self._say('article.days')}"
        accounts = ((day, DayAccount(self._game, day)) for day in self._days)
        told = ((day, self._say.sentences((a.talk(), a.vote(), a.night()))) for day, a in accounts)
        yield "\n".join(f"- {self._heading(day)}: {inline(text)}" for day, text in told if text)

    def _heading(self, day: int) -> str:
        if self._record.header.village.one_night:
            return self._say("article.talk" if day else "article.night")
        has_talk = day or any(isinstance(e, ev.Speech) and not e.day for e in self._record.events)
        return self._say.day(day) if has_talk else self._say("article.first_night")

    def _quotation(self, index: int) -> str:
        """The name is outside the quote, so that a speech cannot fake another's line."""
        say, speech, notes = self._say, self._record.events[index], self._record.notes_on(index)
        assert isinstance(speech, ev.Speech)
        is_canned = any(isinstance(note, Mended) and note.how is Mend.PHRASEBOOK for note in notes)
        is_lie = any(lie.index == index for lie in self._review.lies)
        tags = [say.card(self._record.board, speech.speaker), *[say.mend(Mend.PHRASEBOOK)] * is_canned]
        name = say("word.who", name=f"**{inline(say.name(speech.speaker))}**", role=say.listed(tags))
        lines = [name, f"> {inline(excerpt(speech.text))}"]
        for note in notes if is_lie else ():
            if isinstance(note, Thought) and note.text.strip():
                lines += ["", inline(say("article.thought", text=excerpt(note.text)))]
        return "\n".join(lines)

    def _board_and_votes(self) -> Iterator[_Block]:
        say, ballots = self._say, self._game.ballots
        if ballots or self._game.ledger.history:
            yield f"## {say('article.board_and_votes')}"
        if self._game.ledger.history:
            yield self._board()
        if ballots:
            cast = [{vote.voter: target_of(vote) for vote in placed.votes.values()} for placed in ballots]
            days = (say.day(p.ballot.day, runoff=p.ballot.runoff) or say("column.vote") for p in ballots)
            rows = (
                [say.who(seat), *(self._mark(votes.get(seat)) for votes in cast)]
                for seat in self._record.header.seats
            )
            yield say("article.vote_table")
            yield table([say("column.name"), *days], rows)

    def _board(self) -> Picture[Scene]:
        """The last board, or the one before a retraction on the last day would take results off it."""
        record, history = self._record, self._game.ledger.history
        retractions = (
            e.line for e in history if isinstance(e, Retraction) and e.line.day == record.board.day
        )
        last = next((line.event for line in retractions if record.board.day > 1), len(record.events))
        caption = self._say.dated(self._say.day(record.board.day), self._say("article.board"))
        return Picture("board", caption, Scene(self._review, "board", last))

    def _mark(self, target: Target | None) -> str:
        if target is None:
            return "–"
        return self._say.target(target) + " 🐺" * (target in self._game.werewolves)

    def _turning_points(self) -> Iterator[_Block]:
        say, review = self._say, self._review
        if not review.turning_points:
            return
        yield f"## {say('turning_points.title')}"
        if len(review.curve) > 1:
            values = [point.nearness for point in review.curve]
            first, most, last = map(percent, (values[0], max(values), values[-1]))
            key = "article.curve" if self._game.werewolves else "article.peaceful_curve"
            figures = say(
                "article.ends" if most in (first, last) else "article.peak", first=first, most=most, last=last
            )
            yield inline(say.sentences((say(key), figures)))
            yield Picture("curve", say("article.curve_caption"), Scene(review, "curve"))
        yield "\n".join(
            f"{number}. {inline(say.dated(point.when, point.text))}"
            for number, point in enumerate(review.turning_points, 1)
        )

    def _result(self) -> Iterator[str]:
        say, transcript, record = self._say, self._transcript, self._record
        yield f"## {say('article.result')}"
        villagers = [vote for vote in self._review.votes if vote.is_villager]
        hits = sum(vote.target in self._game.werewolves for vote in villagers)
        key = "no_score" if not hits else "full_score" if hits == len(villagers) else "score"
        score = say(f"article.{key}", hits=hits, count=len(villagers))
        is_scored = len(villagers) > 1 and self._game.werewolves
        won = [say.name(seat) for seat in winners(record) or ()]
        sentences = (
            transcript.outcome,
            "" if self._game.werewolves else transcript.words["verdict"]["no_werewolf"],
            say("article.winners", names=say.together(won), count=len(won)) if won else "",
            score if is_scored else "",
        )
        yield inline(say.sentences(sentences))
        models = [holder for holder in record.holders.values() if isinstance(holder, Model)]
        used = dict.fromkeys(each for model in models for each in (model.planner, model.speaker) if each)
        if used:
            rows = ([m.name, m.source, m.quantization or "–", f"{m.temperature:g}"] for m in used)
            yield table(
                [say(f"column.{c}") for c in ("model", "source", "quantization", "temperature")], rows
            )
            assists = say.together(dict.fromkeys(f"`{model.assist}`" for model in models))
            yield say("article.assist", levels=assists)
