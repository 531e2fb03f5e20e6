"""The kinds of value that a club writes beyond plain numbers: amounts, distances and lists of words."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field, PlainValidator, WithJsonSchema

from rules.kit.amounts import LARGEST, WIDTHS, terms
from rules.typed_lengths import parse_length


def _typed(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)[:60]


def _amount(least: int, most: int, *, rolled: bool = True) -> Callable[[object], int | str]:
    def read(value: object) -> int | str:
        if isinstance(value, str):
            first, *rest = terms(value)
            if not rolled and any(term.dice for term in (first, *rest)):
                raise ValueError(f"cannot be rolled for. Take the dice out of {_typed(value)}")
            if rest or first.dice or first.name:
                return value.strip()
            value = int(first.times) if first.times.denominator == 1 else float(first.times)
        if isinstance(value, bool) or not isinstance(value, int):
            raise ValueError(f'should be a whole number, or text such as "d6+1", not {_typed(value)}')
        if not least <= value <= most:
            raise ValueError(f"should be from {least} to {most}, not {value}")
        return value

    return read


def _distance(value: object) -> float | str:
    if isinstance(text := value, str):
        try:
            value = parse_length(text)
        except ValueError as unread:
            if "is unclear" in str(unread):
                raise
            found = terms(text, distance=True)
            if len(found) == 1 and found[0].times < 0:
                raise ValueError(f"should be 0 or more, not {_typed(value)}") from None
            return text.strip()
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(f'should be a length, such as 6, "15 cm" or "2 bw", not {_typed(value)}')
    if not 0 <= value <= LARGEST:
        raise ValueError(f"should be from 0 to {LARGEST} inches, not {value:g}")
    return float(value)


def _reach(value: object) -> float | str:
    with suppress(ValueError):
        if isinstance(value, str):
            first, *rest = terms(value, distance=True)
            if first.unit == WIDTHS and first.times >= 0 and not (rest or first.dice or first.name):
                return value.strip()
    return _distance(parse_length(value) if isinstance(value, str) else value)


_TEXT = WithJsonSchema({"type": "string", "x-amount": True})
_LENGTH = WithJsonSchema(
    {"type": "number", "minimum": 0, "maximum": LARGEST, "x-unit": "in", "x-or-text": True}
)

# The markers by which the cross-checks find the names that a value uses.
IS_AMOUNT, IS_DISTANCE = "amount", "distance"

Amount = Annotated[int | str, PlainValidator(_amount(-LARGEST, LARGEST)), _TEXT, IS_AMOUNT]
Number = Annotated[int | str, PlainValidator(_amount(-LARGEST, LARGEST, rolled=False)), _TEXT, IS_AMOUNT]
Dice = Annotated[int | str, PlainValidator(_amount(1, 20)), _TEXT, IS_AMOUNT]
Distance = Annotated[float | str, PlainValidator(_distance), _LENGTH, IS_DISTANCE]  # it may be rolled
Reach = Annotated[float | str, PlainValidator(_reach), _LENGTH, IS_DISTANCE]  # a length, or base widths


def about(title: str, description: str, default: Any = ..., *, names: str = "", **limits: Any) -> Any:
    """A field as the page's editor shows it. `names` is the chart whose keys it holds."""
    extra: dict[str, Any] | None = {"x-names": names} if names else None
    return Field(default, title=title, description=description, json_schema_extra=extra, **limits)
