"""A game calls a hairline between traced buildings close, though its stands were placed by hand."""

import pytest

from battle.setup import check_setup
from battle.setup.rule_set_part import starting_state
from rules import catalogue

FORCES = {
    "retreat": [("french", "infantry"), ("russian", "infantry")],
    "civil-war": [("red", "infantry"), ("white", "infantry")],
}


def shots_through(game, gap):
    def building(left, right):
        return {"kind": "building", "outline": [[left, 12], [right, 12], [right, 14], [left, 14]]}

    units = [
        {
            "id": side,
            "side": side,
            "type": kind,
            "stands": [{"id": f"{side}-1", "size": [2, 1], "at": [20, y], "facing": facing}],
        }
        for (side, kind), y, facing in zip(FORCES[game], (10, 16), (0, 180), strict=True)
    ]
    terrain = [building(10, 20 - gap / 2), building(20 + gap / 2, 30)]
    setup = {"format": 1, "rules": game, "table": {"size": [48, 48]}, "terrain": terrain, "units": units}
    return catalogue.rule_set(game).shots(starting_state(check_setup(setup)), units[0]["id"])


@pytest.mark.parametrize("game", FORCES)
@pytest.mark.parametrize(("gap", "close"), [(0.01, True), (0.5, False)])
def test_a_hairline_between_buildings_is_a_close_call(game, gap, close):
    assert [(shot.legal, shot.close_call) for shot in shots_through(game, gap)] == [(True, close)]
