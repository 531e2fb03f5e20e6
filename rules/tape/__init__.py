"""Just measuring: the stand-in for a rule set when a set-up names none. It serves any wargame."""

from collections.abc import Mapping
from pathlib import Path

from rules.ask import Ask
from rules.charts import Strict
from rules.errors import Refused
from rules.kit.actions import Action
from rules.offers import Seat, Summary, UnitCard
from rules.ruleset import Muster, RuleSet, Unit, Vocabulary
from rules.state import State
from rules.table.obstacles import SightRules
from rules.terms import Terms


class Measuring(State):
    units: list[Unit]


def _muster(muster: Muster) -> Measuring:
    return Measuring(table=muster.table, units=muster.units)


def _seats(state: Measuring) -> list[Seat]:
    sides = dict.fromkeys(unit.side for unit in state.units)
    return [Seat(key=f"side-{number}", name=side, side=side) for number, side in enumerate(sides, 1)]


def _summary(state: Measuring, seat: str) -> Summary:
    cards = [
        UnitCard(
            id=unit.id,
            name=unit.name,
            side=unit.side,
            type=unit.type,
            strength=sum(stand.figures for stand in state.table.all_of(unit.id)),
        )
        for unit in state.units
    ]
    return Summary(banner="Just measuring", hint="Tap any two things or points for the range.", units=cards)


def _play(state: Measuring, action: Action, ask: Ask) -> None:
    raise Refused("This table has no rule set, so there is nothing to play.")


def _edit(state: Measuring, unit: str, values: Mapping[str, int], ask: Ask) -> None:
    raise Refused("This table has no rule set, so there are no books to edit.")


RULES = RuleSet(
    key="",
    title="Just measure",
    credit="",
    folder=Path(__file__).parent,
    state=Measuring,
    unit=Unit,
    options=Strict,
    charts=Strict,
    vocabulary=lambda charts: Vocabulary(sides={}, types={}),
    muster=_muster,
    seats=_seats,
    sight=lambda state: SightRules(),
    summary=_summary,
    actions=lambda state, seat, unit: [],
    play=_play,
    shots=lambda state, unit: [],
    reach=lambda state, seat, unit: [],
    terms=lambda state, unit, other: Terms(),
    allowances=lambda state, unit: [],
    edit=_edit,
)
