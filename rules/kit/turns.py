"""Sides, whose turn it is, and the end of the game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from rules.ask import Ask
from rules.charts import Chart
from rules.lengths import shown
from rules.marks import Mark
from rules.offers import Seat, Standing, Summary, UnitCard
from rules.state import Result, State

NOT_STARTED = "The game has not started."


class Awaiting(NamedTuple):
    """What a game that is not over waits for."""

    doing: str  # such as "French to act"
    hint: str
    to_act: list[str]  # seats


def seats(sides: Mapping[str, str]) -> list[Seat]:
    """A seat for each side, given as key and name."""
    return [Seat(key=side, name=name, side=side) for side, name in sides.items()]


def after(sides: Iterable[str], side: str) -> str:
    """The side that follows this one, which with two sides is the enemy."""
    order = list(sides)
    return order[(order.index(side) + 1) % len(order)]


def hand_over(state: State, ask: Ask, sides: Sequence[str], side: str, last_turn: int | None) -> str | None:
    """Where the sides take turns: the next to play, in a new turn if all have played. None after the last."""
    if state.turn and side in sides[:-1]:
        return after(sides, side)
    if last_turn and state.turn >= last_turn:
        return None
    state.turn += 1
    ask.say(f"Turn {state.turn}.", "turn")
    return sides[0]


def banner(turn: int, last_turn: int | None, doing: str) -> str:
    return f"Turn {turn}{f' of {last_turn}' if last_turn else ''} · {doing}" if turn else doing


def summary(
    state: State,
    last_turn: int | None,
    status: Callable[[], Awaiting],
    units: Iterable[UnitCard],
    standing: Iterable[Standing] = (),
    notices: Iterable[str] = (),
    marks: Iterable[Mark] = (),
) -> Summary:
    now = Awaiting(state.result.title, state.result.text, []) if state.result else status()
    return Summary(
        banner=now.doing if state.result else banner(state.turn, last_turn, now.doing),
        doing=now.doing,
        hint=now.hint,
        to_act=now.to_act,
        units=list(units),
        standing=list(standing),
        notices=list(notices),
        marks=list(marks),
        last_turn=last_turn,
    )


def finish(
    state: State,
    ask: Ask,
    result: Result,
    *,
    rule: str = "",
    rulings: Sequence[int] = (),
    charts: Sequence[Chart] = (),
    marks: Sequence[Mark] = (),
) -> None:
    """End the game, or correct its result if the books now give another."""
    before, state.result = state.result, result
    if shown(before) != shown(result):
        text = f"{'The result is corrected: ' if before else ''}{result.title}. {result.text}"
        ask.say(text, "result", rule=rule, rulings=rulings, charts=charts, marks=marks, weight=5)


def play_on(state: State, ask: Ask) -> None:
    """Take back a result whose cause the umpire has edited away."""
    state.result = None
    ask.say("The game is not over after all. Play goes on.", "umpire")
