"""Who is in each melee, and what each side adds to its die."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules import odds
from rules.boxer.charts import Charts, MeleeRow
from rules.boxer.command import attached_guns, attached_leaders, host
from rules.boxer.formations import fighting_trays, stands_on
from rules.boxer.ground import defences, height
from rules.boxer.positions import aspect, left_to_right
from rules.boxer.shots import out_of_ammo
from rules.boxer.state import Charge, Game, Troops
from rules.kit.rolls import Modifiers, row_for
from rules.kit.units import near

TIE = "Desperate Struggle"


@dataclass(frozen=True)
class Melee:
    charges: list[Charge]
    attackers: list[Troops]
    defenders: list[Troops]

    def charge_of(self, attacker: Troops) -> Charge:
        return next((charge for charge in self.charges if charge.charger == attacker.id), self.charges[0])


def melee_of(state: Game, charges: Sequence[Charge]) -> Melee:
    def with_guns(units: list[Troops]) -> list[Troops]:
        everyone = [*units, *(gun for unit in units for gun in attached_guns(state, unit))]
        return list({unit.id: unit for unit in everyone}.values())

    targets = [state.troops[charge.target] for charge in charges]
    chargers = [state.troops[charge.charger] for charge in charges]
    return Melee(
        list(charges), with_guns(chargers), with_guns([_body(state, unit) for unit in targets] + targets)
    )


def pending(state: Game) -> list[list[Charge]]:
    """The charges of each melee still to be fought, from the attacker's left."""
    order = [
        unit.id
        for unit in left_to_right(state, state.active, [state.troops[c.charger] for c in state.charges])
    ]
    groups: dict[str, list[Charge]] = {}
    for charge in sorted(state.charges, key=lambda charge: order.index(charge.charger)):
        groups.setdefault(_body(state, state.troops[charge.target]).id, []).append(charge)
    return list(groups.values())


def _body(state: Game, unit: Troops) -> Troops:
    return (host(state, unit) if unit.gun else None) or unit


def fighting_stands(state: Game, melee: Melee, unit: Troops) -> int:
    stands = unit.stands
    if unit.formation == "square":
        stands = math.ceil(stands / 2)
    elif unit.formation == "dismounted" and (on := stands_on(state, unit)):
        stands = sum(on[tray.id] for tray in fighting_trays(state, unit))
    return max(stands - sum(charge.stragglers for charge in melee.charges if charge.charger == unit.id), 1)


def largest(state: Game, melee: Melee, units: Sequence[Troops]) -> list[Troops]:
    """Those that could lead a side: its largest units, and guns only if there is nothing else."""
    units = [unit for unit in units if not unit.gun] or units
    most = max(fighting_stands(state, melee, unit) for unit in units)
    return [unit for unit in units if fighting_stands(state, melee, unit) == most]


def outnumbered(charts: Charts, ours: int, theirs: int) -> int:
    steps = charts.melee_modifiers.outnumbered
    return next((modifier for ratio, modifier in reversed(steps) if theirs >= ratio * ours - 1e-9), 0)


def both_sides(
    state: Game, melee: Melee, attacker: Troops, defender: Troops, *, first_round: bool = True
) -> tuple[Modifiers, Modifiers]:
    """The modifiers of the two leading units. A table that leans favours the attacker."""
    chart, charge = state.charts.melee_modifiers, melee.charge_of(attacker)
    ours, theirs = (
        sum(fighting_stands(state, melee, u) for u in side) for side in (melee.attackers, melee.defenders)
    )
    on_defender = [each for each in melee.charges if each.target == defender.id]
    countered = any(each.countered for each in on_defender)

    attack = _shared(state, attacker, charging=first_round)
    attack.add("supported", chart.supported, when=_supported(state, melee, attacker), ruling=14)
    attack.add("pursuit", chart.pursuit, when=charge.pursuit)
    attack.add("outnumbered", outnumbered(state.charts, ours, theirs))

    defence = _shared(state, defender, charging=first_round and countered)
    trays = state.trays(defender)
    if trays and not countered:
        ground, uphill = defences(state, trays, charge.origin), state.charts.house_modifiers.uphill
        if height(state, trays) > charge.height and (ground is None or ground.melee < uphill):
            defence.add("uphill", uphill, state.charts.house_modifiers)
        elif ground:
            defence.add(ground.name.lower(), ground.melee, state.charts.terrain)
    aspects = (
        {each.aspect for each in on_defender or melee.charges} if defender.formation != "square" else set()
    )
    defence.add("hit in the rear", chart.rear, when="rear" in aspects)
    defence.add("hit in the flank", chart.flank, when="flank" in aspects and "rear" not in aspects)
    defence.add(
        "outnumbered",
        outnumbered(state.charts, theirs, ours),
        ruling=13 if defender.formation == "square" else 0,
    )
    return attack, defence


def _shared(state: Game, unit: Troops, *, charging: bool) -> Modifiers:
    chart, found, condition = state.charts.melee_modifiers, Modifiers(10), state.condition(unit)
    add = found.add
    found.charts += [chart, state.charts.melee]
    for leader in attached_leaders(state, unit)[:1]:
        add(f"{leader.name} attached", state.charts.leaders.quality[leader.quality])
    add("Energetic", chart.energetic, state.charts.effectiveness, when=condition == "Energetic")
    add("Exhausted", chart.exhausted, state.charts.effectiveness, when=condition == "Exhausted")
    if unit.type == "tigermen":
        add("charging Tigermen", chart.tigermen, when=charging)
    else:
        add("charging Boxers", chart.boxers, when=charging and unit.boxers)
    add("mounted", chart.mounted, when=unit.mounted)
    add("Disordered", chart.disordered * unit.disorder)
    add("Pinned", chart.pinned, when=unit.pinned)
    add("out of ammo", chart.out_of_ammo, when=out_of_ammo(state, unit))
    add("stands just lost", chart.stand_lost * min(unit.recent_losses, chart.most_stands_lost), ruling=15)
    add("Open Order", chart.open_order, when=unit.loose and not unit.boxers)
    add("roster", unit.melee, state.charts.roster)
    return found


def _supported(state: Game, melee: Melee, unit: Troops) -> bool:
    return unit.formation == "supported" or any(
        not friend.gun
        and friend not in melee.attackers
        and not state.engaged(friend)
        and near(state.table, state.trays(unit), trays := state.trays(friend), state.charts.measures.support)
        and aspect(state, unit, trays) == "rear"
        for friend in state.seen(unit.side)
    )


def result_of(charts: Charts, difference: int) -> MeleeRow | None:
    """None is a tie."""
    rows = charts.melee.attacker_wins if difference > 0 else charts.melee.defender_wins
    return row_for(rows, abs(difference)) if difference else None


def result_odds(charts: Charts, edge: int) -> dict[str, Fraction]:
    """The chance of each result of one round, the attacker's best first."""

    def name(attack: int, defence: int) -> str:
        row = result_of(charts, attack - defence + edge)
        return row.name if row else TIE

    found = odds.outcomes(name, 10, 10)
    names = [*(row.name for row in reversed(charts.melee.attacker_wins)), TIE]
    return {
        key: found[key] for key in [*names, *(row.name for row in charts.melee.defender_wins)] if key in found
    }
