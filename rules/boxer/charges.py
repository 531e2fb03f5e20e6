"""Charges: the test to go in, the test to receive, and the moves that follow."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from rules import marks
from rules.ask import Ask
from rules.boxer import losses
from rules.boxer.charge_reach import Assault
from rules.boxer.charts import TargetRow
from rules.boxer.command import attached_leaders, has_officer
from rules.boxer.forced_moves import Rebuff, advance, escorts, halted, report, retreat, send
from rules.boxer.formations import front_rank
from rules.boxer.ground import cover, height, in_rough
from rules.boxer.move_rates import lane
from rules.boxer.positions import aspect
from rules.boxer.state import Aspect, Charge, Game, Troops
from rules.kit import orders
from rules.kit.close_calls import Decision, settled, settled_gap
from rules.kit.forced import ways_back
from rules.kit.formations import escorted, front_of
from rules.kit.rolls import Modifiers, luck, row_for
from rules.kit.units import near
from rules.prompts import Proposal
from rules.table.footprints import Paths
from rules.table.moves import shifted
from rules.table.pieces import Point, Stand, middle
from rules.table.ranges import heading
from rules.words import count

_GOING_IN = ("straggle", "charge")


def charge_modifiers(state: Game, unit: Troops, enemy: Troops, *, charging: bool) -> Modifiers:
    chart, found, trays = state.charts.charge_modifiers, Modifiers(10), state.trays(unit)
    add, condition = found.add, state.condition(unit)
    found.charts += [chart, state.charts.charge]
    if has_officer(state, unit):
        add(losses.officer_title(unit), chart.officer)
    else:
        add(f"no {losses.officer_title(unit)}", chart.no_officer)
    for leader in attached_leaders(state, unit)[:1]:
        add(f"{leader.name} attached", state.charts.leaders.quality[leader.quality])
    add("Energetic", chart.energetic, state.charts.effectiveness, when=condition == "Energetic")
    add("Exhausted", chart.exhausted, state.charts.effectiveness, when=condition == "Exhausted")
    traits = [
        ("Tigermen", chart.tigermen, unit.type == "tigermen"),
        ("Boxers", chart.boxers, unit.boxers),
        ("Impetuous", chart.impetuous, unit.impetuous),
    ]
    zeal = sorted(((name, value) for name, value, holds in traits if holds), key=lambda trait: -trait[1])
    for name, value in zeal if state.options.stack_zeal else zeal[:1]:
        add(name, value, ruling=12 if len(zeal) > 1 and not state.options.stack_zeal else 0)
    add("higher ground", chart.higher_ground, when=height(state, trays) > height(state, state.trays(enemy)))
    own = [part.id for part in state.parts(unit)]
    others = [friend for friend in state.seen(unit.side) if friend.id not in own]
    friends = {
        f.scouting_for or f.id
        for f in others
        if near(state.table, trays, state.trays(f), chart.friends_within)
    }
    add("friends near", chart.friend * min(len(friends), chart.most_friends))
    if charging:
        add("US Marines", chart.marines, when=unit.corps == "marines")
        add("Sikhs", chart.sikhs, when=unit.corps == "sikhs")
        add("cavalry against foot", chart.cavalry_against_foot, when=unit.mounted and enemy.on_foot)
    else:
        bogged = unit.on_foot and enemy.mounted and in_rough(state, trays)
        add("in rough against horse", chart.rough_against_horse, when=bogged)
        add("Square", chart.square, when=unit.formation == "square", ruling=13)
        add("Open Order", chart.open_order, when=unit.loose and not unit.boxers)
    return found


def goes_in(state: Game, total: int) -> float:
    """The chance that a charger passes its test."""
    rows = state.charts.charge.charger
    return sum(row_for(rows, die + total).does in _GOING_IN for die in range(1, 11)) / 10


def struck_from(state: Game, charger: Troops, target: Troops) -> Aspect:
    front = front_rank(state, charger)
    return aspect(state, target, front)


def declare(state: Game, ask: Ask, assault: Assault, *, allowed: bool = False) -> Assault | None:
    """Settle whether and where a charge can go home. None if it proves impossible."""
    charger, target = assault.charger, assault.target

    def verdict(view: Game) -> Decision:
        if not allowed and replace(assault, state=view).obstacle():
            return Decision(None, "it cannot charge")
        side = struck_from(view, charger, target)
        return Decision(side, f"it strikes the {side}")

    text = f"Can {charger.name} charge {target.name}, and where?"
    view = settled_gap(state, ask, text, verdict, charger.id, target.id, "B-CHG-1")
    assault = replace(assault, state=view)
    if not allowed and (obstacle := assault.obstacle()):
        ask.say(
            f"{charger.name} could not charge {target.name}. {obstacle}", rule="B-CHG-1", units=[charger.id]
        )
        return None
    return assault


def charge(state: Game, ask: Ask, assault: Assault) -> None:
    charger, target = assault.charger, assault.target
    charger.charged = True
    found = _settled_test(state, ask, charger, target, charging=True)
    test = f"Charge test for {charger.name}"
    die = ask.die(f"{test}: {found.roll}.", charger.side, 10, rule="B-CHG-3", brief=test, plus=found.total)
    row, odds = row_for(state.charts.charge.charger, die + found.total), goes_in(state, found.total)
    stragglers = 0
    if row.does == "straggle":
        text = f"Roll for the stands of {charger.name} that straggle."
        stragglers = min(ask.die(text, charger.side, rule="B-CHG-3"), charger.stands - 1)
    outcome = {
        "retreat": "recoiled. Add a Disordered marker",
        "halt": "halted. Add a Pinned and a Disordered marker",
        "advance": "fell short. Add a Disordered marker",
        "straggle": f"went in, with {count(stragglers, 'stand')} straggling",
        "charge": "went in",
    }[row.does]
    ask.say(
        f"{charger.name} rolled {found.scored(die)} to charge {target.name}, and {outcome}.",
        "morale",
        rule="B-CHG-3",
        brief=f"{charger.name} {outcome}.",
        rulings=found.rulings,
        charts=found.charts,
        units=[charger.id, target.id],
        marks=[marks.line("melee", [middle(state.trays(unit)).point for unit in (charger, target)])],
        weight=1,
        luck=[luck(charger.side, odds, row.does in _GOING_IN)],
    )
    if row.does in _GOING_IN:
        press_home(state, ask, assault, stragglers=stragglers)
        return
    losses.disorder(state, charger)
    if row.does == "halt":
        losses.pin(state, charger)
    elif row.does == "retreat":
        retreat(
            state, ask, charger, Rebuff(ways_back(state.trays(charger), [state.trays(target)]), row.inches)
        )
    else:
        advance(state, ask, charger, assault.move.head_on().heading, row.inches, "B-CHG-3")


def press_home(
    state: Game, ask: Ask, assault: Assault, *, stragglers: int = 0, pursuit: bool = False
) -> Charge | None:
    """The target's test and the move into contact. Gives the charge if there is to be a melee."""
    charger, target = assault.charger, assault.target
    made = Charge(
        charger=charger.id,
        target=target.id,
        aspect=struck_from(assault.state, charger, target),
        origin=front_of(front_rank(state, charger)),
        height=height(state, state.trays(charger)),
        stragglers=stragglers,
        pursuit=pursuit,
    )
    row = _receive(state, ask, charger, target, made)
    if row.does == "retreat":
        held, away = middle(state.trays(target)).point, ways_back(state.trays(target), [state.trays(charger)])
        losses.disorder(state, target)
        losses.lose_stands(state, target, row.stands)
        losses.clear_away(state, ask, target)
        retreat(state, ask, target, Rebuff(away, row.inches, row.moves, row.facing_away))
        start = middle(state.trays(charger)).point
        advance(
            state,
            ask,
            charger,
            heading(start, held),
            math.dist(start, held),
            "B-CHG-5",
            "took the ground, moving",
        )
        return None
    made.countered = row.does == "counter"
    if not (_meet(state, ask, assault) if made.countered else _run_in(state, ask, assault)):
        return None
    state.charges.append(made)
    return made


