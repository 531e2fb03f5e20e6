"""How far stands that people have lined up may be from where their formation puts them.

Points are complex numbers, and turns are anticlockwise radians. A pose is x, y and a turn.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Floats
from calibration.causes import bound
from vision.roster import Doubt, Fix, Label, Slot

# Standard deviations at each joint between two stands, in inches and radians.
GAP, STAGGER, BEND = 0.03, 0.03, math.radians(0.6)
HABIT = 0.04  # flock and elbows leave a like gap at every joint, which adds up faster than chance
SKEW = math.radians(0.6)  # of one stand against the run of its rank
BY_EYE, BY_EYE_TURN = 0.2, math.radians(3)  # for each inch between stands that don't touch
CORNER, CORNER_TURN = 0.1, math.radians(3)  # where two sides of a square meet


@dataclass(frozen=True)
class Chain:
    """A labelled stand, and then those placed from it, each after the one that it was lined up with."""

    label: Fix
    slots: tuple[Slot, ...]
    parents: tuple[int, ...]
    poses: Floats  # (stands, 3)
    covariance: Floats  # of those, flattened, less what they share with the rest of the table

    def fixes(self) -> dict[str, Fix]:
        return {slot.stand: self._fix(number) for number, slot in enumerate(self.slots)}

    def _fix(self, number: int) -> Fix:
        label, (x, y, turn) = self.label, self.poses[number].tolist()
        block = self.covariance[3 * number : 3 * number + 3, 3 * number : 3 * number + 3]
        # A range takes a centre's error and a facing's to be unrelated. Along a line they add at the far end.
        own = block[:2, :2].copy()
        if (swing := float(np.hypot(*block[:2, 2]))) > 1e-12:
            own += math.hypot(*self.slots[number].size) * np.outer(block[:2, 2], block[:2, 2]) / swing
        shared = max(label.error**2 - float(bound(own_covariance(label))) ** 2, 0.0)
        doubt = label.doubt and Doubt(
            label.doubt.calibration, tuple(own.ravel()[[0, 1, 3]].tolist()), label.doubt.shared
        )
        return replace(
            label,
            x=x,
            y=y,
            facing=-math.degrees(turn) % 360,
            error=math.sqrt(shared + float(bound(block[:2, :2])) ** 2),
            facing_error=1.96 * math.degrees(math.sqrt(block[2, 2])),
            doubt=doubt,
            inferred=number > 0,
        )


def chain_from(label: Label, fix: Fix, slots: Sequence[Slot]) -> Chain:
    """`fix` is what the label's tag gives, and `slots` include the stand that carries it."""
    root = next(slot for slot in slots if slot.stand == label.carrier)
    order = sorted(slots, key=lambda slot: (slot is not root, abs(slot.centre - root.centre)))
    heading = cmath.rect(1, -math.radians(fix.facing))
    start = complex(fix.x, fix.y) + 1j * heading * label.ahead
    centres = [start + (slot.centre - root.centre) * heading / root.heading for slot in order]
    turns = [-math.radians(fix.facing + slot.facing - root.facing) for slot in order]

    # How far one standard deviation of each cause moves each pose. Each stand adds four causes.
    count = len(order)
    moves, parents = np.zeros((count, 3, 4 * count + 1)), [0]
    moves[0, :2, :2] = np.linalg.cholesky(own_covariance(fix) + 1e-12 * np.eye(2))
    moves[0, 2, 2], moves[0, 2, 3] = math.radians(fix.facing_error) / 1.96, SKEW
    for number, slot in enumerate(order[1:], 1):
        parent = min(range(number), key=lambda other: _joint_length(order[other], slot))
        step, own = centres[number] - centres[parent], 4 * number
        way, apart = step / (abs(step) or 1), _gap(order[parent], slot)
        corner = abs(cmath.phase(slot.heading / order[parent].heading)) > math.pi / 6
        loose = math.hypot(BY_EYE * apart, CORNER * corner)
        bend = math.hypot(BEND, BY_EYE_TURN * min(apart, 2), CORNER_TURN * corner)
        shifts = moves[parent, 0] + 1j * moves[parent, 1] + 1j * step * moves[parent, 2]
        shifts[own : own + 3] = (
            way * math.hypot(GAP, loose),
            1j * way * math.hypot(STAGGER, loose),
            1j * step / 2 * bend,
        )
        shifts[-1] += way * HABIT
        moves[number] = shifts.real, shifts.imag, moves[parent, 2]
        moves[number, 2, own + 2] = bend
        parents.append(parent)
    # So far each turn is the rank's. The tag measures its own stand's, and the others have their own skews.
    moves[0, 2, 3] = 0
    for number in range(1, count):
        moves[number, 2, 4 * number + 3] = SKEW
    flat = moves.reshape(3 * count, -1)
    poses = np.array([(at.real, at.imag, turn) for at, turn in zip(centres, turns, strict=True)])
    return Chain(replace(fix, x=start.real, y=start.imag), tuple(order), tuple(parents), poses, flat @ flat.T)


def own_covariance(fix: Fix) -> Floats:
    if fix.doubt is None:
        return np.eye(2) * fix.error**2 / 6
    xx, xy, yy = fix.doubt.own
    return np.array([[xx, xy], [xy, yy]])


def _gap(one: Slot, other: Slot) -> float:
    """Roughly the space between two stands."""
    step = other.centre - one.centre
    ways = [slot.heading * side for slot in (one, other) for side in (1, 1j)]
    return max(0, *(abs((step / way).real) - _reach(one, way) - _reach(other, way) for way in ways))


def _reach(slot: Slot, way: complex) -> float:
    own = way / slot.heading
    return (abs(own.real) * slot.size[0] + abs(own.imag) * slot.size[1]) / 2


def _joint_length(one: Slot, other: Slot) -> tuple[float, float]:
    return round(_gap(one, other), 2), abs(other.centre - one.centre)
