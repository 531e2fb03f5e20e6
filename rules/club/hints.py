"""What is worth having, for the computer player. It all follows from the club's charts."""

import math
import re
from collections import Counter
from functools import cached_property
from statistics import fmean

import shapely

from rules.club import charges, contact, firing, limits, melee, movement, tools
from rules.club.prospects import Kind, endurance, kind_of, prospects
from rules.club.state import Body, Club
from rules.hints import Advice, Goal, Hints, Profile
from rules.kit.actions import Action, ToChange, ToDoOther, ToMove, ToRally
from rules.kit.objectives import Objective
from rules.kit.units import apart, closest
from rules.table.pieces import middle
from rules.table.ranges import bearing

UNIT = 8.0  # the points that an ordinary unit is worth, whole
SPARE_TURNS = 2  # that it allows for reaching an objective
PUSHED_BACK = 0.3  # what winning a melee is worth, in units, where the loser survives
TO_HELP = 0.55  # the least odds that it gives to joining a friend's fight
FOR_EACH = 2  # units that are sent to one objective


def hints(state: Club, seat: str) -> Hints:
    forces, modifiers = _Forces(state, seat), state.charts.modifiers.entries.values()
    words = {word for each in modifiers for word in (*each.against, *each.target_in)}
    covers = sorted({kind for word in words for kind in state.charts.ground_words.get(word, ())})
    # Those nearest the enemy go first, and leaders follow their men.
    units = sorted(forces.units, key=lambda unit: (tools.leads(state, unit), forces.gap(unit)))
    return Hints(
        {unit.id: forces.profile(unit) for unit in units},
        cover=state.table.ground(*covers),
        on_the_flank=1.4 if words & {"not front", "flank", "rear", "flanked"} else 1.0,
        on_movers=1.0 if _moves_and_fires(state) else 1.7,  # whoever steps into range is shot at first
        melee=forces.odds,
        advice=forces.advice,
    )


