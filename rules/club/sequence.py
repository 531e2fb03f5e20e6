"""The sides take turns. In its own, each unit may move and then attack."""

from fractions import Fraction

from rules.ask import Ask
from rules.club import firing, movement, tools
from rules.club.state import Body, Club
from rules.kit import turns
from rules.kit.actions import (
    Action,
    Actor,
    ToFire,
    ToMove,
    ToPass,
    ToStop,
    for_seat,
    holding,
    stop,
)
from rules.state import Result
from rules.story import UMPIRE
from rules.words import capital, count, inches


def _waits(state: Club, unit: Body) -> list[str]:
    if state.free:
        return []
    if not state.turn:
        return [turns.NOT_STARTED]
    if unit.side != state.side:
        return ["It is not this side's turn."]
    return ["It has attacked this turn."] if unit.fired else []


def move_reasons(state: Club, unit: Body) -> list[str]:
    if state.troop(unit).move == 0:
        return ["It cannot move."]
    return _waits(state, unit) or holding({"It has moved this turn.": unit.ordered})


def _weapon_reasons(state: Club, unit: Body, key: str) -> list[str]:
    slow = unit.moved and not state.charts.weapons.entries[key].fires_after_moving
    return _waits(state, unit) or holding({"It cannot fire this after moving.": slow})


def ready(state: Club, unit: Body) -> bool:
    """Whether it can still move, or might hit something. An unseen enemy or a close call counts."""
    if state.free or state.result or not unit.figures or _waits(state, unit):
        return False
    return not move_reasons(state, unit) or any(
        (shot.legal is not False or shot.close_call) and not _weapon_reasons(state, unit, shot.weapon)
        for shot in firing.shots(state, unit.id)
    )


def actions(state: Club, seat: str, unit_id: str | None) -> list[Action]:
    if state.result:
        return []
    if unit_id is None:
        return for_seat(seat, _general(state))
    unit = state.units.get(unit_id)
    return [*_moves(state, unit), *attacks(state, unit)] if unit and unit.figures else []


def _general(state: Club) -> list[Action]:
    if not state.turn:
        return [Actor(UMPIRE).start()]
    movers, last = [unit.id for unit in _movers(state)], state.charts.game.turns
    side = Actor(state.side, along=movers)
    return [
        *side.move_together(movers),
        side.offer(ToPass(), "end", f"End the turn of {state.side_name(state.side)}"),
        stop(f"The game lasts {count(last, 'turn')}." if last else "It ends the game for everyone."),
    ]


def _movers(state: Club) -> list[Body]:
    seen = (unit for unit in state.living if state.table.of(unit.id))
    return [unit for unit in seen if state.troop(unit).move and not move_reasons(state, unit)]


def _moves(state: Club, unit: Body) -> list[Action]:
    actor = Actor(unit.side, unit.id, [each.id for each in _movers(state)]).once_seen(state.table, unit.name)
    far = state.troop(unit).move
    move = actor.offer(
        ToMove(allowance=far),
        "move",
        "Move",
        move_reasons(state, unit),
        f"Up to {inches(far)}" if far else "",
    )
    return [move] if state.turn else []


def attacks(state: Club, unit: Body) -> list[Action]:
    weapons = state.charts.weapons
    ranked = sorted(
        firing.shots(state, unit.id),
        key=lambda shot: (-shot.expected_hits * weapons.entries[shot.weapon].removes, shot.distance or 0),
    )
    found = [
        Actor(unit.side, unit.id, impossible=shot.legal is None).fire(
            shot,
            f"{capital(weapons.name_of(shot.weapon))} at {state.units[shot.target].name}",
            _weapon_reasons(state, unit, shot.weapon) + ([] if shot.close_call else shot.reasons),
        )
        for shot in ranked
    ]
    return sorted(found, key=lambda action: bool(action.reasons))


def play(state: Club, action: Action, ask: Ask) -> None:
    match action.intent, state.units.get(action.unit or ""):
        case ToFire(weapon=weapon, target=str(target)), unit if unit:
            firing.fire(state, ask, unit, weapon, state.units[target], allowed=action.allowed)
        case ToMove(), unit if unit:
            movement.move(state, ask, unit)
        case ToMove(), None:
            movement.move_together(state, ask, _movers(state))
        case ToStop(), _:
            finish(state, ask)
        case _:
            _hand_over(state, ask)
    tools.tell_holders(state, ask)
    carry_on(state, ask)


def swept(state: Club) -> bool:
    return len({unit.side for unit in state.living}) < 2


def carry_on(state: Club, ask: Ask) -> None:
    """End the game if one side alone is left, and pass over each side that has nothing to do."""
    if state.turn and not state.result and swept(state):
        finish(state, ask)
    while state.turn and not state.result and not any(ready(state, unit) for unit in state.living):
        _hand_over(state, ask)


def _hand_over(state: Club, ask: Ask) -> None:
    if (side := turns.hand_over(state, ask, list(state.sides), state.side, state.charts.game.turns)) is None:
        finish(state, ask)
        return
    state.side = side
    for unit in state.units.values():
        if unit.side == state.side:
            unit.ordered = unit.moved = unit.fired = False


def strengths(state: Club) -> dict[str, tuple[int, int]]:
    """The figures that each side with any units has left, and had at the start."""
    found = {side: [unit for unit in state.units.values() if unit.side == side] for side in state.sides}
    return {
        side: (sum(unit.figures for unit in units), sum(unit.strength for unit in units))
        for side, units in found.items()
        if any(unit.strength for unit in units)
    }


def finish(state: Club, ask: Ask) -> None:
    figures = strengths(state)
    shares = {side: Fraction(left, start) for side, (left, start) in figures.items()}
    best = [side for side, share in shares.items() if share == max(shares.values())]
    winner = best[0] if len(best) == 1 else None
    text = ", ".join(f"{state.side_name(side)} {left} of {start}" for side, (left, start) in figures.items())
    title = f"Victory for {state.side_name(winner)}" if winner else "A draw"
    turns.finish(state, ask, Result(title=title, text=f"Figures left: {text}.", winner=winner))