def holds_works(state: Game, ask: Ask, unit: Troops, origin: Point, instead: str) -> bool:
    """Under the option, whether a unit in good cover chooses to stay in it."""
    if not state.options.hold_works or cover(state, state.trays(unit), origin) not in ("medium", "heavy"):
        return False
    options = {"hold": "Stay in cover", "leave": instead}
    return ask.choose(f"{unit.name} may stay in cover.", unit.side, options, rule="B-CHG-5") == "hold"


def _settled_test(state: Game, ask: Ask, unit: Troops, enemy: Troops, *, charging: bool) -> Modifiers:
    def verdict(view: Game) -> Decision:
        return Decision((found := charge_modifiers(view, unit, enemy, charging=charging)).total, found.roll)

    view = settled(state, ask, f"What counts in the test of {unit.name}?", verdict, rule="B-CHG-2")
    return charge_modifiers(view, unit, enemy, charging=charging)


def _receive(state: Game, ask: Ask, charger: Troops, target: Troops, made: Charge) -> TargetRow:
    stands = TargetRow(least=0, does="stand")
    if target.id in state.tested:
        return stands
    state.tested.append(target.id)
    found = _settled_test(state, ask, target, charger, charging=False)
    test = f"Test for {target.name} to receive the charge"
    die = ask.die(f"{test}: {found.roll}.", target.side, 10, rule="B-CHG-4", brief=test, plus=found.total)
    row = row_for(state.charts.charge.target, die + found.total)
    rooted = (
        target.gun or target.formation == "square" or target.prone or target.pinned or state.engaged(target)
    )
    if row.does == "counter" and (rooted or made.aspect != "front" or (target.on_foot and charger.mounted)):
        row = stands
    held = row.does == "counter" and holds_works(state, ask, target, made.origin, "Counter-charge")
    row = stands if held else row
    toll = f", losing {count(min(row.stands, target.stands), 'stand')}" if row.stands else ""
    outcome = {
        "retreat": f"gave way{toll}" + ("" if target.gun else ". Add a Disordered marker"),
        "stand": "stayed in cover" if held else "stood",
        "counter": "counter-charged",
    }[row.does]
    ask.say(
        f"{target.name} rolled {found.scored(die)} to receive the charge, and {outcome}.",
        "morale",
        rule="B-CHG-4",
        brief=f"{target.name} {outcome}.",
        rulings=found.rulings + ([18] if held else []),
        charts=found.charts,
        units=[target.id, charger.id],
        weight=2 * row.stands + (row.does == "retreat"),
    )
    return row


