"""Builds a seat's prompts for one request: the rules, its brief, its history, then a cue.

The cue is the final instruction. Everything before it is only appended to, and so stays in the KV cache.
Anything that changes between turns, such as the board and the advice, belongs in the cue.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from wolfdesk.game import events as ev
from wolfdesk.game.holder import Memory
from wolfdesk.game.notes import Folded
from wolfdesk.game.requests import Bid, Request, Speak
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Backend, Prompt
from wolfdesk.players.guard import Refusal
from wolfdesk.players.model.board import board, last_reads
from wolfdesk.players.model.history import History
from wolfdesk.players.model.memory import omissions, recall
from wolfdesk.players.model.playbook import for_rules
from wolfdesk.players.model.templates import Templates, game_variables
from wolfdesk.players.model.wording import PromptWording
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.story import promises

_RESERVED_TOKENS = 2048
"""Tokens kept free for the cue and reply, so that all of a turn's prompts cut the history at one place."""
_SHOWN_DRAFT_CHARS = 600


class Fitted(NamedTuple):
    prompt: Prompt
    instructions: str
    """The parts of the prompt, apart from the cue, that a speech must not copy."""
    reply_tokens: int = 0
    """The tokens that the reply may take: those asked for, or fewer in a context that is nearly full."""


class _Past(NamedTuple):
    """A prompt without its cue, and its token count. All of a turn's calls share it."""

    fitted: Fitted
    tokens: int
    backend: Backend


