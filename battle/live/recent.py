"""Work that several pages would otherwise each do again."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Made = TypeVar("Made")


class Recent(Generic[Made]):
    """The last few results, found by equal inputs. Tables and scenes have no hash, so `lru_cache` won't do."""

    def __init__(self, make: Callable[..., Made], most: int) -> None:
        self._make = make
        self._made: deque[tuple[tuple[object, ...], Made]] = deque(maxlen=most)

    def __call__(self, *inputs: object) -> Made:
        for known, made in self._made:
            if known == inputs:
                return made
        made = self._make(*inputs)
        self._made.appendleft((inputs, made))
        return made
