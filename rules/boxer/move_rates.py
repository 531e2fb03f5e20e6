"""How far each kind of mover goes, what the ground costs it, and what stands in its way."""

from rules.boxer.charts import Gait
from rules.boxer.forces import other
from rules.boxer.state import Game, Leader, Troops
from rules.kit.forced import Lane
from rules.table.footprints import Paths
from rules.table.routes import Going, Patch, uncovered


def gait(piece: Troops | Leader) -> Gait:
    if isinstance(piece, Leader):
        return "leader"
    choices: dict[Gait, bool] = {
        "limbered": piece.limbered,
        "gun": piece.gun,
        "mounted": piece.mounted,
        "prone": piece.prone,
        "square": piece.formation == "square",
        "boxers": piece.boxers,
        "open": piece.loose,
        "column": piece.formation == "column",
    }
    return next((name for name, holds in choices.items() if holds), "line")


def full_move(state: Game, piece: Troops | Leader) -> float:
    return state.charts.movement.movers[gait(piece)].move


def best_pace(state: Game, piece: Troops | Leader) -> float:
    """The inches that it covers on a road for each that it pays."""
    marching = isinstance(piece, Troops) and (piece.limbered or piece.formation == "column")
    return state.charts.movement.road if marching else 1.0


def going(state: Game, piece: Troops | Leader) -> Going:
    kinds, mover = state.charts.terrain.kinds, state.charts.movement.movers[gait(piece)]
    rates = {
        "open": 1,
        "road": 1 / best_pace(state, piece),
        "rough": mover.rough,
        "very_rough": mover.very_rough,
    }
    present = {each.kind for each in state.table.terrain}
    # A road lies on top of everything, so it bridges a stream and runs clear through a wood.
    on_top = sorted(
        (kind for kind in present if kinds[kind].going != "open" or kinds[kind].crossing),
        key=lambda k: (kinds[k].going != "road", not kinds[k].crossing, kinds[k].going != "very_rough", k),
    )
    patches, barriers = list[Patch](), []
    for kind in on_top:
        if rate := rates[kinds[kind].going]:
            patches.append(Patch(kind, state.table.ground(kind), rate, kinds[kind].crossing))
        else:
            barriers.append(uncovered(state.table, [kind], [patch.kind for patch in patches]))
    return Going(state.table.size, tuple(barriers), tuple(patches))


def disorders(state: Game, piece: Troops | Leader, paths: Paths, error: float = 0.0) -> bool:
    """Whether any tray that went further than the error crossed ground that disorders it."""
    bad, kinds = state.charts.movement.movers[gait(piece)].disorders, state.charts.terrain.kinds
    routes = [
        route for route in map(going(state, piece).along, paths.values()) if route.length > error + 1e-6
    ]
    return any(
        (kinds[leg.kind].going if leg.kind else "open") in bad for route in routes for leg in route.legs
    )


def lane(state: Game, piece: Troops | Leader, *, friends: bool = False, closing: bool = False) -> Lane:
    """What stops it going straight on: the enemy, and if asked `friends` too.

    A unit that is `closing`, as in a follow-up, need only stay plainly out of contact.
    """
    keep = 2 * state.charts.measures.touching if closing else state.charts.measures.keep_from_enemy
    own = state.of_side(piece.side) - {piece.id} if friends else ()
    return Lane(state.table, going(state, piece), state.of_side(other(piece.side)), keep, own)
