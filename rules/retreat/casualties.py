"""Hits on men and horses, and what is taken off the table (R-HIT, R-MOR-7)."""

from collections.abc import Sequence
from itertools import product
from typing import Literal

import shapely

from rules import marks, spoken
from rules.ask import Ask
from rules.kit.actions import holding
from rules.kit.losses import take_off
from rules.retreat import chips
from rules.retreat.aiming import Victim, figures
from rules.retreat.state import LIVES, RUSSIAN, Man, Retreat, Troops
from rules.words import count, listed


class Casualties:
    """The hits of one volley, melee or mishap, which are reported together."""

    def __init__(self, state: Retreat) -> None:
        self._state = state
        self._struck: dict[str, dict[tuple[int, bool], Victim]] = {}
        self._wasted: dict[str, int] = {}

    def hit(self, victim: Victim, *, kill: bool = False) -> None:
        man, struck = victim.man, self._struck.setdefault(victim.unit.id, {})
        if not (man.mounted if victim.horse else man.alive):
            self._wasted[victim.unit.id] = self._wasted.get(victim.unit.id, 0) + 1
            return
        struck[man.number, victim.horse] = victim
        if victim.horse:
            man.horse = LIVES if kill else (man.horse or 0) + 1
        else:
            man.hits = LIVES if kill else man.hits + 1

    @property
    def units(self) -> list[Troops]:
        return [self._state.units[key] for key in self._struck]

    def report(self, ask: Ask, rule: str, *, tallied: bool = True, rulings: Sequence[int] = ()) -> None:
        """Say who was hit, and keep the books. Deaths that a card or table charges chips for are not `tallied`."""
        for unit in self.units:
            victims = list(self._struck[unit.id].values())
            killed = sum(not victim.horse and not victim.man.alive for victim in victims)
            wasted = self._wasted.get(unit.id)
            spots = [
                marks.spot("hit", point) for victim in victims if (point := self._state.point(victim.man))
            ]
            ask.say(
                f"{unit.name}: {_tale(unit, victims)}."
                + (f" {count(wasted, 'hit')} wasted." if wasted else ""),
                "loss",
                rule=rule,
                rulings=[*rulings, *holding({16: any(victim.horse for victim in victims)})],
                units=[unit.id],
                marks=spots,
                weight=(killed + (len(victims) - killed) / 2) * (3 if unit.officer else 1),
                brief=f"{unit.name}: {_toll(victims)}.",
            )
            if tallied:
                chips.count_the_dead(self._state, ask, unit, killed)
            clear_away(self._state, ask, unit)


def _is_dead(victim: Victim) -> bool:
    return (victim.man.horse if victim.horse else victim.man.hits) == LIVES


def _toll(victims: Sequence[Victim]) -> str:
    """Such as "two killed, one wounded, one horse hit". The table shows which."""
    men = [victim for victim in victims if not victim.horse]
    dead, horses = sum(map(_is_dead, men)), len(victims) - len(men)
    parts = {
        f"{spoken.number(dead)} killed": dead,
        f"{spoken.number(len(men) - dead)} wounded": len(men) - dead,
        f"{spoken.count(horses, 'horse')} hit": horses,
    }
    return ", ".join(holding(parts))


def _tale(unit: Troops, victims: Sequence[Victim]) -> str:
    parts = []
    for horse, (dead, fate) in product((False, True), ((True, "killed"), (False, "wounded"))):
        if numbers := sorted(v.man.number for v in victims if (v.horse, _is_dead(v)) == (horse, dead)):
            men = f"{'man' if len(numbers) == 1 else 'men'} {listed(numbers)}"
            if horse:
                men = f"the {'horse' if len(numbers) == 1 else 'horses'} of {men}"
            parts.append(f"{men} {fate}" if len(unit.men) > 1 else f"horse {fate}" if horse else fate)
    return "; ".join(parts)


