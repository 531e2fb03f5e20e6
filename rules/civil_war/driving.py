"""Moving the train along its track and the boat along the river."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from rules.ask import Ask
from rules.civil_war import arrivals, ground
from rules.civil_war.damage import move_dice
from rules.civil_war.state import Force, Vehicle, War
from rules.kit import orders, proposals
from rules.kit.movement import Measured, Move
from rules.table.centre_line import centre_line
from rules.table.course import Course
from rules.table.footprints import STILL
from rules.table.moves import Places, first_share, part_way, places_of, put
from rules.table.pieces import Point, middle
from rules.table.ranges import gap, within
from rules.table.routes import Going, beside
from rules.words import count, inches


class Track:
    """The railway or river that a unit is on. Off any, it runs straight ahead or back."""

    def __init__(self, state: War, unit: Force) -> None:
        field, self.stands = ground.field(state), state.table.of(unit.id)
        here, size = middle(self.stands), state.table.size
        strips = shapely.get_parts(field.track if unit.type == "train" else field.channel)
        strip = next(
            (part for part in strips if any(part.intersects(s.footprint) for s in self.stands)), None
        )
        if strip is None:
            rails = shapely.LineString([here.offset(0, -sum(size)), here.offset(0, sum(size))])
            strip = rails.buffer(1).intersection(state.table.shape.buffer(13, join_style="mitre"))
        self.course, self.going = Course(centre_line(strip)), Going(size, (beside(size, strip),))

    def to(self, point: Point) -> float:
        """How far along the line a point lies from the unit's middle. Negative is towards the line's start."""
        return self.course.locate(point)[0] - self.course.position(self.stands)

    def limited(self, distance: float) -> float:
        """As much of a move as the line has room for."""
        half = max(stand.size[1] for stand in self.stands) / 2
        starts = [self.course.locate(stand.at.point)[0] for stand in self.stands]
        back, on = half - min(starts), self.course.line.length - half - max(starts)
        return min(max(distance, min(back, 0)), max(on, 0))

    def places(self, distance: float) -> Places:
        return self.course.followed(self.stands, distance)

    def furthest(self, plan: Move, distance: float) -> Places | None:
        """The longest legal part of a move."""
        distance = self.limited(min(max(distance, -plan.allowance), plan.allowance))
        return proposals.furthest(
            lambda far: self.places(math.copysign(far, distance)), abs(distance), plan.allows, STILL
        )


def drive(state: War, ask: Ask, unit: Force, vehicle: Vehicle) -> None:
    unit.ordered, vehicle.withdrawing = True, False
    if vehicle.icebound and not _break_free(state, ask, unit, vehicle):
        return
    rule, track, allowance = _rule(unit), Track(state, unit), _speed(state, ask, unit, vehicle)
    barrier = (
        "The train must keep to its track." if unit.type == "train" else "The boat must keep to the river."
    )
    plan = Move(state.table, track.stands, allowance, track.going, state.names, barrier)
    ahead = track.to(middle(track.stands).offset(0, 1))
    forward = allowance if ahead >= 0 else -allowance
    ideas, bridge = {}, ground.field(state).bridge
    if not bridge.is_empty and abs(to_bridge := track.to((bridge.centroid.x, bridge.centroid.y))) < allowance:
        ideas["To the bridge"] = track.furthest(plan, to_bridge)
    for label, share in (
        ("Full ahead", 1),
        ("Half ahead", 0.5),
        ("Full astern" if unit.type == "gunboat" else "Reverse", -1),
    ):
        ideas[label] = track.furthest(plan, share * forward)
    text = f"Move {unit.name} up to {inches(allowance)}."
    made, _ = orders.order_move(ask, text, unit.player, plan, proposals.or_stay(plan, ideas), rule=rule)
    vehicle.under_way = made.moved
    how = f"moved {inches(made.cost, 1)} of {inches(allowance)}" if made.moved else "stood still"
    ask.say(
        f"{unit.name} {how}.", "move", rule=rule, units=[unit.id], marks=orders.trail(made.before, made.after)
    )
    if unit.type == "gunboat" and made.moved:
        _meet_ice(state, ask, unit, vehicle, made)


def withdraw(state: War, ask: Ask, unit: Force, train: Vehicle) -> None:
    """The full roll to the rear, after a failed morale test."""
    unit.ordered, train.withdrawing = True, False
    track, allowance, rule = Track(state, unit), _speed(state, ask, unit, train), "C-TRN-5"
    rear = ground.home(state, unit.side).centroid
    first, last = shapely.get_point(track.course.line, [0, -1])
    distance = track.limited(-allowance if rear.distance(first) <= rear.distance(last) else allowance)
    train.under_way = abs(distance) > STILL
    if not train.under_way:
        ask.say(f"{unit.name} could go no further to the rear.", "move", rule=rule, units=[unit.id])
        return
    how = f"{inches(abs(distance), 1)} to the rear"
    text = f"Move {unit.name} {how}."
    placement = orders.send(ask, text, unit.player, track.stands, track.places(distance), rule=rule)
    ask.say(
        f"{unit.name} ran {how}.",
        "move",
        rule=rule,
        rulings=[13],
        units=[unit.id],
        marks=orders.trail(track.stands, placement.stands),
        weight=2,
    )


def lineside(state: War, unit: Force) -> BaseGeometry:
    """Where the train's infantry can get off."""
    near = within(state.table.of(unit.id), state.charts.train_fittings.get_off_within)
    return near.intersection(state.table.shape).difference(ground.field(state).water)


