"""Just measure: the club game with nothing filled in. It is what a set-up that names no rules plays.

Its sides may be called anything, even "umpire", so its seats are numbered. The club's rules take a side for its
seat, and this module translates on the way in and out.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rules.ask import Ask
from rules.club.charts import Charts
from rules.club.game import RULES
from rules.club.state import Club
from rules.club.tool_uses import TOOLS
from rules.kit.actions import Action
from rules.kit.tools import Use
from rules.offers import Seat, Summary
from rules.story import PUBLIC, UMPIRE


def _seats(state: Club) -> list[Seat]:
    """In the order of the roster, so that naming the sides later leaves each player's seat as it was."""
    sides = dict.fromkeys([*(unit.side for unit in state.units.values()), *state.sides])
    return [Seat(key=f"side-{n}", name=state.side_name(side), side=side) for n, side in enumerate(sides, 1)]


def _seat_of(state: Club) -> dict[str, str]:
    """The umpire acts for a side that is called after a seat."""
    return {seat.side: seat.key for seat in _seats(state) if seat.side not in (UMPIRE, PUBLIC)}


def _side_at(state: Club, seat: str) -> str:
    sides = {key: side for side, key in _seat_of(state).items()}
    return sides.get(seat, UMPIRE if seat == UMPIRE else PUBLIC)


def _summary(state: Club, seat: str) -> Summary:
    summary, seats = RULES.summary(state, _side_at(state, seat)), _seat_of(state)
    return summary.model_copy(update={"to_act": [seats.get(side, UMPIRE) for side in summary.to_act]})


def _actions(state: Club, seat: str, unit: str | None) -> list[Action]:
    seats = _seat_of(state)
    actions = RULES.actions(state, _side_at(state, seat), unit)
    return [action.model_copy(update={"by": seats.get(action.by, UMPIRE)}) for action in actions]


def _seated(state: Club, ask: Ask) -> Ask:
    ask.seats = _seat_of(state) | {PUBLIC: UMPIRE}
    return ask


def _play(state: Club, action: Action, ask: Ask) -> None:
    RULES.play(state, action.model_copy(update={"by": _side_at(state, action.by)}), _seated(state, ask))


def _edit(state: Club, unit: str, values: Mapping[str, int], ask: Ask) -> None:
    RULES.edit(state, unit, values, _seated(state, ask))


def _use(state: Club, asked: Use, side: str | None, ask: Ask) -> None:
    TOOLS.use(state, asked, side, _seated(state, ask))


def _with_books(state: dict[str, Any]) -> None:
    """Format 1 kept only a list of the units."""
    units = {unit["id"]: unit | {"strength": 0, "figures": 0} for unit in state["units"]}
    for stand in state["table"]["stands"].values():
        if unit := units.get(stand["unit"]):
            unit["strength"] = unit["figures"] = unit["figures"] + stand["figures"]
    state.update(units=units, charts={}, side="")


JUST_MEASURE = replace(
    RULES,
    key="",
    title="Just measure",
    folder=RULES.folder / "blank",
    charts=Charts,
    seats=_seats,
    summary=_summary,
    actions=_actions,
    play=_play,
    reach=lambda state, seat, unit: RULES.reach(state, _side_at(state, seat), unit),
    edit=_edit,
    tools=replace(TOOLS, use=_use),
    migrations={1: _with_books},
)
