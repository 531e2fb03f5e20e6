"""Who may fire at whom, and with what dice (R-FIRE). Odds and results both come from a `Volley`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import shapely

from rules import odds
from rules.kit.close_calls import Decision
from rules.kit.shooting import dice_at
from rules.offers import UNSEEN
from rules.retreat.distances import line_of_sight, measured, sight_rules, touching
from rules.retreat.state import Gun, Man, Retreat, Troops
from rules.table.accuracy import range_error
from rules.table.obstacles import SightRules
from rules.table.pieces import Point, Stand, middle
from rules.table.ranges import in_arc, nearest, part_in_arc, tape
from rules.words import count, inches, names

WEAPONS = {"musket": "muskets", "pistol": "pistol", "ball": "ball", "canister": "canister"}


@dataclass(frozen=True)
class Victim:
    """A man or his horse."""

    unit: Troops
    man: Man
    horse: bool = False


@dataclass
class Volley:
    firer: Troops
    target: Troops
    weapon: str
    sight: SightRules
    reasons: list[str] = field(default_factory=list)
    impossible: bool = False  # there is nothing to fire, or nobody to hit
    unseen: bool = False
    distance: float | None = None
    error: float = 0.0
    line: tuple[Point, Point] | None = None
    needs: list[int] = field(default_factory=list)  # for each of `men` or of `victims`
    men: list[Man] = field(default_factory=list)  # who fire small arms
    victims: list[Victim] = field(default_factory=list)  # under canister, of any unit
    ball_hits: list[int] = field(default_factory=list)  # for each score of the die
    balls: int = 0
    double: bool = False

    def bar(self, reason: str, *, impossible: bool = False) -> None:
        if reason not in self.reasons:
            self.reasons.append(reason)
        self.impossible |= impossible

    @property
    def own_needs(self) -> list[int]:
        """The dice against the target itself."""
        if not self.victims:
            return self.needs
        return [need for need, hit in zip(self.needs, self.victims, strict=True) if hit.unit is self.target]

    @property
    def expected(self) -> Fraction:
        if self.reasons:
            return Fraction()
        return odds.expected_hits(self.own_needs) + Fraction(self.balls * sum(self.ball_hits), 6)

    @property
    def dice(self) -> str:
        if self.balls:
            least, most = (self.balls * pick(self.ball_hits) for pick in (min, max))
            return f"{count(self.balls, 'die', 'dice')} for {least} to {most} hits"
        return dice_at(self.needs)

    @property
    def verdict(self) -> Decision:
        """All that the measuring error could change."""
        dice = self.balls, tuple(sorted(self.needs))
        return Decision(None, "no shot") if self.reasons else Decision(dice, f"fire with {self.dice}")


def weapons(unit: Troops) -> list[str]:
    arms: list[str] = list(dict.fromkeys(man.arm for man in unit.living if man.arm))
    return ["musket", "ball", "canister"] if unit.gun else arms


def figures(unit: Troops, men: Sequence[Man]) -> list[Victim]:
    """Rider, then horse."""
    return [Victim(unit, man, horse) for man in men for horse in (False, True) if man.mounted or not horse]


def longest_range(state: Retreat, unit: Troops, weapon: str) -> float:
    arms = state.charts.small_arms
    if unit.gun and weapon in ("ball", "canister"):
        calibre = state.calibre(unit.gun)
        return calibre.ball_range if weapon == "ball" else calibre.canister_range
    return arms.pistol.range if weapon == "pistol" else max(arms.musket_long.range, arms.musket_close.range)


def gun_arc(state: Retreat) -> float:
    """Degrees to each side."""
    return state.charts.artillery.arc / (1 if state.options.arc_per_side else 2)


def unready(state: Retreat, unit: Troops, weapon: str) -> str | None:
    """Why there is nothing to fire, wherever the target may be."""
    if unit.gun is None or weapon not in ("ball", "canister"):
        armed = any(man.can_fire and man.arm == weapon for man in unit.men)
        return None if armed else "No rounds left." if unit.active else "The gun has no crew."
    if unit.gun.load is None:
        return "The gun is not loaded."
    if unit.gun.loading:
        return "The gun is still being loaded."
    return None if unit.gun.load == weapon else f"The gun is loaded with {unit.gun.load}."


def short_handed(state: Retreat, unit: Troops) -> str | None:
    crew, needed = len(unit.living), state.charts.artillery.crew
    return f"It takes {needed} men to serve a gun, and it has {crew}." if crew < needed else None


def sight_for(state: Retreat, firer: Troops, weapon: str) -> SightRules:
    through = state.options.fire_through_friends and weapon in ("musket", "pistol")
    return sight_rules(state, firer.side if through else None)


def aim(
    state: Retreat,
    firer: Troops,
    target: Troops,
    weapon: str,
    sight: SightRules | None = None,
    *,
    regardless: bool = False,
) -> Volley:
    """A volley, legal or not. `regardless` finds dice for one that the umpire allows out of range or sight."""
    volley = Volley(firer, target, weapon, sight or sight_for(state, firer, weapon))
    gun = firer.gun if weapon in ("ball", "canister") else None
    volley.double = bool(gun and gun.double)
    stands = [stand for stand in state.stands(firer) if gun is None or stand.id == gun.stand]
    for unit, seen in ((firer, stands), (target, state.stands(target))):
        if not seen:
            partly = unit is firer and state.stands(firer)
            volley.bar("The gun has not been seen." if partly else UNSEEN.format(unit.name), impossible=True)
            volley.unseen = True
    if volley.unseen:
        return volley
    distance, a, b = nearest(state.table, stands, state.stands(target))
    volley.distance, volley.error = round(distance, 2), range_error(a, b)
    if reason := unready(state, firer, weapon):
        volley.bar(reason, impossible=True)
    if gun and (reason := short_handed(state, firer)):
        volley.bar(reason, impossible=not firer.active)
    if not target.active:
        volley.bar("Nobody is with that gun.", impossible=True)
    if volley.distance > longest_range(state, firer, weapon):
        volley.bar(_too_far(state, volley), impossible=weapon == "canister")
    if locked := [unit for unit in (firer, target) if touching(state, unit)]:
        volley.bar(f"In melee: {names(locked)}.")
    # Sight is costly, and a shot that is already barred has no need of it.
    if volley.impossible or (volley.reasons and not regardless):
        return volley
    if gun is None:
        _small_arms(state, volley, regardless)
    elif weapon == "ball":
        _ball(state, volley, gun)
    else:
        _canister(state, volley, gun)
    volley.line = volley.line or tape(a, b)
    return volley


def _too_far(state: Retreat, volley: Volley) -> str:
    under = "under " if volley.weapon == "musket" and not state.options.musket_12_inclusive else ""
    limit = longest_range(state, volley.firer, volley.weapon)
    return f"Out of range: {inches(volley.distance or 0)}, and the limit is {under}{inches(limit)}."


def _score(state: Retreat, weapon: str, distance: float) -> int | None:
    arms = state.charts.small_arms
    close = arms.pistol if weapon == "pistol" else arms.musket_close
    if distance <= close.range:
        return close.needs
    long = arms.musket_long
    reaches = distance < long.range or (distance == long.range and state.options.musket_12_inclusive)
    return long.needs if weapon == "musket" and reaches else None


def _sighted(
    state: Retreat, volley: Volley, stand: Stand, arc: float
) -> tuple[float, float, tuple[Point, Point]] | str:
    """The range, its error and the line to the target's nearest visible stand in range, or why there is none."""
    ranges = [(measured(state.table, stand, each), each) for each in state.stands(volley.target)]
    reason, limit = "", longest_range(state, volley.firer, volley.weapon)
    for distance, each in sorted(ranges, key=lambda pair: pair[0]):
        if distance > limit or (volley.weapon != "ball" and _score(state, volley.weapon, distance) is None):
            break
        part = part_in_arc(state.table, stand, each, arc) if arc < 180 else None
        if part is not None and part.is_empty:
            reason = reason or f"Outside the arc of {2 * arc:g}° to its front."
            continue
        line = line_of_sight(state, stand, each, volley.sight, part)
        if not isinstance(line, str):
            return distance, range_error(stand, each), line
        reason = line
    return reason


