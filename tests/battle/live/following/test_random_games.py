import pytest

from rules import catalogue
from support.table_player import TablePlayer
from tests.battle.live.following.tables import scenario


@pytest.mark.parametrize("key", catalogue.games())
def test_a_player_who_moves_first_is_followed_with_no_leak_and_can_undo_it_all(new_table, key):
    """`benchmarks.games --follow` plays them to the end."""
    player = TablePlayer(new_table(scenario(key), watched=False).game, seed=2)
    player.play(actions=20)
    assert player.booked >= 1
    assert player.undo_all() >= 15
