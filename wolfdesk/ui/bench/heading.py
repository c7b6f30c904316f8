"""The panel above a run's report, with the run's title, progress and buttons."""

from functools import partial

from PySide6.QtCore import Signal

from wolfdesk.bench.runs import Run, UnreadableRun
from wolfdesk.ui import theme
from wolfdesk.ui.bench import captions
from wolfdesk.ui.bench.runner import QueuedRun
from wolfdesk.ui.controls import Button, Label, Panel, ProgressBar, column, row
from wolfdesk.ui.session.downloads import sizes_text
from wolfdesk.ui.wording import Wording

_MAX_TITLE_CHARS = 120
_MAIN = ("agree", "resume", "stop", "repeat")  # The buttons on the left.
_SIDE = ("save", "reveal", "bin")  # The buttons on the right.


class Heading(Panel):
    asked = Signal(str)
    """Carries the name of the button that was pressed."""

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self.title, self.about = Label("", 18, bold=True), Label("", 12, theme.MUTED)
        self.state = Label()
        self.bar = ProgressBar(say("bench.progress"))
        self.buttons = {
            name: Button(
                say(f"bench_do.{name}"), partial(self.asked.emit, name), "primary" * (name in _MAIN[:2])
            )
            for name in (*_MAIN, *_SIDE)
        }
        parts = self.title, self.about, self.state, self.bar
        layout = column(self, *parts, margins=(20, 12, 20, 14), spacing=6)
        layout.addSpacing(2)
        layout.addLayout(row(*map(self.buttons.get, _MAIN), None, *map(self.buttons.get, _SIDE)))

    def show_run(self, run: Run | UnreadableRun, status: str, job: QueuedRun | None) -> None:
        say = self._say
        readable = isinstance(run, Run)
        asking = job is not None and job.step == "asking"
        self.title.setText(captions.cut(captions.title(say, run), _MAX_TITLE_CHARS))
        self.about.setText(captions.about(say, run))
        if job and asking:
            self.state.setText(say("bench_advice.asking") + "\n" + sizes_text(say, job.downloads))
        elif readable:
            self.state.setText(captions.pace(say, job) if job else say(f"bench_advice.{status}"))
        # One line, so that the report does not jump as the words change.
        self.state.setWordWrap(job is None or asking)
        self.state.set_colour(captions.state(say, status, job)[1])
        self.state.setVisible(job is not None or (readable and status != "finished"))
        self.bar.setVisible(job is not None and job.step not in ("asking", "waiting"))
        self.bar.show_share((job.share or 0) if job else 0)
        idle = job is None and status != "running"
        offered = {
            "agree": asking,
            "resume": idle and status == "unfinished",
            "stop": job is not None,
            "repeat": idle and readable,
            "save": readable,
        }
        for name, wanted in offered.items():
            self.buttons[name].setVisible(wanted)
        self.buttons["stop"].setText(say("prepare.cancel" if asking else "bench_do.stop"))
        self.buttons["bin"].setEnabled(idle)