class PromptBuilder:
    def __init__(
        self,
        view: View,
        request: Request | Bid,
        templates: Templates,
        memory: Memory,
        owner: str,
        advice: Sequence[str] = (),
        findings: Sequence[str] = (),
    ) -> None:
        self.view = view
        self.wording = PromptWording(view.header)
        self.claims = Ledger(view)
        self._game = game_variables(view.header)
        self._request = request
        self._templates = templates
        self._memory = memory
        self._history = History(view)
        self._advice = advice
        self._findings = findings
        self._owner = owner
        self._pasts: dict[tuple[int, int], _Past] = {}
        self.folded: Folded | None = None
        """The largest omission that any prompt has needed so far to fit the context."""

    def cue(self, template: str, /, **variables: object) -> str:
        return self._templates.render(template, **self._turn() | variables)

    def board(self, deciding: bool) -> str:
        """The board and the advice, which go before a cue. Only a decision gets the reads and findings."""
        say, findings = self.wording.say, self._findings if deciding else ()
        asides = [say("line", "advice", text=text) for text in self._advice]
        asides += [say("line", "finding", text=text) for text in findings]
        public = board(self.view, self._request, self.claims, self.wording)
        return self.cue("board", **public, reads=self._reads() if deciding else "", asides=asides)

    def bookmarked(self, prompt: Prompt) -> Prompt:
        """A plan's prompt, marked at the end of the board and the advice, which its speech will repeat."""
        if not isinstance(self._request, Speak):
            return prompt
        repeated = self.board(deciding=False).rstrip()
        start = prompt.cue.find(repeated)
        return replace(prompt, bookmark=start + len(repeated)) if start >= 0 else prompt

    def speech_cues(
        self, plan: Plan, tokens: int, badges: bool = True, refusal: Refusal | None = None
    ) -> list[str]:
        """The whole cue, then ever shorter ones for `fit` to fall back on."""
        variables = self._speech(plan, tokens, badges, refusal)
        cue, elided = self.cue("speak", **variables), self.wording.quote("…")
        shortest = self.cue("speak", **variables | {"thought": elided, "draft": elided})
        return [self.board(deciding=False) + cue, cue, shortest]

    def instructions(self, speech_tokens: int, backend: Backend) -> str:
        """The parts of a speech's prompt that the model must not copy. Excludes the board and the talk."""
        bare = self.cue("speak", **self._speech(Plan("", (), ()), speech_tokens, True, None))
        return "\n".join((self.fit("", speech_tokens, backend).instructions, bare, *self._advice))

    def fit(self, cue: str | Sequence[str], reply_tokens: int, backend: Backend) -> Fitted:
        """A prompt with as much of the talk as the memory and the context allow.

        If it does not fit even with no talk, each later cue is tried, and then a shorter reply. If nothing
        fits, the shortest prompt is returned, so that the backend raises an error with the token counts.
        """
        talk = [event for event in self.view.events if isinstance(event, ev.Speech | ev.Whisper)]
        reserve, cues = min(_RESERVED_TOKENS, backend.context // 4), [cue] if isinstance(cue, str) else cue
        steps = omissions(self._memory, talk, self.view.board.day)
        for text, omitted in product(cues, steps):
            past = self._past(omitted, backend)
            prompt = replace(past.fitted.prompt, cue=backend.defuse(self._recalled(talk, omitted) + text))
            left = backend.context - past.tokens
            # Counting the cue alone overestimates, so count the whole prompt only if that estimate fails.
            if (reserve <= left or omitted == len(talk)) and (
                backend.count(replace(prompt, shared="", history="")) + reply_tokens <= left
                or backend.count(prompt) + reply_tokens <= backend.context
            ):
                break
        else:
            reply_tokens = max(backend.context - backend.count(prompt), (reply_tokens + 3) // 4)
        if omitted > steps[0] or text != cues[0]:
            most = self.folded or Folded(self._request.seat, 0)
            lines = max(most.lines, omitted if omitted > steps[0] else 0)
            self.folded = replace(most, lines=lines, without_board=most.without_board or text != cues[0])
        return Fitted(prompt, past.fitted.instructions, reply_tokens)

    def recount(self) -> None:
        """Clears the cached token counts, since a server backend's estimates change with use."""
        self._pasts.clear()

    def _past(self, omitted: int, backend: Backend) -> _Past:
        key = omitted, id(backend)  # The value keeps the backend alive, so its id is not reused.
        if key not in self._pasts:
            rules = self._templates.render(for_rules("rules", self.view.header.village), **self._game)
            brief = self._templates.render("brief", **self._seat(self.view.board.roles))
            lines = list(self._history.lines(omitted, digest=self._memory is not Memory.WINDOW))
            history = brief + "".join(f"{line.text}\n" for line in lines)
            prompt = Prompt(backend.defuse(rules), backend.defuse(history), "", self._owner)
            private = "".join(f"{line.text}\n" for line in lines if line.private)
            self._pasts[key] = _Past(Fitted(prompt, rules + brief + private), backend.count(prompt), backend)
        return self._pasts[key]

    def _speech(self, plan: Plan, tokens: int, badges: bool, refusal: Refusal | None) -> dict[str, object]:
        wording, me = self.wording, self._request.seat
        story = self.claims.after(me, plan.statements).role_of(me)
        return {
            "story": wording.narrator.a_role(story) if story else "",
            "thought": wording.quote(plan.thought),
            "points": wording.points(me, plan.statements),
            "badges": badges,
            "length": wording.length(tokens),
            "faults": wording.narrator.faults(refusal.faults) if refusal else "",
            "draft": wording.quote(refusal.draft[:_SHOWN_DRAFT_CHARS]) if refusal else "",
        }

    def _reads(self) -> str:
        wording, reads = self.wording, enumerate(last_reads(self.view, self._request.seat), 1)
        return wording.narrator.listed(
            wording.say("line", "read", name=wording.narrator.name(seat), text=wording.quote(text))
            for seat, text in reads
            if text
        )

    def _recalled(self, talk: Sequence[ev.Speech | ev.Whisper], omitted: int) -> str:
        lines = recall(self.view, talk, omitted) if self._memory is Memory.DIGEST else ()
        say = self.wording.say
        return "".join(say("line", "recalled", day=e.day, line=self._history.spoken(e)) + "\n" for e in lines)

    def _seat(self, roles: Mapping[Seat, Role]) -> dict[str, object]:
        me, narrator = self._request.seat, self.wording.narrator
        role = roles[me]
        return self._game | {
            "me": narrator.name(me),
            "role": str(role),
            "role_name": narrator.role(role),
            "a_role": narrator.a_role(role),
            "side": self.wording.say("side", role.side),
            "persona": self.view.header.characters[me - 1].persona,
        }

    def _turn(self) -> dict[str, object]:
        request, narrator = self._request, self.wording.narrator
        story = self.claims.role_of(request.seat)
        return self._seat(self.view.board.cards) | {
            "day": request.day,
            "phase": str(request.phase),
            "night": request.phase is ev.Phase.NIGHT,
            "moment": narrator.tell(ev.PhaseBegan(request.day, request.phase, request.round)),
            "alive": narrator.names(self.view.board.alive),
            "story": narrator.a_role(story) if story else "",
            "promises": self.wording.points(request.seat, promises(self.claims, request.seat)),
            "nobody": self.wording.nobody,
        }
