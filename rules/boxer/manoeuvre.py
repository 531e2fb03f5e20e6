"""The manoeuvre roll, and what a unit may do besides moving: shed suppression and share ammunition."""

from rules.ask import Ask
from rules.boxer import losses
from rules.boxer.charts import ManoeuvreRow
from rules.boxer.command import attached_leaders, lost_own_leaders, superior_in_radius
from rules.boxer.forced_moves import Rebuff, retreat
from rules.boxer.forces import other
from rules.boxer.formations import reform
from rules.boxer.hiding import reveal, uncovered
from rules.boxer.positions import nearest_enemy
from rules.boxer.shots import out_of_ammo
from rules.boxer.state import Game, Orders, Troops
from rules.kit.actions import holding
from rules.kit.close_calls import Decision, settled
from rules.kit.forced import ways_back
from rules.kit.rolls import Modifiers, row_for
from rules.kit.units import near
from rules.words import count, inches, listed


def modifiers(state: Game, unit: Troops) -> Modifiers:
    chart, found, parts = state.charts.manoeuvre_modifiers, Modifiers(10), state.parts(unit)
    condition, add = state.condition(unit), found.add
    found.charts.append(chart)
    add("Energetic", chart.energetic, state.charts.effectiveness, when=condition == "Energetic")
    add("Exhausted", chart.exhausted, state.charts.effectiveness, when=condition == "Exhausted")
    add("Disordered", chart.disordered * unit.disorder)
    add("Pinned", chart.pinned, when=unit.pinned)
    add("Prone", chart.prone, when=unit.prone)
    add("Column", chart.column, when=unit.formation == "column")
    add("Square", chart.square, when=unit.formation == "square")
    add("out of ammo", chart.out_of_ammo, when=out_of_ammo(state, unit))
    add("Exceptional NCO", chart.exceptional_nco, when=any(part.nco == "exceptional" for part in parts))
    add("Exceptional Officer", chart.exceptional_officer, when=any(p.officer == "exceptional" for p in parts))
    if attached := attached_leaders(state, unit):
        add(f"{attached[0].name} attached", chart.attached[attached[0].quality], ruling=10)
        return found
    if superior := superior_in_radius(state, unit):
        add(f"{superior.name} in radius", chart.in_radius)
    add("leaderless", chart.leaderless, when=lost_own_leaders(state, unit))
    return found


def settled_modifiers(state: Game, ask: Ask, unit: Troops) -> Modifiers:
    def verdict(view: Game) -> Decision:
        return Decision((found := modifiers(view, unit)).total, found.roll)

    return modifiers(settled(state, ask, f"Who commands {unit.name}?", verdict, rule="B-LEAD-2"), unit)


def result_of(state: Game, unit: Troops, total: int) -> ManoeuvreRow:
    """Guns stall where others would fall back."""
    return row_for(
        [row for row in state.charts.manoeuvre.results if not (unit.gun and row.retreat)]
        or state.charts.manoeuvre.results,
        total,
    )


def chances(state: Game, unit: Troops) -> str:
    found = modifiers(uncovered(state, unit), unit)
    return found.chances(lambda total: result_of(state, unit, total).name)


