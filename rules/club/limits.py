"""What a unit may still do in this phase: its actions, its action points, and its side's pips."""

from collections.abc import Sequence

from rules.club import contact, situation, words
from rules.club.roll_charts import PIPS
from rules.club.state import Body, Club
from rules.club.steps import step
from rules.kit import turns
from rules.kit.charges import touches
from rules.table.pieces import Stand, middle
from rules.table.ranges import turn_between
from rules.words import capital, count

MOVES = ("move", "charge", "change")
GROUP_GAP, GROUP_TURN = 0.3, 15.0  # inches and degrees within which units are side by side and facing alike
_DUE = {
    "initiative": "Roll for who goes first.",
    "draw": "Draw from the bag first.",
    "pips": "Roll for pips first.",
    "rolls": "The tests come first.",
}


def label(state: Club, key: str) -> str:
    return capital(state.charts.all_actions[key].name or key.replace("-", " ").replace("_", " "))


def of_kind(state: Club, *kinds: str) -> list[str]:
    """This phase's actions of these kinds."""
    return [key for key in state.this_phase.actions if state.charts.all_actions[key].does in kinds]


def spent(state: Club, unit: Body) -> dict[str, int]:
    """Its actions so far, with the points that each took. The umpire's two switches have the last word."""
    actions, found = state.charts.all_actions, dict(unit.go.spent)
    for done, kinds, usual in ((unit.ordered, MOVES, "move"), (unit.fired, ("fire",), "fire")):
        alike = [key for key in found if key in actions and actions[key].does in kinds]
        if done and not alike:
            found[usual] = actions[usual].cost
        for key in () if done else alike:
            del found[key]
    return {key: points for key, points in found.items() if key in actions}


def points_left(state: Club, unit: Body) -> int | None:
    """None where there is no limit."""
    given = state.this_phase.points
    if (points := unit.go.points) is None and given is not None:
        points = situation.of(state, unit).number(given)
    return None if points is None else max(points - sum(spent(state, unit).values()), 0)


def goes(state: Club, unit: Body, key: str) -> int:
    """How many times over it could take an action now. A move that repeats is made all at once."""
    action, left = state.charts.all_actions[key], points_left(state, unit)
    return max(left // action.cost, 1) if action.repeats and action.cost and left else 1


def must_roll(state: Club, unit: Body) -> bool:
    key = state.this_phase.roll
    return bool(key) and not unit.go.rolled and step(situation.of(state, unit), key) is not None


def waits(state: Club, unit: Body) -> list[str]:
    """Why it is not this unit's go."""
    order = state.order
    if not state.turn:
        return [turns.NOT_STARTED]
    if order.due:
        return [_DUE[order.due]]
    if unit.side != state.side or unit.side in order.passed:
        return ["It is not this side's turn."]
    if order.acting not in (None, unit.id) and order.acting in state.units:
        return [f"{state.units[order.acting].name} must finish first."]
    return []


def still_firing(state: Club, unit: Body, key: str) -> bool:
    """Whether it is part way through firing its several weapons."""
    return bool(unit.fired and state.troop(unit).carried and list(unit.go.spent)[-1:] == [key])


def used_up(state: Club, unit: Body, key: str) -> list[str]:
    """Why it has no place left for an action in this phase."""
    phase, actions = state.this_phase, state.charts.all_actions
    action, done, left = actions[key], spent(state, unit), points_left(state, unit)
    if key not in phase.actions:
        return ["Not in this phase."]
    if unit.go.stopped:
        return ["It can do no more in this phase."]
    if still_firing(state, unit, key):
        return []
    later = [] if phase.any_order else phase.actions[phase.actions.index(key) + 1 :]
    once = [] if action.repeats and action.cost and left is not None else [key]
    if past := [each for each in done if each in (*once, *later)]:
        when = "in this phase" if state.charts.lists_actions else "this turn"
        did = {"move": "moved", "fire": "attacked", "charge": "charged", "fight": "fought"}.get(past[-1])
        return [f"It has {did} {when}." if did else f"It has taken this {when}: {label(state, past[-1])}."]
    if left is not None and action.cost > left:
        return [f"It takes {count(action.cost, 'action point')}, and it has {left or 'none'}."]
    if short_of_pips(state, unit) and not (action.does in ("move", "charge") and gone_ahead(state, unit)):
        return [
            f"It takes {count(pip_cost(state, unit), 'pip')}, and the side has {state.order.pips or 'none'}."
        ]
    return []


def unfit(state: Club, unit: Body, key: str) -> list[str]:
    """Why it could not take an action, whatever its target."""
    action = state.charts.all_actions[key]
    if action.does == "fire":  # its conditions may be about the weapon
        return []
    locked = action.does in MOVES and state.charts.melee.locks and words.ENGAGED not in action.when
    if locked and contact.foes(state, unit):
        return ["It is in melee."]
    targeted = action.does in ("charge", "fight")  # which side the enemy is on is then judged for each enemy
    own = [word for word in action.when if not (targeted and words.negated(word)[1] in words.ASPECTS)]
    return situation.of(state, unit).reasons(action.model_copy(update={"when": own, "against": []}))


def reasons(state: Club, unit: Body, key: str) -> list[str]:
    if state.free:
        return []
    found = waits(state, unit) or used_up(state, unit, key) or unfit(state, unit, key)
    return found or (["It must make its roll first."] if must_roll(state, unit) else [])


def pip_cost(state: Club, unit: Body) -> int:
    alone = situation.of(state, unit)
    return max(1 + sum(alone.number(each.value) for _, each in alone.modifiers(PIPS)), 0)


def short_of_pips(state: Club, unit: Body) -> bool:
    pips = state.order.pips
    return pips is not None and not unit.go.paid and pip_cost(state, unit) > pips


def side_by_side(these: Sequence[Stand], those: Sequence[Stand]) -> bool:
    return (
        bool(these and those)
        and abs(turn_between(middle(these).facing, middle(those).facing)) <= GROUP_TURN
        and touches(these, those, GROUP_GAP)
    )


def gone_ahead(state: Club, unit: Body) -> list[Body]:
    """The units of its group that have moved, and that it may keep up with for no pips."""
    group = (state.units[key] for key in unit.go.beside if key in state.units)
    return [each for each in group if each.go.paid and each.moved and state.table.of(each.id)]


def keeps_up(state: Club, unit: Body, after: Sequence[Stand]) -> bool:
    return any(side_by_side(after, state.table.of(each.id)) for each in gone_ahead(state, unit))


def pay(state: Club, unit: Body, pips: int) -> None:
    """The unit's go has begun. It pays its pips once."""
    if state.order.pips is not None and not unit.go.paid:
        state.order.pips = max(state.order.pips - pips, 0)
    unit.go.paid = True
    if state.this_phase.by_unit and unit.side == state.side and not state.free:
        state.order.acting = state.order.acting or unit.id


def book(state: Club, unit: Body, key: str, times: int = 1) -> None:
    """It has taken an action, so many times over."""
    action = state.charts.all_actions[key]
    unit.go.spent = spent(state, unit)
    unit.go.spent[key] = unit.go.spent.pop(key, 0) + action.cost * times
    unit.ordered, unit.fired = unit.ordered or action.does in MOVES, unit.fired or action.does == "fire"
    unit.history = list(dict.fromkeys([*unit.history, key]))
