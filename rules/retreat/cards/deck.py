"""The deck, and drawing from it (R-SEQ-1)."""

from rules.ask import Ask
from rules.retreat.cards.card import DrawnCard, Void
from rules.retreat.cards.clubs import CLUBS
from rules.retreat.cards.diamonds import DIAMONDS
from rules.retreat.cards.hearts import HEARTS
from rules.retreat.cards.spades import SPADES
from rules.retreat.state import FRENCH, Retreat

_SUITS = {"clubs": CLUBS, "diamonds": DIAMONDS, "hearts": HEARTS, "spades": SPADES}
_COURT = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}

CARDS = {suit[0].upper() + rank: card for suit, cards in _SUITS.items() for rank, card in cards.items()}
NAMES = {
    suit[0].upper() + rank: f"{_COURT.get(rank, rank)} of {suit}"
    for suit, cards in _SUITS.items()
    for rank in cards
}


def draw(state: Retreat, ask: Ask) -> None:
    if not state.deck:
        state.deck = list(CARDS)
        ask.say("The deck is used up. Shuffle all 52 cards.", rule="R-SEQ-1", rulings=[4])
    code = ask.draw("Draw an event card.", FRENCH, {code: NAMES[code] for code in state.deck}, rule="R-SEQ-1")
    state.deck.remove(code)
    state.card, state.card_due = code, False
    story, effect = CARDS[code]
    card = DrawnCard(state, ask, code)
    ask.say(f"{NAMES[code]}. {story}", "card", rule=card.rule, weight=1)
    try:
        effect(card)
    except Void:
        ask.say(
            "There is nobody for it to happen to, so the card is void.", "card", rule=card.rule, rulings=[27]
        )
