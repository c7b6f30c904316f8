from dataclasses import replace

import pytest

from tests.library.specimens import hunch
from tests.tables import Puppet
from tests.ui.desk import seating
from wolfdesk.game.events import ALL, PUBLIC, Speech
from wolfdesk.game.notes import Folded, ModelSetting, Sided, Unapplied
from wolfdesk.ui.session.game_session import SessionState
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.talk.conversation import Conversation


@pytest.mark.parametrize(("viewer", "times"), [(ALL, 1), (PUBLIC, 0)])
def test_the_talk_tells_once_of_talk_left_out_and_of_a_refused_setting(qtbot, viewer, times):
    record = hunch()
    at, speech = next((i, e) for i, e in enumerate(record.events) if isinstance(e, Speech))
    notes = [Folded(speech.speaker, 12), Unapplied(speech.speaker, "<b>big", (ModelSetting.TOP_P,))]
    notes = [replace(note, anchor=anchor) for anchor in (at, len(record.events) - 1) for note in notes]
    talk = Conversation(ClaimTags(replace(record, notes=tuple(notes)).seen_by(viewer)))
    qtbot.addWidget(talk)
    text = talk.toPlainText()
    assert (text.count("(lines: 12)"), text.count("server of <b>big refused top_p")) == (times, times)


def test_a_bystander_is_told_of_talk_left_out_once_the_game_is_over(open_desk):
    desk = open_desk(seating(Puppet(notes=lambda request: (Folded(request.seat, 3),))))
    desk.start()
    desk.until_state(SessionState.OVER)
    assert desk.window.play.table.view.viewer == PUBLIC
    assert "left out to fit the context" in desk.window.play.column.notice.text.text()


def test_a_refused_setting_is_public_only_where_the_model_is():
    alike = hunch()
    by_side = replace(alike, notes=(Sided(1), *alike.notes))
    told = [any(isinstance(n, Unapplied) for n in each.seen_by(PUBLIC).notes) for each in (alike, by_side)]
    assert told == [True, False]
