"""A game whose players keep their own order of play. Any unit may act at any time, and Vedette keeps up."""

from rules.ask import Ask
from rules.club import firing, free_moves, offers, phases, tools, victory
from rules.club.state import Club
from rules.kit import turns
from rules.kit.actions import Action, Actor, ToFire, ToMove, ToProceed, ToStop, for_seat
from rules.kit.turns import Awaiting
from rules.state import Result
from rules.story import PUBLIC, UMPIRE
from rules.words import capital


def awaiting(state: Club) -> Awaiting:
    hint = "Move the troops, and each move is logged. Tap a unit for its ranges."
    if not state.turn:
        hint = "Tap any two things or points for the range. Start the game to have moves logged."
    return Awaiting(
        _phase(state, state.phase) if state.turn and _phases(state) else "Just measuring", hint, []
    )


def _phases(state: Club) -> list[str]:
    chart = state.charts.phases
    return [capital(chart.name_of(key)) for key in chart.entries]


def _phase(state: Club, number: int) -> str:
    return _phases(state)[min(number, len(_phases(state)) - 1)]


def actions(state: Club, seat: str, unit_id: str | None) -> list[Action]:
    if state.result:
        return []
    if unit_id is None:
        return [] if seat == PUBLIC else for_seat(seat, _general(state, Actor(seat)))
    unit = state.units.get(unit_id)
    if unit is None or unit.lost or not state.turn:
        return []
    move = Actor(unit.side, unit.id).once_seen(state.table, unit.name).offer(ToMove(), "move", "Move")
    return [move, *offers.attacks(state, unit)]


def _general(state: Club, anyone: Actor) -> list[Action]:
    if not state.turn:
        return [anyone.start()]
    label = "End the last turn" if _is_last_turn(state) else "Next turn"
    if state.phase + 1 < len(_phases(state)):
        label = f"Next phase: {_phase(state, state.phase + 1)}"
    return [anyone.offer(ToProceed(), "next", label), Actor(UMPIRE).offer(ToStop(), "stop", "End the game")]


def _is_last_turn(state: Club) -> bool:
    last = state.charts.game.turns
    return last is not None and state.turn >= last


def play(state: Club, action: Action, ask: Ask) -> None:
    match action.intent, state.units.get(action.unit or ""):
        case ToFire(weapon=weapon, target=str(target)), unit if unit:
            firing.fire(state, ask, unit, weapon, state.units[target], action.kind, allowed=action.allowed)
        case ToMove(), unit if unit:
            free_moves.move(state, ask, unit)
        case ToStop(), _:
            finish(state, ask)
        case _:
            _go_on(state, ask)
    phases.keep_books(state, ask)


def _go_on(state: Club, ask: Ask) -> None:
    if state.turn and state.phase + 1 < len(_phases(state)):
        state.phase += 1
        ask.say(f"Phase: {_phase(state, state.phase)}.", "order")
    elif _is_last_turn(state):
        finish(state, ask)
    else:
        state.turn, state.phase = state.turn + 1, 0
        ask.say(f"Turn {state.turn}.", "turn")
        for unit in state.units.values():
            phases.refresh(unit)


def finish(state: Club, ask: Ask) -> None:
    """The score decides it. With none kept, who won is for the players to say."""
    figures = [
        f"{state.side_name(side)} {left} of {start}"
        for side, (left, start) in victory.strengths(state).items()
    ]
    text = f"Figures left: {', '.join(figures)}." if figures else ""
    result = Result(title="The game is over", text=text)
    if state.score:
        points = {side: state.score.get(side, 0) for side in state.sides}
        best = [side for side in points if points[side] == max(points.values())]
        winner = best[0] if len(best) == 1 else None
        title = f"Victory for {state.side_name(winner)}" if winner else "A draw"
        result = Result(title=title, text=f"{tools.score_words(state)} {text}".strip(), winner=winner)
    turns.finish(state, ask, result)
