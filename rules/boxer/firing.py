"""Resolves fire: volleys, independent fire, pooled fire and area fire."""

from dataclasses import replace
from statistics import fmean

import shapely

from rules import marks
from rules.ask import Ask
from rules.boxer import losses
from rules.boxer.charts import Effect
from rules.boxer.command import attached_leaders
from rules.boxer.forces import other
from rules.boxer.hiding import hidden_trays, reveal, uncovered
from rules.boxer.shots import aim, can_fire_at, could_join, out_of_ammo, suspect_spot
from rules.boxer.state import Game, Troops
from rules.boxer.volley import (
    Volley,
    at_point,
    at_unit,
    effect_name,
    effect_of,
    losses_by_score,
    stands_lost,
    weigh_target,
)
from rules.errors import Refused
from rules.kit.close_calls import settled
from rules.kit.rolls import luck_on
from rules.kit.units import apart
from rules.prompts import Check
from rules.table.pieces import Point, middle, spot
from rules.words import count, inches, listed


def fire(
    state: Game,
    ask: Ask,
    firer: Troops,
    target: Troops,
    *,
    independent: bool = False,
    aimed: bool = False,
    allowed: bool = False,
) -> None:
    """`aimed` is independent fire at the target's leaders. `allowed` is a shot by the umpire's leave."""
    _break_cover(state, ask, firer)
    charts, volley = state.charts, _measure(state, ask, firer, target, allowed)
    volley.modifiers.add("independent fire", charts.fire_modifiers.independent, when=independent)
    others = [] if volley.blocked else could_join(state, firer, target)
    volleys = [volley, *(each for each in others if _joins(ask, each))]
    largest = max(volleys, key=lambda each: each.factor)
    pooled = replace(largest, joined=sum(each.factor for each in volleys) - largest.factor)
    if not allowed and (obstacle := pooled.obstacle(charts)):
        ask.say(f"{firer.name} had no shot at {target.name}. {obstacle}", rule="B-FIRE-2", units=[firer.id])
        return
    added, drawn = pooled.added(charts), [mark for each in volleys for mark in each.marks]
    names = listed(each.firer.name for each in volleys)
    text = f"{names} firing at {target.name}: {added.roll}."
    brief = f"{firer.name} at {target.name}" if independent else ""  # its action names no target
    telling = [score for score in range(1, 11) if effect_of(charts, score + added.total)]
    die = ask.die(text, firer.side, 10, rule="B-FIRE-7", marks=drawn, brief=brief, passing=telling)
    effect = effect_of(charts, die + added.total)
    lost = stands_lost(state, target, effect)
    ask.say(
        f"{names} fired at {target.name} at {inches(pooled.nearest.distance, 1)} ({pooled.working}) "
        f"and rolled {added.scored(die)}: {effect_name(effect)}.",
        "fire",
        rule="B-FIRE-7",
        rulings=sorted({*added.rulings, *([9] if len(volleys) > 1 else [])}),
        charts=added.charts,
        units=[*(each.firer.id for each in volleys), target.id],
        marks=drawn,
        weight=2 * lost + (1 if effect else 0),
        minor=not effect,
        brief=f"{effect_name(effect)}.",
        luck=[luck_on(firer.side, losses_by_score(state, target, added.total), lost)],
    )
    for each in volleys:
        _spend(state, ask, each.firer, independent and each is volley)
    if effect:
        _suffer(state, ask, target, effect, aimed)


