"""The order of play: turns, phases, and whose go it is within one."""

from collections import Counter

from rules.ask import Ask
from rules.club import effects, formations, limits, readiness, rolling, situation, tools, victory, words
from rules.club.state import Body, Club, Go
from rules.club.steps import step
from rules.kit import turns
from rules.story import UMPIRE
from rules.table.pieces import middle
from rules.words import capital, count, listed


def _from(sides: list[str], first: str) -> list[str]:
    at = sides.index(first) if first in sides else 0
    return sides[at:] + sides[:at]


def _by_sides(state: Club) -> bool:
    """Whether a turn goes through the phases once for each side."""
    return any(phase.who in ("active", "others") for phase in state.charts.all_phases)


def _active(state: Club) -> str:
    return state.order.active or state.side


def players(state: Club) -> list[str]:
    """The sides that have yet to finish this phase, in their order."""
    first, *others = sides = _from(list(state.sides), _active(state))
    playing = {"active": [first], "others": others}.get(state.this_phase.who, sides)
    return [side for side in playing if side not in state.order.passed and not victory.broken(state, side)]


def waiting(state: Club, side: str) -> list[Body]:
    return [unit for unit in state.living if unit.side == side and readiness.could_act(state, unit)]


def _anyone(state: Club, side: str) -> bool:
    return any(unit.side == side and readiness.could_act(state, unit) for unit in state.living)


def is_manual(state: Club) -> bool:
    """Whether the players say when this phase is over, since the charts do not say what is done in it."""
    phase = state.this_phase
    return not (phase.actions or phase.roll) or (
        bool(state.charts.phases.entries) and not state.charts.lists_actions
    )


def refresh(unit: Body) -> None:
    """Its side's turn begins."""
    unit.moved, unit.history = False, []
    _fresh_go(unit)


def _fresh_go(unit: Body) -> None:
    unit.ordered, unit.fired, unit.go = False, False, Go()


def carry_on(state: Club, ask: Ask) -> None:
    """Do what follows from the books, and pass over each side and phase that has nothing to do."""
    began = state.turn
    while state.turn and not state.result:
        keep_books(state, ask)
        if victory.decided(state):
            victory.finish(state, ask)
        elif _waits(state) or (state.charts.game.turns is None and state.turn > began + 1):
            return
        else:
            _pass_on(state, ask)


def pass_over_idle(state: Club, ask: Ask) -> None:
    """After a change of the set-up, which may have left nobody to act. Its other effects wait for the next action."""
    began = state.turn
    while 0 < state.turn <= began + 1 and not (state.result or victory.decided(state) or _waits(state)):
        _pass_on(state, ask)


def keep_books(state: Club, ask: Ask) -> None:
    for unit in state.living:
        effects.settle(state, ask, unit)
    victory.score_kills(state, ask)
    tools.tell_holders(state, ask)


def _waits(state: Club) -> bool:
    order = state.order
    if order.due or state.side not in players(state):
        return bool(order.due)
    if state.this_phase.by_unit and order.acting:
        return order.acting in state.units and readiness.could_act(state, state.units[order.acting])
    return is_manual(state) or _anyone(state, state.side)


def _pass_on(state: Club, ask: Ask) -> None:
    order = state.order
    order.active = _active(state)
    if not state.this_phase.by_unit or not state.this_phase.actions:
        order.passed.append(state.side)
    elif acting := state.units.get(order.acting or ""):
        acting.go.stopped = True
    order.acting = order.pips = None
    if not _next_go(state, ask, after=state.side):
        _next_phase(state, ask)


def _next_go(state: Club, ask: Ask, after: str = "") -> bool:
    """Give the go to whoever is next in this phase, if anyone is."""
    phase, sides = state.this_phase, players(state)
    if phase.by_unit and phase.actions:
        turn = _from(list(state.sides), turns.after(state.sides, after) if after else _active(state))
        sides = [side for side in turn if side in sides and _anyone(state, side)]
    if not sides:
        return False
    state.side = sides[0]
    if phase.who == "bag" and phase.actions and len(sides) > 1:
        state.order.due = "draw"
    elif phase.pips is not None and _anyone(state, state.side):
        state.order.due = "pips"
    elif phase.roll and not phase.actions:
        tests = [
            step(situation.of(state, unit), phase.roll) for unit in state.living if unit.side == state.side
        ]
        if any(each and each.has_dice for each in tests):
            state.order.due = "rolls"
        else:
            _take_tests(state, ask)
    return True