def _meet(state: Game, ask: Ask, assault: Assault) -> bool:
    """A counter-charge. The two meet halfway, or as near it as the defender can get."""
    charger, target, run = assault.charger, assault.target, assault.move.head_on()
    trays, back = state.trays(target), (run.heading + 180) % 360
    alone = state.on(state.table.lifting(tray.id for tray in state.trays(charger)))
    half = lane(alone, target, friends=True).run(trays, back, run.distance / 2)
    met = replace(assault, state=state.on(assault.state.table.with_places(shifted(trays, back, half))))
    ways = list(islice(met.move.ways_in(), 3))
    if not ways:  # it would step out of the charger's reach, so it meets it where it stands
        return _run_in(state, ask, assault)
    order = f"Counter-charge with {target.name}, as shown."
    before = send(state, ask, target, shifted(trays, back, half), order, "B-CHG-4")
    if not _arrive(state, ask, target, before, None, "came on"):
        return False
    places = min(ways, key=lambda way: round(way.distance, 3)).places
    before = send(state, ask, charger, places, f"Move {charger.name} into contact, as shown.", "B-CHG-4")
    return _arrive(state, ask, charger, before, None, "charged")


def _run_in(state: Game, ask: Ask, assault: Assault) -> bool:
    charger, trays, leaders = assault.charger, state.trays(assault.charger), escorts(state, assault.charger)
    order = f"Move {charger.name} into contact with {assault.target.name}."
    if not (home := assault.move.way_in()):  # the umpire has allowed it
        send(state, ask, charger, assault.move.head_on().places, order, "B-CHG-1")
        return _arrive(state, ask, charger, trays, None, "charged")
    lenient = replace(assault, state=assault.state.on(assault.state.table.leaning(1))).move
    proposal = Proposal(label="As shown", places=escorted(trays, leaders, home))
    made, _ = orders.order_move(
        ask,
        order,
        charger.side,
        lenient.leaned,
        [proposal],
        rule="B-CHG-1",
        marks=[],
        escorts=leaders,
        judge=lenient.judge,
        forced=True,
    )
    return _arrive(state, ask, charger, trays, made.paths, "charged")


def _arrive(
    state: Game, ask: Ask, unit: Troops, before: Sequence[Stand], paths: Paths | None, did: str
) -> bool:
    """Whether it got there, and was not halted by a hidden enemy."""
    stopped = halted(state, ask, unit, before, paths)
    paths = None if stopped else paths
    report(state, ask, unit, before, did, "B-CHG-1", paths=paths, charts=[state.charts.movement])
    return not stopped
