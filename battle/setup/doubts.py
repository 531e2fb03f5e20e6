"""Numbers that are allowed, but look like slips."""

from collections import defaultdict
from collections.abc import Iterator

from battle.setup.model import Setup
from battle.setup.rule_set_part import charts_of, contradictions, rules_of
from rules.words import capital, count, inches, listed

# In inches, each is beyond anything that a club uses. In the smaller unit, each is a usual size.
_NARROW_SIDE, _LONG_SIDE = 10, 20  # of a base
_TAG = 8
_HEIGHT = 10  # of a flag
_TABLE_DEPTH = 100
_LENS = 150
_MOST_NAMED = 3
_UNITS = {"mm": "millimetres", "cm": "centimetres"}


def doubts(setup: Setup) -> list[str]:
    return doubted_sizes(setup) + doubted_charts(setup)


def doubted_charts(setup: Setup) -> list[str]:
    charts = charts_of(rules_of(setup.rules), setup.charts)
    return [capital(fault) for fault in contradictions(charts).values()]


def doubted_sizes(setup: Setup) -> list[str]:
    """One question for each size that looks like millimetres or centimetres, naming all that have it."""
    owners: dict[tuple[str, str, tuple[float, ...]], list[str]] = defaultdict(list)
    for owner, what, unit, size in _doubted(setup):
        owners[what, unit, size].append(owner)
    questions = []
    for (what, unit, size), named in owners.items():
        names = [name for name in dict.fromkeys(named) if name]
        questions.append(
            f"{what}{f' of {some_of(names)}' if names else ''} is {' by '.join(map(inches, size))}. "
            f'If you meant {_UNITS[unit]}, give the unit, as in "{max(size):g} {unit}".'
        )
    return questions


def some_of(names: list[str]) -> str:
    """Such as "A, B, C and 5 others"."""
    rest = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], count(rest, "other")] if rest > 1 else names)


def _doubted(setup: Setup) -> Iterator[tuple[str, str, str, tuple[float, ...]]]:
    if min(setup.table.size) >= _TABLE_DEPTH:
        yield "", "The table", "cm" if min(setup.table.size) < 400 else "mm", setup.table.size
    for camera in setup.cameras:
        if camera.height and camera.height >= _LENS:
            yield "", "A lens's height", "cm", (camera.height,)
    stands = [(unit.name or unit.id, stand) for unit in setup.units for stand in unit.stands]
    for owner, stand in stands + [("the spares", spare) for spare in setup.spares]:
        sides = stand.size or (stand.diameter or 0,)
        if min(sides) >= _NARROW_SIDE or max(sides) >= _LONG_SIDE:
            yield owner, "A base", "mm", sides
        for tag in stand.tags:
            if tag.size >= _TAG:
                yield owner, "A tag", "mm", (tag.size,)
            if tag.height >= _HEIGHT:
                yield owner, "The height of a tag", "mm", (tag.height,)
