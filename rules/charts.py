"""A rule set's numbers. Each top-level table of its TOML file is a chart that says where it came from."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Strict(BaseModel):
    """Something that a user writes, where an unknown key is a mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Chart(Strict):
    title: str
    source: Literal["printed", "house", "club"]

    def contradiction(self) -> str | None:
        """Why its numbers disagree. The chart editor refuses them, but a file that has them opens with a warning."""
        return None


def house_titles(charts: Iterable[Chart]) -> list[str]:
    """The titles of those charts whose numbers are not from the printed rules."""
    return list(dict.fromkeys(chart.title for chart in charts if chart.source != "printed"))


def club_titles(charts: Iterable[Chart]) -> list[str]:
    """Those of them that the club wrote or changed."""
    return house_titles(chart for chart in charts if chart.source == "club")


def amended(shipped: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Charts with a club's numbers laid over them key by key. A list is replaced whole."""
    charts = _merged(shipped, changes)
    return {
        name: chart | {"source": "club"} if isinstance(chart, dict) and chart != shipped.get(name) else chart
        for name, chart in charts.items()
    }


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(old)
    for key, value in new.items():
        both = isinstance(value, Mapping) and isinstance(old.get(key), Mapping)
        merged[key] = _merged(old[key], value) if both else value
    return merged
