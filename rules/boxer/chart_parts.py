"""The bounded numbers and result rows that the charts are made of."""

from itertools import pairwise
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from rules.charts import Strict
from rules.typed_lengths import LENGTH

Bonus = Annotated[int, Field(ge=-20, le=20)]
Score = Annotated[int, Field(ge=-99, le=99)]
Count = Annotated[int, Field(ge=0, le=99)]
Some = Annotated[int, Field(ge=1, le=99)]
Pips = Annotated[int, Field(ge=0, le=10)]
Inches = Annotated[float, Field(ge=0.01, le=200), LENGTH]
Distance = Annotated[float, Field(ge=0, le=200), LENGTH]
Degrees = Annotated[float, Field(ge=1, le=89)]
Factor = Annotated[float, Field(ge=0.01, le=1000)]
Cost = Annotated[float, Field(ge=1, le=20)]
Share = Annotated[float, Field(ge=0, le=4)]
Title = Annotated[str, Field(min_length=1, max_length=40)]


class Row(Strict):
    least: Score = Field(title="Total from")


def _rising(rows: Any) -> Any:
    entries = rows.values() if isinstance(rows, dict) else rows
    keys = [
        row.least if isinstance(row, Row) else row[0] if isinstance(row, tuple) else row for row in entries
    ]
    if not 1 <= len(keys) <= 40:
        raise ValueError("must have 1 to 40 entries")
    if any(low >= high for low, high in pairwise(keys)):
        raise ValueError(f"must run upwards, but reads {', '.join(f'{key:g}' for key in keys)}")
    return rows


Rising = AfterValidator(_rising)
Losses = Annotated[
    tuple[Annotated[Some, Field(title="Embattled")], Annotated[Some, Field(title="Exhausted")]], Rising
]
