"""Who is attached to whom, and who is in command."""

from typing import get_args

from rules.boxer.forces import Rank
from rules.boxer.state import Game, Leader, Troops
from rules.kit.units import apart, near


def host(state: Game, piece: Leader | Troops) -> Troops | None:
    """The unit that a higher leader or a gun is attached to: the nearest that it touches."""
    touching, stands = state.charts.measures.touching, state.trays(piece)
    units = [unit for unit in state.seen(piece.side) if isinstance(piece, Leader) or not unit.gun]
    # Once attached, a leader stays so until he has plainly left, or every roll would be a close call.
    for unit in units:
        kept = isinstance(piece, Leader) and piece.attached == unit.id
        if kept and apart(state.table.leaning(1), stands, state.trays(unit), touching) <= touching:
            return unit
    gaps = [(apart(state.table, stands, state.trays(unit), touching), unit) for unit in units]
    return min((pair for pair in gaps if pair[0] <= touching), key=lambda p: p[0], default=(0, None))[1]


def note_attachments(state: Game) -> None:
    for leader in state.leaders.values():
        leader.attached = unit.id if (unit := host(state, leader)) else None


def attached_leaders(state: Game, unit: Troops) -> list[Leader]:
    """The senior first."""
    hopeful = state.on(state.table.leaning(1)) if state.table.slack else state
    found = [
        leader
        for leader in state.leaders.values()
        if leader.side == unit.side
        and near(hopeful.table, state.trays(leader), state.trays(unit), state.charts.measures.touching)
        and host(state, leader) is unit
    ]
    return sorted(found, key=lambda leader: -get_args(Rank).index(leader.rank))


def attached_guns(state: Game, unit: Troops) -> list[Troops]:
    return [gun for gun in state.seen(unit.side) if gun.gun and host(state, gun) is unit]


def superior_in_radius(state: Game, unit: Troops) -> Leader | None:
    main = state.parts(unit)[0]
    return next(
        (
            leader
            for leader in state.leaders.values()
            if leader.side == unit.side
            and (not leader.commands or main.id in leader.commands)
            and near(state.table, state.trays(leader), state.trays(unit), state.charts.leaders.radius)
        ),
        None,
    )


def has_officer(state: Game, unit: Troops) -> bool:
    return any(part.officer for part in state.parts(unit))


def lost_own_leaders(state: Game, unit: Troops) -> bool:
    return unit.had_leaders and not any(part.officer or part.nco for part in state.parts(unit))
