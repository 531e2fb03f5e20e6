"""Banners & Bullets as a rule set."""

from pathlib import Path

from rules.boxer.actions import actions
from rules.boxer.books import edit
from rules.boxer.charts import Charts
from rules.boxer.forces import SIDES, Entry, Options, vocabulary
from rules.boxer.ground import sight_rules
from rules.boxer.hiding import may_find
from rules.boxer.hints import hints
from rules.boxer.muster import muster
from rules.boxer.play import play
from rules.boxer.reach import reach
from rules.boxer.shots import shots
from rules.boxer.state import Game
from rules.boxer.summary import summary
from rules.boxer.terms import allowances, terms
from rules.kit import turns
from rules.ruleset import RuleSet

RULES = RuleSet(
    key="boxer",
    title="Banners & Bullets",
    credit="Banners & Bullets by Chris J. Hahn, MWAN 119 (© 2002 Hal Thinglum).",
    folder=Path(__file__).parent,
    state=Game,
    unit=Entry,
    options=Options,
    charts=Charts,
    vocabulary=vocabulary,
    muster=muster,
    seats=lambda state: turns.seats(SIDES),
    sight=sight_rules,
    summary=summary,
    actions=actions,
    play=play,
    shots=shots,
    reach=reach,
    terms=terms,
    allowances=allowances,
    may_reveal=may_find,
    hints=hints,
    edit=edit,
)
