"""Morale tests and falling back (R-MOR-1 to R-MOR-3)."""

from rules.ask import Ask
from rules.kit import forced, orders
from rules.kit.rolls import Trial
from rules.retreat import guns, halts
from rules.retreat.distances import apart, officers_within
from rules.retreat.movement import ELBOW, barricades, good_place
from rules.retreat.state import FRENCH, Retreat, Troops, other
from rules.table.pieces import Place, middle
from rules.table.ranges import heading
from rules.table.routes import Going
from rules.words import count, inches, percent

# Tried in turn, in inches beyond the fall-back, where something stands on the spot that gunners run to.
SHUFFLES = (0, -0.5, 0.5, -1, 1, 1.5, 2, 2.5, 3, 4, 5, 6, -2, -3)


def trial(chips: int) -> Trial:
    return Trial(lambda score: score < chips, dice=2)


def tests(unit: Troops) -> bool:
    return unit.holds_chips and unit.active


def passes(state: Retreat, ask: Ask, unit: Troops, why: str, rule: str) -> bool:
    """Test a unit, if it is one that tests. `why` is such as "charged by Cossacks"."""
    if not tests(unit):
        return True
    chart, officer = state.charts.morale, _aid(state, ask, unit, why)
    total = unit.chips + (chart.officer_chips if officer else 0)
    sum_up = count(unit.chips, "chip") + (f" + {chart.officer_chips} for {officer.name}" if officer else "")
    text = f"{unit.name}, {why}, must test morale: under {total} on two dice ({sum_up}) passes."
    text += f" The chance is {percent(trial(total).chance)}."
    passed, score, luck = trial(total).take(ask, text, FRENCH, FRENCH, "R-MOR-1", f"Morale of {unit.name}")
    ask.say(
        f"{unit.name}, {why}, {'passed' if passed else 'failed'} a morale test: "
        f"{score} is {'' if passed else 'not '}under {total} ({sum_up}).",
        "morale",
        rule=rule,
        rulings=[19] if officer else [],
        charts=[chart],
        units=[unit.id],
        weight=0 if passed else 2,
        luck=[luck],
        brief=f"{unit.name} {'passed' if passed else 'failed'} the morale test.",
    )
    return passed


def _aid(state: Retreat, ask: Ask, unit: Troops, why: str) -> Troops | None:
    chart = state.charts.morale

    def free(on: Retreat) -> tuple[str, ...]:
        near = [
            each for each in officers_within(on, unit, chart.officer_range) if each.aiding in (None, unit.id)
        ]
        return tuple(each.id for each in sorted(near, key=lambda each: apart(state, unit, each)))

    # With one officer surely in reach, doubt over another is not worth stopping the game for.
    table = ask.settle(
        f"Is an officer within {inches(chart.officer_range)} of {unit.name}?",
        lambda table: bool(free(state.on(table))),
        lambda near: "an officer is in reach" if near else "no officer is in reach",
        rule="R-MOR-1",
    )
    officers = {f"officer:{key}": state.units[key] for key in free(state.on(table))}
    if already := [officer for officer in officers.values() if officer.aiding == unit.id]:
        return already[0]
    key = ask.choose(
        f"{unit.name}, {why}, must test morale with {count(unit.chips, 'chip')}. "
        "Does an officer steady the unit? Each can aid one unit a turn.",
        FRENCH,
        {key: f"{each.name} (+{chart.officer_chips})" for key, each in officers.items()}
        | {"none": "No officer"},
        rule="R-MOR-1",
    )
    if officer := officers.get(key):
        officer.aiding = unit.id
    return officer


def stands_firm(state: Retreat, ask: Ask, unit: Troops, enemy: Troops, why: str) -> bool:
    """Test a unit because of an enemy, and have it fall back if it fails."""
    if passes(state, ask, unit, why, "R-MOR-2"):
        return True
    fall_back(state, ask, unit, enemy)
    return False


def fall_back(state: Retreat, ask: Ask, unit: Troops, enemy: Troops) -> None:
    distance, before = state.charts.morale.fall_back, state.stands(unit)
    halts.break_off(state, ask, unit)
    if not (before and state.stands(enemy)):
        ask.say(
            f"Move {unit.name} {inches(distance)} straight away from {enemy.name}.", "order", rule="R-MOR-3"
        )
        return
    away = heading(middle(state.stands(enemy)).point, middle(before).point)
    order = f"{inches(distance)} straight away from {enemy.name}"
    gun, gunners = unit.gun, guns.desert(state, unit, unit.gun) if unit.gun else []
    if stands := state.stands(unit):
        enemies = [each.id for each in state.active(other(unit.side))]
        keep_off = state.charts.distances.contact + 3 * ELBOW
        lane = forced.Lane(state.table, Going(state.table.size, barricades(state)), enemies, keep_off)
        back = forced.fall_back(
            lane,
            stands,
            away,
            distance,
            further=distance,
            fits=lambda after: good_place(state, after, unit.side),
        )
        if back.distance:
            text = f"{unit.name} must fall back {inches(round(back.distance, 1))} straight away from {enemy.name}."
            orders.send(ask, text, unit.side, stands, back.places, rule="R-MOR-3", facing=False)
        elif not gun:
            text = f"{unit.name} had no room to fall back from {enemy.name}, and stayed."
            ask.say(text, "move", rule="R-MOR-3", rulings=[21], units=[unit.id], weight=1)
            return
    if gun and gunners:
        at = state.table.stands[gun.stand].place or middle(before)
        choices = [Place(*Place(at.x, at.y, away).offset(0, distance + more), at.facing) for more in SHUFFLES]
        text = f"The gunners run. Leave the gun, and put {count(len(gunners), 'man', 'men')} on a spare stand {order}."
        guns.set_down(state, ask, unit, gunners, choices, text, "R-MOR-3")
    ask.say(
        f"{unit.name} fell back from {enemy.name}{', abandoning the gun' if gun else ''}.",
        "move",
        rule="R-MOR-3",
        rulings=[21],
        charts=[state.charts.morale],
        units=[unit.id],
        marks=orders.trail(before, state.stands(unit), "falls back"),
        weight=2 if gun else 1,
    )
