"""What each seat may declare, and why not."""

from typing import Any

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
from rules.boxer.state import Charge, Game, Leader, Troops
from rules.boxer.targets import aim, can_fire_at, out_of_ammo, silenced, spared, suspect_spot
from rules.charts import house_titles
from rules.kit.units import near
from rules.offers import Action
from rules.story import UMPIRE
from rules.table.pieces import middle
from rules.words import count, inches, listed

FIRE_PHASES = ("defensive_fire", "offensive_fire")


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
    return [action for action in found if seat in (UMPIRE, action.by)]


def _action(unit: Troops | Leader, kind: str, label: str, argument: str = "", **more: Any) -> Action:
    key = f"{kind}:{argument}" if argument else kind
    return Action(key=key, kind=kind, label=label, by=unit.side, unit=unit.id, **more)


def _main(state: Game, seat: str) -> list[Action]:
    """The buttons that carry the game forward."""
    side = seat if seat in SIDES else acting(state)
    if state.phase == "deployment":
        return [Action(key="start", kind="start", label="Start the game", by=side, reasons=_unready(state))]
    found, units = [], [state.troops[key] for key in state.up]
    if state.phase == "initiative":
        found = [Action(key="initiative", kind="initiative", label="Roll for initiative", by=side)]
    elif state.phase == "melee":
        found = [_melee(state, charges, side, []) for charges in pending(state)[:1]]
    elif state.phase == "manoeuvre" and units:
        found = _manoeuvres(state, units[0], briefly=True)
        if state.orders and not units[0].gun:
            legal = [each for each in _charges(state, units[0]) if not each.reasons]
            found += [each.model_copy(update={"detail": each.detail.partition(":")[0]}) for each in legal]
    elif state.phase == "manoeuvre":
        found = [Action(key="done", kind="done", label="End the manoeuvre", by=acting(state))]
    else:
        found = [
            _action(unit, "hold", "Hold fire" if len(units) == 1 else f"Hold fire: {unit.name}")
            for unit in units[-1:]
            if len(state.queue) > 1
        ]
        found.append(Action(key="done", kind="done", label="Cease fire", by=acting(state)))
    reasons = ["The game has not run its course."]
    return [*found, Action(key="stop", kind="stop", label="Stop the game", by=UMPIRE, reasons=reasons)]


def _unready(state: Game) -> list[str]:
    unseen = [stand.id for stand in state.table.stands.values() if stand.in_play and not stand.place]
    reasons = [f"Not yet seen or placed: {', '.join(unseen)}."] if unseen else []
    unhidden = [side for side in SIDES if any(not unit.hiding for unit in state.concealed(side))]
    return reasons + [f"The {SIDES[side]} side has a hiding place to choose." for side in unhidden]


def _for_leader(state: Game, leader: Leader) -> list[Action]:
    if not state.turn or not state.trays(leader):
        return []
    reasons = (
        [] if leader_may_move(state, leader) else ["Leaders move once, before their side's first unit rolls."]
    )
    return [
        _action(leader, "move", f"Move up to {inches(full_move(state, leader))}", moves=True, reasons=reasons)
    ]


def _for_unit(state: Game, unit: Troops) -> list[Action]:
    if state.phase == "deployment":
        hide = [_action(unit, "hide", "Choose its hiding place")] if unit.hidden else []
        return hide + _volleys(state, unit, ["The game has not started."], impossible=True)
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
    along = [leader.id for leader in attached_leaders(state, unit)]
    if (orders := state.orders.get(unit.id)) is None:
        if unit.rolled:
            return []
        main = next(part for part in state.parts(unit) if not part.fate)
        first = [state.troops[key].name for key in state.up]
        early = first and (state.orders or not (unit.hidden or main.id in state.up))
        reasons = [f"{first[0]} must go first: units manoeuvre from left to right."] if early else []
        label = "Roll to break cover" if unit.hidden else f"Roll for {main.name}"
        return [
            _action(
                main, "roll", label, detail=chances(state, main), reasons=reasons, moves=True, along=along
            )
        ]
    stay = _action(unit, "stay", "Stay put")
    if not state.trays(unit):
        return [stay]
    full, found = full_move(state, unit), []
    if orders.move:
        label = "Pivot" if unit.emplaced else f"Move up to {inches(orders.move * full)}"
        detail = "A gun that moves cannot fire in this half-turn." if unit.gun else ""
        found.append(_action(unit, "move", label, detail=detail, moves=True, along=along))
    found.append(stay)
    if orders.after_change is not None and not briefly:
        then = {0: "Instead of moving", 0.5: "Then half a move", 1: "Then a full move"}.get(
            orders.after_change, ""
        )
        for key, label in changes(state, unit).items():
            found.append(_action(unit, "change", label, key, detail=then, moves=True, along=along))
    return found


