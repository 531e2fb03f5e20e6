"""Editing a club's own game, whose charts lean on each other and so are checked and saved together."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.forms import Form, form_of, without_defaults
from battle.prepare.house_rules import HEADING, adopt_charts
from battle.setup.faults import suggestion
from battle.setup.model import Id
from battle.setup.rule_set_part import charts_of
from rules.charts import Strict
from rules.errors import Faults, Refused
from rules.words import capital

Step = str | int


class ChartFault(BaseModel):
    path: list[Step]  # from the chart's key down to the field, as far as it is known
    place: str  # the same, as the page labels it
    text: str


class TypedCharts(Strict):
    values: dict[Id, dict[str, Any]]

    def laid_over(self, draft: Draft) -> dict[str, Any]:
        forms = {form.key: form for form in form_of(draft.rules.charts)}
        if not draft.rules.own_charts:
            raise Refused(f"{draft.rules.title} has its charts changed one at a time.")
        charts = dict(draft.setup.charts or draft.rules.shipped_charts)
        for key, values in self.values.items():
            if key not in forms:
                raise Refused(f'"{key}" is not one of this game\'s charts. {suggestion(key, forms)}')
            heading = {name: value for name, value in charts.get(key, {}).items() if name in HEADING}
            charts[key] = heading | without_defaults(forms[key], values)
        return charts

    def faults(self, draft: Draft) -> list[ChartFault]:
        try:
            charts_of(draft.rules, self.laid_over(draft))
        except Faults as found:
            whole = Form(kind="record", fields=form_of(draft.rules.charts))
            lines = (
                line.strip().removeprefix("charts > ") for fault in found.faults for line in fault.split("\n")
            )
            return [_placed(whole, line) for line in lines]
        return []


class SetCharts(DraftEdit, TypedCharts):
    """Replace some charts of a club's own game."""

    do: Literal["charts"]

    def apply(self, draft: Draft, seen: InView) -> str | None:
        return adopt_charts(draft, self.laid_over(draft))


def _placed(whole: Form, fault: str) -> ChartFault:
    """A fault starts with its place in the file, such as `weapons > bow > bands 2 > hit: `."""
    place, _, text = fault.partition(": ")
    found = list(_followed(whole, place)) if text else []
    path = [step for step, _, _ in found]
    text = _in_page_words(text if found else fault, [form for _, _, form in found])
    return ChartFault(path=path, place=" › ".join(label for _, label, _ in found), text=capital(text))


def _followed(form: Form, place: str) -> Iterator[tuple[Step, str, Form]]:
    for name in place.split(" > "):
        key, _, number = name.rpartition(" ")
        keys = [field.key for field in form.fields]
        key, number = (key, number) if number.isdecimal() and key in keys else (name, "")
        if key in keys:
            form = form.fields[keys.index(key)]
            yield key, form.label, form
        elif form.kind == "map" and form.item:
            form = form.item
            yield key, capital(key.replace("-", " ")), form
        else:
            return
        if number:
            form = form.item or form
            yield int(number) - 1, f"line {number}", form


def _in_page_words(text: str, forms: list[Form]) -> str:
    """A cure is worded for a file. The page has labels for its keys, and switches for true."""
    labels = {field.key: field.label for form in forms for field in form.fields}
    text = re.sub(r", such as \w+ = [\[{].*[\]}]", "", text)
    text = re.sub(
        r"\b(\w+) = true\b",
        lambda key: f"“{labels[key[1]]}” switched on" if key[1] in labels else key[0],
        text,
    )
    text = re.sub(r"\b(\w+) = ", lambda key: f"“{labels[key[1]]}” as " if key[1] in labels else key[0], text)
    return re.sub(r"\b\w+_\w+\b", lambda key: f"“{labels[key[0]]}”" if key[0] in labels else key[0], text)
