from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

from battle.live import overlays
from battle.lock import GameLock
from rules import catalogue
from rules.caching import game_cache
from tests.battle import duel
from tests.battle.live.test_game import declare, log


def meanwhile(work):
    """What another thread gets done while this one waits. It fails, instead of hanging, if that is nothing."""
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(work).result(timeout=20)
    finally:
        pool.shutdown(wait=False)


def test_a_rule_that_is_running_holds_up_no_other_game(new_duel, monkeypatch):
    other = new_duel()

    def play(state, action, ask):
        ask.say(meanwhile(lambda: other.view("public").summary.banner))

    monkeypatch.setattr(catalogue, "rule_set", lambda key: replace(duel.RULES, play=play))
    declare(game := new_duel(), "fire")
    assert log(game) == ["Duel"]


def test_an_action_can_be_played_while_an_overlay_is_being_drawn(game, monkeypatch):
    def draw(scene, scale):
        meanwhile(lambda: declare(game, "draw", None, app_dice=True))
        return []

    monkeypatch.setattr(overlays, "draw", draw)
    game.view("public")
    assert game.revision == 2


def test_a_game_can_be_looked_at_while_an_actions_picture_is_being_encoded(game, camera):
    def jpeg(quality):
        return meanwhile(lambda: game.view("public").summary.banner.encode())

    camera.overhead = lambda self, width: SimpleNamespace(jpeg=jpeg)
    declare(game, "draw", None, app_dice=True)
    assert game._saved_game.picture(2) == b"Duel"


def test_what_one_game_has_cached_reaches_no_other_game_or_thread():
    cached, one, two = game_cache(maxsize=1)(object), GameLock(), GameLock()

    def within(lock):
        with lock.held():
            return cached()

    own = within(one)
    assert meanwhile(lambda: within(one)) is own
    assert len({own, within(two), cached(), meanwhile(cached)}) == 4
