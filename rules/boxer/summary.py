"""The books at a glance, as one seat may see them."""

from functools import partial

from rules import marks
from rules.boxer import victory
from rules.boxer.books import books, leader_books
from rules.boxer.forces import FORMATIONS, SIDES
from rules.boxer.formations import recognise
from rules.boxer.hiding import hidden_trays, outline
from rules.boxer.sequence import acting, leader_may_move
from rules.boxer.shots import out_of_ammo
from rules.boxer.state import FIRE_PHASES, Game, Leader, Troops
from rules.kit import turns
from rules.kit.actions import holding
from rules.kit.counters import counters
from rules.kit.turns import Awaiting
from rules.marks import Mark
from rules.offers import Summary, UnitCard
from rules.story import UMPIRE
from rules.table.ranges import nearest, tape
from rules.words import count, listed, signed

_PHASES = {
    "manoeuvre": "manoeuvre",
    "defensive_fire": "defensive fire",
    "offensive_fire": "fire",
    "melee": "melee",
}


def summary(state: Game, seat: str) -> Summary:
    known = [unit for unit in state.troops.values() if state.known_to(seat, unit)]
    cards = [_card(state, unit) for unit in known] + [
        _leader_card(state, each) for each in state.leaders.values()
    ]
    drawn = [
        outline(hidden_trays(state, unit), f"{unit.name} (hidden)").model_copy(update={"unit": unit.id})
        for unit in known
        if unit.hiding
    ]
    now, standing = partial(_now, state, seat), victory.standing(state)
    return turns.summary(
        state, state.options.turns, now, cards, standing, _notices(state), drawn + _melees(state)
    )


def _now(state: Game, seat: str) -> Awaiting:
    if state.phase == "deployment":
        hidden = [unit.name for side in SIDES if seat in (side, UMPIRE) for unit in state.concealed(side)]
        secretly = f" Keep {listed(hidden)} off the table: tap to choose where to hide." if hidden else ""
        return Awaiting("Deployment", f"Set out the troops, then start the game.{secretly}", list(SIDES))
    if state.phase == "initiative":
        return Awaiting(
            "Initiative", "Each side rolls a d6. The higher chooses to go first or second.", list(SIDES)
        )
    doing = f"{SIDES[acting(state)]} {_PHASES[state.phase]}"
    if state.phase == "melee":
        return Awaiting(doing, "Fight each melee in turn, from the attacker's left.", list(SIDES))
    return Awaiting(doing, _hint(state, seat), [acting(state)])


def _hint(state: Game, seat: str) -> str:
    side, names = acting(state), [state.troops[key].name for key in state.up]
    lurkers = [
        unit.name for unit in state.concealed(side) if seat in (side, UMPIRE) and _lurker_ready(state, unit)
    ]
    also = f" {listed(lurkers)} may act from hiding." if lurkers else ""
    if not names:
        return f"The {SIDES[side]} side says when it is done.{also}"
    if state.phase != "manoeuvre":
        return f"Tap {' or '.join(reversed(names))}, then a target.{also}"
    if state.orders:
        changing = any(orders.after_change is not None for orders in state.orders.values())
        more = " For a change first, such as of formation, tap the unit." if changing else ""
        return f"Move {listed(names)}, or stay put.{more}"
    leaders = [leader.name for leader in state.leaders.values() if leader_may_move(state, leader)]
    first = f" To move {' or '.join(leaders)} alone, tap him first." if leaders else ""
    return f"Units roll from left to right. Next: {names[0]}.{first}{also}"


def _lurker_ready(state: Game, unit: Troops) -> bool:
    if not unit.hidden or unit.side != acting(state) or state.result:
        return False
    return not (unit.rolled or state.orders) if state.phase == "manoeuvre" else state.phase in FIRE_PHASES


def _card(state: Game, unit: Troops) -> UnitCard:
    formation, untidy = unit.formation, unit.untidy
    if not state.turn and (trays := state.trays(unit)):
        found = recognise(state.charts, unit, trays)
        formation, untidy = found or formation, found is None
    carriage = "Limbered" if unit.limbered else "Emplaced" if unit.emplaced else "Unlimbered"
    badges = {
        "Hidden": unit.hidden,
        carriage if unit.gun else "Scouts" if unit.scouting_for else FORMATIONS[formation]: True,
        "Untidy": untidy,
        state.condition(unit) or "": not unit.gun,
        f"Disordered ×{unit.disorder}": unit.disorder,
        "Pinned": unit.pinned,
        "Prone": unit.prone,
        "Out of ammo": out_of_ammo(state, unit),
        "Suppressed": unit.suppressed,
        "Damaged": unit.damaged,
        "In melee": state.engaged(unit),
    }
    flags = {
        str(unit.stands): not unit.gun,
        f"D{unit.disorder}": unit.disorder,
        "Pin": unit.pinned,
        "Sup": unit.suppressed,
        "Dmg": unit.damaged,
    }
    roster = ", ".join(
        f"{name} {signed(value)}" for name, value in (("fire", unit.fire), ("melee", unit.melee)) if value
    )
    return UnitCard(
        id=unit.id,
        name=unit.name,
        side=unit.side,
        type=" · ".join(filter(None, [f"{unit.rating.title()} {unit.kind.name}", roster, unit.notes])),
        strength=unit.stands,
        brief=" ".join(holding(flags)),
        ready=unit.id in state.up or _lurker_ready(state, unit),
        acted=unit.id not in state.up
        and (unit.rolled if state.phase == "manoeuvre" else unit.fired and state.phase != "initiative"),
        lost=bool(unit.fate),
        badges=[unit.fate.capitalize()] if unit.fate else holding(badges),
        counters=counters(books(state, unit)),
    )


def _leader_card(state: Game, leader: Leader) -> UnitCard:
    host = state.troops.get(leader.attached or "")
    fate = [leader.fate.capitalize()] if leader.fate else []
    return UnitCard(
        id=leader.id,
        name=leader.name,
        side=leader.side,
        type="Higher leader",
        strength=0,
        ready=leader_may_move(state, leader) and not state.result,
        lost=bool(leader.fate),
        badges=fate or [leader.quality.title(), *([f"With {host.name}"] if host else [])],
        counters=counters(leader_books(leader)),
    )


def _notices(state: Game) -> list[str]:
    notices = [
        f"The {name} side has troops in hiding." for side, name in SIDES.items() if state.concealed(side)
    ]
    notices += [
        f"Tidy {unit.name} into {FORMATIONS[unit.formation]}: its trays match no formation."
        for side in SIDES
        for unit in state.fielded(side)
        if unit.untidy and state.turn
    ]
    return notices + [
        f"A successor to {leader.name} arrives in {count(max(leader.replaced_in, 1), 'more half', 'more halves')}"
        " of his side."
        for leader in state.leaders.values()
        if leader.fate
    ]


def _melees(state: Game) -> list[Mark]:
    pairs = [(state.table.of(charge.charger), state.table.of(charge.target)) for charge in state.charges]
    return [
        marks.spot("melee", tape(*nearest(state.table, *pair)[1:])[0], "Melee") for pair in pairs if all(pair)
    ]
