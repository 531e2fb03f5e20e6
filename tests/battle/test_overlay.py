from itertools import combinations

import pytest
import shapely

from battle.overlay.drawing import draw
from battle.overlay.scene import Scene
from rules import marks
from rules.offers import UnitCard
from tests.rules.table.shapes import stand, table

CROWD = table(
    *(stand(f"s{number}", 20 + 2.2 * (number % 8), 20 + 1.2 * (number // 8)) for number in range(32))
)
CARDS = [
    UnitCard(id=key, name=f"Unit {key}", side="red", type="", strength=1, ready=True) for key in CROWD.stands
]


@pytest.mark.parametrize("scale", [5, 16, 60])
def test_labels_never_pile_up_and_the_chosen_unit_is_always_named(scale):
    labels = [s for s in draw(Scene(CROWD, CARDS, {}, chosen=frozenset(["s12"])), scale) if s.kind == "label"]
    boxes = [
        shapely.box(x - w / 2, y - h / 2, x + w / 2, y + h / 2)
        for (x, y), (w, h) in ((s.centre, s.box) for s in labels)
    ]
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
    assert "Unit s12" in [label.text for label in labels]


def test_a_hiding_place_is_named_once_and_beside_its_outline():
    place = shapely.box(20, 20, 29, 21)
    twice = [marks.area("secret", place, name) for name in ("Tigermen (hidden)", "Tigermen")]
    [label] = [shape for shape in draw(Scene(table(), [], {}, twice), 5) if shape.kind == "label"]
    assert label.centre[1] - label.box[1] / 2 > 21


def test_a_stand_that_must_come_off_is_marked_over_it_and_labelled_in_a_crowd():
    lost = CROWD.stands["s12"]
    shapes = draw(Scene(CROWD, CARDS, {}, [marks.area("hit", lost.footprint, "Remove")]), 5)
    top = [shape for shape in shapes if shape.kind == "polygon"][-1]
    assert top.stand is None and shapely.Polygon(top.rings[0]).contains(shapely.Point(lost.at.point))
    assert "Remove" in [shape.text for shape in shapes if shape.kind == "label"]


@pytest.mark.parametrize(("drawn", "ready", "named"), [(True, "", "ab"), (True, "a", "a"), (False, "", "")])
def test_a_phone_names_the_units_to_act_or_else_all_those_on_a_map(drawn, ready, named):
    cards = [UnitCard(id=key, name=key, side="red", type="", strength=1, ready=key in ready) for key in "ab"]
    shapes = draw(Scene(table(stand("a", 10, 10), stand("b", 40, 30)), cards, {}, drawn=drawn), 5)
    assert "".join(shape.text for shape in shapes if shape.kind == "label") == named


@pytest.mark.parametrize("purpose", ["fire", "tape", "trail"])
def test_a_line_of_no_length_is_still_labelled(purpose):
    shapes = draw(Scene(table(), [], {}, [marks.line(purpose, [(5, 5), (5, 5)], "0 in")]), 16)
    assert shapes[-1].text == "0 in"
