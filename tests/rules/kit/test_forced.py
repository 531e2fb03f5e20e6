import math

import pytest
import shapely

from rules.kit.forced import Lane, fall_back
from rules.table.footprints import units_under
from rules.table.moves import put, shifted
from rules.table.pieces import Place, Stand
from rules.table.routes import Going
from rules.table.table import Table


def square(key, x, y, unit=None):
    return Stand(key, unit or key, (2, 2), place=Place(x, y))


def falling(*others, y=20, barriers=(), heading=180, further=0.0, open_edge=False):
    """How far a stand at x = 20 gets of a fall-back of 6, and whether it is blocked."""
    own = square("own", 20, y)
    table = Table((72, 48), stands={stand.id: stand for stand in (own, *others)})
    lane = Lane(table, Going(table.size, barriers), ["enemy"], 1.0, open_edge=open_edge)
    back = fall_back(lane, [own], heading, 6, further=further)
    return round(back.distance, 1), back.blocked


@pytest.mark.parametrize(
    ("others", "keys", "expected"),
    [
        ([], {}, (6, False)),
        ([square("friend", 20, 17)], {}, (6, False)),
        ([square("friend", 20, 14)], {}, (4, True)),
        ([square("friend", 20, 14)], {"further": math.inf}, (8, False)),
        ([square("enemy", 20, 14)], {"further": math.inf}, (3, True)),
        ([square("enemy", 20, 17.5)], {}, (0, True)),
        ([square(f"e{y}", 22, y, "enemy") for y in (20, 18, 16, 14)], {}, (6, False)),
        ([], {"barriers": (shapely.box(0, 10, 72, 16.95),)}, (3, True)),
        ([], {"y": 4}, (3, True)),
        ([], {"y": 4, "open_edge": True}, (6, False)),
    ],
)
def test_a_fall_back(others, keys, expected):
    assert falling(*others, **keys) == expected


@pytest.mark.parametrize(("heading", "goes"), [(167, False), (347, True)])
def test_a_unit_that_already_grazes_a_friend_is_not_driven_into_it(heading, goes):
    own = Stand("a", "own", (2.25, 1.25), place=Place(42.96, 23.63, 167))
    friend = Stand("b", "friend", (2.25, 1.25), place=Place(42.09, 21.87, 225))
    table = Table((72, 48), (), {"a": own, "b": friend})
    far = Lane(table, Going(table.size), [], 1.0, ["friend"]).run([own], heading, 3.0)
    assert math.isclose(far, 3.0) == goes
    assert not units_under(table, put([own], shifted([own], heading, far)))
