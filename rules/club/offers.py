"""What each seat and unit may declare now. An action's kind is its key in the charts."""

import math
from collections.abc import Iterator

from rules.club import (
    charges,
    contact,
    firing,
    formations,
    limits,
    melee,
    movement,
    readiness,
    situation,
    words,
)
from rules.club.state import Body, Club
from rules.club.steps import step
from rules.kit.actions import (
    Action,
    Actor,
    ToActivate,
    ToChange,
    ToCharge,
    ToDoOther,
    ToFight,
    ToFire,
    ToMove,
    ToPass,
    ToProceed,
    ToRally,
    best_first,
    for_seat,
    stop,
)
from rules.kit.amounts import Sum
from rules.kit.units import apart
from rules.story import UMPIRE
from rules.table.pieces import middle
from rules.words import capital, count, inches, names, percent

GROUP = "group"
NEARLY = 2.0  # a charge is listed, with its reason, at up to this many times its reach


def actions(state: Club, seat: str, unit_id: str | None) -> list[Action]:
    if state.result:
        return []
    if unit_id is None:
        return for_seat(seat, _general(state))
    unit = state.units.get(unit_id)
    if not (unit and unit.figures):
        return []
    if not state.turn:
        return attacks(state, unit)
    keys = [key for key in state.this_phase.actions if state.charts.all_actions[key].does != "fire"]
    offered = [action for key in keys for action in _offers(state, unit, key)]
    return [*_activation(state, unit), *offered, *attacks(state, unit), *_holding_still(state, unit)]


def _general(state: Club) -> list[Action]:
    if not state.turn:
        return [Actor(UMPIRE).start()]
    last = state.charts.game.turns
    ending = stop(f"The game lasts {count(last, 'turn')}." if last else "It ends the game for everyone.")
    if due := state.order.due:
        return [Actor(state.side).offer(ToProceed(), due, due_words(state)), ending]
    together = movers(state)
    side, phase = Actor(state.side, along=list(together)), state.this_phase
    if phase.actions and limits.of_kind(state, "fight") == phase.actions:
        return [side.offer(ToFight(), "fights", "Fight all the melees"), ending]
    if acting := state.units.get(state.order.acting or ""):
        return [side.offer(ToPass(), "end", f"Finish with {acting.name}"), ending]
    moves = side.move_together(list(together)) if phase.pips is None else _group_moves(state, together)
    return [*moves, side.offer(ToPass(), "end", _passing(state)), ending]


def due_words(state: Club) -> str:
    phase = state.this_phase
    return {
        "initiative": "Roll for who goes first",
        "draw": "Draw from the bag",
        "pips": "Roll for pips",
        "rolls": f"Take the tests: {phase.name}",
    }[state.order.due]


def _passing(state: Club) -> str:
    phase, side = state.this_phase, state.side_name(state.side)
    if phase.by_unit:
        return f"Pass with the rest of {side}"
    return f"{side}: end the {phase.name.lower()} phase" if phase.name else f"End the turn of {side}"


def movers(state: Club) -> dict[str, str]:
    """The units that could move now without a roll, each with the first such move that it may make."""
    found: dict[str, str] = {}
    for key in () if state.this_phase.by_unit else limits.of_kind(state, "move"):
        for unit in () if state.charts.all_actions[key].roll else state.living:
            if unit.id not in found and state.table.of(unit.id) and not limits.reasons(state, unit, key):
                once = movement.allowance(state, unit, key)
                found |= {} if once.dice or once.most <= 0 else {unit.id: key}
    return found


def _group_moves(state: Club, able: dict[str, str]) -> Iterator[Action]:
    loose = [state.units[key] for key in able if not state.units[key].go.paid]
    while loose:
        group = [loose.pop(0)]
        for unit in group:  # it grows as it is walked
            group += [each for each in loose if each.id in unit.go.beside]
            loose = [each for each in loose if each not in group]
        keys, cost = [unit.id for unit in group], movement.group_cost(state, group)
        if len(group) > 1 and cost <= (state.order.pips or 0):
            far = min(movement.furthest(state, unit, able[unit.id]) for unit in group)
            label = f"Move the group of {group[0].name}"
            detail = f"{names(group)}: up to {inches(far)}, for {count(cost, 'pip')}"
            intent = ToMove(allowance=far, units=keys)
            yield Actor(state.side, along=keys).offer(intent, GROUP, label, (), detail, terms=keys[:1])


def _activation(state: Club, unit: Body) -> list[Action]:
    key = state.this_phase.roll
    if not (state.this_phase.actions and limits.must_roll(state, unit) and not unit.go.stopped):
        return []
    reasons = limits.waits(state, unit) or (
        [] if readiness.could_act(state, unit) else ["It has nothing to do."]
    )
    label = capital(state.charts.rolls.name_of(key)) if key in state.charts.rolls.entries else "Roll"
    return [
        Actor(unit.side, unit.id).offer(ToActivate(), "activate", label, reasons, _odds(state, unit, key))
    ]


def _odds(state: Club, unit: Body, roll: str, *doing: str) -> str:
    found = step(situation.of(state, unit, None, *doing), roll) if roll else None
    return (
        ": ".join(filter(None, [str(found), found.chances(attack=False)])) if found and found.has_dice else ""
    )


