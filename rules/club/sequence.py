"""Plays an action of a club's game, and then whatever follows from it."""

from rules.ask import Ask
from rules.club import (
    charges,
    contact,
    effects,
    firing,
    formations,
    limits,
    melee,
    movement,
    offers,
    phases,
    readiness,
    situation,
    victory,
    words,
)
from rules.club.state import Body, Club
from rules.kit.actions import (
    Action,
    ToActivate,
    ToChange,
    ToCharge,
    ToFight,
    ToFire,
    ToMove,
    ToPass,
    ToRally,
    ToStop,
)


def play(state: Club, action: Action, ask: Ask) -> None:
    match action.intent, state.units.get(action.unit or ""):
        case ToStop(), _:
            victory.finish(state, ask)
        case ToActivate(), unit if unit:
            limits.pay(state, unit, limits.pip_cost(state, unit))
            unit.go.rolled = True
            effects.take_test(state, ask, situation.of(state, unit), state.this_phase.roll)
        case ToPass(), unit if unit:
            limits.pay(state, unit, 0)
            unit.go.stopped = True
            ask.say(f"{unit.name} did nothing.", "order", units=[unit.id], minor=True)
        case _, unit if unit:
            _act(state, ask, unit, action)
        case ToMove(units=units), _ if action.kind == offers.GROUP:
            able = offers.movers(state)
            movement.move_group(state, ask, {key: able.get(key, movement.ordinary(state)) for key in units})
        case ToMove(), _:
            movement.move_together(state, ask, offers.movers(state))
        case ToFight(), _:
            _fight_all(state, ask)
        case _ if not state.turn:
            phases.start(state, ask)
        case _ if state.order.due:
            phases.proceed(state, ask)
        case _ if acting := state.units.get(state.order.acting or ""):
            acting.go.stopped = True
        case _:
            state.order.passed.append(state.side)
    phases.carry_on(state, ask)


def _act(state: Club, ask: Ask, unit: Body, action: Action) -> None:
    key, intent = action.kind, action.intent
    target = state.units.get(action.target or (intent.defender or "" if isinstance(intent, ToFight) else ""))
    again = isinstance(intent, ToFire) and _fires_on(state, unit, key, intent.weapon)
    if not again and not _gets_to_act(state, ask, unit, key, target):
        return
    match intent:
        case ToFire(weapon=weapon) if target:
            _fire(state, ask, unit, action, weapon, target, again=again)
        case ToMove():
            movement.move(state, ask, unit, key)
        case ToCharge() if target:
            reached = charges.charge(state, ask, unit, key, target, allowed=action.allowed)
            if reached and state.charts.melee.at_once:
                melee.fight(state, ask, unit, target)
        case ToFight() if target:
            _fight(state, ask, unit, key, target)
        case ToChange(to=formation):
            formations.change(state, ask, unit, formation)
            movement.book(state, unit, key, limits.pip_cost(state, unit))
        case _:
            movement.book(state, unit, key, limits.pip_cost(state, unit))
            if not isinstance(intent, ToRally):
                ask.say(f"{unit.name}: {limits.label(state, key).lower()}.", "order", units=[unit.id])


def _gets_to_act(state: Club, ask: Ask, unit: Body, key: str, target: Body | None) -> bool:
    """Make the action's own roll, if it has one."""
    if not (roll := state.charts.all_actions[key].roll):
        return True
    limits.pay(state, unit, limits.pip_cost(state, unit))
    stopped, unit.go.stopped = unit.go.stopped, False  # the umpire may have allowed it
    effects.take_test(state, ask, situation.of(state, unit, target, key), roll)
    goes_on = bool(unit.figures) and not unit.go.stopped and (target is None or bool(target.figures))
    unit.go.stopped |= stopped
    return goes_on


def _fires_on(state: Club, unit: Body, key: str, weapon: str) -> bool:
    """Whether this is another of its weapons, in the action that it has begun."""
    return limits.still_firing(state, unit, key) and not readiness.has_fired(state, unit, weapon)


def _fire(
    state: Club, ask: Ask, unit: Body, action: Action, weapon: str, target: Body, *, again: bool
) -> None:
    key, pips, fired = action.kind, limits.pip_cost(state, unit), unit.fired
    if not firing.fire(state, ask, unit, weapon, target, key, allowed=action.allowed):
        return
    unit.go.weapons = [*(unit.go.weapons if again else ()), weapon]
    if not again:
        unit.fired = fired
        movement.book(state, unit, key, pips)
        unit.history.append(words.FIRED)


def _fight(state: Club, ask: Ask, unit: Body, key: str, target: Body) -> None:
    movement.book(state, unit, key, limits.pip_cost(state, unit))
    melee.fight(state, ask, unit, target, key)


def _fight_all(state: Club, ask: Ask) -> None:
    """Each unit fights the enemy that it faces, for as long as the phase lasts."""

    def now() -> tuple[int, int, str]:
        return state.turn, state.phase, state.order.active

    began = now()
    while now() == began and not (state.result or state.order.due):
        fights = (
            (unit, key, foe)
            for unit in state.living
            for key in state.this_phase.actions
            if not limits.reasons(state, unit, key)
            for foe in contact.foes(state, unit)
            if not readiness.fight_reasons(state, unit, key, foe)
        )
        if not (fight := next(fights, None)):
            return
        if _gets_to_act(state, ask, *fight):
            _fight(state, ask, *fight)
        phases.carry_on(state, ask)