def independent_fire(state: Game, ask: Ask, firer: Troops) -> None:
    view, options = uncovered(state, firer), {}
    enemies = state.seen(other(firer.side))
    means, aims = {}, {}
    for enemy in (enemy for enemy in enemies if can_fire_at(view, firer, enemy)):
        added = at_unit(view, firer, enemy, regardless=True).added(state.charts).total
        means[enemy.id] = fmean(
            losses_by_score(state, enemy, added + state.charts.fire_modifiers.independent)
        )
    if not means:
        raise Refused(f"{firer.name} no longer has a target.")
    for key, mean in sorted(means.items(), key=lambda pair: -pair[1]):
        target = state.troops[key]
        options[f"at:{key}"], aims[f"at:{key}"] = (
            f"{target.name}: {mean:.1f} stands expected",
            (target, False),
        )
        if target.officer or target.nco or attached_leaders(state, target):
            options[f"leaders:{key}"] = f"{target.name}, picking off its leaders"
            aims[f"leaders:{key}"] = target, True
    text = "Choose the target of independent fire."
    target, aimed = aims[ask.choose(text, firer.side, options, rule="B-AMMO-1", secret=firer.hidden)]
    fire(state, ask, firer, target, independent=True, aimed=aimed)


def area_fire(state: Game, ask: Ask, firer: Troops) -> None:
    """Until it takes effect, nothing that is asked or said shows whether anyone was there."""
    charts, view = state.charts, uncovered(state, firer)
    radius = charts.concealment.area_fire

    def check(point: Point) -> Check:
        volley = at_point(view, firer, point)
        if not state.table.holds(point):
            return Check(ok=False, text="That is off the table.")
        if obstacle := volley.obstacle(charts):
            return Check(ok=False, text=obstacle)
        beaten = marks.area("zone", shapely.Point(point).buffer(radius))
        return Check(
            ok=True,
            text=f"At {inches(volley.nearest.distance, 1)}: {volley.working}.",
            marks=[*volley.marks, beaten],
        )

    proposal = suspect_spot(view, firer) or middle(view.trays(firer)).offset(0, state.weapon(firer).reach / 2)
    text = f"Tap the point to fire at. It hits the nearest hidden unit within {inches(radius)}."
    point = ask.point(text, firer.side, proposal, check, rule="B-HIDE-2", secret=firer.hidden)
    _break_cover(state, ask, firer)
    view = settled(
        state,
        ask,
        f"What is the fire of {firer.name} worth at that point?",
        lambda leaning: at_point(leaning, firer, point, regardless=True).verdict(charts),
        rule="B-FIRE-3",
    )
    volley = at_point(view, firer, point, regardless=True)
    drawn = [*volley.marks, marks.area("zone", shapely.Point(point).buffer(radius))]
    text = f"Area fire by {firer.name}: {volley.added(charts).roll}, and whatever applies to a hidden target."
    die = ask.die(text, firer.side, 10, rule="B-HIDE-2", brief="Area fire")
    hidden = state.concealed(other(firer.side))
    gaps = [(apart(state.table, [spot(point)], hidden_trays(state, unit)), unit) for unit in hidden]
    target = min((pair for pair in gaps if pair[0] <= radius), key=lambda pair: pair[0], default=(0, None))[1]
    if target:
        weigh_target(uncovered(state, target), volley, target)
    added = volley.added(charts)
    effect = effect_of(charts, die + added.total) if target else None
    opening = f"{firer.name} searched the cover with area fire ({volley.working}) and rolled"
    if target is None or effect is None:
        used = [charts.weapons, charts.fire_table, charts.concealment]
        ask.say(
            f"{opening} {die}: Desultory.",
            "fire",
            rule="B-HIDE-2",
            charts=used,
            units=[firer.id],
            marks=drawn,
            brief="Desultory.",
        )
        _spend(state, ask, firer)
        return
    ask.say(
        f"{opening} {added.scored(die)}: {effect.title()}.",
        "fire",
        rule="B-HIDE-2",
        rulings=added.rulings,
        charts=[*added.charts, charts.concealment],
        units=[firer.id, target.id],
        marks=drawn,
        weight=2 * stands_lost(state, target, effect) + 1,
        brief=f"{effect.title()}.",
    )
    _spend(state, ask, firer)
    reveal(state, ask, target, f"The fire found {target.name} in hiding.")
    _suffer(state, ask, target, effect, aimed=False)


