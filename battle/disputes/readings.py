"""Measures each kind of question, and picks the lines and insets that show it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import shapely

from battle.disputes.verdict import CameraReading, Inset
from rules.marks import rings
from rules.table.accuracy import BOUND, bearing_error, move_error, range_error
from rules.table.obstacles import SightRules
from rules.table.pieces import ErrorParts, Place, Point, Stand, Terrain, middle
from rules.table.ranges import bearing, heading, nearest, tape
from rules.table.sight import best_sight
from rules.table.sight_margin import in_the_way, sight_margin
from rules.table.table import Table
from rules.table.zones import ASPECTS, Aspect, Zone, zone_error, zoning
from rules.terms import Flanks
from rules.words import inches, listed

UnitNames = Mapping[str, str]  # of units, by id

_BY_EYE = 20  # thousandths of an inch: the standard deviation of an edge that is set under the magnifier


def of_range(table: Table, these: Sequence[Stand], those: Sequence[Stand], names: UnitNames) -> CameraReading:
    distance, a, b = nearest(table, these, those)
    start, end = tape(a, b)
    way = heading(start, end) if distance > 0.001 else heading(a.at.point, b.at.point)
    insets = [_inset(table, a, start, names, way, first=True), _inset(table, b, end, names, way + 180)]
    loose = [_looseness(table, a, b), _looseness(table, b, a)]
    return CameraReading(
        value=distance,
        error=range_error(a, b),
        line=[start, end],
        insets=[inset.model_copy(update={"loose": part}) for inset, part in zip(insets, loose, strict=True)],
    )


def _looseness(table: Table, stand: Stand, other: Stand) -> float:
    """How much of a range's error comes of not knowing how a labelled unit's stand is lined up."""
    parts = stand.at.parts
    if not (parts and any(each.at.inferred for each in table.of(stand.unit))):
        return 0.0
    by_eye = ErrorParts(parts.calibration, (_BY_EYE, 0, _BY_EYE), parts.shared)
    # Against a stand placed by hand, a range has the place's whole error.
    own = BOUND * math.hypot(*parts.own) / 1000
    error = math.sqrt(max(stand.at.error**2 - own**2, 0) + (BOUND * math.hypot(*by_eye.own) / 1000) ** 2)
    seen = stand.put(replace(stand.at, error=error, facing_error=0.0, parts=by_eye))
    return math.sqrt(max(range_error(stand, other) ** 2 - range_error(seen, other) ** 2, 0))


def of_move(table: Table, start: Stand, path: Sequence[Point], names: UnitNames) -> CameraReading:
    """The path of a stand's centre. The inset is of the edge that leads, as the centre can't be seen."""
    end = table.stands[start.id]
    way = heading(path[-2], path[-1])
    ahead = shapely.LineString([end.at.point, Place(*end.at.point, way).offset(0, sum(end.size))])
    x, y = shapely.get_coordinates(ahead.intersection(end.footprint.boundary))[0].tolist()
    (was,) = rings(start.footprint)
    return CameraReading(
        value=sum(math.dist(*step) for step in pairwise(path)),
        error=move_error(start.at, end.at),
        line=list(path),
        guides=[[*was, was[0]]],
        insets=[_inset(table, end, (x, y), names, way + 180)],
        notes=["Measured from centre to centre, for the stand that used most of the move."],
    )


def of_arc(
    table: Table, these: Sequence[Stand], those: Sequence[Stand], each_side: float, names: UnitNames
) -> CameraReading:
    """The least turn from any stand's facing, at the middle of its front, to any part of the target."""
    turn, far, point, a, b = min(
        ((*_least_turn(a, b), a, b) for a in these for b in those), key=lambda found: found[:2]
    )
    edges = [Place(*a.front, a.at.facing + way * each_side).offset(0, far + 1.5) for way in (-1, 1)]
    return CameraReading(
        value=turn,
        error=bearing_error(a, b, max(far, 1.0)),
        line=[a.front, point],
        guides=[[edges[0], a.front, edges[1]]],
        insets=[_inset(table, a, a.front, names, first=True), _inset(table, b, point, names)],
        each_side=each_side,
        notes=["The angle is the least turn from straight ahead to any part of the target."],
    )


def _least_turn(firer: Stand, target: Stand) -> tuple[float, float, Point]:
    muzzle = Place(*firer.front, firer.at.facing)
    ahead = shapely.LineString([muzzle.point, muzzle.offset(0, 2000)]).intersection(target.footprint)
    corners = shapely.get_coordinates(target.footprint if ahead.is_empty else ahead).tolist()
    return min(
        (
            round(abs(bearing(muzzle, (x, y))), 6) if ahead.is_empty else 0.0,
            math.dist(muzzle.point, (x, y)),
            (x, y),
        )
        for x, y in corners
    )


