"""What each seat may declare, and which rule that runs."""

from fractions import Fraction

from rules import marks
from rules.ask import Ask
from rules.civil_war import (
    aiming,
    defection,
    driving,
    fire,
    ground,
    melee,
    morale,
    movement,
    mutiny,
    sequence,
)
from rules.civil_war.damage import move_dice
from rules.civil_war.deck import known_to, warned
from rules.civil_war.state import Force, Phase, Vehicle, War
from rules.offers import UNSEEN, Action
from rules.story import PUBLIC, UMPIRE
from rules.words import count, inches

PHASES = {
    Phase.CARDS: "cards and rallies",
    Phase.OPENING_FIRE: "opening fire",
    Phase.MOVEMENT: "movement",
    Phase.ENEMY_FIRE: "enemy fire",
    Phase.LATE_FIRE: "late fire",
    Phase.MELEE: "melee",
    Phase.MORALE: "morale",
}


def actions(state: War, seat: str, unit_id: str | None) -> list[Action]:
    state = known_to(state, seat)
    if state.result:
        return []
    if unit_id is None:
        return [action for action in _general(state, seat) if seat in (UMPIRE, action.by)]
    unit = state.units.get(unit_id)
    if unit is None or unit.lost:
        return []
    moves = _drives(state, unit, unit.vehicle) if unit.vehicle else _moves(state, unit)
    return [
        *_rallies(state, unit),
        *(moves if state.turn else []),
        *_leads(state, unit),
        *_shots(state, unit),
    ]


def _general(state: War, seat: str) -> list[Action]:
    if not state.turn:
        return [Action(key="start", kind="start", label="Start the game", by=UMPIRE)]
    found = []
    if state.phase == Phase.MELEE:
        found += [
            Action(
                key=f"melee:{attacker.id}:{defender.id}",
                kind="melee",
                label=f"Attack {defender.name} with {attacker.name}",
                by=attacker.player,
                unit=attacker.id,
                detail=f"Wins {_percent(melee.chance_to_win(state, attacker, defender))} of the time",
            )
            for attacker, defender in melee.due(state)
        ]
    units = [unit for unit in morale.due(state) if seat in (UMPIRE, unit.player)]
    if state.phase == Phase.MORALE and units:
        label, names = (
            f"Test morale ({count(len(units), 'unit')})",
            ", ".join(unit.name for unit in units),
        )
        found.append(Action(key="morale", kind="morale", label=label, by=seat, detail=names))
    if len(_movers(state, seat)) > 1:
        label, detail = "Move several units", "Move them all, then confirm once"
        found.append(
            Action(
                key="moves", kind="moves", label=label, by=seat, detail=detail, moves=True, along=_free(state)
            )
        )
    if state.phase < Phase.MELEE or not found:  # stands may have been moved apart since the phase began
        found += _ends(state, seat)
    card = defection.plotting(state)
    if card and defection.near_reds(state, card, state.table.leaning(1)):
        detail = "The range is too close to call."
        found.append(
            Action(key="defect", kind="defect", label="Go over to the Reds", by=card.player, detail=detail)
        )
    reasons = [f"The game lasts {count(state.charts.game.turns, 'turn')}."]
    return [*found, Action(key="stop", kind="stop", label="Stop the game", by=UMPIRE, reasons=reasons)]


def _free(state: War) -> list[str]:
    """The units that may still move, as far as everyone knows. Moving one early does not cost it its start."""
    public = known_to(state, PUBLIC)
    return (
        [unit.id for unit in public.living if not sequence.move_reasons(public, unit)]
        if state.phase == Phase.MOVEMENT
        else []
    )


def _movers(state: War, seat: str) -> list[Force]:
    units = [state.units[key] for key in _free(state) if state.table.of(key)]
    return [unit for unit in units if seat in (UMPIRE, unit.player) and not unit.vehicle]


def _ends(state: War, seat: str) -> list[Action]:
    """The umpire ends a phase for everyone. A player ends only his own part in it."""
    own = [unit for unit in state.living if unit.side == state.acting and seat in (UMPIRE, unit.player)]
    if seat != UMPIRE and (not own or seat in state.finished or state.phase >= Phase.MELEE):
        return []
    reasons = [
        f"{unit.name} must withdraw first."
        for unit in own
        if state.phase == Phase.MOVEMENT
        and sequence.must_withdraw(state, unit)
        and sequence.ready(state, unit)
        if state.table.of(unit.id)
    ]
    label = f"End {PHASES[state.phase]}" if seat == UMPIRE else f"End my {PHASES[state.phase]}"
    return [Action(key="end", kind="end", label=label.replace("my enemy", "my"), by=seat, reasons=reasons)]


