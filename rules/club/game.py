"""A club's own game as a rule set."""

from pathlib import Path

from rules.club import books, firing, free_play, offers, sequence, tool_uses, tools
from rules.club.amending import amend
from rules.club.charts import UNNAMED, WholeGame
from rules.club.hints import hints
from rules.club.reference import reference
from rules.club.state import Club, Options, sight_rules
from rules.club.terms import allowances, terms
from rules.ruleset import RuleSet, Unit

RULES: RuleSet[Club] = RuleSet(
    key="club",
    title="Your club's own game",
    credit="",
    folder=Path(__file__).parent,
    state=Club,
    unit=Unit,
    options=Options,
    charts=WholeGame,
    vocabulary=books.vocabulary,
    muster=books.muster,
    seats=books.seats,
    sight=sight_rules,
    summary=books.summary,
    actions=lambda state, seat, unit: (free_play if state.free else offers).actions(state, seat, unit),
    play=lambda state, action, ask: (free_play if state.free else sequence).play(state, action, ask),
    shots=firing.shots,
    reach=books.reach,
    terms=terms,
    allowances=allowances,
    hints=hints,
    edit=books.edit,
    own_charts=True,
    amend=amend,
    reference=reference,
    game_name=lambda charts: charts.game.name if charts.game.name != UNNAMED else "",
    stretched=tools.stretched,
    tools=tool_uses.TOOLS,
)
