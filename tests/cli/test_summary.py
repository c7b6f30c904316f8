from dataclasses import replace

from tests.games import played
from tests.tables import FAKE
from wolfdesk.cli.summary import summary
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Bot, Model
from wolfdesk.game.notes import Cost, Mend, Mended, Seated


def test_each_speech_and_action_is_counted_once_under_its_gravest_mark():
    record = played("aiwolf5")
    speeches = [index for index, event in enumerate(record.events) if isinstance(event, ev.Speech)]
    vote = next(index for index, event in enumerate(record.events) if isinstance(event, ev.Vote))
    notes = (
        *(Seated(seat, Model(FAKE) if seat > 1 else Bot("logic")) for seat in range(1, 6)),
        *(Mended(2, Mend.REPAIRED, anchor=index) for index in (*speeches[:3], vote)),
        Mended(2, Mend.PHRASEBOOK, anchor=speeches[0]),
        Cost(2, 900, 100, 30, 1),
        Cost(3, 1000, 50, 5, 1),
    )
    result = summary(1, replace(record, notes=notes), 0)
    by_models = sum(record.events[index].speaker > 1 for index in speeches)
    assert result["speeches"] == {"by_models": by_models, "repaired": 2, "phrasebook": 1}
    assert result["repaired_actions"] == 1
    assert result["tokens"] == {"prompt": 1900, "evaluated": 150, "generated": 35}