def _next_phase(state: Club, ask: Ask) -> None:
    sides, active = _from(list(state.sides), state.order.first), _active(state)
    if state.phase + 1 < len(state.charts.all_phases):
        _begin_phase(state, ask, state.phase + 1)
    elif _by_sides(state) and active in sides[:-1]:
        _begin_round(state, ask, turns.after(sides, active))
    elif state.turn >= (state.charts.game.turns or state.turn + 1):
        victory.finish(state, ask)
    else:
        if state.charts.victory.objectives == "each turn":
            tools.score_objectives(state, ask)
        if not victory.decided(state):
            _begin_turn(state, ask)


def start(state: Club, ask: Ask) -> None:
    for unit in state.living:
        formations.take_up(state, unit)
    _begin_turn(state, ask)


def _begin_turn(state: Club, ask: Ask) -> None:
    state.turn += 1
    ask.say(f"Turn {state.turn}.", "turn")
    from_the_top(state, ask)


def from_the_top(state: Club, ask: Ask) -> None:
    state.phase = 0
    if state.charts.game.initiative:
        state.order.due = "initiative"
    else:
        _begin_round(state, ask, next(iter(state.sides)))


def _begin_round(state: Club, ask: Ask, side: str) -> None:
    """The phases from the first, for one side or for all."""
    state.side = state.order.active = side
    for unit in state.units.values():
        unit.fallen, unit.go.fought = 0, False
        unit.history = [word for word in unit.history if word != words.CHARGED]
        if unit.side == side or not _by_sides(state):
            refresh(unit)
    _begin_phase(state, ask, 0)


def _begin_phase(state: Club, ask: Ask, number: int) -> None:
    state.phase, state.order.passed = number, []
    for unit in state.units.values() if state.charts.lists_actions else ():
        _fresh_go(unit)
    _next_go(state, ask)


def proceed(state: Club, ask: Ask) -> None:
    """Make the roll or draw that is due."""
    due, state.order.due = state.order.due, ""
    {"initiative": _roll_initiative, "draw": _draw, "pips": _roll_pips, "rolls": _take_tests}[due](state, ask)


def bag(state: Club) -> Counter[str]:
    """A die for each unit that has yet to act."""
    return Counter(unit.side for side in players(state) for unit in waiting(state, side))


def _draw(state: Club, ask: Ask) -> None:
    if left := bag(state):
        names = {side: state.side_name(side) for side in left}
        state.side = ask.draw(f"Draw from the bag: {bag_words(state, left)}.", UMPIRE, names, copies=left)
        ask.say(
            f"Drawn from the bag: {names[state.side]}.", "order", minor=True, brief=f"{names[state.side]}."
        )


def bag_words(state: Club, left: Counter[str]) -> str:
    return listed(f"{dice} for {state.side_name(side)}" for side, dice in left.items())


def _roll_initiative(state: Club, ask: Ask) -> None:
    sides, die = victory.in_the_field(state), state.charts.game.die
    while len(sides) > 1:
        text = "Who goes first? A die for {}. The highest does."
        scores = {
            s: ask.die(text.format(state.side_name(s)), s, die, brief=state.side_name(s)) for s in sides
        }
        sides = [side for side in sides if scores[side] == max(scores.values())]
    state.order.first = sides[0]
    ask.say(f"{state.side_name(sides[0])} will go first.", "order")
    _begin_round(state, ask, sides[0])


def _roll_pips(state: Club, ask: Ask) -> None:
    units, name = [unit for unit in state.living if unit.side == state.side], state.side_name(state.side)
    if not units:
        return
    general = next((unit for unit in units if tools.leads(state, unit)), units[0])
    written = situation.of(state, general).sum(state.this_phase.pips or 0)
    state.order.pips = max(rolling.amount(ask, written, f"Pips for {name}", state.side), 0)
    ask.say(f"{capital(count(state.order.pips, 'pip'))} for {name}.", "order")
    for unit in units:
        if stands := state.table.of(unit.id):
            unit.go.began = middle(stands)
            friends = (each for each in units if each is not unit)
            unit.go.beside = [
                each.id for each in friends if limits.side_by_side(stands, state.table.of(each.id))
            ]


def _take_tests(state: Club, ask: Ask) -> None:
    for unit in state.living:
        if unit.side == state.side:
            effects.take_test(state, ask, situation.of(state, unit), state.this_phase.roll)
    state.order.passed.append(state.side)
