"""The score, an army's break point, and who has won."""

from fractions import Fraction

from rules.ask import Ask
from rules.club import tools
from rules.club.state import Club
from rules.kit import turns
from rules.kit.amounts import exact
from rules.offers import Standing
from rules.state import Result
from rules.words import listed, number


def strengths(state: Club) -> dict[str, tuple[int, int]]:
    """The figures that each side with any units has left, and had at the start."""
    found = {side: [unit for unit in state.units.values() if unit.side == side] for side in state.sides}
    return {
        side: (sum(unit.figures for unit in units), sum(unit.strength for unit in units))
        for side, units in found.items()
        if any(unit.strength for unit in units)
    }


def losses(state: Club, side: str) -> tuple[int, Fraction] | None:
    """The worth of a side's lost units, and the worth at which it breaks, in a game that has such a point."""
    if (limit := state.charts.victory.breaks_at) is None:
        return None
    units = [unit for unit in state.units.values() if unit.side == side]
    whole = sum(state.troop(unit).worth for unit in units) if limit < 1 else 1
    return sum(state.troop(unit).worth for unit in units if unit.lost), exact(limit) * whole


def broken(state: Club, side: str) -> bool:
    found = losses(state, side)
    return found is not None and found[0] >= found[1] > 0


def in_the_field(state: Club) -> list[str]:
    present = {unit.side for unit in state.living}
    return [side for side in state.sides if side in present and not broken(state, side)]


def decided(state: Club) -> bool:
    """Whether the game is over before its last turn."""
    enough = state.charts.victory.wins_at
    # In a game that is being built up as it is played, the enemy may have yet to be added.
    swept = len(in_the_field(state)) < min(2, len(strengths(state)))
    return swept or bool(enough and max(state.score.values(), default=0) >= enough)


def score_kills(state: Club, ask: Ask) -> None:
    """The points go back if the umpire brings a unit back."""
    for unit in state.units.values() if state.charts.victory.kills else ():
        if unit.lost != unit.scored and (worth := state.troop(unit).worth):
            unit.scored = unit.lost
            for side in (side for side in state.sides if side != unit.side):
                tools.add_score(state, ask, side, worth if unit.lost else -worth, unit.name)


def standing(state: Club) -> list[Standing]:
    found = [
        Standing(
            label=f"{state.side_name(side)}: figures left", value=f"{left} of {start} ({left / start:.0%})"
        )
        for side, (left, start) in strengths(state).items()
    ]
    for side in strengths(state):
        if lost := losses(state, side):
            value = f"{lost[0]} lost, and it breaks at {number(-(-lost[1] // 1))}"
            found.append(Standing(label=f"{state.side_name(side)}: break point", value=value))
    return found


def finish(state: Club, ask: Ask) -> None:
    """Among the sides still in the field, the score decides it, and then the share of figures left."""
    if not (state.result or decided(state)) and state.charts.victory.objectives != "never":
        tools.score_objectives(state, ask)
    figures = strengths(state)
    sides = in_the_field(state) or list(figures)
    marks = {side: (state.score.get(side, 0), Fraction(*figures[side])) for side in sides}
    best = [side for side in sides if marks[side] == max(marks.values())]
    winner = best[0] if len(best) == 1 else None
    left = ", ".join(f"{state.side_name(side)} {left} of {start}" for side, (left, start) in figures.items())
    routed = listed(state.side_name(side) for side in figures if broken(state, side))
    text = [
        f"{routed} broke." if routed else "",
        tools.score_words(state) if state.score else "",
        f"Figures left: {left}.",
    ]
    title = f"Victory for {state.side_name(winner)}" if winner else "A draw"
    turns.finish(state, ask, Result(title=title, text=" ".join(filter(None, text)), winner=winner))
