"""What each seat may declare, and why not."""

from dataclasses import replace
from functools import partial

from rules import marks
from rules.boxer.changes import changes
from rules.boxer.charge_reach import Assault, cannot_charge
from rules.boxer.charges import charge_modifiers, goes_in, struck_from
from rules.boxer.command import attached_leaders
from rules.boxer.forces import SIDES, other
from rules.boxer.hiding import uncovered
from rules.boxer.manoeuvre import cannot_share, chances
from rules.boxer.melee_sides import both_sides, largest, melee_of, pending, result_odds
from rules.boxer.move_rates import full_move
from rules.boxer.sequence import acting, leader_may_move
from rules.boxer.shots import aim, can_fire_at, out_of_ammo, silenced, spared, suspect_spot
from rules.boxer.state import FIRE_PHASES, Charge, Game, Leader, Troops
from rules.charts import house_titles
from rules.kit import rolls
from rules.kit.actions import (
    Action,
    Actor,
    ToActivate,
    ToChange,
    ToCharge,
    ToDoOther,
    ToFight,
    ToFire,
    ToHelp,
    ToMove,
    ToPass,
    ToProceed,
    for_seat,
    stop,
)
from rules.kit.turns import NOT_STARTED
from rules.kit.units import near
from rules.table.pieces import middle
from rules.words import count, inches, names


def actions(state: Game, seat: str, key: str | None) -> list[Action]:
    if state.result:
        return []
    if key is None:
        found = _main(state, seat)
    elif leader := state.leaders.get(key):
        found = _for_leader(state, leader)
    elif (unit := state.troops.get(key)) and state.known_to(seat, unit) and not unit.fate:
        found = _for_unit(state, unit)
    else:
        return []
    return for_seat(seat, found)


def _mover(state: Game, unit: Troops) -> Actor:
    return Actor(unit.side, unit.id, along=[leader.id for leader in attached_leaders(state, unit)])


def _main(state: Game, seat: str) -> list[Action]:
    """The buttons that carry the game forward."""
    either, side = Actor(seat if seat in SIDES else acting(state)), Actor(acting(state))
    if state.phase == "deployment":
        return [either.start(_unready(state))]
    units = [state.troops[key] for key in state.up]
    if state.phase == "initiative":
        found = [either.offer(ToProceed(), "initiative", "Roll for initiative")]
    elif state.phase == "melee":
        found = [_melee(state, charges, either.by, []) for charges in pending(state)[:1]]
    elif state.phase == "manoeuvre" and units:
        found = _manoeuvres(state, units[0], briefly=True)
        if state.orders and not units[0].gun:
            found += [each for each in _charges(state, units[0], briefly=True) if not each.reasons]
    elif state.phase == "manoeuvre":
        found = [side.offer(ToPass(), "done", "End the manoeuvre")]
    else:
        found = [_hold(unit, named=len(units) > 1) for unit in units[-1:] if len(state.queue) > 1]
        found.append(side.offer(ToPass(), "done", "Cease fire"))
    return [*found, stop("The game has not run its course.")]


def _hold(unit: Troops, *, named: bool = False) -> Action:
    return Actor(unit.side, unit.id).offer(
        ToPass(), "hold", f"Hold fire: {unit.name}" if named else "Hold fire"
    )


def _unready(state: Game) -> list[str]:
    lacking = {stand.unit for stand in state.table.stands.values() if stand.in_play and not stand.place}
    pieces: list[Troops | Leader] = [*state.troops.values(), *state.leaders.values()]
    unseen = names(piece for piece in pieces if piece.id in lacking)
    reasons = [f"Not yet seen or placed: trays of {unseen}."] if unseen else []
    unhidden = [side for side in SIDES if any(not unit.hiding for unit in state.concealed(side))]
    return reasons + [f"The {SIDES[side]} side has a hiding place to choose." for side in unhidden]


def _for_leader(state: Game, leader: Leader) -> list[Action]:
    if not state.turn or not state.trays(leader):
        return []
    reasons = (
        [] if leader_may_move(state, leader) else ["Leaders move once, before their side's first unit rolls."]
    )
    far = full_move(state, leader)
    return [
        Actor(leader.side, leader.id).offer(
            ToMove(allowance=far), "move", f"Move up to {inches(far)}", reasons
        )
    ]


