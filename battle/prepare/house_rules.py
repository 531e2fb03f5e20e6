"""A club's own options and numbers, and the house-rule file that carries the numbers."""

from collections.abc import Iterator
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel

from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.forms import Form, form_of
from battle.setup.faults import checked, suggestion
from battle.setup.model import Id
from battle.setup.rule_set_part import CLUB, HOUSE_FORMAT, charts_of, contradictions
from rules.charts import amended
from rules.errors import Refused
from rules.words import capital, count, listed

HEADING = frozenset({"title", "source"})


class ChartView(BaseModel):
    key: str
    title: str
    source: Literal["printed", "house", "club"]
    changed: bool  # from what Vedette ships
    form: Form
    values: dict[str, Any]


def chart_views(draft: Draft) -> list[ChartView]:
    charts, shipped = _charts(draft, draft.setup.charts), _charts(draft, {})
    return [
        ChartView(
            key=form.key,
            title=chart["title"],
            source=chart["source"],
            changed=_numbers(chart) != _numbers(shipped.get(form.key) or {}),
            form=form.model_copy(
                update={"fields": [each for each in form.fields if each.key not in HEADING]}
            ),
            values=_numbers(chart),
        )
        for form in form_of(draft.rules.charts)
        if (chart := charts.get(form.key))
    ]


def house_file(draft: Draft, whole: bool) -> str:
    """The club's changes, or every chart as a start for someone with a text editor."""
    rules, changes = draft.rules, draft.setup.charts
    if whole and not (rules.own_charts and changes):
        changes = amended(rules.shipped_charts, changes)
    return tomlkit.dumps({"format": HOUSE_FORMAT, "rules": rules.key or CLUB} | changes)


def adopt_charts(draft: Draft, changes: dict[str, Any]) -> str | None:
    """A club's own game names its troops, so those of another game are taken off."""
    rules, changes = draft.rules, _without_nulls(changes)
    charts, shipped = _charts(draft, changes), _charts(draft, {})
    if not rules.own_charts:
        changes = {
            key: chart for key, chart in changes.items() if _numbers(charts[key]) != _numbers(shipped[key])
        }
    draft.amend(charts=changes)
    words = draft.vocabulary()
    if words.open or draft.in_play:  # these troops are on the table, so it is the charts that must fit them
        return None
    units = [unit for unit in draft.setup.units if words.open or unit.type in words.types]
    units = [unit for unit in units if not words.sides or unit.side in words.sides]
    terrain = [piece for piece in draft.setup.terrain if piece.kind in words.terrain]
    dropped = {
        "unit": len(draft.setup.units) - len(units),
        "terrain piece": len(draft.setup.terrain) - len(terrain),
    }
    draft.amend(units=units, terrain=terrain)
    taken = " and ".join(count(number, what) for what, number in dropped.items() if number)
    return f"Took off {taken} that these rules don't have." if taken else None


def add_charts(draft: Draft, changes: dict[str, Any]) -> str | None:
    """Lays a file's or the library's numbers over those that the club has changed already."""
    if draft.rules.own_charts:  # two games can't be mixed
        replaced = draft.setup.charts not in ({}, changes)
        said = "It replaces the game that was here, which Undo brings back." if replaced else ""
    else:
        others = [chart.title for chart in chart_views(draft) if chart.changed and chart.key not in changes]
        said = f"Your changes to {listed(others)} still hold." if others else ""
        changes = amended(draft.setup.charts, changes)
    notes = [said, adopt_charts(draft, changes)]
    return " ".join(note for note in notes if note) or None


def adopt_options(draft: Draft, options: dict[str, Any]) -> None:
    parsed = checked(draft.rules.options, _without_nulls(options), "That change")
    draft.amend(options=parsed.model_dump(mode="json", exclude_defaults=True))


class SetOptions(DraftEdit):
    """Set some of the rule set's options. Null gives one its default."""

    do: Literal["options"]
    values: dict[str, Any]

    def apply(self, draft: Draft, seen: InView) -> None:
        adopt_options(draft, draft.setup.options | self.values)


class SetChart(DraftEdit):
    """Replace a chart's numbers with the club's. Null puts back the ones that Vedette ships."""

    do: Literal["chart"]
    chart: Id
    values: dict[str, Any] | None

    def apply(self, draft: Draft, seen: InView) -> str | None:
        rules, changes = draft.rules, dict(draft.setup.charts)
        charts = _charts(draft, changes)
        if self.chart not in charts:
            raise Refused(
                f'"{self.chart}" is not one of this game\'s charts. {suggestion(self.chart, charts)}'
            )
        if not rules.own_charts:
            if needed := next(_emptied(self.values, rules.shipped_charts.get(self.chart)), None):
                raise Refused(f"{needed} can't be left out of this chart. Give it a value.")
            changes = _without_nulls(changes | {self.chart: self.values and _numbers(self.values)})
            if fault := contradictions(charts_of(rules, changes)).get(self.chart):
                raise Refused(capital(fault))
            return adopt_charts(draft, changes)
        changes = changes or dict(rules.shipped_charts)
        heading = {key: value for key, value in (charts[self.chart] or {}).items() if key in HEADING}
        chart = rules.shipped_charts.get(self.chart) if self.values is None else heading | self.values
        return adopt_charts(draft, changes | {self.chart: chart})


def _charts(draft: Draft, changes: dict[str, Any]) -> dict[str, Any]:
    return charts_of(draft.rules, changes).model_dump(mode="json", by_alias=True)


def _numbers(chart: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in chart.items() if key not in HEADING}


def _emptied(values: Any, shipped: Any) -> Iterator[str]:
    """The keys that a club has cleared. Laid over the shipped chart, they would quietly come back."""
    if isinstance(values, dict) and isinstance(shipped, dict):
        for key in values.keys() & shipped.keys():
            if values[key] is None:
                yield key
            yield from (f"{key} > {inner}" for inner in _emptied(values[key], shipped[key]))


def _without_nulls(data: Any) -> Any:
    """TOML has no null: a value is left out instead."""
    if isinstance(data, dict):
        return {key: _without_nulls(value) for key, value in data.items() if value is not None}
    return [_without_nulls(each) for each in data] if isinstance(data, list) else data
