"""Has the dice of a step or a whole chain rolled, each roll in one entry, and tells how they fell."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rules import marks, spoken
from rules.ask import Ask
from rules.club.attacks import Attack
from rules.club.roll_charts import HIT
from rules.club.steps import Consequence, Outcome, Step
from rules.kit.amounts import Sum
from rules.kit.chains import Pool, Total
from rules.kit.rolls import luck
from rules.kit.shooting import hits_scored
from rules.marks import Mark
from rules.story import Luck, Topic
from rules.table.pieces import middle
from rules.words import capital, count, listed, number


@dataclass(frozen=True)
class Rolled:
    outcome: Outcome
    told: str  # such as "3 hits" or "7 against 4"
    brief: str
    luck: Sequence[Luck] = ()


@dataclass
class Blow:
    """An attack whose dice are rolled, and whose harm is not yet done."""

    attack: Attack
    damage: list[int] = field(default_factory=list)  # of each hit that got through
    due: list[Consequence] = field(default_factory=list)


def amount(ask: Ask, written: Sum, what: str, by: str) -> int:
    """Rolled for if it has dice. It may be below 0."""
    return written.whole(_shown(ask, written, what, by))


def distance(ask: Ask, written: Sum, what: str, by: str) -> float:
    return max(round(float(written.exactly(_shown(ask, written, what, by))), 9), 0.0)


def _shown(ask: Ask, written: Sum, what: str, by: str) -> int:
    """What an amount's dice show. The next line of the log has them."""
    if not written.dice:
        return 0
    return ask.total(f"{what}: roll {written.thrown}.", by, written.dice, written.sides, brief=what)


def roll(ask: Ask, step: Step, text: str, brief: str, *, attack: bool, drawn: Sequence[Mark] = ()) -> Rolled:
    if isinstance(step.dice, Pool):
        return _pool(ask, step, step.dice, text, brief, attack, drawn)
    unit = step.situation.unit
    if not step.versus:
        rolled = _total(ask, step, text, brief)
        outcome = step.outcome(rolled, attack=attack)
        name = outcome.due[0].name if outcome.due else ""
        lucks = []
        if step.is_test and step.dice.sum.dice:
            chance = sum(p for each, p in step.dice.rolls.items() if step.dice.margin(each) >= 0)
            lucks = [luck(unit.side, chance, outcome.margin >= 0)]
            name = name or ("passed" if outcome.margin >= 0 else "failed")
        score = number(step.dice.score(rolled)) if step.roll.total is not None else ""
        return Rolled(
            outcome, ", ".join(filter(None, [score, name])) or "no effect", capital(name or score), lucks
        )
    assert isinstance(step.versus.dice, Total)
    other = step.versus.situation.unit
    ours, theirs = (
        _total(
            ask,
            each,
            f"{capital(step.name)} for {who.name}: {each.alone}.",
            f"{capital(step.name)} for {who.name}",
        )
        for each, who in ((step, unit), (step.versus, other))
    )
    outcome = step.outcome(ours, theirs, attack=attack)
    fates = [f"{due.victim.unit.name}: {due.name}" for due in outcome.due if due.name]
    winner = f"{(unit if outcome.margin > 0 else other).name} won" if outcome.margin else "A tie"
    said = ". ".join(fates or [winner])
    chance = sum(p for each, p in step.outcomes(attack=attack) if each.margin > 0)
    lucks = [luck(unit.side, chance, outcome.margin > 0)] if step.dice.sum.dice else []
    scores = f"{number(step.dice.score(ours))} against {number(step.versus.dice.score(theirs))}"
    return Rolled(outcome, f"{scores}. {said}", said, lucks)


def _total(ask: Ask, step: Step, text: str, brief: str) -> int:
    dice = step.dice
    assert isinstance(dice, Total)
    if not (thrown := dice.sum).dice:
        return 0
    passing = [each for each in thrown.rolls if step.is_test and dice.margin(each) >= 0]
    plain = thrown.each == dice.times == 1 and not passing
    plus = dice.score(0) if plain else 0
    side = step.situation.unit.side
    rolled = ask.total(text, side, thrown.dice, thrown.sides, brief=brief, passing=passing, plus=plus)
    if dice.again and dice.margin(rolled) < 0:
        text = f"{rolled} fails, so roll again. {text}"
        rolled = ask.total(text, side, thrown.dice, thrown.sides, brief="Again", passing=passing, plus=plus)
    return rolled


