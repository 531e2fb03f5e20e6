"""What may be done now, and why not. `play` carries these out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rules.kit.actions import (
    Action,
    Actor,
    ToChange,
    ToCharge,
    ToDoOther,
    ToFight,
    ToHelp,
    ToLoad,
    ToMove,
    ToPass,
    ToProceed,
    holding,
    stop,
)
from rules.kit.proposals import STEP
from rules.kit.turns import NOT_STARTED
from rules.offers import UNSEEN, Shot
from rules.retreat import charges, duties, guns, halts, marches, on_the_spot
from rules.retreat.aiming import WEAPONS, Volley, short_handed
from rules.retreat.distances import foes
from rules.retreat.firing import fire_marks
from rules.retreat.move_rates import allowance, move_rate
from rules.retreat.movement import move_of, off_the_road
from rules.retreat.options import Round
from rules.retreat.road import road
from rules.retreat.shots import aimed_again, shot, volleys
from rules.retreat.state import FRENCH, RUSSIAN, SIDES, Gun, Retreat, Troops, other
from rules.words import count, inches, names

ROUNDS: tuple[Round, ...] = ("ball", "canister")
HASTE = "Nobody may stop just now."


def actions(state: Retreat, seat: str, unit: str | None) -> list[Action]:
    if state.result:
        return []
    if unit is None:
        return list(_main_actions(state))
    return list(Choices(state, state.units[unit]).all()) if state.units[unit].active else []


def _main_actions(state: Retreat) -> Iterator[Action]:
    french = Actor(FRENCH)
    if not state.turn:
        seen = any(state.stands(unit) for unit in state.active(FRENCH))
        reasons = [] if seen else ["No French stand has been seen yet. Put the column on the road."]
        yield Actor(FRENCH, impossible=not seen).start(reasons)
        return
    if state.card_due:
        yield french.offer(ToProceed(), "card", "Draw a card")
    elif state.to_act is None:
        yield french.offer(ToFight(), "melee", "Fight the melee")
    else:
        leaving, marching = column(state)
        if len(leaving) > 1:
            label = f"March {len(leaving)} units off the table"
            yield french.offer(ToProceed(), "march-off", label, (), names(leaving))
        if len(marching) > 1:
            intent = ToMove(units=[unit.id for unit in marching])
            yield french.offer(
                intent, "march", "March the column", (), f"Move {len(marching)} units in one go."
            )
        # Passing several at once would skip the cards that are due before each of them.
        carded = state.options.card_per_activation and state.to_act == FRENCH
        if not carded and (passing := may_pass(state, state.to_act)):
            label = f"Pass with {passing[0].name if len(passing) == 1 else f'all {len(passing)} units'}"
            yield Actor(state.to_act).offer(
                ToPass(), "pass-rest", label, (), "They do nothing more this turn."
            )
    yield stop("A game that is stopped early has no result.")


def column(state: Retreat) -> tuple[list[Troops], list[Troops]]:
    """The French units that can leave the table together, and those that can march together.

    Moving as one is only a short cut, so it waits until no Russian has a turn to take in between.
    """
    if (
        state.to_act != FRENCH
        or state.waiting(RUSSIAN)
        or state.options.card_per_activation
        or not state.officer_lives
    ):
        return [], []
    choices = [Choices(state, unit) for unit in state.waiting(FRENCH)]
    free = [each for each in choices if not (each.duty or each.foes or each.cannot_move())]
    leaving = [each.unit for each in free if each.can_leave()]
    return leaving, [each.unit for each in free if all(each.unit is not unit for unit in leaving)]


def may_pass(state: Retreat, side: str) -> list[Troops]:
    return [unit for unit in state.waiting(side) if not Choices(state, unit).cannot_pass()]


def out_of_turn(state: Retreat, unit: Troops) -> list[str]:
    if not state.turn:
        return [NOT_STARTED]
    if unit.acted:
        return [f"{unit.name} already acted this turn."]
    if state.card_due:
        return ["Draw the card first."]
    return [] if state.to_act == unit.side else [f"The {SIDES[other(unit.side)]} act next."]


class Choices:
    """One unit's actions."""

    def __init__(self, state: Retreat, unit: Troops) -> None:
        self.state, self.unit, self.stands = state, unit, state.stands(unit)
        self.foes = foes(state, unit)
        self.duty = duties.duty(state, unit) if self.stands else None
        self.halts = halts.on(state, unit)
        self.rate = allowance(state, unit)
        ordered = self.duty and not (unit.order and unit.order.optional)
        self.ordered = [f"It must obey its order: {self.duty}."] if ordered else []
        self.bound = [] if self.foes else self.ordered  # a unit in melee may always stand and fight
        # `always` is for what it may do even when it has an order.
        self.always = Actor(unit.side, unit.id, barred=out_of_turn(state, unit), impossible=not state.turn)
        self.actor = replace(self.always, barred=[*self.always.barred, *self.bound])

    def _stopped(self) -> list[str]:
        reasons = [f"It is halted {halts.until(self.state, halt)}, {halt.why}." for halt in self.halts]
        if crew := duties.waits_for_gun(self.state, self.unit):
            reasons.append(f"It is waiting for {crew.name}.")
        return reasons

    def _pinned(self) -> list[str]:
        """Why it can't leave its place, whatever its orders."""
        unit, gun = self.unit, self.unit.gun
        if not self.stands or (gun and self.state.table.stands[gun.stand].place is None):
            return [UNSEEN.format(unit.name)]
        if any(foe.charging and unit.id in foe.attacking for foe in self.foes):
            return ["It has just been charged, and must fight a round before it may flee."]
        return []

    def _stuck(self) -> list[str]:
        gun = self.unit.gun
        if gun and not self.rate.road:
            return ["The gun is wrecked." if gun.wrecked else "Too few men are left to haul the gun."]
        return []

    def _in_melee(self) -> list[str]:
        return [f"It is in melee with {names(self.foes)}."] if self.foes else []

    def cannot_move(self) -> list[str]:
        reasons = self._pinned() + self._stuck() + self._stopped()
        if not reasons and off_the_road(self.state, self.unit):
            return ["A gun can move only by road, and this one is off it."]
        return reasons

    def cannot_pass(self) -> list[str]:
        hurried = self.unit.side == FRENCH and self.state.in_haste and not (self.foes or self.cannot_move())
        return [HASTE] if hurried else [] if self._pinned() else self.bound

    def can_leave(self) -> bool:
        if self.unit.side != FRENCH or not (self.state.turn and self.stands):
            return False
        line = road(self.state)
        near = min(line.to_go(stand.at.point) for stand in self.stands) <= self.rate.fastest + 0.01
        return near and marches.way_out(self.state, move_of(self.state, self.unit)) is not None

    def all(self) -> Iterator[Action]:
        yield from self._movement()
        yield from self._gunnery(self.unit.gun) if self.unit.gun else ()
        yield from self._chores()
        yield from self._attacks()

    def _movement(self) -> Iterator[Action]:
        state, unit, offer = self.state, self.unit, self.actor.offer
        unseen, ordered = (
            bool(self._pinned()) and not self.foes,
            ToMove(allowance=self.rate.fastest, free=False),
        )
        barred = self.cannot_move() + (self.ordered if self.foes else [])  # fleeing shakes off no order
        if self.duty:
            yield self.always.offer(ToMove(free=False), "obey", self.duty, self._pinned(), impossible=unseen)
        if self.can_leave():
            yield offer(ordered, "exit", "Leave by the far edge", barred, impossible=unseen)
        if marches.may_close_up(state, unit) and self.stands:
            closed = ["It has no gap to close."] if marches.room_to_close(state, unit) < STEP else []
            reasons = self._pinned() + self._stuck() + self._in_melee() + closed
            yield offer(ordered, "close-up", "Close up", reasons, impossible=unseen)
        intent, label = ToMove(allowance=self.rate.fastest), "Flee" if self.foes else "Move"
        yield offer(intent, "move", label, barred, f"Up to {self.rate}.", impossible=unseen)
        if len(self.stands) > 1:
            reasons = self._in_melee() + ([] if marches.may_close_up(state, unit) else self._stopped())
            yield offer(ToChange(to="formation"), "formation", "Change formation", reasons)

    def _gunnery(self, gun: Gun) -> Iterator[Action]:
        state, pinned, offer = self.state, self._pinned() + self._in_melee(), self.actor.offer
        unseen = state.table.stands[gun.stand].place is None
        busy = [reason for reason in [short_handed(state, self.unit)] if reason] + self._in_melee()
        if gun.loading:
            yield offer(ToLoad(), "load", f"Go on loading {guns.load_name(gun.load, gun.double)}", busy)
        for load in ROUNDS if gun.load is None else ():
            for double in (False, True)[: gun.stock[load]]:
                intent, terms = (
                    ToLoad(ammunition=load, rounds=1 + double),
                    [load, "double"] if double else [load],
                )
                detail = f"{count(guns.load_turns(state, load, double), 'turn')}; {gun.stock[load]} in stock."
                yield offer(intent, "load", f"Load {guns.load_name(load, double)}", busy, detail, terms=terms)
        reasons = pinned + self._stuck() + self._stopped()
        yield offer(ToChange(to="facing"), "pivot", "Turn the gun", reasons, impossible=unseen)
        if self.unit.side == FRENCH:
            reasons, detail = pinned + self._stopped(), "The crew may still act."
            yield self.always.offer(
                ToDoOther(), "leave-gun", "Leave the gun", reasons, detail, impossible=unseen
            )

    def _chores(self) -> Iterator[Action]:
        state, unit, offer = self.state, self.unit, self.actor.offer
        for gun in guns.within_reach(state, unit):
            intent, label = ToHelp(helper=unit.id, helped=gun.id), f"Take over {gun.name}"
            yield offer(intent, "crew", label, self._in_melee(), "It may still act.", terms=[gun.id])
        if on_the_spot.barricade_at_hand(state, unit):
            yield offer(ToDoOther(), "clear", "Clear the barricade", self._in_melee())
        if unit.holds_chips:
            reasons = self._stopped() + self._in_melee()
            reasons += holding(
                {"A unit has already searched this turn.": state.searched, HASTE: state.in_haste}
            )
            yield offer(ToDoOther(), "search", "Search", reasons, "Stop and look for food.")
        yield self.always.offer(ToPass(), "pass", "Fight on" if self.foes else "Pass", self.cannot_pass())

    def _attacks(self) -> list[Action]:
        """Shots, best first, then charges, nearest first. All that are barred by the table come last."""
        state, gun = self.state, self.unit.gun
        loads = ("musket", "pistol", (gun and gun.load) or "ball")
        aimed = [(shot(state, each), each) for each in volleys(state, self.unit, loads) if each.target.active]
        ranked = [
            (self._fire(found, volley), bool(found.legal))
            for found, volley in sorted(aimed, key=lambda pair: pair[0].rank)
        ]
        if not gun:
            runs = [self._charge(enemy) for enemy in state.active(other(self.unit.side))]
            ranked += [(action, legal) for _, action, legal in sorted(runs, key=lambda run: run[0])]
        return [action for action, _ in sorted(ranked, key=lambda pair: not pair[1])]

    def _fire(self, found: Shot, volley: Volley) -> Action:
        state, target = self.state, volley.target
        worth_a_call = found.close_call and not aimed_again(state.on(state.table.leaning(1)), volley).reasons
        return self.actor.fire(
            found,
            f"Fire {WEAPONS[volley.weapon]} at {target.name}",
            [] if worth_a_call else volley.reasons,
            found.odds,
            impossible=volley.impossible and not worth_a_call,
            marks=fire_marks(state, volley),
        )

    def _charge(self, target: Troops) -> tuple[float, Action, bool]:
        state, unit = self.state, self.unit
        reach = move_rate(state, unit).times(state.charts.movement.charge).fastest
        intent, run = ToCharge(target=target.id, allowance=reach), charges.run_up(state, unit, target)
        offer = partial(self.actor.offer, intent, "charge", f"Charge {target.name}", terms=[target.id])
        if isinstance(run, str):
            return float("inf"), offer([run], impossible=True), False
        # Contact that no charge has made is a unit that was pushed in before its charge was declared.
        early = self.foes == [target] and not (unit.attacking or unit.id in target.attacking)
        reasons = charges.barred(state, unit) + self._stopped() + ([] if early else self._in_melee())
        if run.reason and not (
            state.table.slack and charges.possible(state.on(state.table.leaning(1)), unit, target)
        ):
            reasons.append(run.reason)
        return run.distance, offer(reasons, f"{inches(run.distance, 1)} away", marks=[run.line]), not reasons
