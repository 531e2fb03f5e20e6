"""The game as one seat finds it at one moment. Its view and its overlay are both made from this."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from shapely.geometry.base import BaseGeometry

from battle.disputes.game_disputes import GameDisputes
from battle.live.clocks import Clocks
from battle.live.following.follower import Follower
from battle.live.placing import places_now, spares_down
from battle.live.play import Play
from battle.live.recent import Recent
from battle.live.wire import ComputerTurn, Focus
from battle.positions import Positions
from battle.saved.entries import Progress
from rules import engine
from rules.kit.actions import Action
from rules.prompts import PutDown
from rules.story import UMPIRE
from rules.table.dead_ground import seen_area
from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Stand
from rules.table.rulings import Ruling
from rules.table.table import Table


class ViewCaches:
    """Most views show the same table as the one before."""

    def __init__(self) -> None:
        self.following = Recent(_following, 1)
        self.dead_ground = Recent(_dead_ground, 4)
        self.shots: dict[str, Recent[list[Action]]] = {}  # by seat


@dataclass(frozen=True)
class GameParts:
    play: Play
    positions: Positions
    disputes: GameDisputes
    laying_out: bool
    trouble: str
    caches: ViewCaches
    clocks: Clocks
    firing: Sequence[str]  # the seats that are firing everything
    follower: Follower
    computer: ComputerTurn | None


class SeatContext:
    def __init__(self, parts: GameParts, seat: str, focus: Focus) -> None:
        self.parts, self.seat, self.focus = parts, seat, focus
        self.play, self.rules = parts.play, parts.play.rules
        self.sightings = parts.positions.sightings()
        self.places = {key: sighting.place for key, sighting in self.sightings.items()}
        asked, progress = self.play.waiting, self.play.record.progress
        self.prompt = (
            asked.prompt if asked and (not asked.prompt.secret or seat in (UMPIRE, asked.prompt.by)) else None
        )
        # An action of which a seat has seen nothing has, for that seat, not begun. A wait would give it away.
        self.progress = progress if progress and (self.prompt or self._knows_of(progress)) else None
        self.book = self.play.state if self.progress else self.play.settled  # as the rules last left it
        self.state = self.book.on(
            parts.caches.following(self.book.table, self.places, parts.disputes.rulings)
        )
        self.summary = self.rules.summary(self.state, seat)
        self.cards = {card.id: card for card in self.summary.units}
        self.seats = self.rules.seats(self.state)
        self.has_picture = bool(parts.positions.live_tracker.views())
        self.yours = self.prompt is not None and seat in (UMPIRE, self.play.answerer(seat))
        self.yours &= not (parts.computer and parts.computer.state == "playing")
        self.putting = self.prompt if isinstance(self.prompt, PutDown) else None
        self.asked_for = {stand.id: stand for stand in self.putting.stands} if self.putting else {}
        # Those of a secret order to move are rightly on their way too.
        moving = (
            {stand.id for stand in asked.prompt.stands} if asked and isinstance(asked.prompt, PutDown) else ()
        )
        self.moves = parts.follower.moves(seat, unaware=not self.progress)
        self.astray = {
            key: distance
            for key, distance in engine.strays(self.book, self.places).items()
            if self.book.turn
            and (self.play.settings.flag_moves or self.is_moving(self.book.table.stands[key].unit))
            and (key not in moving or self.is_moving(self.book.table.stands[key].unit))
            and self.book.table.stands[key].unit in self.cards
        }
        self.open_action = progress.declaration.action if progress and self.prompt else None
        self.laying_out = parts.laying_out and not all(stand.at.by_hand for stand in self.book.table.placed)
        self.stands = self._stands()

    def is_moving(self, unit: str) -> bool:
        return any(move.unit == unit for move in self.moves)

    def _knows_of(self, progress: Progress) -> bool:
        return progress.declaration.by == self.seat or any(
            line.open_to(self.seat) for line in self.play.open_lines()
        )

    def _stands(self) -> list[Stand]:
        """Those in play, and those being put down."""
        stands = {key: stand for key, stand in self.state.table.stands.items() if stand.in_play}
        if self.putting:
            now = places_now(self.book.table, self.putting, self.sightings)
            spares = spares_down(self.book.table, self.putting, self.sightings)
            down = [stand.put(now[key]) if key in now else stand for key, stand in self.asked_for.items()]
            stands |= {stand.id: replace(stand, in_play=True) for stand in spares or down}
        return list(stands.values())


def _following(table: Table, places: Mapping[str, Place], rulings: Sequence[Ruling]) -> Table:
    return table.following(places).with_disputes(rulings)


def _dead_ground(unit: str, table: Table, sight: SightRules) -> BaseGeometry:
    return table.shape.difference(seen_area(table, table.of(unit), sight, math.hypot(*table.size)))
