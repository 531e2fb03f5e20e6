"""Units in contact."""

from fractions import Fraction

from rules import marks
from rules.ask import Ask
from rules.civil_war import losses, movement
from rules.civil_war.state import Force, War
from rules.kit.actions import holding
from rules.kit.charges import contacts
from rules.kit.close_calls import Decision, settled_gap
from rules.kit.rolls import Modifiers, luck, opposed_odds
from rules.table.pieces import middle
from rules.table.ranges import nearest, tape
from rules.table.table import Table

RULE = "C-MEL-1"


def touching(state: War, table: Table, attacker: Force, defender: Force) -> bool:
    return bool(contacts(table, attacker.id, [defender.id], state.charts.melee.contact_within))


def due(state: War) -> list[tuple[Force, Force]]:
    """The attackers and defenders that have yet to fight in this phase. A close call counts."""
    return [
        (attacker, defender)
        for attacker in state.living
        if attacker.side == state.half and attacker.troops
        if attacker.acts_from <= state.turn and not state.mutinous(attacker)  # the rest only defend
        for defender in state.enemies(attacker)
        if defender.troops and (attacker.id, defender.id) not in state.fought
        if touching(state, state.table.leaning(1), attacker, defender)
    ]


def modifiers(state: War, unit: Force, enemy: Force) -> Modifiers:
    chart, found = state.charts.melee, Modifiers(6)
    found.add("mounted", chart.mounted_against_foot, when=unit.mounted and not enemy.mounted)
    found.add("led heroically", chart.led, when=state.leader(unit))
    found.add("numbers", chart.outnumbering, when=unit.figures >= chart.outnumbering_ratio * enemy.figures)
    found.add("after mutiny", state.charts.rally.grudging, when=unit.grudging)
    return found


def chance_to_win(state: War, attacker: Force, defender: Force) -> Fraction:
    return opposed_odds(
        modifiers(state, attacker, defender).total - modifiers(state, defender, attacker).total
    )


def fight(state: War, ask: Ask, attacker: Force, defender: Force) -> None:
    state.fought.append((attacker.id, defender.id))

    def verdict(view: War) -> Decision:
        touches = touching(state, view.table, attacker, defender)
        return Decision(touches, "in contact" if touches else "not in contact")

    text = f"Are {attacker.name} and {defender.name} touching?"
    if not verdict(settled_gap(state, ask, text, verdict, attacker.id, defender.id, RULE)).outcome:
        return
    _, own, theirs = nearest(state.table, state.table.of(attacker.id), state.table.of(defender.id))
    chance = chance_to_win(state, attacker, defender)
    (attack, attack_text), (defence, defence_text) = (
        _score(state, ask, *pair) for pair in ((attacker, defender), (defender, attacker))
    )
    loser = defender if attack > defence else attacker
    outcome = "A tie, so the attacker gave way" if attack == defence else f"{loser.name} gave way"
    ask.say(
        f"{attacker.name} attacked {defender.name}: {attack_text} against {defence_text}. {outcome}.",
        "melee",
        rule=RULE,
        rulings=holding({6: attacker.grudging or defender.grudging}),
        charts=[state.charts.melee],
        units=[attacker.id, defender.id],
        marks=[marks.spot("melee", tape(own, theirs)[0])],
        weight=3 + abs(attack - defence),
        luck=[luck(attacker.side, chance, attack > defence)],
        brief=f"{outcome}.",
    )
    losses.suffer(state, ask, loser, abs(attack - defence), RULE)
    if not loser.lost:
        movement.fall_back(state, ask, loser, RULE)


def _score(state: War, ask: Ask, unit: Force, enemy: Force) -> tuple[int, str]:
    found = modifiers(state, unit, enemy)
    named = "".join(f", {note}" for note in found.notes)
    drawn = [marks.spot("melee", middle(state.table.of(unit.id)).point, "rolls")]
    text, brief = f"Melee: roll for {unit.name}{named}.", f"Melee for {unit.name}"
    die = ask.die(text, unit.player, rule=RULE, marks=drawn, brief=brief, plus=found.total)
    total = die + found.total
    return total, f"{total} (die {die}{named})" if named else str(total)
