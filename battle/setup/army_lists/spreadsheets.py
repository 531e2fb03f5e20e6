"""A spreadsheet's rows, under a row of headings."""

import csv
import re
from dataclasses import dataclass
from typing import Any

from battle.setup.army_lists.model import ArmyList, ListSoFar
from battle.setup.army_lists.phrases import FIGURES, STANDS, basing, is_total, whole
from rules.errors import Refused

# The headings that a column may have, the surest first.
_HEADINGS = {
    "name": ["(?:unit )?name", "unit|regiment|battalion|formation"],
    "figures": [
        rf"(?:(?:no|number|total)(?: of)? )?(?:{FIGURES})(?: count)?",
        "strength|count|qty|quantity|number",
    ],
    "each": [rf"(?:{FIGURES}) (?:each|(?:per |a |on a )?(?:{STANDS}))", rf"per (?:{STANDS})"],
    "stands": [r"(?:(?:no|number)(?: of)? )?(?:stands|bases|trays|elements)"],
    "base": ["base|basing|(?:base|stand) size"],
}
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, int]
    headings: list[str]
    rows: list[tuple[int, list[str]]]  # each with its line


def sheet_in(lines: list[str], name: str) -> Sheet | None:
    """None if no row near the top has headings for both names and figures."""
    lacking = None
    for top, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        for delimiter in ",;\t|":
            headings = _cells(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            columns = _columns(headings, name)
            if "name" in columns and ("figures" in columns or {"stands", "each"} <= columns.keys()):
                reader = csv.reader(lines[top + 1 :], delimiter=delimiter, skipinitialspace=True)
                return Sheet(columns, headings, [(top + 1 + reader.line_num, _cells(row)) for row in reader])
            if "stands" in columns and len(columns) > 1:  # as plain lines, its stands would pass for figures
                lacking = "Figures" if "name" in columns else "Name"
    if lacking:
        raise Refused(f'{name} has no column headed "{lacking}". Add one, or rename one.')
    return None


def _cells(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row]


def _columns(headings: list[str], name: str) -> dict[str, int]:
    plain, columns = [" ".join(re.findall(r"[^\W_]+", heading.casefold())) for heading in headings], {}
    for column, patterns in _HEADINGS.items():
        matches = (
            [at for at, heading in enumerate(plain) if re.fullmatch(each, heading)] for each in patterns
        )
        if found := next(filter(None, matches), None):
            if len(found) > 1 and "name" in columns:
                raise Refused(f'{name} has two columns headed "{headings[found[0]]}". Rename or remove one.')
            columns[column] = found[0]
    return columns


def read_sheet(sheet: Sheet, name: str) -> ArmyList:
    army, left_out = ListSoFar(name), []
    for line, row in sheet.rows:
        cells = {column: row[at] for column, at in sheet.columns.items() if at < len(row) and row[at]}
        title = cells.pop("name", "")
        if not any(row) or row == sheet.headings:
            continue
        if not cells or any(map(is_total, row)):
            left_out.append(next(cell for cell in row if cell))
            continue
        try:
            if any(row[len(sheet.headings) :]):
                raise ValueError(
                    "it has more cells than there are headings. Put a name with a comma in quotes."
                )
            army.add(f"line {line}", title, **_numbers(cells))
        except ValueError as problem:
            army.faults.add([f"line {line}"], str(problem))
    army.leave_out(left_out)
    return army.finished("Give each unit a row under the headings.")


def _numbers(cells: dict[str, str]) -> dict[str, Any]:
    numbers = basing(cells["base"]) if "base" in cells else {}
    if "stands" in cells:
        numbers["stands"] = whole(cells["stands"], STANDS)
    stands = numbers.get("stands", 0)
    counts = {whole(cells["figures"], FIGURES)} if "figures" in cells else set()
    if stands and "each" in cells:
        counts.add(stands * whole(cells["each"], FIGURES))
    if len(counts) != 1:
        raise ValueError(
            "its numbers of figures disagree. Check them." if counts else "it has no number of figures."
        )
    if (figures := counts.pop()) < stands:
        raise ValueError(
            f"{figures} figures are too few for {stands} stands. "
            'If that is on each, head the column "Figures per stand".'
        )
    return numbers | {"figures": figures}