def _holding_still(state: Club, unit: Body) -> list[Action]:
    if not (state.this_phase.by_unit and readiness.ready(state, unit)) or state.order.acting:
        return []
    must_fight = limits.of_kind(state, "fight") == state.this_phase.actions
    return [] if must_fight else [Actor(unit.side, unit.id).offer(ToPass(), "pass", "Do nothing")]


def _reach_words(once: Sum, far: float) -> str:
    return (
        f"Roll {once.thrown}, for up to {inches(far)}" if once.dice else f"Up to {inches(far)}" if far else ""
    )


def _offers(state: Club, unit: Body, key: str) -> list[Action]:
    entry, label, barred = (
        state.charts.all_actions[key],
        limits.label(state, key),
        limits.reasons(state, unit, key),
    )
    actor, first = Actor(unit.side, unit.id), _odds(state, unit, entry.roll, key)

    def detail(text: str) -> str:
        return ". ".join(filter(None, [f"First {first}" if first and entry.does != "test" else "", text]))

    if entry.does == "test":
        reasons = barred or readiness.test_reasons(state, unit, key)
        return [actor.offer(ToRally(method=key), key, label, reasons, first)]
    if entry.does == "other":
        return [actor.offer(ToDoOther(), key, label, barred, detail(""))]
    if entry.does == "fight":
        return [
            actor.offer(
                ToFight(attacker=unit.id, defender=foe.id),
                key,
                f"{label} {foe.name}",
                barred or readiness.fight_reasons(state, unit, key, foe),
                detail(
                    str(melee.lined_up(state, state.table, melee.attackers(state, unit, foe), foe, [key]))
                ),
                terms=[foe.id],
            )
            for foe in contact.foes(state, unit)
        ]
    along = list(movers(state)) if entry.does == "move" else []
    actor = Actor(unit.side, unit.id, along).once_seen(state.table, unit.name)
    if entry.does == "change":
        return [
            actor.offer(
                ToChange(to=to),
                key,
                f"Form {state.charts.word(to)}",
                barred or ([] if formations.layout(state, unit, to) else ["There is no room."]),
                detail(""),
                terms=[to],
            )
            for to in formations.open_to(state, unit)
            if to != unit.formation
        ]
    if entry.does == "move":
        once, far = movement.allowance(state, unit, key), movement.furthest(state, unit, key)
        intent = ToMove(allowance=None if once.dice or state.troop(unit).move is None else far)
        reasons = readiness.immobile(state, unit, key) or barred
        return [actor.offer(intent, key, label, reasons, detail(_reach_words(once, far)))]
    return [
        action.model_copy(update={"detail": detail(action.detail)})
        for action in best_first(_charges(state, unit, key, actor, barred))
    ]


def _charges(state: Club, unit: Body, key: str, actor: Actor, barred: list[str]) -> Iterator[Action]:
    """At the enemies that are nearly in reach, the nearest first, each with how the melee would stand."""
    table, stands = state.table, state.table.of(unit.id)
    seen = [each for each in readiness.enemies(state, unit) if stands and table.of(each.id)]
    for target in sorted(
        seen, key=lambda each: math.dist(middle(stands).point, middle(table.of(each.id)).point)
    ):
        once, far = movement.allowance(state, unit, key, target), movement.furthest(state, unit, key, target)
        if (gap := apart(table, stands, table.of(target.id), NEARLY * far)) > NEARLY * far:
            continue
        reasons = barred or charges.reasons(state, unit, key, target)
        chance = 1.0 if reasons else charges.chance(state, unit, key, target)
        parts = [inches(gap, 1), f"{percent(chance)} on {once.thrown}" if once.dice else ""]
        parts += [] if reasons else [str(melee.lined_up(state, table, [unit], target, [key, words.CHARGED]))]
        intent = ToCharge(target=target.id, allowance=far, chance=chance)
        label = f"{limits.label(state, key)} {target.name}"
        yield actor.offer(intent, key, label, reasons, " · ".join(filter(None, parts)), terms=[target.id])


def attacks(state: Club, unit: Body) -> list[Action]:
    """Out of its phase, a unit's shots are still listed, for their odds."""
    keys, weapons, found = limits.of_kind(state, "fire") or [firing.FIRE], state.charts.weapons, []
    for key in keys:
        barred, first = (
            limits.reasons(state, unit, key),
            _odds(state, unit, state.charts.all_actions[key].roll, key),
        )
        for shot in firing.shots(state, unit.id, key):
            target = state.units[shot.target]
            reasons = barred or readiness.weapon_reasons(state, unit, key, shot.weapon, target)
            label = f"{capital(weapons.name_of(shot.weapon))} at {target.name}"
            found.append(
                Actor(unit.side, unit.id, impossible=shot.legal is None).offer(
                    ToFire(weapon=shot.weapon, target=shot.target),
                    key,
                    f"{limits.label(state, key)}: {label}" if len(keys) > 1 else label,
                    reasons + ([] if shot.close_call else shot.reasons),
                    f"First {first}" if first else "",
                    terms=[shot.weapon, shot.target],
                    shot=shot,
                )
            )
    return best_first(found)