def _order(state: War, unit: Force, kind: str, label: str, detail: str, reasons: list[str]) -> Action:
    """An action that moves the unit, and so cannot be taken until it has been seen."""
    unseen = [] if state.table.of(unit.id) else [UNSEEN.format(unit.name)]
    return Action(
        key=kind,
        kind=kind,
        label=label,
        by=unit.player,
        unit=unit.id,
        detail=detail,
        reasons=reasons + unseen,
        impossible=bool(unseen),
        moves=True,
        along=_free(state),
    )


def _moves(state: War, unit: Force) -> list[Action]:
    reasons = sequence.move_reasons(state, unit)
    detail = f"Up to {inches(movement.rate(state, unit))}{' in the cold' * bool(movement.chill(state, unit))}"
    found = [_order(state, unit, "move", "Move", detail, reasons)]
    card, crossing = state.card("ice"), ground.ice_bridge(state)
    if (
        card
        and crossing
        and (card.crossed or card.player == unit.player)
        and not ground.on_ice_bridge(state, unit)
    ):
        detail = f"Up to {inches(movement.ice_allowance(state, unit))}"
        detail = warned(state, card, detail) if unit.type == "field-section" else detail
        far = movement.ice_reasons(state, unit, crossing)
        action = _order(state, unit, "ice", "Cross the ice bridge", detail, reasons + far)
        found.append(action.model_copy(update={"marks": [marks.area("zone", crossing.shape)]}))
    if unit.type == "cavalry":
        kind = "dismount" if unit.mounted else "mount"
        found.append(_order(state, unit, kind, kind.title(), "Takes its move", reasons))
    return found


def _drives(state: War, unit: Force, vehicle: Vehicle) -> list[Action]:
    found, reasons = [], sequence.move_reasons(state, unit)
    if not (dice := move_dice(state, unit, vehicle)):
        action = _order(state, unit, "move", "Move", "", ["It can no longer move."])
        found.append(action.model_copy(update={"impossible": True}))
    elif sequence.must_withdraw(state, unit):
        found.append(_order(state, unit, "withdraw", "Withdraw", f"The full {dice}d6 to the rear", reasons))
        found.append(_order(state, unit, "move", "Move", "", [*reasons, "It failed its morale test."]))
    elif vehicle.icebound:
        detail = f"Frees it on {state.charts.boat.freed_on}+, then up to {dice}d6"
        found.append(_order(state, unit, "move", "Break out of the ice", detail, reasons))
    else:
        found.append(_order(state, unit, "move", "Move", f"Up to {dice}d6", reasons))
    if vehicle.infantry and not driving.lineside(state, unit).is_empty:
        reasons = sequence.get_off_reasons(state, unit)
        found.append(_order(state, unit, "get-off", "Infantry get off", "The train stays put", reasons))
    return found


def _rallies(state: War, unit: Force) -> list[Action]:
    card = state.card("mutiny")
    if not card or card.mutineers != unit.id:
        return []
    found = []
    for method, label in mutiny.METHODS.items():
        obey, scatter, killed = map(_percent, mutiny.chances(state, method))
        found.append(
            Action(
                key=f"rally:{method}",
                kind="rally",
                label=label,
                by=unit.player,
                unit=unit.id,
                detail=warned(state, card, f"Obey {obey}, scatter {scatter}, officer killed {killed}"),
                reasons=mutiny.rally_reasons(state, card, unit),
            )
        )
    return found


def _leads(state: War, unit: Force) -> list[Action]:
    """For troops, being led by the nearest officer. For an officer, leading each unit that he is with."""
    if not state.turn or unit.vehicle or not state.table.of(unit.id):
        return []
    friends = [f for f in state.living if f.side == unit.side and not f.partisan and state.table.of(f.id)]
    if unit.troops:
        pairs = [(friend, unit) for friend in friends if friend.type == "officer" and not unit.partisan]
    else:
        pairs = [(unit, friend) for friend in friends if friend.troops]
    pairs = [(officer, led) for officer, led in pairs if not state.leader(led)]
    pairs.sort(key=lambda pair: morale.apart(state.table, *pair))
    found = [
        Action(
            key=f"lead:{officer.id}:{led.id}",
            kind="lead",
            label=f"{officer.name} leads it" if unit.troops else f"Lead {led.name}",
            by=officer.player,
            unit=unit.id,
            detail="Heroically: better melee and morale, at some risk to him",
            reasons=morale.lead_reasons(state, officer, led),
        )
        for officer, led in pairs
    ]
    return [action for action in found if not action.reasons] or found[:1]


