"""Rendered units with one label each, whose bases are lined up as loosely as people do it."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from battle.positions import place_of
from battle.setup import check_setup
from rules.kit.formations import drawn_up, rear_middle
from rules.table.accuracy import range_error
from rules.table.moves import put
from rules.table.pieces import Place
from rules.table.ranges import edge_gap
from support.aiming import looking_at
from support.pictures import COAT, FELT, WOOD, Card, render, tag_card

TABLE, TAG, BEHIND = (26, 18), 0.7, 0.55  # the last is from a base's rear edge to its tag's centre
ANCHORS = [(x, y) for y in (2, 16) for x in (2, 13, 24)]
CAMERA = looking_at((13, 9), (13.5, 7.5, 28), (1120, 800), 1130, (-0.05, 0, 0))


def labelled_setup(units, rules=None, size=(2.0, 0.9), **keys):
    """`units` gives each id its side, its number of stands and its formation. Their tags are 20, 21..."""
    entries = []
    for tag, (key, (side, count, shape)) in enumerate(units.items(), 20):
        stands = [{"id": f"{key}-{n}", "size": size, "figures": 3} for n in range(count)]
        label = {"line": (count - 1) // 2, "column": count - 1, "square": 0}[shape]
        stands[label]["tags"] = [{"id": tag, "size": TAG, "at": [0, -size[1] / 2 - BEHIND]}]
        entries.append({"id": key, "side": side, "formation": shape, "stands": stands} | keys)
    anchors = [{"tag": tag, "size": 1.5, "at": at} for tag, at in enumerate(ANCHORS)]
    return check_setup(
        {"format": 2, "rules": rules, "table": {"size": TABLE}, "anchors": anchors, "units": entries}
    )


@dataclass(frozen=True)
class Troops:
    """One unit as it truly is."""

    stands: tuple
    tag: int
    carrier: str
    base: tuple = WOOD

    @classmethod
    def of(cls, setup, unit, front, chance=None, **keys):
        entry = next(each for each in setup.units if each.id == unit)
        tag = next(tag.id for stand in entry.stands for tag in stand.tags)
        return cls(tuple(s.stand(unit) for s in entry.stands), tag, "", **keys).formed(
            entry.formation, front, chance
        )

    @property
    def places(self):
        return {stand.id: stand.at for stand in self.stands}

    def formed(self, shape, front, chance=None):
        """With a generator, there is up to 2 mm between bases, and each is a little askew."""
        gap = chance.uniform(0, 0.08) if chance else 0
        spaced = [replace(stand, size=(stand.size[0] + gap, stand.size[1] + gap)) for stand in self.stands]
        stands = put(self.stands, drawn_up(spaced, shape, front))
        carrier = rear_middle(stands).id
        if chance:
            slips = chance.normal(0, (0.01, 0.03, 0.6), (len(stands), 3))
            stands = [
                s.put(Place(*s.at.offset(right, ahead), s.at.facing + turn))
                for s, (right, ahead, turn) in zip(stands, slips.tolist(), strict=True)
            ]
        return replace(self, stands=tuple(stands), carrier=carrier)

    def without(self, stand, carrier=None):
        return replace(
            self, stands=tuple(s for s in self.stands if s.id != stand), carrier=carrier or self.carrier
        )

    def nudged(self, key, right, ahead):
        stands = (
            s.put(Place(*s.at.offset(right, ahead), s.at.facing)) if s.id == key else s for s in self.stands
        )
        return replace(self, stands=tuple(stands))

    def cards(self):
        for stand in self.stands:
            yield Card(self.base, stand.at.point, stand.size, stand.at.facing, 0.08)
            yield from (
                Card(COAT, stand.figure(n), (0.4, 0.4), 0, 0.6, round=True) for n in range(stand.figures)
            )
            if stand.id == self.carrier:
                yield tag_card(
                    "tag36h11",
                    self.tag,
                    TAG,
                    stand.at.offset(0, -stand.size[1] / 2 - BEHIND),
                    stand.at.facing,
                )

    def worst_miss(self, found):
        """Inches, by the fixes or places of its stands."""
        return max(np.hypot(found[key].x - at.x, found[key].y - at.y) for key, at in self.places.items())


def range_misses(troops, fixes):
    """How far out each range between two units' stands is, and its stated error."""
    pairs = [(stand, stand.put(place_of(fixes[stand.id]))) for unit in troops for stand in unit.stands]
    return [
        (abs(edge_gap(a, b) - edge_gap(true_a, true_b)), range_error(a, b))
        for (true_a, a), (true_b, b) in combinations(pairs, 2)
        if a.unit != b.unit
    ]


def picture(troops, *extras, ground=FELT):
    anchors = [tag_card("tag36h11", tag, 1.5, at) for tag, at in enumerate(ANCHORS)]
    return render(
        CAMERA, [*anchors, *(card for unit in troops for card in unit.cards()), *extras], ground=ground
    )
