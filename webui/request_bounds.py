"""Bounds on the text and nesting of a request, checked before any route or rule sees it."""

import re
from contextlib import suppress

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.requests import HTTPConnection

MOST_CHARACTERS = 2000  # of any name, key, note or address
MOST_DEPTH = 20
MOST_VALUES = 100_000
_WHOLE_FILES = {("body", "setup")}  # bounded by the size of a body, and by their own readers
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")

Where = tuple[str | int, ...]


async def within_bounds(connection: HTTPConnection) -> None:
    """A dependency of every route."""
    check_bounds(connection.path_params, ("path",))
    check_bounds(connection.query_params.multi_items(), ("query",))
    # Only a body that its route has read already, so that a photo is still not read before its sender is let in.
    if isinstance(connection, Request) and connection.scope["route"].body_field and _is_json(connection):
        with suppress(ValueError, RecursionError):  # an empty body, or a file that is no JSON
            check_bounds(await connection.json(), ("body",))


def _is_json(request: Request) -> bool:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower().endswith("json")


def check_bounds(data: object, where: Where) -> None:
    waiting, counted = [(data, where)], 0
    while waiting:
        value, place = waiting.pop()
        if isinstance(value, str):
            _check_text(value, place)
        elif isinstance(value, dict | list | tuple):
            if (counted := counted + len(value)) > MOST_VALUES:
                raise _fault(where, f"It holds over {MOST_VALUES:,} values.")
            if len(place) > MOST_DEPTH:
                raise _fault(place[:2], f"It is nested over {MOST_DEPTH} deep.")
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(key, str):
                    _check_text(key, place)
                waiting.append((item, (*place, key)))


def _check_text(text: str, place: Where) -> None:
    if len(text) > MOST_CHARACTERS and place not in _WHOLE_FILES:
        raise _fault(place, f"Text can be at most {MOST_CHARACTERS:,} characters long.")
    if _HALF_A_CHARACTER.search(text):
        raise _fault(place, "The text holds half of a character (a lone surrogate). Type it again.")


def _fault(place: Where, message: str) -> RequestValidationError:
    return RequestValidationError([{"loc": place, "msg": message}])
