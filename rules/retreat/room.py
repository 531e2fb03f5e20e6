"""Where stands can be put: on the table, off each other, and out of contact with the enemy."""

from collections.abc import Sequence

from rules.retreat.distances import measured
from rules.retreat.state import Retreat
from rules.table.footprints import GRAZE, on_table, overlap
from rules.table.pieces import Stand

ELBOW = 0.05  # inches that a proposal leaves between stands


def clash(state: Retreat, stands: Sequence[Stand], side: str, *, contact: bool = False) -> str | None:
    """Why the rules refuse these places. The umpire's table is the truth, so only a plain overlap counts."""
    table, reach = state.table, state.charts.distances.contact
    for stand in stands:
        for near in table.near(stand.footprint, reach + 0.01):
            if near.unit == stand.unit or (unit := state.units.get(near.unit)) is None:
                continue
            if overlap(stand, near):
                return f"That is on top of {unit.name}."
            if not contact and unit.side != side and unit.active and measured(table, stand, near) <= reach:
                return f"That touches {unit.name}, and only a charge may make contact."
    return None


def roomy(state: Retreat, stands: Sequence[Stand], side: str, *, contact: bool = False) -> bool:
    """Whether these are good places to propose, which asks more than the rules do."""
    table, keep_off = state.table, ELBOW if contact else state.charts.distances.contact + 2 * ELBOW
    buildings = table.ground("building")
    for stand in stands:
        if not on_table(table, [stand]) or buildings.intersects(stand.footprint):
            return False
        for near in table.near(stand.footprint, keep_off):
            unit = state.units.get(near.unit)
            if near.unit == stand.unit or unit is None:
                continue
            hostile = unit.side != side and unit.active
            if (hostile and not contact) or overlap(stand, near, GRAZE):
                return False
    return True
