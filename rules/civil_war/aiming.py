"""Who can fire at whom, with how many dice and at what score."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from rules import marks, odds
from rules.ask import is_close
from rules.charts import Chart, house_titles
from rules.civil_war import defection, ground
from rules.civil_war.charts import Weapon
from rules.civil_war.deck import warned
from rules.civil_war.state import Force, Mount, Phase, War
from rules.marks import Mark
from rules.offers import UNSEEN, Limit, Shot
from rules.table.fire_line import FireLine, far_apart, field_of_fire, line_of_fire, mostly_in
from rules.table.ranges import nearest
from rules.table.table import Table
from rules.words import count, inches

RULE = "C-FIRE-1"


@dataclass(frozen=True)
class Aim:
    line: FireLine | None  # None where either unit is unseen
    need: int
    modifiers: list[str]

    @property
    def verdict(self) -> int | None:
        """The score to hit, or None for no shot."""
        return None if self.line and self.line.fault else self.need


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


def arc_of(state: War, unit: Force) -> float:
    return 360 if unit.vehicle else state.charts.fire.arc


def hurried(state: War, unit: Force) -> bool:
    """Whether it is firing late, after moving."""
    return state.phase == Phase.LATE_FIRE and state.half == unit.side and unit.moved and not unit.vehicle


def dice(state: War, unit: Force, mount: Mount) -> int:
    weapon = chart_of(state, mount)
    number = math.ceil(mount.gunners * weapon.dice / weapon.per)
    if hurried(state, unit):
        number = math.ceil(round(number * state.charts.fire.late_fire_share, 6))
    return number if mount.rounds is None else min(number, mount.rounds)


def stock(state: War, unit: Force) -> int:
    """The turns of fire that low ammunition leaves a unit."""
    chart = state.charts.cards
    stocks = {"cavalry": chart.ammunition_cavalry, "field-section": chart.ammunition_artillery}
    return stocks.get(unit.type, chart.ammunition_infantry)


def volleys_left(state: War, unit: Force) -> int | None:
    """None unless it is low on ammunition."""
    card = state.card_on(unit, "ammunition")
    return max(stock(state, unit) - card.volleys.get(unit.id, 0), 0) if card and unit.troops else None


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
    return [reason for reason, holds in faults.items() if holds]


def target_reasons(state: War, unit: Force, target: Force) -> list[str]:
    faults = {
        "An officer cannot be shot at.": target.type == "officer",
        "A defector may not attack Reds.": defection.holds_fire(state, unit, target),
    }
    return [reason for reason, holds in faults.items() if holds]


def harmless(mount: Mount, target: Force) -> bool:
    return target.type == "train" and not mount.artillery


def aim(state: War, table: Table, unit: Force, mount: Mount, target: Force) -> Aim:
    charts, weapon = state.charts, chart_of(state, mount)
    own, theirs = table.of(unit.id), table.of(target.id)
    line = None
    if own and theirs:
        line = line_of_fire(table, own, theirs, weapon.range, arc_of(state, unit), ground.sight_rules(state))
    modifiers = {}
    if not (line and line.fault) and mostly_in(table, theirs, *charts.fire.cover_in):
        modifiers["cover"] = charts.fire.cover
    if mount.artillery and target.vehicle and target.vehicle.under_way:
        modifiers["moving target"] = (charts.train if target.type == "train" else charts.boat).moving_target
    if unit.grudging:
        modifiers["after mutiny"] = charts.rally.grudging
    need = min(max(weapon.hit - sum(modifiers.values()), 1), 6)  # a natural 6 always hits
    return Aim(line, need, [f"{name} {value:+}" for name, value in modifiers.items() if value])


def has_target(state: War, unit: Force, mount: Mount) -> bool:
    """Whether there is anything that it might fire at. An unseen unit or a close call counts."""
    table, reach = state.table.leaning(1), chart_of(state, mount).range
    return not weapon_reasons(state, unit, mount) and any(
        not far_apart(table.of(unit.id), table.of(target.id), reach)
        and not (harmless(mount, target) or target_reasons(state, unit, target))
        and aim(state, table, unit, mount, target).verdict
        for target in state.enemies(unit)
    )


def charts_behind(state: War) -> list[Chart]:
    return [state.charts.weapons, state.charts.fire]


def odds_text(state: War, unit: Force, mount: Mount, number: int, aimed: Aim) -> str:
    notes = aimed.modifiers + ["after moving"] * hurried(state, unit)
    what = count(number, "shell") if mount.artillery else count(number, "die", "dice")
    return f"{what} at {aimed.need}+" + (f" ({', '.join(notes)})" if notes else "")


def _prospect(state: War, unit: Force, mount: Mount, target: Force, aimed: Aim) -> tuple[str, Fraction]:
    """The odds in words, and the mean number of hits that count."""
    if harmless(mount, target):
        return "bullets do nothing to the train", Fraction()
    number = dice(state, unit, mount)
    text = odds_text(state, unit, mount, number, aimed)
    if mount.artillery and (card := state.card_on(unit, "shortage")):
        caps = state.charts.cards.shortage_shells
        shells = Fraction(sum(min(cap, number) for cap in caps), len(caps))
        return warned(state, card, f"up to {text}"), shells * odds.chance(aimed.need)
    if target.type == "gunboat" and not mount.artillery:
        per = state.charts.boat.bullets_per_hit
        return f"{text}, {per} hits counting as one", _mean_in_lots(number, aimed.need, per)
    return text, number * odds.chance(aimed.need)


@lru_cache(maxsize=256)
def _mean_in_lots(number: int, need: int, per: int) -> Fraction:
    return sum(
        (hits // per * chance for hits, chance in enumerate(odds.hit_odds([need] * number))), Fraction()
    )


def shot(state: War, unit: Force, mount: Mount, target: Force) -> Shot:
    barred = weapon_reasons(state, unit, mount) + target_reasons(state, unit, target)
    own, theirs, reach = state.table.of(unit.id), state.table.of(target.id), chart_of(state, mount).range
    if not (own and theirs):
        unseen = [UNSEEN.format(each.name) for each in (unit, target) if not state.table.of(each.id)]
        return Shot(firer=unit.id, target=target.id, weapon=mount.key, legal=None, reasons=unseen + barred)
    if barred:  # sight is the costly part, and would change nothing
        line = FireLine("range", *nearest(state.table, own, theirs))
        reasons = barred + line.reasons(reach) * (line.distance > reach)
        return Shot(
            firer=unit.id,
            target=target.id,
            weapon=mount.key,
            legal=False,
            reasons=reasons,
            distance=line.distance,
            error=line.error,
        )
    aimed = aim(state, state.table, unit, mount, target)
    assert aimed.line
    reasons = aimed.line.reasons(reach)
    close = not aimed.line.hopeless and is_close(
        state.table, lambda table: aim(state, table, unit, mount, target).verdict
    )
    text, mean = _prospect(state, unit, mount, target, aimed) if close or not reasons else ("", Fraction())
    return Shot(
        firer=unit.id,
        target=target.id,
        weapon=mount.key,
        legal=not reasons,
        reasons=reasons,
        close_call=close,
        expected_hits=0 if reasons else float(mean),
        distance=aimed.line.distance,
        error=aimed.line.error,
        odds=text,
        house=house_titles(charts_behind(state)),
    )


def shots(state: War, unit: Force) -> list[Shot]:
    targets = [each for each in state.living if each.side != unit.side and not unit.lost]
    return [shot(state, unit, mount, target) for mount in weapons(unit) for target in targets]


def ranges(state: War, unit: Force) -> list[Limit]:
    reaches = {mount.weapon.replace("_", " "): chart_of(state, mount).range for mount in weapons(unit)}
    return [Limit(name=name, inches=reach, rule="C-UNIT") for name, reach in reaches.items()]


def fields(state: War, unit: Force) -> list[Mark]:
    """The ground that each of its weapons covers."""
    stands, arc = state.table.of(unit.id), arc_of(state, unit)
    return [
        marks.area(
            "range",
            field_of_fire(state.table, stands, limit.inches, arc),
            f"{limit.name} {inches(limit.inches)}",
        )
        for limit in (ranges(state, unit) if stands and not unit.mounted else [])
    ]
