"""The numbers in each unit's books, and the umpire's edits to them."""

from collections.abc import Mapping
from functools import partial
from operator import setitem

from rules.ask import Ask
from rules.civil_war import aiming, dealing, losses, sequence
from rules.civil_war.deck import NAMES, readers
from rules.civil_war.state import Card, CardKey, Force, Vehicle, War
from rules.kit import counters
from rules.kit.counters import Editable, choice, field, quantity, switch
from rules.kit.losses import match_stands


def _fired(unit: Force, key: str, fired: bool) -> None:
    unit.fired = [each for each in unit.fired if each != key] + ([key] if fired else [])


def books(state: War, unit: Force, *, with_hand: bool = False) -> list[Editable]:
    """`with_hand` adds the game-master's hand of chance cards, kept with each player's first unit."""
    found = _aboard(state, unit, unit.vehicle) if unit.vehicle else _afoot(state, unit)
    found += [field(unit, "ordered", "Has had its move"), field(unit, "moved", "Counts as having moved")]
    for mount in aiming.weapons(unit):
        change = partial(_fired, unit, mount.key)
        found.append(switch(f"fired:{mount.key}", f"Has fired {mount.name}", mount.key in unit.fired, change))
    if aiming.weapons(unit):
        found.append(field(unit, "opened_fire", "Opened fire, so cannot move"))
    if unit.troops or unit.type == "train":
        found.append(field(unit, "test_due", "Morale test due"))
    if with_hand and not unit.partisan and unit is next(iter(state.command(unit.player)), None):
        found += _hand(state, unit.player)
    return found


def _afoot(state: War, unit: Force) -> list[Editable]:
    found = [field(unit, "figures", "Figures", unit.strength, shown=unit.troops)]
    if unit.type == "cavalry":
        found.append(field(unit, "mounted", "Mounted"))
    if unit.type == "field-section":
        found.append(field(unit, "barred_on", "Turn when barred from the ice", state.turn, shown=False))
    if unit.troops:
        found.append(field(unit, "grudging", "Obeys grudgingly"))
    card, left = state.card_on(unit, "ammunition"), aiming.volleys_left(state, unit)
    if card and left is not None:
        most = aiming.volleys_at_first(state, unit)
        volleys = quantity(
            "volleys", "Turns of fire", left, lambda to: setitem(card.volleys, unit.id, most - to), most
        )
        found.append(volleys.secret(readers(state, card)))
    if (rising := state.card("mutiny")) and rising.mutineers == unit.id:
        mutiny = switch(
            "mutiny", "In mutiny", True, lambda on: setattr(rising, "mutineers", unit.id if on else None)
        )
        found.append(mutiny.secret(readers(state, rising)))
    return found


def _aboard(state: War, unit: Force, vehicle: Vehicle) -> list[Editable]:
    train, boat = state.charts.train, state.charts.boat
    if unit.type == "train":
        found = [
            field(vehicle, "hits", "Hits", 99),
            field(vehicle, "body_hits", "Body hits", 99, shown=state.options.train_body_hits_only),
            field(vehicle, "crew", "Crew", train.crew),
            field(vehicle, "infantry", "Infantry aboard", train.infantry, shown=bool(vehicle.infantry)),
            field(vehicle, "withdrawing", "Must withdraw"),
        ]
    else:
        found = [
            field(vehicle, "body_hits", "Hull hits", boat.sinks_at),
            field(vehicle, "crew", "Crew", boat.crew),
            field(vehicle, "icebound", "Caught in the ice"),
            field(vehicle, "wreck", "Sunk, with its deck above water"),
        ]
    for mount in vehicle.mounts:
        name = mount.name.capitalize()
        found.append(field(mount, "gunners", f"{name} gunners", key=f"gunners:{mount.key}"))
        if mount.rounds is not None:
            found.append(
                field(mount, "rounds", f"{name} rounds", train.rounds_per_gun, key=f"rounds:{mount.key}")
            )
    return [*found, field(vehicle, "under_way", "Moving target"), field(unit, "lost", "Lost")]


def _hand(state: War, player: str) -> list[Editable]:
    def deal(key: CardKey, turn: int) -> None:
        state.cards = [
            card for card in state.cards if card.key != key or (not turn and card.player != player)
        ]
        state.cards += [Card(key=key, player=player, turn=turn)] if turn else []

    turns = {card.key: card.turn for card in state.cards if card.player == player}
    words = [
        "not his",
        *(f"turn {turn + 1}" for turn in range(max([state.charts.game.turns, *turns.values()]))),
    ]
    only: list[str] | None = None if state.options.open_cards else []
    return [
        choice(f"card:{key}", f"Card: {name}", turns.get(key, 0), partial(deal, key), words).secret(
            only, state.player(player).name
        )
        for key, name in NAMES.items()
        if not state.card(key) and dealing.eligible(state, key, state.player(player))
    ]


def edit(state: War, unit_id: str, values: Mapping[str, int], ask: Ask) -> None:
    unit, held = state.units[unit_id], sequence.at_bridge(state, state.table)
    counters.edit(ask, unit, books(state, unit, with_hand=True), values)
    if "lost" in values:
        unit.figures = 0 if unit.lost else max(unit.strength, 1)
    if values.keys() & {"figures", "lost"}:
        unit.lost = False
        match_stands(state, ask, unit, unit.figures)
        if not unit.figures:
            losses.strike_off(state, unit)
    if state.result and sequence.at_bridge(state, state.table) != held:
        sequence.finish(state, ask)
