"""Concealed units. Their trays are out of play, and their places are known to their own side alone."""

import math
from collections.abc import Sequence

import shapely

from rules import marks
from rules.ask import Ask
from rules.boxer.forces import other
from rules.boxer.ground import pieces, sight_rules
from rules.boxer.positions import forwards
from rules.boxer.state import Game, Leader, Troops
from rules.kit import orders
from rules.kit.units import apart
from rules.prompts import Check
from rules.table.footprints import Paths, has_room, on_table
from rules.table.moves import carried, formed, places_of, put, shifted
from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading
from rules.table.sight import best_sight


def hidden_trays(state: Game, unit: Troops) -> list[Stand]:
    return [state.table.stands[key].put(place) for key, place in (unit.hiding or {}).items()]


def uncovered(state: Game, unit: Troops) -> Game:
    """The game as if a hidden unit's trays were down, for working out what it could do."""
    return state.on(state.table.with_places(unit.hiding)) if unit.hiding else state


def finding_range(state: Game, piece: Troops | Leader) -> float:
    chart = state.charts.concealment
    return chart.found_by_scouts if isinstance(piece, Troops) and piece.scouting_for else chart.found_within


def found_by(
    state: Game, piece: Troops | Leader, stands: Sequence[Stand], spare: float = 0.0
) -> list[Troops]:
    """The hidden enemies that these stands of a unit are near enough to find."""
    reach = finding_range(state, piece) + spare
    enemies = state.concealed(other(piece.side))
    return [unit for unit in enemies if apart(state.table, stands, hidden_trays(state, unit), reach) <= reach]


def may_find(state: Game, stands: Sequence[Stand], paths: Paths) -> bool:
    """Whether a move passes near anywhere that a hidden enemy might be, wherever he really is."""
    piece = state.troops.get(stands[0].unit) or state.leaders[stands[0].unit]
    if not state.concealed(other(piece.side)):
        return False
    ways = shapely.MultiLineString([list(paths[stand.id]) for stand in stands])
    # Ranges run between edges, and a hidden tray needs only its centre in cover.
    reach = finding_range(state, piece) + max(math.hypot(*tray.size) for tray in state.table.stands.values())
    screens = pieces(state, lambda ground: ground.hides or ground.high or ground.sight == "solid")
    return any(ways.dwithin(terrain.shape, reach) for terrain, _ in screens)


def discover(state: Game, ask: Ask) -> None:
    """Reveal every hidden unit that has an enemy close by."""
    everyone: list[Troops | Leader] = [*state.troops.values(), *state.leaders.values()]
    for piece in everyone:
        for unit in found_by(state, piece, state.trays(piece)):
            reveal(state, ask, unit, f"{piece.name} found {unit.name} in hiding.")


def reveal(state: Game, ask: Ask, unit: Troops, text: str) -> None:
    trays = hidden_trays(state, unit) or _paraded(state, unit)
    # Friends may have walked onto its place, since nothing stood there.
    steps = (shifted(trays, turn, far) for far in range(13) for turn in range(0, 360, 90))
    places = next((each for each in steps if has_room(state.table, put(trays, each))), shifted(trays, 0, 0))
    unit.hiding = None
    spot = marks.spot("note", middle(trays).point, unit.name)
    used = [state.charts.concealment]
    ask.say(
        text, "order", rule="B-HIDE-1", charts=used, units=[unit.id], marks=[spot], weight=2, reveals=True
    )
    state.table = state.table.with_places(places)
    orders.send(
        ask, f"Put {unit.name} on the table, as shown.", unit.side, state.trays(unit), places, rule="B-HIDE-1"
    )


def choose_hiding_place(state: Game, ask: Ask, unit: Troops) -> None:
    """A unit that the set-up put in cover may hide anywhere in that same cover."""
    trays = hidden_trays(state, unit) or _paraded(state, unit)
    start = middle(trays)
    covers = [piece for piece, _ in pieces(state, lambda ground: ground.hides)]
    given = [piece for piece in covers if unit.hiding and all(piece.holds(tray) for tray in trays)]
    zone = shapely.union_all([piece.shape for piece in given or covers])
    crests = SightRules(
        1e9, (), sight_rules(state).solid, see_through=frozenset([*state.troops, *state.leaders])
    )
    watchers = [tray for enemy in state.seen(other(unit.side)) for tray in state.trays(enemy)]

    def concealed(stands: Sequence[Stand]) -> bool:
        exposed = [stand for stand in stands if not zone.intersects(shapely.Point(stand.at.point))]
        return not exposed or not (given or best_sight(state.table, watchers, exposed, crests).clear)

    def posed(centre: Point, facing: float) -> list[Stand]:
        return put(trays, carried(trays, Place(*centre, facing)))

    def fits(centre: Point, facings: Sequence[float]) -> Check:
        poses = (posed(centre, facing) for facing in facings)
        if centre == start.point and start.facing in facings:
            return Check(ok=True, text="It stays where it is.")
        if found := next((pose for pose in poses if on_table(state.table, pose) and concealed(pose)), None):
            return Check(ok=True, text="Every tray is out of sight.", marks=[outline(found, unit.name)])
        where = "the shaded cover" if given else "woods, crops or a building, or behind a crest"
        return Check(ok=False, text=f"Every tray must be in {where}.")

    facings = [start.facing, *range(0, 360, 15)]
    drawn = [marks.area("zone", zone)]
    text = f"Tap the middle of the place where you hide {unit.name}."
    centre = ask.point(
        text, unit.side, start.point, lambda p: fits(p, facings), rule="B-HIDE-1", secret=True, marks=drawn
    )
    usual = next((facing for facing in facings if fits(centre, [facing]).ok), start.facing)
    ahead = Place(*centre, usual).offset(0, 4)

    def facing_to(point: Point) -> float:
        return usual if point == ahead else heading(centre, point)

    drawn.append(outline(posed(centre, usual), unit.name))
    text = "Tap a point for them to face."
    point = ask.point(
        text,
        unit.side,
        ahead,
        lambda p: fits(centre, [facing_to(p)]),
        rule="B-HIDE-1",
        secret=True,
        marks=drawn,
    )
    pose = posed(centre, facing_to(point))
    unit.hiding = places_of(pose)
    text = f"{unit.name} went into hiding."
    ask.say(
        text, "order", rule="B-HIDE-1", units=[unit.id], marks=[outline(pose, unit.name)], only=[unit.side]
    )


def outline(trays: Sequence[Stand], name: str) -> marks.Mark:
    return marks.area(
        "secret", shapely.union_all([tray.footprint.buffer(0.01, quad_segs=1) for tray in trays]), name
    )


def _paraded(state: Game, unit: Troops) -> list[Stand]:
    """A unit with no place yet, in Line in the largest cover or else at its own edge."""
    trays = state.table.all_of(unit.id)[: None if unit.gun else state.trays_due(unit)]
    facing, (width, depth) = forwards(state, unit.side), state.table.size
    point = Place(width / 2, depth / 2, facing).offset(0, 2 - (width if facing % 180 else depth) / 2)
    if covers := [piece.shape for piece, _ in pieces(state, lambda ground: ground.hides)]:
        inside = max(covers, key=lambda shape: shape.area).representative_point()
        point = inside.x, inside.y
    return put(trays, formed(trays, Place(*point, facing), len(trays)))