def _small_arms(state: Retreat, volley: Volley, regardless: bool) -> None:
    options, arms, firer = state.options, state.charts.small_arms, volley.firer
    arc = options.musket_arc / 2 if volley.weapon == "musket" else 180
    men = [man for man in _in_firing_ranks(state, volley) if man.can_fire and man.arm == volley.weapon]
    stands = [stand for stand in state.stands(firer) if any(man.stand == stand.id for man in men)]
    found = {stand.id: _sighted(state, volley, stand, arc) for stand in stands}
    clear = {key: sighted for key, sighted in found.items() if not isinstance(sighted, str)}
    ranges = {key: sighted[0] for key, sighted in clear.items()}
    if clear:
        volley.distance, volley.error, volley.line = min(clear.values())
    else:
        reasons = [reason for reason in found.values() if isinstance(reason, str) and reason]
        reaches = _score(state, volley.weapon, volley.distance or 0) is not None
        nobody = "None of the men in range is able to fire."
        volley.bar(reasons[0] if reasons else nobody if reaches else _too_far(state, volley))
        if regardless:
            ranges = {
                s.id: round(nearest(state.table, [s], state.stands(volley.target))[0], 2) for s in stands
            }
    worst = arms.pistol if volley.weapon == "pistol" else arms.musket_long
    volley.men = [man for man in men if man.stand in ranges]
    volley.needs = [
        (_score(state, volley.weapon, ranges[man.stand]) or worst.needs) - arms.wounded * man.wounded
        for man in volley.men
    ]


