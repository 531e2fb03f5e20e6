"""Retreat from Moscow as a rule set."""

from pathlib import Path

from rules.kit import turns
from rules.retreat import actions, books, distances, forces, play, shots, summary
from rules.retreat.charts import Charts
from rules.retreat.hints import hints
from rules.retreat.options import Entry, Options
from rules.retreat.state import SIDES, Retreat
from rules.retreat.terms import allowances, terms
from rules.ruleset import RuleSet

RULES = RuleSet(
    key="retreat",
    title="Retreat from Moscow, 1812",
    credit="From the rules in MWAN #100 (© 1999 Hal Thinglum), republished by MagWeb.",
    folder=Path(__file__).parent,
    state=Retreat,
    unit=Entry,
    options=Options,
    charts=Charts,
    vocabulary=forces.vocabulary,
    muster=forces.muster,
    seats=lambda state: turns.seats(SIDES),
    sight=distances.sight_rules,
    summary=summary.summary,
    actions=actions.actions,
    play=play.play,
    shots=shots.shots,
    reach=shots.reach,
    terms=terms,
    allowances=allowances,
    hints=hints,
    edit=books.edit,
)
