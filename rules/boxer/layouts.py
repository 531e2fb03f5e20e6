"""Where trays go to make each formation."""

from collections.abc import Iterator, Sequence

from rules.boxer.forces import Formation
from rules.boxer.formations import front_of, front_rank
from rules.boxer.state import Game, Troops
from rules.table.moves import Places, formed, put, shifted
from rules.table.pieces import Place, Stand, middle


def layouts(
    state: Game, unit: Troops, trays: Sequence[Stand], formation: Formation
) -> Iterator[tuple[str, Places]]:
    """Named ways to form up: first on the present front, then about the middle, then a little to each side."""
    front = (
        trays[:1]
        if unit.formation == "square"
        else [t for t in front_rank(state, unit) if t in trays] or trays
    )
    frame = Place(*front_of(front), middle(front).facing)
    trays = sorted(trays, key=lambda tray: [round(-v, 1) for v in frame.relative(tray.at.point)[::-1]])
    if unit.formation != "column":
        trays = sorted(trays, key=lambda tray: frame.relative(tray.at.point)[0])
    shift = state.charts.measures.change_shift * 0.9
    for name, places in _shapes(state, trays, formation, frame):
        yield name, places
        stands = put(trays, places)
        dx, dy = (now - then for now, then in zip(middle(trays).point, middle(stands).point, strict=True))
        yield name, {key: Place(place.x + dx, place.y + dy, place.facing) for key, place in places.items()}
        for turn in (-90, 90, 180):
            yield name, shifted(stands, frame.facing + turn, shift)


def _shapes(
    state: Game, trays: Sequence[Stand], formation: Formation, front: Place
) -> Iterator[tuple[str, Places]]:
    spacing, (width, depth) = state.charts.spacing, trays[0].size

    def rank(stands: Sequence[Stand], back: float = 0.0, gaps: float = 0.0) -> Places:
        return formed(stands, Place(*front.offset(0, -back - depth / 2), front.facing), len(stands), gaps)

    match formation:
        case "line":
            yield "As shown", rank(trays)
        case "open":
            yield "As shown", rank(trays, gaps=spacing.open_order)
        case "column":
            centre = front.offset(0, -sum(tray.size[1] for tray in trays) / 2)
            yield "As shown", formed(trays, Place(*centre, front.facing), 1)
        case "supported":
            for ahead in range(len(trays) - 1, max((len(trays) - 1) // 2, 1), -1):
                second = rank(trays[ahead:], depth + min(1, spacing.second_line))
                yield f"{ahead} in front, {len(trays) - ahead} behind", rank(trays[:ahead]) | second
        case "square":
            centre = front.offset(0, -width / 2 - depth)
            sides = [Place(*centre, (front.facing + 90 * side) % 360) for side in range(len(trays))]
            yield (
                "As shown",
                {
                    t.id: Place(*s.offset(0, (width + depth) / 2), s.facing)
                    for t, s in zip(trays, sides, strict=True)
                },
            )
        case "dismounted" if len(trays) > 1:
            holder = rank(trays[-1:], depth + spacing.horse_holder[0] + 0.25)
            yield "As shown", rank(trays[:-1], gaps=spacing.open_order) | holder
        case "dismounted":
            yield "As shown", rank(trays)
