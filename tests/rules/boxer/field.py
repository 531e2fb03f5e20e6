"""Small battles laid out for a test. Unless told otherwise the West faces north from y = 20, about x = 30."""

from dataclasses import replace

from rules.boxer.forces import KINDS, other
from rules.boxer.formations import front_rank
from rules.boxer.game import RULES
from rules.boxer.positions import left_to_right
from rules.boxer.sequence import carry_on
from rules.boxer.state import Charge, Orders
from rules.kit.formations import front_of
from rules.kit.units import apart
from rules.lengths import shown
from rules.table.pieces import Place, middle
from tests.rules import playing

CHINESE_TYPES = ("band", "tigermen", "boxer-cavalry", "boxer-cannon", "imperial-platoon", "imperial-cavalry")


def unit(key, kind, front=(30, 20), facing=0, *, side=None, layout=None, gaps=0, column=False, **keys):
    """A unit by the middle of its front edge. `layout` gives each tray's right, ahead and turn from there."""
    width, depth = KINDS[kind].size
    if layout is None:
        layout = [((n - 1.5) * (width + gaps), -depth / 2, 0) for n in range(4)]
        layout = [(0, -(n + 0.5) * depth, 0) for n in range(4)] if column else layout
        layout = [(0, -depth / 2, 0)] if KINDS[kind].arm == "gun" else layout
    frame = Place(*front, facing)
    stands = [
        {
            "id": f"{key}-{n}",
            "size": [width, depth],
            "at": frame.offset(right, ahead),
            "facing": (facing + turn) % 360,
        }
        for n, (right, ahead, turn) in enumerate(layout, 1)
    ]
    side = side or ("chinese" if kind in CHINESE_TYPES else "western")
    return {"id": key, "side": side, "type": kind, "stands": stands} | keys


SQUARE = [(0, -0.375, 0), (1.5, -1.875, 90), (0, -3.375, 180), (-1.5, -1.875, 270)]
SUPPORTED = [(-2.25, -0.375, 0), (0, -0.375, 0), (2.25, -0.375, 0), (0, -3, 0)]
DISMOUNTED = [(-3.25, -0.625, 0), (0, -0.625, 0), (3.25, -0.625, 0), (0, -10, 0)]


def platoon(**keys):
    return unit("platoon", "platoon", **keys)


def band(gap=10, kind="band", **keys):
    return unit("band", kind, (30, 20 + gap), 180, **keys)


def leader(at, side="western", key="commander", **keys):
    stands = [{"id": key, "size": [0.75, 0.75], "at": at}]
    return {"id": key, "side": side, "type": "leader", "stands": stands} | keys


def behind_platoon(gap=0, **keys):
    return leader((30, 20 - 0.75 - gap - 0.375), **keys)


def ground(kind, left, near, right, far, **keys):
    return {"kind": kind, "outline": [[left, near], [right, near], [right, far], [left, far]]} | keys


def battle(*units, terrain=(), marked=None, charts=None, size=(72, 72), **options):
    """`marked` sets fields on the rosters, such as {"band": {"disorder": 1}}."""
    more = {"terrain": list(terrain), "options": options, "charts": charts or {}, "table": {"size": size}}
    state = playing.muster("boxer", list(units), **more)
    for key, fields in (marked or {}).items():
        state.troops[key] = state.troops[key].model_copy(update=fields)
    return state


def blurred(state, error=0.1, facing_error=0.5):
    """The same table as a camera would give it."""
    places = {s.id: replace(s.at, error=error, facing_error=facing_error) for s in state.table.placed}
    return state.on(state.table.with_places(places))


def during(state, phase, side="western"):
    """The start of a phase in which this side acts."""
    state = state.fork()
    state.turn, state.phase, state.half, state.ceased = 1, phase, 1, False
    state.orders = {}
    state.active = other(side) if phase == "defensive_fire" else side
    state.queue = [each.id for each in left_to_right(state, side, state.fielded(side))]
    for each in state.troops.values():
        each.fired = each.rolled = each.moved = False
    return playing.resolve(state, carry_on).state


def act(state, key, action, *dice, **script):
    return playing.act(RULES, state, key, action, dice=dice, **script)


def first(state, key, phase):
    """A phase with this unit next to act."""
    state = during(state, phase, state.troops[key].side)
    state.queue = [key, *(each for each in state.queue if each != key)]
    return playing.resolve(state, carry_on).state


def fire(state, firer, target, *dice, **script):
    return act(first(state, firer, "offensive_fire"), firer, f"fire:{target}", *dice, **script)


def roll(state, key, *dice, **script):
    return act(first(state, key, "manoeuvre"), key, "roll", *dice, **script)


def free_to_move(state, key, after_change=1):
    """A unit with a full move in hand, and its markers as they were."""
    state = first(state, key, "manoeuvre")
    state.troops[key].rolled = True
    state.orders = {key: Orders(move=1, after_change=after_change)}
    return playing.resolve(state, carry_on).state


def charge(state, charger, target, *dice, **script):
    return act(free_to_move(state, charger), charger, f"charge:{target}", *dice, **script)


def engaged(state, *chargers, target, aspect="front", **keys):
    """The melee phase, with units that already stand in contact."""
    state = state.fork()
    for key in chargers:
        front = front_rank(state, state.troops[key])
        origin = Place(*front_of(front), front[0].at.facing).offset(0, -5)
        state.charges.append(Charge(charger=key, target=target, aspect=aspect, origin=origin, **keys))
    return during(state, "melee", state.troops[chargers[0]].side)


def fight(state, *dice, **script):
    return act(state, None, RULES.actions(state, "umpire", None)[0].key, *dice, **script)


def offer(state, key, action):
    return shown(next(each for each in RULES.actions(state, "umpire", key) if each.key == action))


def shot(state, firer="platoon", target="band"):
    return next(each for each in RULES.shots(state, firer) if each.target == target)


def books(state, key):
    """Stands and DISORDERED markers."""
    return state.troops[key].stands, state.troops[key].disorder


def moved(before, after, key):
    """How far north a unit's first tray went, and which way the unit now faces."""
    start = {tray.id: tray for tray in before.table.of(key)}
    trays = after.table.of(key)
    return round(trays[0].at.y - start[trays[0].id].at.y, 2), round(middle(trays).facing) % 360


def between(state, a, b):
    return round(apart(state.table, state.table.of(a), state.table.of(b)), 2)


def told(run):
    return " ".join(line.text for line in run.lines)
