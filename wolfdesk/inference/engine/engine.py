"""Generating and scoring with one loaded model, as steps for its scheduler. Runs on the inference thread."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Completion, Generation, Prompt, Scores, Usage
from wolfdesk.inference.engine import scoring
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.inference.engine.chat_template import Chat, in_common
from wolfdesk.inference.engine.constraint import Vocabulary
from wolfdesk.inference.engine.decoding import Row
from wolfdesk.inference.engine.network import SHORT_RUN, Network
from wolfdesk.inference.engine.reply import Reply, check_fit
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.scheduler import Request, Scheduler, Steps
from wolfdesk.inference.engine.scoring import Branch
from wolfdesk.inference.engine.snapshots import Feed, Snapshots
from wolfdesk.inference.engine.switches import Switches
from wolfdesk.inference.engine.thread import InferenceJob
from wolfdesk.inference.models.folder import cause_of

THINKING_TOKENS = 1024
"""The longest reasoning block. It does not count towards `max_tokens`."""
_MOST_BRANCHES = 8
"""The most options that are scored side by side, each on its own copy of the state."""


class Engine:
    """One loaded model. Its methods only queue requests, which the scheduler then runs."""

    def __init__(self, network: Network, job: InferenceJob) -> None:
        tokenizer = network.tokenizer()
        job.check()
        self.chat = Chat(tokenizer)
        self._vocabulary = Vocabulary(tokenizer, self.chat, network.width)
        network.load(job.check)
        self.network = network
        self.snapshots = Snapshots(network)
        self.scheduler = Scheduler(network, self.snapshots)

    def generate(self, generation: Generation, context: int, switches: Switches, job: InferenceJob) -> None:
        reply = Reply(generation, self._vocabulary, context, job.report)
        thinks = generation.sampling.thinking and self.chat.reasoning is not None
        # A word's token includes the space before it, so a trailing space would make the reply unnatural.
        opening = generation.opening.rstrip(" ")
        prompt = self.chat.encode(generation.prompt, thinks, "" if thinks else opening)
        ending: list[int] = []
        if thinks and (reasoning := self.chat.reasoning):
            ending = self.chat.ids(reasoning.end + reasoning.after + opening)
        sent = len(prompt.ids) + len(ending)
        check_fit(sent, generation.max_tokens, context)
        # Thinking gets half of the spare context, since a JSON reply can run a little past `max_tokens`.
        thinking = min(THINKING_TOKENS, (context - sent - generation.max_tokens) // 2) if thinks else 0
        reply_tokens = len(ending) + thinking + generation.max_tokens

        def answer(state: CacheState, _: int) -> Steps[Completion]:
            reply.begin(prompt.ids, thinking, ending)
            if reply.choice:
                yield (cue := Feed(state, reply.ids[len(state.ids) :], leaves=1))
                yield (row := Row(reply, cue.state))
                if row.error:
                    raise row.error
            return Completion(reply.text, reply.cut_short, Usage(sent, sent, len(reply.ids) - sent))

        owner = self._owner(generation.prompt.owner, thinks)
        self.scheduler.add(Request(job, switches, prompt, owner, reply_tokens, answer))

    def score(
        self, prompt: Prompt, options: Sequence[str], context: int, switches: Switches, job: InferenceJob
    ) -> None:
        encoded = self.chat.encode(prompt)
        with_options = self.chat.answered(prompt, encoded.ids, options)
        # An option can merge with the prompt's last token, which is then scored with every option.
        stem = in_common([encoded.ids, *with_options])
        option_ids = [tuple(ids[len(stem) :]) for ids in with_options]
        longest = max(map(len, option_ids), default=0)
        check_fit(len(stem), longest, context)
        groups = scoring.grouped(option_ids)
        copies = min(len(groups), _MOST_BRANCHES) if len(groups) > 1 else 0

        def answer(state: CacheState, copies: int) -> Steps[Scores]:
            # Each branch evaluates what is left of the cue, so only a lone one is left more than a token.
            yield (cue := Feed(state, stem[len(state.ids) :], leaves=1 if copies else SHORT_RUN))
            logprobs: dict[scoring.Option, float] = {(): 0.0}
            for start in range(0, len(groups), copies or 1):
                some = groups[start : start + (copies or 1)]
                branches = [Branch(cue.state.copy() if copies else cue.state, cue.ids, each) for each in some]
                yield branches
                for branch in branches:
                    logprobs.update(zip(branch.options, branch.logprobs or (), strict=True))
            return Scores(tuple(logprobs[ids] for ids in option_ids), Usage(len(stem), len(stem)))

        asked = replace(encoded, ids=stem)
        self.scheduler.add(Request(job, switches, asked, prompt.owner, longest, answer, copies))

    def prefetch(self, prompt: Prompt, thinking: bool, context: int, job: InferenceJob) -> None:
        encoded = self.chat.encode(prompt, thinking)
        check_fit(len(encoded.ids), 0, context)
        self.scheduler.add_idle(job, encoded, self._owner(prompt.owner, thinking))

    def expect(self, owner: str, turns: int) -> None:
        for thinking in (False, True):
            self.snapshots.expect(self._owner(owner, thinking), turns)

    def release(self, owner: str) -> None:
        for thinking in (False, True):
            self.snapshots.release(self._owner(owner, thinking))
        if not self.snapshots.owners:
            # No game is using the model, so release the buffers that MLX keeps for reuse.
            mx.synchronize()
            mx.clear_cache()

    def _owner(self, owner: str, thinking: bool) -> str:
        """The key of an owner's state. Thinking has its own key if it changes how the prompt begins."""
        return f"{owner}\0thinking" if thinking and self.chat.thinks_apart else owner


@contextmanager
def loading(name: str, folder: Path) -> Iterator[None]:
    """Turn any library's error for unusable model files into one line for the user."""
    try:
        yield
    except WolfdeskError:
        raise
    except Exception as error:
        raise WolfdeskError("engine.cannot_load", name=name, folder=folder, cause=cause_of(error)) from error
