"""Resolving a shot."""

from rules.ask import Ask
from rules.civil_war import aiming, damage, losses
from rules.civil_war.aiming import RULE
from rules.civil_war.deck import readers, reveal
from rules.civil_war.state import Card, Force, Mount, Phase, War
from rules.kit.actions import holding
from rules.kit.rolls import roll_on
from rules.kit.shooting import hits_scored
from rules.words import count, inches


def fire(state: War, ask: Ask, unit: Force, mount: Mount, target: Force, *, allowed: bool = False) -> None:
    """`allowed` is the umpire's leave for a shot that the rules forbid."""
    firer = f"{unit.name} ({mount.name})" if unit.vehicle else unit.name
    power = aiming.firepower(state, unit, mount)
    if not (aimed := power.settle(ask, state.table, target, allowed=allowed, firer=firer)):
        return
    if mount.key not in unit.fired:
        unit.fired.append(mount.key)
    unit.opened_fire |= state.phase == Phase.OPENING_FIRE and state.half == unit.side
    number = power.dice
    if mount.artillery and (shortage := state.card_on(unit, "shortage")):
        number = _shells_to_hand(state, ask, unit, shortage, number)
    if not number:
        return
    drawn = aimed.marks
    if aiming.harmless(mount, target):
        text = f"{firer} fired at {target.name}, but bullets do nothing to it."
        ask.say(text, "fire", rule="C-TRN-4", rulings=[12], units=[unit.id, target.id], marks=drawn)
        _spend(state, ask, unit, mount, number)
        return
    text = power.odds(aimed, number)
    hits, _ = ask.hits(
        f"{firer} firing at {target.name}: {text}.",
        unit.player,
        [aimed.need] * number,
        side=unit.side,
        rule=RULE,
        marks=drawn,
    )
    how_far = f", {inches(aimed.line.distance, 1)} away" if aimed.line else ""
    moving = mount.artillery and target.vehicle and target.vehicle.under_way
    ask.say(
        f"{firer} fired at {target.name}{how_far}. {text}: {count(hits, 'hit')}.",
        "fire",
        rule=RULE,
        rulings=holding({6: unit.grudging, 11: moving}),
        charts=power.charts,
        units=[unit.id, target.id],
        marks=drawn,
        weight=hits,
        minor=not hits,
        brief=hits_scored(hits),
    )
    _spend(state, ask, unit, mount, number)
    if target.vehicle:
        damage.strike(state, ask, unit, mount, target, target.vehicle, hits)
    else:
        chart = state.charts.fire
        losses.suffer(
            state,
            ask,
            target,
            hits * (chart.shell_removes if mount.artillery else chart.bullet_removes),
            RULE,
        )


def _shells_to_hand(state: War, ask: Ask, unit: Force, card: Card, wanted: int) -> int:
    reveal(state, ask, card)
    chart, rule = state.charts.cards, "C-CARD-3"
    (found,) = roll_on(
        ask, f"How many shells can {unit.name} find?", unit.player, chart.shortage_shells, rule
    )
    shells = min(found, wanted)
    text = f"{unit.name} found {count(shells, 'shell') if shells else 'no shells this turn'}."
    ask.say(text, "card", rule=rule, rulings=[] if shells else [4], charts=[chart], units=[unit.id])
    return shells


def _spend(state: War, ask: Ask, unit: Force, mount: Mount, shells: int) -> None:
    if mount.rounds is not None:
        mount.rounds -= shells
        if not mount.rounds:
            ask.say(
                f"{unit.name} ran out of rounds for {mount.name}.",
                rule="C-TRN-1",
                rulings=[9],
                units=[unit.id],
            )
    if card := state.card_on(unit, "ammunition"):
        card.volleys[unit.id] = card.volleys.get(unit.id, 0) + 1
        text = f"{unit.name}: ammunition for {count(aiming.volleys_left(state, unit) or 0, 'more turn')} of fire."
        ask.say(
            text, "card", rule="C-CARD-7", rulings=[8], units=[unit.id], only=readers(state, card), minor=True
        )
