from dataclasses import replace

import numpy as np
import pytest

from rules.table.pieces import Place
from support.labelled import Troops, labelled_setup, picture, range_misses
from support.pictures import FELT, Card, expose
from vision.locate import locate

SETUP = labelled_setup(
    {"long": ("red", 7, "line"), "deep": ("blue", 4, "column"), "box": ("blue", 4, "square")}
)


def armies(seed, **keys):
    chance = np.random.default_rng(seed)
    fronts = {"long": (13, 6, 4), "deep": (7, 13, 50), "box": (17, 14.5, -8)}
    return [Troops.of(SETUP, unit, Place(*at), chance, **keys) for unit, at in fronts.items()]


def located(troops, *extras, setup=SETUP):
    return locate(setup.roster(), [expose(picture(troops, *extras))])


def test_errors_are_honest_with_no_edge_to_see_and_smaller_with_edges():
    claims = []
    for base in (FELT, (70, 100, 130)):
        found = [
            range_misses(troops, located(troops).fixes)
            for seed in range(3)
            for troops in [armies(seed, base=base)]
        ]
        misses, errors = np.concatenate(found).T
        assert np.mean(misses <= errors) >= 0.93
        claims.append(np.median(errors))
    assert claims[1] < min(0.125, 0.6 * claims[0])


def test_without_edges_the_error_grows_along_the_line():
    fixes = located(armies(0, base=FELT)).fixes
    errors = [fixes[f"long-{n}"].error for n in (3, 4, 5, 6)]
    assert errors == sorted(errors) and errors[-1] > 2 * errors[0]
    assert [fixes[f"long-{n}"].inferred for n in (2, 3, 4)] == [True, False, True]


def test_a_stand_put_down_carelessly_is_found_by_its_edges():
    line, *others = armies(1)
    line = line.nudged("long-5", 0, 0.25)
    assert line.worst_miss(located([line, *others]).fixes) < 0.1


def test_a_straight_line_beside_a_base_is_not_taken_for_its_edge():
    line, *others = armies(2)
    road = Card((150, 170, 190), line.places["long-3"].offset(0, 0.45 + 0.22 + 1), (20, 2), 4)
    fixes = located([line, *others], road).fixes
    assert all(
        np.hypot(fixes[key].x - at.x, fixes[key].y - at.y) <= fixes[key].error
        for key, at in line.places.items()
    )


def test_bare_ground_in_a_formation_is_told_but_a_covered_stand_is_not():
    line, *others = armies(0)
    tree = Card((40, 70, 40), line.places["long-0"].point, (3.5, 3.5), 0, 2, round=True)
    survey = located([line.without("long-6"), *others], tree)
    assert [key for key, fix in survey.fixes.items() if fix.state == "gone"] == ["long-6"]
    assert survey.fixes["long-6"].error > 6
    assert "long-6" in survey.warnings[-1]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_unit_may_have_a_label_at_each_end(hidden):
    setup = labelled_setup({"long": ("red", 7, "line")})
    stands = setup.units[0].stands
    tag = stands[3].tags[0]
    ends = {0: [tag], 3: [], 6: [tag.model_copy(update={"id": 21})]}
    stands = [stand.model_copy(update={"tags": ends.get(n, [])}) for n, stand in enumerate(stands)]
    setup = setup.model_copy(update={"units": [setup.units[0].model_copy(update={"stands": stands})]})
    line = replace(armies(0, base=FELT)[0], carrier="long-0")
    right = replace(line, tag=21, carrier="" if hidden else "long-6")
    fixes = located([line, right], setup=setup).fixes
    assert fixes["long-6"].inferred == hidden
    assert (fixes["long-5"].error > fixes["long-3"].error) == hidden
    assert all(
        np.hypot(fixes[key].x - at.x, fixes[key].y - at.y) <= fixes[key].error
        for key, at in line.places.items()
    )
