"""A list with a unit on each line: "1st Line, 6 x 40x40mm, 4 figures", or just "Guards, 24"."""

import csv
import re
from dataclasses import dataclass
from typing import Any

from battle.setup.army_lists.model import ArmyList, ListSoFar
from battle.setup.army_lists.phrases import FIGURES, STANDS, basing, is_basing, is_total, whole
from battle.setup.doubts import some_of

_CURE = 'Give each unit a line like "Guards, 24" or "1st Line, 6 x 40x40mm, 4 figures".'
_EACH = rf"each|(?:per|a|to a|on each) (?:{STANDS})"
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)]) ")
_POINTS = re.compile(r"[\s:–-]*[(\[]?\b\d+ ?(?:pts?|points?)\.?[)\]]?$", re.IGNORECASE)
_NAME = r"(?P<name>.*?[^\s:–-])[\s:–-]+"
_COUNTED = re.compile(rf"{_NAME}\(?(?P<count>\d+ ?(?:{FIGURES}))\)?", re.IGNORECASE)
_TIMES = [
    re.compile(r"(?P<count>\d{1,4}) ?[x×] (?P<name>.+)", re.IGNORECASE),
    re.compile(rf"{_NAME}\(?[x×] ?(?P<count>\d{{1,4}})\)?", re.IGNORECASE),
]
# These may be points or part of the name, so they count only on a line that gives no figures, and are noted.
_BARE = [
    re.compile(rf"{_NAME}[(\[]?(?P<count>[1-9]\d?)[)\]]?"),
    re.compile(r"(?P<count>[1-9]\d?) (?P<name>.+)"),
]
_BASED = re.compile(rf"\d ?(?:[x×*] ?\d|mm|cm|{STANDS})", re.IGNORECASE)  # figures may then be those on each


@dataclass(frozen=True)
class _Line:
    name: str
    numbers: dict[str, Any]  # none for a heading
    units: int = 1
    guessed: bool = False  # a bare number was taken for its figures


def read_lines(lines: list[str], name: str) -> ArmyList:
    army, left_out, guessed = ListSoFar(name), [], []
    for number, text in enumerate(lines, 1):
        try:
            line = _line(text)
        except ValueError as problem:
            army.faults.add([f"line {number}"], str(problem))
            continue
        if line.numbers and not is_total(line.name):
            for _ in range(line.units):
                army.add(f"line {number}", line.name, **line.numbers)
            guessed += [f'"{text.strip()[:40]}"'] if line.guessed else []
        elif line.name:
            left_out.append(line.name)
    army.leave_out(left_out)
    if guessed:
        army.notes.append(
            f"The number was taken for figures in {some_of(guessed)}. "
            'If it is part of a name, add the figures, as in "Battery 2, 4".'
        )
    return army.finished(_CURE)


def _line(text: str) -> _Line:
    delimiter = next((each for each in "\t;" if each in text), ",")
    cells = next(csv.reader([_BULLET.sub("", text)], delimiter=delimiter, skipinitialspace=True), [])
    first, *rest = [" ".join(cell.split()) for cell in cells if cell.strip()] or [""]
    first = _POINTS.sub("", first) or first
    if counted := _count_in(first, [_COUNTED]):
        first, rest = counted["name"], [counted["count"], *rest]
    name, found = _parts(first, rest)
    if "figures" not in found:
        if counted := _count_in(name, _TIMES + _BARE):
            found |= {"figures": int(counted["count"]), "per": "unit"}
            return _Line(counted["name"], _numbers(found), guessed=counted.re in _BARE)
    elif times := _count_in(name, _TIMES):
        many, bare = int(times["count"]), any(cell.isdecimal() for cell in rest)
        numbers = _numbers(found)
        if many in (numbers["figures"], numbers.get("stands")):  # the same count, given twice
            return _Line(times["name"], numbers)
        if "stands" not in found and bare:
            raise ValueError(
                f'"{name[:40]}" may count units or figures. '
                'Write it like "2x Line, 24 figures" or "10x Scouts, 80 pts".'
            )
        return _Line(times["name"], numbers, units=max(many, 1))
    return _Line(name, _numbers(found) if found else {})


def _count_in(name: str, ways: list[re.Pattern[str]]) -> re.Match[str] | None:
    counted = next(filter(None, (way.fullmatch(name) for way in ways)), None)
    return None if not counted or _BASED.search(name) else counted


def _parts(first: str, rest: list[str]) -> tuple[str, dict[str, Any]]:
    """The name, which may have commas in it, and what the other cells say."""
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
    return ", ".join(names), found


def _numbers(found: dict[str, Any]) -> dict[str, Any]:
    # Beside a number of stands, figures are those on each unless they say otherwise.
    stands, figures, per = found.get("stands"), found.pop("figures", None), found.pop("per", "stand")
    if figures is None:
        raise ValueError('it has no number of figures. Add one, as in "4 figures".')
    if per == "each" and not stands:
        raise ValueError('it has no number of stands. Add one, as in "6 stands".')
    return found | {"figures": figures * stands if stands and per != "unit" else figures}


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