def of_zone(
    table: Table,
    these: Sequence[Stand],
    those: Sequence[Stand],
    flanks: Flanks,
    aspect: Aspect,
    names: UnitNames,
) -> CameraReading:
    point, target = flanks.point, names.get(those[0].unit, those[0].unit)
    if not flanks.box:
        line = list(tape(*nearest(table, these, those)[1:]))
        yes, note = aspect == "front", f"As {target} stood, every side was front."
        return CameraReading(
            value=0, error=0, line=line, yes=yes, plain=True, zones=("front", "front"), notes=[note]
        )
    found = zoning(flanks.box, point)
    boundary, margin = found.deciding(aspect)
    yes = ASPECTS[found.zone()] == aspect
    end: Zone = "front" if boundary is found.front else "rear"
    inside, outside = (found.side, end) if aspect == "flank" else (end, found.side)
    along = max(boundary.start.relative(point)[1], 0.0)
    foot = boundary.start.offset(0, along)
    opposite = zoning(flanks.box, found.across)
    corner = min(flanks.box, key=lambda stand: stand.footprint.distance(shapely.Point(boundary.start.point)))
    own = min(these, key=lambda stand: math.dist(stand.at.point, point))
    part = "centre" if point == middle(these).point else "middle of the front"
    return CameraReading(
        value=margin,
        error=zone_error(these, point, flanks.box),
        line=[point, foot],
        guides=[
            [each.start.point, each.start.offset(0, along + 2 if each is boundary else 3)]
            for each in (found.front, found.rear, opposite.front, opposite.rear)
        ],
        insets=[
            _inset(table, own, point, names, first=True),
            _inset(table, corner, boundary.start.point, names),
        ],
        yes=yes,
        zones=(inside, outside if yes else found.zone()),
        notes=[f"It goes by the {part} of {names.get(own.unit, own.unit)}."] if own.id else [],
    )


def of_sight(
    table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules, names: UnitNames
) -> CameraReading:
    found = sight_margin(table, these, those, rules)
    insets, notes, what = [], [], _name(found.by, names) if found.by else ""
    if found.corner:
        at = shapely.Point(found.corner)
        shapes = (
            [found.by.shape]
            if isinstance(found.by, Terrain)
            else [s.footprint for s in table.of(found.by or "")]
        )
        outlines = [ring for shape in shapes for ring in rings(shape)]
        outline = min(outlines, key=lambda ring: shapely.LinearRing(ring).distance(at), default=[])
        insets = [Inset(name=what or "the corner", point=found.corner, outline=outline)]
    else:
        for first, stands, point in ((True, these, found.line[0]), (False, those, found.line[1])):
            stand = min(stands, key=lambda stand: stand.footprint.distance(shapely.Point(point)))
            insets.append(_inset(table, stand, point, names, first=first))
    if found.cause == "corner" and what:
        notes = [f"The corner of {what} decides."]
    elif found.cause == "standing" and what:
        notes = [f"It turns on whether an end stands in or on {what}."]
    elif found.cause == "woods":
        notes = [_through_woods(round(rules.woods_limit, 2) - round(found.margin, 2), rules)]
    elif found.cause == "range":
        notes = ["It turns on how far anyone can see."]
    elif found.cause == "plain":
        notes = _why_plain(table, these, those, rules, names)
    return CameraReading(
        value=found.margin,
        error=found.error,
        line=list(found.line),
        insets=insets,
        yes=found.clear,
        plain=found.cause == "plain",
        notes=notes,
    )


def _why_plain(
    table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules, names: UnitNames
) -> list[str]:
    seen = best_sight(table, these, those, rules)
    if seen.line is None:
        blockers = dict.fromkeys(_name(each, names) for each in in_the_way(table, these, those, rules))
        return [f"Every line is blocked, and the shortest by {listed(blockers)}."] if blockers else []
    if seen.fogged:
        return ["It is further than anyone can see."]
    return [_through_woods(seen.woods, rules)] if seen.woods else []


def _through_woods(depth: float, rules: SightRules) -> str:
    limit = inches(round(rules.woods_limit, 2))
    rule = f"Such a line may be {limit} long" if rules.whole_line else f"The limit is {limit}"
    return f"The best line crosses {inches(depth, 2)} of woods. {rule}."


def _name(thing: Terrain | str, names: UnitNames) -> str:
    return thing.name or f"the {thing.kind}" if isinstance(thing, Terrain) else names.get(thing, thing)


def _inset(
    table: Table,
    stand: Stand,
    point: Point,
    names: UnitNames,
    inward: float | None = None,
    *,
    first: bool = False,
) -> Inset:
    """`inward` is a heading. The outline is the whole base's, even if only a part of it is measured from."""
    base = table.stands.get(stand.id)
    return Inset(
        name=names.get(stand.unit, stand.unit) if base else "the point",
        point=point,
        outline=rings(base.footprint)[0] if base else [],
        inward=None if inward is None else Place(0, 0, inward).offset(0, 1),
        first=first,
    )
