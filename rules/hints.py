"""What a game tells the computer player about what is worth having.

Everything is in points, and a point is about one ordinary hit on the enemy.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import shapely
from shapely.geometry.base import BaseGeometry

from rules.kit.actions import Action
from rules.prompts import Choose


@dataclass(frozen=True)
class Goal:
    """Where a unit should be."""

    ground: BaseGeometry
    purpose: str  # follows "will", such as "make for the yard"
    pull: float  # points for each inch nearer
    hold: float = 0.0  # points for having its middle there. An enemy who stands there is then worth a risk.


@dataclass(frozen=True)
class Profile:
    """A unit of either side, as a player would size it up."""

    worth: float = 1.0  # of a hit on it
    left: float = 1.0  # the share of its strength
    endures: float | None = None  # the hits that would finish it, where that is not its strength
    fire: Sequence[tuple[float, float]] = ()  # each band's range and mean hits, the shortest first
    arc: float = 360.0  # the whole angle
    on_the_move: float = 1.0  # the share of its fire that it keeps in a turn when it moves
    pace: float = 0.0  # how far it can come before it fires
    charge: float = 0.0  # how far it can go to attack hand to hand
    exposed: float = 1.0  # the share of ordinary fire that can hurt it
    goal: Goal | None = None  # without one, it seeks out the enemy
    beaten: bool = False  # it should keep out of harm's way
    rides: bool = False  # it turns to go back, even where the rules would let it go tail first


@dataclass(frozen=True)
class Advice:
    """The points that an action is worth. One that is worth none is taken only if nothing else is allowed."""

    points: float
    purpose: str = ""  # follows "will", such as "form line: the enemy is near"


@dataclass(frozen=True)
class Hints:
    """For one seat, from nothing that it may not know."""

    units: Mapping[str, Profile]  # of both sides, in the order in which they should act
    cover: BaseGeometry = field(default_factory=shapely.Polygon)
    in_cover: float = 0.6  # the share of fire that gets through to a unit there
    on_the_flank: float = 1.0  # how many times fire counts from beside or behind its target
    on_movers: float = 1.0  # how many times more fire a unit draws by moving, where it can be shot on the way
    # The chance that one unit beats another if it attacks now.
    melee: Callable[[str, str], float] = lambda attacker, defender: 0.5
    contact: float | None = None  # the gap that is touching, where an ordinary move into contact is an attack
    # For what only this game has. None leaves an action to be judged by its intent and odds.
    advice: Callable[[Action], Advice | None] = lambda action: None
    choice: Callable[[Choose], str | None] = lambda prompt: None  # None takes the first option