def _for_unit(state: Game, unit: Troops) -> list[Action]:
    if state.phase == "deployment":
        hide = Actor(unit.side, unit.id).offer(ToDoOther(), "hide", "Choose its hiding place")
        return ([hide] if unit.hidden else []) + _volleys(state, unit, [NOT_STARTED], impossible=True)
    if state.phase == "manoeuvre" and unit.side == state.active:
        if unit.id in state.orders and not unit.gun:
            targets = _charges(state, unit)
        elif unit.id in state.up and not state.orders:
            targets = []  # its roll is the one thing to do
        else:
            targets = _volleys(state, unit, ["Fire comes after manoeuvre."])
        return _manoeuvres(state, unit) + _sharing(state, unit) + targets
    fights = [
        _melee(state, charges, unit.side, ["Melees are fought from the attacker's left."] if number else [])
        for number, charges in enumerate(pending(state) if state.phase == "melee" else [])
        if any(unit.id in (charge.charger, charge.target) for charge in charges)
    ]
    waiting = _not_its_shot(state, unit)
    volleys = _volleys(state, unit, waiting)
    return (
        fights + volleys + (_other_fire(state, unit, waiting, volleys) if state.phase in FIRE_PHASES else [])
    )


def _manoeuvres(state: Game, unit: Troops, *, briefly: bool = False) -> list[Action]:
    actor = _mover(state, unit)
    if (orders := state.orders.get(unit.id)) is None:
        if unit.rolled:
            return []
        main = next(part for part in state.parts(unit) if not part.fate)
        first = [state.troops[key].name for key in state.up]
        early = first and (state.orders or not (unit.hidden or main.id in state.up))
        reasons = [f"{first[0]} must go first: units manoeuvre from left to right."] if early else []
        label = "Roll to break cover" if unit.hidden else f"Roll for {main.name}"
        return [
            replace(actor, unit=main.id).offer(ToActivate(), "roll", label, reasons, chances(state, main))
        ]
    stay = actor.offer(ToPass(), "stay", "Stay put")
    if not state.trays(unit):
        return [stay]
    full, found = full_move(state, unit), []
    if orders.move:
        label = "Pivot" if unit.emplaced else f"Move up to {inches(orders.move * full)}"
        detail = "A gun that moves cannot fire in this half-turn." if unit.gun else ""
        intent = ToMove(allowance=0 if unit.emplaced else orders.move * full)
        found.append(actor.offer(intent, "move", label, (), detail))
    found.append(stay)
    if orders.after_change is not None and not briefly:
        then = {0: "Instead of moving", 0.5: "Then half a move", 1: "Then a full move"}.get(
            orders.after_change, ""
        )
        for key, label in changes(state, unit).items():
            found.append(actor.offer(ToChange(to=key), "change", label, (), then, terms=[key]))
    return found


def _charges(state: Game, unit: Troops, *, briefly: bool = False) -> list[Action]:
    if not state.trays(unit):
        return []
    found, actor = [], _mover(state, unit)
    allowance = state.orders[unit.id].move * full_move(state, unit)
    for enemy in state.seen(other(unit.side)):
        obstacle = Assault(state.on(state.table.leaning(1)), unit, enemy, allowance).obstacle
        reasons, detail, chance = (
            cannot_charge(unit) or [reason for reason in [obstacle()] if reason],
            "",
            0.0,
        )
        if not reasons:
            test = charge_modifiers(state, unit, enemy, charging=True)
            chance = goes_in(state, test.total)
            detail = f"On its {struck_from(state, unit, enemy)}, {chance:.0%} to go in"
            detail += "" if briefly else f": {test.roll}"
        drawn = [marks.line("melee", [middle(state.trays(each)).point for each in (unit, enemy)])]
        intent, label = ToCharge(target=enemy.id, allowance=allowance), f"Charge {enemy.name}"
        found.append(
            (-chance, actor.offer(intent, "charge", label, reasons, detail, terms=[enemy.id], marks=drawn))
        )
    return [action for _, action in sorted(found, key=lambda pair: (bool(pair[1].reasons), pair[0]))]


