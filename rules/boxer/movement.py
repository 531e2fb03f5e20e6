"""A move of the player's own choosing: its check, and the moves offered at a tap."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import shapely

from rules import marks
from rules.ask import Ask, Placement
from rules.boxer.forced_moves import escorted, escorts, halted, report
from rules.boxer.forces import FORMATIONS, WESTERN, other
from rules.boxer.formations import recognise, reform
from rules.boxer.move_rates import affordable, cost, room, straight
from rules.boxer.positions import nearest_enemy
from rules.boxer.state import Game, Leader, Troops
from rules.boxer.victory import yard
from rules.kit.units import apart
from rules.prompts import Check, Proposal
from rules.table.footprints import (
    GRAZE,
    Paths,
    has_room,
    moved,
    on_table,
    overlap,
    to_edge,
    units_crossed,
    units_under,
)
from rules.table.moves import Places, carried, places_of, put, shifted
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading, turn_between, within
from rules.words import inches

WHEEL = 45.0  # the most degrees that an offered move wheels a unit in ranks


def name_of(state: Game, key: str) -> str:
    return (state.troops.get(key) or state.leaders[key]).name


def misplaced(state: Game, piece: Troops | Leader, after: Sequence[Stand], along: Sequence[Stand]) -> str:
    """What is wrong with where a unit ends a move or a change, if anything."""
    if not on_table(state.table, after):
        return "A tray is off the table."
    if under := units_under(state.table, after, [piece.id, *(s.unit for s in along)]):
        return f"It overlaps {name_of(state, under[0])}."
    keep, cautious = state.charts.measures.keep_from_enemy, state.table.leaning(-1)
    body = shapely.multipolygons([tray.footprint for tray in after])
    for key in dict.fromkeys(stand.unit for stand in state.table.near(body, keep)):
        if (enemy := state.troops.get(key)) and enemy.side == other(piece.side):
            was = apart(state.table, state.trays(piece), state.trays(enemy))
            if apart(cautious, after, state.trays(enemy)) < min(keep, was) - 1e-6:
                return f"Only a charge may come within {inches(keep)} of {enemy.name}."
    if isinstance(piece, Troops):
        reach = state.weapon(piece).reach
        for part in state.parts(piece):
            if part is not piece and (trays := state.trays(part)):
                allowed = max(reach, apart(state.table, state.trays(piece), trays))
                if apart(state.table.leaning(1), after, trays) > allowed:
                    return f"Scouts must stay within {inches(reach)} of their unit."
    return ""


@dataclass(frozen=True)
class Move:
    """One unit about to move. Hidden enemies play no part in its check, which would give them away."""

    state: Game
    piece: Troops | Leader
    allowance: float
    trays: Sequence[Stand]
    leaders: Sequence[Stand]

    def error(self, after: Sequence[Stand]) -> float:
        return max(a.at.error + b.at.error for a, b in zip(self.trays, after, strict=True))

    def check(self, after: Sequence[Stand], paths: Paths) -> Check:
        state, piece, error = self.state, self.piece, self.error(after)
        paid = cost(state, piece, paths, error)
        if paid.inches == math.inf:
            return Check(ok=False, text="It cannot enter that ground.")
        crossed = units_crossed(state.table, self.trays, after, paths, state.leaders)
        if enemies := [key for key in crossed if state.troops[key].side != piece.side]:
            return Check(ok=False, text=f"It cannot pass through {name_of(state, enemies[0])}.")
        spent = paid.inches + state.charts.movement.through_friends * len(crossed)
        text = f"{inches(spent, 1)} of {inches(self.allowance)}"
        text += "".join(f", through {name_of(state, key)}" for key in crossed)
        doubt = error > 0 and abs(spent - self.allowance) <= error
        if spent > self.allowance + error + 1e-6:
            over = f"{text}: {inches(max(spent - self.allowance, 0.1), 1)} too far."
            return Check(ok=False, text="An emplaced gun can only pivot." if self.emplaced else over)
        if fault := misplaced(state, piece, after, self.leaders):
            return Check(ok=False, text=fault)
        if isinstance(piece, Troops) and len(after) > 1 and not piece.gun:
            found = recognise(state.charts, piece, after)
            if found not in (None, piece.formation):
                return Check(ok=False, text=f"That is {FORMATIONS[found]}. A change comes before moving.")
            if _faced_about(piece, self.trays, after):
                return Check(ok=False, text="That is an about-face. A change comes before moving.")
            text += "" if found else f". Tidy the trays into {FORMATIONS[piece.formation]}"
        return Check(
            ok=True, text=text + (". The ground disorders it." if paid.disorders else "."), close=doubt
        )

    @property
    def emplaced(self) -> bool:
        return isinstance(self.piece, Troops) and self.piece.emplaced

    def passes(self, places: Places) -> bool:
        after = put(self.trays, places)
        return self.check(after, straight(self.trays, places)).ok and has_room(
            self.state.table, after, [stand.unit for stand in self.leaders]
        )

    def farthest(self, direction: float, facing: float | None, limit: float = math.inf) -> Places | None:
        """The longest legal move found along a direction, wheeling to a facing if one is given."""
        state, trays = self.state, self.trays
        turned = trays if facing is None else put(trays, carried(trays, Place(*middle(trays).point, facing)))
        far = min(
            affordable(state, self.piece, direction, self.allowance),
            to_edge(state.table, turned, direction),
            limit,
        )
        far = room(state, self.piece, turned, direction, far, friends=False)
        swing = max(math.dist(a.at.point, b.at.point) for a, b in zip(trays, turned, strict=True))
        tries = dict.fromkeys(
            [far - swing, far - swing - state.charts.movement.through_friends, far / 2, far / 4]
        )
        options = (shifted(turned, direction, each) for each in tries if each > 0.5)
        return next((places for places in options if self.passes(places)), None)

    def offers(self) -> Iterator[tuple[str, Places | None]]:
        state, piece, centre = self.state, self.piece, middle(self.trays)
        if isinstance(piece, Leader):
            yield from self._joining(piece)
            return
        enemy = nearest_enemy(state, piece.side, self.trays)
        square = piece.formation == "square"
        if goal := _goal(state, piece, self.trays, enemy):
            name, point = goal
            direction = heading(centre.point, point)
            turn = turn_between(centre.facing, direction)
            facing = (
                None if square else direction if piece.gun else centre.facing + max(-WHEEL, min(turn, WHEEL))
            )
            if not self.emplaced:
                far = math.dist(centre.point, point)
                yield (
                    f"Towards {name}",
                    self.farthest(direction, facing, far) or self.farthest(direction, None, far),
                )
        if not self.emplaced and not square:
            yield "Straight ahead", self.farthest(centre.facing, None)
            yield "Straight back", self.farthest(centre.facing + 180, None)
        if enemy and not square:
            places = carried(
                self.trays, Place(*centre.point, heading(centre.point, middle(state.trays(enemy)).point))
            )
            yield f"Turn to face {enemy.name}", places if self.passes(places) else None

    def _joining(self, leader: Leader) -> Iterator[tuple[str, Places | None]]:
        state, (stand,) = self.state, self.trays
        units = sorted(
            state.seen(leader.side), key=lambda unit: apart(state.table, [stand], state.trays(unit))
        )
        for unit in [unit for unit in units if unit.id != leader.attached][:3]:
            options = ({stand.id: place} for place in beside(stand, state.trays(unit)))
            yield f"Join {unit.name}", next((places for places in options if self.passes(places)), None)
        yield "Straight back", self.farthest(stand.at.facing + 180, None, 3)


def beside(leader: Stand, trays: Sequence[Stand]) -> list[Place]:
    """Places where a leader touches a unit from behind."""
    behind = [
        Place(*tray.at.offset(0, -(tray.size[1] + leader.size[1]) / 2), tray.at.facing) for tray in trays
    ]
    free = [p for p in behind if not any(overlap(leader.put(p), tray, GRAZE) for tray in trays)]
    return sorted(free, key=lambda place: math.dist(place.point, middle(trays).point))


def _goal(
    state: Game, unit: Troops, trays: Sequence[Stand], enemy: Troops | None
) -> tuple[str, Point] | None:
    objective = yard(state)
    bound = unit.relief if unit.side == WESTERN else unit.on_foot
    if bound and not objective.is_empty and not objective.intersects(shapely.Point(middle(trays).point)):
        inside = objective.representative_point()
        return "the yard", (inside.x, inside.y)
    return (enemy.name, middle(state.trays(enemy)).point) if enemy else None


def _faced_about(unit: Troops, before: Sequence[Stand], after: Sequence[Stand]) -> bool:
    """Whether trays were spun where they stood, rather than wheeled round."""
    wheeled = turn_between(*(heading(trays[0].at.point, trays[-1].at.point) for trays in (before, after)))
    spun = turn_between(middle(before).facing, middle(after).facing)
    return unit.formation != "square" and abs(turn_between(wheeled, spun)) > 135


def move(state: Game, ask: Ask, piece: Troops | Leader, allowance: float) -> None:
    trays, leaders = state.trays(piece), escorts(state, piece)
    if isinstance(piece, Troops) and piece.emplaced:
        allowance = state.charts.measures.touching
    plan = Move(state.model_copy(), piece, allowance, trays, leaders)

    def own(placement: Placement) -> tuple[Sequence[Stand], Paths]:
        return placement.stands[: len(trays)], {tray.id: placement.paths[tray.id] for tray in trays}

    offers: dict[str, Places] = {}
    for label, places in plan.offers():
        if places and places not in offers.values():
            offers[label] = places
    offers["Stay where it is"] = places_of(trays)
    proposals = [
        Proposal(label=label, places=escorted(trays, leaders, places)) for label, places in offers.items()
    ]
    company = "".join(f", with {name_of(state, stand.unit)}" for stand in leaders)
    text = (
        f"Pivot {piece.name}." if plan.emplaced else f"Move {piece.name} up to {inches(allowance)}{company}."
    )
    reach = (
        []
        if plan.emplaced
        else [marks.area("reach", within(trays, allowance).intersection(state.table.shape))]
    )

    def check(placement: Placement) -> Check:
        after, paths = own(placement)
        return (
            Check(ok=True, text="It has not moved.") if not moved(trays, after) else plan.check(after, paths)
        )

    placement = ask.place(
        text, piece.side, [*trays, *leaders], proposals, check, rule="B-MOVE-3", marks=reach
    )
    after, paths = own(placement)
    if not moved(trays, after):
        ask.say(f"{piece.name} stayed put.", "move", rule="B-MAN-2", units=[piece.id], minor=True)
        return
    piece.moved = True
    if halted(state, ask, piece, trays, paths):
        paths = straight(trays, places_of(state.trays(piece)))
    if isinstance(piece, Troops):
        reform(state, piece)
    if plan.emplaced:
        ask.say(f"{piece.name} pivoted.", "move", rule="B-MOVE-1", units=[piece.id])
        return
    disorders = cost(state, piece, paths, plan.error(after)).disorders
    report(state, ask, piece, trays, "moved", "B-MOVE-1", disorders=disorders, charts=[state.charts.movement])
