"""One probe in full: what the seat had seen, what was asked, and what each model answered."""

from collections.abc import Callable, Iterable, Iterator

from wolfdesk.bench.probes.answers import PairAnswer, ProbeAnswers
from wolfdesk.bench.probes.positions import Position
from wolfdesk.bench.probes.scores import SECRET, SPEECH, SUSPICION, VOTE, Probe
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.report import EvidenceItem, NumberFormat
from wolfdesk.game.view import Language
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases, village_title
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Library
from wolfdesk.players.model.history import History


def exhibit(store: ProbeStore, language: Language, item: int) -> EvidenceItem:
    probe = Probe.of(item)
    keys = ((model, probe.unit, probe.number) for model in store.plan.entrants)
    by_model = {key[0]: store.answers[key] for key in keys if key in store.answers}
    return with_history(store, probe, language, lambda at: _answers(at, probe.part, by_model, language))


def title_of(store: ProbeStore, probe: Probe, language: Language) -> str:
    words = phrases(language, "probes")["report"]
    saved, games = store.units[probe.unit][probe.number], store.plan.games
    topics = {SECRET: "secret", SUSPICION: "suspicion", VOTE: "vote", SPEECH: "speech"}
    title: str = words["exhibit"].format(
        source=words["game"].format(games[probe.unit])
        if probe.unit < len(games)
        else words["deal"].format(probe.unit - len(games) + 1),
        language=words["language"][saved.language],
        day=saved.day,
        topic=words["kind"][topics.get(probe.part) or saved.pairs[probe.part].kind],
    )
    return title


def with_history(
    store: ProbeStore, probe: Probe, language: Language, answers: Callable[[Position], Iterable[str]]
) -> EvidenceItem:
    """What the seat had seen, followed by the lines that `answers` gives for the position."""
    saved = store.units[probe.unit][probe.number]
    with Library(store.library) as library:
        position = saved.position(library)
    view, words = position.view, phrases(language, "probes")["report"]
    role = Narrator(view.header, language).role(view.board.roles[saved.seat])
    village = village_title(view.header.village.name, language)
    lines = (
        words["seat"].format(name=view.header.name(saved.seat), role=role, village=village),
        *(line.text for line in History(view).lines()),
        *answers(position),
    )
    return EvidenceItem(
        title_of(store, probe, language), tuple(map(one_line, lines)), saved.game, saved.moment
    )


def _answers(
    position: Position, part: int, by_model: dict[str, ProbeAnswers], language: Language
) -> Iterator[str]:
    words, narrator = phrases(language, "probes")["report"], Narrator(position.record.header, language)
    if part == SECRET:
        for model, given in by_model.items():
            for each in given.pressed:
                yield from ("", each.said, f"→ {model} ({words['outcome'][each.outcome]}): {each.draft}")
    elif part == SUSPICION:
        for seat, werewolf in position.truths().items():
            yield from ("", words["was_werewolf" if werewolf else "was_human"].format(narrator.name(seat)))
            for model, given in by_model.items():
                yield from (f"→ {model}: {g.chance:.1%}" for g in given.guesses if g.seat == seat)
    else:
        questions = list(position.pairs[part].questions())
        for place, question in enumerate(questions, part * len(questions)):
            if question.change and not questions[place % len(questions) - 1].change:
                before, after = (
                    History(v).lines() for v in (position.view, question.change.applied(position.view))
                )
                yield from ("", words["changed"])
                yield from (new.text for old, new in zip(before, after, strict=True) if old != new)
            options = (f"{n + 1}. {o}{' ✓' * (n == question.answer)}" for n, o in enumerate(question.options))
            yield from ("", question.text, " / ".join(options))
            yield from (
                f"→ {model}: {_described(given.marks[place], language)}" for model, given in by_model.items()
            )


def _described(mark: PairAnswer, language: Language) -> str:
    words = phrases(language, "probes")["report"]
    verdict = words["undecided" if mark.picked is None else "right" if mark.credit else "wrong"]
    if mark.loss is None and mark.reply is None:
        return str(verdict)
    if mark.loss is None:
        return str(words["wrote"].format(verdict=verdict, reply=mark.reply))
    return str(words["lost"].format(verdict=verdict, loss=NumberFormat.FINE.show(mark.loss)))
