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


@pytest.mark.parametrize("purpose", ["fire", "tape", "trail"])
def test_a_line_of_no_length_is_still_labelled(purpose):
    shapes = draw(Scene(table(), [], {}, [marks.line(purpose, [(5, 5), (5, 5)], "0 in")]), 16)
    assert shapes[-1].text == "0 in"
