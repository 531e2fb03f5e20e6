"""Learns the shape of each traced hill from the stands that have been on it, and stands stands on the ground."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats
from calibration.ground import Ground, Hill, Sag, complexes, pairs
from vision.hill_shapes import Shape, Terraces, level_ground, shapes_of, skirt
from vision.stances import Casts, Stances, Weights, stand_on

REMEMBERED = 80  # tags on one hill, counting each place where one has rested
SAME_PLACE = 0.5  # inches
UNMOVED = 0.02  # inches: a tag that is read again this near is nothing new
UNLIKELY = 0.01  # a shape with less of a chance is not allowed for
NOTICEABLE = 0.04  # inches: pictures are not redrawn for a smaller change of the ground
MISTYPED = 0.25  # inches of a flat hill's height


@dataclass(frozen=True)
class HillGroup:
    """Hills that touch or lie on one another, and so have one shape."""

    hills: tuple[Hill, ...]

    @cached_property
    def shapes(self) -> list[tuple[Shape, float]]:
        return shapes_of(self.hills)

    @cached_property
    def _skirts(self) -> list[float]:
        return [skirt(hill) for hill in self.hills]

    def within_reach(self, casts: Casts) -> Floats:
        """How far each stand may be within the hills' reach. Those that can't be are negative."""
        reaches = [
            hill.insets(casts.level_at(hill.height * np.array([[0], [0.5], [1]]))) + reach
            for hill, reach in zip(self.hills, self._skirts, strict=True)
        ]
        return np.asarray(np.vstack(reaches).max(axis=0))


@lru_cache(maxsize=8)
def groups_of(hills: tuple[Hill, ...]) -> list[HillGroup]:
    groups: list[tuple[Hill, ...]] = []
    for hill in hills:
        touched = [group for group in groups if any(_touch(hill, other) for other in group)]
        groups = [group for group in groups if group not in touched]
        groups.append((*(other for group in touched for other in group), hill))
    return [HillGroup(group) for group in groups]


def _touch(one: Hill, other: Hill) -> bool:
    return any((a.insets(complexes(b.outline)) >= 0).any() for a, b in ((one, other), (other, one)))


def nearest_groups(groups: Sequence[HillGroup], casts: Casts) -> NDArray[np.intp]:
    """The index of the hills that each stand may be on, or -1 for the bare table."""
    insets = [np.zeros(len(casts)), *(group.within_reach(casts) for group in groups)]
    return np.asarray(np.argmax(insets, axis=0) - 1)


@dataclass(frozen=True)
class _Likely:
    shape: Shape
    weights: Weights
    chance: float


class Relief:
    """The ground under all the cameras of one calibration."""

    def __init__(self, hills: tuple[Hill, ...], sag: Sag | None) -> None:
        self.ground = Ground(sag, hills)
        self.revision = 0  # rises with each thing learnt
        self._groups, self._sag = groups_of(hills), sag
        self._casts: dict[int, Casts] = {}
        self._likely: dict[int, list[_Likely]] = {}  # the likeliest first
        self._grounds = [Ground(terraces=group.hills) for group in self._groups]

    @property
    def warnings(self) -> list[str]:
        """Of flat hills that are not the height typed, since sight over them goes by that."""
        found = []
        for number, (best, *_) in self._likely.items():
            if isinstance(best.shape, Terraces) and best.chance > 0.9:
                tops = best.shape.ground(best.weights).terraces
                found += [
                    f"The height of the hill at ({x:.0f}, {y:.0f}) looks more like {top.height:.1f} in. "
                    "Stands on it are placed by that, but correct it for the sake of sight."
                    for hill, top in zip(self._groups[number].hills, tops, strict=True)
                    for x, y in [np.mean(hill.outline, axis=0)]
                    if abs(top.height - hill.height) > MISTYPED
                ]
        return found

    def learn(self, casts: Casts) -> None:
        """Takes in tags at rest. Each replaces what the same camera saw of it in the same place."""
        nearest = nearest_groups(self._groups, casts)
        for number in np.unique(nearest[nearest >= 0]).tolist():
            new = casts[nearest == number]
            old = self._casts.get(number, new[:0])
            same = (old.tag[:, None] == new.tag) & (old.camera[:, None] == new.camera)
            apart = np.abs(old.level_at(0.0)[:, None] - new.level_at(0.0))
            if (same & (apart < UNMOVED)).any(axis=0).all():
                continue
            kept = Casts.joined([old[~(same & (apart < SAME_PLACE)).any(axis=1)], new])
            self._casts[number] = kept[-max(REMEMBERED, len(new)) :]
            self._likely[number] = self._weigh(self._groups[number], self._casts[number])
            self._redraw(number)
            self.revision += 1

    def stances(self, casts: Casts) -> Stances:
        """Each is as on the likeliest ground, with a covariance that spans whatever else is still possible."""
        nearest = nearest_groups(self._groups, casts)
        parts = [self._stances(number, casts[nearest == number]) for number in np.unique(nearest).tolist()]
        order = np.argsort(np.argsort(nearest, kind="stable"))
        return Stances(*(np.concatenate([getattr(p, f.name) for p in parts])[order] for f in fields(Stances)))

    def _weigh(self, group: HillGroup, casts: Casts) -> list[_Likely]:
        fits = [
            (shape, stand_on(casts, shape.under(casts), self._sag, None, _rounds(shape))[1], chance)
            for shape, chance in group.shapes
        ]
        chances = _chances(np.array([weights.cost - 2 * np.log(chance) for _, weights, chance in fits]))
        likely = [
            _Likely(shape, weights, chance) for (shape, weights, _), chance in zip(fits, chances, strict=True)
        ]
        return sorted((each for each in likely if each.chance > UNLIKELY), key=lambda each: -each.chance)

    def _redraw(self, number: int) -> None:
        best, shown = self._likely[number][0], self._grounds[number]
        ground, points = best.shape.ground(best.weights), pairs(self._casts[number].level_at(0.0))
        if (
            len(ground.mounds) != len(shown.mounds)
            or np.abs(ground.heights(points) - shown.heights(points)).max() > NOTICEABLE
        ):
            self._grounds[number] = ground
            terraces = tuple(hill for each in self._grounds for hill in each.terraces)
            self.ground = Ground(self._sag, terraces, tuple(m for each in self._grounds for m in each.mounds))

    def _stances(self, number: int, casts: Casts) -> Stances:
        if number < 0:
            return stand_on(casts, level_ground, self._sag, Weights(np.zeros(1), np.zeros((1, 1))), 4)[0]
        options, costs = [], []
        for likely in self._likely.get(number) or self._weigh(self._groups[number], casts):
            ways = _ways_to_stand(likely.shape, casts)
            found = [
                stand_on(casts, s.under(casts), self._sag, likely.weights, _rounds(s))[0] for s, _ in ways
            ]
            shares = _chances(
                np.array([each.cost - 2 * np.log(way[1]) for each, way in zip(found, ways, strict=True)])
            )
            options += found
            costs += list(likely.chance * shares)
        return _spanning(options, np.array(costs))


def _rounds(shape: Shape) -> int:
    return 4 if isinstance(shape, Terraces) else 8


def _chances(costs: Floats) -> Floats:
    chances = np.exp((costs.min(axis=0) - costs) / 2)
    return np.asarray(chances / chances.sum(axis=0))


def _ways_to_stand(shape: Shape, casts: Casts) -> list[tuple[Shape, float]]:
    """A stand on a flat hill's outline is most likely right up or right down."""
    if isinstance(shape, Terraces) and not shape.stepped and np.less(*shape.span(casts)).any():
        return [(replace(shape, rim="up"), 0.48), (replace(shape, rim="down"), 0.48), (shape, 0.04)]
    return [(shape, 1.0)]


def _spanning(options: Sequence[Stances], chances: Floats) -> Stances:
    """For each stand the likeliest of its options (options, stands), with the others allowed for in its covariance."""
    stacked = Stances(*(np.array([getattr(option, f.name) for option in options]) for f in fields(Stances)))
    likeliest = chances.argmax(axis=0), np.arange(chances.shape[1])
    best = Stances(*(getattr(stacked, field.name)[likeliest] for field in fields(Stances)))
    aside = stacked.centre - best.centre
    apart = np.stack(
        [aside.real, aside.imag, stacked.facing - best.facing, stacked.ground - best.ground], axis=-1
    )
    spreads = stacked.covariance + apart[..., :, None] * apart[..., None, :]
    return replace(best, covariance=(spreads * (chances / chances.sum(axis=0))[..., None, None]).sum(axis=0))
