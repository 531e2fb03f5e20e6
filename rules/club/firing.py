"""Legal fire, its odds and its result, all from the club's charts."""

from fractions import Fraction
from functools import partial

from rules.ask import Ask
from rules.club import attacks, contact, effects, rolling, words
from rules.club.attacks import Volley
from rules.club.force_charts import Band
from rules.club.situation import Party, Situation
from rules.club.state import Body, Club, sight_rules
from rules.kit.shooting import Aimed, Firepower, RangeBand, Worth
from rules.kit.templates import Laid, lay, under
from rules.offers import Shot
from rules.table.fire_line import FireLine
from rules.table.table import Table
from rules.words import capital, inches

FIRE = "fire"


def weapons_of(state: Club, unit: Body) -> dict[str, int]:
    """Those that have a range, with the figures that have each."""
    return attacks.carriers(state, unit, melee=False)


def aiming(
    state: Club,
    unit: Body,
    key: str,
    target: Body,
    action: str,
    band: Band | None = None,
    table: Table | None = None,
) -> Situation:
    own = Party(unit, attacks.doing(melee=False, attacking=True, action=action), key, band)
    return Situation(state, own, Party(target, attacks.doing(melee=False, attacking=False)), table)


def firepower(state: Club, unit: Body, key: str, action: str = FIRE) -> Firepower[Body]:
    charts, weapon = state.charts, state.charts.weapons.entries[key]
    return Firepower(
        unit,
        key,
        charts.weapons.name_of(key),
        [RangeBand(charts.inches(band.to), 0, band.name) for band in weapon.bands],
        0,
        sight_rules(state),
        arc=weapon.arc,
        minimum_range=charts.inches(weapon.minimum_range),
        charts=[charts.weapons],
        plan=partial(_plan, state, unit, key, action),
    )


def weapons(state: Club, unit: Body) -> list[Firepower[Body]]:
    return [firepower(state, unit, key) for key in weapons_of(state, unit)]


def _plan(
    state: Club,
    unit: Body,
    key: str,
    action: str,
    table: Table,
    target: Body,
    line: FireLine | None,
    index: int,
) -> Aimed:
    weapon = state.charts.weapons.entries[key]
    band = weapon.bands[index]
    named, covered = band.name and f"{band.name} range", {target.id: 1}
    if weapon.template and line:
        covered = {target.id: 0} | _covered(state, table, unit, _laid(state, unit, key, target, line))
    found = []
    for each, figures in covered.items():
        situation = aiming(state, unit, key, state.units[each], action, band, table)
        dice = attacks.dice_of(situation, weapons_of(state, unit)[key]).scaled(Fraction(figures))
        found.append(attacks.attack(situation, dice, [named] if named else []))
    reason = found[0].hopeless if covered[target.id] else "The template would cover none of its figures."
    return Aimed(
        line, [reason] if reason else [], charts=found[0].charts, band=named, rolls=Volley(tuple(found))
    )


def _covered(state: Club, table: Table, unit: Body, laid: Laid) -> dict[str, int]:
    left = {key: each.figures for key, each in state.units.items()}
    return {
        each.unit: each.figures for each in under(table, laid, left) if each.figures and each.unit != unit.id
    }


def _laid(state: Club, unit: Body, key: str, target: Body, line: FireLine) -> Laid:
    """On, or pointing at, the target's stand that puts the most enemies and fewest friends under it."""
    template = state.charts.templates.entries[state.charts.weapons.entries[key].template]
    start, table = line.firer.front, state.table
    if (memo := (_laid, unit.id, key, target.id, line.firer.id, target.figures)) not in table.memo:

        def gain(laid: Laid) -> tuple[bool, int]:
            covered = _covered(state, table, unit, laid)
            signs = {each: -2 if state.units[each].side == unit.side else 1 for each in covered}
            return target.id in covered, sum(signs[each] * figures for each, figures in covered.items())

        points = [stand.at.point for stand in table.of(target.id)]
        tries = (lay(template, point if template.shape == "round" else start, point) for point in points)
        table.memo[memo] = max(tries, key=gain)
    found: Laid = table.memo[memo]
    return found


def _volley(aimed: Aimed) -> Volley:
    assert isinstance(aimed.rolls, Volley)
    return aimed.rolls


def _worth(aimed: Aimed) -> Worth:
    return _volley(aimed).attacks[0].worth()._replace(odds=_volley(aimed).odds)


def mean_losses(state: Club, unit: Body, key: str, band: Band, target: Body) -> float:
    """If the target were in that band, with both in the ground that they are in now."""
    situation = aiming(state, unit, key, target, FIRE, band)
    if not situation.holds(state.charts.weapons.entries[key]):
        return 0.0
    return float(
        attacks.attack(situation, attacks.dice_of(situation, weapons_of(state, unit)[key])).worth().losses
    )


def _barred(state: Club, unit: Body, key: str, target: Body, action: str) -> list[str]:
    """Why it could not fire, whoever's turn it is and however far the target."""
    charts, situation = state.charts, aiming(state, unit, key, target, action)
    if not weapons_of(state, unit)[key]:
        return ["Nobody is left to fire it."]
    entry, reasons = charts.all_actions[action], situation.reasons(charts.weapons.entries[key])
    for who, allows in ((unit, entry.when), (target, entry.against)):
        if charts.melee.locks and words.ENGAGED not in allows and contact.foes(state, who):
            reasons.append(f"In melee: {who.name}.")
    return reasons


def shot(state: Club, unit: Body, power: Firepower[Body], target: Body, action: str = FIRE) -> Shot:
    return power.shot(state.table, target, _barred(state, unit, power.key, target, action), _worth)


def shots(state: Club, unit_id: str, action: str = FIRE) -> list[Shot]:
    unit = state.units.get(unit_id)
    if unit is None or not unit.figures:
        return []
    targets = [target for target in state.living if target.side != unit.side]
    powers = [firepower(state, unit, key, action) for key in weapons_of(state, unit)]
    return [shot(state, unit, power, target, action) for power in powers for target in targets]


def might_hit(state: Club, unit: Body, key: str, target: Body, action: str) -> bool:
    """An unseen unit or a close call counts."""
    if _barred(state, unit, key, target, action):
        return False
    power = firepower(state, unit, key, action)
    return not (state.table.of(unit.id) and state.table.of(target.id)) or power.might_hit(state.table, target)


def fire(
    state: Club, ask: Ask, unit: Body, key: str, target: Body, action: str = FIRE, *, allowed: bool = False
) -> bool:
    """Whether it fired. `allowed` is the umpire's leave for a shot that the rules forbid."""
    aimed = firepower(state, unit, key, action).settle(ask, state.table, target, allowed=allowed)
    if not (aimed and aimed.line):
        return False
    drawn, where = aimed.marks, f" at {inches(aimed.line.distance, 1)}"
    if state.charts.weapons.entries[key].template:
        drawn.append(_laid(state, unit, key, target, aimed.line).mark())
    blows = [
        rolling.strike(ask, attack, where=where, brief=capital(aimed.band), drawn=drawn)
        for attack in _volley(aimed).attacks
    ]
    unit.fired = True
    for blow in blows:
        effects.after_attack(state, ask, blow.attack.situation.turned(), effects.deal(state, ask, blow))
    return True
