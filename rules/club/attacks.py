"""One weapon's attack on one unit: its dice, the chain that they go through, and its exact odds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rules.charts import Chart
from rules.club import words
from rules.club.force_charts import Weapon
from rules.club.situation import Situation
from rules.club.state import Body, Club
from rules.club.steps import Outcome, Step, step
from rules.kit.amounts import Sum
from rules.kit.chains import Figures, Odds, Pool, gathered, mean
from rules.kit.rolls import noted
from rules.kit.shooting import Worth
from rules.words import listed


def carriers(state: Club, unit: Body, *, melee: bool) -> dict[str, int]:
    """The figures that have each of a unit's weapons. Those with special ones are the last to fall."""
    troop, weapons = state.troop(unit), state.charts.weapons.entries
    keys = [key for key in dict.fromkeys([*troop.weapons, *troop.carried]) if weapons[key].melee == melee]
    special, rest = {}, unit.figures
    for key in (key for key in troop.carried if key in keys):
        special[key] = min(troop.carried[key], rest)
        rest -= special[key]
    return {key: special.get(key, rest) for key in keys}


def dice_of(situation: Situation, figures: int) -> Sum:
    """Before any modifier. A rolled number is rolled once for them all."""
    weapon = situation.state.charts.weapons.entries[situation.own.weapon]
    if not figures:
        return Sum()
    if isinstance(weapon.per, int):
        return situation.sum(weapon.dice).scaled(Fraction(figures, weapon.per))
    stands = min(situation.number("stands"), figures)
    return situation.sum(weapon.dice).scaled(Fraction(stands if weapon.per == "stand" else 1))


@dataclass(frozen=True)
class Attack:
    dice: Sum
    steps: tuple[Step, ...]
    situation: Situation = field(compare=False)

    @property
    def weapon(self) -> Weapon:
        return self.situation.state.charts.weapons.entries[self.situation.own.weapon]

    @property
    def target(self) -> Body:
        assert self.situation.other
        return self.situation.other.unit

    @property
    def charts(self) -> list[Chart]:
        return [chart for each in self.steps for chart in each.charts]

    @property
    def hopeless(self) -> str:
        """Why it could do nothing, if it could not."""
        for number, each in enumerate(self.steps):
            if isinstance(pool := each.dice, Pool) and not pool.saves:
                if pool.hopeless:
                    to = f" to {each.name}" if number else ""
                    return noted(f"It would need {pool.need}{to} on a d{pool.sides}", each.notes) + "."
                if not (number or self.dice.dice or pool.dice(each.handed)):
                    return noted("It would roll no dice", each.notes) + "."
            if each.roll.results:  # what follows need not succeed for it to have had an effect
                break
        return ""

    def handed(self, planned: Step, count: int) -> Step:
        """One of its steps, once it is known how many come to it."""
        if isinstance(planned.dice, Pool) or count == planned.handed:
            return replace(planned, handed=count)
        return step(self.situation, planned.key, count) or planned

    def __str__(self) -> str:
        parts = [each.later for each in self.steps]
        if self.steps and not self.dice.dice:
            first = self.steps[0]
            parts[0] = ": ".join(filter(None, [str(first), first.chances(attack=True)]))
        elif self.dice != Sum(Fraction(1)):
            parts.insert(0, f"{self.dice} {'shots' if self.steps else 'hits'}")
        if self.weapon.damage != 1:
            parts.append(f"damage {self.situation.sum(self.weapon.damage)}")
        return "; ".join(parts) or "a sure hit"

    def worth(self) -> Worth:
        """Its hits are those of the first roll. Its losses are figures, or hits where a counter takes them."""
        charts, target = self.situation.state.charts, self.target
        now: dict[int, Odds] = {0: self.dice.counts}  # by the figures that results have taken outright
        hits = None
        for each in self.steps:
            fallen = [fall for taken, odds in now.items() for fall in self._falls(each, taken, odds)]
            if hits is None:
                hits = sum((max(count, told) * p for _, count, told, p in fallen), Fraction())
            now = {
                taken: gathered((count, p) for same, count, _, p in fallen if same == taken)
                for taken in {fall[0] for fall in fallen}
            }
        damage, losses = self.situation.sum(self.weapon.damage), Fraction()
        for taken, odds in now.items():
            struck = {count * self.weapon.removes: chance for count, chance in odds.items()}
            if charts.attacks(melee=self.weapon.melee).counter:
                losses += mean(struck) * mean(damage.counts)
            else:
                wounds = self.situation.state.troop(target).wounds
                left = Figures(target.figures - taken, wounds, 0 if taken else target.wounds)
                losses += taken * sum(odds.values()) + mean(left.lost_to(struck, damage))
        return Worth(str(self), mean(self.dice.counts) if hits is None else hits, losses)

    def _falls(self, planned: Step, taken: int, odds: Odds) -> Iterator[tuple[int, int, bool, Fraction]]:
        """Each way that a step can end: figures taken, the count handed on, whether it told, and the chance."""
        if isinstance(planned.dice, Pool):
            yield from ((taken, count, False, p) for count, p in planned.dice.after(odds).items())
            return
        for handed, p in odds.items():
            if not handed:
                yield taken, 0, False, p
                continue
            for outcome, q in (rolled := self.handed(planned, handed)).outcomes(attack=True):
                told = any(rolled.hands_on(due) and due.effect.does_something for due in outcome.due)
                for more, r in taken_by(outcome, self.target).items():
                    for count, s in outcome.hits.counts.items():
                        yield min(taken + more, self.target.figures), count, told, p * q * r * s


def taken_by(outcome: Outcome, unit: Body) -> Odds:
    """The figures that a result takes from a unit outright."""
    for due in outcome.due:
        if due.victim.unit is unit:
            lost = Sum(Fraction(unit.figures)) if due.effect.destroy else due.situation.sum(due.effect.lose)
            return gathered((min(count, unit.figures), chance) for count, chance in lost.counts.items())
    return {0: Fraction(1)}


def attack(situation: Situation, dice: Sum, notes: Sequence[str] = ()) -> Attack:
    """`notes` are said of its first roll."""
    charts = situation.state.charts
    steps: list[Step] = []
    for key in charts.chain(charts.weapons.entries[situation.own.weapon]):
        handed = 1 if steps or dice.dice else max(dice.whole(), 0)
        steps += filter(None, [step(situation, key, handed, () if steps else notes)])
    return Attack(dice, tuple(steps), situation)


@dataclass(frozen=True)
class Volley:
    """A shot's attack on its target, and on any other units under its template."""

    attacks: tuple[Attack, ...]

    @property
    def odds(self) -> str:
        others = listed(each.target.name for each in self.attacks[1:])
        return f"{self.attacks[0]}{f'; it also covers {others}' if others else ''}"

    def __str__(self) -> str:
        """For a close call."""
        first = self.attacks[0]
        if len(self.attacks) == len(first.steps) == 1 and not first.weapon.template:
            pool = first.steps[0].dice
            if isinstance(pool, Pool) and pool == Pool(pool.need, pool.sides):
                return f"at {pool.need}+"
        return f"of {self.odds}"


def doing(*, melee: bool, attacking: bool, action: str = "") -> frozenset[str]:
    kind = words.MELEE if melee else words.SHOOTING
    return frozenset(filter(None, [kind, words.ATTACKING if attacking else "", action]))
