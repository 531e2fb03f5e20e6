"""Makes a labelled unit's layout from places, and compares the two."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from battle.setup.model import slot_of
from rules.kit.formations import Shape, drawn_up, ranks_of, rear_middle, shape_of
from rules.table.moves import Places, hung_on, places_of, put
from rules.table.pieces import Place, Stand
from rules.table.ranges import turn_between
from vision.roster import Fix, Label, Layout

# Places that differ by less than this are one layout, untidily kept.
UNTIDY, UNTIDY_TURN = 0.3, 12.0  # inches and degrees
_FOR_EACH_INCH = 0.04  # from the stand that they are compared at


def places_in(layout: Layout) -> Places:
    return {slot.stand: Place(slot.x, slot.y, slot.facing) for slot in layout.slots}


def carriers(layout: Layout) -> set[str]:
    return {label.carrier for label in layout.labels}


def only(layout: Layout, stands: Collection[str]) -> Layout:
    """With just these stands. If none of them has a label, the first label's stand stays to place them."""
    labels = tuple(label for label in layout.labels if label.carrier in stands) or layout.labels[:1]
    slots = tuple(slot for slot in layout.slots if slot.stand in stands or slot.stand == labels[0].carrier)
    return Layout(layout.unit, slots, labels)


def alike(these: Mapping[str, Place], those: Mapping[str, Place]) -> bool:
    """Whether the stands that are in both stand the same way to each other."""
    if not (keys := [key for key in these if key in those]):
        return True
    pivot = those[key := keys[len(keys) // 2]]
    hung = hung_on(these, key, pivot)
    return all(
        math.dist(hung[key].point, those[key].point)
        <= UNTIDY + _FOR_EACH_INCH * math.dist(those[key].point, pivot.point)
        and abs(turn_between(hung[key].facing, those[key].facing)) <= UNTIDY_TURN
        for key in keys
    )


def in_order(stands: Sequence[Stand]) -> list[Stand]:
    """As a formation lists them: rank by rank from the left. A square's keep their order."""
    shape = shape_of(stands)
    return list(stands) if shape and shape[0] == "square" else [s for rank in ranks_of(stands) for s in rank]


def formed_up(stands: Sequence[Stand], shape: Shape, files: int = 0) -> list[Stand]:
    """The same stands in a formation, anywhere."""
    return put(stands, drawn_up(in_order(stands), shape, Place(0, 0), files))


def tidied(stands: Sequence[Stand]) -> list[Stand]:
    """Stands that are nearly in a formation are taken to be in it, so that no measuring error is kept."""
    if shape := shape_of(stands):
        exact = formed_up(stands, *shape)
        if alike(places_of(exact), places_of(stands)):
            return exact
    return list(stands)


def rearranged(layout: Layout, stands: Sequence[Stand]) -> Layout:
    """With these stands as they are to each other. Any others keep their slots beside the label."""
    old = places_in(layout)
    key = next((stand.id for stand in stands if stand.id in carriers(layout)), stands[0].id)
    new = {stand.id: slot_of(stand) for stand in put(stands, hung_on(places_of(stands), key, old[key]))}
    return replace(layout, slots=tuple(new.get(slot.stand, slot) for slot in layout.slots))


def labelled_on(layout: Layout, stand: str) -> Layout:
    """With its first label on this stand. A label lies against the rear edge, whatever the stand's depth."""
    if stand in carriers(layout):
        return layout
    first, *others = layout.labels
    depths = {slot.stand: slot.size[1] for slot in layout.slots}
    return replace(
        layout, labels=(Label(first.stand, stand, (depths[stand] - depths[first.stand]) / 2), *others)
    )


def reshaped(layout: Layout, stands: Sequence[Stand], raised: bool) -> Layout:
    """In a new formation. A lone label goes where it can be seen, and a `raised` tag can be seen anywhere."""
    layout, kept = rearranged(layout, stands), carriers(layout).intersection(stand.id for stand in stands)
    return (
        layout if kept and (raised or len(layout.labels) > 1) else labelled_on(layout, rear_middle(stands).id)
    )


def misfit(layout: Layout, tagged: Mapping[str, Fix], places: Mapping[str, Place]) -> float:
    """Inches by which a layout, laid from where its label is, misses these places at worst."""
    label = next((label for label in layout.labels if label.stand in tagged), None)
    if label is None:
        return math.inf
    fix = tagged[label.stand]
    carrier = Place(*Place(fix.x, fix.y, fix.facing).offset(0, label.ahead), fix.facing)
    laid = hung_on(places_in(layout), label.carrier, carrier)
    # A point ahead of each stand, so that a wrong facing counts too.
    misses = (
        math.dist(place.offset(0, ahead), laid[key].offset(0, ahead))
        for key, place in places.items()
        if key in laid
        for ahead in (0, 1)
    )
    return max(misses, default=math.inf)
