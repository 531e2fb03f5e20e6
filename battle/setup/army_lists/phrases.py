"""Counts and bases as a list words them."""

import re
from typing import Any

from rules.typed_lengths import parse_length

FIGURES = "figures?|figs?|models?|miniatures?|minis?|men|man"
STANDS = "stands?|bases?|trays?|elements?"

_TIMES = r"(?<![a-z])[x×*]|(?<=mm|cm|in)[x×*]"
_UNIT = r"(?:mm|cm|in|inch|inches|[\"″”])"


def whole(text: str, of: str) -> int:
    """A count, perhaps with its noun or as a spreadsheet writes it: "24", "24 figures" or "24.0"."""
    if found := re.fullmatch(rf"(\d{{1,6}})(?:[.,]0{{1,2}})? ?(?:{of})?\.?", text.lower()):
        return int(found[1])
    raise ValueError(f'"{text[:40]}" is not a whole number. Write it like 24.')


def is_total(text: str) -> bool:
    return bool(re.fullmatch(rf"(?:grand |sub-?)?totals?(?: (?:{FIGURES}|points|pts))?:?", text.casefold()))


def is_basing(text: str) -> bool:
    return bool(
        re.match(r"[\d¼-¾]", text) and re.search(rf"[\d¼-¾] ?(?:{_UNIT}(?![a-wyz])|[x×*] ?\d)", text.lower())
    )


def basing(text: str) -> dict[str, Any]:
    """The base, and perhaps the stands, from such as "40x20mm", "6 x 40x20mm", "6 x 25mm round" or "35x60mm oval"."""
    plain = re.sub(rf"\b(?:{STANDS}) of\b", "x", text.lower())
    shape = re.search(r"\b(round|square)s?\b", plain)
    oval = bool(re.search(r"\bovals?\b", plain))
    plain = re.sub(rf"\b(?:rounds?|squares?|ovals?|{STANDS})\b", "", plain).strip()
    numbers = [part.strip() for part in re.split(_TIMES, plain)]
    sides = 1 if shape or len(numbers) == 1 else 2
    unit = re.search(f"{_UNIT}$", numbers[-1])
    if not unit:
        raise ValueError(f'"{text[:40]}" is unclear. Put mm, cm or in after the size, as in 6 x 40x20mm.')
    # "20 x 25mm" could be one base or twenty.
    if (
        (oval and sides == 1)
        or len(numbers) > sides + 1
        or (len(numbers) == sides == 2 and re.search(r"\d [x×*] ", plain))
    ):
        examples = "35x60mm oval or 3 x 35x60mm oval" if oval else "40x20mm, 6 x 40x20mm or 6 x 25mm round"
        raise ValueError(f'"{text[:40]}" is unclear. Write it like {examples}.')
    lengths = [parse_length(side, unit[0]) for side in numbers[-sides:]]
    if shape and shape[1] == "square":
        lengths *= 2
    base = {"size": lengths, "oval": oval} if len(lengths) == 2 else {"diameter": lengths[0]}
    return {"base": base} | ({"stands": whole(numbers[0], STANDS)} if len(numbers) > sides else {})
