"""The seven chance cards: what each says, and who may know of it.

Everything that is shown to a seat is worked out from `known_to(state, seat)`, which lacks the other cards
altogether. So no list, reason or number can depend on one of them.
"""

from rules.ask import Ask
from rules.civil_war.state import Card, CardKey, War
from rules.story import UMPIRE
from rules.words import inches

NAMES: dict[CardKey, str] = {
    "partisans": "Partisans",
    "defection": "Defection",
    "shortage": "Shell shortage",
    "ice": "Ice bridge",
    "mutiny": "Mutiny",
    "cold": "Bitter cold",
    "ammunition": "Low ammunition",
}


def rule_of(key: CardKey) -> str:
    return f"C-CARD-{list(NAMES).index(key) + 1}"


def known_to(state: War, seat: str) -> War:
    """The game as far as a seat may know it, for reading only."""
    if seat == UMPIRE or state.options.open_cards or state.result:
        return state
    cards = [card for card in state.cards if card.shown or (card.delivered and card.player == seat)]
    return state.model_copy(update={"cards": cards})


def is_secret(state: War, card: Card | None) -> bool:
    return card is not None and not (card.shown or state.options.open_cards)


def readers(state: War, card: Card) -> list[str] | None:
    """The seats that may read a line about a card, besides the umpire. None is everyone."""
    if not is_secret(state, card):
        return None
    return [card.player] if card.delivered else []


def warned(state: War, card: Card, text: str) -> str:
    """The text of an action that starts with a card's own die, and so shows the card as it is declared."""
    return f"{text}. Shows the secret card" if is_secret(state, card) else text


def to_come(state: War) -> str:
    """The cards that have been dealt but not delivered."""
    cards = sorted((card for card in state.cards if not card.delivered), key=lambda card: card.turn)
    return "; ".join(
        f"{NAMES[card.key]} to {state.player(card.player).name} on turn {card.turn}" for card in cards
    )


def wording(state: War, card: Card) -> str:
    chart, name = state.charts.cards, state.player(card.player).name
    mutineers = state.units[card.mutineers].name if card.mutineers else ""
    texts: dict[CardKey, str] = {
        "partisans": f"Peasants have seized a village, and {name} is ordered to put them down.",
        "defection": (
            f"{name} has gone over to the Reds."
            if card.shown
            else f"{name} is to go over to the Reds. His men turn when any comes within "
            f"{inches(chart.defection_within)} of a Red stand, and may not attack Reds before then."
        ),
        "shortage": f"The field guns of {name} roll for their shells whenever they try to fire.",
        "ice": f"{name} has found ice that will bear troops, {inches(chart.ice_upstream)} upstream of the railway "
        f"bridge. Crossing it costs {inches(chart.ice_cost)}, and guns risk going through.",
        "mutiny": (
            f"{mutineers} will neither move nor fire until {name} rallies them."
            if mutineers
            else f"A unit of {name} refuses its orders."
        ),
        "cold": f"Unless led heroically, the troops of {name} move less: infantry by {inches(chart.cold_infantry)}, "
        f"cavalry by {inches(chart.cold_cavalry)} and guns by {inches(chart.cold_artillery)}.",
        "ammunition": f"The troops of {name} have few turns of fire left: infantry {chart.ammunition_infantry}, "
        f"guns {chart.ammunition_artillery} and cavalry {chart.ammunition_cavalry}.",
    }
    return f"{NAMES[card.key]}: {texts[card.key]}"


def reveal(state: War, ask: Ask, card: Card) -> None:
    """Show a card to everyone, now that its effect can be seen."""
    if not card.shown:
        secret, card.shown = is_secret(state, card), True
        ask.say(wording(state, card), "card", rule=rule_of(card.key), weight=4, reveals=secret)
