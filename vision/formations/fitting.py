"""Moves a labelled unit's stands onto the edges of their bases, where the picture shows those.

A Kalman filter works outward from the label, so each stand is looked for beside where its neighbour really is.
An edge that doesn't show leaves the formation's place and error as they were.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from calibration.camera import Camera, Floats
from calibration.ground import pairs
from vision.formations.edges import SEARCH, SIDES, Edge, Patch
from vision.formations.inferring import Evidence, chains_of, joined
from vision.formations.looseness import Chain, own_covariance
from vision.frame import Pixels
from vision.placing import MOUNTED, SLID
from vision.roster import Fix, Slot

# Inches. What a unit's edges have in common is fitted with its stands.
THICKNESS, THICKNESS_DOUBT = 0.1, 0.04  # of a base, whose far top edge is what a slanting camera sees
SWELL, SHADE = 0.015, 0.012  # standard deviations: of bases against their typed size; of a shadow's pull
RAGGED, RAGGED_TURN = 0.015, math.radians(0.4)  # of one edge
ASTRAY, ASTRAY_TURN = 0.2, math.radians(3)  # of a stand that was put down carelessly
CARELESS, FALSE = 0.02, 0.1  # the chances of such a stand, and that a line is not the base's edge
INSIDE, FIGURES = 0.08, 10  # a line this far inside a base is so many times likelier to be a row of figures
COARSEST = 0.09  # inches to a pixel, beyond which no edge is trusted
# A place is bare if it stands out this little against the labelled stand, on ground of the same colour.
BARE, PLAIN = 0.3, 0.15

_COMMON = 4  # thickness, swell, and the shade's x and y come after the poses


@dataclass(frozen=True)
class _Sighted:
    """An edge as two linear readings of the filter's state: how far out it is, and its turn."""

    rows: Floats
    misses: Floats
    noise: Floats
    by_chance: float  # the likelihood of such a line, if it is not the edge


def fitted(evidence: Evidence, views: Sequence[tuple[Pixels, Camera]]) -> dict[str, Fix]:
    """Each label's stands are fitted in the picture that shows it best. One whose place is bare is gone."""
    slots = evidence[0].slots
    parts = [
        _fit(chain, *min(views, key=lambda v: _slant(v[1], chain.label))) for chain in chains_of(evidence)
    ]
    bare = {stand for part in parts for stand, fix in part.items() if fix.state == "gone"}
    found = joined(slots, parts)
    # It is not there, so no range to it may pass for sure. It is most likely somewhere else in its unit.
    anywhere = max(abs(one.centre - other.centre) for one in slots for other in slots)
    return found | {stand: replace(found[stand], state="gone", error=anywhere, doubt=None) for stand in bare}


def _slant(camera: Camera, fix: Fix) -> float:
    pixel = camera.image_from_table((fix.x, fix.y), fix.ground)
    inside = bool(((pixel >= 0) & (pixel < camera.size)).all())
    return math.dist(camera.position, (fix.x, fix.y, 0)) / camera.focal if inside else math.inf


def _fit(chain: Chain, picture: Pixels, camera: Camera) -> dict[str, Fix]:
    label, count = chain.label, len(chain.slots)
    lift = label.ground - float(camera.ground.heights(np.array([label.x, label.y])))
    state = np.concatenate([chain.poses.ravel(), [THICKNESS, 0, 0, 0]])
    covariance = np.diag([*np.zeros(3 * count), *np.square([THICKNESS_DOUBT, SWELL, SHADE, SHADE])])
    covariance[:-_COMMON, :-_COMMON] = chain.covariance
    # Edges are seen through the same lens as the tag, so they mend only the label's slip under its base.
    values, axes = np.linalg.eigh(own_covariance(label))
    each = np.zeros((3, 3))
    each[:2, :2] = axes * np.maximum(values - SLID**2 - MOUNTED**2, 0) @ axes.T
    lasting = np.kron(np.ones((count, count)), each)
    covariance[:-_COMMON, :-_COMMON] -= lasting
    edged, bare, control = set(), set(), None
    for number, slot in enumerate(chain.slots):
        patch = Patch(picture, camera, state[3 * number : 3 * number + 3], slot.size, lift)
        if not patch.in_view or patch.pixel > COARSEST:
            continue
        if not number:
            control = patch.ground(), patch.stands_out(patch.ground())
        elif control and control[1] > PLAIN and patch.stands_out(control[0]) < BARE * control[1]:
            bare.add(slot.stand)
            continue
        sighted = [
            _sighted(patch, side, edge, number, state)
            for side in _open_sides(slot, chain.slots, labelled=not number)
            if (edge := patch.edge(side, THICKNESS * max(_outward(patch, side), 0)))
        ]
        state, covariance, used = _updated(state, covariance, sighted, _astray(chain, number, state))
        if used:
            edged.add(slot.stand)
    if edged:
        poses, covariance = state[:-_COMMON].reshape(-1, 3), covariance[:-_COMMON, :-_COMMON] + lasting
        chain = replace(chain, poses=poses, covariance=covariance)
    return {
        stand: replace(fix, by_edges=stand in edged, state="gone" if stand in bare else "seen")
        for stand, fix in chain.fixes().items()
    }


