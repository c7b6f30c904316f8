"""The tokens that a Japanese `standard` game takes with nine model seats, counted with no model.

    python -m benchmarks.game_tokens THOUGHT REASON SPEECH READS [open]

The numbers are the characters that a model writes for each. The logic bot makes the moves, so the game
is the same at any length. The tokenizer is XLM-R's, which knows Japanese and is not gated.

With `open`, the floor is open, and `offers` are the requests by which models decide whether to speak again.
"""

import asyncio
import json
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from tests.games import header_for
from tests.players.logic.talks import open_village
from tests.tables import FAKE, FakeBackend, is_check, play, shipped_prompt_files
from wolfdesk.game.holder import Model, ModelUsed
from wolfdesk.game.requests import Request, Words
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Completion, Generation, Prompt
from wolfdesk.players.guard import LineCheck, line_checks
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model import ModelPlayer
from wolfdesk.players.player import Reply

SEEDS = range(5)
TOKENIZER = Tokenizer.from_file(hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json"))
SENTENCES = [
    f"{who}の{what}は、{how}。"
    for how in (
        "どうも流れに乗っただけに見えます",
        "村のためを考えた動きだと感じました",
        "明日もう一度確かめたいところです",
    )
    for what in ("昨日の投票", "二巡目の発言", "質問への答え方")
    for who in ("ボブさん", "グレースさん", "フランツさん", "ハリーさん")
]


def tokens(text: str) -> int:
    return len(TOKENIZER.encode(text, add_special_tokens=False).ids)


class Counting(FakeBackend):
    """Writes text of fixed lengths, and counts as evaluated all that a seat's cache would not hold."""

    def __init__(self, lengths: dict[str, int], totals: Counter[str]) -> None:
        super().__init__(lambda _: self.text(lengths["speech"]), prefer=self.field, judge=lambda _: False)
        self.lengths, self.totals, self.kept, self.sentences = lengths, totals, {}, cycle(SENTENCES)
        self.bookmarks: dict[tuple[str, str], str] = {}
        self.would_speak = True

    def text(self, length: int) -> str:
        # Numbered, since the guard refuses a copy of an earlier speech.
        text = f"{len(self.generations)}つ目、" + "".join(islice(self.sentences, 1 + length // 20))
        return text[: length - 1].rstrip("、") + "。"

    def field(self, key: str, options: list[str] | None) -> Any:
        if key == "speak" and options:
            return options[not self.would_speak]
        if key == "reads":
            return dict.fromkeys(("ボブ", "グレース", "ハリー"), self.text(self.lengths["reads"] // 3 + 1))
        return options[0] if options else self.text(self.lengths[key])

    def unread_cue(self, prompt: Prompt) -> str:
        """The cue, less its start if an earlier request bookmarked that."""
        key = prompt.owner, prompt.history
        repeated = self.bookmarks.pop(key) if prompt.cue.startswith(self.bookmarks.get(key, "\0")) else ""
        if prompt.bookmark:
            self.bookmarks[key] = prompt.cue[: prompt.bookmark]
        return prompt.cue.removeprefix(repeated)

    def read(self, prompt: Prompt, owner: str) -> int:
        """Counts a request, and returns the tokens that it evaluates."""
        past = prompt.shared + prompt.history
        held = self.kept.get(owner, self.kept.get(prompt.shared, ""))
        assert past.startswith(held), "a seat's prompt only grows"
        self.kept |= {owner: past, prompt.shared: prompt.shared}
        evaluated = tokens(past[len(held) :] + self.unread_cue(prompt))
        self.totals.update(requests=1, sent=tokens(prompt.text), evaluated=evaluated)
        return evaluated

    async def generate(self, generation: Generation, on_text: Any = None) -> Completion:
        reply, prompt = await super().generate(generation, on_text), generation.prompt
        evaluated = self.read(prompt, "check" if is_check(generation) else prompt.owner)
        form = json.loads(reply.text) if reply.text[0] == "{" else {}
        self.totals["generated"] += (
            written := tokens(json.dumps(form, ensure_ascii=False) if form else reply.text)
        )
        if "speak" in form:
            self.totals.update(
                {"offers": 1, "evaluated for offers": evaluated, "generated for offers": written}
            )
        self.totals["evaluated for checks"] += evaluated * is_check(generation)
        return reply


class Understudy:
    """The model is asked and its words are kept, but the bot's moves are played."""

    def __init__(self, seat: int, backend: Counting, checks: Mapping[ModelUsed, LineCheck]) -> None:
        self.model = ModelPlayer(seat, seat, Model(FAKE), {FAKE: backend}, shipped_prompt_files("ja"), checks)
        self.bot, self.backend = LogicBot(seat), backend

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        answer = (await self.bot.reply(view, request, say)).answer
        self.backend.would_speak = not isinstance(answer, Words) or bool(answer.text)
        reply = await self.model.reply(view, request, say)
        if isinstance(answer, Words):
            answer = replace(answer, text=reply.answer.text)
        return Reply(answer, reply.notes, True)

    def leave(self) -> None:
        pass


def main() -> None:
    lengths = dict(zip(("thought", "reason", "speech", "reads"), map(int, sys.argv[1:5]), strict=True))
    village = open_village() if sys.argv[5:] == ["open"] else "standard"
    totals = Counter[str]()
    for seed in SEEDS:
        header, backend = header_for(village, seed, "ja"), Counting(lengths, totals)
        checks = line_checks({FAKE: backend}, "ja")
        record = asyncio.run(play(header, {seat: Understudy(seat, backend, checks) for seat in header.seats}))
        totals["days"] += record.board.day
    print({name: round(total / len(SEEDS), 1) for name, total in totals.items()})


if __name__ == "__main__":
    main()
