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
