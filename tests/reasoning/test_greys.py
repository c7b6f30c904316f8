from tests.reasoning.scenes import Scene
from wolfdesk.game.roles import Species
from wolfdesk.reasoning.greys import agreed, greys
from wolfdesk.reasoning.ledger import ledger


def test_a_grey_is_alive_unchecked_and_claims_no_power():
    scene = Scene().say(1, "DIVINED #2 HUMAN").say(3, "COMINGOUT #3 MEDIUM").say(4, "COMINGOUT #4 VILLAGER")
    assert greys(ledger(scene.night(5, 6).view())) == [4, 7, 8, 9]


def test_seers_agree_only_when_every_standing_claimant_has_given_the_same_result():
    def verdicts():
        return [agreed(ledger(scene.view()), species) for species in Species]

    scene = Scene()
    assert verdicts() == [[], []]
    scene.say(1, "DIVINED #3 HUMAN", "DIVINED #4 WEREWOLF", "DIVINED #5 HUMAN", "DIVINED #6 HUMAN")
    assert verdicts() == [[3, 5, 6], [4]]
    scene.say(2, "DIVINED #3 HUMAN", "DIVINED #4 WEREWOLF", "DIVINED #5 WEREWOLF").night(2)
    assert verdicts() == [[3], [4]]
    scene.night(4, 3)
    assert verdicts() == [[], []]
