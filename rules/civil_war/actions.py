"""What each seat may declare, and which rule that runs."""

from rules import marks
from rules.civil_war import (
    aiming,
    defection,
    driving,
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
from rules.kit.actions import (
    Action,
    Actor,
    ToChange,
    ToDoOther,
    ToFight,
    ToHelp,
    ToMove,
    ToPass,
    ToProceed,
    ToRally,
    best_first,
    for_seat,
    stop,
)
from rules.kit.units import apart
from rules.story import PUBLIC, UMPIRE
from rules.words import count, inches, percent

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
        return for_seat(seat, _general(state, seat))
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
        return [Actor(UMPIRE).start()]
    found = [_melee(state, *pair) for pair in melee.due(state)] if state.phase == Phase.MELEE else []
    units = [unit for unit in morale.due(state) if seat in (UMPIRE, unit.player)]
    if state.phase == Phase.MORALE and units:
        label, detail = f"Test morale ({count(len(units), 'unit')})", ", ".join(unit.name for unit in units)
        found.append(Actor(seat).offer(ToProceed(), "morale", label, (), detail))
    found += Actor(seat, along=_free(state)).move_together([unit.id for unit in movers(state, seat)])
    if state.phase < Phase.MELEE or not found:  # stands may have been moved apart since the phase began
        found += _ends(state, seat)
    card = defection.plotting(state)
    if card and defection.near_reds(state, card.player, state.table.leaning(1)):
        detail = "The range is too close to call."
        found.append(Actor(card.player).offer(ToDoOther(), "defect", "Go over to the Reds", (), detail))
    return [*found, stop(f"The game lasts {count(state.charts.game.turns, 'turn')}.")]


def _melee(state: War, attacker: Force, defender: Force) -> Action:
    return Actor(attacker.player, attacker.id).offer(
        ToFight(attacker=attacker.id, defender=defender.id),
        "melee",
        f"Attack {defender.name} with {attacker.name}",
        detail=f"Wins {percent(melee.chance_to_win(state, attacker, defender))} of the time",
        terms=[attacker.id, defender.id],
    )


def _free(state: War) -> list[str]:
    """The units that may still move, as far as everyone knows. Moving one early does not cost it its start."""
    public = known_to(state, PUBLIC)
    return (
        [unit.id for unit in public.living if not sequence.move_reasons(public, unit)]
        if state.phase == Phase.MOVEMENT
        else []
    )


def movers(state: War, seat: str) -> list[Force]:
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
    phase = "fire" if state.phase == Phase.ENEMY_FIRE else PHASES[state.phase]
    label = f"End {PHASES[state.phase]}" if seat == UMPIRE else f"End my {phase}"
    return [Actor(seat).offer(ToPass(), "end", label, reasons)]


def _mover(state: War, unit: Force) -> Actor:
    return Actor(unit.player, unit.id, _free(state)).once_seen(state.table, unit.name)


def _moves(state: War, unit: Force) -> list[Action]:
    offer, reasons, far = (
        _mover(state, unit).offer,
        sequence.move_reasons(state, unit),
        movement.rate(state, unit),
    )
    detail = f"Up to {inches(far)}{' in the cold' if movement.chill(state, unit) else ''}"
    found = [offer(ToMove(allowance=far), "move", "Move", reasons, detail)]
    card, crossing = state.card("ice"), ground.ice_bridge(state)
    known = card and (card.crossed or card.player == unit.player)
    if card and crossing and known and not ground.on_ice_bridge(state, unit):
        far, barred = (
            movement.ice_allowance(state, unit),
            reasons + movement.ice_reasons(state, unit, crossing),
        )
        detail = f"Up to {inches(far)}"
        detail = warned(state, card, detail) if unit.type == "field-section" else detail
        intent, drawn = ToMove(allowance=far, free=False), [marks.area("zone", crossing.shape)]
        found.append(offer(intent, "ice", "Cross the ice bridge", barred, detail, marks=drawn))
    if unit.type == "cavalry":
        kind = "dismount" if unit.mounted else "mount"
        found.append(offer(ToChange(to=kind), kind, kind.title(), reasons, "Takes its move"))
    return found


def _drives(state: War, unit: Force, vehicle: Vehicle) -> list[Action]:
    offer, reasons = _mover(state, unit).offer, sequence.move_reasons(state, unit)
    if not (dice := move_dice(state, unit, vehicle)):
        found = [offer(ToMove(), "move", "Move", ["It can no longer move."], impossible=True)]
    elif sequence.must_withdraw(state, unit):
        found = [offer(ToMove(free=False), "withdraw", "Withdraw", reasons, f"The full {dice}d6 to the rear")]
        found.append(offer(ToMove(), "move", "Move", [*reasons, "It failed its morale test."]))
    elif vehicle.icebound:
        detail = f"Frees it on {state.charts.boat.freed_on}+, then up to {dice}d6"
        found = [offer(ToMove(), "move", "Break out of the ice", reasons, detail)]
    else:
        found = [offer(ToMove(), "move", "Move", reasons, f"Up to {dice}d6")]
    if vehicle.infantry and not driving.lineside(state, unit).is_empty:
        intent, reasons = ToChange(to="get-off"), sequence.get_off_reasons(state, unit)
        found.append(offer(intent, "get-off", "Infantry get off", reasons, "The train stays put"))
    return found


def _rallies(state: War, unit: Force) -> list[Action]:
    card = state.card("mutiny")
    if not card or card.mutineers != unit.id:
        return []
    found, actor = [], Actor(unit.player, unit.id, barred=mutiny.rally_reasons(state, card, unit))
    for method, label in mutiny.METHODS.items():
        obey, scatter, killed = map(percent, mutiny.chances(state, method))
        detail = warned(state, card, f"Obey {obey}, scatter {scatter}, officer killed {killed}")
        found.append(actor.offer(ToRally(method=method), "rally", label, (), detail, terms=[method]))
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
    pairs.sort(key=lambda pair: apart(state.table, state.table.of(pair[0].id), state.table.of(pair[1].id)))
    found = [
        Actor(officer.player, unit.id).offer(
            ToHelp(helper=officer.id, helped=led.id),
            "lead",
            f"{officer.name} leads it" if unit.troops else f"Lead {led.name}",
            morale.lead_reasons(state, officer, led),
            "Heroically: better melee and morale, at some risk to him",
            terms=[officer.id, led.id],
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
        label = f"Fire {mount.name} at {target.name}" if unit.vehicle else f"Fire at {target.name}"
        hopeless = not aiming.dice(state, unit, mount) or target.type == "officer"
        found.append(Actor(unit.player, unit.id).fire(shot, label, reasons, impossible=hopeless))
    return best_first(found)
