"""The numbers in each unit's books, and the umpire's edits to them."""

from collections.abc import Callable
from functools import lru_cache, partial

from rules.ask import Ask
from rules.civil_war import aiming, cards, losses
from rules.civil_war.deck import NAMES, readers
from rules.civil_war.state import Card, CardKey, Force, Vehicle, War
from rules.kit.units import take_off, thinned
from rules.offers import Counter

Entry = tuple[Counter, Callable[[int], None]]  # with what sets it


@lru_cache(maxsize=4096)
def _counter(
    key: str, label: str, value: int, most: int, shown: bool, words: tuple[str, ...] = ()
) -> Counter:
    return Counter(key=key, label=label, value=value, most=most, shown=shown, words=list(words))


def _number(key: str, label: str, owner: object, name: str, most: int, shown: bool = True) -> Entry:
    value = getattr(owner, name)
    return _counter(key, label, value, max(most, value), shown), partial(setattr, owner, name)


def _flag(key: str, label: str, value: bool, change: Callable[[bool], None]) -> Entry:
    return _counter(key, label, int(value), 1, False, ("no", "yes")), lambda number: change(bool(number))


def _field(owner: object, name: str, label: str) -> Entry:
    return _flag(name, label, getattr(owner, name), partial(setattr, owner, name))


def _fired(unit: Force, key: str, fired: bool) -> None:
    unit.fired = [each for each in unit.fired if each != key] + [key] * fired


def entries(state: War, unit: Force, *, dealing: bool = False) -> list[Entry]:
    """`dealing` adds the game-master's hand of chance cards, kept with each player's first unit."""
    found = _aboard(state, unit, unit.vehicle) if unit.vehicle else _afoot(state, unit)
    found += [_field(unit, "ordered", "Has had its move"), _field(unit, "moved", "Counts as having moved")]
    found += [
        _flag(
            f"fired:{mount.key}",
            f"Has fired {mount.name}",
            mount.key in unit.fired,
            partial(_fired, unit, mount.key),
        )
        for mount in aiming.weapons(unit)
    ]
    if aiming.weapons(unit):
        found.append(_field(unit, "opened_fire", "Opened fire, so cannot move"))
    if unit.troops or unit.type == "train":
        found.append(_field(unit, "test_due", "Morale test due"))
    if dealing and not unit.partisan and unit is next(iter(state.command(unit.player)), None):
        found += _hand(state, unit.player)
    return found


def _afoot(state: War, unit: Force) -> list[Entry]:
    found = [_number("figures", "Figures", unit, "figures", unit.strength, unit.troops)]
    if unit.type == "cavalry":
        found.append(_field(unit, "mounted", "Mounted"))
    if unit.type == "field-section":
        found.append(
            _number("barred_on", "Turn when barred from the ice", unit, "barred_on", state.turn, False)
        )
    if unit.troops:
        found.append(_field(unit, "grudging", "Obeys grudgingly"))
    card, left = state.card_on(unit, "ammunition"), aiming.volleys_left(state, unit)
    if card and left is not None:
        stock = aiming.volleys_at_first(state, unit)
        counter = Counter(key="volleys", label="Turns of fire", value=left, most=stock)
        found.append((counter, lambda value: card.volleys.update({unit.id: stock - value})))
    if (rising := state.card("mutiny")) and rising.mutineers == unit.id:
        found.append(
            _flag(
                "mutiny", "In mutiny", True, lambda on: setattr(rising, "mutineers", unit.id if on else None)
            )
        )
    return found


def _aboard(state: War, unit: Force, vehicle: Vehicle) -> list[Entry]:
    train, boat = state.charts.train, state.charts.boat
    if unit.type == "train":
        found = [
            _number("hits", "Hits", vehicle, "hits", 99),
            _number("body_hits", "Body hits", vehicle, "body_hits", 99, state.options.train_body_hits_only),
            _number("crew", "Crew", vehicle, "crew", train.crew),
            _number(
                "infantry", "Infantry aboard", vehicle, "infantry", train.infantry, bool(vehicle.infantry)
            ),
            _field(vehicle, "withdrawing", "Must withdraw"),
        ]
    else:
        found = [
            _number("body_hits", "Hull hits", vehicle, "body_hits", boat.sinks_at),
            _number("crew", "Crew", vehicle, "crew", boat.crew),
            _field(vehicle, "icebound", "Caught in the ice"),
            _field(vehicle, "wreck", "Sunk, with its deck above water"),
        ]
    for mount in vehicle.mounts:
        name = mount.name.capitalize()
        found.append(_number(f"gunners:{mount.key}", f"{name} gunners", mount, "gunners", 999))
        if mount.rounds is not None:
            found.append(
                _number(f"rounds:{mount.key}", f"{name} rounds", mount, "rounds", train.rounds_per_gun)
            )
    return [*found, _field(vehicle, "under_way", "Moving target"), _field(unit, "lost", "Lost")]


def _hand(state: War, player: str) -> list[Entry]:
    def deal(key: CardKey, turn: int) -> None:
        kept = [card for card in state.cards if card.key != key or (not turn and card.player != player)]
        state.cards = kept + [Card(key=key, player=player, turn=turn)] * bool(turn)

    turns = {card.key: card.turn for card in state.cards if card.player == player}
    most = max([state.charts.game.turns, *turns.values()])
    words = ("not his", *(f"turn {turn}" for turn in range(1, most + 1)))
    return [
        (_counter(f"card:{key}", f"Card: {name}", turns.get(key, 0), most, False, words), partial(deal, key))
        for key, name in NAMES.items()
        if not state.card(key) and cards.eligible(state, key, state.player(player))
    ]


def edit(state: War, unit_id: str, key: str, value: int, ask: Ask) -> None:
    unit = state.units[unit_id]
    counter, change = next(entry for entry in entries(state, unit, dealing=True) if entry[0].key == key)
    secret = {"volleys": state.card("ammunition"), "mutiny": state.card("mutiny")}.get(key)
    only = (
        []
        if key.startswith("card:") and not state.options.open_cards
        else readers(state, secret)
        if secret
        else None
    )
    change(value)
    after = ""
    if key in ("figures", "lost"):
        unit.figures = value if key == "figures" else max(unit.strength, 1) * (not value)
        unit.lost = False
        state.table, spent = thinned(state.table, unit.id, unit.figures)
        after = take_off(spent)
        if not unit.figures:
            losses.strike_off(state, unit)
    before, now = (counter.words[each] if counter.words else each for each in (counter.value, value))
    name = state.player(unit.player).name if key.startswith("card:") else unit.name
    ask.say(
        f"The umpire changes {name}. {counter.label}: {now}, was {before}.{after}",
        "umpire",
        units=[unit.id],
        only=only,
    )
