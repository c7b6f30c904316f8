"""Shows a model its playbook and the games that it lost, and asks for a revision."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wolfdesk.bench.tune.plan import EVERYONE
from wolfdesk.bench.tune.revision import MOST_EDITS, Original, RefusedError, Revision
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.randomness import derive
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.view import Header, View
from wolfdesk.inference.backend import Backend, Generation, Prompt, Sampling
from wolfdesk.language.phrases import phrases
from wolfdesk.library.store import GameId
from wolfdesk.players.model import PromptFiles
from wolfdesk.players.model.playbook import for_rules
from wolfdesk.players.model.templates import game_variables
from wolfdesk.players.model.wording import PromptWording

DRAFTS = 3
MOST_GAMES = 6
MOST_TOKENS = 16_000
REPLY_TOKENS = 640
_SPEECH_LENGTHS = (400, 100, 0)
"""The characters kept of each speech, tried in turn until a game fits."""
_OWNER = "reviser"


@dataclass(frozen=True)
class ProposedRevision:
    revision: Revision | None
    refusals: tuple[str, ...]
    """The reason for refusing each earlier draft."""
    read: tuple[GameId, ...]
    prompt: str
    """The last prompt that was sent."""


def losers(record: View, role: str) -> list[Seat]:
    """The seats that read this playbook and lost."""
    board = record.board
    if board.winner is Winner.DRAW:
        return []
    return [
        seat for seat, dealt in board.roles.items() if role in (EVERYONE, dealt) and not board.has_won(seat)
    ]


class Reviser:
    def __init__(self, backend: Backend, model: ModelUsed, header: Header, role: str, playbook: str) -> None:
        self._backend, self._model, self._header, self._role = backend, model, header, role
        self._original, self._wording = Original(playbook, header), PromptWording(header)
        self._words = phrases(header.language, "tune")

    async def propose(
        self, lost: Iterable[tuple[GameId, View]], earlier: Sequence[Revision], seed: int
    ) -> ProposedRevision:
        """Asks for up to `DRAFTS` drafts. `earlier` are this playbook's revisions that did not pass."""
        model, refusals, revision = self._model, list[str](), None
        sampling = Sampling(model.temperature, model.top_p, model.repetition_penalty, model.thinking)
        first, read = self._fitted(lost, earlier)
        prompt = first
        try:
            for draft in range(DRAFTS):
                if refusals:
                    again = self._say("again", reason=self._words["refusal"][refusals[-1]])
                    prompt = replace(first, cue=first.cue + again)
                asked = Generation(
                    prompt, sampling, derive(seed, draft), self._reply_tokens, self._original.schema
                )
                try:
                    revision = self._original.revised((await self._backend.generate(asked)).text)
                    break
                except RefusedError as refusal:
                    refusals.append(str(refusal))
        finally:
            self._backend.release(_OWNER)
        return ProposedRevision(revision, tuple(refusals), read, prompt.text)

    @property
    def _reply_tokens(self) -> int:
        return min(REPLY_TOKENS, self._backend.context // 6)

    def _fitted(
        self, lost: Iterable[tuple[GameId, View]], earlier: Sequence[Revision]
    ) -> tuple[Prompt, tuple[GameId, ...]]:
        """The prompt with as many whole games as fit, and their ids. Only the first is shortened to fit."""
        backend = self._backend
        prompt = Prompt(backend.defuse(self._rules()), "", backend.defuse(self._task(earlier)), _OWNER)
        longest = self._say("again", reason=max(self._words["refusal"].values(), key=len))
        # A model that reasons first needs room for that too.
        quarters = 3 if self._model.thinking else 4
        room = min(MOST_TOKENS, backend.context * quarters // 4) - self._reply_tokens
        read: list[GameId] = []
        for game, record in lost:
            for length in _SPEECH_LENGTHS[: 1 if read else None]:
                told = backend.defuse("\n".join(self._transcript(record, len(read) + 1, length)) + "\n")
                longer = replace(prompt, history=prompt.history + told)
                if backend.count(replace(longer, cue=longer.cue + longest)) <= room:
                    prompt, read = longer, [*read, game]
                    break
            if len(read) == MOST_GAMES:
                break
        if not read:
            raise WolfdeskError("tune.context_too_small", name=self._model.name, context=backend.context)
        return prompt, tuple(read)

    def _rules(self) -> str:
        header = self._header
        templates = PromptFiles.load(header.language).templates
        rules = templates.render(for_rules("rules", header.village), **game_variables(header))
        return rules + self._say("review", reader=self._reader)

    def _transcript(self, record: View, number: int, length: int) -> Iterator[str]:
        narrator, board = self._wording.narrator, record.board
        cast = (
            self._say("seat", name=narrator.name(seat), role=narrator.card(board, seat))
            for seat in board.roles
        )
        lost = narrator.names(losers(record, self._role))
        yield self._say("game", number=number, cast=narrator.listed(cast), losers=lost)
        for event in record.events:
            match event:
                case ev.GameBegan() | ev.RoleDealt() | ev.PackMet() | ev.BidMade() | ev.Passed():
                    pass
                case ev.PhaseBegan():
                    if length or event.phase is not ev.Phase.TALK:
                        yield f"### {narrator.tell(event)}"
                case ev.Speech() | ev.Whisper():
                    if length and event.text:
                        said = self._wording.quote(event.text[:length] + "…" * (len(event.text) > length))
                        kind = "speech" if isinstance(event, ev.Speech) else "whisper"
                        yield self._say(kind, name=narrator.name(event.speaker), text=said)
                case _:
                    yield self._say("fact", text=narrator.tell(event))

    def _task(self, earlier: Sequence[Revision]) -> str:
        original, quote = self._original, self._wording.quote
        items = (
            self._say("item", number=number, when=original.heading(item.when), advice=item.advice)
            for number, item in enumerate(original.items, 1)
        )
        tried = [quote(change.advice) for each in earlier[-2:] for change in each.changes if change.added]
        return self._say(
            "task",
            reader=self._reader,
            items="\n".join(items),
            tried=self._say("tried", advice=" ".join(tried)) if tried else "",
            edits=MOST_EDITS,
            situations=" / ".join(original.situations),
            longest=original.longest,
        )

    @property
    def _reader(self) -> str:
        if self._role == EVERYONE:
            return self._say("every_role")
        return self._wording.narrator.a_role(Role(self._role))

    def _say(self, key: str, /, **fields: object) -> str:
        return str(self._words["prompt"][key]).format(**fields)
