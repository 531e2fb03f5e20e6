"""The formations of a club's chart: which one a unit is in, and changing to another."""

from collections.abc import Sequence

import shapely

from rules.ask import Ask
from rules.club import free_moves, ground, situation
from rules.club.state import Body, Club
from rules.kit.charges import touches
from rules.kit.formations import Shape, drawn_up, shape_of
from rules.kit.movement import misplaced
from rules.kit.proposals import proposed
from rules.kit.travel import travelled
from rules.placement import Placement
from rules.prompts import Check
from rules.table.footprints import GRAZE, OVERLAP
from rules.table.moves import Places, places_of, put
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import edge_gap

_SHAPES: dict[str, Shape] = {"line": "line", "column": "column", "square": "square"}


def shape(state: Club, key: str) -> Shape | None:
    entry = state.charts.formations.entries.get(key)
    return entry.shape or _SHAPES.get(key) if entry else None


def open_to(state: Club, unit: Body) -> list[str]:
    entries = state.charts.formations.entries
    return [key for key, entry in entries.items() if situation.of(state, unit).is_all(entry.when)]


def _read(stands: Sequence[Stand]) -> Shape | None:
    """A block counts as a column unless it is wider than it is deep, in stands."""
    found = shape_of(stands) if len(stands) > 1 else None
    if found and found[0] == "grid":
        return "line" if found[1] ** 2 > len(stands) else "column"
    return found[0] if found else None


def take_up(state: Club, unit: Body) -> None:
    """The formation that its stands are drawn up in, or else the first that it may have."""
    keys, now = open_to(state, unit), _read(state.table.of(unit.id))
    unit.formation = next((key for key in keys if now and shape(state, key) == now), next(iter(keys), ""))


def broken_by(state: Club, unit: Body, after: Sequence[Stand]) -> str:
    """Why a move that is no change of formation may not leave its stands like this."""
    if not shape(state, unit.formation) or (now := _read(after)) in (None, shape(state, unit.formation)):
        return ""
    if now == _read(state.table.of(unit.id)):  # losses have left it so
        return ""
    return f"That is a {now}, and it is in {state.charts.word(unit.formation)}. Change formation first."


def _fault(state: Club, unit: Body, key: str, after: Sequence[Stand], allowed: float = OVERLAP) -> str:
    table, wanted, before = state.table, shape(state, key), state.table.of(unit.id)
    if _read(after) != wanted:
        return f"That is not yet a {wanted}."
    if min(edge_gap(was, now) for was in before for now in after) > state.charts.contact + table.slack:
        return "It must form up where it stands."
    if any(shapely.intersects_xy(ground.closed_ground(state, unit), *stand.at.point) for stand in after):
        return ground.barrier(state, unit)
    for enemy in state.living if state.charts.has_melee else ():
        if enemy.side != unit.side and touches(after, table.of(enemy.id), state.charts.contact):
            return f"That is touching {enemy.name}, which takes a charge."
    return misplaced(table, after, {key: each.name for key, each in state.units.items()}, (), allowed).text


def layout(state: Club, unit: Body, key: str) -> Places | None:
    """On its present front if there is room, or else as near to that as there is."""
    stands, wanted = state.table.of(unit.id), shape(state, key)
    if not wanted or len(stands) < 2:
        return places_of(stands)
    facing = stands[0].at.facing if _read(stands) == "square" else middle(stands).facing
    centre, (width, _) = Place(*middle(stands).point, facing), stands[0].size
    ahead = max(centre.relative(stand.front)[1] for stand in stands)
    for right, forward in ((0, 0), (0, 1), (0, -1), (-1, 0), (1, 0), (0, 2)):
        places = drawn_up(
            stands, wanted, Place(*centre.offset(right * width, ahead + forward * width), facing)
        )
        if not _fault(state, unit, key, put(stands, places), GRAZE):
            return places
    return None


def change(state: Club, ask: Ask, unit: Body, key: str) -> None:
    before, name, wanted = state.table.of(unit.id), state.charts.word(key), shape(state, key)
    drawn = []
    if wanted and len(before) > 1:

        def check(placement: Placement) -> Check:
            fault = _fault(state, unit, key, placement.stands)
            return Check(ok=not fault, text=fault or f"It is in {name}.")

        places = layout(state, unit, key) or drawn_up(before, wanted, middle(before))
        offers = proposed([(f"In {name}", places)])
        after = ask.place(f"Put {unit.name} in {name}.", unit.side, before, offers, check).stands
        drawn = free_moves.leave_ghost(state, unit, travelled(before, after))
    unit.formation, unit.moved = key, True
    ask.say(f"{unit.name} formed {name}.", "move", units=[unit.id], marks=drawn)