def _in_firing_ranks(state: Retreat, volley: Volley) -> list[Man]:
    men, most = volley.firer.living, state.options.firing_ranks
    if most is None:
        return men
    centre = middle(state.stands(volley.firer))
    target = shapely.geometrycollections([stand.footprint for stand in state.stands(volley.target)])
    places = [(centre.relative(point)[1], point, man) for man in men if (point := state.point(man))]
    ranks: list[list[tuple[float, Man]]] = []
    depth = math.inf
    same_rank = min(stand.size[1] / stand.ranks for stand in state.stands(volley.firer)) / 2
    for ahead, point, man in sorted(places, key=lambda place: -place[0]):
        if depth - ahead > same_rank:
            ranks.append([])
            depth = ahead
        ranks[-1].append((round(target.distance(shapely.Point(point)), 2), man))
    ranks.sort(key=lambda rank: min(distance for distance, _ in rank))
    return sorted((man for rank in ranks[:most] for _, man in rank), key=lambda man: man.number)


def gun_modifier(state: Retreat, unit: Troops) -> int:
    healthy = sum(not man.wounded for man in unit.living)
    return state.charts.small_arms.wounded if healthy < state.charts.artillery.crew else 0


def ball_hits(hits: Sequence[int], modifier: int) -> list[int]:
    """The hits for each score of the die. A score modified to 0 misses."""
    return [hits[min(score + modifier, 6) - 1] if score + modifier > 0 else 0 for score in range(1, 7)]


def _ball(state: Retreat, volley: Volley, gun: Gun) -> None:
    sighted = _sighted(state, volley, state.table.stands[gun.stand], gun_arc(state))
    if isinstance(sighted, str):
        volley.bar(sighted or _too_far(state, volley))
    else:
        volley.distance, volley.error, volley.line = sighted
    volley.balls = 1 + gun.double
    volley.ball_hits = ball_hits(state.calibre(gun).ball_hits, gun_modifier(state, volley.firer))


def _in_cone(state: Retreat, firer: Troops, gun: Gun) -> Iterator[tuple[float, Troops, Man, Stand, Point]]:
    """Every man in a gun's cone. Doubt over a friend leans the other way from doubt over a foe."""
    stand, reach = state.table.stands[gun.stand], state.calibre(gun).canister_range
    muzzle = stand.front
    for near in state.table.near(
        shapely.Point(muzzle), reach + 2 * state.table.slack + abs(state.table.taped)
    ):
        unit = state.units[near.unit]
        table = state.table.leaning(-state.table.lean) if unit.side == firer.side else state.table
        for man in unit.living if near.id != gun.stand else ():
            if man.stand == near.id:
                point = near.figure(man.slot)
                distance = round(table.stretch(math.dist(muzzle, point), stand, near), 2)
                if distance <= reach and in_arc(table, stand, near, point, gun_arc(state)):
                    yield distance, unit, man, near, point


def swept(state: Retreat, firer: Troops, gun: Gun) -> list[Victim]:
    """The figures that canister rolls for, friend or foe: nearest first, and twice over for a double load."""
    stand, rules = state.table.stands[gun.stand], sight_rules(state)
    return [
        victim
        for _, unit, man, near, point in sorted(_in_cone(state, firer, gun), key=lambda found: found[0])
        if not isinstance(line_of_sight(state, stand, near, rules, shapely.Point(point)), str)
        for victim in figures(unit, [man])
    ] * (1 + gun.double)


def canister_needs(state: Retreat, firer: Troops) -> int:
    return state.charts.artillery.canister_needs - gun_modifier(state, firer)


def _canister(state: Retreat, volley: Volley, gun: Gun) -> None:
    firer, target = volley.firer, volley.target
    caught = {unit.id: unit for _, unit, *_ in _in_cone(state, firer, gun)}
    if target.id not in caught:
        volley.bar(f"No figure of {target.name} is in the cone.", impossible=True)
        return
    for unit in caught.values():
        if unit.side == firer.side:
            volley.bar(f"A friend is in the cone: {unit.name}.")
    volley.victims = swept(state, firer, gun)
    volley.needs = [canister_needs(state, firer)] * len(volley.victims)
    for unit in {victim.unit.id: victim.unit for victim in volley.victims}.values():
        if unit is not target and unit.side != firer.side and touching(state, unit):
            volley.bar(f"In the cone and in melee: {unit.name}.")
    if not volley.own_needs:
        volley.bar(f"No figure of {target.name} in the cone is in sight.", impossible=True)
