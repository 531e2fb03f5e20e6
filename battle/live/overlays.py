"""Draws a game's overlays outside its lock, so that no page's drawing holds up a player's tap."""

from dataclasses import replace

from battle.live.recent import Recent
from battle.lock import GameLock
from battle.overlay.drawing import draw
from battle.overlay.scene import Scene
from battle.overlay.shapes import Shape
from rules.table.pieces import Terrain


class Overlays:
    """Thread-safe. Pages that show the same thing share one drawing."""

    def __init__(self) -> None:
        self._lock = GameLock()
        self._own_terrain = Recent(_copied, 1)
        self._drawn = Recent(self._draw, 8)

    def of(self, scene: Scene, scale: float) -> list[Shape]:
        with self._lock.held():
            return self._drawn(scale, scene)  # the cheap comparison first

    def _draw(self, scale: float, scene: Scene) -> list[Shape]:
        table = replace(scene.table, terrain=self._own_terrain(scene.table.terrain))
        return draw(replace(scene, table=table), scale)


def _copied(terrain: tuple[Terrain, ...]) -> tuple[Terrain, ...]:
    """Each piece holds a prepared shape, which the rules may be using at this moment."""
    return tuple(replace(piece) for piece in terrain)
