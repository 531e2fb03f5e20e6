"""Small club games, written as a club would write them."""

import textwrap
import tomllib

from rules.charts import amended
from rules.club.game import RULES
from rules.lengths import shown
from rules.story import UMPIRE
from tests.rules import playing

BASE = """
game = { sides = { blue = "Blue", green = "Green" }, turns = 3 }
troops.foot = { move = 6, weapons = ["rifle"] }
weapons.rifle = { bands = [{ to = 24, hit = 4 }] }
"""


def charts(*texts):
    found = tomllib.loads(BASE)
    for text in texts:
        found = amended(found, tomllib.loads(textwrap.dedent(text)))
    return found


def unit(key, x, y, facing=None, kind="foot", figures=5, stands=1):
    """Blue if its id starts with b. Its stands are 2 in square, and abreast from x."""
    side = "blue" if key.startswith("b") else "green"
    stand = {
        "size": [2, 2],
        "figures": figures,
        "facing": (side == "green") * 180 if facing is None else facing,
    }
    row = [stand | {"id": f"{key}{number}", "at": [x + 2 * number, y]} for number in range(stands)]
    return {"id": key, "side": side, "type": kind, "stands": row}


def mustered(text, *units, terrain=()):
    units = units or (unit("b", 20, 10), unit("g", 20, 22))
    return playing.muster("club", list(units), charts=charts(text), terrain=list(terrain))


def game(text, *units, terrain=()):
    return act(mustered(text, *units, terrain=terrain), None, "start")


def run(state, unit_id, key, **script):
    return playing.act(RULES, state, unit_id, key, **script)


def act(state, unit_id, key, **script):
    return run(state, unit_id, key, **script).state


def edit(state, unit_id, values, **script):
    return playing.resolve(state, lambda state, ask: RULES.edit(state, unit_id, values, ask), **script).state


def offers(state, unit_id=None):
    return {action.key: shown(action) for action in RULES.actions(state, UMPIRE, unit_id)}


def legal(state, unit_id=None):
    return [key for key, action in offers(state, unit_id).items() if not action.reasons]


def banner(state):
    return RULES.summary(state, UMPIRE).banner


def place(state, unit_id):
    at = state.table.of(unit_id)[0].at
    return round(at.x, 1), round(at.y, 1)
