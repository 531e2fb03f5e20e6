"""The rule set's part of a set-up: its sides, types, unit keys, options and charts."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from typing import Any

from battle.setup.faults import FaultList, checked, spelt_as, suggestion
from battle.setup.model import Setup, UnitEntry
from battle.setup.text import parse_toml
from rules import catalogue
from rules.charts import Chart, Strict, amended
from rules.club.just_measure import JUST_MEASURE
from rules.errors import Refused
from rules.ruleset import Muster, RuleSet, Unit
from rules.state import State
from rules.table.table import Table

HOUSE_FORMAT = 2  # only adds keys, so format 1 is read as it is
CLUB = "club"  # a file of these rules serves Just measure too, even one that is not yet a whole game
NOT_FOR_RULES = {"stands", "formation", "files"}  # of a unit's keys


def rules_of(key: str | None) -> RuleSet[Any]:
    """The rule set that a set-up names. Without one it is Just measure."""
    return catalogue.rule_set(key) if key else JUST_MEASURE


def charts_of(rules: RuleSet[Any], changes: dict[str, Any], name: str = "The house values") -> Strict:
    """A rule set's charts with a club's changes."""
    return checked(rules.charts, _amended_charts(rules, changes), name)


def title_of(setup: Setup) -> str:
    """A club's set-up with no name goes by its game's, or else by its sides."""
    rules = rules_of(setup.rules)
    if setup.name or not (setup.rules and rules.own_charts):
        return setup.name or rules.title
    with suppress(Refused):  # a saved game opens whatever is now thought of its charts
        return rules.game_name(charts_of(rules, setup.charts)) or " v ".join(side_names(setup).values())
    return rules.title


def contradictions(charts: Strict) -> dict[str, str]:
    """By the key of the chart that has each."""
    return {
        key: fault for key, chart in charts if isinstance(chart, Chart) and (fault := chart.contradiction())
    }


def _amended_charts(rules: RuleSet[Any], changes: dict[str, Any]) -> dict[str, Any]:
    return amended({} if rules.own_charts and changes else rules.shipped_charts, changes)


def house_charts(content: bytes | str, name: str, rules: object) -> dict[str, Any]:
    """The charts in a house-rule file, checked against the rule set that it is for."""
    data = parse_toml(content, name)
    version, meant = data.pop("format", None), data.pop("rules", None)
    known = range(1, HOUSE_FORMAT + 1)
    if version in map(str, known):
        raise Refused(f'{name}: format should have no quotes. Write {version}, not "{version}".')
    if version not in known or isinstance(version, bool):
        newer = isinstance(version, int) and version > HOUSE_FORMAT
        raise Refused(
            f"{name} is from a newer Vedette. Upgrade to open it."
            if newer
            else f"{name} must start with format = {HOUSE_FORMAT}."
        )
    key = spelt_as(str(meant), catalogue.games())
    if key is None:
        raise Refused(
            f"{name}: rules must name the game that it is for. {suggestion(str(meant or ''), catalogue.games())}"
        )
    if spelt_as(str(rules or CLUB), [key]) is None:
        theirs = "names no rules" if rules is None else f'is for "{rules}"'
        raise Refused(f'{name} is for "{key}", but the set-up {theirs}. Give both the same rules.')
    if misplaced := sorted(
        data.keys() & {"options", "table", "charts"} - rules_of(key).charts.model_fields.keys()
    ):
        raise Refused(
            f"{name}: [{misplaced[0]}] belongs in a set-up file. "
            "A house-rule file has only charts, each under its own name."
        )
    charts_of(rules_of(key if rules else None), data, name)
    return data


def is_house_file(data: dict[str, Any]) -> bool:
    """Whether what was given as a set-up is a game's charts."""
    key = spelt_as(str(data.get("rules")), catalogue.games())
    if key is None or data.keys() & {"table", "units"}:
        return False
    return any(isinstance(data.get(chart), dict) for chart in rules_of(key).charts.model_fields)


def check_rules(data: dict[str, Any], faults: FaultList) -> tuple[dict[str, Any], list[str]]:
    """Note the faults in the rule set's part. Gives the data with its words respelt, and the extra terrain kinds."""
    key = data.get("rules")
    if (
        key is not None
        and (key := faults.word(["rules"], str(key), catalogue.games())) not in catalogue.games()
    ):
        return data, []
    rules, options, changes = rules_of(key), data.get("options", {}), data.get("charts", {})
    if isinstance(options, dict) and (parsed := faults.parse(rules.options, options, ["options"])):
        options = parsed.model_dump(mode="json", exclude_unset=True)
    charts = None
    if isinstance(changes, dict):
        charts = faults.parse(rules.charts, _amended_charts(rules, changes), ["charts"])
    words = rules.vocabulary(charts or charts_of(rules, {}))
    units, free_sides = [], dict[str, str]()
    for number, entry in enumerate(data["units"] if isinstance(data.get("units"), list) else []):
        own = (
            {name: value for name, value in entry.items() if name not in NOT_FOR_RULES}
            if isinstance(entry, dict)
            else {}
        )
        if own and (unit := faults.parse(rules.unit, own, ["units", number])):
            entry = entry | unit.model_dump(mode="json", exclude_unset=True)
        for name, known in (("side", words.sides), ("type", words.types)):
            # A number or a date has been read as text by now. A missing side is a fault already.
            word = entry.get(name, "" if name == "type" else None) if own else None
            if name == "type" and words.open and isinstance(word, str):
                entry = entry | {name: listed} if (listed := spelt_as(word, known)) else entry
            elif own and known and charts and isinstance(word, str):
                entry = entry | {name: faults.word(["units", number, name], word, known)}
            elif name == "side" and isinstance(word, str):
                entry = entry | {name: free_sides.setdefault(_as_it_looks(word), word)}
        units.append(entry)
    # A fault elsewhere in the charts doesn't make their own kinds of terrain unknown.
    own_kinds = changes.get("terrain") if not charts and isinstance(changes, dict) else None
    kinds = [*words.terrain, *(own_kinds if isinstance(own_kinds, dict) else ())]
    return data | {"rules": key, "options": options, "units": units}, kinds


def _as_it_looks(name: str) -> str:
    """Pasted text has kinds of space, and ways to write an accent, that nobody can tell apart."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\u200b", "").split())


def starting_state(setup: Setup) -> State:
    """The game before any die is rolled, with the stands that the file places by hand."""
    rules = rules_of(setup.rules)
    units = [_unit(rules, unit) for unit in setup.units]
    options = rules.options.model_validate(setup.options)
    state: State = rules.muster(Muster(setup.laid_out(), units, options, charts_of(rules, setup.charts)))
    return state


def side_names(setup: Setup) -> dict[str, str]:
    rules = rules_of(setup.rules)
    named = rules.vocabulary(charts_of(rules, setup.charts)).sides
    return named or {unit.side: unit.side for unit in setup.units}


def awaiting_camera(setup: Setup, table: Table) -> Table:
    """Where a camera looks on, a tagged stand's place in the file is only a plan, not a measurement."""
    tagged = {stand.id for stand in setup.stands if stand.tags}
    tagged |= {slot.stand for layout in setup.roster().layouts for slot in layout.slots}
    return table.with_stands(replace(stand, place=None) for stand in table.placed if stand.id in tagged)


def _unit(rules: RuleSet[Any], entry: UnitEntry) -> Unit:
    return rules.unit.model_validate(
        entry.model_dump(exclude=NOT_FOR_RULES) | {"name": entry.name or entry.id}
    )
