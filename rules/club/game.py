"""A club's own game as a rule set."""

from pathlib import Path

from rules.club import books, firing, sequence
from rules.club.charts import Charts
from rules.club.state import Club, Options, sight_rules
from rules.club.terms import allowances, terms
from rules.ruleset import RuleSet, Unit

RULES = RuleSet(
    key="club",
    title="Your club's own game",
    credit="",
    folder=Path(__file__).parent,
    state=Club,
    unit=Unit,
    options=Options,
    charts=Charts,
    vocabulary=books.vocabulary,
    muster=books.muster,
    seats=books.seats,
    sight=sight_rules,
    summary=books.summary,
    actions=sequence.actions,
    play=sequence.play,
    shots=firing.shots,
    reach=books.reach,
    terms=terms,
    allowances=allowances,
    edit=books.edit,
    own_charts=True,
)
