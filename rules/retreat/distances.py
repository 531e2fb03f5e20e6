"""Who is near whom, who is in contact, and who sees whom (R-SET-2, R-SEQ-3, R-SEQ-4, R-FIRE-5)."""

from collections.abc import Sequence

from shapely.geometry.base import BaseGeometry

from rules.kit import units
from rules.kit.charges import contacts, within_touch
from rules.retreat.state import FRENCH, Retreat, Troops, other
from rules.table.obstacles import SightRules
from rules.table.pieces import Point, Stand
from rules.table.ranges import gap
from rules.table.sight import sight
from rules.table.table import Table
from rules.words import inches

ROUNDING = 0.005  # lengths are taken to the hundredth (R-SET-2)


def measured(table: Table, a: Stand, b: Stand) -> float:
    return round(gap(table, a, b), 2)


def apart(state: Retreat, one: Troops, another: Troops) -> float:
    """The gap between two units, which is endless while either is unseen."""
    return round(units.apart(state.table, state.stands(one), state.stands(another)), 2)


def closest(state: Retreat, unit: Troops, others: Sequence[Troops]) -> Troops | None:
    return units.closest(state.table, state.stands(unit), (each for each in others if each is not unit))


def officers_within(state: Retreat, unit: Troops, reach: float) -> list[Troops]:
    return [officer for officer in state.officers() if apart(state, unit, officer) <= reach]


def officer_present(state: Retreat, unit: Troops) -> bool:
    return bool(officers_within(state, unit, state.options.officer_present_range))


def touching(state: Retreat, unit: Troops) -> list[tuple[Stand, Stand]]:
    """Each of a unit's stands with each enemy stand that it is in contact with."""
    table, contact = state.table, state.charts.distances.contact + ROUNDING
    contact += table.taped  # a tape that was laid for a range says nothing of contact
    near = [state.units.get(stand.unit) for _, stand in within_touch(table, unit.id, contact)]
    enemies = {each.id for each in near if each and each.side != unit.side and each.active and unit.active}
    if not enemies:
        return []
    # Once a charge has gone home, the camera's error alone must not part the two.
    joined = {key for key in enemies if key in unit.attacking or unit.id in state.units[key].attacking}
    pairs = contacts(table.leaning(1), unit.id, joined, contact) if joined else []
    return pairs + contacts(table.leaning(-table.lean), unit.id, enemies - joined, contact)


def foes(state: Retreat, unit: Troops) -> list[Troops]:
    """The units that it is in melee with."""
    return [state.units[key] for key in dict.fromkeys(enemy.unit for _, enemy in touching(state, unit))]


def stragglers(state: Retreat) -> list[Troops]:
    """The French units that are too far from all the others."""
    french = {unit.id: unit for unit in state.active(FRENCH) if state.stands(unit)}
    reach = state.charts.distances.straggling + ROUNDING
    alone = [
        unit
        for key, unit in french.items()
        if not any(other.unit in french for _, other in units.neighbours(state.table, key, reach))
    ]
    return alone if len(french) > 1 else []


def sight_rules(state: Retreat, through: str | None = None) -> SightRules:
    """Units of the side `through` block nothing."""
    clear = frozenset(unit.id for unit in state.units.values() if unit.side == through)
    options, rounding = state.options, 0.0049  # limits are met to the hundredth, like everything else
    return SightRules(
        woods_limit=state.charts.small_arms.woods + rounding,
        whole_line=options.woods_whole_line,
        fog=None if options.fog_range is None else options.fog_range + rounding,
        see_through=clear,
    )


def line_of_sight(
    state: Retreat, a: Stand, b: Stand, rules: SightRules, end: BaseGeometry | None = None
) -> tuple[Point, Point] | str:
    """A clear line from one stand to another or to a part of it, or else the reason that there is none."""
    found, limit = sight(state.table, a, b, rules, end=end), state.charts.small_arms.woods
    if found.line is None:
        return "No line of sight: a unit, building or hill is in the way."
    if found.fogged:
        return f"Hidden by the fog beyond {inches(state.options.fog_range or 0)}."
    if not found.clear and rules.whole_line:
        return f"No line of sight: through woods, nothing is seen beyond {inches(limit)}."
    if not found.clear:
        return f"No line of sight: {inches(found.woods or 0)} of woods, and the limit is {inches(limit)}."
    return found.line


def sees_enemy(state: Retreat, unit: Troops) -> bool:
    rules = sight_rules(state)
    return any(
        not isinstance(line_of_sight(state, a, b, rules), str)
        for enemy in state.active(other(unit.side))
        for a in state.stands(unit)
        for b in state.stands(enemy)
    )
