"""Picks a unit's move. Many spots are scored roughly, and only the best few are put to the rules."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from battle.computer.ground import Ground, Scores
from battle.computer.outlook import Outlook
from rules.kit.actions import holding
from rules.kit.charges import ChargeMove
from rules.kit.movement import Move
from rules.kit.units import apart
from rules.table.footprints import moved
from rules.table.moves import Places, along, carried, kept_on_table, put
from rules.table.pieces import Place, Point, middle
from rules.table.ranges import heading, turn_between

DIRECTIONS = 10
MOST_TRIED, MOST_KEPT = 6, 2  # spots that are put to the rules, and legal ones that are scored again
WORTHWHILE = 0.3  # the least points for which anyone is asked to move stands
SETTLED = 0.2  # a shot that is better by only this share is not worth moving for
SLIGHT = 12.0  # degrees that are not worth a wheel
SHORT_STEP = 1.5  # inches within which a unit doesn't turn to face the way that it goes


@dataclass(frozen=True)
class Plan:
    places: Places
    points: float  # gained over staying
    purpose: str  # follows "will"


def best_move(outlook: Outlook, move: Move, shot_here: float | None, whims: random.Random) -> Plan | None:
    """None if it is as well off where it is. The unit keeps its formation."""
    ground = Ground(outlook, move.stands[0].unit, move.going)
    spots = _free(ground, move, [ground.here.point, *_spots(ground, move, whims)])
    rough = ground.score(np.array([ground.here.point, *spots]), None, shot_here)
    gains = (rough.total[1:] - rough.total[0]) * [whims.gauss(1, outlook.temperament.whim) for _ in spots]
    legal: list[Places] = []
    for n in np.argsort(-gains, kind="stable")[:MOST_TRIED]:
        if gains[n] > WORTHWHILE and len(legal) < MOST_KEPT:
            tries = _tries(ground, move, spots[n], _facing(ground, rough, n + 1, spots[n]))
            legal += filter(None, [next(filter(move.allows, tries), None)])
    plans = [best_of(ground, legal, shot_here), _charge(outlook, move)]
    return max((p for p in plans if p and p.points > WORTHWHILE), key=lambda p: p.points, default=None)


def best_of(ground: Ground, choices: Sequence[Places], shot_here: float | None = None) -> Plan | None:
    """Among places that are known to be legal."""
    if not choices:
        return None
    stands = ground.outlook.table.of(ground.unit)
    ends = [ground.here, *(middle(put(stands, places)) for places in choices)]
    scores = ground.score(np.array([e.point for e in ends]), np.array([e.facing for e in ends]), shot_here)
    n = int(scores.total[1:].argmax()) + 1
    slight = np.clip(scores.fire[n] - scores.fire[0], 0, SETTLED * max(scores.fire[0], 0))
    gain = scores.total[n] - scores.total[0] - slight
    return Plan(choices[n - 1], gain, _purpose(ground, scores, n, ends[n]))


def _spots(ground: Ground, move: Move, whims: random.Random) -> Iterator[Point]:
    """Along the way to its goal, all round, in cover, and just within range of the nearest enemies."""
    outlook, here, going, start = ground.outlook, ground.here, move.going, ground.here.point

    def towards(direction: float, most: float = math.inf) -> Point:
        return Place(*start, direction).offset(0, min(going.ahead(start, direction, move.allowance), most))

    if len(ground.way) > 1 and (way := shapely.LineString(ground.way)).length:
        onward = heading(start, ground.way[1])
        yield from (towards(onward + turn) for turn in (0, -18, 18))
        yield towards(onward, way.length + 1.5)
        far = min(move.furthest if len(ground.way) > 2 else math.dist(start, towards(onward)), way.length)
        yield from (along(way, far * share).point for share in (1, 0.8, 0.6, 0.4, 0.2))
    if not ground.enemies:
        return
    first = whims.uniform(0, 360)
    for number in range(DIRECTIONS):
        x, y = towards(first + number * 360 / DIRECTIONS)
        yield from ((x, y), ((x + here.x) / 2, (y + here.y) / 2))
    for cover in shapely.get_parts(outlook.hints.cover):
        if 0 < (gap := cover.distance(shapely.Point(start))) < move.furthest:
            yield towards(
                heading(start, shapely.shortest_line(cover, shapely.Point(start)).coords[0]), gap + 1
            )
    lines = [shapely.shortest_line(outlook.body(enemy), shapely.Point(start)) for enemy in ground.enemies]
    for line in sorted(lines, key=lambda line: line.length)[:3]:
        for reach, _ in ground.profile.fire[:2]:
            if 0 < (gap := line.length - ground.depth - max(reach - 0.5, reach / 2)) < move.furthest:
                yield towards(heading(start, along(line, 0).point), gap)


def _free(ground: Ground, move: Move, spots: list[Point]) -> list[Point]:
    """Those that are on the table and on nobody else."""
    table, own = move.table, {ground.unit, *move.escorts}
    near = table.tree.query(shapely.points(spots), "dwithin", distance=0.9 * ground.depth)
    taken = {spot for spot, stand in near.T.tolist() if table.placed[stand].unit not in own}
    return list(dict.fromkeys(spot for n, spot in enumerate(spots) if n not in taken and table.holds(spot)))


def _facing(ground: Ground, scores: Scores, n: int, spot: Point) -> float:
    """The enemy, if he is near and facing matters. Otherwise the way that it goes."""
    here, profile = ground.here, ground.profile
    facing = heading(here.point, spot) if math.dist(here.point, spot) > SHORT_STEP else here.facing
    if scores.threatened[n] and (profile.arc < 360 or not profile.goal):
        at_him = heading(spot, ground.outlook.place(ground.enemies[scores.target[n]]).point)
        facing = facing if _rides_backwards(ground, Place(*spot, at_him)) else at_him
    return facing if abs(turn_between(here.facing, facing)) > min(SLIGHT, profile.arc / 4) else here.facing


def _rides_backwards(ground: Ground, end: Place) -> bool:
    start = ground.here.point
    return (
        ground.profile.rides
        and math.dist(start, end.point) > SHORT_STEP
        and abs(turn_between(end.facing, heading(start, end.point))) > 90
    )


def _tries(ground: Ground, move: Move, spot: Point, facing: float) -> Iterator[Places]:
    """The unit at a spot, then short of it to pay for its wheel, then with less of a wheel."""
    here, stands = ground.here, move.stands
    turn = turn_between(here.facing, facing)
    shares = (1, 0.94, 0.85, 0.7, 0.5) if spot != here.point else (1,)
    ways = [(stands, here.facing + wheel) for wheel in dict.fromkeys([turn, min(max(turn, -40), 40), 0])]
    if _rides_backwards(ground, Place(*spot, here.facing)):
        # A line that is too long to wheel right round turns about a stand at a time.
        about = put(stands, {each.id: Place(*each.at.point, each.at.facing + 180) for each in stands})
        ways += [(about, facing), (about, here.facing + 180)]
    for body, faces in ways:
        for share in shares:
            x, y = (old + (new - old) * share for old, new in zip(here.point, spot, strict=True))
            places = carried(body, end := Place(x, y, faces % 360))
            if not _rides_backwards(ground, end) and all(
                math.dist(stand.at.point, places[stand.id].point) <= move.furthest + 1e-6 for stand in stands
            ):
                places = kept_on_table(move.table, stands, places)
                if moved(stands, put(stands, places)):
                    yield places


def _charge(outlook: Outlook, move: Move) -> Plan | None:
    """Where an ordinary move into contact is an attack."""
    unit, contact = move.stands[0].unit, outlook.hints.contact
    if contact is None or not outlook.profile(unit).charge:
        return None
    points = {
        enemy: outlook.charge_points(unit, enemy)
        for enemy in outlook.enemies(unit)
        if apart(move.table, move.stands, move.table.of(enemy), move.furthest) <= move.furthest
    }
    for enemy in sorted(filter(points.get, points), key=lambda enemy: -points[enemy])[:2]:
        if places := ChargeMove(move, move.table.of(enemy), contact).way_in():
            return Plan(places, points[enemy], charging(outlook, unit, enemy))
    return None


def charging(outlook: Outlook, unit: str, enemy: str) -> str:
    odds = outlook.odds(unit, enemy)
    whys = {
        "the odds are overwhelming": odds > 0.85,
        "the odds are good": odds > 0.6,
        "that ground must be taken": outlook.holds_goal(enemy, unit),
        "it is an even fight": odds > 0.45,
    }
    why = next(iter(holding(whys)), "it is worth the risk")
    return f"charge {outlook.cards[enemy].name}: {why}"


def _purpose(ground: Ground, scores: Scores, n: int, end: Place) -> str:
    """Whatever gained it the most."""
    outlook, here = ground.outlook, ground.here
    fire, safety, progress = (part[n] - part[0] for part in (scores.fire, scores.safety, scores.progress))
    if ground.goal and progress >= max(fire, safety):
        return ground.goal.purpose
    if not ground.enemies:
        return "move on"
    enemy = ground.enemies[scores.target[n]]
    name, theirs = outlook.cards[enemy].name, outlook.place(enemy)
    if math.dist(here.point, end.point) < SHORT_STEP:
        return f"turn on {name}"
    if fire >= safety:
        flanks = (
            outlook.hints.on_the_flank > 1
            and abs(turn_between(theirs.facing, heading(theirs.point, end.point))) > 60
        )
        return (
            f"work round the flank of {name}"
            if flanks
            else f"get a better shot at {name}"
            if scores.fire[0] > 0
            else f"move to attack {name}"
        )
    name = outlook.cards[ground.enemies[scores.worst]].name
    if ground.profile.beaten:
        return "withdraw: too few are left to fight"
    return (
        f"take cover from {name}"
        if outlook.hints.cover.intersects(shapely.Point(end.point))
        else f"keep clear of {name}"
    )