def _break_cover(state: Game, ask: Ask, firer: Troops) -> None:
    if firer.hidden:
        reveal(state, ask, firer, f"{firer.name} opened fire from hiding.")


def _measure(state: Game, ask: Ask, firer: Troops, target: Troops, allowed: bool) -> Volley:
    shot, measured = aim(state, firer, target)
    view = settled(
        state,
        ask,
        f"What is the fire of {firer.name} at {target.name} worth?",
        lambda leaning: at_unit(leaning, firer, target, regardless=allowed).verdict(state.charts),
        rule="B-FIRE-3",
        distance=shot.distance,
        error=shot.error,
        between=(firer.id, target.id),
        marks=measured.marks,
    )
    return at_unit(view, firer, target, regardless=allowed)


def _joins(ask: Ask, volley: Volley) -> bool:
    options = {"join": f"Join in (factor {volley.factor:g})", "apart": "Keep its own shot"}
    text = f"Pool the fire of {volley.firer.name} with this shot?"
    return ask.choose(text, volley.firer.side, options, rule="B-FIRE-1", marks=volley.marks) == "join"


def _spend(state: Game, ask: Ask, firer: Troops, independent: bool = False) -> None:
    charts = state.charts
    losses.spend(
        state, firer, charts.fire_modifiers.independent_boxes if independent else charts.ammunition.shot
    )
    firer.fired = True
    if out_of_ammo(state, firer):
        ask.say(
            f"{firer.name} ran out of ammunition.",
            rule="B-MARK-4",
            charts=[charts.ammunition],
            units=[firer.id],
        )


def _suffer(state: Game, ask: Ask, target: Troops, effect: Effect, aimed: bool) -> None:
    row, attached = state.charts.fire_effects.of(effect), attached_leaders(state, target)
    lost, rulings = stands_lost(state, target, effect), []
    if target.gun:
        wrecked = row.gun == "destroyed" or (row.gun == "damaged" and target.damaged)
        lost = target.stands if wrecked else target.stands // 2 if row.gun == "damaged" else 0
        target.stands -= lost
        target.suppressed, target.damaged = True, target.damaged or row.gun == "damaged"
        text = brief = f"{target.name}: {'Damaged and ' if lost else ''}Suppressed."
        rulings = [3] if lost else []
    else:
        losses.lose_stands(state, target, lost)
        losses.disorder(state, target)
        if pins := effect == "withering" and state.options.fire_pins:
            losses.pin(state, target)
            rulings = [8]
        toll = f"lost {count(lost, 'stand')}" if lost else "took a Disordered marker"
        brief = f"{target.name} {toll}{', and was Pinned' if pins else ''}."
        text = f"{target.name} {toll}. Now {losses.books(state, target)}."
    if target.stands:
        hit = (
            [marks.spot("hit", middle(state.trays(target)).point, "Damaged" if target.gun else f"−{lost}")]
            if lost
            else []
        )
        used = [] if target.gun else [state.charts.effectiveness]
        ask.say(
            text,
            "loss",
            rule="B-FIRE-8",
            rulings=rulings,
            charts=used,
            units=[target.id],
            marks=hit,
            brief=brief,
        )
    most = row.leader + state.charts.fire_modifiers.aimed_at_leaders * aimed if row.leader else 0

    def falls(who: str) -> bool:
        return losses.falls(ask, target, who, most, "B-FIRE-9", [11] if aimed else [])

    if not losses.finished(state, target):
        if target.officer and falls(f"the {losses.officer_title(target)} of {target.name}"):
            target.officer = None
        if target.nco and falls(f"the NCO of {target.name}"):
            target.nco = None
    for leader in [leader for leader in attached if falls(leader.name)]:
        losses.lose_leader(state, ask, leader, "killed")
    if target.gun and not target.stands:
        losses.remove(state, ask, target, "destroyed", "B-FIRE-8")
    losses.clear_away(state, ask, target)
