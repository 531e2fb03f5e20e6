"""How troops and officers move: by order, over the ice, and falling back."""

import math
from dataclasses import replace

import shapely

from rules.ask import Ask
from rules.civil_war import ground, losses
from rules.civil_war.deck import is_secret, reveal
from rules.civil_war.state import Card, Force, War
from rules.kit import forced, orders, proposals
from rules.kit.actions import holding
from rules.kit.charges import ChargeMove
from rules.kit.movement import Measured, Move
from rules.table.moves import Places
from rules.table.ranges import heading, nearest
from rules.table.routes import Going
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


def move_of(state: War, unit: Force) -> Move:
    going = Going(state.table.size, (ground.water_for(state, unit),))
    return Move(state.table, state.table.of(unit.id), rate(state, unit), going, state.names, RIVER)


def charge_of(state: War, unit: Force, enemy: Force) -> ChargeMove:
    return ChargeMove(move_of(state, unit), state.table.of(enemy.id), state.charts.melee.contact_within)


def move(state: War, ask: Ask, unit: Force) -> None:
    plan = move_of(state, unit)
    _order(state, ask, unit, plan, _ideas(state, unit, plan))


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
    going = Going(state.table.size, (crossing.water,))
    plan = replace(move_of(state, unit), allowance=ice_allowance(state, unit), going=going)
    far_bank = max(crossing.banks, key=lambda bank: math.dist(bank, ground.centre(state, unit)))
    made = _order(state, ask, unit, plan, {"Over the ice": proposals.towards(plan, far_bank)}, card)
    ice = crossing.shape.intersection(ground.field(state).river)
    card.crossed |= made.moved and ice.intersects(shapely.MultiLineString(list(made.paths.values())))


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
    state: War, ask: Ask, unit: Force, plan: Move, ideas: dict[str, Places | None], ice: Card | None = None
) -> Measured:
    """The order may yet be cancelled, so it is as secret as any card that shapes it."""
    text = f"Move {unit.name} up to {inches(plan.allowance)}."
    secret = is_secret(state, ice) or is_secret(state, chill(state, unit))
    offers = proposals.or_stay(plan, ideas)
    made, _ = orders.order_move(
        ask, text, unit.player, plan, offers, rule=ICE if ice else RULE, secret=secret
    )
    _record(state, ask, unit, plan, made, ice)
    return made


def move_together(state: War, ask: Ask, units: list[Force], by: str) -> None:
    """Any of these units may move. Those that stay keep their moves."""
    plans = {unit.id: move_of(state, unit) for unit in units}
    plans |= {unit.id: replace(plans[unit.id], allowance=0) for unit in units if state.mutinous(unit)}
    seeming = {unit.id: _seeming_rate(state, unit) for unit in units}
    text = "Move any of your troops and officers, then confirm them all at once."
    moves, _ = orders.order_together(ask, text, by, plans, rule=RULE, seeming=seeming)
    for key, made in moves.items():
        _record(state, ask, state.units[key], plans[key], made)


def _seeming_rate(state: War, unit: Force) -> float:
    """Its move, going by the cards that everyone has seen."""
    if state.mutinous(unit) and not is_secret(state, state.card("mutiny")):
        return 0
    return full_rate(state, unit) if is_secret(state, chill(state, unit)) else rate(state, unit)


def _record(state: War, ask: Ask, unit: Force, plan: Move, made: Measured, ice: Card | None = None) -> None:
    unit.ordered, unit.moved = True, unit.moved or made.moved
    state.begin(unit)
    charts, cold = [state.charts.troops], chill(state, unit)
    if not made.moved:  # which shows no card
        ask.say(f"{unit.name} stayed put.", "move", rule=RULE, charts=charts, units=[unit.id], minor=True)
        return
    for card in filter(None, (ice, cold)):
        reveal(state, ask, card)
    how = f"{inches(made.cost, 1)} of {inches(plan.allowance)}{' by the ice bridge' if ice else ''}"
    ask.say(
        f"{unit.name} moved {how}.",
        "move",
        rule=ICE if ice else RULE,
        brief=f"{unit.name} moved {inches(made.cost, 1)}.",
        rulings=holding({5: ice, 7: cold}),
        charts=charts,
        units=[unit.id],
        marks=orders.trail(made.before, made.after),
    )


def _ideas(state: War, unit: Force, plan: Move) -> dict[str, Places | None]:
    bridge, found = ground.field(state).bridge, ground.nearest_enemy(state, unit)
    threat = ground.centre(state, found[1]) if found else None
    ideas: dict[str, Places | None] = {}
    if not bridge.is_empty:
        goal = bridge.representative_point()
        ideas["Towards the bridge"] = proposals.towards(plan, (goal.x, goal.y), face=threat)
    if found and threat:
        for enemy in _chargeable(state, unit, plan) if found[0] <= plan.allowance else []:
            ideas[f"Charge {enemy.name}"] = charge_of(state, unit, enemy).way_in()
        if bridge.is_empty:
            ideas[f"Towards {found[1].name}"] = proposals.towards(plan, threat, short=4, face=threat)
        ideas[f"Face {found[1].name}"] = proposals.facing(plan, threat)
    return ideas


def _chargeable(state: War, unit: Force, plan: Move) -> list[Force]:
    ranges = {
        enemy.id: nearest(state.table, plan.stands, stands)[0]
        for enemy in state.enemies(unit)
        if unit.troops and enemy.troops and (stands := state.table.of(enemy.id))
    }
    near = sorted((key for key in ranges if ranges[key] <= plan.allowance), key=ranges.__getitem__)
    return [state.units[key] for key in near[:MOST_CHARGES]]


def fall_back(state: War, ask: Ask, unit: Force, rule: str) -> None:
    """One move straight away from the nearest enemy."""
    stands, full, found = state.table.of(unit.id), rate(state, unit), ground.nearest_enemy(state, unit)
    cold = chill(state, unit)
    rulings, charts = holding({7: cold}), [state.charts.troops]
    if not found:
        if cold:
            reveal(state, ask, cold)
        text = f"{unit.name} must fall back {inches(full)}, straight away from the nearest enemy."
        ask.say(text, "move", rule=rule, rulings=rulings, charts=charts, units=[unit.id])
        return
    away = heading(ground.centre(state, found[1]), ground.centre(state, unit))
    enemies = [enemy.id for enemy in state.enemies(unit)]
    lane = forced.Lane(
        state.table, move_of(state, unit).going, enemies, 2 * state.charts.melee.contact_within
    )
    back = forced.fall_back(lane, stands, away, full)
    if not back.distance:
        ask.say(f"{unit.name} had no room to fall back, and stayed.", "move", rule=rule, units=[unit.id])
        return
    if cold:
        reveal(state, ask, cold)
    how = f"{inches(back.distance, 1)}, as far as possible" if back.blocked else inches(full)
    how += f", away from {found[1].name}"
    order = f"{unit.name} must fall back {how}."
    placement = orders.send(ask, order, unit.player, stands, back.places, rule=rule, facing=False)
    text, drawn = f"{unit.name} fell back {how}.", orders.trail(stands, placement.stands)
    ask.say(text, "move", rule=rule, rulings=rulings, charts=charts, units=[unit.id], marks=drawn, weight=1)
