"""Morale chips (R-MOR-4, R-EVT-1)."""

from collections.abc import Sequence

from rules.ask import Ask
from rules.charts import Chart
from rules.retreat.road import lead_first
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.words import count


def change(
    state: Retreat,
    ask: Ask,
    unit: Troops,
    by: int,
    rule: str,
    *,
    why: str = "",
    rulings: Sequence[int] = (),
    charts: Sequence[Chart] = (),
) -> None:
    if not (by and unit.holds_chips and unit.active):
        return
    before, most = unit.chips, state.charts.morale.most_chips
    unit.chips = min(max(before + by, 0), most)
    if unit.chips == before:
        text = f"already had the most chips allowed, {most}" if by > 0 else "had no chip to lose"
    else:
        moved = count(abs(unit.chips - before), "chip")
        did, so = ("gained", "making") if by > 0 else ("lost", "leaving")
        text = f"{did} {moved}{why}, {so} {unit.chips or 'none'}"
        if not unit.chips and any(each.chips for each in state.troops()):
            text += ", and must join the nearest unit that has some"
    ask.say(f"{unit.name} {text}.", "morale", rule=rule, rulings=rulings, charts=charts, units=[unit.id])


def share_out(
    state: Retreat, ask: Ask, cause: str, chips: int, rule: str, charts: Sequence[Chart] = ()
) -> None:
    """The French say who gains or loses a card's chips, one at a time."""
    step, most = 1 if chips > 0 else -1, state.charts.morale.most_chips
    does, fares = ("earns", "gains") if step > 0 else ("costs", "loses")
    for number in range(1, abs(chips) + 1):
        units = [unit for unit in lead_first(state, state.troops()) if 0 <= unit.chips + step <= most]
        if not units:
            ask.say(
                f"No unit can {'take' if step > 0 else 'lose'} a chip.", "morale", rule=rule, rulings=[27]
            )
            return
        which = f" ({number} of {abs(chips)})" if abs(chips) > 1 else ""
        key = ask.choose(
            f"{cause} {does} a chip{which}. Which unit {fares} it?",
            FRENCH,
            {
                unit.id: f"{unit.name} ({count(unit.chips, 'chip')})"
                for unit in sorted(units, key=lambda u: step * u.chips)
            },
            rule=rule,
        )
        change(state, ask, state.units[key], step, rule, charts=charts)


def count_the_dead(state: Retreat, ask: Ask, unit: Troops, killed: int) -> None:
    if unit.holds_chips:
        lost, unit.tally = divmod(unit.tally + killed, state.charts.morale.kills_per_chip)
        change(
            state,
            ask,
            unit,
            -lost,
            "R-MOR-4",
            why=" for the dead",
            rulings=[22],
            charts=[state.charts.morale],
        )
