"""One catalogue of awkward shapes, and strategies for whole tables."""

from hypothesis import strategies as st

from rules.table.pieces import Place, Stand, Terrain
from rules.table.table import Table

# Each fits in a square of side 10 about the origin.
AWKWARD = {
    "square": [(-3, -3), (3, -3), (3, 3), (-3, 3)],
    "clockwise": [(-3, -2), (-3, 2), (3, 2), (3, -2)],
    "horseshoe": [(-5, -4), (5, -4), (5, 4), (3, 4), (3, -2), (-3, -2), (-3, 4), (-5, 4)],
    "bow tie": [(-4, -3), (4, 3), (4, -3), (-4, 3)],
    "sliver": [(-5, 0), (5, 0), (5, 0.05)],
    "wedge": [(-5, -1), (5, -4), (5, 4)],
    "repeated corner": [(-2, -2), (2, -2), (2, -2), (2, 2), (0, 2), (-2, 2), (-2, -2)],
    "ring": [(-5, -5), (5, -5), (5, 5), (-5, 5), (-5, -5), (-2, -2), (-2, 2), (2, 2), (2, -2), (-2, -2)],
}


def box(kind, left, near, right, far):
    return Terrain(kind, ((left, near), (right, near), (right, far), (left, far)))


def stand(key, x, y, facing=0.0, size=(2.0, 1.0), unit=None, error=0.0, **more):
    return Stand(key, unit or key, size, place=Place(x, y, facing, error), **more)


def table(*pieces):
    terrain = tuple(piece for piece in pieces if isinstance(piece, Terrain))
    return Table((72, 48), terrain, {piece.id: piece for piece in pieces if isinstance(piece, Stand)})


@st.composite
def tables(draw):
    """Stands "a" and "b" with awkward terrain and third units between them, in general position."""
    chance = draw(st.randoms(use_true_random=True))

    def any_stand(key, low, high):
        is_round = chance.random() < 0.25
        size = (1.0, 1.0) if is_round else (chance.uniform(1, 4), chance.uniform(0.75, 2))
        return stand(
            key,
            chance.uniform(26, 34),
            chance.uniform(low, high),
            chance.uniform(0, 360),
            size,
            round=is_round,
        )

    def any_terrain():
        centre = Place(chance.uniform(22, 38), chance.uniform(10, 30), chance.uniform(0, 360))
        kind = chance.choice(["woods", "woods", "woods", "building", "hill", "wall"])
        return Terrain(
            kind, tuple(centre.offset(*corner) for corner in chance.choice(list(AWKWARD.values())))
        )

    others = [any_stand(f"third-{number}", 12, 28) for number in range(chance.randint(0, 4))]
    terrain = [any_terrain() for _ in range(chance.randint(0, 4))]
    return table(any_stand("a", 6, 12), any_stand("b", 26, 34), *others, *terrain)
