"""The White player who changes sides."""

from collections.abc import Sequence

from rules.ask import Ask
from rules.civil_war.deck import reveal
from rules.civil_war.state import Card, Force, War
from rules.story import UMPIRE
from rules.table.footprints import Paths
from rules.table.pieces import Stand
from rules.table.ranges import nearest
from rules.table.table import Table

RULE = "C-CARD-2"


def plotting(state: War) -> Card | None:
    """The card of a defector who has yet to turn."""
    card = state.card("defection")
    return card if card and not card.shown else None


def holds_fire(state: War, unit: Force, target: Force) -> bool:
    return bool(plotting(state) and state.card_on(unit, "defection")) and not target.partisan


def may_turn(state: War, stands: Sequence[Stand], _: Paths) -> bool:
    """Whether a move first brings any White player near enough to the Reds, while he may yet be a defector."""
    card, after = state.card("defection"), state.table.with_stands(stands)
    return not (card and card.shown) and any(
        near_reds(state, player.key, after) and not near_reds(state, player.key, state.table)
        for player in state.players
        if player.side == "white"
    )


def near_reds(state: War, player: str, table: Table) -> bool:
    own = [stand for unit in state.command(player) for stand in table.of(unit.id)]
    reds = [s for unit in state.living if unit.side == "red" and not unit.partisan for s in table.of(unit.id)]
    return bool(own and reds) and nearest(table, own, reds)[0] <= state.charts.cards.defection_within


def watch(state: War, ask: Ask) -> None:
    """Turn the defector once he is near enough. It goes as measured, since a close call would give him away."""
    if (card := plotting(state)) and near_reds(state, card.player, state.table):
        announce(state, ask, card)


def announce(state: War, ask: Ask, card: Card) -> None:
    player, units = state.player(card.player), state.command(card.player)
    player.side = "red"
    for unit in units:
        unit.side, unit.acts_from, unit.leading = "red", state.turn + 1, None
    loyal = next((each.key for each in state.players if each.side == "white"), UMPIRE)
    for unit in state.living:
        if unit.vehicle and unit.player == player.key:
            unit.player = loyal
        if unit.partisan and (rising := state.card("partisans")) and rising.player == player.key:
            unit.side = "white"  # they are still against him
    reveal(state, ask, card)
    ask.say(
        f"The troops of {player.name} are Red from now on, and act from the next Red half.",
        "card",
        rule=RULE,
        rulings=[3],
        units=[unit.id for unit in units],
        weight=8,
    )
