"""Fights a melee as far as the loser's retreat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules import marks
from rules.ask import Ask
from rules.boxer import losses
from rules.boxer.charts import MeleeRow
from rules.boxer.command import attached_leaders
from rules.boxer.forced_moves import Rebuff, plan_retreat, retreat
from rules.boxer.forces import CHINESE
from rules.boxer.manoeuvre import steady_gun
from rules.boxer.melee_sides import TIE, Melee, both_sides, largest, melee_of, result_of
from rules.boxer.positions import left_to_right
from rules.boxer.state import Charge, Game, Troops
from rules.kit.close_calls import Decision, settled
from rules.kit.forced import ways_back
from rules.kit.rolls import Modifiers, luck, opposed_odds
from rules.kit.units import near
from rules.table.footprints import away_from, units_crossed
from rules.table.moves import put, shifted
from rules.table.pieces import Stand, middle
from rules.table.ranges import nearest, tape
from rules.words import count, listed, signed


@dataclass(frozen=True)
class Win:
    row: MeleeRow
    winners: list[Troops]  # the leading unit first
    loser: Troops
    ground: Sequence[Stand]  # the loser's trays as they stood
    heading: float  # the way that the loser went


def fight(state: Game, ask: Ask, charges: Sequence[Charge]) -> Win | None:
    """None if it ended in a tie that wiped out a side."""

    def verdict(view: Game) -> Decision:
        melee = melee_of(view, charges)
        attack, defence = both_sides(
            view, melee, *(largest(view, melee, s)[0] for s in (melee.attackers, melee.defenders))
        )
        guns = "".join(f", with {unit.name}" for unit in melee.attackers + melee.defenders if unit.gun)
        return Decision((attack.total - defence.total, guns), f"{attack.roll} against {defence.roll}{guns}")

    view = settled(state, ask, "What counts in this melee?", verdict, rule="B-MEL-2")
    melee = melee_of(view, charges)
    everyone, leading, first_round = melee.attackers + melee.defenders, list[Troops](), True
    while melee.attackers and melee.defenders:
        leading = [_leading(view, ask, melee, side, leading) for side in (melee.attackers, melee.defenders)]
        difference = _round(view, ask, melee, *leading, first_round=first_round)
        for unit in melee.attackers + melee.defenders:
            losses.disorder(state, unit)
        if row := result_of(state.charts, difference):
            sides = [
                [unit, *(u for u in side if u is not unit)]
                for unit, side in zip(leading, (melee.attackers, melee.defenders), strict=True)
            ]
            winners, losers = sides if difference > 0 else sides[::-1]
            return _decide(state, ask, row, winners, losers, everyone)
        _toll(state, ask, [(unit, state.charts.melee.tie_stands) for unit in leading])
        attackers, defenders = (
            [u for u in side if not losses.finished(state, u)] for side in (melee.attackers, melee.defenders)
        )
        melee, first_round = replace(melee, attackers=attackers, defenders=defenders), False
    _part(state, ask, charges, everyone)
    return None


def _leading(state: Game, ask: Ask, melee: Melee, side: list[Troops], before: list[Troops]) -> Troops:
    equals = largest(state, melee, side)
    if kept := [unit for unit in equals if unit in before]:
        return kept[0]
    text, options = (
        "Which unit leads the melee, and takes the losses?",
        {unit.id: unit.name for unit in equals},
    )
    return state.troops[ask.choose(text, side[0].side, options, rule="B-MEL-1")]


def _round(
    state: Game, ask: Ask, melee: Melee, attacker: Troops, defender: Troops, *, first_round: bool
) -> int:
    attack, defence = both_sides(state, melee, attacker, defender, first_round=first_round)
    ours, theirs = _die(state, ask, attacker, attack), _die(state, ask, defender, defence)
    edge = attack.total - defence.total
    difference = ours - theirs + edge
    row = result_of(state.charts, difference)
    lucks = [
        luck(unit.side, opposed_odds(sign * edge, 10), sign * difference > 0)
        for unit, sign in ((attacker, 1), (defender, -1))
    ]
    _, a, b = nearest(state.table, state.trays(attacker), state.trays(defender))
    ask.say(
        f"Melee: {attacker.name} rolled {attack.scored(ours)}, and {defender.name} {defence.scored(theirs)}. "
        + (
            f"{row.name} ({signed(difference)}): {(attacker if difference > 0 else defender).name} won."
            if row
            else f"{TIE}."
        ),
        "melee",
        rule="B-MEL-4",
        rulings=sorted({*attack.rulings, *defence.rulings}),
        charts=attack.charts + defence.charts,
        units=[unit.id for unit in melee.attackers + melee.defenders],
        marks=[marks.spot("melee", tape(a, b)[0], row.name if row else TIE)],
        weight=2 * (row.stands + 1 if row else 2),
        luck=lucks,
        brief=f"{row.name}. {(attacker if difference > 0 else defender).name} won." if row else f"{TIE}.",
    )
    return difference


def _die(state: Game, ask: Ask, unit: Troops, added: Modifiers) -> int:
    drawn = [marks.spot("melee", middle(state.trays(unit)).point, "rolls")]
    text, brief = f"Melee roll for {unit.name}: {added.roll}.", f"Melee for {unit.name}"
    return ask.die(text, unit.side, 10, rule="B-MEL-1", marks=drawn, brief=brief, plus=added.total)


def _toll(state: Game, ask: Ask, due: Sequence[tuple[Troops, int]]) -> None:
    for unit, stands in due:
        lost = losses.lose_stands(state, unit, stands)
        ask.say(
            f"{unit.name} lost {count(lost, 'stand')}. Now {losses.books(state, unit)}.",
            "loss",
            rule="B-MEL-4",
            brief=f"{unit.name} lost {count(lost, 'stand')}.",
            rulings=[3] if unit.gun else [],
            units=[unit.id],
            marks=[marks.spot("hit", middle(state.trays(unit)).point, f"−{lost}")],
        )


def _part(state: Game, ask: Ask, charges: Sequence[Charge], units: Sequence[Troops]) -> None:
    state.charges = [charge for charge in state.charges if charge not in charges]
    for unit in units:
        losses.clear_away(state, ask, unit)


def _decide(
    state: Game, ask: Ask, row: MeleeRow, winners: list[Troops], losers: list[Troops], everyone: list[Troops]
) -> Win:
    winner, loser = winners[0], losers[0]
    ground, enemy = state.trays(loser), state.trays(winner)
    # Each goes back from where it fought, before losses change its shape.
    pressing = [state.trays(unit) for unit in winners]
    rebuffs = {
        unit.id: Rebuff(ways_back(state.trays(unit), pressing), row.inches, row.moves, row.rout)
        for unit in losers
    }
    _toll(state, ask, [(loser, row.stands), (winner, state.charts.melee.winner_stands)])
    if others := [unit.name for unit in winners[1:] + losers[1:] if not unit.gun]:
        ask.say(f"Add a Disordered marker to {listed(others)} too.", rule="B-MEL-1", minor=True)
    _risk_leaders(state, ask, row, loser)
    trampled = _in_the_way(state, row, losers, rebuffs)
    if row.panic:
        _rating_rolls(state, ask, losers, [*everyone, *trampled])
    for gun in (unit for unit in losers if unit.gun and row.guns in ("destroyed", "captured")):
        losses.remove(state, ask, gun, row.guns, "B-MEL-4")
    fought = [c for c in state.charges if {c.charger, c.target} <= {unit.id for unit in everyone}]
    _part(state, ask, fought, everyone)
    for unit in (unit for unit in losers if not unit.fate):
        if unit.gun and row.guns == "withdraw":
            unit.suppressed = True
            ask.say(f"{unit.name}: Suppressed, and must withdraw.", "loss", rule="B-MEL-4", units=[unit.id])
            retreat(state, ask, unit, Rebuff(rebuffs[unit.id].headings, moves=1, facing_away=True))
            steady_gun(state, ask, unit)
        else:
            retreat(state, ask, unit, rebuffs[unit.id])
    for friend in trampled:
        losses.disorder(state, friend)
        text = f"The rout swept through {friend.name}. Add a Disordered marker."
        ask.say(text, "morale", rule="B-MEL-5", units=[friend.id])
    return Win(
        row,
        [unit for unit in winners if not unit.fate and not unit.gun],
        loser,
        ground,
        away_from(ground, enemy),
    )


def _risk_leaders(state: Game, ask: Ask, row: MeleeRow, loser: Troops) -> None:
    attached, rulings = (
        attached_leaders(state, loser),
        [16] if loser.side == CHINESE and not loser.kind.boxer else [],
    )
    officer, nco = f"the {losses.officer_title(loser)} of {loser.name}", f"the NCO of {loser.name}"
    if row.rout and not losses.finished(state, loser):
        sole = not (loser.officer and loser.nco)
        rulings = [16] if sole and not loser.boxers else rulings
        if loser.nco and losses.falls(ask, loser, nco, 10 if sole else row.nco, "B-MEL-4", rulings):
            loser.nco = None
        if loser.officer and losses.falls(
            ask, loser, officer, 10 if sole else row.officer, "B-MEL-4", rulings
        ):
            loser.officer = None
    for leader in attached if row.killed or row.captured else []:
        text = f"Roll for {leader.name}: killed on {row.killed} or less, captured up to {row.captured}."
        die = ask.die(text, leader.side, 10, rule="B-MEL-4")
        fate = "killed" if die <= row.killed else "captured" if die <= row.captured else ""
        text = f"{leader.name} {f'was {fate}' if fate else 'got away'} ({die})."
        ask.say(text, "loss" if fate else "note", rule="B-MEL-4", units=[leader.id], weight=3 if fate else 0)
        if fate:
            losses.lose_leader(state, ask, leader, fate)


def _in_the_way(state: Game, row: MeleeRow, losers: list[Troops], rebuffs: dict[str, Rebuff]) -> list[Troops]:
    """The friends that a rout will pass through."""
    found: dict[str, Troops] = {}
    for unit in losers if row.rout else []:
        if not unit.gun and not losses.finished(state, unit):
            thinned = state.on(state.table.lifting(tray.id for tray in losses.due_off(state, unit)))
            through = _friends_passed(thinned, unit, rebuffs[unit.id]) if thinned.trays(unit) else []
            found |= {friend.id: friend for friend in through if not friend.gun and friend not in losers}
    return list(found.values())


def _friends_passed(state: Game, unit: Troops, rebuff: Rebuff) -> list[Troops]:
    trays, plan = state.trays(unit), plan_retreat(state, unit, rebuff)
    crossed = units_crossed(state.table, trays, put(trays, shifted(trays, plan.heading, plan.distance)))
    return [state.troops[key] for key in crossed if key in state.of_side(unit.side)]


def _rating_rolls(state: Game, ask: Ask, losers: list[Troops], exempt: list[Troops]) -> None:
    side, reach = losers[0].side, state.charts.melee.panic_within
    trays = [tray for unit in losers if not unit.gun or unit is losers[0] for tray in state.trays(unit)]
    own = [part.id for unit in exempt for part in state.parts(unit)]
    others = [
        unit for unit in left_to_right(state, side, state.seen(side)) if not unit.gun and unit.id not in own
    ]

    def verdict(view: Game) -> Decision:
        shaken = [unit for unit in others if near(view.table, trays, view.trays(unit), reach)]
        return Decision(tuple(unit.id for unit in shaken), listed(unit.name for unit in shaken) or "nobody")

    view = settled(state, ask, "Who is near enough to be shaken by the rout?", verdict, rule="B-MEL-5")
    for unit in (unit for unit in others if near(view.table, trays, view.trays(unit), reach)):
        need = state.charts.ratings.needs[unit.rating]
        text = f"Rating roll for {unit.name}: {need} or more to stay steady."
        passed, (die,) = ask.hits(text, side, [need], 10, side=side, rule="B-EFF-2", each=True)
        if not passed:
            losses.disorder(state, unit)
        outcome = "steady" if passed else "shaken. Add a Disordered marker"
        text = f"{unit.name} rolled {die} on seeing the rout, needing {need}: {outcome}."
        ask.say(text, "morale", rule="B-MEL-5", charts=[state.charts.ratings], units=[unit.id])
