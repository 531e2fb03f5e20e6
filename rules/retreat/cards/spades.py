"""The spades."""

import shapely

from rules import marks
from rules.retreat import aiming, firing, guns, halts, searching
from rules.retreat.cards.card import DrawnCard, Suit, Void
from rules.retreat.casualties import place_hits, strike
from rules.retreat.distances import line_of_sight, measured, sight_rules
from rules.retreat.options import Entry
from rules.retreat.shots import cone_mark
from rules.retreat.state import FRENCH, RUSSIAN, Gun, Order, Troops
from rules.words import count


def _found_gun(card: DrawnCard) -> None:
    entry = Entry(id="found-gun", name="Found gun", side=FRENCH, type="light-gun", ball=0, canister=0)
    gun = card.bring(card.on_the_road("ahead"), entry, 0).gun
    assert gun is not None
    gun.load, gun.double = "canister", True
    card.say("It is loaded with double canister. Any unit on foot that touches it may take it over.")


def _wheel(card: DrawnCard) -> None:
    unit = card.unit(card.guns(), "Which gun?")
    assert unit.gun is not None
    score = card.die("1 to 5 is the turns that the repair takes. On a 6 it can't be mended.")
    if score == 6:
        unit.gun.wrecked = True
        card.say(
            f"{unit.name} will never move again. The gun can still fire, and its crew may leave it.", unit
        )
    else:
        card.halt([unit], "mending a wheel", score, repair=True)
    card.chips()


def _stragglers(card: DrawnCard) -> None:
    sound, hurt = card.number("men"), card.number("wounded")
    unit = card.french(card.on_the_road("ahead"), "Lost men", "infantry", sound + hurt, chipless=True)
    for man in unit.men[sound:]:
        man.hits = 1
    card.say(f"{hurt} of them {'is' if hurt == 1 else 'are'} wounded, and they have no chips.", unit)


def _unaware(card: DrawnCard) -> None:
    men = card.number("men")
    card.order(
        card.russians(card.on_the_road("ahead"), men, column=True), Order(kind="walk-away", card=card.code)
    )


def _panic(card: DrawnCard) -> None:
    unit = card.unit([unit for unit in card.state.troops() if unit.rounds])
    halts.fire_at_nothing(card.ask, unit, card.rule)
    unit.acted = True
    card.halt(card.state.troops(), "because of the firing", awaits="officer", subject=unit.id)


def _ambush(card: DrawnCard) -> None:
    zone = card.away()
    for _ in range(2):
        card.russians(zone, card.state.options.russian_unit_size)
    card.russian_gun(zone, "medium")


def _misfire(card: DrawnCard) -> None:
    state, unit = card.state, card.unit(card.guns(), "Which gun?")
    gun = unit.gun
    assert gun is not None
    if gun.ready is None or state.table.stands[gun.stand].place is None:
        card.say(f"{unit.name} had no round ready, so no harm was done.", unit)
        return
    text = f"{unit.name} went off with {guns.load_name(gun.load, gun.double)}"
    if gun.load == "ball":
        _loose_ball(card, unit, gun, text)
    else:
        victims, drawn = aiming.swept(state, unit, gun), cone_mark(state, unit, "canister")
        needs = [aiming.canister_needs(state, unit)] * len(victims)
        struck = firing.roll_canister(card.ask, f"{text}.", FRENCH, victims, needs, drawn)
        card.ask.say(
            f"{text}: {count(len(struck), 'hit')}.", "fire", rule=card.rule, units=[unit.id], marks=drawn
        )
        _rouse(card, unit, [victim.unit for victim in victims])
        strike(state, card.ask, struck, card.rule)
    guns.empty(gun)


