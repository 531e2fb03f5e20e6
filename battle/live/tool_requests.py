"""Checks a seat's use of a tool or a clock, and makes it into what the game takes."""

from collections.abc import Sequence

from battle.live.clocks import Clocks, RunClock, SetClocks
from battle.live.play import Play
from battle.live.seat_requests import only_for
from battle.positions import Positions
from battle.saved.entries import Declaration
from rules import engine
from rules.errors import Refused
from rules.kit.actions import Actor, ToDoOther
from rules.kit.losses import SET_ASIDE
from rules.kit.tools import LayTemplate, LogMoves, PutObjective, ScoreObjectives, TakeCasualties, Use
from rules.story import PUBLIC, UMPIRE
from rules.table.rulings import Ruling


def tool_declared(
    play: Play, positions: Positions, rulings: Sequence[Ruling], seat: str, use: Use
) -> Declaration:
    only_for(seat, seat)
    if play.rules.tools is None:
        raise Refused(
            f"{play.rules.title} keeps its own books. The tools are for Just measure and club games."
        )
    if seat != UMPIRE and seat not in _sides(play):
        raise Refused(f"There is no seat {seat}.")
    if isinstance(use, TakeCasualties) and not use.stands:
        use = use.model_copy(update={"stands": _taken_away(play, positions, use.unit)})
    # A tool that has no need of the table must not cut short someone's move, or call it out of turn.
    if not isinstance(use, LogMoves | LayTemplate | PutObjective | ScoreObjectives):
        return Declaration(label=use.label, by=seat, tool=use)
    table = play.settled.table
    places = {key: place for key, place in positions.places().items() if key in table.stands}
    return Declaration(
        label=use.label,
        by=seat,
        action=Actor(seat).offer(ToDoOther(), "tool", use.label),
        tool=use,
        places=places,
        flag_moves=play.settings.flag_moves,
        rulings=[ruling for ruling in rulings if table.following(places).still_at(ruling.places)],
    )


def _taken_away(play: Play, positions: Positions, unit: str) -> list[str]:
    """The stands that a player has lifted or put aside, and so has chosen as the casualties."""
    sightings, stands = positions.sightings(), play.settled.table.of(unit)
    astray = engine.strays(play.settled, positions.places())
    gone = [stand.id for stand in stands if stand.id in sightings and sightings[stand.id].state == "gone"]
    aside = [stand.id for stand in stands if astray.get(stand.id, 0) > SET_ASIDE]
    return gone + aside if any(stand.id not in astray for stand in stands) else gone


def change_clocks(play: Play, clocks: Clocks, seat: str, asked: RunClock | SetClocks) -> None:
    """Any player may pass or stop them, as at chess. Only the umpire gives or takes away time."""
    only_for(seat, UMPIRE if isinstance(asked, SetClocks) else seat)
    if isinstance(asked, SetClocks):
        clocks.set(asked)
    elif asked.side is not None and asked.side not in (sides := _sides(play).values()):
        raise Refused(f"There is no such side. The sides are: {', '.join(sides) or 'none yet'}.")
    elif asked.side is not None and play.state.result:
        raise Refused("The game is over, so its clocks have stopped.")
    else:
        clocks.run(asked.side)


def awaited_side(play: Play) -> str | None:
    """The one side that everyone can see the rules are waiting for, if there is one."""
    prompt = play.waiting.prompt if play.waiting else None
    seats = [prompt.by] if prompt and not prompt.secret else play.rules.summary(play.settled, PUBLIC).to_act
    sides = {side for seat, side in _sides(play).items() if seat in seats}
    return sides.pop() if len(sides) == 1 else None


def _sides(play: Play) -> dict[str, str]:
    return {seat.key: seat.side for seat in play.rules.seats(play.state)}
