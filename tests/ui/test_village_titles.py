from tests.games import played
from wolfdesk.library.exports.transcript import Transcript


def test_the_foot_of_the_table_and_an_export_give_a_shipped_village_its_title(open_desk):
    game, desk = played("standard", language="ja"), open_desk(language="ja")
    desk.replay(game)
    assert desk.window.play.about.text().startswith("標準")
    assert Transcript(game).title == "人狼ゲーム：標準"
