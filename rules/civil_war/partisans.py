"""The partisans, who seize a village and are run by the game-master."""

from functools import partial

from rules import marks
from rules.ask import Ask
from rules.civil_war import arrivals, ground
from rules.civil_war.deck import readers, reveal
from rules.civil_war.state import SIDES, Card, Force, War, other
from rules.kit.orders import centred_in
from rules.story import UMPIRE
from rules.table.pieces import Terrain

RULE = "C-CARD-1"


def rise(state: War, ask: Ask, card: Card) -> None:
    empty = _empty_villages(state)
    if not empty:
        text = "Partisans: no village is empty, so the card is void."
        ask.say(text, "card", rule=RULE, rulings=[2], only=readers(state, card))
        state.cards.remove(card)
        return
    reveal(state, ask, card)
    names = {key: village.name or f"Village {key}" for key, village in empty.items()}
    drawn = [marks.area("zone", village.shape, names[key]) for key, village in empty.items()]
    key = ask.choose("Which village do the partisans hold?", UMPIRE, names, rule=RULE, marks=drawn)
    zone, side = empty[key].shape.difference(ground.field(state).water), other(state.player(card.player).side)
    troops, units = state.charts.troops, []
    for kind, name, figures in (
        ("infantry", "Partisans", troops.infantry.figures),
        ("machine-gun", "Partisan machine gun", troops.machine_gun.figures),
    ):
        key_of_unit = arrivals.free_id(state, f"partisan-{kind}")
        unit = Force(
            id=key_of_unit, name=name, side=side, type=kind, player=UMPIRE, strength=figures, figures=figures
        )
        arrivals.bring_on(
            state,
            ask,
            f"Put down {name}, {figures} figures, in {names[key]}.",
            unit,
            zone,
            partial(centred_in, zone),
            (zone.centroid.x, zone.centroid.y),
            RULE,
        )
        units.append(unit.id)
    ask.say(
        f"Partisans hold {names[key]}. The game-master runs them in the {SIDES[side]} half.",
        "card",
        rule=RULE,
        rulings=[2],
        charts=[troops],
        units=units,
        marks=[marks.area("zone", zone)],
        weight=4,
    )


def _empty_villages(state: War) -> dict[str, Terrain]:
    villages = [piece for piece in state.table.terrain if piece.kind == "village"]
    return {
        str(number): village
        for number, village in enumerate(villages, 1)
        if not any(map(village.holds, state.table.placed))
        and not village.shape.within(ground.field(state).water)
    }
