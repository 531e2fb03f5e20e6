import pytest

from battle.setup import check_setup, dump_setup, parse_setup
from battle.survey import survey
from rules.errors import Faults
from rules.kit.formations import shape_of


def setup_of(count, lead, size=(2, 1), **keys):
    stands = [{"id": f"s{n}", "size": list(size)} | lead.get(n, {}) for n in range(count)]
    unit = {"id": "foot", "side": "red", "stands": stands} | keys
    return check_setup({"format": 1, "table": {"size": [40, 30]}, "units": [unit]})


@pytest.mark.parametrize(
    ("keys", "places", "label"),
    [
        ({"formation": "line"}, [(10, 12, 90), (10, 10, 90), (10, 8, 90), (10, 6, 90)], "s1"),
        ({"formation": "column"}, [(11, 10, 90), (10, 10, 90), (9, 10, 90), (8, 10, 90)], "s3"),
        ({"formation": "square"}, [(8.5, 11.5, 0), (10, 10, 90), (8.5, 8.5, 180), (7, 10, 270)], "s0"),
        ({"formation": "grid", "files": 3}, [(10, 12, 90), (10, 10, 90), (10, 8, 90), (9, 10, 90)], "s3"),
    ],
)
def test_stands_follow_one_that_is_placed(keys, places, label):
    setup = setup_of(4, {1: {"at": [10, 10], "facing": 90}}, **keys)
    fixes = survey(setup, []).fixes
    assert [(round(f.x, 6), round(f.y, 6), f.facing) for f in fixes.values()] == places
    assert [fix.inferred for fix in fixes.values()] == [True, False, True, True]
    assert shape_of(setup.laid_out().placed)[0] == keys["formation"]
    assert setup.units[0].label_stand.id == label
    assert parse_setup(dump_setup(setup)) == setup


def test_with_no_formation_nothing_is_inferred():
    assert survey(setup_of(3, {1: {"at": [10, 10]}}), []).missing == ("s0", "s2")


def test_a_stand_set_apart_by_hand_does_not_place_a_labelled_unit():
    lead = {0: {"at": [30, 20]}, 1: {"tags": [{"id": 9, "size": 0.5}]}}
    assert survey(setup_of(3, lead, formation="line"), []).missing == ("s1", "s2")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"formation": "grid"}, "files = 3"),
        ({"formation": "line", "files": 2}, "only a grid"),
        ({"formation": "wedge"}, "column"),
    ],
)
def test_a_bad_formation_is_refused_with_its_cure(keys, said):
    with pytest.raises(Faults, match=said):
        setup_of(3, {}, **keys)