def strike(
    state: Retreat,
    ask: Ask,
    victims: Sequence[Victim],
    rule: str,
    *,
    kill: bool = False,
    tallied: bool = True,
) -> None:
    hurt = Casualties(state)
    for victim in victims:
        hurt.hit(victim, kill=kill)
    hurt.report(ask, rule, tallied=tallied)


def counted(entries: int, dice: Sequence[int]) -> list[int]:
    """Where each count ends, from 0, when counting along a row and turning back at each end."""
    places, total = [], 0
    for score in dice:
        total += score
        step = (total - 1) % max(2 * entries - 2, 1)
        places.append(step if step < entries else 2 * entries - 2 - step)
    return places


def place_hits(
    state: Retreat, ask: Ask, target: Troops, hits: int, by: str, firer: Troops | None
) -> Casualties:
    """Count a volley's hits along a unit, from the end nearer the firer."""
    men = target.living
    ends = [state.point(man) for man in (men[0], men[-1])]
    if firer and state.stands(firer) and ends[0] and ends[1]:
        source = shapely.geometrycollections([stand.footprint for stand in state.stands(firer)])
        first, last = (round(source.distance(shapely.Point(end)), 2) for end in (ends[0], ends[1]))
        men = men[::-1] if last < first else men
    row, hurt = figures(target, men), Casualties(state)
    dice = ask.roll(
        f"Who is hit? Roll a die for each hit, to count along {target.name} from man {men[0].number}.",
        by,
        hits,
        rule="R-HIT-2",
        brief="Who is hit?",
        allocates=True,
    )
    for place in counted(len(row), dice):
        hurt.hit(row[place])
    return hurt


def draw_lots(ask: Ask, victims: Sequence[Victim], hits: int, by: str, rule: str) -> list[Victim]:
    left = list(victims)
    return [
        left.pop(ask.die("Who is hit?", by, len(left), rule=rule, allocates=True) - 1) for _ in range(hits)
    ]


def remove(state: Retreat, ask: Ask, unit: Troops, men: Sequence[Man], rule: str) -> None:
    """Take men off who were not killed, so that they add nothing to the tally."""
    spots = [marks.spot("hit", point) for man in men if (point := state.point(man))]
    for man in men:
        man.hits = LIVES
    which = f"{'man' if len(men) == 1 else 'men'} {listed(sorted(man.number for man in men))}"
    ask.say(
        f"Take off {which} of {unit.name}.", "loss", rule=rule, units=[unit.id], marks=spots, weight=len(men)
    )
    clear_away(state, ask, unit)


def broken(state: Retreat, unit: Troops) -> bool:
    if unit.side != RUSSIAN or unit.gun:
        return False
    lost = sum(not man.alive or (man.wounded and state.options.wounded_are_casualties) for man in unit.men)
    return 2 * lost > len(unit.men)


def clear_away(state: Retreat, ask: Ask, unit: Troops) -> None:
    """Lift the stands that nobody is left on, or the whole unit if it is finished."""
    if not unit.gun and (not unit.living or broken(state, unit)):
        how = "broke, with over half lost" if unit.living else "fell" if unit.officer else "lost every man"
        ask.say(
            f"{unit.name} {how}. Take the stands off.",
            "loss",
            rule="R-MOR-7" if unit.living else "R-HIT-1",
            rulings=[24] if unit.living else [],
            units=[unit.id],
            weight=3,
        )
        retire(state, unit, "destroyed")
        return
    manned = {man.stand for man in unit.living} | {unit.gun.stand if unit.gun else ""}
    empty = [s for s in state.table.all_of(unit.id) if s.in_play and s.figures and s.id not in manned]
    take_off(state, ask, unit, empty)
    if not unit.living:
        unit.chips, unit.order = 0, None
        ask.say(f"{unit.name} lost every man. The gun stays where it is.", "loss", units=[unit.id], weight=3)


def retire(state: Retreat, unit: Troops, fate: Literal["escaped", "lost", "destroyed", "merged"]) -> None:
    unit.fate, unit.order, unit.attacking = fate, None, []
    unit.chips = unit.chips if fate == "escaped" else 0
    state.table = state.table.releasing(unit.id)