def _pool(
    ask: Ask, step: Step, pool: Pool, text: str, brief: str, attack: bool, drawn: Sequence[Mark]
) -> Rolled:
    other, dice = step.situation.other, pool.dice(step.handed)
    side = (other.unit if pool.saves and attack and other else step.situation.unit).side
    again, shown = sorted(pool.again), list[int]()
    if again:
        text += f" Roll {listed(f'{score}s' for score in again)} again, once, before you count."
    each = pool.top_counts > 1 or any(step.roll.results[row].natural for row in step.rows)
    if pool.saves and pool.hopeless:
        passes = 0
    elif pool.under:
        shown = ask.roll(text, side, dice, pool.sides, marks=drawn, brief=brief, again=again)
    else:
        needs, counted = (
            [pool.need] * dice,
            "saves" if pool.saves else "hits" if step.key == HIT else "passes",
        )
        passes, shown = ask.hits(
            text,
            side,
            needs,
            pool.sides,
            side=side,
            marks=drawn,
            each=each,
            again=again,
            counted=counted,
            brief=brief,
        )
    if shown or pool.under:
        passes = sum(map(pool.worth, shown))
    outcome = step.after_pool(passes, shown, attack=attack)
    hits = outcome.margin
    if pool.saves:
        told, said = (
            f"{passes} of {dice} saved",
            f"{capital(spoken.number(passes)) if passes else 'None'} saved",
        )
    else:
        told, said = count(hits, "hit") if attack else f"{hits} passed", hits_scored(hits).rstrip(".")
    name = outcome.due[0].name if outcome.due else ""
    return Rolled(outcome, f"{told}, {name}" if name else told, said)


def strike(ask: Ask, attack: Attack, *, where: str = "", brief: str = "", drawn: Sequence[Mark] = ()) -> Blow:
    """Roll an attack's whole chain. Nothing changes until the blow is dealt, so its odds hold throughout."""
    situation, weapon, target, blow = attack.situation, attack.weapon, attack.target, Blow(attack)
    unit, charts = situation.unit, situation.state.charts
    topic: Topic = "melee" if weapon.melee else "fire"
    what = f"{target.name} with {charts.weapons.name_of(situation.own.weapon)}"
    hits = max(amount(ask, attack.dice, f"Attacks of {unit.name}", unit.side), 0)
    drawn = drawn or [
        marks.spot("melee", middle(stands).point) for stands in [situation.table.of(target.id)] if stands
    ]

    def say(text: str, brief: str, lucks: Sequence[Luck] = (), *, before: int = 0) -> None:
        behind = [charts.weapons, *attack.charts]
        units = [unit.id, target.id]
        ask.say(
            text,
            topic,
            charts=behind,
            units=units,
            marks=drawn,
            weight=0 if before else hits,
            hits=hits - before,
            luck=lucks,
            brief=f"{capital(brief)}.",
        )

    for place, planned in enumerate(attack.steps):
        if place and not hits:
            break
        step, before = attack.handed(planned, hits), hits if place else 0
        if place and isinstance(step.dice, Pool) and step.dice.saves and step.dice.hopeless:
            continue
        name, saves = capital(step.name), isinstance(step.dice, Pool) and step.dice.saves
        heading = f"{name} for {target.name}" if saves else f"{name} against {target.name}"
        text = f"{heading}: {step}." if place else f"{unit.name} attacking {what}: {step}."
        rolled = roll(ask, step, text, name if place else brief, attack=True, drawn=drawn)
        hits = max(amount(ask, rolled.outcome.hits, f"Hits on {target.name}", unit.side), 0)
        blow.due += [due.without_hits() if step.hands_on(due) else due for due in rolled.outcome.due]
        told, said = rolled.told, rolled.brief
        if isinstance(step.dice, Total):
            if not (step.roll.results or step.versus):
                told, said = count(hits, "hit"), hits_scored(hits).rstrip(".")
        elif place and not saves:
            told, said = f"{hits or 'None'} got through", f"{spoken.number(hits) if hits else 'None'} through"
        lead = heading if place else f"{unit.name} attacked {what}"
        ending = f"{told}{where}" if isinstance(step.dice, Pool) and not place else told
        say(f"{lead}: {step}. {capital(ending)}.", said, rolled.luck, before=before)
    if not attack.steps:
        say(f"{unit.name} attacked {what}. {count(hits, 'hit')}{where}.", hits_scored(hits).rstrip("."))
    blow.damage = _damage(ask, attack, hits * weapon.removes, topic)
    return blow


def _damage(ask: Ask, attack: Attack, hits: int, topic: Topic) -> list[int]:
    situation, target = attack.situation, attack.target
    state, damage, side = situation.state, situation.sum(attack.weapon.damage), situation.unit.side
    counted = state.charts.attacks(melee=attack.weapon.melee).counter
    sure = not counted and min(damage.counts) >= state.troop(target).wounds
    if not hits or not damage.dice or sure:
        return [min(damage.counts)] * hits
    text = f"Damage to {target.name}: {damage} for each of {count(hits, 'hit')}."
    dice = ask.roll(text, side, hits * damage.dice, damage.sides, brief="Damage")
    each = [max(damage.whole(sum(dice[n : n + damage.dice])), 0) for n in range(0, len(dice), damage.dice)]
    ask.say(
        f"Damage to {target.name}: {listed(each)}.", topic, units=[situation.unit.id, target.id], minor=True
    )
    return each