class _Forces:
    def __init__(self, state: Club, seat: str) -> None:
        self.state, self.seat = state, seat
        self.units = [unit for unit in state.living if state.table.of(unit.id)]
        self.middles = {unit.id: middle(state.table.of(unit.id)) for unit in self.units}
        self.late = state.turn / (state.charts.game.turns or state.turn + 3)

    def enemies(self, unit: Body) -> list[Body]:
        return [each for each in self.units if each.side != unit.side]

    def gap(self, unit: Body) -> float:
        """To the nearest enemy, between their middles."""
        here = self.middles[unit.id].point
        return min(
            (math.dist(here, self.middles[each.id].point) for each in self.enemies(unit)), default=math.inf
        )

    @cached_property
    def usual(self) -> dict[tuple[str, bool], Kind]:
        """The commonest kind of unit in each side and, for False, among its enemies."""
        found = {}
        for side in {unit.side for unit in self.units}:
            for own in (True, False):
                units = [
                    unit for unit in self.state.units.values() if (unit.side == side) == own
                ] or self.units
                commonest = Counter(unit.type for unit in units).most_common(1)[0][0]
                unit = next(unit for unit in units if unit.type == commonest)
                found[side, own] = Kind(
                    commonest, unit.strength or 1, len(self.state.table.all_of(unit.id)), unit.formation
                )
        return found

    def worth(self, unit: Body) -> float:
        """Of one loss."""
        state, victory = self.state, self.state.charts.victory
        if not (victory.kills or victory.breaks_at or state.charts.shooting.counter):
            return UNIT / fmean(each.strength for each in self.units)
        share = (state.troop(unit).worth + 1) / fmean(state.troop(each).worth + 1 for each in self.units)
        return UNIT * share / endurance(state, unit)[0]

    def _whole(self, unit: Body) -> float:
        """What all of it is worth, in ordinary units."""
        return self.worth(unit) * endurance(self.state, unit)[0] / UNIT

    def profile(self, unit: Body) -> Profile:
        state, own, enemy = self.state, kind_of(self.state, unit), self.usual[unit.side, False]
        weapons = [state.charts.weapons.entries[key] for key in firing.weapons_of(state, unit)]
        whole, taken = endurance(state, unit)
        at_it, at_others = (
            _best(prospects(state, enemy, each).fire) for each in (own, self.usual[unit.side, True])
        )
        fighting = prospects(state, own, enemy)
        return Profile(
            worth=self.worth(unit),
            left=1 - taken / whole,
            endures=whole - taken,
            fire=fighting.fire,
            arc=min((weapon.arc for weapon in weapons), default=90.0),
            on_the_move=0.8
            if _moves_and_fires(state) and any(each.fires_after_moving for each in weapons)
            else 0.0,
            pace=self._pace(unit),
            charge=self._reach(unit) if fighting.blows else 0.0,
            exposed=min(max(at_it / at_others, 0.15), 1.3) if at_others else 1.0,
            goal=self.goals.get(unit.id),
            beaten=taken >= 0.75 * whole and state.charts.victory.kills and self.late < 1,
        )

    @cached_property
    def goals(self) -> dict[str, Goal]:
        """Each objective draws the nearest units that can fight on the move. Leaders keep behind the rest."""
        state, goals = self.state, {}
        scored = state.charts.victory.objectives
        objectives = (
            sorted(state.objectives.values(), key=lambda each: -each.points) if scored != "never" else []
        )
        for side in dict.fromkeys(unit.side for unit in self.units):
            troops = [unit for unit in self.units if unit.side == side and not tools.leads(state, unit)]
            free = [unit for unit in troops if not _stands_off(state, unit)]
            for objective in (objectives * FOR_EACH)[: len(free)]:
                unit = min(free, key=lambda unit: math.dist(self.middles[unit.id].point, objective.at))
                free.remove(unit)
                if scored != "each turn" and self._has_time(unit, objective):
                    continue
                stake = objective.points * (1.5 if scored == "each turn" else 0.5 + 2.5 * self.late**2)
                ground = shapely.Point(objective.at).buffer(max(objective.radius - 0.3, 0.5), quad_segs=4)
                goals[unit.id] = Goal(
                    ground, f"make for {re.sub('^The ', 'the ', objective.name)}", 0.2 + 0.1 * stake, stake
                )
            for leader in (
                unit for unit in self.units if unit.side == side and tools.leads(state, unit) and troops
            ):
                behind = middle([stand for unit in troops for stand in state.table.of(unit.id)]).offset(0, -3)
                near = state.charts.inches(state.charts.command.radius) / 4
                goals[leader.id] = Goal(
                    shapely.Point(behind).buffer(near, quad_segs=2), "keep the troops in hand", 0.3
                )
        return goals

    def _has_time(self, unit: Body, objective: Objective) -> bool:
        """Ground that counts only at the end is not worth being shot on all game."""
        turns = (self.state.charts.game.turns or 0) - self.state.turn - SPARE_TURNS
        away = math.dist(self.middles[unit.id].point, objective.at) - objective.radius
        return turns > 0 and away < turns * self._pace(unit)

    def odds(self, attacker: str, defender: str) -> float:
        state, unit, target = self.state, self.state.units[attacker], self.state.units[defender]
        found = melee.prospect(state, unit, target, charging=True)
        if found.wins is not None:
            return self._one_roll_odds(unit, target, found)
        suffers = found.suffers
        if state.charts.melee.strikes == "attacker only":  # the answer comes later, from those who are left
            blows = prospects(state, kind_of(state, target), kind_of(state, unit)).blows
            suffers = blows * (0.7 if state.charts.melee.locks else 0.4)
        gain, loss = found.inflicts * self.worth(target), suffers * self.worth(unit)
        return gain / (gain + loss) if gain else 0.0

    def _one_roll_odds(self, unit: Body, target: Body, found: melee.Prospect) -> float:
        """Its own charges are judged where they would end, since flanks and overlaps decide such a melee."""
        state, least = self.state, 0.0
        if unit.side == self.seat and (reach := self._reach(unit)):
            ways = charges.ways_in(state, unit, target, charges.charge_of(state, unit, target, reach))
            after = state.on(state.table.following(ways[0].places)) if ways else state
            if foes := contact.foes(after, unit):
                lead, target = melee.attackers(after, unit, foes[0])[0], foes[0]
                found = melee.prospect(after, lead, target, charging=lead is unit)
                unit, least = lead, 0.0 if lead is unit else TO_HELP
        # Destroying a unit matters far more than pushing it back.
        gain = PUSHED_BACK * (found.wins or 0) + found.inflicts / target.figures * self._whole(target)
        loss = PUSHED_BACK * (found.loses or 0) + found.suffers / unit.figures * self._whole(unit)
        return max(gain / (gain + loss) if gain else 0.0, least)

    def advice(self, action: Action) -> Advice | None:
        state, unit = self.state, self.state.units.get(action.unit or "")
        if unit is None:
            return self._for_group(action.intent) if isinstance(action.intent, ToMove) else None
        if unit.id not in self.middles:
            return None
        match action.intent:
            case ToMove() if action.kind != self._gait(unit):
                return Advice(0.0)
            case ToRally():
                return Advice(0.4 * self.worth(unit) * sum(unit.counters.values()) or 0.5, "stop to rally")
            case ToChange(to=formation):
                own, enemy = kind_of(state, unit), self.usual[unit.side, False]
                now, then = (
                    prospects(state, each, enemy).fire for each in (own, own._replace(formation=formation))
                )
                due = _best(then) > _best(now) and self.gap(unit) <= then[-1][0] + 2 * self._pace(unit)
                return Advice(20.0 if due else 0.0, f"form {state.charts.word(formation)}: the enemy is near")
            case ToDoOther():
                return Advice(0.1)
        return None

    def _reach(self, unit: Body) -> float:
        """Of its longest charge."""
        keys = [key for key, each in self.state.charts.all_actions.items() if each.does == "charge"]
        return max((movement.furthest(self.state, unit, key) for key in keys), default=0.0)

    def _pace(self, unit: Body) -> float:
        return movement.furthest(self.state, unit, movement.ordinary(self.state))

    def _gait(self, unit: Body) -> str:
        """The ordinary move, or a longer one that needs no dice while it could hit nothing anyway."""
        state, ordinary = self.state, movement.ordinary(self.state)
        fire = prospects(state, kind_of(state, unit), self.usual[unit.side, False]).fire
        if self.gap(unit) <= self._pace(unit) + (fire[-1][0] if fire else 0):
            return ordinary
        sure = [
            key
            for key in limits.of_kind(state, "move")
            if not (movement.allowance(state, unit, key).dice or limits.reasons(state, unit, key))
        ]
        return max(sure, key=lambda key: movement.furthest(state, unit, key), default=ordinary)

    def _for_group(self, intent: ToMove) -> Advice:
        """A line that moves as one keeps its order and saves pips, until it is near enough to charge."""
        state, table = self.state, self.state.table
        stands = [stand for key in intent.units for stand in table.of(key)]
        enemy = (
            closest(table, stands, self.enemies(state.units[intent.units[0]])) if intent.allowance else None
        )
        if enemy is None or intent.allowance is None:
            return Advice(0.0)
        ahead = abs(bearing(middle(stands), self.middles[enemy.id].point)) < 50
        far = apart(table, stands, table.of(enemy.id)) > intent.allowance
        return Advice(1.0 if ahead and far else 0.0, "advance in line")


def _best(fire: list[tuple[float, float]]) -> float:
    return max((losses for _, losses in fire), default=0.0)


def _stands_off(state: Club, unit: Body) -> bool:
    """Such as a gun, which does more good by firing from where it is."""
    weapons = [state.charts.weapons.entries[key] for key in firing.weapons_of(state, unit)]
    slow = not (_moves_and_fires(state) and any(each.fires_after_moving for each in weapons))
    return slow and any(
        state.charts.inches(each.bands[-1].to) > max(state.table.size) / 3 + 2 for each in weapons
    )


def _moves_and_fires(state: Club) -> bool:
    """Whether a unit has the action points for both."""
    actions, move = state.charts.all_actions, movement.ordinary(state)
    return not any(
        isinstance(phase.points, int) and actions[move].cost + actions[key].cost > phase.points
        for phase in state.charts.all_phases
        if move in phase.actions
        for key in phase.actions
        if actions[key].does == "fire"
    )
