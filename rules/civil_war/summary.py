"""The game at a glance, as far as one seat may know it."""

from functools import partial

from rules import marks
from rules.civil_war import aiming, books, ground, movement, mutiny, sequence
from rules.civil_war.actions import PHASES
from rules.civil_war.damage import move_dice
from rules.civil_war.deck import known_to, to_come, wording
from rules.civil_war.muster import TYPES
from rules.civil_war.state import SIDES, Force, Phase, War
from rules.kit import turns
from rules.kit.actions import holding
from rules.kit.counters import counters
from rules.kit.turns import Awaiting
from rules.marks import Mark
from rules.offers import Standing, Summary, UnitCard
from rules.story import UMPIRE
from rules.words import count, inches, listed

HINTS = {
    Phase.CARDS: "Tap the mutinous unit to try a rally, or end the phase.",
    Phase.OPENING_FIRE: "Tap a unit, then its target. A unit that fires now cannot move this turn.",
    Phase.MOVEMENT: "Tap a unit and move it. Touch an enemy to attack it.",
    Phase.ENEMY_FIRE: "Tap a unit, then its target. Each unit fires once a turn.",
    Phase.LATE_FIRE: "Tap a unit, then its target. Troops that moved roll fewer dice.",
    Phase.MELEE: "Fight each melee, in the order that the attacker likes.",
    Phase.MORALE: "Units with fresh losses test their morale.",
}


def summary(state: War, seat: str) -> Summary:
    state = known_to(state, seat)
    playing = bool(state.turn) and not state.result
    cards = [_card(state, unit, seat, playing) for unit in state.units.values()]
    now, last = partial(_now, state, seat), state.charts.game.turns
    return turns.summary(state, last, now, cards, _standing(state), _notices(state), _marks(state))


def _now(state: War, seat: str) -> Awaiting:
    if not state.turn:
        depth = inches(state.charts.game.deploy_within)
        hint = f"Deploy within {depth} of your own end. The umpire then starts the game."
        return Awaiting("Deployment", hint, [UMPIRE])
    phase = (
        f"fire in the {SIDES[state.half]} half" if state.phase == Phase.ENEMY_FIRE else PHASES[state.phase]
    )
    to_act = sequence.awaited(state) or [UMPIRE]
    return Awaiting(f"{SIDES[state.acting]} {phase}", _hint(state, seat, to_act), to_act)


def _hint(state: War, seat: str, to_act: list[str]) -> str:
    card = state.card("mutiny")
    if card and card.mutineers and not card.shown and seat in (UMPIRE, card.player):
        unit = state.units[card.mutineers]
        if not mutiny.rally_reasons(state, card, unit):
            return f"To try a rally, tap {unit.name} before you fire or move. {HINTS[state.phase]}"
    if seat == UMPIRE or seat in to_act:
        return HINTS[state.phase]
    return (
        f"Waiting for {listed('the umpire' if key == UMPIRE else state.player(key).name for key in to_act)}."
    )


def _card(state: War, unit: Force, seat: str, playing: bool) -> UnitCard:
    vehicle, strength, brief = unit.vehicle, unit.figures, str(unit.figures) if unit.troops else ""
    if vehicle and not unit.lost:
        strength = vehicle.crew + vehicle.infantry + sum(mount.gunners for mount in vehicle.mounts)
        hits = vehicle.hits if unit.type == "train" else vehicle.body_hits
        brief = count(hits, "hit") if hits else ""
    ready = playing and sequence.ready(state, unit)
    entries = counters(books.books(state, unit, with_hand=seat == UMPIRE))
    owner = "game-master" if unit.player == UMPIRE else state.player(unit.player).name
    return UnitCard(
        id=unit.id,
        name=unit.name,
        side=unit.side,
        seat=unit.player,
        type=TYPES[unit.type] if owner == SIDES[unit.side] else f"{TYPES[unit.type]}, {owner}",
        strength=strength,
        brief=brief,
        ready=ready,
        acted=not ready and unit.side == state.acting and (unit.ordered or bool(unit.fired)),
        lost=unit.lost,
        badges=[] if unit.lost else _badges(state, unit),
        counters=[each for each in entries if each.shown or seat == UMPIRE],
    )


def _badges(state: War, unit: Force) -> list[str]:
    badges = {
        "mutiny": state.mutinous(unit),
        "dismounted": unit.type == "cavalry" and not unit.mounted,
        "led heroically": bool(state.leader(unit)),
        "leading": bool(unit.leading),
        f"grudging {state.charts.rally.grudging:+}": unit.grudging,
        "out of ammunition": aiming.volleys_left(state, unit) == 0,
        "changed sides": unit.acts_from > state.turn,
        "fired": bool(unit.fired),
        "morale test due": unit.test_due,
    }
    if vehicle := unit.vehicle:
        badges |= {
            "moving target": vehicle.under_way,
            "must withdraw": sequence.must_withdraw(state, unit),
            "caught in the ice": vehicle.icebound,
            "wreck" if vehicle.wreck else "immobilised": not move_dice(state, unit, vehicle),
        }
    return holding(badges)


def _standing(state: War) -> list[Standing]:
    chart, sides = state.charts.game, sequence.at_bridge(state, state.table)
    turn = state.turn if state.result else chart.turns
    label = f"Troops within {inches(chart.bridge_held_within)} of the railway bridge after turn {turn}"
    return [Standing(label=label, value=sequence.holders_text(sides), met=len(sides) == 1 or None)]


def _notices(state: War) -> list[str]:
    if not state.turn:
        forward = ", ".join(unit.name for unit in ground.out_of_place(state))
        bridgeless = ground.field(state).bridge.is_empty
        faults = {
            f"Outside their deployment zone: {forward}.": forward,
            "The table has no railway bridge, so the game can only be drawn.": bridgeless,
        }
        return holding(faults)
    hidden = "" if state.options.open_cards or state.result else "Secret. "
    notices = [
        ("" if card.shown else hidden) + wording(state, card)
        for card in state.cards
        if card.delivered and (card.key != "mutiny" or card.mutineers)
    ]
    coming = "" if state.result else to_come(state)
    return notices + ([f"{hidden}Cards to come: {coming}."] if coming else [])


def _marks(state: War) -> list[Mark]:
    if not state.turn:
        return [
            marks.area("zone", ground.home(state, side), f"{name} deploys") for side, name in SIDES.items()
        ]
    card, crossing = state.card("ice"), ground.ice_bridge(state)
    return (
        [marks.area("zone" if card.shown else "secret", crossing.shape, "Ice bridge")]
        if card and crossing
        else []
    )


def reach(state: War, seat: str, unit_id: str) -> list[Mark]:
    """How far it may move while it can, and otherwise how far it fires."""
    state = known_to(state, seat)
    unit = state.units.get(unit_id)
    if unit is None or not state.table.of(unit_id):
        return []
    if not unit.vehicle and (unit.mounted or not unit.troops or not sequence.move_reasons(state, unit)):
        return [movement.move_of(state, unit).reach(f"move {inches(movement.rate(state, unit))}")]
    powers = [] if unit.mounted else aiming.kinds_of_fire(state, unit)
    return [mark for power in powers for mark in power.fields(state.table)]
