"""The charts that set a club's tools: phases, rings, templates, objectives, command, counters and sight."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.charts import Chart
from rules.club.chart_parts import Inches, Listing, Named, Names, Source, Tall
from rules.club.written import Reach
from rules.kit.objectives import Objective
from rules.kit.templates import Template
from rules.kit.tools import MOST_COUNTED
from rules.typed_lengths import LENGTH


class Ring(Named):
    to: Annotated[float, LENGTH] = Field(gt=0, le=1000, title="Out to (in)")
    arc: float = Field(360, gt=0, le=360, title="Whole front arc (degrees)")
    troops: Names = Field([], title="Only for these troops", json_schema_extra={"x-names": "troops"})


class NamedCounter(Named):
    most: int = Field(MOST_COUNTED, ge=1, le=MOST_COUNTED, title="Most on a unit (1 for a marker)")


class NamedTemplate(Template, Named):
    pass


class ListedObjective(Objective, Named):
    def named(self, name: str) -> Objective:
        return Objective(**dict(self) | {"name": name})


class Rings(Listing[Ring]):
    title: str = "Rings"


class Templates(Listing[NamedTemplate]):
    title: str = "Templates"


class Objectives(Listing[ListedObjective]):
    title: str = "Objectives"


class Counters(Listing[NamedCounter]):
    title: str = "Counters and markers"


class CommandChart(Chart):
    title: str = "Command and coherency"
    source: Source = "club"
    radius: Reach = Field(0.0, title="Command radius (in)")
    leaders: Names = Field([], title="Troops that lead", json_schema_extra={"x-names": "troops"})
    coherency: Reach = Field(0.0, title="Widest gap within a unit (in)")

    @model_validator(mode="after")
    def _leaders_have_a_radius(self) -> Self:
        if self.leaders and not self.radius:
            raise ValueError("it has leaders but no radius. Add one, such as radius = 12")
        return self


class SightChart(Chart):
    title: str = "Sight"
    source: Source = "club"
    depth: Inches = Field(6, title="Sight through limited terrain (in)")
    units_block: bool = Field(True, title="Units block sight")
    by_height: bool = Field(False, title="Sight goes by height")
    figures: Tall = Field(1.25, title="Height of a figure (in)")