def _open_sides(slot: Slot, slots: Sequence[Slot], labelled: bool) -> list[complex]:
    """Those that no neighbour touches, and no label lies against."""

    def is_open(side: complex) -> bool:
        beside = slot.centre + slot.heading * side * (slot.size[bool(side.imag)] / 2 + 0.2)
        places = ((other, (beside - other.centre) / other.heading) for other in slots)
        return not any(
            abs(at.real) < each.size[0] / 2 and abs(at.imag) < each.size[1] / 2 for each, at in places
        )

    return [
        side for side in SIDES if slot.square_cornered and is_open(side) and not (labelled and side == -1j)
    ]


def _outward(patch: Patch, side: complex) -> float:
    """How far beyond its foot the top of a side an inch high appears."""
    return float((patch.lean / (side * patch.heading)).real)


def _sighted(patch: Patch, side: complex, edge: Edge, number: int, state: Floats) -> _Sighted:
    normal, lean = pairs(np.array(side * patch.heading)), _outward(patch, side)
    rows = np.zeros((2, len(state)))
    rows[0, 3 * number : 3 * number + 2], rows[1, 3 * number + 2] = normal, 1
    rows[0, -_COMMON:] = max(lean, 0), 1, *normal
    # On the camera's side, both the foot and the top of a base show, and either may be the line found.
    noise = math.hypot(RAGGED, 0.4 * patch.pixel, edge.rival / 2, 0.4 * THICKNESS * min(lean, 0))
    turn_noise = math.hypot(RAGGED_TURN, 2 * noise / patch.extent(side)[1])
    misses = np.array([edge.out - rows[0, -_COMMON:] @ state[-_COMMON:], edge.turn])
    by_chance = FALSE / (2 * SEARCH * math.radians(12)) * (FIGURES if misses[0] < -INSIDE else 1)
    return _Sighted(rows, misses, np.square([noise, turn_noise]), by_chance)


def _astray(chain: Chain, number: int, state: Floats) -> Floats:
    """What a careless stand adds to the covariance. Those lined up with it may or may not have gone with it."""
    spread, astray = np.zeros(len(state)), [number]
    for other in range(number + 1, len(chain.slots)):
        if chain.parents[other] in astray:
            astray.append(other)
    for each in astray:
        spread[3 * each : 3 * each + 3] = ASTRAY, ASTRAY, ASTRAY_TURN
    return np.diag(spread**2)


def _updated(
    state: Floats, covariance: Floats, sighted: Sequence[_Sighted], astray: Floats
) -> tuple[Floats, Floats, bool]:
    """Weighs every account of one stand: which lines are its edges, and whether it was put down carelessly.

    Where several fit, the error grows to cover them all. Also says whether the likeliest uses an edge.
    """
    if not sighted:
        return state, covariance, False
    odds, means, spreads, uses = [], [], [], []
    for careless, *real in product((False, True), repeat=len(sighted) + 1):
        prior, used = (
            covariance + careless * astray,
            [each for each, yes in zip(sighted, real, strict=True) if yes],
        )
        chance = (CARELESS if careless else 1 - CARELESS) * math.prod(
            each.by_chance for each, yes in zip(sighted, real, strict=True) if not yes
        )
        mean = state
        if used:
            rows, misses = np.vstack([s.rows for s in used]), np.concatenate([s.misses for s in used])
            spread = rows @ prior @ rows.T + np.diag(np.concatenate([s.noise for s in used]))
            inverse = np.linalg.inv(spread)
            gain = prior @ rows.T @ inverse
            chance *= math.exp(-misses @ inverse @ misses / 2) / math.sqrt(np.linalg.det(math.tau * spread))
            mean, prior = state + gain @ misses, prior - gain @ rows @ prior
        odds.append(chance)
        means.append(mean)
        spreads.append(prior)
        uses.append(bool(used))
    shares = np.array(odds) / sum(odds)
    mean = shares @ means
    apart = np.array(means) - mean
    return mean, np.tensordot(shares, spreads, 1) + apart.T * shares @ apart, uses[int(shares.argmax())]