def _sharing(state: Game, unit: Troops) -> list[Action]:
    if not state.options.share_ammunition or not unit.boxes:
        return []
    hopeful, touching = state.on(state.table.leaning(1)), state.charts.measures.touching
    return [
        Actor(unit.side, unit.id).offer(
            ToHelp(helper=unit.id, helped=friend.id),
            "share",
            f"Share ammunition with {friend.name}",
            cannot_share(state, unit, friend),
            terms=[friend.id],
        )
        for friend in state.seen(unit.side)
        if friend not in state.parts(unit)
        and near(hopeful.table, state.trays(unit), state.trays(friend), touching)
    ]


def _not_its_shot(state: Game, unit: Troops) -> list[str]:
    if state.phase not in FIRE_PHASES or unit.side != acting(state):
        return [f"It is not the {SIDES[unit.side]} turn to fire."]
    if unit.fired:
        return ["It has fired in this phase."]
    if unit.hidden or unit.id in state.up:
        return []
    if unit.id not in state.queue:
        return ["Its turn to fire has passed."]
    if state.up and state.queue.index(unit.id) > state.queue.index(state.up[-1]):
        return [f"{state.troops[state.up[-1]].name} must fire or hold first: fire goes from left to right."]
    return []


def _volleys(state: Game, unit: Troops, waiting: list[str], *, impossible: bool = False) -> list[Action]:
    view, found = uncovered(state, unit), []
    for enemy in state.fielded(other(unit.side)):
        shot, volley = aim(view, unit, enemy)
        hopeless = impossible or shot.legal is None or out_of_ammo(state, unit)
        undecided = shot.legal is False and (shot.close_call or state.options.pool_fire)
        reasons = ([] if undecided and can_fire_at(view, unit, enemy) else shot.reasons) + waiting
        actor = Actor(unit.side, unit.id, impossible=hopeless)
        label, detail = f"Fire at {enemy.name}", volley.working if volley.sightings else ""
        found.append((shot, actor.fire(shot, label, reasons, detail, marks=volley.marks, one_weapon=True)))
    return [action for _, action in sorted(found, key=lambda pair: pair[0].rank)]


def _other_fire(state: Game, unit: Troops, waiting: list[str], volleys: list[Action]) -> list[Action]:
    if unit.side != acting(state) or unit.fired or silenced(state, unit):
        return []
    found, chart, view = [], state.charts.fire_modifiers, uncovered(state, unit)
    offer = partial(Actor(unit.side, unit.id).offer, ToFire(weapon=unit.weapon))
    if any(not action.reasons for action in volleys):
        cost = count(chart.independent_boxes, "box", "boxes")
        short = [f"Independent fire needs {cost}."] if unit.boxes < chart.independent_boxes else []
        detail = f"{chart.independent:+d} to the die, and may pick off leaders. Costs {cost}."
        found.append(offer("independent", "Independent fire", short, detail))
    if state.concealed(other(unit.side)) and view.trays(unit):
        reasons = spared(state, unit, None) or (
            [] if suspect_spot(view, unit) else ["No cover is within its fire."]
        )
        found.append(offer("area", "Area fire", reasons + waiting, "Search a point for hidden troops."))
    return found + ([_hold(unit)] if unit.id in state.up else [])


def _melee(state: Game, charges: list[Charge], by: str, reasons: list[str]) -> Action:
    melee = melee_of(state, charges)
    attacker, defender = (largest(state, melee, side)[0] for side in (melee.attackers, melee.defenders))
    attack, defence = both_sides(state, melee, attacker, defender)
    results = rolls.chances(result_odds(state.charts, attack.total - defence.total))
    house = house_titles(attack.charts + defence.charts)
    detail = f"{attack.roll} against {defence.roll}: {results}"
    detail += f". Not from the printed rules: {', '.join(house)}" if house else ""
    intent = ToFight(attacker=charges[0].charger, defender=charges[0].target)
    label = f"Fight: {names(melee.attackers)} against {names(melee.defenders)}"
    return Actor(by).offer(intent, "melee", label, reasons, detail, terms=[charges[0].charger])
