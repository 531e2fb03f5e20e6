"""The faults that lie between a club's charts, such as a word that one uses and none defines."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import TYPE_CHECKING, Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rules.club import words
from rules.club.force_charts import USUAL_TERRAIN
from rules.club.roll_charts import HIT, PIPS
from rules.club.turn_charts import KINDS
from rules.club.written import IS_AMOUNT, IS_DISTANCE
from rules.kit.amounts import WIDTHS, Sum, summed, terms
from rules.words import listed

if TYPE_CHECKING:
    from rules.club.charts import Charts

OWN_ACTIONS = ("activate", "pass", "form")  # keys of what Vedette offers a unit by itself


def faults(charts: "Charts") -> list[str]:
    """Each starts with its place. The later checks rely on every name being defined."""
    found = [*_undefined(charts), *_unknown_kinds(charts)]
    for check in (_circles, _ranges, _missing_values, _misfits, _unused_lines):
        found += [] if found else check(charts)
    return list(dict.fromkeys(found))


def names(charts: "Charts") -> dict[str, Collection[str]]:
    """What may stand in a field, by the `x-names` that it has."""
    moves = [key for key, action in charts.all_actions.items() if action.does in ("move", "charge")]
    return {
        "troops": charts.troops.entries,
        "weapons": charts.weapons.entries,
        "terrain": [*USUAL_TERRAIN, *charts.terrain.entries],
        "counters": charts.counters.entries,
        "templates": charts.templates.entries,
        "rolls": charts.all_rolls,
        "actions": charts.all_actions,
        "modified": [*charts.all_rolls, *moves, PIPS],
        "sides": charts.game.sides,
        "words": words.known_words(charts),
    }


def _fields(model: BaseModel, place: str = "") -> Iterator[tuple[str, FieldInfo, Any]]:
    """Every field that is filled in, at any depth."""
    fields = type(model).model_fields
    for key in [*fields, *(model.model_extra or ())]:
        field, where = fields.get(key), f"{place} > {key}" if place else key
        value = getattr(model, key) if field else (model.model_extra or {})[key]
        if isinstance(value, BaseModel):
            yield from _fields(value, where)
        elif isinstance(value, list) and value and isinstance(value[0], BaseModel):
            for number, row in enumerate(value, 1):
                yield from _fields(row, f"{where} {number}")
        elif field and value:
            yield where, field, value


def _marked(field: FieldInfo, marker: str) -> bool:
    def within(annotation: object) -> bool:
        return annotation is marker or any(map(within, get_args(annotation)))

    return marker in field.metadata or within(field.annotation)


def _undefined(charts: "Charts") -> Iterator[str]:
    known, numbers = names(charts), words.known_numbers(charts)
    for place, field, value in _fields(charts):
        extra = field.json_schema_extra
        if kind := str(extra.get("x-names", "")) if isinstance(extra, dict) else "":
            for word in [value] if isinstance(value, str) else value:
                key = words.negated(word)[1] if kind == "words" else word
                if key not in known[kind]:
                    yield f'{place}: "{key}" is not defined. {_cure(key, known[kind], kind)}'
        given = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
        texts = [each for each in given if isinstance(each, str)]
        if texts and ((distance := _marked(field, IS_DISTANCE)) or _marked(field, IS_AMOUNT)):
            yield from (
                f"{place}: {fault}"
                for text in texts
                for fault in _unread(charts, text, numbers, place, distance)
            )


def _unread(charts: "Charts", text: str, numbers: list[str], place: str, distance: bool) -> Iterator[str]:
    for term in terms(text, distance=distance):
        owner, _, name = term.name.rpartition(".")
        if term.unit == WIDTHS and not charts.game.base_width:
            yield f'"{text}" is in base widths. Add one under game, such as base_width = "40 mm".'
        if owner and owner not in words.OWNERS:
            yield f'"{owner}" is nobody. Write {name}, target.{name} or leader.{name}.'
        elif name == words.MOVE and distance and not owner:
            if place.startswith("troops"):
                yield "cannot be measured by itself. Give it a length."
        elif name and name not in numbers:
            if "-" in name and all(part in numbers for part in name.split("-")):
                yield f'"{name}" reads as one word. Put spaces round the minus: "{name.replace("-", " - ")}".'
            else:
                yield f'"{name}" is not defined. {_cure(name, numbers, "numbers")}'


def _cure(word: str, known: Collection[str], kind: str) -> str:
    near = difflib.get_close_matches(word.casefold(), known, 1)
    where = {
        "words": "to the traits of a troop type, weapon or terrain, or under states",
        "numbers": "to the values of a troop type or weapon, or under counters",
        "modified": "under rolls, or under actions as a move or a charge",
    }.get(kind, f"under {kind}")
    if kind == "actions" and word in ("charge", "fight"):
        return "The game has no melee. Give a weapon melee = true, or name a result under melee."
    if kind == "actions" and word == "change":
        return "The game has no formations. Add some under formations."
    return f'Write "{near[0]}", or add it {where}.' if near else f"Add it {where}."


def _unknown_kinds(charts: "Charts") -> Iterator[str]:
    for key, action in charts.all_actions.items():
        if key in OWN_ACTIONS:
            yield f'actions > {key}: Vedette uses that key itself. Choose another, and give it name = "{key}".'
        elif action.does not in KINDS:
            yield f"actions > {key} > does: is missing. Use one of: {', '.join(sorted(KINDS))}."


def _named_in(*amounts: object) -> list[str]:
    texts = (each for each in amounts if isinstance(each, str))
    return [term.name.rpartition(".")[2] for text in texts for term in terms(text)]


def _circles(charts: "Charts") -> Iterator[str]:
    states = {
        key: [
            *(words.negated(word)[1] for word in each.when + each.that_is),
            *_named_in(each.count, each.reaches),
        ]
        for key, each in charts.states.entries.items()
    }
    tests = {key: [row.test for row in each.results] for key, each in charts.rolls.entries.items()}
    for chart, graph, how in (("states", states, "rests on"), ("rolls", tests, "leads back to")):
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as circle:
            path = circle.args[1][::-1]
            yield f"{chart} > {path[0]}: {how} itself ({' > '.join(path)}). Take one of these steps out."


def _ranges(charts: "Charts") -> Iterator[str]:
    for key, weapon in charts.weapons.entries.items():
        reaches = [charts.inches(band.to) for band in weapon.bands]
        if fault := weapon.fault(reaches, charts.inches(weapon.minimum_range)):
            yield f"weapons > {key}: {fault}."
    for key, troop in charts.troops.entries.items():
        move = summed(troop.move or 0, lambda _: 0, base_width=1)
        fields = _fields(charts) if move.dice else ()
        for place, value in ((place, value) for place, field, value in fields if _marked(field, IS_DISTANCE)):
            try:
                summed(value, defaultdict(Sum, {words.MOVE: move}).__getitem__, base_width=1)
            except ValueError as unlike:
                yield f"{place}: for {key}, {unlike}."


def _missing_values(charts: "Charts") -> Iterator[str]:
    """A value that is not given counts as 0, which for a score to reach would always pass."""
    valued = {
        key
        for chart in (charts.troops, charts.weapons)
        for each in chart.entries.values()
        for key in each.values
    }
    for key, roll in charts.all_rolls.items():
        if roll.when or roll.against or not isinstance(roll.need, str):
            continue
        owner, _, name = terms(roll.need)[0].name.rpartition(".")
        if name not in valued | {HIT} or owner == words.LEADER:
            continue
        armed = [weapon for weapon, each in charts.weapons.entries.items() if key in charts.chain(each)]
        if not owner and (armed or key == HIT):
            yield from (fault for weapon in armed for fault in _missing_from_weapon(charts, weapon, name))
        elif lacking := [troop for troop, each in charts.troops.entries.items() if name not in each.values]:
            yield f'troops > {lacking[0]} > values: has no "{name}", which the roll {key} needs. Give it one.'


def _missing_from_weapon(charts: "Charts", key: str, name: str) -> Iterator[str]:
    weapon = charts.weapons.entries[key]
    bare = [number for number, band in enumerate(weapon.bands, 1) if band.hit is None]
    if name in weapon.values or (name == HIT and (weapon.hit or (weapon.bands and not bare))):
        return
    users: Mapping[str, bool] = {
        troop: name in each.values
        for troop, each in charts.troops.entries.items()
        if key in (*each.weapons, *each.carried)
    }
    if lacking := [troop for troop, has in users.items() if not has]:
        place = (
            f"bands {bare[0]} > hit" if bare and name == HIT else "hit" if name == HIT else f"values > {name}"
        )
        yield f'weapons > {key} > {place}: is missing. Add it, or give {listed(lacking)} a value called "{name}".'


def _misfits(charts: "Charts") -> Iterator[str]:
    rolls, melee = charts.all_rolls, charts.melee
    if melee.result and not rolls[melee.result].opposed:
        yield f'melee > result: "{melee.result}" must be an opposed roll. Add opposed = true to it.'
    for key, action in charts.all_actions.items():
        if action.does == "test" and not action.roll:
            yield f"actions > {key} > roll: is missing. Name the roll that it takes."
        if action.does in ("charge", "fight") and not charts.has_melee:
            yield f"actions > {key}: {_cure('fight', (), 'actions')}"
        if action.does == "change" and not charts.formations.entries:
            yield f"actions > {key}: {_cure('change', (), 'actions')}"
        if action.does not in ("move", "charge") and action.distance != words.MOVE:
            yield f'actions > {key} > distance: is only for a move or a charge. Take it out, or change "does".'
        used = any(key in phase.actions for phase in charts.all_phases)
        if key in charts.actions.entries and not used:
            yield f"actions > {key}: no phase allows it. Add it to the actions of one."
    for key, modifier in charts.modifiers.entries.items():
        pools = [to in rolls and rolls[to].is_pool for to in modifier.to or [HIT]]
        if modifier.dice and not any(pools):
            yield f"modifiers > {key} > dice: is only for dice that each count alone. Use value for a total or a move."
    kinds = {charts.all_actions[key].does for phase in charts.all_phases for key in phase.actions}
    if "charge" in kinds and "fight" not in kinds and not melee.at_once:
        yield 'phases: no phase has a fight to follow a charge. Add "fight" to one, or at_once = true under melee.'
    if charts.victory.wins_at and not (charts.victory.kills or charts.victory.objectives == "each turn"):
        yield 'victory > wins_at: nothing scores in play. Add kills = true, or objectives = "each turn".'


def _unused_lines(charts: "Charts") -> Iterator[str]:
    """The first line that fits counts, so a table that was typed from its worst line up would never leave it."""
    for key, roll in charts.rolls.entries.items():
        for name, rows in (("needs", roll.needs), ("results", roll.results)):
            for (first, earlier), (second, later) in combinations(enumerate(rows, 1), 2):
                if earlier.covers(later, ties=roll.opposed):
                    place = f"rolls > {key} > {name} {second}"
                    yield f"{place}: is never used, as line {first} fits first. Put it above that."