def _shots(state: War, unit: Force) -> list[Action]:
    """Best first. Of weapons that are alike in every way, the first stands for the rest."""
    found, kinds = [], set()
    mounts = {mount.key: mount for mount in aiming.weapons(unit)}
    for shot in aiming.shots(state, unit):
        mount, target = mounts[shot.weapon], state.units[shot.target]
        reasons = sequence.fire_reasons(state, unit, mount) + ([] if shot.close_call else shot.reasons)
        kind = (mount.weapon, target.id, *(reasons or (mount.gunners, mount.rounds)))
        if kind in kinds:
            continue
        kinds.add(kind)
        found.append(
            Action(
                key=f"fire:{mount.key}:{target.id}",
                kind="fire",
                label=f"Fire {mount.name} at {target.name}" if unit.vehicle else f"Fire at {target.name}",
                by=unit.player,
                unit=unit.id,
                target=target.id,
                reasons=reasons,
                impossible=not aiming.dice(state, unit, mount) or target.type == "officer",
                shot=shot,
            )
        )
    return sorted(found, key=_rank)


def _rank(action: Action) -> tuple[bool, bool, float, float]:
    assert action.shot
    return bool(action.reasons), not action.shot.legal, -action.shot.expected_hits, action.shot.distance or 0


def _percent(chance: Fraction) -> str:
    return f"{float(chance):.0%}"


def play(state: War, action: Action, ask: Ask) -> None:
    if action.unit:
        _play_unit(state, action, ask, state.units[action.unit])
    elif action.kind == "start":
        sequence.start(state, ask)
    elif action.kind == "moves":
        movement.move_together(state, ask, _movers(state, action.by), action.by)
    elif action.kind == "stop":
        sequence.finish(state, ask)
    elif action.kind == "morale":
        for unit in morale.due(state):
            if action.by in (UMPIRE, unit.player):
                morale.take_test(state, ask, unit)
    elif action.kind == "defect" and (card := defection.plotting(state)):
        defection.announce(state, ask, card)
    elif action.kind == "end" and action.by == UMPIRE:
        sequence.next_phase(state, ask)
    elif action.kind == "end":
        state.finished.append(action.by)
    sequence.carry_on(state, ask)


def _play_unit(state: War, action: Action, ask: Ask, unit: Force) -> None:
    kind, vehicle, allowed = action.kind, unit.vehicle, bool(action.reasons)
    if kind not in ("lead", "rally"):
        state.begin(unit)
    if kind == "fire" and action.shot:
        mount = next(mount for mount in aiming.weapons(unit) if mount.key == action.shot.weapon)
        fire.fire(state, ask, unit, mount, state.units[action.shot.target], allowed=allowed)
    elif kind == "melee":
        defender = state.units[action.key.removeprefix(f"melee:{unit.id}:")]
        if state.table.of(defender.id):
            melee.fight(state, ask, unit, defender)
    elif kind == "lead" and unit.troops:
        officer = state.units[action.key.removeprefix("lead:").removesuffix(f":{unit.id}")]
        morale.lead(state, ask, officer, unit, allowed=allowed)
    elif kind == "lead":
        morale.lead(
            state, ask, unit, state.units[action.key.removeprefix(f"lead:{unit.id}:")], allowed=allowed
        )
    elif kind == "rally" and (card := state.card("mutiny")):
        mutiny.rally(state, ask, card, unit, action.key.removeprefix("rally:"))
    elif kind == "ice" and (card := state.card("ice")) and (crossing := ground.ice_bridge(state)):
        movement.cross_ice(state, ask, unit, card, crossing)
    elif kind in ("mount", "dismount"):
        movement.change_mounts(state, ask, unit)
    elif vehicle:
        rule = {"move": driving.drive, "withdraw": driving.withdraw, "get-off": driving.get_off}[kind]
        rule(state, ask, unit, vehicle)
    else:
        movement.move(state, ask, unit)
