"""Small Retreat tables for tests. The road runs along y = 22 to 26, and the French march towards x = 72."""

from dataclasses import replace

from rules import engine
from rules.lengths import shown
from rules.retreat.cards.deck import CARDS
from rules.retreat.game import RULES
from rules.story import UMPIRE
from rules.table.pieces import Place
from tests.rules import playing

ROAD = {"kind": "road", "outline": [[0, 22], [72, 22], [72, 26], [0, 26]]}


def box(kind, left, near, right, far):
    return {"kind": kind, "outline": [[left, near], [right, near], [right, far], [left, far]]}


def french(
    key, x, y=24, men=12, type="infantry", *, side="french", facing=90, size=(1, 1), hurt=0, ranks=1, **keys
):
    """A unit on one stand, an inch square unless told, so that a gap is the distance between centres less 1."""
    stand = {"id": f"{key}-a", "size": list(size), "at": [x, y], "facing": facing}
    stand |= {"figures": men, "wounded": hurt, "ranks": ranks}
    return {"id": key, "side": side, "type": type, "stands": [stand], **keys}


def russian(key, x, y=24, men=12, type="infantry", **keys):
    return french(key, x, y, men, type, side="russian", **{"facing": 270} | keys)


def officer(key="officer", x=2, y=2, **keys):
    """Well out of the way unless told. Without one the French would have to test to move."""
    return french(key, x, y, 1, "officer", **keys)


def with_stand(unit, x, y, men):
    first = unit["stands"][0]
    more = first | {
        "id": f"{unit['id']}-{'abcdefgh'[len(unit['stands'])]}",
        "at": [x, y],
        "figures": men,
        "wounded": 0,
    }
    return unit | {"stands": [*unit["stands"], more]}


def game(*units, terrain=(ROAD,), turn=1, to_act="french", spares=(), charts=None, **options):
    """A game in the middle of a turn, with the card drawn and nobody wounded by the starting dice."""
    state = playing.muster(
        "retreat",
        list(units),
        terrain=list(terrain),
        options=options,
        spares=list(spares),
        charts=charts or {},
    )
    state.turn, state.to_act, state.march, state.deck = turn, to_act, 90.0, list(CARDS)
    return state


def run(state, unit, key, **script):
    return playing.act(RULES, state, unit, key, **script)


def act(state, unit, key, **script):
    return run(state, unit, key, **script).state


def move(state, unit, x, y=24, *, key="move", **script):
    return act(state, unit, key, places=[to(state, unit, x, y)], **script)


def to(state, unit, x, y=24):
    return {stand.id: Place(x, y, stand.at.facing) for stand in state.table.of(unit)[:1]}


def draw(state, code, dice=(), choices=(), **script):
    state = state.fork()
    state.card_due = True
    if state.deck and code not in state.deck:
        state.deck.append(code)
    return run(state, None, "card", dice=dice, choices=[code, *choices], **script)


def card(state, code, dice=(), choices=(), **script):
    return draw(state, code, dice, choices, **script).state


def next_turn(state, choices=()):
    """End the turn with nobody doing anything more, and skip the next card."""
    turn = state.turn
    while state.turn == turn and not state.result:
        key = "pass-rest" if state.to_act else "melee"
        last = not state.waiting("russian" if state.to_act == "french" else "french")
        state = act(state, None, key, choices=choices if last else ())
    state.card_due = False
    return state


def first_prompt(state, unit, key):
    return engine.run(
        state, engine.declared(RULES, offers(state, unit)[key], {}), [], lambda asked: None
    ).waiting


def edit(state, unit, key, value):
    return playing.resolve(state, lambda state, ask: RULES.edit(state, unit, {key: value}, ask)).state


def offers(state, unit):
    return {action.key: action for action in RULES.actions(state, UMPIRE, unit)}


def why_not(state, unit, key):
    return plain(" ".join(offers(state, unit)[key].reasons))


def shot(state, firer, target, weapon="musket"):
    return next(each for each in RULES.shots(state, firer) if (each.target, each.weapon) == (target, weapon))


def hits(state, unit):
    return [man.hits for man in state.units[unit].men]


def numbers(state, unit, hits):
    return [man.number for man in state.units[unit].men if man.hits == hits]


def chips(state):
    return {unit.id: unit.chips for unit in state.troops()}


def at(state, unit):
    x, y = state.table.of(unit)[0].at.point
    return round(x, 2), round(y, 2)


def plain(text):
    return shown(text).replace("\u00a0", " ")


def told(finished):
    return plain(" ".join(line.text for line in finished.lines))


def blurred(state, error):
    """The same state as a camera with this error would see it."""
    return state.on(state.table.with_places({s.id: replace(s.at, error=error) for s in state.table.placed}))
