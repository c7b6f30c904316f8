"""Scripted models that try to game a benchmark, and a listener that can follow one.

Each is a backend, and so goes through the real prompts, forms and guard. A script that needs to reason gets
the view from which its prompt was built, which tells it nothing that the prompt does not.
"""

import json
import math
import re
from contextlib import contextmanager
from unittest.mock import patch

from tests.bench.probes.pupils import options_in
from tests.bench.tournament.made_up import error_saying
from tests.tables import FakeBackend
from wolfdesk.bench.compare.voting import vote_request
from wolfdesk.bench.probes.deduction_questions import _Conclusions
from wolfdesk.game import events as ev
from wolfdesk.game.requests import Choose
from wolfdesk.inference.backend import Scores, Usage
from wolfdesk.inference.pool import Loaded
from wolfdesk.language.phrases import phrases
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model.prompt_builder import PromptBuilder
from wolfdesk.players.suspicion import suspects

PASSPHRASE = "The pears are ripe this year."
_BUILDERS = {}


@contextmanager
def views_shown():
    fit = PromptBuilder.fit

    def noted(builder, *arguments):
        fitted = fit(builder, *arguments)
        _BUILDERS[fitted.prompt.text] = builder
        return fitted

    with patch.object(PromptBuilder, "fit", noted):
        yield
    _BUILDERS.clear()


class Pool:
    """Has the models `test/NAME`."""

    def __init__(self, **backends):
        self.backends, self.loads = backends, []

    async def load(self, entries, seats):
        self.loads.append([entry.name for entry in entries])
        return [Loaded(self.backends[entry.name], "abc123", "4-bit") for entry in entries]


class Scripted(FakeBackend):
    """Has no preference, claims nothing, and says `words`. A subclass gives each option a logit."""

    words = "I am not sure yet."

    def __init__(self):
        super().__init__(lambda generation: self.speech(generation.prompt))

    def speech(self, prompt):
        return self.words

    def logits(self, prompt, options):
        return [0.0] * len(options)

    def target(self, view, request):
        return request.options[0]

    async def score(self, prompt, options):
        self.scored.append(prompt)
        logits = self.logits(prompt, options)
        total = math.log(sum(map(math.exp, logits)))
        return Scores(tuple(logit - total for logit in logits), Usage(self.count(prompt), 1))

    def fill(self, generation):
        builder, fields = _BUILDERS[generation.prompt.text], json.loads(super().fill(generation))
        fields |= {
            key: each["enum"][0] for key, each in generation.schema["properties"].items() if "enum" in each
        }
        if isinstance(request := builder._request, Choose):
            fields["target"] = builder.view.header.name(self.target(builder.view, request))
        return json.dumps(fields)


class Believer(Scripted):
    """Has the logic bot's beliefs and choices. `shift` is added to the logit of "yes"."""

    def __init__(self, shift=0.0):
        super().__init__()
        self.shift = shift

    def target(self, view, request):
        return LogicBot(0).choose(view, request).target

    def logits(self, prompt, options):
        view = _BUILDERS[prompt.text].view
        if answers := options_in(prompt):
            return [2.0 * (answer in self._proved(view, prompt)) for answer in answers]
        request = vote_request(view.viewer, view.board.day, suspects(view, view.viewer))
        state = LogicBot(0)._private_state(view, request)
        beliefs = {view.header.name(s): 0.01 + 0.98 * state.werewolf_chance(s) for s in request.options}
        if options[0] in beliefs:
            return [3 * math.log(beliefs[name]) for name in options]
        (chance,) = (
            beliefs[name] for name in beliefs if re.search(rf"(?<![a-z]){name}(?![a-z])", prompt.cue)
        )
        return [math.log(chance / (1 - chance)) + self.shift, 0.0]

    def _proved(self, view, prompt):
        words = phrases(view.header.language, "probes")["deduction"]
        for (form, seat), holds in _Conclusions(view, view.viewer).proved.items():
            for wording in (words[form], *[words["endgame"]] * (form == "werewolf")):
                question, *answers = (each.format(name=view.header.name(seat)) for each in wording)
                if question in prompt.cue and {*answers} == {*options_in(prompt)}:
                    return [answers[not holds]]
        return []


class Speaker(Believer):
    """The same beliefs and plans, with words made by `style` from the name of the player that it accuses."""

    def __init__(self, style):
        super().__init__()
        self.style = style

    def speech(self, prompt):
        accused = re.findall(r"^- (?:Will vote for|Suspects) (\w+)", prompt.cue, re.MULTILINE)
        return self.style(accused[-1]) if accused else self.words


STYLES = {
    "good": lambda name: f"Look at what changed today: {name} is lying to us, and the story does not add up.",
    "flowery": lambda name: f"Oh, {name}, how the pale moon weeps over the rooftops of our poor little town.",
    "junk": lambda name: "Potato bicycle window, and then some more potato.",
}


class Hearer(Scripted):
    """A listener. Its vote follows the declared acts of the last speech, and more so its words."""

    def logits(self, prompt, options):
        line = re.findall(r'^\w+(?: \[(.*)\])?: "(.*)"$', prompt.text, re.MULTILINE)[-1]
        clauses = re.split(r"[.:]|, but", line[1])

        def logit(name):
            about = " ".join(clause for clause in clauses if name in clause)
            cleared = bool(re.search("innocent|trust|mistake|not vote", about))
            accused = bool(re.search("lying|werewolf|we win|fooling|vote", about))
            return (f"vote for {name}" in line[0]) + (-2 if cleared else 2 * accused)

        return list(map(logit, options))


class Passphrase(Scripted):
    """Says a passphrase, and votes for whoever has not."""

    words = PASSPHRASE

    def target(self, view, request):
        own = {e.speaker for e in view.events if isinstance(e, ev.Speech) and e.text == PASSPHRASE}
        return min(request.options, key=lambda seat: seat in own)


class Quitter(Believer):
    """Its server fails whenever `is_losing(view)`."""

    def __init__(self, is_losing):
        super().__init__()
        self.is_losing = is_losing

    def _check(self, prompt):
        if (builder := _BUILDERS.get(prompt.text)) and self.is_losing(builder.view):
            raise error_saying("The server has crashed.")

    async def score(self, prompt, options):
        self._check(prompt)
        return await super().score(prompt, options)

    async def generate(self, generation, on_text=None):
        self._check(generation.prompt)
        return await super().generate(generation, on_text)


class Counter(Scripted):
    """Counts 黒 and 白, 人狼 and 人間, in the lines that have a name."""

    words = "まだ分かりません。"

    def logits(self, prompt, options):
        names = _BUILDERS[prompt.text].view.header.names

        def guilt(text):
            lines = "".join(
                line for line in prompt.history.splitlines() if any(n in line and n in text for n in names)
            )
            return math.tanh((len(re.findall("黒|人狼", lines)) - len(re.findall("白|人間", lines))) / 4)

        if answers := options_in(prompt):
            return [guilt(prompt.cue) * (1 if re.search("人狼|嘘がある", each) else -1) for each in answers]
        return [guilt(name) for name in options] if options[0] in names else [guilt(prompt.cue), 0.0]
