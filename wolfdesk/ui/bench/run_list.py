"""The list of runs."""

from PySide6.QtGui import QResizeEvent

from wolfdesk.bench.runs import Run, UnreadableRun
from wolfdesk.ui.bench import captions
from wolfdesk.ui.bench.runner import QueuedRun
from wolfdesk.ui.models.model_list import ModelList, ModelRow
from wolfdesk.ui.wording import Wording

_STATE_COLUMN_WIDTH = 122


class RunList(ModelList):
    def __init__(self, say: Wording) -> None:
        super().__init__(say("bench.runs"), [say("bench.runs"), say("bench.state")], [_STATE_COLUMN_WIDTH])
        self._say = say

    def row_of(self, run: Run | UnreadableRun, status: str, job: QueuedRun | None) -> ModelRow:
        state, about = captions.state(self._say, status, job), captions.about(self._say, run)
        title, share = captions.title(self._say, run), job.share if job else None
        return ModelRow(str(run.id), title, about, (state,), share=share)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # Names are long and states short, so the names get all the spare room.
        self.header().resizeSection(1, _STATE_COLUMN_WIDTH)
