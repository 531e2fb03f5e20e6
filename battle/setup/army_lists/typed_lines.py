"""A list with a unit on each line: "1st Line, 6 x 40x40mm, 4 figures", or just "Guards, 24"."""

import csv
import re
from typing import Any

from battle.setup.army_lists.model import ArmyList, ListSoFar
from battle.setup.army_lists.phrases import FIGURES, STANDS, basing, is_basing, is_total, whole

_CURE = 'Give each unit a line like "Guards, 24" or "1st Line, 6 x 40x40mm, 4 figures".'
_EACH = rf"each|(?:per|a|to a|on each) (?:{STANDS})"
# Only with its noun, since a bare number may be points or part of the name.
_COUNTED = re.compile(rf"(.*?[^\s:–-])[\s:–-]+\(?(\d+ ?(?:{FIGURES}))\)?", re.IGNORECASE)
_BASED = re.compile(rf"\d ?(?:[x×*]|mm|cm|{STANDS})", re.IGNORECASE)  # the figures may then be those on each


def read_lines(lines: list[str], name: str) -> ArmyList:
    army, left_out = ListSoFar(name), []
    for number, line in enumerate(lines, 1):
        try:
            title, numbers = _unit(line)
        except ValueError as problem:
            army.faults.add([f"line {number}"], str(problem))
            continue
        if numbers and not is_total(title):
            army.add(f"line {number}", title, **numbers)
        elif title:
            left_out.append(title)
    army.leave_out(left_out)
    return army.finished(_CURE)


def _unit(line: str) -> tuple[str, dict[str, Any]]:
    delimiter = next((each for each in "\t;" if each in line), ",")
    cells = next(
        csv.reader([re.sub(r"^\s*[-*•] ", "", line)], delimiter=delimiter, skipinitialspace=True), []
    )
    first, *rest = [cell.strip() for cell in cells if cell.strip()] or [""]
    if (counted := _COUNTED.fullmatch(first)) and not _BASED.search(counted[1]):
        first, rest = counted[1], [counted[2], *rest]
    names, found = [first], dict[str, Any]()
    for cell in rest:
        if (told := _phrase(cell)) is None:
            if found or re.match(r"\d+\b", cell):  # but "1st" may be part of a name
                raise ValueError(f'"{cell[:40]}" is not a number of figures or a base. {_CURE}')
            names.append(cell)
        elif told.keys() & found.keys():
            raise ValueError(f'"{cell[:40]}" is one number too many. Remove it, or say what it counts.')
        else:
            found |= told
    if not found:
        return ", ".join(names), {}
    # Beside a number of stands, figures are those on each unless they say otherwise.
    stands, figures, per = found.get("stands"), found.pop("figures", None), found.pop("per", "stand")
    if figures is None:
        raise ValueError('it has no number of figures. Add one, as in "4 figures".')
    if per == "each" and not stands:
        raise ValueError('it has no number of stands. Add one, as in "6 stands".')
    return ", ".join(names), found | {"figures": figures * stands if stands and per != "unit" else figures}


def _phrase(cell: str) -> dict[str, Any] | None:
    text = cell.lower()
    if re.fullmatch(r"\d+ ?(?:pts?|points?)\.?", text):
        return {}
    if found := re.fullmatch(rf"(\d+) ?(?:{STANDS})(?: of (\d+)(?: (?:{FIGURES}))?)?", text):
        return {"stands": whole(found[1], STANDS)} | (
            {"figures": whole(found[2], FIGURES)} if found[2] else {}
        )
    if found := re.fullmatch(
        rf"(\d+(?:[.,]0+)?) ?(?:{FIGURES})?\.?(?: ({_EACH})| (in all|total|in total))?", text
    ):
        per = {"per": "each"} if found[2] else {"per": "unit"} if found[3] else {}
        return {"figures": whole(found[1], FIGURES)} | per
    return basing(cell) if is_basing(cell) else None
