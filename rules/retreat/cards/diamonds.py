"""The diamonds."""

from rules.retreat import chips, picking
from rules.retreat.cards.card import DrawnCard, Suit, healthy
from rules.retreat.casualties import remove
from rules.retreat.duties import waits_for_gun
from rules.retreat.road import lead_first, position
from rules.retreat.state import FRENCH, Order
from rules.retreat.zones import Zone
from rules.words import count


def _old_guard(card: DrawnCard) -> None:
    column, men = card.state.active(FRENCH), card.number("men")
    guard = card.french(card.on_a_flank(card.unit), "Old Guard", "infantry", men)
    card.halt(column, "waiting for the Old Guard", awaits="stragglers", subject=guard.id)


def _wounded_officer(card: DrawnCard) -> None:
    lead = card.lead()
    if not card.odd("Odd, he joins the column. Even, the men fall on his horse."):
        card.say(f"{lead.name} butchered the horse, and the officer was left behind.", lead)
        card.halt([lead], "butchering the horse")
        return
    zone = Zone(card.state, "away", card.state.stands(lead), card.number("gap"), f"from {lead.name}")
    man = card.french(zone, "Wounded officer", "officer", 1).men[0]
    man.hits = man.horse = 1


def _drifts(card: DrawnCard) -> None:
    for unit in lead_first(card.state, card.some(card.guns())):
        card.halt([unit], "digging out the gun")


def _haste(card: DrawnCard) -> None:
    state, turns = card.state, card.number("turns")
    state.haste_until = max(state.haste_until, state.turn + turns - 1)
    ended = [halt for halt in state.halts if not halt.repair]
    state.halts = [halt for halt in state.halts if halt.repair]
    for unit in state.troops():
        if waits_for_gun(state, unit):
            unit.order = None
    unpaid = " Every halt but a repair ends now, with no reward." if ended else ""
    card.ask.say(
        f"For {count(turns, 'turn')}, this one included, no French unit may pass, search or halt.{unpaid}",
        "order",
        rule=card.rule,
        rulings=[31],
        charts=card.charts,
    )


def _catching_up(card: DrawnCard) -> None:
    state, lead = card.state, card.lead()
    card.halt([lead], "letting the rest catch up")
    state.moving_twice = [
        unit.id
        for unit in state.active(FRENCH)
        if unit is not lead and position(state, unit) <= position(state, lead) + picking.LEVEL
    ]
    card.say(f"Everyone behind {lead.name} may move twice as far this turn.")


def _recall(card: DrawnCard) -> None:
    if not card.odd("Odd, he calls some of the column away. Even, he rides on."):
        card.say("He rode on.")
        return
    officer = card.officer(lambda man: man.mounted)
    party = card.some(
        [u for u in (officer, picking.smallest(card.state, card.ask, card.state.troops(), card.rule)) if u]
    )
    flank = picking.pick_flank(card.ask, card.rule)
    for unit in party:
        card.order(unit, Order(kind="recall", card=card.code, flank=flank))


def _horsemen(card: DrawnCard) -> None:
    state = card.state
    if card.odd("Odd, they stay with the column. Even, they take its cavalry off with them."):
        zone = card.on_the_road("behind")
        card.french(zone, "Chasseurs", "cavalry", card.number("men"))
        card.french(zone, "Chasseur officer", "officer", 1)
        return
    for unit in card.some(card.having(lambda man: man.trooper)):
        remove(state, card.ask, unit, [man for man in unit.living if man.trooper], card.rule)
    for unit in lead_first(state, state.troops()):
        chips.change(state, card.ask, unit, card.number("chips"), card.rule, charts=card.charts)


def _at_the_rear(card: DrawnCard) -> None:
    card.russians(card.on_a_flank(card.rear), card.state.options.russian_unit_size)


def _at_the_head(card: DrawnCard) -> None:
    men = card.number("men")
    card.russians(card.on_a_flank(card.lead), men)


def _at_the_centre(card: DrawnCard) -> None:
    men = card.number("men")
    zone = card.on_a_flank(lambda: card.needing(picking.centre_unit(card.state, card.ask, card.rule)))
    card.russian_gun(zone, "light")
    card.russians(zone, men)


def pursuit(card: DrawnCard) -> None:
    men = card.number("men")
    card.russians(card.on_the_road("behind"), men, "cavalry")


DIAMONDS: Suit = {
    "2": ("Bearskins show far out in the snow. Nobody will leave the Old Guard behind.", _old_guard),
    "3": ("Frostbite takes a sound man's feet.", lambda card: card.befall("wound", healthy)),
    "4": ("A bleeding officer on a lame horse meets the head of the column.", _wounded_officer),
    "5": ("The guns sink to their axles in a drift.", _drifts),
    "6": ("Russian infantry come out of the snow beside the rearguard.", _at_the_rear),
    "7": ("To stand still in this wind is to die.", _haste),
    "8": ("The head of the column waits while the rest hurry up.", _catching_up),
    "9": ("A courier comes across the fields with orders.", _recall),
    "10": ("An officer and a handful of troopers overtake the column.", _horsemen),
    "J": ("Russians appear beside the head of the column.", _at_the_head),
    "Q": ("Russians have dragged a light gun up beside the middle of the column.", _at_the_centre),
    "K": ("Hoofbeats behind: Cossacks, and near enough to charge.", pursuit),
    "A": ("The rearguard is too tired to go on.", lambda card: card.halt([card.rear()], "resting")),
}
