"""A drawn card, with the steps that cards are written in (R-EVT)."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from rules import marks
from rules.ask import Ask
from rules.charts import Chart
from rules.kit.rolls import pick, roll_as_written
from rules.prompts import Proposal
from rules.retreat import casualties, chips, forces, halts, picking
from rules.retreat.aiming import Victim
from rules.retreat.duties import duty
from rules.retreat.options import Entry
from rules.retreat.road import lead_first, road
from rules.retreat.state import FRENCH, RUSSIAN, Halt, Man, Order, Retreat, Troops
from rules.retreat.zones import Zone
from rules.words import count

Eligible = Callable[[Man], bool]
_QUESTIONS = {
    "men": "How many men?",
    "wounded": "How many wounded?",
    "victims": "How many men?",
    "gap": "How far off, in inches?",
    "turns": "For how many turns?",
}


class Void(Exception):
    """A card has nobody to happen to, so it and its chips come to nothing."""


def anyone(man: Man) -> bool:
    return True


def healthy(man: Man) -> bool:
    return not man.wounded


def wounded(man: Man) -> bool:
    return man.wounded


class DrawnCard:
    def __init__(self, state: Retreat, ask: Ask, code: str) -> None:
        self.state, self.ask, self.code, self.rule = state, ask, code, f"R-CARD-{code}"
        self.charts: list[Chart] = []  # those that have given it a number so far

    def say(self, text: str, *units: Troops) -> None:
        self.ask.say(text, "card", rule=self.rule, charts=self.charts, units=[unit.id for unit in units])

    def die(self, text: str) -> int:
        return self.ask.die(text, FRENCH, rule=self.rule)

    def odd(self, text: str) -> bool:
        return self.die(text) % 2 == 1

    def number(self, name: str) -> int:
        """One of the card's numbers, rolled for if it is dice."""
        for chart in (self.state.charts.cards, self.state.charts.card_gaps):
            if (value := getattr(chart.numbers.get(self.code), name, None)) is not None:
                self.charts.append(chart)
                break
        if isinstance(value, str):
            return roll_as_written(self.ask, _QUESTIONS[name], FRENCH, value, self.rule)
        return value or 0

    def chips(self) -> None:
        chips.share_out(self.state, self.ask, "The card", self.number("chips"), self.rule, self.charts)

    # Who it happens to

    def unit(self, units: Sequence[Troops] | None = None, question: str = "Which unit?") -> Troops:
        units = self.state.troops() if units is None else units
        return picking.pick_unit(self.state, self.ask, self.some(units), self.rule, question)

    def some(self, units: Sequence[Troops]) -> Sequence[Troops]:
        if not units:
            raise Void
        return units

    def needing(self, unit: Troops | None) -> Troops:
        if unit is None:
            raise Void
        return unit

    def officer(self, eligible: Eligible = anyone) -> Troops | None:
        officers = self.having(eligible, self.state.officers())
        return self.unit(officers, "Which officer?") if officers else None

    def guns(self) -> list[Troops]:
        return [unit for unit in self.state.troops() if unit.gun]

    def having(self, eligible: Eligible, units: Sequence[Troops] | None = None) -> list[Troops]:
        return [
            unit
            for unit in (self.state.troops() if units is None else units)
            if any(map(eligible, unit.living))
        ]

    def man(self, eligible: Eligible = anyone) -> Victim:
        unit = self.unit(self.having(eligible))
        return Victim(unit, picking.pick_man(self.ask, unit, list(filter(eligible, unit.living)), self.rule))

    def lead(self) -> Troops:
        return self.needing(picking.end_unit(self.state, self.ask, 1, self.rule))

    def rear(self) -> Troops:
        return self.needing(picking.end_unit(self.state, self.ask, -1, self.rule))

    def end_man(self, end: int, *, for_his_unit: bool = False) -> Victim:
        """The lead man for 1, or the rearmost for -1. A tie within one unit needs no die `for_his_unit`."""
        line = road(self.state)
        men = [
            (Victim(unit, man), end * line.locate(point)[0])
            for unit in lead_first(self.state, self.state.troops())
            for man in unit.living
            if (point := self.state.point(man))
        ]
        if not men:
            return self.man()
        level = [victim for victim, _ in picking.ties(men, lambda entry: entry[1], picking.LEVEL)]
        if for_his_unit and all(victim.unit is level[0].unit for victim in level):
            return level[0]
        question = "These men are level. Which is it?"
        return pick(
            self.ask, question, FRENCH, level, lambda v: f"man {v.man.number} of {v.unit.name}", self.rule
        )

    # What happens

    def befall(self, fate: Literal["wound", "kill", "remove"], eligible: Eligible = anyone) -> None:
        """The card's number of victims, one by one, and then its chips."""
        self.some(self.having(eligible))
        for _ in range(self.number("victims")):
            if self.having(eligible):
                self.harm(self.man(eligible), fate)
        self.chips()

    def harm(self, victim: Victim, fate: Literal["wound", "kill", "remove"]) -> None:
        """For a card with a chip cost of its own, so that a death is not paid for twice."""
        if fate == "remove":
            casualties.remove(self.state, self.ask, victim.unit, [victim.man], self.rule)
        else:
            casualties.strike(self.state, self.ask, [victim], self.rule, kill=fate == "kill", tallied=False)

    def halt(self, units: Sequence[Troops], why: str, turns: int | None = None, **terms: Any) -> None:
        """For the card's turns and with its chips as the reward, unless the terms say otherwise."""
        turn = self.state.turn
        if "awaits" not in terms:
            terms["last"] = turn + (turns or self.number("turns")) - 1
        halt = Halt(
            why=why, rule=self.rule, units=[unit.id for unit in self.some(units)], first=turn, **terms
        )
        halt.reward = max(self.number("chips"), 0)
        halts.begin(self.state, self.ask, halt)

    def order(self, unit: Troops, order: Order) -> None:
        unit.order = order
        if task := duty(self.state, unit):
            text = f"An order for the next activation of {unit.name}: {task[0].lower()}{task[1:]}."
            self.ask.say(text, "order", rule=self.rule, rulings=[31], units=[unit.id])

    # Newcomers

    def on_the_road(self, direction: Literal["ahead", "behind"]) -> Zone:
        line, way = road(self.state), 1 if direction == "ahead" else -1
        stands = [s for unit in self.state.troops() or self.state.officers() for s in self.state.stands(unit)]
        end = sorted(stands, key=lambda stand: way * line.span([stand])[way > 0])[-1:]
        label = "ahead of the lead stand" if way > 0 else "behind the rear stand"
        return Zone(self.state, direction, end, self.number("gap"), f"{label}, on the road")

    def on_a_flank(self, find: Callable[[], Troops]) -> Zone:
        gap, unit = self.number("gap"), find()
        side: Literal["left", "right"] = "left" if picking.pick_flank(self.ask, self.rule) < 0 else "right"
        return Zone(self.state, side, self.state.stands(unit), gap, f"to the {side} of {unit.name}")

    def away(self) -> Zone:
        stands = [stand for unit in self.state.active(FRENCH) for stand in self.state.stands(unit)]
        return Zone(self.state, "away", stands, self.number("gap"), "from the nearest French stand")

    def russians(self, zone: Zone, men: int, kind: str = "infantry", *, column: bool = False) -> Troops:
        name = {"infantry": "Russian infantry", "cavalry": "Cossacks"}[kind]
        return self.bring(zone, Entry(id=name, name=name, side=RUSSIAN, type=kind), men, column=column)

    def russian_gun(self, zone: Zone, calibre: str) -> Troops:
        name, ball, canister = f"Russian {calibre} gun", self.number("ball"), self.number("canister")
        entry = Entry(id=name, name=name, side=RUSSIAN, type=f"{calibre}-gun", ball=ball, canister=canister)
        return self.bring(zone, entry, self.state.options.russian_crew)

    def french(self, zone: Zone, name: str, kind: str, men: int, *, chipless: bool = False) -> Troops:
        held = (
            0
            if chipless
            else min(men * self.state.options.arrival_chips, self.state.charts.morale.most_chips)
        )
        return self.bring(zone, Entry(id=name, name=name, side=FRENCH, type=kind, chips=held), men)

    def bring(self, zone: Zone, entry: Entry, men: int, *, column: bool = False) -> Troops:
        """Have a new unit put down, on spare stands or on drawn ones."""
        state = self.state
        key, name = (
            forces.new_id(state, entry.id.lower().replace(" ", "-")),
            forces.new_name(state, entry.name),
        )
        stands = forces.new_stands(state, key, entry.type, men, column=column)
        marching, aiming = entry.side == FRENCH or column, entry.side == RUSSIAN and entry.ball is not None
        places, crowded = zone.arrange(stands, entry.side, marching=marching, aiming=aiming)
        who = name if entry.type == "officer" or not men else f"{name} ({count(men, 'man', 'men')})"
        where = "as near to the marked zone as there is room" if crowded else str(zone)
        drawn = zone.mark()
        placement = self.ask.place(
            f"Put down {who} {where}.",
            entry.side,
            stands,
            [Proposal(label="As shown", places=places)],
            lambda placement: zone.check(placement.stands, entry.side, crowded=crowded),
            rule=self.rule,
            marks=[drawn],
            arrival=True,
        )
        unit = forces.enlist(state, entry.model_copy(update={"id": key, "name": name}), placement.stands)
        pulled = ", pulled in to fit the table" if zone.pulled_in else ""
        self.ask.say(
            f"{who} {'arrived' if men else 'came to light'} {where}{pulled}.",
            "card",
            rule=self.rule,
            rulings=[29, 30],
            charts=self.charts,
            units=[key],
            marks=[drawn, marks.spot("note", placement.stands[0].at.point)],
            weight=max(men, 1) / 4,
        )
        return unit


Effect = Callable[[DrawnCard], None]
Suit = dict[str, tuple[str, Effect]]  # for each rank, its story and what it does
