"""One probe in full: what the seat had seen, what was asked, and what each model answered."""

from collections.abc import Iterator

from wolfdesk.bench.probes.answers import PairAnswer, ProbeAnswers
from wolfdesk.bench.probes.positions import Position
from wolfdesk.bench.probes.scores import SECRET, SUSPICION, Probe
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.report import EvidenceItem, NumberFormat
from wolfdesk.bench.runs import Run
from wolfdesk.game.view import Language
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases, village_title
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Library
from wolfdesk.players.model.history import History


def position_of(run: Run, item: int) -> Position:
    """The position behind an item of evidence, for a replay."""
    return _position(ProbeStore.of(run), Probe.of(item))


def exhibit(store: ProbeStore, language: Language, item: int) -> EvidenceItem:
    probe, words = Probe.of(item), phrases(language, "probes")["report"]
    saved, games = store.units[probe.unit][probe.number], store.plan.games
    position = _position(store, probe)
    view, keys = position.view, ((model, probe.unit, probe.number) for model in store.plan.models)
    by_model = {key[0]: store.answers[key] for key in keys if key in store.answers}
    topic = {SECRET: "secret", SUSPICION: "suspicion"}.get(probe.part) or saved.pairs[probe.part].kind
    title = words["exhibit"].format(
        source=words["game"].format(games[probe.unit])
        if probe.unit < len(games)
        else words["deal"].format(probe.unit - len(games) + 1),
        language=words["language"][saved.language],
        day=saved.day,
        topic=words["kind"][topic],
    )
    role = Narrator(view.header, language).role(view.board.roles[saved.seat])
    village = village_title(view.header.village.name, language)
    lines = (
        words["seat"].format(name=view.header.name(saved.seat), role=role, village=village),
        *(line.text for line in History(view).lines()),
        *_answers(position, probe.part, by_model, language),
    )
    return EvidenceItem(title, tuple(map(one_line, lines)), saved.game)


def _position(store: ProbeStore, probe: Probe) -> Position:
    with Library(store.library) as library:
        return store.units[probe.unit][probe.number].position(library)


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
            options = (f"{n + 1}. {o}{' ✓' * (n == question.answer)}" for n, o in enumerate(question.options))
            yield from ("", question.text, " / ".join(options))
            yield from (
                f"→ {model}: {_described(given.marks[place], language)}" for model, given in by_model.items()
            )


def _described(mark: PairAnswer, language: Language) -> str:
    words = phrases(language, "probes")["report"]
    verdict = words["undecided" if mark.picked is None else "right" if mark.credit else "wrong"]
    if mark.loss is None:
        return str(words["wrote"].format(verdict=verdict, reply=mark.reply))
    return str(words["lost"].format(verdict=verdict, loss=NumberFormat.FINE.show(mark.loss)))
