"""What befalls a unit: damage, counters, falling back, tests, and the states that these put it in."""

from collections.abc import Sequence
from dataclasses import replace

from rules.ask import Ask
from rules.club import forced_moves, rolling, situation, tools, words
from rules.club.rolling import Blow
from rules.club.situation import Party, Situation
from rules.club.state import Body, Club
from rules.club.steps import Consequence, step
from rules.kit.chains import Figures
from rules.kit.losses import lose_figures, match_stands
from rules.words import capital, count

ROUTED = 3  # the weight in the story of a unit's end, in about figures lost


def deal(state: Club, ask: Ask, blow: Blow) -> int:
    """Gives the damage done. What a result takes outright goes first, as the odds have it."""
    target, counter = blow.attack.target, state.charts.attacks(melee=blow.attack.weapon.melee).counter
    ways = [_ways_back(state, due) for due in blow.due]
    done = sum(_harm(state, ask, due) * (due.victim.unit is target) for due in blow.due)
    done += _hurt(state, ask, target, blow.damage, counter)
    for due, back in zip(blow.due, ways, strict=True):
        _follow(state, ask, due, back)
    return done


def apply(state: Club, ask: Ask, due: Consequence) -> None:
    ways = _ways_back(state, due)
    _harm(state, ask, due)
    _follow(state, ask, due, ways)


def _ways_back(state: Club, due: Consequence) -> list[float]:
    """Found before any harm is done, since a pursuer needs the way even if its enemy is taken off."""
    victim, moves = due.victim, due.effect.retreat or due.effect.pursue
    return forced_moves.ways_from(state, victim.unit, victim.enemy) if moves else []


def _hurt(state: Club, ask: Ask, unit: Body, damage: Sequence[int], counter: str) -> int:
    if not (unit.figures and any(damage)):
        return 0
    if counter:
        tools.set_counter(state, ask, unit, counter, unit.counters.get(counter, 0) + sum(damage))
        return sum(damage)
    wounds = state.troop(unit).wounds
    before = now = Figures(unit.figures, wounds, unit.wounds)
    for each in damage:
        now = now.struck(each)
    _lose(state, ask, unit, before.left - now.left)
    if now.taken:
        text = f"{unit.name}: a figure has taken {now.taken} of its {count(wounds, 'wound')}."
        ask.say(text, "loss", units=[unit.id], weight=now.taken / wounds / 2)
    unit.wounds = now.taken
    return (before.left - now.left) * wounds + now.taken - before.taken


def _lose(state: Club, ask: Ask, unit: Body, figures: int) -> int:
    if (lost := min(figures, unit.figures)) <= 0:
        return 0
    unit.figures, unit.fallen, unit.wounds = unit.figures - lost, unit.fallen + lost, 0
    lose_figures(state, ask, unit, lost, unit.figures)
    return lost


def _destroy(state: Club, ask: Ask, unit: Body, how: str) -> int:
    lost, unit.figures, unit.wounds = unit.figures, 0, 0
    ask.say(f"{unit.name}: {how}.", "loss", units=[unit.id], weight=max(lost, ROUTED))
    match_stands(state, ask, unit, 0)
    return lost


def _harm(state: Club, ask: Ask, due: Consequence) -> int:
    effect, victim = due.effect, due.victim
    unit = victim.unit
    if not unit.figures:
        return 0
    if effect.destroy:
        return _destroy(state, ask, unit, "destroyed")
    lost = rolling.amount(ask, due.situation.sum(effect.lose), f"Losses of {unit.name}", unit.side)
    done = _lose(state, ask, unit, lost)
    hits = rolling.amount(ask, due.situation.sum(effect.hits), f"Hits on {unit.name}", unit.side)
    counter = state.charts.attacks(melee=words.MELEE in victim.own.doing).counter
    return done + _hurt(state, ask, unit, [1] * hits, counter)


