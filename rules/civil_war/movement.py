"""How troops and officers move: by order, over the ice, and falling back."""

import math
from dataclasses import replace

import shapely

from rules.ask import Ask
from rules.civil_war import ground, losses
from rules.civil_war.deck import is_secret, reveal
from rules.civil_war.state import Card, Force, War
from rules.kit import orders
from rules.kit.movement import Made, March, misplaced, order_together
from rules.table.moves import Places, shifted
from rules.table.pieces import Point, Stand
from rules.table.ranges import heading, nearest
from rules.words import inches

RULE, ICE = "C-MOV-1", "C-CARD-4"
RIVER = "Rivers are crossed only at bridges."
MOST_CHARGES = 3  # proposed at once


def full_rate(state: War, unit: Force) -> float:
    troops = state.charts.troops
    return {
        "infantry": troops.infantry.move,
        "cavalry": troops.cavalry.move if unit.mounted else troops.dismounted_move,
        "machine-gun": troops.machine_gun.move,
        "field-section": troops.field_section.move,
        "officer": troops.officer_move,
    }[unit.type]


def chill(state: War, unit: Force) -> Card | None:
    """The cold card, if it is slowing this unit now."""
    return state.card_on(unit, "cold") if unit.troops and not state.leader(unit) else None


def rate(state: War, unit: Force) -> float:
    if not chill(state, unit):
        return full_rate(state, unit)
    chart = state.charts.cards
    foot = chart.cold_artillery if unit.type == "field-section" else chart.cold_infantry
    return max(full_rate(state, unit) - (chart.cold_cavalry if unit.mounted else foot), 0)


def march(state: War, unit: Force) -> March:
    return March(
        state.table, state.table.of(unit.id), rate(state, unit), ground.water_for(state, unit), RIVER
    )


def move(state: War, ask: Ask, unit: Force) -> None:
    going = march(state, unit)
    _order(state, ask, unit, going, _ideas(state, unit, going))


def change_mounts(state: War, ask: Ask, unit: Force) -> None:
    unit.mounted, unit.ordered, unit.moved = not unit.mounted, True, True
    text = f"{unit.name} {'mounted' if unit.mounted else 'dismounted'}, which took the whole move."
    ask.say(text, "order", rule=RULE, units=[unit.id])


def ice_allowance(state: War, unit: Force) -> float:
    return max(rate(state, unit) - state.charts.cards.ice_cost, 0)


def ice_reasons(state: War, unit: Force, crossing: ground.Crossing) -> list[str]:
    if unit.barred_on and (unit.barred_on == state.turn or not state.options.ice_retry):
        return ["The ice will not bear this section."]
    table = state.table.leaning(1)
    away = min((ground.range_to(table, stand, crossing.shape) for stand in table.of(unit.id)), default=0)
    if away >= ice_allowance(state, unit):
        return [f"The ice bridge is {inches(away, 1)} away, too far to reach and cross."]
    return []


def cross_ice(state: War, ask: Ask, unit: Force, card: Card, crossing: ground.Crossing) -> None:
    if unit.type == "field-section" and not _ice_bears(state, ask, unit, card):
        return
    going = March(state.table, state.table.of(unit.id), ice_allowance(state, unit), crossing.water, RIVER)
    far_bank = max(crossing.banks, key=lambda bank: math.dist(bank, ground.centre(state, unit)))
    _order(state, ask, unit, going, {"Over the ice": going.towards(far_bank)}, card)
    ways = [going.way(stand, state.table.stands[stand.id].at) or [] for stand in going.stands]
    ice = crossing.shape.intersection(ground.field(state).river)
    card.crossed |= any(ice.intersects(shapely.LineString(way)) for way in ways)


def _ice_bears(state: War, ask: Ask, unit: Force, card: Card) -> bool:
    reveal(state, ask, card)
    chart = state.charts.cards
    score = ask.die(f"Will the ice bear the guns of {unit.name}?", unit.player, len(chart.ice_guns), rule=ICE)
    result = chart.ice_guns[score - 1]
    if result == "lost":
        losses.remove(state, ask, unit, f"{unit.name} went through the ice.", ICE, chart)
        return False
    text = f"The ice bore {unit.name}."
    if result == "barred":
        unit.barred_on = state.turn
        text = (
            f"{unit.name} may not cross the ice {'this turn' if state.options.ice_retry else 'in this game'}."
        )
    ask.say(text, "move", rule=ICE, rulings=[5], charts=[chart], units=[unit.id])
    return result == "crosses"


def _order(
    state: War, ask: Ask, unit: Force, going: March, ideas: dict[str, Places | None], ice: Card | None = None
) -> None:
    """The order may yet be cancelled, so it is as secret as any card that shapes it."""
    text = f"Move {unit.name} up to {inches(going.allowance)}."
    secret = is_secret(state, ice) or is_secret(state, chill(state, unit))
    made = going.order(ask, text, unit.player, ideas, rule=ICE if ice else RULE, secret=secret)
    _record(state, ask, unit, going, made, ice)


