import random

from rules.table.glance import glance
from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Stand, Terrain
from rules.table.sight import sight
from rules.table.table import Table


def crowded(dice):
    def patch(kind):
        x, y = dice.uniform(0, 24), dice.uniform(0, 24)
        return Terrain(kind, tuple((x + dice.uniform(-5, 5), y + dice.uniform(-5, 5)) for _ in range(4)))

    def place():
        return Place(dice.uniform(0, 24), dice.uniform(0, 24), dice.uniform(0, 360), dice.choice([0, 0.15]))

    stands = [Stand(f"s{n}", f"u{n // 2}", (dice.uniform(1, 4), 1.5), place=place()) for n in range(14)]
    return Table(
        (24, 24), tuple(map(patch, ["woods", "woods", "building", "hill"])), {s.id: s for s in stands}
    )


def test_a_glance_agrees_with_the_full_search():
    dice, rules, found = random.Random(1), SightRules(woods_limit=1.5), []
    for _ in range(20):
        table = crowded(dice).leaning(dice.choice([-1, 0, 1]))
        for _ in range(12):
            a, b = dice.sample(table.placed, 2)
            found.append(sight(table, a, b, rules).clear)
            assert (glance(table, a, b, rules) is not None) == found[-1]
    assert 30 < sum(found) < len(found) - 30


def test_it_notices_a_unit_stepping_into_the_line():
    a, b, screen = (Stand(key, key, (2, 1), place=Place(5, y)) for key, y in (("a", 2), ("b", 20), ("c", 30)))
    table = Table((48, 48), (), {stand.id: stand for stand in (a, b, screen)})
    assert glance(table, a, b, SightRules())
    assert not glance(table.with_places({"c": Place(5, 10)}), a, b, SightRules())
