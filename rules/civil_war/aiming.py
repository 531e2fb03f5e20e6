"""Who can fire at whom, with how many dice and at what score."""

import math
from fractions import Fraction
from functools import partial

from rules import odds
from rules.caching import game_cache
from rules.civil_war import defection, ground
from rules.civil_war.charts import Weapon
from rules.civil_war.deck import warned
from rules.civil_war.state import Force, Mount, Phase, War
from rules.kit.actions import holding
from rules.kit.chains import Pool, gathered
from rules.kit.rolls import Modifiers
from rules.kit.shooting import Aimed, Firepower, RangeBand, Worth
from rules.offers import Shot
from rules.table.cover import mostly_in
from rules.table.table import Table

RULE = "C-FIRE-1"


def weapons(unit: Force) -> list[Mount]:
    if unit.vehicle:
        return unit.vehicle.mounts
    if unit.type == "machine-gun":
        return [Mount(key="machine-gun", name="machine gun", weapon="machine_gun", gunners=unit.figures)]
    if unit.type == "field-section":
        return [Mount(key="field-guns", name="field guns", weapon="field_guns", gunners=unit.figures)]
    return [Mount(key="rifles", name="rifles", weapon="rifles", gunners=unit.figures)] if unit.troops else []


def chart_of(state: War, mount: Mount) -> Weapon:
    weapon: Weapon = getattr(state.charts.weapons, mount.weapon)
    return weapon


def hurried(state: War, unit: Force) -> bool:
    """Whether it is firing late, after moving."""
    return state.phase == Phase.LATE_FIRE and state.half == unit.side and unit.moved and not unit.vehicle


def dice(state: War, unit: Force, mount: Mount) -> int:
    weapon = chart_of(state, mount)
    number = math.ceil(mount.gunners * weapon.dice / weapon.per)
    if hurried(state, unit):
        number = math.ceil(round(number * state.charts.fire.late_fire_share, 6))
    return number if mount.rounds is None else min(number, mount.rounds)


def volleys_at_first(state: War, unit: Force) -> int:
    """The turns of fire that low ammunition leaves a unit."""
    chart = state.charts.cards
    turns = {"cavalry": chart.ammunition_cavalry, "field-section": chart.ammunition_artillery}
    return turns.get(unit.type, chart.ammunition_infantry)


def volleys_left(state: War, unit: Force) -> int | None:
    """None unless it is low on ammunition."""
    card = state.card_on(unit, "ammunition")
    return (
        max(volleys_at_first(state, unit) - card.volleys.get(unit.id, 0), 0) if card and unit.troops else None
    )


def weapon_reasons(state: War, unit: Force, mount: Mount) -> list[str]:
    """Why a weapon cannot fire at anything, whoever's turn it is."""
    wreck = bool(unit.vehicle and unit.vehicle.wreck and not state.options.wreck_fires)
    faults = {
        "It has no gunners left.": not mount.gunners,
        "It has no rounds left.": mount.rounds == 0,
        "A wreck cannot fire.": wreck,
        "Cavalry must dismount to fire.": unit.mounted,
        "It is in mutiny.": state.mutinous(unit),
        "Its ammunition is spent.": volleys_left(state, unit) == 0,
    }
    return holding(faults)


def target_reasons(state: War, unit: Force, target: Force) -> list[str]:
    faults = {
        "An officer cannot be shot at.": target.type == "officer",
        "A defector may not attack Reds.": defection.holds_fire(state, unit, target),
    }
    return holding(faults)


def harmless(mount: Mount, target: Force) -> bool:
    return target.type == "train" and not mount.artillery


def firepower(state: War, unit: Force, mount: Mount) -> Firepower[Force]:
    charts, weapon = state.charts, chart_of(state, mount)

    def modifiers(table: Table, target: Force) -> Modifiers:
        added, moving = Modifiers(6), (charts.train if target.type == "train" else charts.boat).moving_target
        added.add(
            "cover", charts.fire.cover, when=mostly_in(table, table.of(target.id), *charts.fire.cover_in)
        )
        added.add(
            "moving target", moving, when=mount.artillery and target.vehicle and target.vehicle.under_way
        )
        added.add("after mutiny", charts.rally.grudging, when=unit.grudging)
        return added

    return Firepower(
        unit,
        mount.key,
        mount.weapon.replace("_", " "),
        [RangeBand(weapon.range, weapon.hit)],
        dice(state, unit, mount),
        ground.sight_rules(state),
        modifiers,
        arc=360 if unit.vehicle else charts.fire.arc,
        top_score_hits=True,
        die=("shell", "shells") if mount.artillery else ("die", "dice"),
        notes=["after moving"] if hurried(state, unit) else [],
        charts=[charts.weapons, charts.fire],
        rule=RULE,
    )


def has_target(state: War, unit: Force, mount: Mount) -> bool:
    """Whether there is anything that it might fire at. An unseen unit or a close call counts."""
    power = firepower(state, unit, mount)
    return not weapon_reasons(state, unit, mount) and any(
        not (harmless(mount, target) or target_reasons(state, unit, target))
        and power.might_hit(state.table, target)
        for target in state.enemies(unit)
    )


def _worth(state: War, power: Firepower[Force], mount: Mount, target: Force, aimed: Aimed) -> Worth:
    """A vehicle's losses are the hits that its armour does not stop."""
    if harmless(mount, target):
        return Worth("bullets do nothing to the train", Fraction(), Fraction())
    text, volleys = power.odds(aimed), [power.dice]
    if mount.artillery and (card := state.card_on(power.firer, "shortage")):
        text = warned(state, card, f"up to {text}")
        volleys = [min(cap, power.dice) for cap in state.charts.cards.shortage_shells]
    hits = Fraction(sum(volleys), len(volleys)) * odds.chance(aimed.need)
    if target.type == "gunboat" and not mount.artillery:
        per = state.charts.boat.bullets_per_hit
        hits = _mean_in_groups(power.dice, aimed.need, per)
        return Worth(f"{text}, {per} hits counting as one", hits, hits)
    if target.vehicle:
        through = odds.chance(state.charts.train.saved_up_to + 1) if target.type == "train" else 1
        return Worth(text, hits, hits * through)
    dice = gathered((each, Fraction(1, len(volleys))) for each in volleys)
    removes = state.charts.fire.shell_removes if mount.artillery else state.charts.fire.bullet_removes
    scored = Pool(aimed.need).after(dice)
    return Worth(
        text, hits, sum((min(n * removes, target.figures) * p for n, p in scored.items()), Fraction())
    )


@game_cache(maxsize=256)
def _mean_in_groups(number: int, need: int, per: int) -> Fraction:
    return sum(
        (hits // per * chance for hits, chance in enumerate(odds.hit_odds([need] * number))), Fraction()
    )


def shots(state: War, unit: Force) -> list[Shot]:
    found, targets = [], [each for each in state.living if each.side != unit.side and not unit.lost]
    for mount in weapons(unit):
        power, barred = firepower(state, unit, mount), weapon_reasons(state, unit, mount)
        for target in targets:
            worth = partial(_worth, state, power, mount, target)
            found.append(power.shot(state.table, target, barred + target_reasons(state, unit, target), worth))
    return found


def kinds_of_fire(state: War, unit: Force) -> list[Firepower[Force]]:
    """One of each kind of weapon that it has."""
    return list({mount.weapon: firepower(state, unit, mount) for mount in weapons(unit)}.values())
