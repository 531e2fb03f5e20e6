"""Legal fire, its odds and its result, all from the club's charts."""

import math
from dataclasses import dataclass, field

from rules import marks, odds
from rules.ask import Ask, is_close
from rules.charts import Chart, house_titles
from rules.club.charts import Modifier, Weapon
from rules.club.state import Body, Club, sight_rules
from rules.kit.units import take_off, thinned
from rules.marks import Mark
from rules.offers import UNSEEN, Limit, Shot
from rules.table.fire_line import FireLine, field_of_fire, line_of_fire, mostly_in
from rules.table.table import Table
from rules.words import count, inches


@dataclass(frozen=True)
class Aim:
    line: FireLine
    reasons: list[str]
    need: int
    notes: list[str] = field(default_factory=list)  # the band and each modifier
    modified: bool = False

    @property
    def verdict(self) -> int | None:
        return None if self.reasons else self.need


def dice(weapon: Weapon, figures: int) -> int:
    return weapon.dice if weapon.per == "unit" else math.ceil(figures * weapon.dice / weapon.per)


def aim(state: Club, table: Table, unit: Body, key: str, target: Body) -> Aim:
    """Both units must have been seen."""
    game, weapon, chart = state.charts.game, state.charts.weapons.entries[key], state.charts.modifiers
    line = line_of_fire(
        table, table.of(unit.id), table.of(target.id), weapon.reach, weapon.arc, sight_rules(state)
    )
    reasons = line.reasons(weapon.reach)
    # Leaning for the shot shortens ranges, but a minimum range is met by a longer one.
    if not reasons and line.distance + 2 * table.lean * line.error < weapon.minimum_range:
        reasons = [f"Too close: it needs {inches(weapon.minimum_range)} or more."]
    band = next((band for band in weapon.bands if line.distance <= band.to), weapon.bands[-1])
    found = {
        name: each.value for name, each in chart.entries.items() if _applies(table, each, unit, key, target)
    }
    need = max(band.hit - sum(found.values()), 2 if game.one_always_misses else 1)
    if game.top_score_always_hits:
        need = min(need, game.die)
    notes = [f"{band.name} range"] * bool(band.name) + [
        f"{chart.name_of(name)} {value:+}" for name, value in found.items()
    ]
    if need > game.die and not reasons:
        reasons = [f"It would need {need} on a d{game.die}" + (f" ({', '.join(notes)})." if notes else ".")]
    return Aim(line, reasons, need, notes, bool(found))


def _applies(table: Table, modifier: Modifier, unit: Body, weapon: str, target: Body) -> bool:
    named = ((modifier.weapons, weapon), (modifier.firer_is, unit.type), (modifier.target_is, target.type))
    if any(words and word not in words for words, word in named):
        return False
    if modifier.firer_moved not in (None, unit.moved) or modifier.target_moved not in (None, target.moved):
        return False
    ground = table.leaning(-table.lean) if modifier.value > 0 else table  # leaning for a shot favours a bonus
    places = ((modifier.firer_in, unit), (modifier.target_in, target))
    return all(not kinds or mostly_in(ground, table.of(who.id), *kinds) for kinds, who in places)


def _odds(state: Club, unit: Body, key: str, aimed: Aim) -> str:
    number, sides = dice(state.charts.weapons.entries[key], unit.figures), state.charts.game.die
    rolled = count(number, "die", "dice") if sides == 6 else f"{number}d{sides}"
    return f"{rolled} at {aimed.need}+" + (f" ({', '.join(aimed.notes)})" if aimed.notes else "")


def _behind(state: Club, aimed: Aim) -> list[Chart]:
    return [state.charts.weapons, *[state.charts.modifiers] * aimed.modified]


