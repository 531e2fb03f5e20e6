"""Dealing the chance cards in secret, and delivering each when it is due."""

from rules.ask import Ask
from rules.civil_war import ground, mutiny, partisans
from rules.civil_war.deck import NAMES, readers, rule_of, to_come, wording
from rules.civil_war.state import Card, CardKey, Player, War
from rules.kit.rolls import pick
from rules.story import UMPIRE

RULE = "C-CARD-0"


def eligible(state: War, key: CardKey, player: Player) -> bool:
    """Whether a card could affect this player."""
    if (key == "ice" and not ground.ice_bridge(state)) or (key == "defection" and player.side != "white"):
        return False
    return any(
        unit.type == "field-section" if key == "shortage" else unit.troops
        for unit in state.command(player.key)
    )


def deal(state: War, ask: Ask) -> None:
    if state.options.card_chance > 6:
        return
    for key in NAMES:
        if not any(card.key == key for card in state.cards):  # unless the umpire has dealt it by hand
            dice_for(state, ask, key)
    if not state.options.open_cards:
        ask.say("The game-master dices in secret for the chance cards.", rule=RULE, minor=True)
    only: list[str] | None = None if state.options.open_cards else []
    ask.say(f"The deal: {to_come(state) or 'no card is used'}.", "card", rule=RULE, rulings=[1], only=only)


def dice_for(state: War, ask: Ask, key: CardKey) -> None:
    name, need, secret = NAMES[key], state.options.card_chance, not state.options.open_cards
    players = [player for player in state.players if eligible(state, key, player)]
    used = ask.die(f"{name}: the card is used on {need}+.", UMPIRE, rule=RULE, secret=secret) >= need
    if used and players:
        player = pick(
            ask, f"{name}: who gets it?", UMPIRE, players, lambda each: each.name, RULE, secret=secret
        )
        turn = ask.die(f"{name}: on which turn does it come?", UMPIRE, rule=RULE, secret=secret)
        state.cards.append(Card(key=key, player=player.key, turn=turn))


def deliver(state: War, ask: Ask) -> None:
    """Hand over the cards that are due in this half, in the deck's order."""
    for card in sorted(state.cards, key=lambda card: rule_of(card.key)):
        if card.delivered or card.turn > state.turn or state.player(card.player).side != state.half:
            continue
        card.delivered = True
        if card.key == "partisans":
            partisans.rise(state, ask, card)
        elif card.key == "mutiny":
            mutiny.break_out(state, ask, card)
        else:
            only = readers(state, card)
            ask.say(wording(state, card), "card", rule=rule_of(card.key), only=only, reveals=only is not None)
