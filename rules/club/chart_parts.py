"""What a club's charts are made of."""

from collections.abc import Collection
from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from rules.charts import Chart, Strict
from rules.typed_lengths import LENGTH

MOST_ENTRIES = 100
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=60, pattern=r"^[^\x00-\x1f\x7f]*$")]
Names = Annotated[list[Name], Field(max_length=MOST_ENTRIES)]
Inches = Annotated[float, Field(ge=0, le=1000), LENGTH]
Side = Annotated[float, Field(ge=0.1, le=100), LENGTH]
Count = Annotated[int, Field(ge=1, le=100)]
Tall = Annotated[float, Field(ge=0, le=100), LENGTH]
Source = Literal["printed", "house", "club"]


class Named(Strict):
    name: Name = ""  # left out, its key serves


Entry = TypeVar("Entry", bound=Named)


class Listing(Chart, Generic[Entry]):
    """A chart whose other keys are the club's own words."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Entry] = Field(init=False)
    source: Source = "club"

    @property
    def entries(self) -> dict[str, Entry]:
        return self.__pydantic_extra__

    def name_of(self, key: str) -> str:
        return self.entries[key].name or key.replace("_", " ").replace("-", " ")

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if len(self.entries) > MOST_ENTRIES:
            raise ValueError(f"has {len(self.entries)} entries, and the limit is {MOST_ENTRIES}")
        check_keys(self.entries)
        return self


def check_keys(keys: Collection[str]) -> None:
    for key in keys:
        if not (0 < len(key) <= 40 and key.replace("-", "").replace("_", "").isalnum()):
            raise ValueError(f"{key[:40]!r} cannot be a key. Use up to 40 letters, digits and hyphens")
