"""One unit's fire worked out from the table: its factor, modifiers and odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rules import marks
from rules.boxer.charts import Charts, Effect
from rules.boxer.formations import front_rank, stands_on
from rules.boxer.ground import cover
from rules.boxer.positions import aspect
from rules.boxer.sighting import TraySight, faces, sightings, straight_at
from rules.boxer.state import Aspect, Game, Troops
from rules.kit.actions import holding
from rules.kit.close_calls import Decision
from rules.kit.formations import front_of
from rules.kit.rolls import Modifiers
from rules.marks import Mark
from rules.table.fire_line import far_apart
from rules.table.pieces import Point, Stand, spot
from rules.words import count, inches, number


@dataclass(frozen=True)
class Volley:
    firer: Troops
    sightings: list[TraySight] = field(default_factory=list)  # of the trays that fire
    base: float = 0.0
    multipliers: dict[str, float] = field(default_factory=dict)
    modifiers: Modifiers = field(default_factory=lambda: Modifiers(10))  # without the factor's own bonus
    aspect: Aspect = "front"
    blocked: str = ""  # why no tray can fire
    joined: float = 0.0  # the factors of others who pool their fire with it

    @property
    def factor(self) -> float:
        return round(math.prod(self.multipliers.values(), start=self.base) + self.joined, 9)

    @property
    def nearest(self) -> TraySight:
        return min(self.sightings, key=lambda seen: seen.distance)

    @property
    def marks(self) -> list[Mark]:
        # From the tray's middle if it is in contact, so that there is a line to see.
        starts = [seen.tray.front if seen.distance > 0.5 else seen.tray.at.point for seen in self.sightings]
        return [
            marks.line("fire", [start, seen.point])
            for start, seen in zip(starts, self.sightings, strict=True)
        ]

    @property
    def working(self) -> str:
        """Such as "4 trays give 12, Disordered ×0.5"."""
        trays = "the gun" if self.firer.gun else count(len(self.sightings), "tray")
        steps = [f"{name} ×{number(value)}" for name, value in self.multipliers.items()]
        steps += [f"others +{number(self.joined)}"] if self.joined else []
        verb = "gives" if len(self.sightings) == 1 else "give"
        return ", ".join([f"{trays} {verb} {number(self.base)}", *steps])

    def obstacle(self, charts: Charts) -> str:
        """Why there is no shot, if there is none."""
        if self.blocked or column_bonus(charts, self.factor) is not None:
            return self.blocked
        return f"A fire factor of {number(self.factor)} is too weak for a shot."

    def added(self, charts: Charts) -> Modifiers:
        """Everything that is added to the die."""
        bonus = column_bonus(charts, self.factor)
        named = {f"factor {number(self.factor)}": charts.fire_table.columns[0][1] if bonus is None else bonus}
        used = [charts.weapons, charts.fire_multipliers, charts.fire_table, charts.fire_effects]
        return Modifiers(
            10, named | self.modifiers.named, used + self.modifiers.charts, self.modifiers.rulings
        )

    def verdict(self, charts: Charts) -> Decision:
        if self.obstacle(charts):
            return Decision(None, "no shot")
        return Decision((added := self.added(charts)).total, added.roll)


def column_bonus(charts: Charts, factor: float) -> int | None:
    return next((bonus for least, bonus in reversed(charts.fire_table.columns) if factor >= least), None)


def effect_of(charts: Charts, score: int) -> Effect | None:
    """None is Desultory."""
    return next(
        (effect for effect, least in reversed(charts.fire_table.scores.items()) if score >= least), None
    )


def effect_name(effect: Effect | None) -> str:
    return (effect or "desultory").title()


def stands_lost(state: Game, target: Troops, effect: Effect | None) -> int:
    """A gun takes markers instead. For comparing shots, it counts as the troops that the same fire would hit."""
    return min(state.charts.fire_effects.of(effect).stands, target.stands) if effect else 0


def losses_by_score(state: Game, target: Troops, added: int) -> list[int]:
    """The stands that a shot takes for each score of the die."""
    return [stands_lost(state, target, effect_of(state.charts, die + added)) for die in range(1, 11)]


def at_unit(state: Game, firer: Troops, target: Troops, *, regardless: bool = False) -> Volley:
    """`regardless` is for a shot that the umpire allows though no tray has range, arc and sight."""
    volley = _opening(state, firer, state.trays(target), regardless)
    if volley.blocked:
        return volley
    side = aspect(state, target, [seen.tray for seen in volley.sightings])
    if side == "flank":
        volley.multipliers["enfilade"] = state.charts.fire_multipliers.flank
    if side == "rear":
        volley.multipliers["rear"] = state.charts.fire_multipliers.rear
        volley.modifiers.add("rear", state.charts.fire_modifiers.rear, ruling=5)
    weigh_target(state, volley, target)
    return replace(volley, aspect=side)


def at_point(state: Game, firer: Troops, point: Point, *, regardless: bool = False) -> Volley:
    """Area fire, as far as it can be worked out without knowing who is there."""
    volley = _opening(state, firer, [spot(point)], regardless)
    volley.multipliers["area fire"] = state.charts.fire_multipliers.area
    volley.modifiers.add("area fire", state.charts.fire_modifiers.area)
    return volley


def weigh_target(state: Game, volley: Volley, target: Troops) -> None:
    """Add the modifiers for what the target is and where it stands."""
    charts, add = state.charts, volley.modifiers.add
    dense = {"limbered": target.limbered, "mounted": target.mounted, "Column": target.formation == "column"}
    if kind := next((name for name, holds in dense.items() if holds), None):
        add(f"{kind} target", charts.fire_modifiers.dense_target)
    else:
        mass = target.boxers and state.options.mass_bonus
        add("Mass target", charts.fire_modifiers.dense_target, when=mass, ruling=7)
    shelter = cover(state, state.trays(target), front_of([seen.tray for seen in volley.sightings]))
    worth = charts.fire_modifiers.cover[shelter] if shelter else 0
    if target.prone and state.options.prone_cover and charts.house_modifiers.prone_target < worth:
        add("prone target", charts.house_modifiers.prone_target, charts.house_modifiers, ruling=8)
    else:
        add(f"{shelter} cover", worth, charts.terrain)


def _opening(state: Game, firer: Troops, targets: Sequence[Stand], regardless: bool) -> Volley:
    """The trays that bear, their factor, and what the firer's own state does to it."""
    weapon, trays = state.weapon(firer), front_rank(state, firer)
    in_reach = not far_apart(trays, targets, weapon.reach - state.table.taped)
    firing = sightings(state, trays, targets, weapon.reach) if in_reach else []
    if not firing and not regardless:
        if not in_reach or straight_at(state, trays, targets).distance > weapon.reach:
            return Volley(firer, blocked=f"Out of range: the limit is {inches(weapon.reach)}.")
        if not faces(state, trays, targets):
            return Volley(firer, blocked=f"Outside the arc of {state.charts.weapons.arc:g}° to each side.")
        return Volley(firer, blocked=f"No line of sight within {inches(weapon.reach)}.")
    firing = firing or [straight_at(state, [tray], targets) for tray in trays]
    stands = stands_on(state, firer) if weapon.per == "stand" and not firer.gun else {}
    base = sum(
        stands.get(seen.tray.id, 1)
        * next((factor for limit, factor in weapon.bands if seen.distance <= limit), weapon.bands[-1][1])
        for seen in firing
    )
    charts, modifiers = state.charts, Modifiers(10, charts=[state.charts.fire_modifiers])
    hindrances = {
        "Disordered": (firer.disorder, charts.fire_multipliers.disordered),
        "Pinned": (firer.pinned, charts.fire_multipliers.pinned),
        "Prone": (firer.prone, charts.fire_multipliers.prone),
        "Damaged": (firer.damaged, state.options.damaged_factor),
    }
    multipliers = {name: value for name, (holds, value) in hindrances.items() if holds}
    modifiers.rulings += holding({2: firer.damaged, 5: len(multipliers) > 1 or firer.disorder > 1})
    modifiers.add("roster", firer.fire, charts.roster)
    tired = state.options.exhausted_fire and state.condition(firer) == "Exhausted"
    modifiers.add(
        "Exhausted", charts.house_modifiers.exhausted_firer, charts.house_modifiers, when=tired, ruling=6
    )
    return Volley(firer, firing, base, multipliers, modifiers)
