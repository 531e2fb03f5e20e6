"""Reads lengths as people type them: 40mm, 4 cm, 6 ft, 5' 11", 71½, 3/4 or 0,75.

The page has the same grammar in webui/client/src/numbers.ts. One table of cases tests both.
"""

import re
import unicodedata
from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

LONGEST_TEXT = 40

_UNITS = {
    "mm|millimet(?:re|er)s?": 1 / 25.4,
    "cm|centimet(?:re|er)s?": 1 / 2.54,
    "m|met(?:re|er)s?": 1 / 0.0254,
    "in|ins|inch|inches|[\"″”“]|''": 1.0,
    "ft|foot|feet|['′’]": 12.0,
}
_NUMBER = r"(?:[0-9]+[ -]+)?[0-9]+ ?/ ?[0-9]+|[0-9]*[.,][0-9]+|[0-9]+[.,]?"
_LENGTH = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<number>{_NUMBER}) ?(?P<unit>[^0-9 ]*)(?: ?(?P<rest>{_NUMBER}) ?(?P<last>\D*))?"
)
_CURE = "Write it like 2.5, 3/4, 40 mm, 4 cm or 6 ft."


def parse_length(text: str, unit: str = "in") -> float:
    """Inches. A bare number is in `unit`. Raises `ValueError` with the cause and cure."""
    found = _LENGTH.fullmatch(_plain(text)) if len(text) <= LONGEST_TEXT else None
    scale = found and _scale(found["unit"] or unit)
    if found and scale and not found["rest"]:
        length = _number(found["number"]) * scale
    elif found and scale == 12 and _scale(found["last"] or "in") == 1:
        length = _number(found["number"]) * 12 + _number(found["rest"])
    else:
        raise ValueError(f'"{text[:LONGEST_TEXT]}" is not a length. {_CURE}')
    # Far below any tape, and so that 152.4 cm is 60 in exactly.
    return round(-length if found["sign"] == "-" else length, 9)


def _plain(text: str) -> str:
    """The space keeps 71½ from turning into 711/2."""
    text = re.sub("[¼-¾⅐-⅞]", lambda half: " " + unicodedata.normalize("NFKC", half[0]), text)
    return " ".join(text.lower().replace("⁄", "/").replace("−", "-").split())


def _scale(unit: str) -> float | None:
    return next((scale for names, scale in _UNITS.items() if re.fullmatch(rf"(?:{names})\.?", unit)), None)


def _number(text: str) -> float:
    if "/" in text:
        *whole, above, below = map(int, re.findall("[0-9]+", text))
        if above >= below:
            raise ValueError(f"{text} is unclear. Put a space before the fraction, as in 1 1/2.")
        return sum(whole) + above / below
    if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", text):
        raise ValueError(f"{text} is unclear. Write {text.replace(',', '')} or {text.replace(',', '.')}.")
    return float(text.replace(",", "."))


class _TypedLength:
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(
            lambda value: parse_length(value) if isinstance(value, str) else value, handler(source)
        )

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return handler(schema) | {"x-unit": "in"}


# Marks a model's number as inches, which may be given as text: `Annotated[float, Field(gt=0), LENGTH]`.
LENGTH = _TypedLength()