def _charges(state: Game, unit: Troops) -> list[Action]:
    if not state.trays(unit):
        return []
    found, allowance = [], state.orders[unit.id].move * full_move(state, unit)
    along = [leader.id for leader in attached_leaders(state, unit)]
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
            detail = f"On its {struck_from(state, unit, enemy)}, {chance:.0%} to go in: {test.roll}"
        drawn = [marks.line("melee", [middle(state.trays(each)).point for each in (unit, enemy)])]
        more = {
            "target": enemy.id,
            "detail": detail,
            "reasons": reasons,
            "marks": drawn,
            "moves": True,
            "along": along,
        }
        found.append((-chance, _action(unit, "charge", f"Charge {enemy.name}", enemy.id, **more)))
    return [action for _, action in sorted(found, key=lambda pair: (bool(pair[1].reasons), pair[0]))]


def _sharing(state: Game, unit: Troops) -> list[Action]:
    if not state.options.share_ammunition or not unit.boxes:
        return []
    hopeful, touching = state.on(state.table.leaning(1)), state.charts.measures.touching
    return [
        _action(
            unit,
            "share",
            f"Share ammunition with {friend.name}",
            friend.id,
            reasons=cannot_share(state, unit, friend),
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
        more = {
            "target": enemy.id,
            "shot": shot,
            "reasons": reasons,
            "impossible": hopeless,
            "marks": volley.marks,
        }
        detail = volley.working if volley.sightings else ""
        found.append(_action(unit, "fire", f"Fire at {enemy.name}", enemy.id, detail=detail, **more))
    return sorted(found, key=_best_first)


def _best_first(action: Action) -> tuple[bool, float, float]:
    assert action.shot is not None
    return not action.shot.legal, -action.shot.expected_hits, action.shot.distance or 0


def _other_fire(state: Game, unit: Troops, waiting: list[str], volleys: list[Action]) -> list[Action]:
    if unit.side != acting(state) or unit.fired or silenced(state, unit):
        return []
    found, chart, view = [], state.charts.fire_modifiers, uncovered(state, unit)
    if any(not action.reasons for action in volleys):
        cost = count(chart.independent_boxes, "box", "boxes")
        short = [f"Independent fire needs {cost}."] if unit.boxes < chart.independent_boxes else []
        detail = f"{chart.independent:+d} to the die, and may pick off leaders. Costs {cost}."
        found.append(_action(unit, "independent", "Independent fire", detail=detail, reasons=short))
    if state.concealed(other(unit.side)) and view.trays(unit):
        reasons = spared(state, unit, None) or (
            [] if suspect_spot(view, unit) else ["No cover is within its fire."]
        )
        detail = "Search a point for hidden troops."
        found.append(_action(unit, "area", "Area fire", detail=detail, reasons=reasons + waiting))
    return found + ([_action(unit, "hold", "Hold fire")] if unit.id in state.up else [])


def _melee(state: Game, charges: list[Charge], by: str, reasons: list[str]) -> Action:
    melee = melee_of(state, charges)
    attacker, defender = (largest(state, melee, side)[0] for side in (melee.attackers, melee.defenders))
    attack, defence = both_sides(state, melee, attacker, defender)
    results = result_odds(state.charts, attack.total - defence.total).items()
    house = house_titles(attack.charts + defence.charts)
    names = [listed(unit.name for unit in side) for side in (melee.attackers, melee.defenders)]
    return Action(
        key=f"melee:{charges[0].charger}",
        kind="melee",
        label=f"Fight: {names[0]} against {names[1]}",
        by=by,
        reasons=reasons,
        detail=f"{attack.roll} against {defence.roll}: "
        + ", ".join(f"{name} {float(chance):.0%}" for name, chance in results)
        + (f". House values: {', '.join(house)}" if house else ""),
    )
