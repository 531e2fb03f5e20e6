"""Caches that no two threads use at once.

Shapely builds a prepared shape's index on first use, without the GIL, so two threads that share one can crash.
Each open game therefore has caches of its own, behind its lock, and all other work has those of its thread.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

Given = ParamSpec("Given")
Made = TypeVar("Made")
Caches = dict[Callable[..., Any], Callable[..., Any]]  # each function's cached form


class _InUse(threading.local):
    def __init__(self) -> None:
        self.caches: Caches = {}


_in_use = _InUse()


def game_cache(maxsize: int) -> Callable[[Callable[Given, Made]], Callable[Given, Made]]:
    """What `functools.lru_cache` is elsewhere."""

    def decorate(function: Callable[Given, Made]) -> Callable[Given, Made]:
        @wraps(function, updated=())
        def cached(*args: Given.args, **kwargs: Given.kwargs) -> Made:
            caches = _in_use.caches
            if function not in caches:
                caches[function] = lru_cache(maxsize)(function)
            made: Made = caches[function](*args, **kwargs)
            return made

        return cached

    return decorate


@contextmanager
def using(caches: Caches) -> Iterator[None]:
    """The caller sees to it that no other thread is using them."""
    before, _in_use.caches = _in_use.caches, caches
    try:
        yield
    finally:
        _in_use.caches = before
