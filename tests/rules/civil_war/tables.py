"""Small Civil War tables, and short ways to play on them."""

from rules import engine
from rules.civil_war.game import RULES
from rules.civil_war.state import Card, Phase
from rules.story import UMPIRE
from rules.table.pieces import Place
from tests.rules import playing

FIGURES = {"infantry": 16, "cavalry": 12, "machine-gun": 3, "field-section": 8}


def box(kind, left, near, right, far, **more):
    return {"kind": kind, "outline": [[left, near], [right, near], [right, far], [left, far]]} | more


# The river runs from the far edge. Its railway bridge is at y = 10, so the ice bridge is at y = 34.
RIVER = [
    box("river", 34, 0, 38, 48),
    box("upstream", 34, 47, 38, 48),
    box("railway", 0, 9, 72, 11),
    box("bridge", 33.5, 8, 38.5, 12),
]


def unit(key, side, kind, x, y, facing=None, **more):
    """One stand, 2 in square. Reds face right and Whites left, so the gap along x is the difference less 2."""
    facing = {"red": 90, "white": 270}[side] if facing is None else facing
    stand = {
        "id": f"{key}-a",
        "size": [2, 2],
        "figures": FIGURES.get(kind, 1),
        "at": [x, y],
        "facing": facing,
    }
    return {"id": key, "side": side, "type": kind, "stands": [stand]} | more


def red(kind, x, y=24, key="r", **more):
    return unit(key, "red", kind, x, y, **more)


def white(kind, x, y=24, key="w", **more):
    return unit(key, "white", kind, x, y, **more)


def deployed(*units, terrain=(), charts=None, **options):
    return playing.muster(
        "civil-war", list(units), terrain=list(terrain), options=options, charts=charts or {}
    )


def game(*units, half="red", phase=Phase.OPENING_FIRE, cards=(), **more):
    """Turn 1 at a phase. `cards` are (key, player), already delivered."""
    state = deployed(*units, **more)
    state.cards = [Card(key=key, player=player, turn=1, delivered=True) for key, player in cards]
    return at(state, 1, half, phase)


def at(state, turn, half, phase):
    """The same books at another moment. A later turn gives every unit its fire and move back."""
    state = state.fork()
    for each in state.units.values() if turn != state.turn else []:
        each.fired, each.leading = [], None
        each.opened_fire = each.ordered = each.moved = False
    state.turn, state.half, state.phase, state.finished = turn, half, phase, []
    return state


def run(state, unit_id, key, **script):
    return playing.act(RULES, state, unit_id, key, **script)


def act(state, unit_id, key, **script):
    return run(state, unit_id, key, **script).state


def play_to(state, turn, half, phase):
    """End phases, doing nothing in them, until this one."""
    while (state.turn, state.half, state.phase) != (turn, half, phase):
        assert state.turn <= turn
        state = act(state, None, "end")
    return state


def offers(state, unit_id, seat=UMPIRE):
    return {action.key: action for action in RULES.actions(state, seat, unit_id)}


def refused(state, unit_id, key):
    return " ".join(offers(state, unit_id)[key].reasons)


def to(unit_id, x, y, facing=90):
    """The answer that puts a unit's one stand there."""
    return [{f"{unit_id}-a": Place(x, y, facing)}]


def where(state, unit_id):
    return tuple(round(value, 2) for value in state.table.of(unit_id)[0].at.point)


def edited(state, unit_id, key, value):
    return playing.resolve(state, lambda state, ask: RULES.edit(state, unit_id, {key: value}, ask))


def prompt_of(state, unit_id, key, **script):
    """The first question that the script does not answer, placements included."""
    rule = engine.declared(RULES, engine.offered(RULES, state, UMPIRE, unit_id, key), {})
    answers = playing.resolve(state, rule, finish=False, **script).answers
    given = next((number for number, answer in enumerate(answers) if answer.places), len(answers))
    return engine.run(state, rule, answers[:given], lambda _: None).waiting.prompt


def said(finished, seat=UMPIRE):
    return " ".join(line.text for line in finished.lines if line.open_to(seat)).replace("\u00a0", " ")
