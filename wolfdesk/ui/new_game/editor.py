"""The village editor. After each change, it says whether the village is playable, and if not, why."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from wolfdesk.errors import Message, WolfdeskError, worded
from wolfdesk.game.roles import Rules
from wolfdesk.game.village import Village
from wolfdesk.library.villages import LONGEST_NAME, delete_village, name_fault, save_village
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Choice, Label, Panel, fields, row
from wolfdesk.ui.error_dialog import confirm
from wolfdesk.ui.failure import caught
from wolfdesk.ui.new_game.card_counts import CardCounts
from wolfdesk.ui.new_game.deal_fields import counted, described
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.option_fields import OptionFields
from wolfdesk.ui.wording import Wording

_CENTRE_CARD_COUNTS = range(2, 6)


def problem_text(problem: Message, say: Wording) -> str:
    """Words one of `Village.problems` with the editor's labels and role titles instead of TOML keys."""
    # Only the problems of a one-night village list roles.
    values = {
        k: counted(v, say, Rules.ONE_NIGHT) if isinstance(v, tuple) else v for k, v in problem.fields.items()
    }
    return say(problem.key.replace("villages.", "village_problem."), **values)


class VillageEditor(QDialog):
    saved = Signal(str)
    """The name that the village was saved under."""
    deleted = Signal()

    def __init__(self, app: AppContext, village: Village, own: Path | None = None) -> None:
        """Edits the file `own` if it is given, or else a new village that starts as `village`."""
        super().__init__(app.window)
        self._app, self._own = app, own
        self._say = say = app.say
        self._village: Village | None = None
        self.setWindowTitle(say("editor.edit" if own else "editor.new"))
        self.name = QLineEdit(own.stem if own else "", placeholderText=say("editor.example"))
        self.name.setAccessibleName(say("form.name"))
        self.rules = Choice(say("editor.rules"))
        self.rules.refill([(say(f"manual.{rules}"), rules.value) for rules in Rules], village.rules.value)
        self.cards = CardCounts(say, village)
        self.options = OptionFields(say)
        self.options.take(village, {})
        self.centre = Choice(say("editor.centre"))
        self.centre.refill([(str(count), count) for count in _CENTRE_CARD_COUNTS], village.centre)
        self.chance = NumberField(say("editor.chance"), say("editor.as_shuffled"))
        self.chance.take(village.werewolf_chance and village.werewolf_chance * 100)
        self.announce = QCheckBox(say("editor.announce"))
        self.announce.setChecked(village.announce)
        self.verdict = Label()
        self.verdict.setAccessibleName(say("editor.verdict"))
        self.save = Button(say("editor.save"), self._save, "primary")
        self.delete = Button(say("editor.delete"), self._ask_to_delete, "danger")
        self._lay_out()
        for signal in (self.name.textChanged, self.chance.textChanged, self.announce.toggled):
            signal.connect(self._validate)
        for choice in (self.rules, self.centre):
            choice.currentIndexChanged.connect(self._validate)
        for part in (self.cards, self.options):
            part.changed.connect(self._validate)
        self.finished.connect(self.deleteLater)
        self._validate()

    def _lay_out(self) -> None:
        self._one_night_fields = QWidget()
        fields(self._one_night_fields, [self.centre], [self.chance], self.announce).setSpacing(8)
        halves = QHBoxLayout()
        left, right = Panel(), Panel()
        for panel, column in (
            (left, fields(left, [self.name], self.cards)),
            (right, fields(right, [self.rules], self.options, self._one_night_fields)),
        ):
            column.setContentsMargins(16, 8, 16, 12)
            column.addStretch()
            halves.addWidget(panel, 1)
        page = QVBoxLayout(self)
        page.setSpacing(10)
        page.addWidget(Label(self.windowTitle(), 20, bold=True))
        page.addLayout(halves, 1)
        page.addWidget(self.verdict)
        page.addLayout(row(self.delete, None, Button(self._say("prepare.cancel"), self.reject), self.save))
        self.verdict.setMinimumHeight(60)
        self.delete.setVisible(self._own is not None)
        self.save.setDefault(True)
        self.resize(760, 600)

    def _validate(self) -> None:
        say, rules = self._say, Rules(self.rules.currentData())
        one_night = rules is Rules.ONE_NIGHT
        self.cards.show_rules(rules)
        self.options.show_rules(one_night=one_night)
        self._one_night_fields.setVisible(one_night)
        keys: dict[str, Any] = {"name": self.name.text().strip(), "rules": rules, "roles": self.cards.roles}
        keys |= self.options.options
        problems = []
        if one_night:
            keys |= {"centre": self.centre.currentData(), "announce": self.announce.isChecked()}
            keys["always_dealt"] = self.cards.always_dealt
            try:
                percent = self.chance.read(0.1, 100)
                keys["werewolf_chance"] = percent and round(percent / 100, 12)
            except WolfdeskError as error:
                problems.append(worded(error, say.language))
        draft = Village.model_construct(**keys)
        problems += (problem_text(problem, say) for problem in draft.problems())
        fault = name_fault(draft.name, self._own)
        if fault in ("unfit", "taken"):
            problems.append(say(f"village_problem.{fault}", most=LONGEST_NAME))
        lines = [f"× {problem}" for problem in problems]
        lines = lines or [f"✓ {say('editor.playable', seats=draft.size, cards=described(draft, say))}"]
        lines += [say("village_problem.unnamed")] * (fault == "unnamed")
        self.verdict.setText("\n".join(lines))
        self.verdict.setAccessibleDescription(self.verdict.text())
        self.verdict.set_colour(theme.RED if problems else theme.TEAL)
        self._village = None if problems or fault else Village.model_validate(keys)
        self.save.setEnabled(self._village is not None)

    def _save(self) -> None:
        assert self._village
        with caught(self._app.failed.emit):
            save_village(self._village, self._own)
            self.saved.emit(self._village.name)
            self.accept()

    def _ask_to_delete(self) -> None:
        assert self._own
        question = self._say("editor.sure", name=self._own.stem)
        confirm(self._app, question, self._say("editor.really"), self._delete)

    def _delete(self) -> None:
        assert self._own
        with caught(self._app.failed.emit):
            delete_village(self._own)
            self.deleted.emit()
            self.reject()
