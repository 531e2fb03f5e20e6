"""Units that join another for good (R-MOR-5, R-CARD-CQ)."""

from dataclasses import replace

from rules.ask import Ask
from rules.retreat import guns
from rules.retreat.casualties import retire
from rules.retreat.distances import apart, closest
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.words import count


def host(state: Retreat, unit: Troops) -> Troops | None:
    """The unit that this one is bound to join. Any other order comes first."""
    if unit.order:
        return state.units[unit.order.unit] if unit.order.kind == "crew" else None
    if unit.holds_chips and not unit.chips:
        return closest(state, unit, [each for each in state.troops() if each.chips])
    return None


def in_reach(state: Retreat, unit: Troops, target: Troops) -> bool:
    return apart(state.on(state.table.leaning(1)), unit, target) <= state.charts.distances.merge


def merge_if_near(state: Retreat, ask: Ask, unit: Troops) -> None:
    target = host(state, unit) if unit.active else None
    if target is None or not in_reach(state, unit, target):
        return
    ordered = unit.order is not None
    if unit.gun and not _brings_gun(ask, unit, target):
        guns.leave(state, ask, unit)
    target.gun, unit.gun = target.gun or unit.gun, None
    stands = [replace(stand, unit=target.id) for stand in state.table.all_of(unit.id) if stand.in_play]
    state.table = state.table.with_stands(stands)
    joining, unit.men = unit.living, []
    for man in joining:
        man.number = len(target.men) + 1
        target.men.append(man)
    most = state.charts.morale.most_chips
    over = max(target.chips + unit.chips - most, 0)
    target.chips += unit.chips - over
    dropped = f" It can hold only {most}, so {count(over, 'chip was', 'chips were')} lost." if over else ""
    retire(state, unit, "merged")
    ask.say(
        f"{unit.name} joined {target.name} for good, making {count(len(target.living), 'man', 'men')} "
        f"and {count(target.chips, 'chip')}.{dropped}",
        "morale",
        rule="R-CARD-CQ" if ordered else "R-MOR-5",
        rulings=[31 if ordered else 23],
        charts=[state.charts.distances],
        units=[target.id, unit.id],
        weight=1,
    )


def _brings_gun(ask: Ask, unit: Troops, target: Troops) -> bool:
    if target.gun or any(man.mounted for man in target.men):
        return False
    options = {"bring": "Bring the gun", "leave": "Leave it behind"}
    text = f"{unit.name} will join {target.name}. With the gun, they must all keep to the road."
    return ask.choose(text, FRENCH, options, rule="R-MOR-5") == "bring"
