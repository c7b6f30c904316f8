"""Tells the user where a game was not played as it was set up: talk left out, or a setting not applied."""

from collections.abc import Iterable

from wolfdesk.game.notes import Folded, ModelSetting, Note, Unapplied
from wolfdesk.game.view import Header, Language, View
from wolfdesk.language.phrases import phrases


def notices_on(view: View, index: int) -> list[str]:
    """The notices that first appear at this event. A notice is shown once, even if its note repeats."""
    told = [n for n in view.notes_on(index) if isinstance(n, Folded | Unapplied)]
    if not told:
        return []
    earlier = set(_notices(view.header, (n for n in view.notes if n.anchor < index)))
    return [text for text in _notices(view.header, told) if text not in earlier]


def notices_of_game(view: View) -> list[str]:
    """A game's notices: one for each unapplied setting of each model, and one for all talk left out."""
    words = phrases(view.header.language, "notices")
    folded = [note for note in view.notes if isinstance(note, Folded)]
    lines = _notices(view.header, (note for note in view.notes if isinstance(note, Unapplied)))
    if folded:
        lines.append(words["folded_actions"].format(count=len(folded), day=view.events[folded[0].anchor].day))
    return lines


def label(view: View) -> str:
    return str(phrases(view.header.language, "notices")["label"])


def unapplied(model: str, setting: ModelSetting, language: Language) -> str:
    words = phrases(language, "notices")
    template = words["thinking" if setting is ModelSetting.THINKING else "refused"]
    return str(template.format(model=model, setting=setting))


def _notices(header: Header, notes: Iterable[Note]) -> list[str]:
    language = header.language
    words, lines = phrases(language, "notices"), []
    for note in notes:
        if isinstance(note, Unapplied):
            lines += [unapplied(note.model, setting, language) for setting in note.settings]
        elif isinstance(note, Folded):
            name = header.name(note.seat)
            lines += [words["folded"].format(name=name, lines=note.lines)] if note.lines else []
            lines += [words["without_board"].format(name=name)] if note.without_board else []
    return list(dict.fromkeys(lines))
