"""Moves that are measured and logged, and never refused."""

from collections.abc import Sequence

from rules.ask import Ask
from rules.club import situation, tools
from rules.club.state import Body, Club, LastMove
from rules.kit.travel import Travel, travelled
from rules.marks import Mark
from rules.placement import Placement
from rules.prompts import Check, MoveLength, Proposal
from rules.table.footprints import STILL, Paths, moved
from rules.table.moves import places_of
from rules.table.pieces import Stand
from rules.words import capital, inches

FIGURES_PER_INCH = 0.05  # a move's weight in the story, beside figures lost


def move(state: Club, ask: Ask, unit: Body) -> None:
    before = state.table.of(unit.id)

    def ends(placement: Placement) -> list[Stand]:
        return [placement.table.stands[stand.id] for stand in before]

    def check(placement: Placement) -> Check:
        if not moved(before, ends(placement)):
            return Check(ok=True, text="It has not moved.")
        travel = travelled(before, ends(placement), placement.paths)
        text = f"{capital(travel.words)}.{_overrun(state, unit, travel)}"
        return Check(ok=True, text=text, marks=travel.trail, length=MoveLength(distance=travel.length))

    stay = Proposal(label="Stay", places=places_of(before))
    placement = ask.place(f"Move {unit.name}.", unit.side, before, [stay], check)
    if moved(before, ends(placement)):
        tell(state, ask, unit, before, placement.paths)
    else:
        ask.say(f"{unit.name} stayed put.", "move", units=[unit.id], minor=True)


def tell(state: Club, ask: Ask, unit: Body, before: Sequence[Stand], paths: Paths | None = None) -> None:
    """Log a move that the table already shows."""
    travel = travelled(before, [state.table.stands[stand.id] for stand in before], paths)
    text = f"{unit.name} {travel.words}."
    if (total := _total(state, unit, travel)) > travel.length + STILL + travel.error:
        text += f" That makes {inches(total, 1)} this turn."
    text += _overrun(state, unit, travel)
    if tools.stragglers(state, unit):
        text += " It is out of coherency."
    if tools.out_of_command(state, unit):
        text += " It is out of command."
    unit.moved = True
    drawn = leave_ghost(state, unit, travel)
    ask.say(text, "move", units=[unit.id], marks=drawn, weight=min(travel.length * FIGURES_PER_INCH, 1))


def log_move(state: Club, before: Sequence[Stand], ask: Ask) -> None:
    tell(state, ask, state.units[before[0].unit], before)


def leave_ghost(state: Club, unit: Body, travel: Travel) -> list[Mark]:
    """It stays on the table for the rest of the turn. Gives the marks for the move's line in the log."""
    unit.last_move = LastMove(turn=state.turn, gone=_gone(state, unit, travel), marks=travel.marks)
    return unit.last_move.marks


def _gone(state: Club, unit: Body, travel: Travel) -> dict[str, float]:
    """By stand, so that a unit that is moved a few stands at a time is not charged for each lot."""
    earlier = unit.last_move.gone if unit.last_move and unit.last_move.turn == state.turn else {}
    return {key: earlier.get(key, 0.0) + length for key, length in travel.each.items()}


def _total(state: Club, unit: Body, travel: Travel) -> float:
    return max(_gone(state, unit, travel).values())


def _overrun(state: Club, unit: Body, travel: Travel) -> str:
    move = state.troop(unit).move
    allowance = None if move is None else float(situation.of(state, unit).distance(move).most)
    if allowance is None or (over := _total(state, unit, travel) - allowance) <= travel.error + 0.05:
        return ""
    return f" It is {inches(over, 1)} over its move of {inches(allowance)}."
