"""The Russian Civil War as a rule set."""

from pathlib import Path

from rules.civil_war import actions, aiming, books, defection, ground, muster, play, summary
from rules.civil_war.charts import Charts
from rules.civil_war.deck import known_to
from rules.civil_war.hints import hints
from rules.civil_war.state import Entry, Options, War
from rules.civil_war.terms import allowances, terms
from rules.offers import Shot
from rules.ruleset import RuleSet
from rules.story import PUBLIC


def _shots(state: War, unit: str) -> list[Shot]:
    """No seat is asking, so no secret counts."""
    return aiming.shots(known_to(state, PUBLIC), state.units[unit]) if unit in state.units else []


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
    sight=ground.sight_rules,
    summary=summary.summary,
    actions=actions.actions,
    play=play.play,
    shots=_shots,
    reach=summary.reach,
    terms=terms,
    allowances=allowances,
    hints=hints,
    edit=books.edit,
    known_to=known_to,
    may_reveal=defection.may_turn,
)