def shot(state: Club, unit: Body, key: str, target: Body) -> Shot:
    if unseen := [UNSEEN.format(each.name) for each in (unit, target) if not state.table.of(each.id)]:
        return Shot(firer=unit.id, target=target.id, weapon=key, legal=None, reasons=unseen)
    aimed = aim(state, state.table, unit, key, target)
    close = not aimed.line.hopeless and is_close(
        state.table, lambda table: aim(state, table, unit, key, target).verdict
    )
    mean = dice(state.charts.weapons.entries[key], unit.figures) * odds.chance(
        aimed.need, state.charts.game.die
    )
    return Shot(
        firer=unit.id,
        target=target.id,
        weapon=key,
        legal=not aimed.reasons,
        reasons=aimed.reasons,
        close_call=close,
        expected_hits=0 if aimed.reasons else float(mean),
        distance=aimed.line.distance,
        error=aimed.line.error,
        odds="" if aimed.reasons and not close else _odds(state, unit, key, aimed),
        house=house_titles(_behind(state, aimed)),
    )


def shots(state: Club, unit_id: str) -> list[Shot]:
    unit = state.units.get(unit_id)
    if unit is None or not unit.figures:
        return []
    keys = dict.fromkeys(state.troop(unit).weapons)
    return [
        shot(state, unit, key, target) for key in keys for target in state.living if target.side != unit.side
    ]


def fire(state: Club, ask: Ask, unit: Body, key: str, target: Body, *, allowed: bool = False) -> None:
    """`allowed` is the umpire's leave for a shot that the rules forbid."""
    weapon, name = state.charts.weapons.entries[key], state.charts.weapons.name_of(key)
    aimed = aim(state, state.table, unit, key, target)
    if not allowed:
        table = ask.settle(
            f"Can {unit.name} hit {target.name}, and on what score?",
            lambda table: aim(state, table, unit, key, target).verdict,
            lambda need: f"{need}+" if need else "no shot",
            distance=aimed.line.distance,
            error=aimed.line.error,
            marks=[marks.line("tape", aimed.line.points)],
            between=(unit.id, target.id),
        )
        if (aimed := aim(state, table, unit, key, target)).reasons:
            return
    unit.fired, drawn = True, [marks.line("fire", aimed.line.points)]
    attack = f"{target.name} with {name}: {_odds(state, unit, key, aimed)}"
    text = f"{unit.name} attacking {attack}."
    needs = [aimed.need] * dice(weapon, unit.figures)
    hits, _ = ask.hits(text, unit.side, needs, state.charts.game.die, side=unit.side, marks=drawn)
    text = f"{unit.name} attacked {attack}. {count(hits, 'hit')} at {inches(aimed.line.distance, 1)}."
    ask.say(text, "fire", charts=_behind(state, aimed), units=[unit.id, target.id], marks=drawn, weight=hits)
    if lost := min(hits * weapon.removes, target.figures):
        target.figures -= lost
        state.table, spent = thinned(state.table, target.id, target.figures)
        toll = f"lost {count(lost, 'figure')}, leaving {target.figures or 'none'}"
        spot = marks.spot("hit", aimed.line.target.at.point, f"-{lost}")
        ask.say(
            f"{target.name} {toll}.{take_off(spent)}", "loss", units=[target.id], marks=[spot], weight=lost
        )


def _bands(state: Club, unit: Body) -> list[tuple[Limit, Weapon]]:
    chart = state.charts.weapons
    return [
        (
            Limit(name=", ".join(filter(None, (chart.name_of(key), band.name))), inches=band.to),
            chart.entries[key],
        )
        for key in dict.fromkeys(state.troop(unit).weapons)
        for band in chart.entries[key].bands
    ]


def limits(state: Club, unit_id: str) -> list[Limit]:
    unit = state.units.get(unit_id)
    if unit is None:
        return []
    move = state.troop(unit).move
    return [limit for limit, _ in _bands(state, unit)] + [Limit(name="move", inches=move)] * bool(move)


def fields(state: Club, unit: Body) -> list[Mark]:
    stands = state.table.of(unit.id)
    return [
        marks.area(
            "range",
            field_of_fire(state.table, stands, limit.inches, weapon.arc),
            f"{limit.name} {inches(limit.inches)}",
        )
        for limit, weapon in _bands(state, unit)
    ]
