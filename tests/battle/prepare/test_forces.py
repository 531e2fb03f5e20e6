from itertools import combinations

import pytest
import shapely

from calibration.mounts import standard_mounting
from rules import catalogue
from rules.errors import Refused


@pytest.mark.parametrize("rules", catalogue.games())
def test_one_unit_of_every_type_makes_a_sound_set_up(umpire, rules):
    words = umpire.new(rules).vocabulary
    sides = list(words.sides)
    for number, kind in enumerate(words.types):
        umpire.add(sides[number % 2], kind)
    setup = umpire.draft.checked()
    assert [len(unit.stands) for unit in setup.units] == [troop.stands for troop in words.types.values()]
    footprints = [stand.footprint for stand in umpire.draft.setup.laid_out().stands.values()]
    assert not any(a.intersects(b) for a, b in combinations(footprints, 2))
    assert shapely.box(0, 0, 72, 48).contains(shapely.union_all(footprints))


def test_sides_deploy_on_opposite_edges_clear_of_terrain(umpire):
    umpire.new()
    umpire.do("trace", kind="building", points=[(30, 0), (42, 0), (42, 12), (30, 12)])
    ours, theirs = (umpire.added(side).stands[0] for side in ("Us", "Them"))
    assert ours.at[1] < 12 and ours.facing == 0 and not 30 < ours.at[0] < 42
    assert theirs.at[1] > 36 and theirs.facing == 180


def test_a_standard_holder_follows_its_stands_depth_and_a_home_made_one_stays(umpire):
    umpire.new()
    key = umpire.add("Us")
    stand = umpire.draft.unit(key).stands[0].id
    counts = {"figures": 4, "ranks": 2, "wounded": 0}
    umpire.do("change-stand", stand=stand, size=(2, 3), **counts)
    assert umpire.draft.stand(stand).tags[0].at == standard_mounting("label", 3, 0.6).at
    umpire.do("mount", unit=key, style="flag", size=0.8, height=2, at=(1.5, 0))
    umpire.do("change-stand", stand=stand, diameter=1, **counts)
    umpire.do("mount", unit=key, style="flag", size=1, height=2.5)
    tag = umpire.draft.stand(stand).tags[0]
    assert (tag.at, tag.size, tag.height) == ((1.5, 0), 1, 2.5)


def test_a_copy_has_its_own_name_ids_and_tags(umpire):
    umpire.new("retreat")
    key = umpire.add("french", "light-gun")
    umpire.do("change-unit", unit=key, values={"name": "Old Étienne", "loaded": "canister"})
    copy = umpire.do("copy-unit", unit=key).setup.units[1]
    assert (copy.name, copy.loaded) == ("Old Étienne 2", "canister")
    assert umpire.tags(key) != umpire.tags(copy.id)
    assert umpire.view().faults == []


@pytest.mark.parametrize(
    ("do", "fields", "fault"),
    [
        ("add-unit", {"side": "frnch", "type": "infantry"}, 'Did you mean "french"'),
        ("add-unit", {"side": "french", "type": "tank"}, "not a type of unit"),
        ("change-unit", {"unit": "officer-1", "values": {"loaded": "grape"}}, "loaded"),
        ("change-unit", {"unit": "officer-1", "values": {"name": "a\nb"}}, "line break"),
        ("change-unit", {"unit": "officer-1", "values": {"id": "x"}}, "id and stands"),
        ("change-unit", {"unit": "officer-1", "values": {"side": None}}, "side"),
        ("remove-unit", {"unit": "nobody"}, "no unit"),
        ("remove-stand", {"stand": "officer-1-1"}, "only stand"),
        (
            "change-stand",
            {"stand": "officer-1-1", "diameter": 1, "figures": 1, "ranks": 1, "wounded": 2},
            "2 wounded",
        ),
        ("place", {"stands": [{"stand": "officer-1-1", "at": (80, 5), "facing": 0}]}, "off the table"),
        ("mount", {"unit": "officer-1", "style": "flag", "size": 1, "height": 0}, "at least"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(umpire, do, fields, fault):
    umpire.new("retreat")
    umpire.add("french", "officer")
    before = umpire.view()
    with pytest.raises(Refused, match=fault):
        umpire.do(do, **fields)
    assert umpire.view() == before
