"""What the winner of a melee does next, which may be another melee."""

from collections.abc import Sequence

from rules.ask import Ask
from rules.boxer import losses
from rules.boxer.charge_reach import Assault, cannot_charge
from rules.boxer.charges import declare, holds_works, press_home
from rules.boxer.forced_moves import advance
from rules.boxer.forces import other
from rules.boxer.manoeuvre import settled_modifiers
from rules.boxer.melee import Win, fight
from rules.boxer.move_rates import full_move, going
from rules.boxer.state import Charge, Game, Troops
from rules.kit.forced import affordable
from rules.table.pieces import Place, middle
from rules.words import inches


def resolve(state: Game, ask: Ask, charges: Sequence[Charge]) -> None:
    """Fight a melee and all that follows from it."""
    if win := fight(state, ask, charges):
        for winner in win.winners:
            if state.trays(winner) and not state.engaged(winner):
                _follow_up(state, ask, win, winner)


def _follow_up(state: Game, ask: Ask, win: Win, unit: Troops) -> None:
    chart, due, held = state.charts.melee, win.row.winner, middle(win.ground).point
    pursues = unit.mounted and win.row.rout
    obliged = pursues or due in ("advance", "follow_up") or (due == "may_advance" and unit.impetuous)
    if obliged and holds_works(state, ask, unit, held, "Follow up"):
        ask.say(f"{unit.name} stayed in cover.", "order", rule="B-MEL-4", rulings=[18], units=[unit.id])
        return
    if pursues and not _holds_back(state, ask, unit):
        losses.disorder(state, unit)
        text = f"{unit.name} spurred on in pursuit. Add a Disordered marker."
        ask.say(text, "order", rule="B-MEL-7", rulings=[17], units=[unit.id])
        _press_on(state, ask, win, unit, full_move(state, unit), eager=True)
    elif due == "follow_up":
        _press_on(state, ask, win, unit, chart.follow_up * full_move(state, unit), eager=False)
    elif due != "stays":
        level = Place(*middle(state.trays(unit)).point, win.heading).relative(held)[1]
        distances = {"advance": chart.advance, "take": max(level, 0.0)}
        options = {
            "take": "Take the position",
            "advance": f"Advance {inches(chart.advance)}",
            "stay": "Stay put",
        }
        if due == "advance":
            choice = "advance"
        elif unit.impetuous:
            choice = max(distances, key=lambda key: distances[key])
        else:
            choice = ask.choose(f"{unit.name} may follow up.", unit.side, options, rule="B-MEL-4")
        if choice != "stay":
            advance(state, ask, unit, win.heading, distances[choice], "B-MEL-4", "followed up", closing=True)


def _holds_back(state: Game, ask: Ask, unit: Troops) -> bool:
    """Cavalry may always pursue. Holding back takes a Rally roll."""
    options = {"pursue": "Pursue", "hold": "Try to hold back"}
    if ask.choose(f"{unit.name} may pursue.", unit.side, options, rule="B-MEL-7") == "pursue":
        return False
    found, need = settled_modifiers(state, ask, unit), state.charts.manoeuvre.rally
    text = f"Roll to hold back {unit.name}: {found.roll}, needing {need}."
    die = ask.die(text, unit.side, 10, rule="B-MEL-7")
    held = die + found.total >= need
    text = f"{unit.name} rolled {found.scored(die)} to hold back, and {'did' if held else 'failed'}."
    used = [state.charts.manoeuvre, *found.charts]
    ask.say(text, "morale", rule="B-MEL-7", rulings=[17], charts=used, units=[unit.id])
    return held


def _press_on(state: Game, ask: Ask, win: Win, unit: Troops, allowance: float, *, eager: bool) -> None:
    """Follow up into a fresh melee, or just forward. The `eager` must make contact if they can."""
    hopeful = state.on(state.table.leaning(1))
    enemies = [] if unit.pursued or cannot_charge(unit) else state.seen(other(unit.side))
    if win.row.winner != "follow_up":  # a pursuit alone, which is of the loser and nobody else
        enemies = [enemy for enemy in enemies if enemy is win.loser]
    assaults = {
        f"engage:{enemy.id}": assault
        for enemy in sorted(enemies, key=lambda enemy: enemy is not win.loser)
        if not (assault := Assault(hopeful, unit, enemy, allowance, chasing=enemy is win.loser)).obstacle()
    }
    options = {
        key: f"{'Chase' if each.chasing else 'Engage'} {each.target.name}" for key, each in assaults.items()
    }
    if not (eager and assaults):
        options["advance"] = f"Advance {inches(allowance)} without contact"
    choice = ask.choose(f"{unit.name} must follow up.", unit.side, options, rule="B-MEL-6")
    if choice in assaults and (declared := declare(state, ask, assaults[choice])):
        unit.pursued = True
        text = f"{unit.name} swept on against {declared.target.name}."
        ask.say(text, "melee", rule="B-MEL-6", units=[unit.id, declared.target.id], weight=1)
        if charge := press_home(state, ask, declared, pursuit=True):
            resolve(state, ask, [charge])
    else:
        far = affordable(going(state, unit), state.trays(unit), win.heading, allowance)
        advance(state, ask, unit, win.heading, far, "B-MEL-6", "followed up", closing=True)
