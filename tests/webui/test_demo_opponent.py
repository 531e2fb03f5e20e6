from rules.story import PUBLIC, UMPIRE
from tests.webui.browser.waiting import wait_until
from webui.demo import open_demo


def test_the_demos_opponent_answers_the_french_and_needs_no_hands(open_games):
    served = open_demo(open_games, "retreat")
    battle, served.pages["a page"] = served.battle, None
    wait_until(lambda: battle.settings.computer == {"russian": "steady"})
    served.touched = True  # which stops the clip
    battle.declare(UMPIRE, battle.revision, None, "pass-rest")
    before = len(battle.log(PUBLIC))
    while turn := battle.computer.turn():
        assert turn.state == "playing"
        battle.play_computer()
    russians = {card.id for card in battle.view(PUBLIC).summary.units if card.side == "russian"}
    acts = [line for line in battle.log(PUBLIC)[before:] if line.topic in ("fire", "move", "melee")]
    assert acts
    assert acts[0].units[0] in russians
