"""Finds the move that a unit is making, or else the last one that it made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from battle.live.play import Play
from battle.positions import Positions
from rules.engine import NUDGE
from rules.state import State
from rules.table.pieces import Point, Stand
from rules.table.table import Table


@dataclass(frozen=True)
class LastMove:
    before: State
    stands: list[Stand]  # at their starts
    paths: dict[str, list[Point]]  # of those that were seen or traced on the way


def last_move(play: Play, positions: Positions, now: Table, stands: Sequence[Stand]) -> LastMove | None:
    """It looks no further back than the turn before this one."""
    if starts := _starts(play.state, now, stands):
        seen = {s.id: positions.path(s.id, s.at.point, now.stands[s.id].at.point) for s in starts}
        return LastMove(play.state, starts, {key: path for key, path in seen.items() if path})
    earlier: list[tuple[int, int | None]] = [(play.record.head, None)] if play.record.progress else []
    for entry in reversed(play.recent):
        if entry.parent is None or entry.turn < play.state.turn - 1:
            break
        earlier.append((entry.parent, entry.id))
    for parent, made in earlier:
        before = play.saved_game.state(parent)
        if starts := _starts(before, now, stands):
            progress = play.journal.progress_of(made) if made else play.record.progress
            traced = {
                key: path
                for answer in (progress.answers if progress else ())
                for key, path in answer.paths.items()
            }
            paths = {
                s.id: [s.at.point, *traced[s.id][1:-1], now.stands[s.id].at.point]
                for s in starts
                if s.id in traced
            }
            return LastMove(before, starts, paths)
    return None


def _starts(state: State, now: Table, stands: Sequence[Stand]) -> list[Stand]:
    """These stands as a state has them, if any has since been more than nudged."""
    starts = [start for stand in stands if (start := state.table.stands.get(stand.id)) and start.place]
    moved = any(math.dist(start.at.point, now.stands[start.id].at.point) > NUDGE for start in starts)
    return starts if moved else []
