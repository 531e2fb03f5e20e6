"""A move of the player's own choosing: its check, and the moves offered at a tap."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import shapely

from rules.ask import Ask
from rules.boxer.forced_moves import escorts, halted, report
from rules.boxer.forces import FORMATIONS, WESTERN, other
from rules.boxer.formations import recognise, reform
from rules.boxer.move_rates import disorders, going, lane
from rules.boxer.positions import nearest_enemy
from rules.boxer.state import Game, Leader, Troops
from rules.boxer.victory import yard
from rules.kit import orders, proposals
from rules.kit.forced import affordable
from rules.kit.formations import escorted, places_behind
from rules.kit.movement import Judgement, Measured, Move, MoveRules
from rules.kit.units import apart, neighbours_of
from rules.table.moves import Places, carried, places_of, put, shifted
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading, turn_between
from rules.words import inches

WHEEL = 45.0  # the most degrees that an offered move wheels a unit in ranks


def too_near_or_far(state: Game, piece: Troops | Leader, after: Sequence[Stand]) -> str:
    """Why a unit may not end a move or a change here: it is too near the enemy, or too far from its scouts."""
    keep, cautious = state.charts.measures.keep_from_enemy, state.table.leaning(-1)
    for key in neighbours_of(state.table, after, keep):
        if (enemy := state.troops.get(key)) and enemy.side == other(piece.side):
            was = apart(state.table, state.trays(piece), state.trays(enemy))
            if apart(cautious, after, state.trays(enemy)) < min(keep, was) - 1e-6:
                return f"Only a charge may come within {inches(keep)} of {enemy.name}."
    if isinstance(piece, Troops):
        reach = state.weapon(piece).reach
        for part in state.parts(piece):
            if part is not piece and (trays := state.trays(part)):
                allowed = max(reach, apart(state.table, state.trays(piece), trays))
                if apart(state.table.leaning(1), after, trays) > allowed:
                    return f"Scouts must stay within {inches(reach)} of their unit."
    return ""


def _changed(state: Game, piece: Troops | Leader, after: Sequence[Stand]) -> str:
    if isinstance(piece, Leader) or len(after) == 1 or piece.gun:
        return ""
    if (found := recognise(state.charts, piece, after)) not in (None, piece.formation):
        return f"That is {FORMATIONS[found]}. A change comes before moving."
    turned = _faced_about(piece, state.trays(piece), after)
    return "That is an about-face. A change comes before moving." if turned else ""


def move_of(state: Game, piece: Troops | Leader, allowance: float) -> Move:
    """Hidden enemies play no part in its check, which would give them away."""
    state = state.model_copy()  # its table is about to be replaced
    return Move(
        state.table,
        state.trays(piece),
        state.charts.measures.touching if _emplaced(piece) else allowance,
        going(state, piece),
        state.names,
        rules=MoveRules(
            held_to_path=True, farthest_pays=True, through_friends=state.charts.movement.through_friends
        ),
        friends=state.of_side(piece.side),
        enemies=state.of_side(other(piece.side)),
        escorts=[stand.unit for stand in escorts(state, piece)],
        forbids=lambda after: too_near_or_far(state, piece, after) or _changed(state, piece, after),
    )


def _emplaced(piece: Troops | Leader) -> bool:
    return isinstance(piece, Troops) and piece.emplaced


def _farthest(
    state: Game,
    piece: Troops | Leader,
    move: Move,
    direction: float,
    facing: float | None = None,
    limit: float = math.inf,
) -> Places | None:
    """The longest legal move found along a direction, wheeling to a facing if one is given."""
    trays = move.stands
    turned = trays if facing is None else put(trays, carried(trays, Place(*middle(trays).point, facing)))
    far = min(affordable(move.going, trays, direction, move.allowance), limit)
    far = lane(state, piece).run(turned, direction, far)
    far_less_swing = far - max(math.dist(a.at.point, b.at.point) for a, b in zip(trays, turned, strict=True))
    tries = dict.fromkeys([far_less_swing, far_less_swing - move.rules.through_friends, far / 2, far / 4])
    return next(filter(move.allows, (shifted(turned, direction, each) for each in tries if each > 0.5)), None)


def _ideas(state: Game, unit: Troops, move: Move) -> Iterator[tuple[str, Places | None]]:
    centre, enemy = middle(move.stands), nearest_enemy(state, unit.side, move.stands)
    farthest, square = partial(_farthest, state, unit, move), unit.formation == "square"
    if not unit.emplaced and (goal := _goal(state, unit, move.stands, enemy)):
        name, point = goal
        direction, far = heading(centre.point, point), math.dist(centre.point, point)
        wheeled = centre.facing + max(-WHEEL, min(turn_between(centre.facing, direction), WHEEL))
        facing = None if square else direction if unit.gun else wheeled
        yield f"Towards {name}", farthest(direction, facing, far) or farthest(direction, None, far)
    if not unit.emplaced and not square:
        yield "Straight ahead", farthest(centre.facing)
        yield "Straight back", farthest(centre.facing + 180)
    if enemy and not square:
        yield f"Turn to face {enemy.name}", proposals.facing(move, middle(state.trays(enemy)).point)


def _joining(state: Game, leader: Leader, move: Move) -> Iterator[tuple[str, Places | None]]:
    (stand,) = move.stands
    units = sorted(state.seen(leader.side), key=lambda unit: apart(state.table, [stand], state.trays(unit)))
    for unit in [unit for unit in units if unit.id != leader.attached][:3]:
        options = ({stand.id: place} for place in places_behind(stand, state.trays(unit)))
        yield f"Join {unit.name}", next(filter(move.allows, options), None)
    yield "Straight back", _farthest(state, leader, move, stand.at.facing + 180, limit=3)


def _goal(
    state: Game, unit: Troops, trays: Sequence[Stand], enemy: Troops | None
) -> tuple[str, Point] | None:
    objective = yard(state)
    bound = unit.relief if unit.side == WESTERN else unit.on_foot
    if bound and not objective.is_empty and not objective.intersects(shapely.Point(middle(trays).point)):
        inside = objective.representative_point()
        return "the yard", (inside.x, inside.y)
    return (enemy.name, middle(state.trays(enemy)).point) if enemy else None


def _faced_about(unit: Troops, before: Sequence[Stand], after: Sequence[Stand]) -> bool:
    """Whether trays were spun where they stood, rather than wheeled round."""
    wheeled = turn_between(*(heading(trays[0].at.point, trays[-1].at.point) for trays in (before, after)))
    spun = turn_between(middle(before).facing, middle(after).facing)
    return unit.formation != "square" and abs(turn_between(wheeled, spun)) > 135


def move(state: Game, ask: Ask, piece: Troops | Leader, allowance: float) -> None:
    plan, leaders, emplaced = move_of(state, piece, allowance), escorts(state, piece), _emplaced(piece)
    ideas = _joining(state, piece, plan) if isinstance(piece, Leader) else _ideas(state, piece, plan)
    offers = proposals.proposed(
        (label, places and escorted(plan.stands, leaders, places))
        for label, places in [*ideas, ("Stay where it is", places_of(plan.stands))]
    )

    def judge(found: Measured) -> Judgement:
        if not found.moved:
            return Judgement("", "It has not moved.")
        judged = plan.judge(found)
        if judged.fault:
            return (
                Judgement("far", "An emplaced gun can only pivot.")
                if emplaced and judged.fault == "far"
                else judged
            )
        notes = [judged.text]
        if (
            isinstance(piece, Troops)
            and len(found.after) > 1
            and not recognise(state.charts, piece, found.after)
        ):
            notes.append(f"Tidy the trays into {FORMATIONS[piece.formation]}.")
        if disorders(state, piece, found.paths, found.error):
            notes.append("The ground disorders it.")
        return Judgement("", " ".join(notes))

    company = "".join(f", with {state.leaders[stand.unit].name}" for stand in leaders)
    text = f"Pivot {piece.name}." if emplaced else f"Move {piece.name} up to {inches(allowance)}{company}."
    made, _ = orders.order_move(
        ask,
        text,
        piece.side,
        plan,
        offers,
        rule="B-MOVE-3",
        marks=[] if emplaced else None,
        escorts=leaders,
        judge=judge,
    )
    if not made.moved:
        ask.say(f"{piece.name} stayed put.", "move", rule="B-MAN-2", units=[piece.id], minor=True)
        return
    piece.moved = True
    stopped = halted(state, ask, piece, made.before, made.paths)
    if isinstance(piece, Troops):
        reform(state, piece)
    if emplaced:
        ask.say(f"{piece.name} pivoted.", "move", rule="B-MOVE-1", units=[piece.id])
    else:
        paths, used = None if stopped else made.paths, [state.charts.movement]
        report(
            state, ask, piece, made.before, "moved", "B-MOVE-1", paths=paths, error=made.error, charts=used
        )