def _follow(state: Club, ask: Ask, due: Consequence, ways: list[float]) -> None:
    effect, victim, read = due.effect, due.victim, due.situation
    unit, enemy = victim.unit, victim.enemy
    for key, written in effect.add.items() if unit.figures else ():
        more = rolling.amount(
            ask, read.sum(written), f"{capital(state.charts.word(key))} for {unit.name}", unit.side
        )
        tools.set_counter(state, ask, unit, key, unit.counters.get(key, 0) + more)
    if unit.figures and effect.retreat and ways:
        far = rolling.distance(ask, victim.distance(effect.retreat), f"Falling back, {unit.name}", unit.side)
        back = forced_moves.way_back(state, unit, ways, far)
        if back.blocked and effect.or_destroyed:
            _destroy(state, ask, unit, "no room to fall back, and destroyed")
        else:
            forced_moves.force(state, ask, unit, back)
            ways = [back.heading]
    if enemy and enemy.figures and effect.pursue and ways:
        far = rolling.distance(
            ask, victim.turned().distance(effect.pursue), f"Pursuit, {enemy.name}", enemy.side
        )
        forced_moves.pursue(state, ask, enemy, unit, ways[0], far)
    if effect.points is not None:
        what = f"Action points of {unit.name}"
        unit.go.points = max(rolling.amount(ask, read.sum(effect.points), what, unit.side), 0)
    if effect.stop != "no":
        unit.go.stopped = True
    if effect.stop == "side":
        state.order.passed.append(unit.side)
        ask.say(f"{state.side_name(unit.side)} can do no more in this phase.", "order")
    if effect.test:
        take_test(state, ask, victim, effect.test)


def take_test(state: Club, ask: Ask, tested: Situation, key: str) -> None:
    """A roll about the unit itself, unless it is gone or the roll's conditions pass it over."""
    settle(state, ask, tested.unit)
    unit, tested = tested.unit, replace(tested, measured=None, own=replace(tested.own, weapon="", band=None))
    if not (unit.figures and (found := step(tested, key))):
        return
    name, chances = capital(found.name), found.chances(attack=False)
    text = f"{name} for {unit.name}: {found}." + (f" {capital(chances)}." if chances else "")
    rolled = rolling.roll(ask, found, text, f"{name} for {unit.name}", attack=False)
    due = rolled.outcome.due
    if found.has_dice or any(each.name for each in due):
        fatal = any(each.effect.destroy for each in due)
        ask.say(
            f"{name} for {unit.name}: {f'{found}. ' if found.has_dice else ''}{capital(rolled.told)}.",
            "order" if key == state.this_phase.roll and state.this_phase.actions else "morale",
            charts=found.charts,
            units=[unit.id],
            weight=2 if fatal else any(each.effect.retreat or each.effect.lose for each in due),
            luck=rolled.luck,
            brief=f"{rolled.brief}.",
        )
    for each in due:
        apply(state, ask, each)


def after_attack(state: Club, ask: Ask, struck: Situation, suffered: int, inflicted: int = 0) -> None:
    """The test, if the game has one, for a unit that has been hurt."""
    test = state.charts.attacks(melee=words.MELEE in struck.own.doing).test
    settle(state, ask, struck.unit)
    if suffered and test:
        take_test(state, ask, struck.counting(suffered=suffered, inflicted=inflicted), test)


def settle(state: Club, ask: Ask, unit: Body) -> None:
    """Each state's effect befalls a unit once, when it comes to be in that state."""
    for key, entry in state.charts.states.entries.items():
        if entry.then is None or not unit.figures:
            continue
        if not situation.of(state, unit).is_all([key]):
            unit.states = [each for each in unit.states if each != key]
        elif key not in unit.states:
            unit.states.append(key)
            ask.say(f"{unit.name}: now {state.charts.word(key)}.", "morale", units=[unit.id], weight=1)
            apply(state, ask, Consequence(entry.then, Situation(state, Party(unit))))
