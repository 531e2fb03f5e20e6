"""Whether a unit has anything left to do in this phase, so that play passes on by itself when nobody has."""

from rules.club import charges, contact, firing, formations, limits, movement, situation
from rules.club.state import Body, Club
from rules.club.steps import step
from rules.kit.actions import holding


def enemies(state: Club, unit: Body) -> list[Body]:
    return [each for each in state.living if each.side != unit.side]


def immobile(state: Club, unit: Body, key: str) -> list[str]:
    anywhere = state.troop(unit).move is None
    return [] if anywhere or movement.furthest(state, unit, key) else ["It cannot move."]


def weapon_reasons(state: Club, unit: Body, key: str, weapon: str, target: Body) -> list[str]:
    """What the action, or what the unit has done, says against this weapon at this target."""
    slow = unit.moved and not state.charts.weapons.entries[weapon].fires_after_moving
    fired = (
        limits.still_firing(state, unit, key)
        and has_fired(state, unit, weapon)
        and not may_repeat(state, unit, key)
    )
    found = holding({"It cannot fire this after moving.": slow, "Those figures have fired.": fired})
    return found or firing.aiming(state, unit, weapon, target, "").reasons(state.charts.all_actions[key])


def has_fired(state: Club, unit: Body, weapon: str) -> bool:
    """The figures without a special weapon fire one of the others between them."""
    special = state.troop(unit).carried.keys()
    return any(each == weapon or not {each, weapon} & special for each in unit.go.weapons)


def may_repeat(state: Club, unit: Body, key: str) -> bool:
    action = state.charts.all_actions[key]
    return action.repeats and 0 < action.cost <= (limits.points_left(state, unit) or 0)


def fight_reasons(state: Club, unit: Body, key: str, target: Body) -> list[str]:
    if unit.go.fought and not may_repeat(state, unit, key):
        return ["It has fought."]
    return situation.of(state, unit, target).reasons(state.charts.all_actions[key])


def test_reasons(state: Club, unit: Body, key: str) -> list[str]:
    roll = state.charts.all_actions[key].roll
    now = situation.of(state, unit, None, key)
    return (
        []
        if step(now, roll)
        else now.reasons(state.charts.all_rolls[roll]) or ["It has no enemy to roll against."]
    )


def _has_use(state: Club, unit: Body, key: str) -> bool:
    match state.charts.all_actions[key].does:
        case "move":
            return not immobile(state, unit, key)
        case "charge":
            return any(not charges.reasons(state, unit, key, target) for target in enemies(state, unit))
        case "fire":
            return any(
                not weapon_reasons(state, unit, key, weapon, target)
                and firing.might_hit(state, unit, weapon, target, key)
                for weapon in firing.weapons_of(state, unit)
                for target in enemies(state, unit)
            )
        case "fight":
            return any(not fight_reasons(state, unit, key, target) for target in contact.foes(state, unit))
        case "change":
            others = (each for each in formations.open_to(state, unit) if each != unit.formation)
            return any(formations.layout(state, unit, each) for each in others)
        case "test":
            return not test_reasons(state, unit, key)
    return True


def could_act(state: Club, unit: Body) -> bool:
    """If it were its go. An unseen enemy or a close call counts, and so do points that it has yet to roll for."""
    if not unit.figures or unit.go.stopped:
        return False
    unrolled = limits.must_roll(state, unit) and not limits.short_of_pips(state, unit)
    keys = sorted(state.this_phase.actions, key=lambda key: state.charts.all_actions[key].does != "move")
    return any(
        (unrolled or not limits.used_up(state, unit, key))
        and not limits.unfit(state, unit, key)
        and _has_use(state, unit, key)
        for key in keys
    )


def ready(state: Club, unit: Body) -> bool:
    return not (state.free or state.result or limits.waits(state, unit)) and could_act(state, unit)
