"""What the answer to a `PutDown` prompt does to the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.errors import Refused
from rules.prompts import Answer, PutDown
from rules.shares import evenly
from rules.table.pieces import Point, Stand
from rules.table.table import Table


@dataclass(frozen=True)
class Placement:
    """Stands as they were put down."""

    table: Table  # with them in their new places
    stands: tuple[Stand, ...]
    paths: dict[str, list[Point]]  # the centre's path from start to end, of each that had a start
    seen: frozenset[str]  # those whose paths were seen or traced, not just assumed straight
    absent: frozenset[str] = frozenset()  # those taken off, or whose places are in view and empty


def placement_of(table: Table, prompt: PutDown, answer: Answer) -> Placement:
    places, stands = answer.places or {}, prompt.stands
    free = [stand for stand in table.stands.values() if stand.id in places and stand.spare and not stand.unit]
    if prompt.arrival and free:
        stands = _sharing(stands, free)
    if strangers := places.keys() - {stand.id for stand in stands}:
        raise Refused(f"These stands are not the ones asked for: {', '.join(sorted(strangers))}.")
    if prompt.arrival and 0 < len(places) < len(stands):
        raise Refused(f"Put down all {len(stands)} stands, or use spares.")
    down = tuple(stand.put(place) for stand in stands if (place := places.get(stand.id, stand.place)))
    starts = {stand.id: stand.place.point for stand in stands if stand.place}
    between = {key: path[1:-1] for key, path in answer.paths.items() if key in starts and len(path) > 2}
    paths = {s.id: [starts[s.id], *between.get(s.id, ()), s.at.point] for s in down if s.id in starts}
    return Placement(
        table.with_stands(down),
        down,
        paths,
        frozenset(between),
        frozenset(stand.id for stand in stands) - places.keys(),
    )


def _sharing(stands: Sequence[Stand], spares: Sequence[Stand]) -> list[Stand]:
    """Spares standing in for new stands, with the figures shared evenly among them."""
    figures = sum(stand.figures for stand in stands)
    if len(spares) > (most := max(figures, 1)):  # a deserted gun has a stand but no figures
        raise Refused(f"That is {len(spares)} spare stands, and it takes at most {most}. Take some off.")
    return [
        replace(spare, unit=stands[0].unit, figures=share, wounded=0, place=None)
        for spare, share in zip(spares, evenly(figures, len(spares)), strict=True)
    ]
