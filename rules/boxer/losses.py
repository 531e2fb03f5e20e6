"""Markers, lost stands and leaders, and taking what is lost off the table."""

from collections.abc import Sequence

from rules import marks
from rules.ask import Ask
from rules.boxer.formations import lifting_order, reform
from rules.boxer.state import Game, Leader, Troops
from rules.kit.losses import have_taken_off
from rules.table.pieces import Stand
from rules.words import capital, count


def disorder(state: Game, unit: Troops, markers: int = 1) -> None:
    """Add or shed DISORDERED markers. Guns take none, and one stays on troops who lie prone."""
    parts = state.parts(unit)
    least = int(any(part.prone for part in parts))
    level = min(max(unit.disorder + markers, least), state.charts.organisation.most_disorder)
    for part in parts:
        part.disorder = 0 if unit.gun else level


def pin(state: Game, unit: Troops, pinned: bool = True) -> None:
    for part in state.parts(unit):
        part.pinned = pinned and not unit.gun


def spend(state: Game, unit: Troops, boxes: int) -> None:
    left = max(unit.boxes - boxes, 0)
    for part in state.parts(unit):
        part.boxes = left


def lose_stands(state: Game, unit: Troops, stands: int) -> int:
    """Strike stands off the roster, and give how many. `clear_away` brings the table into line."""
    lost = min(stands, unit.stands)
    if lost and not unit.gun and (order := lifting_order(state, unit)):
        unit.worn = order[0].id
    unit.stands -= lost
    unit.recent_losses += lost
    return lost


def finished(state: Game, unit: Troops) -> bool:
    """Whether too few are left for it to stay in play."""
    return bool(unit.fate) or state.trays_due(unit) < (
        state.charts.organisation.least_crew if unit.gun else 1
    )


def books(state: Game, unit: Troops) -> str:
    """Such as "9 stands, Embattled, 1 Disordered"."""
    found = [
        count(unit.stands, "stand"),
        state.condition(unit),
        unit.disorder and f"{unit.disorder} Disordered",
    ]
    return ", ".join(str(each) for each in [*found, unit.pinned and "Pinned"] if each)


def due_off(state: Game, unit: Troops) -> list[Stand]:
    """The trays that a unit's losses have emptied."""
    trays = [tray for tray in state.table.all_of(unit.id) if tray.in_play]
    order = lifting_order(state, unit) + [tray for tray in trays if not tray.place]
    return [] if unit.gun else order[: max(len(trays) - state.trays_due(unit), 0)]


def clear_away(state: Game, ask: Ask, unit: Troops) -> None:
    """Have players take off the trays that are due, or the whole unit."""
    if finished(state, unit):
        remove(state, ask, unit, "abandoned" if unit.stands else "wiped out")
    elif due := due_off(state, unit):
        trays = "one tray" if len(due) == 1 else f"{len(due)} trays"
        lifted = _lift(state, ask, unit, due, f"Remove {trays} from {unit.name}, as marked.")
        unit.worn = None
        reform(state, unit)
        spots = [marks.spot("hit", tray.at.point) for tray in lifted if tray.place]
        ask.say(
            f"{unit.name} lost {trays}.", "loss", rule="B-ORG-4", units=[unit.id], marks=spots, minor=True
        )


def remove(state: Game, ask: Ask, unit: Troops, fate: str, rule: str = "B-ORG-4") -> None:
    if unit.fate:
        return
    spots = [marks.spot("hit", tray.at.point) for tray in state.trays(unit)]
    rulings = [4] if fate == "abandoned" else []
    ask.say(
        f"{unit.name}: {fate}.", "loss", rule=rule, rulings=rulings, units=[unit.id], marks=spots, weight=4
    )
    _lift(state, ask, unit, state.table.all_of(unit.id), f"Take {unit.name} off the table.")
    unit.fate, unit.stands, unit.officer, unit.nco, unit.hiding = fate, 0, None, None, None
    break_off(state, unit)


def break_off(state: Game, unit: Troops) -> None:
    state.charges = [charge for charge in state.charges if unit.id not in (charge.charger, charge.target)]


def lose_leader(state: Game, ask: Ask, leader: Leader, fate: str) -> None:
    _lift(state, ask, leader, state.trays(leader), f"Take {leader.name} off the table.")
    leader.fate, leader.attached, leader.replaced_in = fate, None, state.charts.measures.replacement_halves


def officer_title(unit: Troops) -> str:
    return "leader" if unit.boxers else "Officer"


def falls(ask: Ask, unit: Troops, who: str, most: int, rule: str, rulings: Sequence[int] = ()) -> bool:
    """Roll for a leader with a unit, who is lost on `most` or less."""
    if most <= 0:
        return False
    text = f"Roll for {who}: lost on 1 to {most}."
    die = ask.die(text, unit.side, 10, rule=rule, allocates=True) if most < 10 else 0
    lost = die <= most
    text = f"{capital(who)} {'fell' if lost else 'was unhurt'}{f' ({die})' if die else ''}."
    ask.say(
        text,
        "loss" if lost else "note",
        rule=rule,
        rulings=rulings,
        units=[unit.id],
        weight=2 * lost,
        minor=not lost,
    )
    return lost


def _lift(state: Game, ask: Ask, owner: Troops | Leader, due: Sequence[Stand], text: str) -> list[Stand]:
    return have_taken_off(state, ask, text, owner.side, state.trays(owner), due, "tray", "B-GEN-3")
