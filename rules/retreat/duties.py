"""Moves that a unit must make when its turn comes: a card's order, or joining another unit."""

from collections.abc import Sequence

from rules.ask import Ask
from rules.kit.proposals import STEP, Way, limit, proposed, straight
from rules.retreat import guns, halts, marches, merging
from rules.retreat.distances import apart, sees_enemy
from rules.retreat.move_rates import MoveRate, allowance, move_rate
from rules.retreat.movement import furthest, move_of, onwards, towards
from rules.retreat.road import position, road
from rules.retreat.state import Order, Retreat, Troops
from rules.table.moves import places_of, put
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import nearest
from rules.words import inches

FLANKS = {-1: "left", 1: "right"}


def waits_for_gun(state: Retreat, unit: Troops) -> Troops | None:
    """The gun crew that a unit stands and waits for, because it is still to come up."""
    if not (unit.order and unit.order.kind == "crew"):
        return None
    crew = state.units[unit.order.unit]
    comes = move_rate(state, crew).road and position(state, crew) <= position(state, unit)
    return crew if comes else None


def duty(state: Retreat, unit: Troops) -> str | None:
    """What a unit must do with its activation, as an order. A card's order overrides a halt."""
    order = unit.order
    if order and order.kind != "crew":
        flank = FLANKS.get(order.flank)
        return {
            "scout": "Scout ahead at full rate",
            "recall": f"Follow the courier to the {flank}",
            "noise": f"Look into the noise on the {flank}",
            "bolt": "Bolt up the road at double rate",
            "walk-away": "Walk on up the road",
        }[order.kind]
    target = merging.host(state, unit)
    if target is None or not state.stands(target):
        return None
    held = halts.on(state, unit) or waits_for_gun(state, unit)
    return f"Join {target.name}" if not held or merging.in_reach(state, unit, target) else None


def review(state: Retreat, ask: Ask) -> None:
    """Drop the orders that have lapsed, and merge a unit whose gun crew has come up."""
    for unit in state.active():
        order = unit.order
        if order and order.kind == "crew":
            crew = state.units[order.unit]
            if crew.active and crew.gun and not unit.gun:
                merging.merge_if_near(state, ask, unit)
            else:
                unit.order = None
        elif order and order.kind == "scout" and sees_enemy(state, unit):
            party = [each for each in state.active() if each.order and each.id in (unit.id, order.unit)]
            for each in party:
                each.order = None
            ask.say(
                f"{unit.name} sighted the enemy, and the scouting is over.",
                "order",
                rule="R-CARD-C5",
                units=[each.id for each in party],
            )


def obey(state: Retreat, ask: Ask, unit: Troops) -> None:
    order, text = unit.order, f"{unit.name}: {duty(state, unit)}."
    if order is None or order.kind == "crew":
        _join(state, ask, unit)
        return
    if order.flank and unit.gun:
        guns.leave(state, ask, unit)
    rate = move_rate(state, unit).times(2) if order.kind == "bolt" else allowance(state, unit)
    if order.flank:
        _to_the_flank(state, ask, unit, rate, order, text)
    else:
        _ahead(state, ask, unit, rate, order, text)
    if order.kind in ("noise", "bolt"):
        unit.order = None


def _ahead(state: Retreat, ask: Ask, unit: Troops, rate: MoveRate, order: Order, text: str) -> None:
    move = move_of(state, unit, rate)
    if found := marches.way_out(state, move):
        marches.march_off(state, ask, move, *found, lost=order.kind != "bolt")
        return
    proposals = proposed(onwards(state, move))
    full_rate = marches.at_least(move, proposals, road(state).position, "It must go at full rate.")

    def goal(after: Retreat) -> str | None:
        fault = full_rate(after)
        return None if fault and order.kind == "scout" and sees_enemy(after, unit) else fault

    marches.make(
        state, ask, move, f"{text} Move it {rate}.", proposals, goal=goal, rule=f"R-CARD-{order.card}"
    )


def _to_the_flank(state: Retreat, ask: Ask, unit: Troops, rate: MoveRate, order: Order, text: str) -> None:
    move = move_of(state, unit, rate)
    line, centre = road(state), middle(move.stands)
    outwards = Place(*centre.point, line.place(line.locate(centre.point)[0]).facing + 90 * order.flank)
    ways: list[Way] = [straight(move, outwards.facing + turn) for turn in (0, 30, -30)]
    distance = limit(move, ways[0], rate.off_road)
    if order.kind == "recall":
        for stand in put(move.stands, ways[0](distance)):
            if not state.table.holds(stand.at.point):
                start = state.table.stands[stand.id]
                marches.march_off(
                    state, ask, move, start, move.going.along([start.at.point, stand.at.point]), lost=True
                )
                return
    places = next(filter(None, (furthest(state, move, way, rate.off_road) for way in ways)), None)
    proposals = proposed([(f"To the {FLANKS[order.flank]}", places)])

    def progress(stands: Sequence[Stand]) -> float:
        return outwards.relative(middle(stands).point)[1]

    goal = marches.at_least(
        move, proposals, progress, f"It must go to the {FLANKS[order.flank]} at full rate."
    )
    text = f"{text} Move it {inches(rate.off_road)}, square to the road."
    marches.make(state, ask, move, text, proposals, goal=goal, rule=f"R-CARD-{order.card}")


def _join(state: Retreat, ask: Ask, unit: Troops) -> None:
    target, reach = merging.host(state, unit), state.charts.distances.merge
    assert target is not None
    if not merging.in_reach(state, unit, target) and marches.dares_to_move(state, ask, unit):
        move = move_of(state, unit)
        places = towards(state, move, target, min(reach, STEP))
        if places is None and unit.gun:  # the gun can get no nearer, so its crew go on without it
            guns.leave(state, ask, unit)
            move = move_of(state, unit)
            places = towards(state, move, target, min(reach, STEP))
        proposals = proposed([(f"To {target.name}", places)])
        best = nearest(state.table, put(move.stands, places or places_of(move.stands)), state.stands(target))[
            0
        ]

        def goal(after: Retreat) -> str | None:
            left = apart(after, unit, target)
            if merging.in_reach(after, unit, target) or reach < round(best, 2) >= left - marches.LEEWAY:
                return None
            return f"It is {inches(left, 1)} from {target.name}, and must get as near as it can."

        rate = allowance(state, unit)
        text = f"Move {unit.name} to within {inches(reach)} of {target.name}, or as near as it can: {rate}."
        marches.make(state, ask, move, text, proposals, goal=goal, rule="R-MOR-5")
    merging.merge_if_near(state, ask, unit)