def roll(state: Game, ask: Ask, unit: Troops) -> None:
    """One roll serves a unit and its scouts. A hidden unit rolls in secret, and is seen only if it moves."""
    parts, secret = [part for part in state.parts(unit) if not part.fate], unit.hidden
    for part in parts:
        reform(state, part)
        part.rolled = True
    found = modifiers(uncovered(state, unit), unit) if secret else settled_modifiers(state, ask, unit)
    die = ask.die(
        f"Manoeuvre roll for {unit.name}: {found.roll}.",
        unit.side,
        10,
        rule="B-MAN-2",
        secret=secret,
        brief=f"Manoeuvre for {unit.name}",
        plus=found.total,
    )
    row, disorder, pinned = result_of(state, unit, die + found.total), unit.disorder, unit.pinned
    losses.disorder(state, unit, row.disorder)
    free = bool(row.move) or row.after_change is not None
    if free:
        losses.pin(state, unit, False)
    notes = [f"{row.name}."]
    if lost := losses.lose_stands(state, unit, row.stands):
        notes.append(f"Lost {count(lost, 'stand')}.")
    if unit.disorder > disorder:
        notes.append("Add a Disordered marker.")
    shed = holding(
        {f"{disorder - unit.disorder} Disordered": unit.disorder < disorder, "Pinned": pinned and free}
    )
    notes += [f"Take off {listed(shed)}."] if shed else []
    rallied = unit.suppressed and not unit.limber and die + found.total >= state.charts.manoeuvre.rally
    if rallied:
        unit.suppressed = False
        notes.append("It is no longer Suppressed.")
    ask.say(
        f"{unit.name} rolled {found.scored(die)} to manoeuvre: {' '.join(notes)}",
        "morale" if row.retreat else "order",
        rule="B-MAN-2",
        rulings=found.rulings + holding({4: rallied}),
        charts=[state.charts.manoeuvre, *found.charts],
        units=[unit.id],
        weight=2 * lost + (1 if row.retreat else 0),
        only=[unit.side] if secret else None,
        minor=free,
        brief=" ".join(notes),
    )
    options = {"move": "Break cover", "stay": "Stay hidden"}
    text = f"{unit.name} may move, and be seen."
    if secret and (
        row.retreat or (free and ask.choose(text, unit.side, options, rule="B-HIDE-1", secret=True) == "move")
    ):
        reveal(state, ask, unit, f"{unit.name} came out of hiding: {row.name}.")
    if lost and not unit.hidden:
        losses.clear_away(state, ask, unit)
    for part in (part for part in parts if not part.fate and not part.hidden):
        if row.retreat:
            enemy = nearest_enemy(state, part.side, state.trays(part))
            away = ways_back(state.trays(part), [state.trays(enemy)] if enemy else [])
            retreat(state, ask, part, Rebuff(away, 0, row.retreat, row.facing_away))
        elif free:
            state.orders[part.id] = Orders(move=row.move, after_change=row.after_change)
        else:
            steady_gun(state, ask, part)


def finish(state: Game, ask: Ask, unit: Troops) -> None:
    state.orders.pop(unit.id, None)
    steady_gun(state, ask, unit)


def steady_gun(state: Game, ask: Ask, gun: Troops) -> None:
    """A limbered gun sheds its suppression once it is beyond every enemy's small arms."""
    if not (gun.suppressed and gun.limbered and state.trays(gun)):
        return

    def verdict(view: Game) -> Decision:
        enemies = [enemy for enemy in view.seen(other(gun.side)) if not enemy.gun]
        under_fire = any(
            near(view.table, view.trays(gun), view.trays(e), view.weapon(e).reach) for e in enemies
        )
        return Decision(under_fire, "still in range" if under_fire else "out of range")

    if not verdict(
        settled(state, ask, f"Can small arms still reach {gun.name}?", verdict, rule="B-MARK-5")
    ).outcome:
        gun.suppressed = False
        text = f"{gun.name} got beyond small-arms range. Take off the Suppressed marker."
        ask.say(text, rule="B-MARK-5", charts=[state.charts.weapons], units=[gun.id])


def cannot_share(state: Game, giver: Troops, taker: Troops) -> list[str]:
    both, clear = [*state.trays(giver), *state.trays(taker)], state.charts.ammunition.sharing_clear_of_enemy
    threatened = any(
        near(state.table, both, state.trays(enemy), clear) for enemy in state.seen(other(giver.side))
    )
    reasons = {
        f"An enemy is within {inches(clear)}.": threatened,
        "It has shared already in this half-turn.": giver.shared,
    }
    return holding(reasons)


def share(state: Game, ask: Ask, giver: Troops, taker: Troops) -> None:
    amounts = sorted(range(1, giver.boxes + 1), key=lambda boxes: abs(2 * boxes - giver.boxes + taker.boxes))
    options = {str(boxes): count(boxes, "box", "boxes") for boxes in amounts}
    chosen = ask.choose(f"How much goes to {taker.name}?", giver.side, options, rule="B-AMMO-2")
    losses.spend(state, giver, int(chosen))
    losses.spend(state, taker, -int(chosen))
    giver.shared = True
    for unit in (giver, taker):
        losses.disorder(state, unit)
    text = f"{giver.name} passed {options[chosen]} to {taker.name}. Each takes a Disordered marker, unless a gun."
    ask.say(text, "order", rule="B-AMMO-2", charts=[state.charts.ammunition], units=[giver.id, taker.id])
