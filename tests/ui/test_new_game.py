import pytest

from wolfdesk.inference.catalogue import Entry
from wolfdesk.lobby import Setup, Sitting
from wolfdesk.ui.new_game.form import NewGame
from wolfdesk.ui.table.host import Offer
from wolfdesk.ui.wording import Wording


@pytest.fixture
def form(qtbot):
    form = NewGame(Wording("en"))
    qtbot.addWidget(form)
    local = Entry(name="local", model="test/local", gigabytes=2)
    served = local.model_copy(update={"name": "served", "backend": "ollama", "gigabytes": None})
    form.show_offer(Offer((local, served), "local", None))
    return form


def submitted(form):
    wanted = []
    form.wanted.connect(wanted.append)
    form.start.click()
    return wanted[0]


def offered(choice):
    return [choice.itemData(row) for row in range(choice.count())]


def test_the_form_asks_for_all_that_was_chosen(form):
    form.village.choose("one-night-box")
    form.deal.players.choose(3)
    form.deal.combination.choose("werewolf werewolf seer")
    form.deal.announce.choose(True)
    form.you.part.choose(True)
    form.you.seat.choose(2)
    form.you.name.setText("健太")
    form.you.portrait.choose("leo")
    form.you.role.choose("seer")
    for seat in (2, 3, 5):
        form.seats.choices[seat].choose("served")
    assert form.preview.header.names == ("Alice", "健太", "Charlie")
    assert submitted(form) == Setup(
        village="one-night-box",
        players=3,
        combination=["werewolf", "werewolf", "seer"],
        announce=True,
        person=Sitting(2, "健太", "leo", "seer"),
        model="local",
        seats={3: "served"},
        language="en",
    )
    assert "1 set" in form.seats.unfold.text()


def test_only_what_can_be_dealt_is_offered(form):
    form.village.choose("one-night")
    assert len(offered(form.deal.combination)) == 1 + 35
    form.deal.combination.choose("werewolf hunter thief tanner")
    assert offered(form.you.role) == ["", "villager", "werewolf", "hunter", "thief", "tanner"]
    form.village.choose("one-night-box")
    assert offered(form.deal.players) == [3, 4, 5, 6, 7]
    form.deal.players.choose(7)
    assert "2 lie in the centre: villager\N{NO-BREAK SPACE}×5" in form.cards.text()


def test_one_night_choices_do_not_follow_into_another_village(form):
    form.village.choose("one-night")
    form.deal.combination.setCurrentIndex(35)
    form.deal.announce.choose(True)
    form.you.part.choose(True)
    form.you.role.choose("tanner")
    form.village.choose("standard")
    setup = submitted(form)
    assert (setup.combination, setup.announce, setup.person.role, form.problem.text()) == ([], False, "", "")


def test_a_name_that_cannot_be_used_is_explained_as_it_is_typed(form):
    form.you.part.choose(True)
    form.you.name.setText("Seer")
    assert "Choose another name" in form.problem.text()
    form.you.name.setText("Seera")
    assert form.problem.isHidden()


def test_a_server_is_not_said_to_run_on_this_computer(form):
    form.model.choose("served")
    assert form.model.currentText() == "served"
    assert form.about.text().startswith("Runs on a server")
