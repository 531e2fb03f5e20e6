"""Legal fire, its odds and its result, all from the club's charts."""

import math

from rules.ask import Ask
from rules.club.charts import Modifier, Weapon
from rules.club.state import Body, Club, sight_rules
from rules.kit.losses import lose_figures
from rules.kit.rolls import Modifiers
from rules.kit.shooting import Firepower, RangeBand
from rules.offers import Shot
from rules.table.cover import mostly_in
from rules.table.table import Table
from rules.words import count, inches


def dice(weapon: Weapon, figures: int) -> int:
    return weapon.dice if weapon.per == "unit" else math.ceil(figures * weapon.dice / weapon.per)


def firepower(state: Club, unit: Body, key: str) -> Firepower[Body]:
    game, weapon, chart = state.charts.game, state.charts.weapons.entries[key], state.charts.modifiers

    def modifiers(table: Table, target: Body) -> Modifiers:
        added = Modifiers(game.die)
        for name, each in chart.entries.items():
            added.add(chart.name_of(name), each.value, chart, when=_applies(table, each, unit, key, target))
        return added

    return Firepower(
        unit,
        key,
        state.charts.weapons.name_of(key),
        [RangeBand(band.to, band.hit, band.name) for band in weapon.bands],
        dice(weapon, unit.figures),
        sight_rules(state),
        modifiers,
        arc=weapon.arc,
        minimum_range=weapon.minimum_range,
        sides=game.die,
        least_need=2 if game.one_always_misses else 1,
        top_score_hits=game.top_score_always_hits,
        charts=[state.charts.weapons],
    )


def weapons(state: Club, unit: Body) -> list[Firepower[Body]]:
    return [firepower(state, unit, key) for key in dict.fromkeys(state.troop(unit).weapons)]


def _applies(table: Table, modifier: Modifier, unit: Body, weapon: str, target: Body) -> bool:
    named = ((modifier.weapons, weapon), (modifier.firer_is, unit.type), (modifier.target_is, target.type))
    if any(words and word not in words for words, word in named):
        return False
    if modifier.firer_moved not in (None, unit.moved) or modifier.target_moved not in (None, target.moved):
        return False
    ground = table.leaning(-table.lean) if modifier.value > 0 else table  # leaning for a shot favours a bonus
    places = ((modifier.firer_in, unit), (modifier.target_in, target))
    return all(not kinds or mostly_in(ground, table.of(who.id), *kinds) for kinds, who in places)


def shots(state: Club, unit_id: str) -> list[Shot]:
    unit = state.units.get(unit_id)
    if unit is None or not unit.figures:
        return []
    targets = [target for target in state.living if target.side != unit.side]
    return [power.shot(state.table, target) for power in weapons(state, unit) for target in targets]


def fire(state: Club, ask: Ask, unit: Body, key: str, target: Body, *, allowed: bool = False) -> None:
    """`allowed` is the umpire's leave for a shot that the rules forbid."""
    weapon, power = state.charts.weapons.entries[key], firepower(state, unit, key)
    if not ((aimed := power.settle(ask, state.table, target, allowed=allowed)) and aimed.line):
        return
    unit.fired, drawn, charts = True, aimed.marks, [*power.charts, *aimed.charts]
    attack, needs = f"{target.name} with {power.name}: {power.odds(aimed)}", [aimed.need] * power.dice
    hits, _ = ask.hits(
        f"{unit.name} attacking {attack}.", unit.side, needs, power.sides, side=unit.side, marks=drawn
    )
    text = f"{unit.name} attacked {attack}. {count(hits, 'hit')} at {inches(aimed.line.distance, 1)}."
    ask.say(text, "fire", charts=charts, units=[unit.id, target.id], marks=drawn, weight=hits)
    if lost := min(hits * weapon.removes, target.figures):
        target.figures -= lost
        lose_figures(state, ask, target, lost, target.figures)
