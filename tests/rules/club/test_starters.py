"""The starter games."""

from itertools import islice

import pytest
import shapely

from battle.prepare.kept_parts import Beginning
from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.club.game import RULES
from support.invariants.club import check
from support.random_player import play_out
from tests.rules import playing
from tests.rules.club.games import offers

STARTERS = sorted((RULES.folder / "starters").glob("*.toml"))


@pytest.mark.parametrize("path", STARTERS, ids=lambda path: path.stem)
def test_a_starter_is_ready_to_play_and_its_actions_replay(path):
    state = starting_state(load_setup(path))
    assert len(state.table.placed) == len(state.table.stands)
    assert state.charts.game.about
    for finished in islice(play_out(RULES, state, 1, thorough=True), 25):
        check(finished.state)


def test_there_are_five():
    assert len(STARTERS) == 5


@pytest.mark.parametrize("path", STARTERS, ids=lambda path: path.stem)
def test_no_stand_starts_on_an_anchor_cards_tag_or_on_another_stand(path):
    anchors = Beginning(rules="club", starter=path.stem).draft().setup.anchors
    tags = [shapely.Point(each.at).buffer(0.75 * each.size, cap_style="square") for each in anchors]
    shapes = [*tags, *(stand.footprint for stand in starting_state(load_setup(path)).table.placed)]
    assert shapely.union_all(shapes).area == pytest.approx(sum(shape.area for shape in shapes), abs=0.05)


@pytest.mark.parametrize(("facing", "reasons"), [(0, []), (180, ["Only when: the enemy is to its front."])])
@pytest.mark.parametrize("name", ["horse-and-musket", "one-hour"])
def test_horse_may_charge_an_enemy_to_its_front(name, facing, reasons):
    setup = load_setup(RULES.folder / "starters" / f"{name}.toml")
    units = [
        {
            "id": key,
            "side": side,
            "type": "horse",
            "stands": [{"id": key, "size": [2, 2], "at": [20, y], "facing": way}],
        }
        for key, side, y, way in zip(
            "ab", setup.charts["game"]["sides"], (10, 15), (facing, 180), strict=True
        )
    ]
    generals = [
        unit.model_dump(exclude_defaults=True, mode="json") for unit in setup.units if unit.type == "general"
    ]
    state = playing.muster("club", units + generals, format=2, charts=setup.charts)
    state = playing.act(RULES, state, None, "start").state
    if "activate" in offers(state, "a"):
        state = playing.act(RULES, state, "a", "activate", dice=[1, 2]).state
    assert offers(state, "a")["charge:b"].reasons == reasons
