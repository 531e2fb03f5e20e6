"""The Russian Civil War as a rule set."""

from pathlib import Path

from rules.civil_war import muster
from rules.civil_war.charts import Charts
from rules.civil_war.state import Entry, Options, War
from rules.offers import Summary, UnitCard
from rules.ruleset import RuleSet
from rules.table.obstacles import SightRules


def _summary(state: War, seat: str) -> Summary:
    cards = [
        UnitCard(id=u.id, name=u.name, side=u.side, type=muster.TYPES[u.type], strength=u.figures)
        for u in state.living
    ]
    return Summary(banner="Deployment", units=cards)


RULES = RuleSet(
    key="civil-war",
    title="Russian Civil War",
    credit="Cards, train and gunboat from a Jackson Gamers scenario for Jay Stribling's Red and White.",
    folder=Path(__file__).parent,
    state=War,
    unit=Entry,
    options=Options,
    charts=Charts,
    vocabulary=muster.vocabulary,
    muster=muster.muster,
    seats=muster.seats,
    sight=lambda state: SightRules(state.charts.fire.sight_into_woods),
    summary=_summary,
    actions=lambda state, seat, unit: [],
    play=lambda state, action, ask: None,
    shots=lambda state, unit: [],
    reach=lambda state, seat, unit: [],
    limits=lambda state, unit: [],
    edit=lambda state, unit, key, value, ask: None,
)
