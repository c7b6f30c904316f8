from dataclasses import replace

import pytest

from tests.library.specimens import hunch
from wolfdesk.game.events import ALL, PUBLIC, Speech
from wolfdesk.game.notes import Folded, Setting, Unapplied
from wolfdesk.ui.table.claims import Claims
from wolfdesk.ui.table.conversation import Conversation


@pytest.mark.parametrize(("viewer", "times"), [(ALL, 1), (PUBLIC, 0)])
def test_the_talk_tells_once_of_talk_left_out_and_of_a_refused_setting(qtbot, viewer, times):
    record = hunch()
    at, speech = next((i, e) for i, e in enumerate(record.events) if isinstance(e, Speech))
    notes = [Folded(speech.speaker, 12), Unapplied(speech.speaker, "<b>big", (Setting.TOP_P,))]
    notes = [replace(note, anchor=anchor) for anchor in (at, len(record.events) - 1) for note in notes]
    talk = Conversation(Claims(replace(record, notes=tuple(notes)).seen_by(viewer)))
    qtbot.addWidget(talk)
    text = talk.toPlainText()
    assert (text.count("(lines: 12)"), text.count("server of <b>big refused top_p")) == (times, times)
