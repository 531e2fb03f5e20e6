"""Tables for Just measure."""

from pydantic import TypeAdapter

from rules import engine
from rules.club.just_measure import JUST_MEASURE
from rules.kit.tools import Use
from rules.lengths import shown
from rules.story import UMPIRE
from tests.rules import playing


def unit(key, side, *places, kind="", facing=0, **stand):
    """One stand at each place: 2 in by 1 in with 4 figures, unless `stand` says otherwise."""
    design = stand or {"size": [2, 1], "figures": 4}
    stands = [design | {"id": f"{key}-{n}", "at": list(at), "facing": facing} for n, at in enumerate(places)]
    return {"id": key, "name": key.title(), "side": side, "type": kind, "stands": stands}


def armies():
    return [
        unit("foot", "8th Army", (20, 10), (22, 10), kind="Rifle section"),
        unit("guns", "Afrika Korps", (21, 30), facing=180),
    ]


def table(units=None, terrain=(), **charts):
    return playing.muster(None, armies() if units is None else units, charts=charts, terrain=list(terrain))


def act(state, unit_id, key, **script):
    return playing.act(JUST_MEASURE, state, unit_id, key, **script)


def use(state, tool, seat=UMPIRE, dice=(), **fields):
    asked = TypeAdapter(Use).validate_python({"tool": tool, **fields})
    return playing.resolve(state, engine.with_tool(JUST_MEASURE, asked, seat), dice)


def plain(text):
    return shown(text).replace("\u00a0", " ")


def said(run):
    return [plain(line.text) for line in run.lines]


def summary(state):
    return JUST_MEASURE.summary(state, UMPIRE)
