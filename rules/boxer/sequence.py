"""The turn: initiative, then two halves of manoeuvre, fire and melee."""

from rules.ask import Ask
from rules.boxer import victory
from rules.boxer.command import note_attachments
from rules.boxer.forces import CHINESE, SIDES, WESTERN, other
from rules.boxer.formations import reform
from rules.boxer.hiding import discover
from rules.boxer.melee_sides import pending
from rules.boxer.positions import left_to_right
from rules.boxer.shots import has_target, suspect_spot
from rules.boxer.state import Game, Leader, Phase
from rules.kit import turns
from rules.kit.formations import places_behind
from rules.kit.units import near
from rules.placement import Placement
from rules.prompts import Check, Proposal
from rules.state import Result
from rules.table.footprints import has_room
from rules.words import signed

_AFTER: dict[Phase, Phase] = {
    "manoeuvre": "defensive_fire",
    "defensive_fire": "offensive_fire",
    "offensive_fire": "melee",
}


def acting(state: Game) -> str:
    """The side whose phase it is."""
    return other(state.active) if state.phase == "defensive_fire" else state.active


def start(state: Game, ask: Ask) -> None:
    for unit in state.troops.values():
        reform(state, unit)
    _next_turn(state, ask)


def initiative(state: Game, ask: Ask) -> None:
    bonuses = {WESTERN: state.options.western_initiative, CHINESE: state.options.chinese_initiative}
    while True:
        dice = {side: ask.die(f"{name} initiative.", side, rule="B-SEQ-1") for side, name in SIDES.items()}
        totals = {side: die + bonuses[side] for side, die in dice.items()}
        rolled = ", ".join(
            f"{SIDES[s]} {die}{signed(bonuses[s]) if bonuses[s] else ''}" for s, die in dice.items()
        )
        if totals[WESTERN] != totals[CHINESE]:
            break
        ask.say(f"Initiative: {rolled}. A tie, so both roll again.", rule="B-SEQ-1", minor=True)
    winner = max(totals, key=lambda side: totals[side])
    ask.say(f"Initiative: {rolled}.", rule="B-SEQ-1", minor=True)
    options = {"first": "Go first", "second": "Go second"}
    choice = ask.choose(f"The {SIDES[winner]} side has the initiative.", winner, options, rule="B-SEQ-1")
    _start_half(state, ask, 1, winner if choice == "first" else other(winner))


def carry_on(state: Game, ask: Ask) -> None:
    """After any action, find who acts next, passing over each phase that has nothing left in it."""
    if state.turn:
        discover(state, ask)
        note_attachments(state)
    while not state.result and state.phase not in ("deployment", "initiative"):
        state.up = _up(state)
        # A side with troops in hiding always gets to say when it is done, or the pause would betray them.
        lurking = state.phase != "melee" and state.concealed(acting(state)) and not state.ceased
        if state.up or lurking:
            return
        if state.phase != "melee":
            _start_phase(state, _AFTER[state.phase])
        elif state.half == 1:
            _start_half(state, ask, 2, other(state.active))
        elif result := victory.result(state):
            end(state, ask, result)
        else:
            _next_turn(state, ask)


def end(state: Game, ask: Ask, result: Result) -> None:
    state.queue, state.up, state.orders = [], [], {}
    turns.finish(state, ask, result)


def leader_may_move(state: Game, leader: Leader) -> bool:
    """Leaders move before any unit has rolled."""
    begun = any(unit.rolled for unit in state.troops.values() if unit.side == leader.side and not unit.hidden)
    return (
        state.phase == "manoeuvre"
        and leader.side == state.active
        and not (leader.moved or leader.fate or begun)
    )


def _up(state: Game) -> list[str]:
    if state.phase == "melee":
        state.charges = [c for c in state.charges if state.table.of(c.charger) and state.table.of(c.target)]
        return [charge.charger for charges in pending(state)[:1] for charge in charges]
    waiting = [unit for key in state.queue if (unit := state.troops.get(key)) and not unit.fate]
    if state.phase == "manoeuvre":
        state.orders = {key: orders for key, orders in state.orders.items() if not state.troops[key].fate}
        state.queue = [unit.id for unit in waiting if not unit.rolled]
        return list(state.orders) or state.queue[:1]
    state.queue = [unit.id for unit in waiting if not unit.fired and not state.ceased]
    up: list[str] = []
    # A unit whose only shot is area fire holds nobody up, and loses its turn when a later one fires.
    for unit in (state.troops[key] for key in state.queue):
        if has_target(state, unit):
            return [*up, unit.id]
        if suspect_spot(state, unit):
            up.append(unit.id)
    return up


def _next_turn(state: Game, ask: Ask) -> None:
    state.turn, state.phase, state.queue, state.up = state.turn + 1, "initiative", [], []
    ask.say(f"Turn {state.turn} of {state.options.turns}.", "turn", rule="B-SEQ-2")


def _start_half(state: Game, ask: Ask, half: int, side: str) -> None:
    state.half, state.active = half, side
    ask.say(f"The {SIDES[side]} half of turn {state.turn}.", rule="B-SEQ-2")
    for unit in state.troops.values():
        unit.recent_losses = 0
        unit.rolled = unit.moved = unit.charged = unit.fired = unit.shared = unit.pursued = False
    for leader in state.leaders.values():
        leader.moved = False
        if leader.fate and leader.side == side:
            leader.replaced_in = max(leader.replaced_in - 1, 0)
            if not leader.replaced_in:
                replace_leader(state, ask, leader)
    _start_phase(state, "manoeuvre")


def _start_phase(state: Game, phase: Phase) -> None:
    state.phase, state.tested, state.orders, state.ceased = phase, [], {}, False
    units = [] if phase == "melee" else state.fielded(acting(state))
    if phase == "manoeuvre":  # scouts go on their unit's roll
        units = [unit for unit in units if not unit.scouting_for or state.troops[unit.scouting_for].fate]
    state.queue = [unit.id for unit in left_to_right(state, acting(state), units)]


def replace_leader(state: Game, ask: Ask, leader: Leader) -> None:
    """His successor takes over with one of his side's units. With none on the table he waits."""
    (stand,) = state.table.all_of(leader.id)
    units = sorted(state.seen(leader.side), key=lambda unit: unit.id not in leader.commands)
    spots = {
        unit.name: place
        for unit in units
        for place in reversed(places_behind(stand, state.trays(unit)))
        if has_room(state.table, [stand.put(place)])
    }
    if not spots:
        return
    friends, view = [tray for unit in units for tray in state.trays(unit)], state.on(state.table.leaning(1))

    def check(placement: Placement) -> Check:
        if near(view.table, placement.stands, friends, state.charts.leaders.radius):
            return Check(ok=True, text="He is with his troops.")
        return Check(ok=False, text="Put him within command radius of one of his units.")

    proposals = [Proposal(label=f"With {name}", places={stand.id: place}) for name, place in spots.items()]
    ask.place(
        f"Put down the successor to {leader.name}.",
        leader.side,
        [stand],
        proposals[:4],
        check,
        rule="B-LEAD-3",
    )
    leader.fate, leader.quality, leader.replaced_in = "", "competent", 0
    note_attachments(state)
    text = f"A Competent successor took over as {leader.name}."
    ask.say(text, "order", rule="B-LEAD-3", charts=[state.charts.measures], units=[leader.id])
