"""The tables of a quick-reference sheet: all that a club's charts say, in the order that players look for it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from rules.club import wording
from rules.club.chart_parts import Entry, Listing
from rules.club.charts import Charts
from rules.club.force_charts import Band, Ground, Troop, Weapon
from rules.club.roll_charts import Modifier
from rules.club.tool_charts import NamedCounter, Ring
from rules.club.turn_charts import Melee, Shooting
from rules.club.wording import amount, distance
from rules.kit.actions import holding
from rules.kit.objectives import Objective
from rules.kit.templates import Template
from rules.kit.tools import MOST_COUNTED
from rules.ruleset import Section
from rules.words import capital, count, inches, number, percent


def reference(charts: Charts) -> list[Section]:
    def rows(chart: Listing[Entry], words: Callable[[Entry], str]) -> list[list[str]]:
        return [[capital(chart.name_of(key)), words(entry)] for key, entry in chart.entries.items()]

    sections = [
        _turn(charts),
        _actions(charts),
        _troops(charts),
        Section(title="Weapons", rows=rows(charts.weapons, partial(_weapon, charts))),
        Section(title="Shooting and melee", rows=_attacks(charts)),
        _rolls(charts),
        Section(title="Modifiers", rows=rows(charts.modifiers, partial(_modifier, charts))),
        Section(title="States", rows=rows(charts.states, partial(wording.state, charts))),
        Section(title="Counters", rows=rows(charts.counters, _counter)),
        Section(
            title="Formations",
            rows=rows(charts.formations, lambda each: f"for {_words(charts, each.when) or 'any unit'}"),
        ),
        Section(
            title="Terrain and sight", rows=[*rows(charts.terrain, partial(_ground, charts)), _sight(charts)]
        ),
        Section(title="Command", rows=_command(charts)),
        Section(title="Rings", rows=rows(charts.rings, partial(_ring, charts))),
        Section(title="Templates", rows=rows(charts.templates, _template)),
        Section(title="Victory", rows=[*rows(charts.objectives, _objective), *_victory(charts)]),
    ]
    return [section for section in sections if section.rows]


def _said(parts: Mapping[str, object]) -> str:
    return "; ".join(holding(parts))


def _words(charts: Charts, words: Iterable[str]) -> str:
    return ", ".join(map(charts.word, words))


def _turn(charts: Charts) -> Section:
    game, refereed = charts.game, bool(charts.game.sides)
    phases = charts.all_phases if refereed or charts.phases.entries else []
    note = {
        f"{count(game.turns or 0, 'turn')}.": game.turns,
        "Each turn, the highest die goes first.": refereed and game.initiative,
        f"The order of play: {', then '.join(name or key for key, name in game.sides.items())}.": refereed
        and not game.initiative,
        f"A base width (BW) is {inches(game.base_width or 0)}.": game.base_width,
    }
    rows = [
        [f"{n}. {capital(phase.name or 'Play')}", wording.phase(charts, phase) if refereed else ""]
        for n, phase in enumerate(phases, 1)
    ]
    return Section(title="The turn", rows=rows, note=" ".join(holding(note)))


def _actions(charts: Charts) -> Section:
    points = any(phase.points is not None for phase in charts.all_phases)
    points |= any(row.points is not None for roll in charts.rolls.entries.values() for row in roll.results)
    used = [key for phase in charts.all_phases for key in phase.actions] if charts.game.sides else []
    rows = [
        [capital(action.name or key.replace("-", " ")), words]
        for key, action in charts.all_actions.items()
        if key in used and (words := wording.action(charts, action, points=points))
    ]
    return Section(title="Actions", rows=rows)


def _troops(charts: Charts) -> Section:
    def rest(troop: Troop) -> str:
        carried = (f"{figures} with {charts.word(key)}" for key, figures in troop.carried.items())
        values = (f"{key} {number(value)}" for key, value in troop.values.items())
        parts = {
            ", ".join([*map(charts.word, troop.weapons), *carried]): troop.weapons or troop.carried,
            ", ".join(values): troop.values,
            _words(charts, troop.traits): troop.traits,
            count(troop.wounds, "wound"): troop.wounds > 1,
            f"worth {troop.worth}": charts.victory.kills or charts.victory.breaks_at,
            f"{inches(troop.tall or 0)} tall": troop.tall and charts.sight.by_height,
        }
        return _said(parts)

    rows = [
        [
            capital(charts.troops.name_of(key)),
            "any" if troop.move is None else distance(troop.move),
            rest(troop),
        ]
        for key, troop in charts.troops.entries.items()
    ]
    return Section(title="Troops", head=["", "Move", "Weapons and values"], rows=rows)


def _weapon(charts: Charts, weapon: Weapon) -> str:
    def band(each: Band) -> str:
        return f"{each.name} {distance(each.to)}{f' on {each.hit}+' if each.hit else ''}".strip()

    per = (
        weapon.per
        if isinstance(weapon.per, str)
        else "figure"
        if weapon.per == 1
        else f"{weapon.per} figures"
    )
    per = f"figure under the {charts.templates.name_of(weapon.template)}" if weapon.template else per
    when = wording.conditions(charts, weapon)
    parts = {
        "melee": weapon.melee,
        ", ".join(map(band, weapon.bands)): weapon.bands,
        f"no nearer than {distance(weapon.minimum_range)}": weapon.minimum_range,
        f"{amount(weapon.dice)} {'die' if weapon.dice == 1 else 'dice'} per {per}": charts.chain(weapon),
        f"hits on {weapon.hit}+": weapon.hit,
        "all round" if weapon.arc == 360 else f"{number(weapon.arc)}° arc": not weapon.melee,
        f"a hit removes {weapon.removes}": weapon.removes > 1,
        f"damage {amount(weapon.damage)}": weapon.damage != 1,
        ", ".join(f"{key} {number(value)}" for key, value in weapon.values.items()): weapon.values,
        _words(charts, weapon.traits): weapon.traits,
        f"rolls {_chain(charts, weapon.rolls or [])}": weapon.rolls,
        "moves or fires": not weapon.fires_after_moving,
        f"only {when}": when,
    }
    return _said(parts)


def _chain(charts: Charts, rolls: Iterable[str]) -> str:
    return ", then ".join(wording.roll_name(charts, key) for key in rolls)


def _attacks(charts: Charts) -> list[list[str]]:
    def hurts(chart: Shooting | Melee, armed: bool) -> dict[str, object]:
        return {
            f"roll {_chain(charts, chart.rolls)}": armed and chart.rolls,
            f"what gets through adds to {charts.word(chart.counter)}"
            if chart.counter
            else "what gets through removes figures": armed,
            f"a unit that is hurt rolls: {wording.roll_name(charts, chart.test)}": chart.test,
        }

    game, melee, kinds = charts.game, charts.melee, {each.melee for each in charts.weapons.entries.values()}
    strikes = {"together": "both strike at once", "attacker first": "the attacker strikes first"}
    fighting = {
        "fought as part of the charge": melee.at_once,
        strikes.get(melee.strikes, "only the attacker strikes"): True in kinds,
        **hurts(melee, True in kinds),
        f"decided by the {wording.roll_name(charts, melee.result)} roll": melee.result,
        "units that touch are locked": melee.locks,
    }
    chains = map(charts.chain, charts.weapons.entries.values())
    pools = any(charts.all_rolls[key].is_pool for chain in chains for key in chain)
    hitting = {
        "the top score always hits": game.top_score_always_hits,
        "a 1 always misses": game.one_always_misses,
    }
    rows = {
        "Shooting": _said(hurts(charts.shooting, True)) if False in kinds else "",
        "Melee": _said(fighting) if charts.has_melee else "",
        "To hit": _said({f"d{game.die}": True, **hitting}) if pools else "",
    }
    return [[name, words] for name, words in rows.items() if words]


def _rolls(charts: Charts) -> Section:
    rows = [
        [
            capital(charts.rolls.name_of(key)),
            "\n".join(
                [
                    wording.roll(charts, roll),
                    *(f"• {when} → {then}" for when, then in wording.lines(charts, roll)),
                ]
            ),
        ]
        for key, roll in charts.rolls.entries.items()
    ]
    tables = any(len(roll.needs) > 1 or len(roll.results) > 1 for roll in charts.rolls.entries.values())
    return Section(title="Rolls", rows=rows, note="Use the first line that fits." if tables else "")


def _modifier(charts: Charts, entry: Modifier) -> str:
    return " ".join(
        [wording.modifier(charts, entry), wording.conditions(charts, entry, other="against")]
    ).strip()


def _counter(counter: NamedCounter) -> str:
    return (
        "a marker"
        if counter.most == 1
        else "no limit"
        if counter.most == MOST_COUNTED
        else f"up to {counter.most}"
    )


def _ground(charts: Charts, ground: Ground) -> str:
    parts = {
        "impassable": ground.impassable,
        f"distance counts ×{number(ground.cost)}": ground.cost != 1,
        f"closed to {_words(charts, ground.closed_to)}": ground.closed_to,
        "opens the ground under it": ground.spans,
        _words(charts, ground.traits): ground.traits,
        f"{inches(ground.tall or 0)} tall": ground.tall and charts.sight.by_height,
    }
    return _said(parts) or "open"


def _sight(charts: Charts) -> list[str]:
    effects = charts.sight_effects
    solid, limited = (
        [kind for kind in effects if effects[kind] == effect] for effect in ("blocks", "limited")
    )
    solid += ["other units"] if charts.sight.units_block else []
    parts = {
        f"blocked by {_words(charts, solid)}": solid,
        f"reaches {inches(charts.sight.depth)} through {_words(charts, limited)}": limited,
        f"goes by height, and a figure is {inches(charts.sight.figures)}": charts.sight.by_height,
    }
    return ["Sight", _said(parts) or "clear"]


def _command(charts: Charts) -> list[list[str]]:
    chart = charts.command
    rows = {
        (
            "In command",
            f"within {distance(chart.radius)} of {_words(charts, chart.leaders) or 'a leader'}",
        ): chart.radius,
        ("Coherent", f"no gap over {distance(chart.coherency)} between its stands"): chart.coherency,
    }
    return [list(row) for row, has in rows.items() if has]


def _ring(charts: Charts, ring: Ring) -> str:
    return _said(
        {
            inches(ring.to): True,
            f"{number(ring.arc)}° arc": ring.arc < 360,
            _words(charts, ring.troops): ring.troops,
        }
    )


def _template(template: Template) -> str:
    width = f" by {inches(template.width)}" if template.shape != "round" and template.width else ""
    return f"{template.shape}, {inches(template.length)}{' across' if template.shape == 'round' else width}"


def _objective(objective: Objective) -> str:
    holder = "a side alone" if objective.held_by == "alone" else f"the most {objective.held_by}"
    held = f"{count(objective.points, 'point')} to {holder} within {inches(objective.radius)}"
    return f"{held}; it stays held" if objective.stays_held else held


def _victory(charts: Charts) -> list[list[str]]:
    chart, limit = charts.victory, charts.victory.breaks_at or 0
    lost = f"{percent(limit)} of its worth" if limit < 1 else f"units worth {number(limit)}"
    parts = {
        f"objectives score {chart.objectives}": charts.objectives.entries and chart.objectives != "never",
        "a destroyed unit gives its worth to the enemy": chart.kills,
        f"a score of {chart.wins_at} wins at once": chart.wins_at,
        f"an army breaks on losing {lost}": limit,
        "the highest score wins, and then the greatest share of figures left": True,
    }
    return [["Winning", _said(parts)]] if charts.game.sides else []