def get_off(state: War, ask: Ask, unit: Force, train: Vehicle) -> None:
    chart, cars, rule = state.charts.train_fittings, state.table.of(unit.id), "C-TRN-1"
    infantry = Force(
        id=arrivals.free_id(state, f"{unit.id}-infantry"),
        name="Train infantry",
        side=unit.side,
        type="infantry",
        player=unit.player,
        strength=max(state.charts.train.infantry, train.infantry),
        figures=train.infantry,
        ordered=True,
        moved=True,
    )
    table = state.table.leaning(1)
    arrivals.bring_on(
        state,
        ask,
        f"Put down {count(train.infantry, 'figure')} within {inches(chart.get_off_within)} of the train.",
        infantry,
        lineside(state, unit),
        lambda stand: min(gap(table, stand, car) for car in cars) <= chart.get_off_within,
        middle(cars).point,
        rule,
    )
    train.infantry, unit.ordered = 0, True
    text = f"The infantry got off {unit.name}, which must stay put this turn."
    ask.say(text, "move", rule=rule, rulings=[9], charts=[chart], units=[infantry.id, unit.id], weight=2)


def _rule(unit: Force) -> str:
    return "C-TRN-2" if unit.type == "train" else "C-BOAT-1"


def _speed(state: War, ask: Ask, unit: Force, vehicle: Vehicle) -> float:
    train = unit.type == "train"
    chart = state.charts.train if train else state.charts.boat_crew
    rolled = sum(
        ask.roll(
            f"How far can {unit.name} move?", unit.player, move_dice(state, unit, vehicle), rule=_rule(unit)
        )
    )
    allowance = rolled if vehicle.crew else rolled * chart.speed_without_crew
    text = f"{unit.name} rolled {rolled}" + (
        "." if vehicle.crew else f", which is {inches(allowance)} with no crew."
    )
    charts = [] if vehicle.crew else [chart]
    ask.say(text, rule=_rule(unit), rulings=[10 if train else 14], charts=charts, units=[unit.id], minor=True)
    return allowance


def _break_free(state: War, ask: Ask, unit: Force, boat: Vehicle) -> bool:
    chart, rule = state.charts.boat, "C-BOAT-5"
    boat.icebound = (
        ask.die(f"Roll to free {unit.name}: it takes {chart.freed_on}+.", unit.player, rule=rule)
        < chart.freed_on
    )
    text = f"{unit.name} {'stayed fast in' if boat.icebound else 'broke free of'} the ice."
    ask.say(text, "move", rule=rule, rulings=[18], charts=[chart], units=[unit.id])
    return not boat.icebound


def _meet_ice(state: War, ask: Ask, unit: Force, boat: Vehicle, made: Measured) -> None:
    chart, rule, ice, ends = state.charts.boat, "C-BOAT-5", ground.field(state).ice, made.after

    def at(share: float) -> Places:
        return part_way(made.before, places_of(ends), made.paths, share)

    def on_ice(share: float) -> bool:
        return share > 0 and any(ice.intersects(stand.footprint) for stand in put(ends, at(share)))

    if (share := first_share(made.route.length, on_ice)) is None:
        return
    text = f"{unit.name} met ice, which stops it on {chart.ice_stops_on}+."
    boat.icebound = ask.die(text, unit.player, rule=rule) >= chart.ice_stops_on
    text = f"{unit.name} {'stuck in' if boat.icebound else 'forced a way through'} the ice."
    ask.say(text, "move", rule=rule, rulings=[18], charts=[chart], units=[unit.id], weight=2 * boat.icebound)
    if boat.icebound:
        text = f"Put {unit.name} back where it met the ice."
        placement = orders.send(ask, text, unit.player, ends, at(share), rule=rule)
        boat.under_way = share * made.cost > STILL
        ask.say(
            f"{unit.name} stopped where it met the ice.",
            "move",
            rule=rule,
            units=[unit.id],
            marks=orders.trail(ends, placement.stands),
        )
