"""Banners & Bullets as a rule set."""

from pathlib import Path

from rules.boxer.charts import Charts
from rules.boxer.forces import SIDES, Entry, Options, vocabulary
from rules.boxer.muster import muster
from rules.boxer.state import Game
from rules.offers import Seat, Summary, UnitCard
from rules.ruleset import RuleSet
from rules.table.obstacles import SightRules


def _summary(state: Game, seat: str) -> Summary:
    cards = [
        UnitCard(id=u.id, name=u.name, side=u.side, type=u.kind.name, strength=u.stands)
        for u in state.troops.values()
        if state.known_to(seat, u)
    ]
    cards += [
        UnitCard(id=u.id, name=u.name, side=u.side, type="Leader", strength=0) for u in state.leaders.values()
    ]
    return Summary(banner="Deployment", units=cards)


RULES = RuleSet(
    key="boxer",
    title="Banners & Bullets",
    credit="Banners & Bullets by Chris J. Hahn, MWAN 119 (© 2002 Hal Thinglum)",
    folder=Path(__file__).parent,
    state=Game,
    unit=Entry,
    options=Options,
    charts=Charts,
    vocabulary=vocabulary,
    muster=muster,
    seats=lambda state: [Seat(key=side, name=name, side=side) for side, name in SIDES.items()],
    sight=lambda state: SightRules(),
    summary=_summary,
    actions=lambda state, seat, unit: [],
    play=lambda state, action, ask: None,
    shots=lambda state, unit: [],
    reach=lambda state, seat, unit: [],
    limits=lambda state, unit: [],
    edit=lambda state, unit, key, value, ask: None,
)