def move_together(state: War, ask: Ask, units: list[Force], by: str) -> None:
    """Any of these units may move. Those that stay keep their moves."""
    marches = [march(state, unit) for unit in units]
    marches = [
        replace(going, allowance=0) if state.mutinous(unit) else going
        for unit, going in zip(units, marches, strict=True)
    ]
    named = [(unit.name, going) for unit, going in zip(units, marches, strict=True)]
    text = "Move any of your troops and officers, then confirm them all at once."
    moves = order_together(ask, text, by, named, rule=RULE, discreet=True)
    for unit, going, made in zip(units, marches, moves, strict=True):
        if made.stirred:
            _record(state, ask, unit, going, made)


def _record(state: War, ask: Ask, unit: Force, going: March, made: Made, ice: Card | None = None) -> None:
    unit.ordered, unit.moved = True, unit.moved or made.stirred
    state.begin(unit)
    charts, cold = [state.charts.troops], chill(state, unit)
    if not made.stirred:  # which shows no card
        ask.say(f"{unit.name} stayed put.", "move", rule=RULE, charts=charts, units=[unit.id], minor=True)
        return
    for card in filter(None, (ice, cold)):
        reveal(state, ask, card)
    how = f"{inches(made.used, 1)} of {inches(going.allowance)}{' by the ice bridge' if ice else ''}"
    ask.say(
        f"{unit.name} moved {how}.",
        "move",
        rule=ICE if ice else RULE,
        rulings=[5] * bool(ice) + [7] * bool(cold),
        charts=charts,
        units=[unit.id],
        marks=made.trail,
    )


def _ideas(state: War, unit: Force, going: March) -> dict[str, Places | None]:
    bridge, found = ground.field(state).bridge, ground.nearest_enemy(state, unit)
    threat = ground.centre(state, found[1]) if found else None
    ideas: dict[str, Places | None] = {}
    if not bridge.is_empty:
        goal = bridge.representative_point()
        ideas["Towards the bridge"] = going.towards((goal.x, goal.y), face=threat)
    if found and threat:
        for enemy in _chargeable(state, unit, going) if found[0] <= going.allowance else []:
            ideas[f"Charge {enemy.name}"] = going.into_contact(state.table.of(enemy.id))
        if bridge.is_empty:
            ideas[f"Towards {found[1].name}"] = going.towards(threat, short=4, face=threat)
        ideas[f"Face {found[1].name}"] = going.facing(threat)
    return ideas


def _chargeable(state: War, unit: Force, going: March) -> list[Force]:
    ranges = {
        enemy.id: nearest(state.table, going.stands, stands)[0]
        for enemy in state.enemies(unit)
        if unit.troops and enemy.troops and (stands := state.table.of(enemy.id))
    }
    near = sorted((key for key in ranges if ranges[key] <= going.allowance), key=ranges.__getitem__)
    return [state.units[key] for key in near[:MOST_CHARGES]]


def fall_back(state: War, ask: Ask, unit: Force, rule: str) -> None:
    """One move straight away from the nearest enemy."""
    stands, full, found = state.table.of(unit.id), rate(state, unit), ground.nearest_enemy(state, unit)
    cold = chill(state, unit)
    rulings, charts = [7] * bool(cold), [state.charts.troops]
    if not found:
        if cold:
            reveal(state, ask, cold)
        text = f"{unit.name} must fall back {inches(full)}, straight away from the nearest enemy."
        ask.say(text, "move", rule=rule, rulings=rulings, charts=charts, units=[unit.id])
        return
    away = heading(ground.centre(state, found[1]), ground.centre(state, unit))
    distance = _room(state, unit, stands, away, full)
    if distance < 0.1:
        ask.say(f"{unit.name} had no room to fall back, and stayed.", "move", rule=rule, units=[unit.id])
        return
    if cold:
        reveal(state, ask, cold)
    how = inches(full) if distance == full else f"{inches(distance, 1)}, as far as possible"
    how += f", away from {found[1].name}"
    order, places = f"{unit.name} must fall back {how}.", shifted(stands, away, distance)
    placement = orders.send(ask, order, unit.player, stands, places, rule=rule, facing=False)
    text, drawn = f"{unit.name} fell back {how}.", orders.trail(stands, placement.stands)
    ask.say(text, "move", rule=rule, rulings=rulings, charts=charts, units=[unit.id], marks=drawn, weight=1)


def _room(state: War, unit: Force, stands: tuple[Stand, ...], away: float, distance: float) -> float:
    """How much of a fall-back can be made before the river or the table's edge, without ending on another unit."""
    table, water = state.table, ground.water_for(state, unit)
    while distance > 0:
        places = shifted(stands, away, distance)
        ways: list[list[Point]] = [[stand.at.point, places[stand.id].point] for stand in stands]
        dry = not water.intersects(shapely.MultiLineString(ways))
        if dry and not any(misplaced(table, stand, places[stand.id]) for stand in stands):
            return distance
        distance -= 0.25
    return 0
