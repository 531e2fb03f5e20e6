"""Moves that the rules dictate, and what follows any move: leaders tag along and hidden enemies are found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import shapely

from rules.ask import Ask
from rules.boxer import losses
from rules.boxer.command import attached_leaders
from rules.boxer.hiding import found_by, reveal
from rules.boxer.move_rates import disorders, full_move, lane
from rules.boxer.positions import forwards
from rules.boxer.state import Game, Leader, Troops
from rules.charts import Chart
from rules.kit import orders
from rules.kit.forced import FallBack, fall_back
from rules.kit.formations import escorted
from rules.table.footprints import (
    GRAZE,
    STILL,
    Paths,
    has_room,
    moved,
    on_table,
    units_under,
)
from rules.table.moves import (
    SHORTEST,
    STRIDE,
    Places,
    carried,
    first_share,
    places_of,
    put,
    shifted,
    straight_paths,
)
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import turn_between
from rules.words import inches


def escorts(state: Game, piece: Troops | Leader) -> list[Stand]:
    """The stands of the leaders who travel with a unit."""
    leaders = attached_leaders(state, piece) if isinstance(piece, Troops) else []
    return [stand for leader in leaders for stand in state.trays(leader)]


def about_faced(unit: Troops, trays: Sequence[Stand]) -> Places:
    """Each tray turns where it stands, unless that would leave the wrong rank in front."""
    if unit.formation in ("supported", "dismounted"):
        centre = middle(trays)
        return carried(trays, Place(*centre.point, centre.facing + 180))
    return {tray.id: Place(*tray.at.point, (tray.at.facing + 180) % 360) for tray in trays}


def turned_to(unit: Troops, trays: Sequence[Stand], facing: float) -> list[Stand]:
    if unit.formation == "square":
        return list(trays)
    if abs(turn_between(middle(trays).facing, facing)) > 90:
        trays = put(trays, about_faced(unit, trays))
    return put(trays, carried(trays, Place(*middle(trays).point, facing)))


def send(state: Game, ask: Ask, unit: Troops, places: Places, order: str, rule: str) -> list[Stand]:
    """Have a unit put in a given place with its leaders. Gives its trays as they stood before."""
    trays, leaders = state.trays(unit), escorts(state, unit)
    everyone = escorted(trays, leaders, places)
    if moved(trays, put(trays, places)):
        orders.send(ask, order, unit.side, [*trays, *leaders], everyone, rule=rule)
    return list(trays)


def halted(
    state: Game, ask: Ask, piece: Troops | Leader, before: Sequence[Stand], paths: Paths | None = None
) -> bool:
    """After a move: if it came near a hidden enemy, take the unit back to that spot and reveal them."""
    after = state.trays(piece)
    paths = paths or straight_paths(before, after)
    tracks = [shapely.linestrings(paths[tray.id]) for tray in before]
    length = max((track.length for track in tracks), default=0.0)
    if not found_by(state, piece, after, 2 * length):
        return False

    def pose(share: float) -> list[Stand]:
        """The trays in their final order, part of the way along."""
        points = shapely.get_coordinates([track.interpolate(share * track.length) for track in tracks])
        x, y = points.mean(axis=0).tolist()
        return put(after, carried(after, Place(x, y, middle(after).facing)))

    share = first_share(length, lambda share: bool(found_by(state, piece, pose(share))))
    if share is None:
        return False
    enemies = found_by(state, piece, pose(share))
    if short := (1 - share) * length > STRIDE:
        ask.say(
            f"{piece.name} had to stop short.", rule="B-HIDE-1", units=[piece.id], reveals=True, minor=True
        )
        poses = (pose(share - n * STRIDE / length) for n in range(int(share * length / STRIDE) + 1))
        own = [piece.id, *state.leaders]
        stop = next((each for each in poses if has_room(state.table, each, own)), before)
        leaders, order = escorts(state, piece), f"Hidden enemy! Move {piece.name} back to the place shown."
        places = escorted(after, leaders, places_of(stop))
        orders.send(ask, order, piece.side, [*after, *leaders], places, rule="B-HIDE-1")
    for enemy in enemies:
        reveal(state, ask, enemy, f"{piece.name} came upon {enemy.name} in hiding, and halted.")
    return short


def report(
    state: Game,
    ask: Ask,
    piece: Troops | Leader,
    before: Sequence[Stand],
    did: str,
    rule: str,
    *,
    paths: Paths | None = None,
    error: float = 0.0,
    charts: Sequence[Chart] = (),
) -> None:
    """Log a move, such as "advanced", with its distance, and give the marker that bad ground earns."""
    after = state.trays(piece)
    distance = max(math.dist(a.at.point, b.at.point) for a, b in zip(before, after, strict=True))
    text = f"{piece.name} {did} {inches(distance, 1)}."
    paths = paths or straight_paths(before, after)
    if isinstance(piece, Troops) and not piece.gun and disorders(state, piece, paths, error):
        losses.disorder(state, piece)
        text += " The ground cost a Disordered marker."
    ask.say(text, "move", rule=rule, charts=charts, units=[piece.id], marks=orders.trail(before, after))


def advance(
    state: Game,
    ask: Ask,
    unit: Troops,
    heading: float,
    distance: float,
    rule: str,
    did: str = "advanced",
    *,
    closing: bool = False,
) -> None:
    """Go straight forward without making contact, stopping short of friends, barred ground and the edge."""
    trays = state.trays(unit)
    distance = lane(state, unit, friends=True, closing=closing).run(trays, heading, distance)
    if distance <= STILL:
        ask.say(f"{unit.name} had no room to advance.", "move", rule=rule, units=[unit.id])
        return
    order = f"Move {unit.name} {inches(distance, 1)} forward, as shown."
    before = send(state, ask, unit, shifted(trays, heading, distance), order, rule)
    halted(state, ask, unit, before)
    report(state, ask, unit, before, did, rule)


@dataclass(frozen=True)
class Rebuff:
    """How far a unit must go back: in inches, or in full moves."""

    headings: Sequence[float]  # the first that is open is taken; with none, it makes for its own edge
    inches: float = 0.0
    moves: float = 0.0
    facing_away: bool = False


def plan_retreat(state: Game, unit: Troops, rebuff: Rebuff) -> FallBack:
    trays = state.trays(unit)
    mover = unit.model_copy(update={"prone": False, "limbered": unit.gun})
    distance = rebuff.inches or rebuff.moves * full_move(state, mover)
    way, own = replace(lane(state, mover), open_edge=True), state.leaders

    def fits(after: Sequence[Stand]) -> bool:
        return not units_under(state.table, after, own, GRAZE)

    plans = []
    for heading in rebuff.headings or [(forwards(state, unit.side) + 180) % 360]:
        turned = turned_to(unit, trays, heading if rebuff.facing_away else (heading + 180) % 360)
        plans.append(fall_back(way, trays, heading, distance, further=math.inf, turned=turned, fits=fits))
    return min(plans, key=lambda plan: plan.blocked)


def retreat(state: Game, ask: Ask, unit: Troops, rebuff: Rebuff) -> None:
    losses.break_off(state, unit)
    if unit.fate or not state.trays(unit):
        return
    if unit.gun and not unit.limber:
        losses.remove(state, ask, unit, "abandoned", "B-MOVE-5")
        return
    plan = plan_retreat(state, unit, rebuff)
    unit.prone, unit.limbered = False, unit.gun
    if not on_table(state.table, put(state.trays(unit), plan.places)):
        for leader in attached_leaders(state, unit):
            ask.say(
                f"{leader.name} was carried off in the flight.", "loss", rule="B-LEAD-3", units=[leader.id]
            )
            losses.lose_leader(state, ask, leader, "driven off the table")
        losses.remove(state, ask, unit, "driven off the table", "B-MOVE-5")
        return
    facing = (
        "" if unit.formation == "square" else ", facing away" if rebuff.facing_away else ", facing the enemy"
    )
    way = (
        f"Move {unit.name} back {inches(plan.distance, 1)}"
        if plan.distance
        else f"Leave {unit.name} in place"
    )
    order = f"{'Limber up. ' if unit.gun else ''}{way}{facing}, as shown."
    before = send(state, ask, unit, plan.places, order, "B-MOVE-5")
    stopped = halted(state, ask, unit, before)
    after = state.trays(unit)
    gone = math.dist(middle(before).point, middle(after).point)
    did = f"fell back {inches(gone, 1)}" if gone >= SHORTEST else "had no room to fall back"
    text = f"{unit.name} {did}{facing}."
    if plan.blocked and not stopped:
        losses.lose_stands(state, unit, 1)
        text += " The way was blocked, which cost one more stand."
    used = [state.charts.movement] if rebuff.moves else []
    ask.say(
        text,
        "move",
        rule="B-MOVE-5",
        charts=used,
        units=[unit.id],
        marks=orders.trail(before, after),
        weight=1,
    )
    losses.clear_away(state, ask, unit)
