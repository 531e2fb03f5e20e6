"""What may be done now, and why not. `play` carries these out."""

from collections.abc import Iterator, Sequence
from typing import Any

from rules.offers import UNSEEN, Action, Shot
from rules.retreat import charges, duties, guns, halts, marches, on_the_spot
from rules.retreat.aiming import WEAPONS, Volley, short_handed
from rules.retreat.distances import foes
from rules.retreat.firing import fire_marks
from rules.retreat.move_rates import allowance
from rules.retreat.movement import STEP, Move
from rules.retreat.options import Round
from rules.retreat.road import road
from rules.retreat.shots import leaned, rank, shot, volleys
from rules.retreat.state import FRENCH, RUSSIAN, SIDES, Gun, Retreat, Troops, other
from rules.retreat.words import names
from rules.story import UMPIRE
from rules.words import count, inches

ROUNDS: tuple[Round, ...] = ("ball", "canister")


def actions(state: Retreat, seat: str, unit: str | None) -> list[Action]:
    if state.result:
        return []
    if unit is None:
        return list(_main_actions(state))
    return list(Choices(state, state.units[unit]).all()) if state.units[unit].active else []


def _main_actions(state: Retreat) -> Iterator[Action]:
    def action(key: str, label: str, by: str = FRENCH, **more: Any) -> Action:
        return Action(key=key, kind=key, label=label, by=by, **more)

    if not state.turn:
        seen = any(state.stands(unit) for unit in state.active(FRENCH))
        reasons = [] if seen else ["No French stand has been seen yet. Put the column on the road."]
        yield action("start", "Start the game", reasons=reasons, impossible=not seen)
        return
    if state.card_due:
        yield action("card", "Draw a card")
    elif state.to_act is None:
        yield action("melee", "Fight the melee")
    else:
        leaving, marching = column(state)
        if len(leaving) > 1:
            yield action("march-off", f"March {len(leaving)} units off the table", detail=names(leaving))
        if len(marching) > 1:
            yield action(
                "march", "March the column", detail=f"Move {len(marching)} units in one go.", moves=True
            )
        # Passing several at once would skip the cards that are due before each of them.
        carded = state.options.card_per_activation and state.to_act == FRENCH
        if not carded and (passing := may_pass(state, state.to_act)):
            label = (
                f"Pass with {passing[0].name}" if len(passing) == 1 else f"Pass with all {len(passing)} units"
            )
            yield action("pass-rest", label, state.to_act, detail="They do nothing more this turn.")
    reasons = ["A game that is stopped early has no result."]
    yield action("stop", "Stop the game", UMPIRE, reasons=reasons)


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
        return ["The game has not started."]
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
        # A unit in melee may always stand and fight.
        optional = unit.order and unit.order.optional
        bound = self.duty and not (optional or self.foes)
        self.bound = [f"It must obey its order: {self.duty}."] if bound else []

    def _action(
        self, key: str, label: str, reasons: Sequence[str] = (), *, free: bool = False, **more: Any
    ) -> Action:
        """`free` is for what a unit may do even when it has an order."""
        all_reasons = [*reasons, *out_of_turn(self.state, self.unit), *([] if free else self.bound)]
        more["impossible"] = more.get("impossible", False) or not self.state.turn
        kind = key.partition(":")[0]
        return Action(
            key=key, kind=kind, label=label, by=self.unit.side, unit=self.unit.id, reasons=all_reasons, **more
        )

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
        if not reasons and (gun := self.unit.gun):
            stand = self.state.table.stands[gun.stand]
            if not self.state.table.ground("road").dwithin(stand.footprint.centroid, stand.at.error + 0.005):
                return ["A gun can move only by road, and this one is off it."]
        return reasons

    def cannot_pass(self) -> list[str]:
        hurried = self.unit.side == FRENCH and self.state.in_haste and not (self.foes or self.cannot_move())
        return ["Nobody may stop just now."] if hurried else [] if self._pinned() else self.bound

    def can_leave(self) -> bool:
        if self.unit.side != FRENCH or not (self.state.turn and self.stands):
            return False
        line = road(self.state)
        near = min(line.to_go(stand.at.point) for stand in self.stands) <= self.rate.fastest + 0.01
        return near and marches.way_out(Move(self.state, self.unit, self.rate)) is not None

    def all(self) -> Iterator[Action]:
        yield from self._movement()
        yield from self._gunnery(self.unit.gun) if self.unit.gun else ()
        yield from self._chores()
        yield from self._attacks()

    def _movement(self) -> Iterator[Action]:
        state, unit, barred = self.state, self.unit, self.cannot_move()
        unseen = bool(self._pinned()) and not self.foes
        # Fleeing is no way to shake off an order.
        ordered = (
            [f"It must obey its order: {self.duty}."]
            if self.duty and self.foes and not (unit.order and unit.order.optional)
            else []
        )
        if self.duty:
            yield self._action("obey", self.duty, self._pinned(), free=True, moves=True, impossible=unseen)
        if self.can_leave():
            yield self._action(
                "exit", "Leave by the far edge", barred + ordered, moves=True, impossible=unseen
            )
        if marches.may_close_up(state, unit) and self.stands:
            closed = ["It has no gap to close."] * (marches.room_to_close(state, unit) < STEP)
            reasons = self._pinned() + self._stuck() + self._in_melee() + closed
            yield self._action("close-up", "Close up", reasons, moves=True, impossible=unseen)
        label, detail = "Flee" if self.foes else "Move", f"Up to {self.rate}."
        yield self._action("move", label, barred + ordered, detail=detail, moves=True, impossible=unseen)
        if len(self.stands) > 1:
            reasons = self._in_melee() + ([] if marches.may_close_up(state, unit) else self._stopped())
            yield self._action("formation", "Change formation", reasons, moves=True)

    def _gunnery(self, gun: Gun) -> Iterator[Action]:
        state, pinned = self.state, self._pinned() + self._in_melee()
        unseen = state.table.stands[gun.stand].place is None
        busy = [reason for reason in [short_handed(state, self.unit)] if reason] + self._in_melee()
        if gun.loading:
            yield self._action("load", f"Go on loading {guns.load_name(gun.load, gun.double)}", busy)
        for load in ROUNDS if gun.load is None else ():
            for double in (False, True)[: gun.stock[load]]:
                detail = f"{count(guns.load_turns(state, load, double), 'turn')}; {gun.stock[load]} in stock."
                key = f"load:{load}{':double' * double}"
                yield self._action(key, f"Load {guns.load_name(load, double)}", busy, detail=detail)
        yield self._action(
            "pivot", "Turn the gun", pinned + self._stuck() + self._stopped(), moves=True, impossible=unseen
        )
        if self.unit.side == FRENCH:
            detail = "The crew may still act."
            yield self._action(
                "leave-gun",
                "Leave the gun",
                pinned + self._stopped(),
                free=True,
                detail=detail,
                impossible=unseen,
            )

    def _chores(self) -> Iterator[Action]:
        state, unit = self.state, self.unit
        for deserted in guns.within_reach(state, unit):
            detail = "It may still act."
            yield self._action(
                f"crew:{deserted.id}", f"Take over {deserted.name}", self._in_melee(), detail=detail
            )
        if on_the_spot.barricade_at_hand(state, unit):
            yield self._action("clear", "Clear the barricade", self._in_melee())
        if unit.holds_chips:
            reasons = self._stopped() + self._in_melee()
            reasons += ["A unit has already searched this turn."] * state.searched
            reasons += ["Nobody may stop just now."] * state.in_haste
            yield self._action("search", "Search", reasons, detail="Stop and look for food.")
        yield self._action("pass", "Fight on" if self.foes else "Pass", self.cannot_pass(), free=True)

    def _attacks(self) -> list[Action]:
        """Shots, best first, then charges, nearest first. All that are barred by the table come last."""
        state, gun = self.state, self.unit.gun
        loads = ("musket", "pistol", (gun and gun.load) or "ball")
        aimed = [(shot(state, each), each) for each in volleys(state, self.unit, loads) if each.target.active]
        ranked = [
            (self._fire(found, volley), bool(found.legal))
            for found, volley in sorted(aimed, key=lambda pair: rank(pair[0]))
        ]
        if not gun:
            charges = [self._charge(enemy) for enemy in state.active(other(self.unit.side))]
            ranked += [(action, legal) for _, action, legal in sorted(charges, key=lambda charge: charge[0])]
        return [action for action, _ in sorted(ranked, key=lambda pair: not pair[1])]

    def _fire(self, found: Shot, volley: Volley) -> Action:
        state, target = self.state, volley.target
        worth_a_call = found.close_call and not leaned(state, volley, 1).reasons
        return self._action(
            f"fire:{volley.weapon}:{target.id}",
            f"Fire {WEAPONS[volley.weapon]} at {target.name}",
            [] if worth_a_call else volley.reasons,
            target=target.id,
            detail=found.odds,
            impossible=volley.impossible and not worth_a_call,
            shot=found,
            marks=fire_marks(state, volley),
        )

    def _charge(self, target: Troops) -> tuple[float, Action, bool]:
        state, unit = self.state, self.unit
        key, label, run = f"charge:{target.id}", f"Charge {target.name}", charges.run_up(state, unit, target)
        if isinstance(run, str):
            return float("inf"), self._action(key, label, [run], target=target.id, impossible=True), False
        # Contact that no charge has made is a unit that was pushed in before its charge was declared.
        early = self.foes == [target] and not (unit.attacking or unit.id in target.attacking)
        reasons = charges.barred(state, unit) + self._stopped() + ([] if early else self._in_melee())
        if run.reason and not (
            state.table.slack and charges.possible(state.on(state.table.leaning(1)), unit, target)
        ):
            reasons.append(run.reason)
        action = self._action(
            key,
            label,
            reasons,
            target=target.id,
            detail=f"{inches(run.distance, 1)} away",
            moves=True,
            marks=[run.line],
        )
        return run.distance, action, not reasons
