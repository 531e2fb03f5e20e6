import random

from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Stand, Terrain
from rules.table.sight import UnitSight, sight
from rules.table.table import Table


def crowded(dice):
    def patch(kind):
        x, y = dice.uniform(0, 30), dice.uniform(0, 30)
        return Terrain(kind, tuple((x + dice.uniform(-5, 5), y + dice.uniform(-5, 5)) for _ in range(5)))

    stands, error = [], dice.choice([0, 0.1])
    for unit in range(12):
        centre, width = (
            Place(dice.uniform(0, 30), dice.uniform(0, 30), dice.uniform(0, 360)),
            dice.uniform(1, 3),
        )
        for number in range(2):
            place = Place(*centre.offset(number * width, 0), centre.facing, error)
            is_round = unit == 0
            stands.append(
                Stand(f"{unit}-{number}", str(unit), (width, width if is_round else 1), is_round, place=place)
            )
    return Table(
        (30, 30), tuple(map(patch, ["building", "building", "hill"])), {stand.id: stand for stand in stands}
    )


def test_what_is_screened_is_never_in_sight_and_most_that_is_hidden_is_screened():
    dice, rules, hidden, proved = random.Random(1), SightRules(), 0, 0
    for _ in range(25):
        table = crowded(dice)
        for _ in range(10):
            these, those = (
                table.of(unit)[: dice.choice([1, 2])] for unit in dice.sample(list(table.units), 2)
            )
            seen = any(sight(table.leaning(1), a, b, rules).clear for a in these for b in those)
            view = UnitSight(table, these, those, rules)
            proof = view.screened
            assert seen == any(view.sees(a, b, 1) for a in these for b in those)
            assert not (seen and proof)
            hidden, proved = hidden + (not seen), proved + proof
    assert proved > 0.6 * hidden > 20
