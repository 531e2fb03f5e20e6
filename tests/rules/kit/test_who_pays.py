"""Where the stand that goes farthest sets a move's cost."""

import pytest
import shapely

from rules.kit.movement import Move, MoveRules
from rules.table.moves import put
from rules.table.pieces import Place, Stand
from rules.table.routes import Going, Patch
from rules.table.table import Table

WOODS = Patch("woods", shapely.box(11, 12, 14, 16), rate=2)


def line(error):
    """Its right stand has 4 in of woods ahead."""
    stands = [
        Stand(key, "line", (2, 1), place=Place(x, 10, 0, error)) for key, x in (("left", 10), ("right", 12))
    ]
    table = Table((30, 30), stands={stand.id: stand for stand in stands})
    return Move(
        table, stands, 10, Going(table.size, patches=(WOODS,)), {}, rules=MoveRules(farthest_pays=True)
    )


@pytest.mark.parametrize("start_error", [0.04, 0.25])
@pytest.mark.parametrize("end_error", [0, 0.25])
@pytest.mark.parametrize(("lag", "cost"), [(0.16, 9), (0.03, 12.97)], ids=["wheeling", "straight ahead"])
def test_a_move_costs_what_it_did_when_it_was_proposed(start_error, end_error, lag, cost):
    move = line(start_error)
    after = put(
        move.stands, {"left": Place(10, 19, 0, end_error), "right": Place(12, 19 - lag, 0, end_error)}
    )
    assert move.measure(after, tried=True).cost == pytest.approx(cost, abs=0.1)
    assert move.measure(after).cost == pytest.approx(cost, abs=0.1)
