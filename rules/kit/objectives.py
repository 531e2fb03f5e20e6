"""Objectives, and who holds them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

import shapely
from pydantic import Field

from rules.charts import Strict
from rules.kit.units import figures_on
from rules.table.pieces import spot
from rules.table.ranges import edge_gap
from rules.table.table import Table
from rules.typed_lengths import LENGTH

Coordinate = Annotated[float, Field(ge=0, le=1000), LENGTH]


class Objective(Strict):
    name: str = Field("", max_length=60, pattern=r"^[^\x00-\x1f\x7f]*$")
    at: tuple[Coordinate, Coordinate] = Field(title="Centre (in)")
    radius: Annotated[float, LENGTH] = Field(3, ge=0, le=100, title="Held from within (in)")
    points: int = Field(1, ge=0, le=1000)
    held_by: Literal["figures", "stands", "units", "alone"] = Field(
        "figures", description="The side with the most of these in reach, or the side that is there alone."
    )
    stays_held: bool = Field(False, title="Stays held when its holders leave")


@dataclass(frozen=True)
class Holding:
    side: str | None  # None where it is empty or contested
    present: dict[str, int]  # what each side has in reach
    close: bool = False  # the measuring error could change who holds it


def holder(
    table: Table, objective: Objective, sides: Mapping[str, str], figures: Mapping[str, int]
) -> Holding:
    """`sides` has each unit that may hold it, and `figures` what each has left. A stand counts by its nearest edge."""
    present, least, most = (
        _present(table.leaning(lean), objective, sides, figures) for lean in (table.lean, -1, 1)
    )
    # Each side may have been measured too near while the others were measured too far.
    outcomes = {_ahead(least, objective), _ahead(most, objective)}
    for side in most:
        outcomes |= {_ahead(least | {side: most[side]}, objective)}
        outcomes |= {_ahead(most | {side: least.get(side, 0)}, objective)}
    return Holding(_ahead(present, objective), present, len(outcomes) > 1)


def _present(
    table: Table, objective: Objective, sides: Mapping[str, str], figures: Mapping[str, int]
) -> dict[str, int]:
    centre, counts = spot(objective.at), Counter[str]()
    for stand in table.near(shapely.Point(objective.at), objective.radius + table.slack + 0.05):
        if stand.unit in sides and table.stretch(edge_gap(stand, centre), stand) <= objective.radius:
            by_figures = objective.held_by == "figures"
            counts[stand.unit] += (
                figures_on(table, stand.unit, figures[stand.unit])[stand.id] if by_figures else 1
            )
    present = Counter[str]()
    for unit, count in counts.items():
        present[sides[unit]] += count if objective.held_by in ("figures", "stands") else 1
    return dict(+present)


def _ahead(present: Mapping[str, int], objective: Objective) -> str | None:
    least = 1 if objective.held_by == "alone" else max([1, *present.values()])
    best = [side for side, count in present.items() if count >= least]
    return best[0] if len(best) == 1 else None
