"""The search and fight tables (R-SEARCH, R-FIGHT)."""

from rules.ask import Ask
from rules.kit.rolls import roll_on
from rules.retreat import chips, halts
from rules.retreat.aiming import Victim
from rules.retreat.casualties import Casualties, strike
from rules.retreat.charts import FightRow
from rules.retreat.distances import officer_present, sees_enemy
from rules.retreat.picking import pick_man, pick_men
from rules.retreat.state import FRENCH, Halt, Man, Retreat, Troops
from rules.words import count, listed

FINDS = {
    "nothing": "nothing but snow",
    "scraps": "a few scraps to eat",
    "comrade": "an old friend, frozen stiff",
    "loot": "plunder worth stopping for",
    "food": "enough for a real meal",
    "horse": "a stray horse",
    "vodka": "vodka, and not enough to go round",
    "snake": "a snake",
}


def search(state: Retreat, ask: Ask, unit: Troops) -> None:
    rule, chart = "R-SEARCH", state.charts.search
    state.searched = True
    (row,) = roll_on(ask, f"Roll for the search by {unit.name}.", FRENCH, chart.rows, rule)
    ask.say(
        f"{unit.name} searched and found {FINDS[row.find]}.",
        "card",
        rule=rule,
        charts=[chart],
        units=[unit.id],
    )
    match row.find:
        case "loot":
            _loot(state, ask, unit)
        case "horse":
            _horse(ask, unit)
        case "vodka":
            fight(state, ask, unit)
        case "snake":
            if ask.die(f"The snake bites on a {chart.snake_bites}.", FRENCH, rule=rule) >= chart.snake_bites:
                strike(state, ask, [Victim(unit, pick_man(ask, unit, unit.living, rule))], rule)
            else:
                ask.say("It bit nobody.", "card", rule=rule)
    chips.change(state, ask, unit, row.chips, rule, rulings=[32], charts=[chart])


def _loot(state: Retreat, ask: Ask, unit: Troops) -> None:
    turns = state.charts.search.loot_turns
    if officer_present(state, unit) or sees_enemy(state, unit):
        options = {"leave": "Leave it and march on", "loot": f"Halt for {count(turns, 'turn')}"}
        text = f"With an officer present or the enemy in sight, {unit.name} need not stop to loot."
        if ask.choose(text, FRENCH, options, rule="R-SEARCH") == "leave":
            ask.say(f"{unit.name} left it where it lay.", "order", rule="R-SEARCH", units=[unit.id])
            return
    halts.begin(
        state,
        ask,
        Halt(why="looting", rule="R-SEARCH", units=[unit.id], first=state.turn + 1, last=state.turn + turns),
    )


def _horse(ask: Ask, unit: Troops) -> None:
    walking = {str(man.number): man for man in unit.living if not man.mounted}
    options = {"meat": "Eat it"} | ({"mount": "Mount a man on it"} if walking else {})
    if ask.choose("What becomes of the horse?", FRENCH, options, rule="R-SEARCH") == "meat":
        ask.say(f"{unit.name} ate the horse.", "order", rule="R-SEARCH", units=[unit.id])
        return
    labels = {key: f"Man {key}{' (wounded)' if man.wounded else ''}" for key, man in walking.items()}
    rider = walking[ask.choose("Who rides?", FRENCH, labels, rule="R-SEARCH")]
    rider.horse = 0
    ask.say(f"Man {rider.number} of {unit.name} now rides.", "order", rule="R-SEARCH", units=[unit.id])


def fight(state: Retreat, ask: Ask, unit: Troops) -> None:
    rule, chart = "R-FIGHT", state.charts.fight
    if len(unit.living) < 2:
        ask.say(
            f"The last man of {unit.name} has nobody to quarrel with.", "card", rule=rule, units=[unit.id]
        )
        return
    brawlers, bonus = pick_men(ask, unit, unit.living, 2, rule), 0
    ask.say(
        f"Men {_numbers(brawlers)} of {unit.name} came to blows.",
        "card",
        rule=rule,
        rulings=[32],
        units=[unit.id],
    )
    while len(brawlers := [man for man in unit.living if man in brawlers]) >= 2:
        score = ask.die(
            f"How does the fight go?{f' The roll has {bonus:+}.' if bonus else ''}", FRENCH, rule=rule
        )
        row = chart.rows[min(score + bonus, len(chart.rows)) - 1]
        joining = pick_men(ask, unit, [man for man in unit.living if man not in brawlers], row.join, rule)
        hurt = pick_men(ask, unit, brawlers, row.kill + row.wound, rule)
        total = f"{score} + {bonus}" if bonus else f"{score}"
        ask.say(
            f"The fight, on {total}: {_course(row, joining)}.",
            "card",
            rule=rule,
            charts=[chart],
            units=[unit.id],
        )
        fallen = Casualties(state)
        for number, man in enumerate(hurt):
            fallen.hit(Victim(unit, man), kill=number < row.kill)
        fallen.report(ask, rule, tallied=row.chips >= 0)
        chips.change(state, ask, unit, row.chips, rule, rulings=[32], charts=[chart])
        brawlers, bonus = brawlers + joining, bonus + row.bonus
        if row.ends:
            return


def _numbers(men: list[Man]) -> str:
    return listed(sorted(man.number for man in men))


def _course(row: FightRow, joining: list[Man]) -> str:
    if row.kill or row.wound:
        return "it ended in blood" if row.ends else "blood was drawn, and it went on"
    if row.ends:
        return "they shook hands, and all felt the better for it" if row.chips > 0 else "it blew over"
    return (
        f"it spread to {'man' if len(joining) == 1 else 'men'} {_numbers(joining)}"
        if joining
        else "it went on"
    )
