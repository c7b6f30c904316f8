"""The panel shown after Start. It asks before anything is downloaded, and then shows the progress."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit

from wolfdesk.language.phrases import phrases
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Panel, ProgressBar, column
from wolfdesk.ui.session.downloads import sizes_text
from wolfdesk.ui.session.game_session import SessionState, SessionStatus
from wolfdesk.ui.wording import Wording


class LoadingPanel(Panel):
    def __init__(self, say: Wording, agree: Callable[[], None], cancel: Callable[[], None]) -> None:
        super().__init__()
        self._say = say
        self.title = Label("", 20, bold=True)
        self.sizes = Label("", 14, theme.GOLD)
        self.resources = QPlainTextEdit(readOnly=True)
        self.progress = ProgressBar("")
        self.agree = Button(say("prepare.agree"), agree, "primary")
        self.cancel = Button(say("prepare.cancel"), cancel)
        self._advice = Label("", 13, theme.MUTED)
        parts = self.title, self.sizes, self.resources, self.progress, self._advice, self.agree, self.cancel
        layout = column(self, *parts, margins=(24, 24, 24, 24), spacing=theme.GAP)
        layout.setStretchFactor(self.resources, 6)
        layout.insertStretch(0, 2)
        layout.addStretch(3)

    def show_status(self, status: SessionStatus) -> None:
        step, asking = status.state.name.lower(), status.state is SessionState.ASKING
        approving, language = status.state is SessionState.APPROVING, self._say.language
        approval = phrases(language, "imported")["approval"]
        self.title.setText(approval["title"] if approving else self._say(f"prepare.{step}"))
        self._advice.setText(approval["advice"] if approving else self._say(f"advice.{step}"))
        self.agree.setText(approval["agree"] if approving else self._say("prepare.agree"))
        self.resources.setAccessibleName(approval["title"])
        self.resources.setPlainText(
            "\n\n".join((approval["lead"], *(f"• {each.worded(language)}" for each in status.unapproved)))
        )
        self.resources.setVisible(approving)
        progress = status.progress
        self.sizes.setText(
            progress.worded(self._say) if progress else sizes_text(self._say, status.downloads)
        )
        self.sizes.setVisible(bool(self.sizes.text()))
        self.progress.setAccessibleName(self.title.text())
        self.progress.setVisible(not (asking or approving))
        self.progress.show_share(progress.share if progress else None)
        self.agree.setVisible(asking or approving)
