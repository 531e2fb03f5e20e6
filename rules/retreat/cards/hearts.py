"""The hearts."""

from rules.retreat import halts, picking
from rules.retreat.aiming import Victim
from rules.retreat.cards.card import DrawnCard, Suit, healthy, wounded
from rules.retreat.cards.diamonds import pursuit
from rules.retreat.casualties import remove
from rules.retreat.state import Order


def _horse_falls(card: DrawnCard) -> None:
    rider = card.man(lambda man: man.mounted)
    card.harm(Victim(rider.unit, rider.man, horse=True), "kill")
    if card.odd("Odd, its rider is hurt in the fall."):
        card.harm(rider, "wound")
    else:
        card.say("Its rider is unhurt, and walks from now on.", rider.unit)
    card.chips()


def _noise(card: DrawnCard) -> None:
    officer = card.officer()
    cavalry = [unit for unit in card.state.troops() if unit.type == "cavalry"]
    party = card.some([unit for unit in (officer, card.unit(cavalry) if cavalry else None) if unit])
    flank = picking.pick_flank(card.ask, card.rule)
    for unit in party:
        card.order(unit, Order(kind="noise", card=card.code, flank=flank))


def _jumpy(card: DrawnCard) -> None:
    unit = card.unit()
    if unit.rounds:
        halts.fire_at_nothing(card.ask, unit, card.rule)
    card.order(unit, Order(kind="bolt", card=card.code))


def _madman(card: DrawnCard) -> None:
    first = card.man(healthy)
    rest = [man for man in first.unit.living if man is not first.man]
    chasing = picking.pick_men(card.ask, first.unit, rest, card.number("victims"), card.rule)
    remove(card.state, card.ask, first.unit, [first.man, *chasing], card.rule)
    card.chips()


def _wounded_found(card: DrawnCard) -> None:
    men = card.number("men")
    card.french(card.away(), "Abandoned wounded", "wounded", men)


def _vanish(card: DrawnCard, end: int) -> None:
    card.some(card.state.troops())
    for _ in range(card.number("victims")):
        if card.state.troops():
            card.harm(card.end_man(end), "remove")
    card.chips()


def _raiders(card: DrawnCard) -> None:
    men = card.number("men")
    card.russians(card.away(), men, "cavalry")


HEARTS: Suit = {
    "2": ("Cossacks are following the column's tracks.", pursuit),
    "3": ("The wounded can bear no more.", lambda card: card.befall("kill", wounded)),
    "4": ("A horse goes down on the ice and does not rise.", _horse_falls),
    "5": (
        "A wounded rider slides from his saddle, dead.",
        lambda card: card.befall("kill", lambda man: man.wounded and man.mounted),
    ),
    "6": ("Something is moving out there. An officer takes the cavalry to look.", _noise),
    "7": (
        "Some men will go no further until they are warm.",
        lambda card: card.halt([card.unit()], "lighting a fire"),
    ),
    "8": ("A wound opens again, and this time it is fatal.", lambda card: card.befall("kill", wounded)),
    "9": ("Nerves snap: a unit fires at shadows and runs.", _jumpy),
    "10": ("A man runs screaming into the white, and his friends go after him.", _madman),
    "J": ("Wounded men lie where an earlier column left them.", _wounded_found),
    "Q": ("Someone looks back, and the last men are no longer there.", lambda card: _vanish(card, -1)),
    "K": ("The man in front walks into the fog and is gone.", lambda card: _vanish(card, 1)),
    "A": ("Cossacks burst out of the snow.", _raiders),
}
