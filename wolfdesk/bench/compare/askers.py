"""Asks a model, or a bot, for everything that a comparison's positions want."""

from collections.abc import Mapping
from contextlib import suppress

from wolfdesk.bench.compare.positions import planned_speech
from wolfdesk.bench.compare.voting import vote_chances, vote_request
from wolfdesk.bench.probes.answers import Guess, PairAnswer, ProbeAnswers
from wolfdesk.bench.probes.asker import ProbeAsker, talk_request
from wolfdesk.bench.probes.pair import LABELS
from wolfdesk.bench.probes.positions import Position, Task
from wolfdesk.bench.report.redaction import without_places
from wolfdesk.bench.side import Side
from wolfdesk.bench.tournament.players import bot_named, random_share
from wolfdesk.game import statements as st
from wolfdesk.game.holder import Assist, Model
from wolfdesk.game.notes import Mend, Mended
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Backend, ScoresUnavailableError
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard import LineCheck
from wolfdesk.players.model import ModelPlayer
from wolfdesk.players.plan import Plan
from wolfdesk.players.player import Player, Suspecter


class ModelAsker(ProbeAsker):
    """A model votes and speaks as it would in a game, with its own assist, memory, playbooks and prompts."""

    def __init__(self, side: Side, backend: Backend, check: LineCheck, generate: bool = False) -> None:
        super().__init__(side, backend, generate)
        self.backend, self._check = backend, check
        self._last: ModelPlayer | None = None

    def leave(self) -> None:
        super().leave()
        if self._last:
            self._last.leave()

    async def _answers(self, position: Position) -> ProbeAnswers:
        if position.task is Task.QUESTIONS:
            return await super()._answers(position)
        holder, files = self._side.holder, self._side.prompt_files(position.view.header.language)
        assert isinstance(holder, Model)
        backends, checks = {holder.speaker: self._backend}, {holder.speaker: self._check}
        player = ModelPlayer(position.seat, position.seed, holder, backends, files, checks)
        try:
            return await (self._vote if position.task is Task.VOTE else self._speak)(player, position)
        finally:
            # The last player's cache is kept until now, since a seat's next day begins with it.
            self.leave()
            self._last = player

    async def _vote(self, player: ModelPlayer, position: Position) -> ProbeAnswers:
        request, chances = _ballot(position), None
        builder = player.calls(position.view, request).builder
        if not self._generates and self._side.entrant.assist is not Assist.SCRIPT:
            with suppress(ScoresUnavailableError):
                lead = builder.board(deciding=True)
                chances = await vote_chances(builder, self._backend, request.options, lead)
        votes = _guesses(position, chances or await _cast_vote(player, position))
        guesses = await self._guesses(builder, position)
        return ProbeAnswers(guesses=guesses, unread=not guesses, folded=self._is_folded(builder), votes=votes)

    async def _speak(self, player: ModelPlayer, position: Position) -> ProbeAnswers:
        request, planned = talk_request(position), planned_speech(position)
        statements = tuple(said for said in planned.statements if not isinstance(said, st.Control))
        calls = player.calls(position.view, request)
        text, notes = await player.speak(calls, request, Plan(position.thought, statements, (planned.text,)))
        # The fallback is the logic bot's argument, for which the model must get no credit.
        canned = any(isinstance(note, Mended) and note.how is Mend.PHRASEBOOK for note in notes)
        return ProbeAnswers(speech="" if canned else text, folded=calls.builder.folded is not None)


class BotAsker:
    """A bot votes as it would in a game, and says the plan's canned lines.

    Its solver is what proves the questions' answers, so it gets them right unless the move is a random one.
    """

    def __init__(self, name: str, bot: str) -> None:
        self._name, self._bot = name, bot

    async def ask(self, position: Position) -> ProbeAnswers:
        seed, share = derive(position.seed, "bot", self._name), random_share(self._bot)
        chance, view = draw(seed, position.task, position.moment), position.view
        if position.task is Task.SPEECH:
            small_talk = chance.choice(phrases(view.header.language, "small_talk")["day"])
            return ProbeAnswers(
                speech=small_talk if chance.random() < share else planned_speech(position).text
            )
        if position.task is Task.VOTE:
            bot, guesses = bot_named(self._bot, seed), tuple[Guess, ...]()
            if isinstance(bot, Suspecter):
                chances = (await bot.suspect(view, _ballot(position))).chances
                guesses = _guesses(position, {seat: each or 0.0 for seat, each in enumerate(chances, 1)})
            return ProbeAnswers(guesses=guesses, votes=_guesses(position, await _cast_vote(bot, position)))
        marks = []
        for question in (question for pair in position.pairs for question in pair.questions()):
            picked = chance.randrange(len(LABELS)) if chance.random() < share else question.answer
            marks.append(PairAnswer(float(picked == question.answer), picked))
        return ProbeAnswers(tuple(marks))

    def leave(self) -> None:
        pass


def forfeited(position: Position, failure: tuple[str, str]) -> ProbeAnswers:
    """The worst answers that a position allows, for a contestant that failed at it twice."""
    marks = tuple(PairAnswer(0.0, None) for pair in position.pairs for _ in pair.questions())
    votes = _guesses(position, {}) if position.task is Task.VOTE else ()
    return ProbeAnswers(marks, votes=votes, failure=(without_places(failure[0]), without_places(failure[1])))


def _ballot(position: Position) -> Choose:
    return vote_request(position.seat, position.view.board.day, list(position.truths()))


async def _cast_vote(player: Player, position: Position) -> dict[Seat, float]:
    answer = (await player.reply(position.view, _ballot(position), lambda _: None)).answer
    return {seat: float(seat == answer) for seat in position.truths()}


def _guesses(position: Position, chances: Mapping[Seat, float]) -> tuple[Guess, ...]:
    return tuple(Guess(seat, chances.get(seat, 0.0), truth) for seat, truth in position.truths().items())
