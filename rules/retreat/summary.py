"""The books at a glance."""

from typing import Literal

from rules import marks
from rules.caching import game_cache
from rules.kit import turns
from rules.kit.actions import holding
from rules.kit.counters import counters
from rules.kit.turns import Awaiting
from rules.marks import Mark
from rules.offers import Figure, Summary, UnitCard
from rules.retreat import duties, guns, halts, victory
from rules.retreat.books import books
from rules.retreat.cards.deck import CARDS, NAMES
from rules.retreat.distances import foes, stragglers
from rules.retreat.forces import TYPES
from rules.retreat.road import direction_of_march, road
from rules.retreat.state import FRENCH, LIVES, RUSSIAN, SIDES, Retreat, Troops
from rules.words import count, inches, names

_FATES = {"escaped": "got away", "lost": "lost", "destroyed": "destroyed", "merged": "merged"}


def summary(state: Retreat, seat: str) -> Summary:
    cards = [_card(state, unit) for unit in state.units.values()]
    notices = [] if state.result else _notices(state)
    drawn = [marks.line("note", ends, "barricade") for ends in state.barricades] + _way_out(state)
    standing = victory.standing(state)
    return turns.summary(
        state, state.options.turn_limit, lambda: _now(state), cards, standing, notices, drawn
    ).model_copy(update={"alternating": True})


def _way_out(state: Retreat) -> list[Mark]:
    """Shown during deployment too, so that a column that faces the wrong way is noticed in time."""
    if state.result or not any(state.stands(unit) for unit in state.active(FRENCH)):
        return []
    line = road(state if state.turn else state.model_copy(update={"march": direction_of_march(state)}))
    return [marks.spot("note", line.end, "way out")]


def _now(state: Retreat) -> Awaiting:
    if not state.turn:
        hint = (
            f"Form the French on the road, facing the way out: 3 men wide, units {inches(1)} apart, "
            f"the tail {inches(12)} from the back edge. Then start the game."
        )
        return Awaiting("Deployment", hint, [FRENCH])
    if state.card_due:
        return Awaiting("Event card", "Draw a card to see what befalls the column.", [FRENCH])
    if state.to_act is None:
        return Awaiting("Melee", "Every unit has acted. Fight the melee to end the turn.", [FRENCH])
    waiting = state.waiting(state.to_act)
    who = waiting[0].name if len(waiting) == 1 else f"one of the {len(waiting)} units yet to act"
    hint = f"Tap {who} to move or fire."
    if state.to_act == FRENCH and not state.active(RUSSIAN):
        hint = f"Get the column off the far edge. Tap {who} to move or search."
    if all(halts.on(state, unit) for unit in waiting):
        hint = "Those yet to act are halted. Tap one to fire or load, or pass."
    for unit in waiting:
        if task := duties.duty(state, unit):
            hint = f"Tap {unit.name} to obey an order: {task}. Other units may act first."
            break
    return Awaiting(f"{SIDES[state.to_act]} to act", hint, [state.to_act])


def _notices(state: Retreat) -> list[str]:
    notices = [f"{NAMES[state.card]}: {CARDS[state.card][0]}"] if state.card and not state.card_due else []
    notices += [halts.describe(state, halt) for halt in state.halts]
    if not state.turn and not (ground := state.table.ground("road")).is_empty:
        off = [u for u in state.troops() if any(ground.disjoint(s.footprint) for s in state.stands(u))]
        notices += [f"Not on the road: {names(off)}."] if off else []
    if state.in_haste:
        notices.append(f"No French unit may pass, search or halt until turn {state.haste_until} is over.")
    if state.moving_twice:
        notices.append("Those behind the lead unit may move twice as far this turn.")
    if state.turn and not state.officer_lives:
        notices.append(
            "No officer is left. A French unit must pass a morale test to move, and runs for the far edge."
        )
    elif state.turn and (apart := stragglers(state)):
        gap = inches(state.charts.distances.straggling)
        notices.append(f"The French should keep together. Over {gap} from all the rest: {names(apart)}.")
    return notices


def _card(state: Retreat, unit: Troops) -> UnitCard:
    men, active = unit.living, unit.active
    strength = len(men) if unit.fate in (None, "escaped") else 0
    return UnitCard(
        id=unit.id,
        name=unit.name,
        side=unit.side,
        type=TYPES[f"{unit.gun.calibre}-gun" if unit.gun else unit.type].name,
        strength=strength,
        brief=str(strength) if active and not unit.officer else "",
        ready=active and not (unit.acted or state.card_due or state.result) and state.to_act == unit.side,
        acted=active and unit.acted,
        lost=unit.fate is not None,
        badges=[_FATES[unit.fate]] if unit.fate else _badges(state, unit),
        counters=counters(books(state, unit)),
        figures=_figures(unit),
    )


def _badges(state: Retreat, unit: Troops) -> list[str]:
    badges = []
    if gun := unit.gun:
        load = guns.load_name(gun.load, gun.double)
        badges.append(f"loading {load}" if gun.loading else f"loaded: {load}" if gun.load else "not loaded")
        badges += holding({"wrecked": gun.wrecked, "no crew": not unit.active})
    if not unit.active:
        return badges
    if own := halts.on(state, unit):
        lasts = [halt.last for halt in own if halt.last is not None]
        badges.append(
            f"halted {count(max(lasts) - state.turn + 1, 'turn')}" if len(lasts) == len(own) else "halted"
        )
    if crew := duties.waits_for_gun(state, unit):
        badges.append(f"waits for {crew.name}")
    elif state.turn and (task := duties.duty(state, unit)):
        badges.append(
            f"must {task[0].lower()}{task[1:]}"
            if not (unit.order and unit.order.optional)
            else "may turn back"
        )
    chipless, charged = unit.holds_chips and not unit.chips, unit.side == FRENCH and unit.has_charged
    badges += holding({"in melee": foes(state, unit), "no chips": chipless, "has charged": charged})
    if unit.aiding:
        badges.append(f"steadies {state.units[unit.aiding].name}")
    return badges


def _figures(unit: Troops) -> list[Figure]:
    found = []
    for man in unit.men:
        found.append(_figure("man", man.number, man.hits, man.stand, man.slot))
        if man.horse is not None:
            found.append(_figure("horse", man.number, man.horse if man.alive else LIVES, man.stand, man.slot))
    return found


@game_cache(maxsize=4096)
def _figure(kind: Literal["man", "horse"], number: int, hits: int, stand: str, slot: int) -> Figure:
    label = f"{kind.title()} {number}"
    return Figure(
        key=f"{kind}-{number}", label=label, kind=kind, hits=hits, lives=LIVES, stand=stand, number=slot
    )
