"""A toy rule set that asks every kind of question, and a camera that shows what a test tells it to."""

import math
from dataclasses import replace

import shapely

from rules import marks
from rules.charts import Strict
from rules.club.just_measure import JUST_MEASURE
from rules.kit import orders
from rules.kit.actions import Action, ToDoOther, ToFire
from rules.offers import Counter, Limit, Seat, Shot, Summary, UnitCard
from rules.prompts import Check, Proposal
from rules.ruleset import Vocabulary
from rules.state import Result, State
from rules.table.moves import shifted
from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Stand
from rules.table.ranges import nearest
from rules.terms import Reach, Terms
from rules.words import inches
from vision.roster import Fix

SIDES = {"blue": "red", "red": "blue"}


class Duel(State):
    names: dict[str, str]
    men: dict[str, int]
    plan: int = 0


def distance(table, unit):
    return nearest(table, table.of(unit), table.of(SIDES[unit]))[0]


def actions(state, seat, unit):
    if unit is None:
        return [
            Action(key=key, kind=key, label=key.title(), by="blue", intent=ToDoOther())
            for key in ("scheme", "reinforce", "draw", "win")
        ]
    gap = distance(state.table, unit)
    reasons = [f"Out of range at {inches(gap, 1)}."] if gap > 12.2 else []
    shot = Shot(
        firer=unit, target=SIDES[unit], weapon="gun", legal=not reasons, reasons=reasons, distance=gap
    )
    return [
        Action(
            key="fire",
            kind="fire",
            intent=ToFire(weapon="gun", target=SIDES[unit]),
            label="Fire",
            by=unit,
            unit=unit,
            target=SIDES[unit],
            reasons=reasons,
            shot=shot,
        ),
        Action(key="move", kind="move", label="Move", by=unit, unit=unit, moves=True),
    ]


def play(state, action, ask):
    unit = action.unit
    if action.key == "fire":
        gap = distance(state.table, unit)
        table = ask.settle(
            "In range?",
            lambda table: distance(table, unit) <= 12,
            str,
            distance=gap,
            between=(unit, action.target),
        )
        hits, _ = ask.hits("To hit", unit, [4 if distance(table, unit) <= 12 else 6] * 2, side=unit)
        state.men[action.target] -= hits
        line = marks.line("fire", [state.table.of(each)[0].at.point for each in (unit, action.target)])
        text = f"{state.names[unit]} scores {hits} at {inches(gap, 1)}."
        ask.say(text, "fire", marks=[line], weight=hits, units=[unit, action.target])
        ask.say(f"Morale: {ask.die('Morale', action.target)}.", "morale")
    elif action.key == "move":

        def check(placement):
            length = max(shapely.LineString(path).length for path in placement.paths.values())
            return Check(ok=length <= 6, text=f"{length:.1f} of 6.")

        stands = state.table.of(unit)
        moved = ask.place("Move", unit, stands, [Proposal(label="Up", places=shifted(stands, 0, 6))], check)
        ask.say("Moved.", "move", marks=orders.trail(stands, moved.stands))
    elif action.key == "reinforce":
        new = [Stand("help-a", "help", (1, 1), figures=5, in_play=False)]
        orders.put_in_zone(
            ask, "Arrive", "blue", new, shapely.box(50, 0, 60, 10), {"help-a": Place(55, 5)}, arrival=True
        )
    elif action.key == "scheme":
        state.plan = ask.die("Plan", "blue", secret=True)
        ask.choose(f"Follow plan {state.plan}?", "blue", {"yes": "Yes", "no": "No"}, secret=True)
        ask.say(f"The plan is {state.plan}.", only=["blue"])
    elif action.key == "draw":
        ask.say(ask.draw("Card", "blue", {"ace": "Ace", "king": "King"}), "card")
    else:
        state.result = Result(title="Blue wins", text=f"By {inches(10)}.", winner="blue")


def summary(state, seat):
    cards = [
        UnitCard(
            id=unit,
            name=state.names[unit],
            side=unit,
            type="foot",
            strength=men,
            ready=True,
            counters=[Counter(key="men", label="Men", value=men, most=12)],
        )
        for unit, men in state.men.items()
    ]
    return Summary(banner="Duel", hint=f"Close to {inches(10)}.", units=cards)


def edit(state, unit, values, ask):
    state.men[unit] = value = values["men"]
    ask.say(f"{unit} has {value} men.", "umpire")


RULES = replace(
    JUST_MEASURE,
    charts=Strict,
    own_charts=False,
    tools=None,
    migrations={},
    vocabulary=lambda charts: Vocabulary(sides={}, types={}),
    sight=lambda state: SightRules(),
    reach=lambda state, seat, unit: [],
    allowances=lambda state, unit: [],
    shots=lambda state, unit: [],
    key="duel",
    title="Duel",
    state=Duel,
    muster=lambda m: Duel(
        table=m.table, turn=1, men={u.id: 10 for u in m.units}, names={u.id: u.name for u in m.units}
    ),
    seats=lambda state: [Seat(key=side, name=side.title(), side=side) for side in SIDES],
    summary=summary,
    actions=actions,
    play=play,
    terms=lambda state, unit, other: Terms([Reach(Limit(name="gun", inches=12, rule="D-1", kind="fire"))]),
    edit=edit,
)


def setup_data(blue_name="Blue"):
    """The two stands are 10 in apart."""

    def stand(key, tag, **more):
        return {"id": key, "size": [2, 1], "tags": [{"id": tag, "size": 0.6}], **more}

    return {
        "format": 1,
        "rules": "duel",
        "table": {"size": [72, 48]},
        "units": [
            {"id": "blue", "side": "blue", "name": blue_name, "stands": [stand("b", 10, at=[10, 10])]},
            {"id": "red", "side": "red", "stands": [stand("r", 11, at=[10, 21])]},
        ],
        "spares": [stand(f"spare-{number}", 20 + number) for number in range(3)],
    }


class ScriptedTracker:
    """Stands in for `LiveTracker`. Every one made shows the same `fixes`, as cameras over one table would."""

    sources = ()
    fixes, moves, warnings, statuses, revision = {}, [], [], [], 0
    by_corners = False

    def __init__(self, *args, **kwargs):
        pass

    @classmethod
    def show(cls, stand, x, y, state="seen", error=0.05):
        cls.fixes = cls.fixes | {
            stand: Fix(x, y, 0.0, error, 0.0, state, 95.0 if state != "seen" else math.inf)
        }

    def take_moves(self):
        moves, type(self).moves = self.moves, []
        return moves

    def now(self):
        return 100.0

    def views(self):
        return []

    def fix_at(self, point, slop):
        return None

    def overhead(self, *args):
        return None

    def close(self):
        pass
