"""A melee: the blows that each side strikes, and the roll that says who won."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules import marks
from rules.ask import Ask
from rules.club import attacks, contact, effects, rolling, words
from rules.club.attacks import Attack
from rules.club.situation import Party, Situation
from rules.club.state import Body, Club
from rules.club.steps import Step, step
from rules.kit.chains import mean
from rules.table.ranges import nearest, tape
from rules.table.table import Table
from rules.words import names

FIGHT = "fight"


@dataclass(frozen=True)
class Melee:
    """Two are equal if the same dice would be rolled."""

    blows: tuple[Attack, ...]  # of the attacker, and of the friends that join in
    answer: tuple[Attack, ...]
    result: Step | None  # as it stands before any blow

    def __str__(self) -> str:
        parts = [" and ".join(map(str, each)) for each in (self.blows, self.answer)]
        if any(parts):
            return ", against ".join(filter(None, parts))
        return f"{self.result}: {self.result.chances(attack=True)}" if self.result else "no blows"


@dataclass(frozen=True)
class Prospect:
    """Mean losses each way, as a shot counts them, and the chances where one roll decides a melee."""

    inflicts: float
    suffers: float
    wins: float | None = None
    loses: float | None = None


def _facing(state: Club, table: Table, unit: Body, target: Body, doing: Sequence[str]) -> Situation:
    own = Party(unit, attacks.doing(melee=True, attacking=True) | {*doing})
    return Situation(state, own, Party(target, attacks.doing(melee=True, attacking=False)), table)


def _blows(facing: Situation) -> list[Attack]:
    """Each special weapon strikes, and the other figures use the best of theirs."""
    state, unit = facing.state, facing.unit
    special, usual = list[Attack](), list[Attack]()
    for key, figures in attacks.carriers(state, unit, melee=True).items():
        situation = facing.armed(key)
        if figures and situation.holds(state.charts.weapons.entries[key]):
            attack = attacks.attack(situation, attacks.dice_of(situation, figures))
            (special if key in state.troop(unit).carried else usual).extend(
                [] if attack.hopeless else [attack]
            )
    return special + (sorted(usual, key=lambda each: -each.worth().losses)[:1] if len(usual) > 1 else usual)


def attackers(state: Club, unit: Body, target: Body) -> list[Body]:
    """The unit and the friends that join in, with the one that the target faces first."""
    if state.charts.melee.strikes == "attacker only":
        return [unit]
    joining = [
        each for each in contact.set_upon_by(state, target) if each.side == unit.side and not each.go.fought
    ]
    return joining if unit in joining else [unit, *joining]


def lined_up(
    state: Club, table: Table, units: Sequence[Body], target: Body, doing: Sequence[str] = ()
) -> Melee:
    chart, facing = state.charts.melee, _facing(state, table, units[0], target, doing)
    blows = [blow for unit in units for blow in _blows(_facing(state, table, unit, target, doing))]
    answers = chart.strikes != "attacker only" and not target.go.fought
    result = step(facing, chart.result) if chart.result else None
    return Melee(tuple(blows), tuple(_blows(facing.turned()) if answers else ()), result)


def prospect(state: Club, unit: Body, target: Body, *, charging: bool = False) -> Prospect:
    """If these two alone fought now, from where they stand."""
    melee = lined_up(state, state.table, [unit], target, [words.CHARGED] if charging else [])
    if melee.blows or melee.answer or not melee.result:
        return Prospect(
            *(float(sum(each.worth().losses for each in side)) for side in (melee.blows, melee.answer))
        )
    outcomes = list(melee.result.outcomes(attack=True))
    inflicts, suffers = (
        float(sum(p * mean(attacks.taken_by(outcome, who)) for outcome, p in outcomes))
        for who in (target, unit)
    )
    wins, loses = (
        float(sum((p for each, p in outcomes if each.margin * way > 0), Fraction())) for way in (1, -1)
    )
    return Prospect(inflicts, suffers, wins, loses)


def fight(state: Club, ask: Ask, unit: Body, target: Body, action: str = FIGHT) -> None:
    chart, units = state.charts.melee, attackers(state, unit, target)
    lead, drawn = units[0], []
    if (own := state.table.of(lead.id)) and (theirs := state.table.of(target.id)):
        drawn = [marks.spot("melee", tape(*nearest(state.table, own, theirs)[1:])[0])]
    table = ask.settle(
        f"How does the melee of {names(units)} with {target.name} stand?",
        lambda table: lined_up(state, table, units, target, [action]),
        str,
        marks=drawn,
    )
    melee, facing = (
        lined_up(state, table, units, target, [action]),
        _facing(state, table, lead, target, [action]),
    )
    blows = [rolling.strike(ask, attack, brief="Melee", drawn=drawn) for attack in melee.blows]
    answer, inflicted = melee.answer, 0
    if chart.strikes == "attacker first":
        inflicted, blows = sum(effects.deal(state, ask, blow) for blow in blows), []
        effects.settle(state, ask, target)
        answer = tuple(_blows(facing.turned())) if answer and target.figures else ()
    answered = [rolling.strike(ask, attack, brief="Striking back", drawn=drawn) for attack in answer]
    inflicted += sum(effects.deal(state, ask, blow) for blow in blows)
    suffered = sum(effects.deal(state, ask, blow) for blow in answered)
    if not (melee.blows or answer or melee.result):
        ask.say(
            f"{names(units)} could do nothing to {target.name}.",
            "melee",
            units=[lead.id, target.id],
            minor=True,
        )
    for each in [*units, *([] if chart.strikes == "attacker only" else [target])]:
        each.go.fought = True
    effects.after_attack(state, ask, facing.turned(), inflicted, suffered)
    effects.after_attack(state, ask, facing, suffered, inflicted)
    beaten = facing.turned().counting(inflicted=suffered, suffered=inflicted)
    facing = beaten.turned().counting(inflicted=inflicted, suffered=suffered)
    if chart.result and lead.figures and target.figures and (result := step(facing, chart.result)):
        rolled = rolling.roll(ask, result, "", "", attack=True)
        ask.say(
            f"{names(units)} fought {target.name}: {result}. {rolled.told}.",
            "melee",
            charts=result.charts,
            units=[lead.id, target.id],
            marks=drawn,
            weight=2,
            luck=rolled.luck,
            brief=f"{rolled.brief}.",
        )
        for due in rolled.outcome.due:
            effects.apply(state, ask, due)
