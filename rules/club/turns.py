"""The sides take turns. In its own, each unit may move and then attack."""

from fractions import Fraction

from rules.ask import Ask
from rules.club import firing, movement
from rules.club.state import Body, Club
from rules.offers import UNSEEN, Action
from rules.state import Result
from rules.story import UMPIRE
from rules.words import capital, count, inches


def _waits(state: Club, unit: Body) -> list[str]:
    if not state.turn:
        return ["The game has not started."]
    if unit.side != state.side:
        return ["It is not this side's turn."]
    return ["It has attacked this turn."] if unit.fired else []


def move_reasons(state: Club, unit: Body) -> list[str]:
    if not state.troop(unit).move:
        return ["It cannot move."]
    return _waits(state, unit) or ["It has moved this turn."] * unit.ordered


def _weapon_reasons(state: Club, unit: Body, key: str) -> list[str]:
    slow = unit.moved and not state.charts.weapons.entries[key].fires_after_moving
    return _waits(state, unit) or ["It cannot fire this after moving."] * slow


def ready(state: Club, unit: Body) -> bool:
    """Whether it can still move, or might hit something. An unseen enemy or a close call counts."""
    if state.result or not unit.figures or _waits(state, unit):
        return False
    return not move_reasons(state, unit) or any(
        (shot.legal is not False or shot.close_call) and not _weapon_reasons(state, unit, shot.weapon)
        for shot in firing.shots(state, unit.id)
    )


def actions(state: Club, seat: str, unit_id: str | None) -> list[Action]:
    if state.result:
        return []
    if unit_id is None:
        return [action for action in _general(state) if seat in (UMPIRE, action.by)]
    unit = state.units.get(unit_id)
    return [*_moves(state, unit), *_attacks(state, unit)] if unit and unit.figures else []


def _general(state: Club) -> list[Action]:
    if not state.turn:
        return [Action(key="start", kind="start", label="Start the game", by=UMPIRE)]
    early = [f"The game lasts {count(state.charts.game.turns, 'turn')}."]
    movers = [unit.id for unit in _movers(state)]
    together = Action(
        key="moves",
        kind="moves",
        label="Move several units",
        by=state.side,
        detail="Move them all, then confirm once",
        moves=True,
        along=movers,
    )
    return [
        *[together] * (len(movers) > 1),
        Action(key="end", kind="end", label=f"End the turn of {state.side_name(state.side)}", by=state.side),
        Action(key="stop", kind="stop", label="Stop the game", by=UMPIRE, reasons=early),
    ]


def _movers(state: Club) -> list[Body]:
    return [unit for unit in state.living if state.table.of(unit.id) and not move_reasons(state, unit)]


def _moves(state: Club, unit: Body) -> list[Action]:
    unseen = [] if state.table.of(unit.id) else [UNSEEN.format(unit.name)]
    move = Action(
        key="move",
        kind="move",
        label="Move",
        by=unit.side,
        unit=unit.id,
        detail=f"Up to {inches(state.troop(unit).move)}",
        reasons=move_reasons(state, unit) + unseen,
        impossible=bool(unseen),
        moves=True,
        along=[each.id for each in _movers(state)],
    )
    return [move] if state.turn else []


def _attacks(state: Club, unit: Body) -> list[Action]:
    weapons = state.charts.weapons
    ranked = sorted(
        firing.shots(state, unit.id),
        key=lambda shot: (-shot.expected_hits * weapons.entries[shot.weapon].removes, shot.distance or 0),
    )
    found = [
        Action(
            key=f"fire:{shot.weapon}:{shot.target}",
            kind="fire",
            label=f"{capital(weapons.name_of(shot.weapon))} at {state.units[shot.target].name}",
            by=unit.side,
            unit=unit.id,
            target=shot.target,
            reasons=_weapon_reasons(state, unit, shot.weapon) + shot.reasons * (not shot.close_call),
            impossible=shot.legal is None,
            shot=shot,
        )
        for shot in ranked
    ]
    return sorted(found, key=lambda action: bool(action.reasons))


def play(state: Club, action: Action, ask: Ask) -> None:
    if action.unit and action.shot:
        target = state.units[action.shot.target]
        firing.fire(
            state, ask, state.units[action.unit], action.shot.weapon, target, allowed=bool(action.reasons)
        )
    elif action.unit:
        movement.move(state, ask, state.units[action.unit])
    elif action.kind == "moves":
        movement.move_together(state, ask, _movers(state))
    elif action.kind == "stop":
        _finish(state, ask)
    else:
        _hand_over(state, ask)
    carry_on(state, ask)


def carry_on(state: Club, ask: Ask) -> None:
    """End the game if one side alone is left, and pass over each side that has nothing to do."""
    if state.turn and not state.result and len({unit.side for unit in state.living}) < 2:
        _finish(state, ask)
    while state.turn and not state.result and not any(ready(state, unit) for unit in state.living):
        _hand_over(state, ask)


def _hand_over(state: Club, ask: Ask) -> None:
    sides = list(state.charts.game.sides)
    following = sides.index(state.side) + 1 if state.turn else len(sides)
    if following == len(sides):
        if state.turn >= state.charts.game.turns:
            _finish(state, ask)
            return
        state.turn += 1
        ask.say(f"Turn {state.turn}.", "turn")
    state.side = sides[following % len(sides)]
    for unit in state.units.values():
        if unit.side == state.side:
            unit.ordered = unit.moved = unit.fired = False


def strengths(state: Club) -> dict[str, tuple[int, int]]:
    """The figures that each side with any units has left, and had at the start."""
    found = {
        side: [unit for unit in state.units.values() if unit.side == side] for side in state.charts.game.sides
    }
    return {
        side: (sum(unit.figures for unit in units), sum(unit.strength for unit in units))
        for side, units in found.items()
        if units
    }


def _finish(state: Club, ask: Ask) -> None:
    figures = strengths(state)
    shares = {side: Fraction(left, start) for side, (left, start) in figures.items()}
    best = [side for side, share in shares.items() if share == max(shares.values())]
    winner = best[0] if len(best) == 1 else None
    text = ", ".join(f"{state.side_name(side)} {left} of {start}" for side, (left, start) in figures.items())
    title = f"Victory for {state.side_name(winner)}" if winner else "A draw"
    state.result = Result(title=title, text=f"Figures left: {text}.", winner=winner)
    ask.say(f"{title}. {state.result.text}", "result", weight=5)
