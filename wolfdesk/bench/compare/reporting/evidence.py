"""One vote, speech or game of a comparison in full. Questions are shown as in a run of probes."""

from collections.abc import Iterator

from wolfdesk.bench.compare.positions import planned_speech
from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.probes import evidence
from wolfdesk.bench.probes.positions import Position
from wolfdesk.bench.probes.scores import GAME, SPEECH, VOTE, Probe
from wolfdesk.bench.report import EvidenceItem
from wolfdesk.bench.side import LOGIC
from wolfdesk.bench.tournament.reporting.evidence import game_evidence
from wolfdesk.game.view import Language
from wolfdesk.language.badges import Badges
from wolfdesk.language.phrases import phrases
from wolfdesk.library.store import Library


def exhibit(store: CompareStore, language: Language, item: int) -> EvidenceItem:
    probe = Probe.of(item)
    if probe.part == GAME:
        name = list(store.plan.entrants)[probe.number]
        game, deal = store.games[name, probe.unit].game or 0, probe.unit - len(store.plan.games)
        with Library(store.library) as library:
            return game_evidence(library.load(game), game, deal, (name, LOGIC.entrant.name), True, language)
    if probe.part not in (VOTE, SPEECH):
        return evidence.exhibit(store, language, item)
    lines = _votes if probe.part == VOTE else _speeches
    return evidence.with_history(store, probe, language, lambda at: lines(store, probe, at, language))


def _votes(store: CompareStore, probe: Probe, position: Position, language: Language) -> Iterator[str]:
    words, truth = phrases(language, "compare")["evidence"], phrases(language, "probes")["report"]
    name_of, werewolves = (
        position.view.header.name,
        (seat for seat, is_one in position.truths().items() if is_one),
    )
    yield from ("", *(truth["was_werewolf"].format(name_of(seat)) for seat in werewolves))
    for name in store.plan.entrants:
        if given := store.answers.get((name, probe.unit, probe.number)):
            yield ""
            for key, guesses in (("vote", given.votes), ("suspicion", given.guesses)):
                ranked = sorted((each for each in guesses if each.chance), key=lambda each: -each.chance)
                if ranked:
                    yield words[key].format(
                        name, " / ".join(f"{name_of(g.seat)} {g.chance:.0%}" for g in ranked)
                    )


def _speeches(store: CompareStore, probe: Probe, position: Position, language: Language) -> Iterator[str]:
    words, place = phrases(language, "compare"), (probe.unit, probe.number)
    acts = words["comma"].join(Badges(position.record.header).on(planned_speech(position)))
    yield from ("", words["evidence"]["plan"].format(thought=position.thought, acts=acts))
    for name in store.plan.entrants:
        if given := store.answers.get((name, *place)):
            yield from ("", f"{name}: {given.speech or words['no_speech']}")
            for listener in store.plan.listeners:
                if (heard := store.heard.get((listener, *place))) and heard.words:
                    yield words["evidence"]["heard"].format(listener, heard.acts, heard.words[name])
