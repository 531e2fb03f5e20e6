"""Finds a labelled unit's formation in the picture, once its outlines have been left on bare ground."""

from collections.abc import Mapping, Sequence

from battle.formations.layouts import carriers, formed_up, labelled_on, places_in, rearranged, reshaped
from rules.kit.formations import Shape
from rules.table.footprints import overlap
from rules.table.moves import put
from rules.table.pieces import Place, Stand
from rules.table.table import Table
from vision.formations.inferring import Fitted, evidence_of
from vision.roster import Fix, Layout

_SHORT_LINE = 8  # stands, in which the label is looked for behind each
_EDGED = 0.65  # the share of the stands that must show an edge. Those inside a block can't.


def alternatives(layout: Layout, stands: Sequence[Stand], raised: bool, files: int = 0) -> list[Layout]:
    """What people may have made of a unit with one label. `files` is for one that began as a grid."""
    if len(layout.labels) > 1 or len(stands) < 2:
        return []
    stands = put(stands, places_in(layout))
    shapes: list[Shape] = ["line", "column"]
    shapes += ["square"] if len(stands) > 2 else []
    shapes += ["grid"] if 1 < files < len(stands) else []
    found = []
    for shape in shapes:
        formed = formed_up(stands, shape, files)
        found.append(reshaped(layout, formed, raised))
        if (shape == "line" or (shape == "column" and raised)) and len(stands) <= _SHORT_LINE:
            found += [labelled_on(rearranged(layout, formed), stand.id) for stand in stands]
    return list(dict.fromkeys(found))


def is_contradicted(layout: Layout, tagged: Mapping[str, Fix], fitted: Fitted) -> bool:
    return any(fix.state == "gone" for fix in fitted.get(evidence_of(layout, tagged), {}).values())


def is_confirmed(layout: Layout, tagged: Mapping[str, Fix], fitted: Fitted, table: Table) -> bool:
    """Whether the picture shows a base in each of its places, and none is another unit's."""
    fixes = fitted.get(evidence_of(layout, tagged), {})
    followers = [fix for key, fix in fixes.items() if key not in carriers(layout)] or list(fixes.values())
    if not fixes or any(fix.state == "gone" for fix in followers):
        return False
    stands = [table.stands[key].put(Place(fix.x, fix.y, fix.facing)) for key, fix in fixes.items()]
    return sum(fix.by_edges for fix in followers) >= _EDGED * len(followers) and not any(
        other.id not in fixes and overlap(stand, other)
        for stand in stands
        for other in table.near(stand.footprint)
    )


def recognised(
    layouts: Sequence[Layout], tagged: Mapping[str, Fix], fitted: Fitted, table: Table
) -> Layout | None:
    """The one of these that the picture confirms, once it has been asked about all of them."""
    if not all(evidence_of(layout, tagged) in fitted for layout in layouts):
        return None
    found = [layout for layout in layouts if is_confirmed(layout, tagged, fitted, table)]
    covered = [fitted[evidence_of(layout, tagged)].values() for layout in found]
    # Two layouts may differ only in which stand is which.
    same = all(
        any(abs(fix.x - other.x) + abs(fix.y - other.y) < 0.3 for other in covered[0])
        for fixes in covered[1:]
        for fix in fixes
    )
    return found[0] if found and same else None