def _loose_ball(card: DrawnCard, unit: Troops, gun: Gun, text: str) -> None:
    """The ball strikes the first unit on the line of the barrel."""
    state, calibre = card.state, card.state.calibre(gun)
    stand = state.table.stands[gun.stand]
    ends = [stand.front, stand.at.offset(0, stand.size[1] / 2 + calibre.ball_range)]
    flight = shapely.LineString(ends)
    met = [
        near
        for near in state.table.near(flight)
        if near.unit != unit.id and state.units[near.unit].active and near.footprint.intersects(flight)
    ]
    first = min(met, key=lambda near: measured(state.table, stand, near), default=None)
    part = first.footprint.intersection(flight) if first else None
    if first is None or isinstance(line := line_of_sight(state, stand, first, sight_rules(state), part), str):
        card.ask.say(
            f"{text}, and hit nobody.",
            "fire",
            rule=card.rule,
            units=[unit.id],
            marks=[marks.line("fire", ends)],
        )
        return
    target, table = (
        state.units[first.unit],
        aiming.ball_hits(calibre.ball_hits, aiming.gun_modifier(state, unit)),
    )
    hits, _ = firing.roll_ball(card.ask, f"{text} into {target.name}.", FRENCH, table, 1 + gun.double)
    card.ask.say(
        f"{text} into {target.name}: {count(hits, 'hit')}.",
        "fire",
        rule=card.rule,
        rulings=[31],
        units=[unit.id, target.id],
        marks=[marks.line("fire", line)],
    )
    _rouse(card, unit, [target])
    place_hits(state, card.ask, target, hits, FRENCH, unit).report(card.ask, "R-HIT-2", rulings=[17])


def _rouse(card: DrawnCard, gun: Troops, struck: list[Troops]) -> None:
    for unit in struck:
        if unit.side == RUSSIAN:
            firing.note_combat(card.state, card.ask, gun, unit)


def _stray_shot(card: DrawnCard) -> None:
    unit, table = card.unit(), card.state.charts.artillery.light.ball_hits
    hits, luck = firing.roll_ball(card.ask, f"It landed in {unit.name}.", RUSSIAN, table, 1)
    card.ask.say(
        f"It landed in {unit.name}: {count(hits, 'hit')}.",
        "fire",
        rule=card.rule,
        rulings=[31],
        units=[unit.id],
        luck=luck,
    )
    place_hits(card.state, card.ask, unit, hits, RUSSIAN, None).report(card.ask, "R-HIT-2")


def _quarrel(card: DrawnCard) -> None:
    if len(card.state.officers()) < 2:
        raise Void
    officer = card.unit(card.state.officers(), "Which officer is shot?")
    lives = card.odd(f"Odd, {officer.name} is wounded. Even, he is killed.")
    card.harm(aiming.Victim(officer, officer.living[0]), "wound" if lives else "kill")
    card.chips()


SPADES: Suit = {
    "2": ("A man steps off the road and turns his weapon on himself.", lambda card: card.befall("kill")),
    "3": (
        "Someone has been hiding food from his comrades.",
        lambda card: searching.fight(card.state, card.ask, card.unit()),
    ),
    "4": ("A light gun stands deserted on the road, its charge still in it.", _found_gun),
    "5": ("A wheel comes off a gun.", _wheel),
    "6": ("The remains of another regiment are stumbling along ahead.", _stragglers),
    "7": (
        "A dog lies frozen by the road. It will do for soup.",
        lambda card: card.halt([card.unit()], "cooking"),
    ),
    "8": ("Russians are marching up the road ahead, with their backs to the column.", _unaware),
    "9": ("A unit blazes away at shapes in the fog, and only an officer can stop it.", _panic),
    "10": ("The fog lifts on a Russian force, drawn up with a gun.", _ambush),
    "J": ("A numb hand drops the match on a touch-hole.", _misfire),
    "Q": ("A roundshot comes bounding in from a gun that nobody can see.", _stray_shot),
    "K": (
        "A courier brings word that the column is to wait.",
        lambda card: card.halt(card.state.active(FRENCH), "waiting for orders", may_close_up=True),
    ),
    "A": ("Two officers have words, and a pistol comes out.", _quarrel),
}
