"""Resolving a volley: the dice to hit, then who is hit, then morale (R-FIRE, R-HIT, R-MOR-2)."""

from collections.abc import Sequence

from rules import marks
from rules.ask import Ask
from rules.kit.actions import holding
from rules.kit.close_calls import settled
from rules.kit.rolls import luck_on, roll_on
from rules.kit.shooting import hits_scored
from rules.marks import Mark
from rules.retreat import guns, morale
from rules.retreat.aiming import WEAPONS, Victim, Volley, aim
from rules.retreat.casualties import Casualties, draw_lots, place_hits
from rules.retreat.shots import charts_behind, cone_mark
from rules.retreat.state import Retreat, Troops
from rules.story import Luck
from rules.table.pieces import middle
from rules.table.ranges import heading, turn_between
from rules.table.sight import woods_along
from rules.words import count, inches


def fire_marks(state: Retreat, volley: Volley) -> list[Mark]:
    line = [marks.line("fire", volley.line, inches(volley.distance or 0))] if volley.line else []
    return cone_mark(state, volley.firer, "canister") + line if volley.weapon == "canister" else line


def fire(
    state: Retreat, ask: Ask, firer: Troops, target: Troops, weapon: str, *, allowed: bool = False
) -> bool:
    """Gives False, with nothing spent, where a close call goes against the shot."""
    volley = aim(state, firer, target, weapon, regardless=allowed)
    if not (allowed and volley.reasons):
        ruled = settled(
            state,
            ask,
            f"Can {firer.name} fire at {target.name}?",
            lambda view: aim(view, firer, target, weapon).verdict,
            rule="R-FIRE-1",
            distance=None if weapon == "canister" else volley.distance,
            error=volley.error,
            marks=fire_marks(state, volley),
            between=(firer.id, target.id),
        )
        if ruled.table is not state.table:
            volley = aim(ruled, firer, target, weapon)
    if volley.impossible or (volley.reasons and not allowed):
        ask.say(f"{firer.name} held fire. {' '.join(volley.reasons)}", "verdict", units=[firer.id])
        return False
    note_combat(state, ask, firer, target)
    hurt = _resolve(state, ask, volley)
    for unit in hurt.units:
        if morale.tests(unit) and unit.side != firer.side and firer.id not in unit.shot_by:
            unit.shot_by.append(firer.id)
            morale.stands_firm(state, ask, unit, firer, f"hit by {firer.name} for the first time")
    return True


def note_combat(state: Retreat, ask: Ask, attacker: Troops, target: Troops) -> None:
    """Fighting frees those whom a courier called away, and turns Russians who were walking off."""
    for unit in state.active():
        if unit.order and unit.order.kind == "recall" and not unit.order.optional:
            unit.order.optional = True
            ask.say(
                f"{unit.name} heard the fighting, and may turn back.",
                "order",
                rule="R-CARD-D9",
                units=[unit.id],
            )
    if target.order and target.order.kind == "walk-away":
        target.order = None
        ask.say(
            f"{target.name} turned on {attacker.name}.",
            "order",
            rule="R-CARD-S8",
            rulings=[31],
            units=[target.id],
        )


def _resolve(state: Retreat, ask: Ask, volley: Volley) -> Casualties:
    firer, target, gun = volley.firer, volley.target, volley.firer.gun
    small_arms = volley.weapon in ("musket", "pistol")
    what = WEAPONS[volley.weapon] if small_arms or not gun else guns.load_name(gun.load, gun.double)
    what = "a pistol" if what == "pistol" else what
    text = f"{firer.name} fired {what} at {target.name} at {inches(volley.distance or 0)}"
    drawn, luck = fire_marks(state, volley), list[Luck]()
    if small_arms:
        rule, wounded = "R-FIRE-1", sum(man.wounded for man in volley.men)
        note = f" ({wounded} wounded, at {state.charts.small_arms.wounded:+})" if wounded else ""
        hits, _ = ask.hits(
            f"{text}: {volley.dice}{note}.",
            firer.side,
            volley.needs,
            side=firer.side,
            rule=rule,
            marks=drawn,
            brief=_band(state, volley),
        )
        for man in volley.men:
            man.rounds = man.rounds and man.rounds - 1
    else:
        assert gun is not None
        guns.empty(gun)
        rule = "R-FIRE-3" if volley.balls else "R-FIRE-4"
        weak = sum(not man.wounded for man in firer.living) < state.charts.artillery.crew
        note = f" (wounded crew, at {state.charts.small_arms.wounded:+})" if weak else ""
        if volley.balls:
            hits, luck = roll_ball(ask, f"{text}{note}.", firer.side, volley.ball_hits, volley.balls)
        else:
            struck = roll_canister(ask, f"{text}{note}.", firer.side, volley.victims, volley.needs, drawn)
            hits = len(struck)
    ask.say(
        f"{text}: {volley.dice}{note}. {count(hits, 'hit') if hits else 'No hits'}.",
        "fire",
        rule=rule,
        rulings=_rulings(state, volley, weak_crew=bool(note) and not small_arms),
        charts=charts_behind(state, volley.weapon),
        units=[firer.id, target.id],
        marks=drawn,
        weight=hits / 2,
        luck=luck,
        brief=hits_scored(hits),
    )
    if volley.weapon == "canister":
        hurt = Casualties(state)
        for victim in struck:
            hurt.hit(victim)
        hurt.report(ask, "R-HIT-1")
    else:
        hurt = place_hits(state, ask, target, hits, firer.side, firer)
        hurt.report(ask, "R-HIT-2", rulings=[17])
    return hurt


def _band(state: Retreat, volley: Volley) -> str:
    """Of the nearest stand that fires."""
    if volley.weapon == "pistol":
        return "Pistol"
    return (
        "Close range"
        if (volley.distance or 0) <= state.charts.small_arms.musket_close.range
        else "Long range"
    )


def _rulings(state: Retreat, volley: Volley, *, weak_crew: bool) -> list[int]:
    """Those of our rulings that made a difference to this volley."""
    facing, line = middle(state.stands(volley.firer)).facing, volley.line
    decided = {
        9: bool(volley.men and line and abs(turn_between(facing, heading(*line))) > 45),  # no arc
        10: weak_crew,
        11: volley.weapon == "canister",
        12: bool(line and woods_along(state.table, line, volley.sight)),
        14: volley.double,
    }
    return holding(decided)


def roll_ball(ask: Ask, text: str, side: str, table: Sequence[int], balls: int) -> tuple[int, list[Luck]]:
    key = f" Scores of 1 to 6 give {', '.join(map(str, table))} hits."
    hits = sum(roll_on(ask, text + key, side, table, "R-FIRE-3", balls, brief="Ball"))
    return hits, [luck_on(side, table, hits, balls)]


def roll_canister(
    ask: Ask, text: str, side: str, victims: Sequence[Victim], needs: Sequence[int], drawn: Sequence[Mark]
) -> list[Victim]:
    each = not ask.habits.app_casualties
    order = ", nearest first, rider then horse" if each else ""
    text += f" Roll for each figure in the cone{order}: {needs[0]}+ hits." if needs else ""
    hits, dice = ask.hits(
        text, side, needs, side=side, rule="R-FIRE-4", marks=drawn, each=each, brief="Canister"
    )
    if not each:  # every figure needs the same score, so any are as likely to be hit as any others
        return draw_lots(ask, victims, hits, side, "R-FIRE-4")
    return [victim for victim, need, score in zip(victims, needs, dice, strict=True) if score >= need]
