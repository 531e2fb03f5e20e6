"""The clubs."""

from rules import marks
from rules.kit.rolls import pick
from rules.retreat import forces, guns, merging, picking
from rules.retreat.aiming import figures
from rules.retreat.cards.card import DrawnCard, Suit, Void, healthy, wounded
from rules.retreat.casualties import clear_away, strike
from rules.retreat.distances import closest, sees_enemy
from rules.retreat.duties import waits_for_gun
from rules.retreat.options import Round
from rules.retreat.road import road
from rules.retreat.state import FRENCH, Man, Order, Troops
from rules.words import count


def _campfire(card: DrawnCard) -> None:
    if card.odd("Odd, they fall in with the column. Even, some of its wounded stay with them."):
        card.french(
            card.on_the_road("ahead"), "Men from the fire", "infantry", card.number("men"), chipless=True
        )
    else:
        card.befall("remove", wounded)


def _fodder(card: DrawnCard) -> None:
    riders = [
        u for u in card.state.active(FRENCH) if u.type == "cavalry" or any(man.mounted for man in u.men)
    ]
    card.halt(card.some(riders), "feeding the horses")


def _scouts(card: DrawnCard) -> None:
    def rides(man: Man) -> bool:
        return man.trooper and man.mounted

    officer = card.officer()
    trooper = card.man(rides) if card.having(rides) else None
    party = card.some([unit for unit in (officer, trooper and trooper.unit) if unit])
    if any(sees_enemy(card.state, unit) for unit in party):
        card.say("The enemy is already in sight, so they need go no further.", *party)
        return
    scout = _detach(card, trooper.unit, trooper.man) if trooper else None
    for unit, partner in ((officer, scout), (scout, officer)):
        if unit:
            card.order(unit, Order(kind="scout", card=card.code, unit=partner.id if partner else ""))


def _detach(card: DrawnCard, unit: Troops, man: Man) -> Troops:
    """A trooper rides out as a unit of his own. Having no chips, he rejoins a unit once his errand is done."""
    state, stand = card.state, card.state.table.stands[man.stand]
    if len(unit.living) == 1:
        return unit
    if stand.place is None:
        raise Void
    key, rider = forces.new_id(state, "scout"), man.model_copy(update={"number": 1})
    scout = Troops(
        id=key,
        name=forces.new_name(state, "Scout"),
        side=FRENCH,
        type="cavalry",
        men=[rider],
        acted=unit.acted,
    )
    state.units[key] = scout
    size = forces.new_stands(state, key, "cavalry", 1)[0].size
    text = f"Put {unit.name_of(man)} on a spare stand beside his unit."
    guns.set_down(state, card.ask, scout, [rider], guns.beside(stand, size), text, card.rule)
    unit.men.remove(man)
    for number, each in enumerate(unit.men, 1):
        each.number = number
    clear_away(state, card.ask, unit)
    return scout


def _lost_wounded(card: DrawnCard) -> None:
    men = card.number("men")
    for man in card.french(card.on_a_flank(card.unit), "Lost wounded", "wounded", men).men:
        man.rounds = 0


def _cart(card: DrawnCard) -> None:
    score = card.die("What is in it? 1 to 3 nothing, 4 ball, 5 canister, 6 bread.")
    if score <= 3:
        card.say("The cart is empty.")
    elif score == 6:
        card.say("It holds bread.")
        card.chips()
    else:
        kind: Round = "ball" if score == 4 else "canister"
        found = f"{count(rounds := card.number(kind), 'round')} of {kind}"
        options = {unit.id: unit.name for unit in card.some(card.guns())}
        unit = card.state.units[
            card.ask.choose(f"It holds {found}. Which gun takes them?", FRENCH, options, rule=card.rule)
        ]
        assert unit.gun is not None
        unit.gun.stock[kind] += rounds
        card.say(f"{unit.name} took {found} from the cart.", unit)


def _officer_hurt(card: DrawnCard) -> None:
    officer = card.needing(card.officer(healthy))
    card.harm(figures(officer, list(filter(healthy, officer.living)))[0], "wound")
    card.chips()


def _drag_ropes(card: DrawnCard) -> None:
    state, crews = card.state, card.some(card.guns())
    unit = card.needing(
        picking.smallest(state, card.ask, [each for each in state.troops() if not each.gun], card.rule)
    )
    crew = closest(state, unit, crews) or crews[0]
    card.order(unit, Order(kind="crew", card=card.code, unit=crew.id))
    if waits_for_gun(state, unit) and not merging.in_reach(state, unit, crew):
        if state.in_haste:
            unit.order = None
            card.say(f"Nobody may stop just now, so {unit.name} will not wait for {crew.name}.", unit)
        else:
            card.say(f"{unit.name} must wait for {crew.name} to come up, and then join the crew.", unit, crew)


def _barricade(card: DrawnCard) -> None:
    state, line, zone = card.state, road(card.state), card.on_the_road("ahead")
    along, right = line.locate(zone.point(zone.gap - zone.leeway * 0.9))
    ends = tuple(line.place(along, right + side * (line.width / 2 + 0.3)).point for side in (-1, 1))
    state.barricades.append((ends[0], ends[1]))
    card.ask.say(
        f"Lay a barricade across the road where it is marked, {zone}.",
        "order",
        rule=card.rule,
        rulings=[31],
        marks=[marks.line("note", ends, "barricade")],
    )
    card.russian_gun(zone, "medium")
    card.russians(zone, state.options.russian_unit_size)


def _sniper(card: DrawnCard) -> None:
    unit = card.unit(card.state.active(FRENCH))
    victim = pick(
        card.ask,
        f"Which figure of {unit.name}?",
        FRENCH,
        figures(unit, unit.living),
        lambda each: f"{'horse' if each.horse else 'man'} {each.man.number}",
        card.rule,
    )
    strike(card.state, card.ask, [victim], card.rule)


CLUBS: Suit = {
    "2": ("Frenchmen sit round a fire by the road, waiting to give themselves up.", _campfire),
    "3": ("The cold finishes one of the wounded.", lambda card: card.befall("kill", wounded)),
    "4": ("There is hay under the snow, and every rider stops for it.", _fodder),
    "5": ("An officer takes a trooper and rides on to see what lies ahead.", _scouts),
    "6": (
        "Some of the wounded sit down and will not get up again.",
        lambda card: card.befall("remove", wounded),
    ),
    "7": ("Weak voices call from the side: wounded men, without a cartridge among them.", _lost_wounded),
    "8": (
        "The man in front finds an eagle, still gripped by its frozen bearer.",
        lambda card: card.halt([card.end_man(1, for_his_unit=True).unit], "freeing the eagle"),
    ),
    "9": ("A cart lies tipped in the ditch.", _cart),
    "10": ("An officer is hurt, and the men see it.", _officer_hurt),
    "J": ("A dead horse still has meat on it.", lambda card: card.halt([card.unit()], "cutting up a horse")),
    "Q": ("The gunners need more hands, and the smallest unit is told off to help.", _drag_ropes),
    "K": ("The Russians have blocked the road ahead.", _barricade),
    "A": ("One shot rings out of the fog.", _sniper),
}
