"""Lengths in text stay numbers until they are shown, so that they are rounded once, in the reader's unit.

`Length.field` is what a sentence holds, such as "Up to ⟦7.874016⟧". Whatever hands text to a reader calls `shown`.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from rules.caching import game_cache

Units = Literal["in", "cm"]
Worded = TypeVar("Worded")
Change = Callable[[str], str]

_OPEN, _CLOSE = "⟦", "⟧"
# A name that holds one of these would reverse the rest of its sentence. Right-to-left scripts need none.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
PER_INCH = {"in": 1.0, "cm": 2.54}
_NEAR = 0.05  # inches from a limit, within which rounding the limit could put a reading on its other side


@dataclass(frozen=True)
class Length:
    inches: float
    decimals: int | None = None  # of a reading. A stated length has no needless zeros.
    error: float = 0.0
    exact: bool = False  # a limit that a reading is judged against, so that it is never cut to the millimetre

    @property
    def field(self) -> str:
        """Part of the saved game's format: the inches, then any of the rest."""
        value, error = (f"{number:.6f}".rstrip("0").rstrip(".") for number in (self.inches, self.error))
        decimals = "" if self.decimals is None else self.decimals
        parts = f"{value}|{decimals}|{error if self.error else ''}|{'exact' if self.exact else ''}"
        return f"{_OPEN}{parts.rstrip('|')}{_CLOSE}"

    def words(self, units: Units, beside: Sequence["Length"] = ()) -> str:
        """`beside` are the lengths in the same text."""
        value = self.inches * PER_INCH[units]
        if self.decimals is None:
            fine = units == "in" or self.exact or self._fine or any(map(self._is_near, beside))
            return f"{round(value, 2 if fine else 1):g}\u00a0{units}"
        # The error is rounded up, so that it never reads as less than it is.
        scale = 10**self.decimals
        error = math.ceil(round(self.error * PER_INCH[units] * scale, 3)) / scale
        margin = f" ± {error:.{self.decimals}f}" if self.error else ""
        return f"{value:.{self.decimals}f}{margin}\u00a0{units}"

    @property
    def _fine(self) -> bool:
        """Whether it is shown to the hundredth of an inch."""
        if self.decimals is None:
            return round(self.inches, 2) != round(self.inches, 1)
        return self.decimals > 1

    def _is_near(self, reading: "Length") -> bool:
        return reading._fine and abs(reading.inches - self.inches) <= reading.error + _NEAR


def shown(worded: Worded, units: Units = "in") -> Worded:
    """A text with its lengths in words, or a model, list or dict with that done to every text in it."""

    def readable(text: str) -> str:
        if text.isascii():
            return text
        return _DIRECTION_CONTROLS.sub("", _text(text, units) if _OPEN in text else text)

    return each_text(worded, readable)


def said(text: str, words: Callable[[Length], str]) -> str:
    """A text with its lengths put in some other words."""
    return "".join(part if isinstance(part, str) else words(part) for part in _parts(text))


def each_text(worded: Worded, change: Change) -> Worded:
    found: Worded = _changed(worded, change)
    return found


def _changed(value: Any, change: Change) -> Any:
    """Gives the very same object where no text in it changes, which spares copying most of a view."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        if not (value and isinstance(value[0], str | BaseModel | dict)):
            return value
        items = [_changed(item, change) for item in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    if isinstance(value, BaseModel):
        return value.model_copy(update=changes) if (changes := _changes(vars(value), change)) else value
    if isinstance(value, dict):
        return value | changes if (changes := _changes(value, change)) else value
    return value


def _changes(fields: dict[str, Any], change: Change) -> dict[str, Any]:
    return {
        name: new
        for name, old in fields.items()
        if old and not isinstance(old, int) and (new := _changed(old, change)) is not old
    }


@game_cache(maxsize=1024)
def _text(text: str, units: Units) -> str:
    parts = _parts(text)
    lengths = [part for part in parts if isinstance(part, Length)]
    return "".join(part if isinstance(part, str) else part.words(units, lengths) for part in parts)


def _parts(text: str) -> list[str | Length]:
    first, *rest = text.split(_OPEN)
    parts: list[str | Length] = [first]
    for piece in rest:
        field, closed, after = piece.partition(_CLOSE)
        parts += [length, after] if closed and (length := _read(field)) else [_OPEN + piece]
    return parts


def _read(field: str) -> Length | None:
    """None for anything else between the same brackets, as there may be in a unit's name."""
    value, decimals, error, exact = [*field.split("|"), "", "", ""][:4]
    try:
        length = Length(float(value), int(decimals) if decimals else None, float(error or 0), bool(exact))
    except ValueError:
        return None
    return length if 0 <= (length.decimals or 0) <= 6 and 0 <= length.error < 1e6 else None
