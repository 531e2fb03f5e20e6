"""The named numbers in a unit's books, and the umpire's edits to them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from rules.ask import Ask
from rules.caching import game_cache
from rules.offers import Counter
from rules.words import NamedUnit


class Editable(NamedTuple):
    """A counter, with what sets it."""

    counter: Counter
    set: Callable[[int], object]
    only: Sequence[str] | None = None  # for a secret, the seats that may read of a change besides the umpire
    owner: str = ""  # whose it is, if not the unit's

    def secret(self, only: Sequence[str] | None, owner: str = "") -> "Editable":
        return self._replace(only=only, owner=owner)


@game_cache(maxsize=4096)  # the same few are wanted for every view
def _counter(key: str, label: str, value: int, most: int, words: tuple[str, ...], shown: bool) -> Counter:
    return Counter(key=key, label=label, value=value, most=most, words=list(words), shown=shown)


def quantity(
    key: str, label: str, value: int, change: Callable[[int], object], most: int = 999, *, shown: bool = True
) -> Editable:
    return Editable(_counter(key, label, value, max(most, value), (), shown), change)


def choice(
    key: str,
    label: str,
    value: int,
    change: Callable[[int], object],
    words: Iterable[str],
    *,
    shown: bool = False,
) -> Editable:
    """`words` name the values from 0 up."""
    names = tuple(words)
    return Editable(_counter(key, label, value, len(names) - 1, names, shown), change)


def switch(key: str, label: str, value: bool, change: Callable[[bool], object]) -> Editable:
    return choice(key, label, int(value), lambda number: change(bool(number)), ("no", "yes"))


def field(
    owner: object, name: str, label: str, most: int = 999, *, key: str = "", shown: bool = True
) -> Editable:
    """A number or a flag that is just an attribute."""
    value, change = getattr(owner, name), partial(setattr, owner, name)
    if isinstance(value, bool):
        return switch(key or name, label, value, change)
    return quantity(key or name, label, value, change, most, shown=shown)


def one_of(
    owner: object, name: str, label: str, words: Mapping[Any, str], *, shown: bool = False
) -> Editable:
    """An attribute that holds one of a few values, each given with its name."""
    values = list(words)
    now = values.index(getattr(owner, name))
    return choice(
        name, label, now, lambda number: setattr(owner, name, values[number]), words.values(), shown=shown
    )


def counters(books: Iterable[Editable]) -> list[Counter]:
    return [each.counter for each in books]


def edit(ask: Ask, unit: NamedUnit, books: Iterable[Editable], values: Mapping[str, int]) -> None:
    """Log and make the changes, in the books' own order. What follows from them is for the game to do after."""
    for counter, change, only, owner in books:
        if (value := values.get(counter.key)) is not None:
            before, now = (counter.words[each] if counter.words else each for each in (counter.value, value))
            text = f"The umpire changes {owner or unit.name}. {counter.label}: {now}, was {before}."
            ask.say(text, "umpire", units=[unit.id], only=only)
            change(value)
