"""Where trays go to make each formation."""

from collections.abc import Iterator, Sequence

from rules.boxer.forces import Formation
from rules.boxer.formations import front_rank
from rules.boxer.state import Game, Troops
from rules.kit.formations import column_on, front_of, line_on, square_on
from rules.table.moves import Places, put, shifted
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
    spacing, depth = state.charts.spacing, trays[0].size[1]
    match formation:
        case "line":
            yield "As shown", line_on(trays, front)
        case "open":
            yield "As shown", line_on(trays, front, gaps=spacing.open_order)
        case "column":
            yield "As shown", column_on(trays, front)
        case "supported":
            for ahead in range(len(trays) - 1, max((len(trays) - 1) // 2, 1), -1):
                second = line_on(trays[ahead:], front, depth + min(1, spacing.second_line))
                yield f"{ahead} in front, {len(trays) - ahead} behind", line_on(trays[:ahead], front) | second
        case "square":
            yield "As shown", square_on(trays, front)
        case "dismounted" if len(trays) > 1:
            holder = line_on(trays[-1:], front, depth + spacing.horse_holder[0] + 0.25)
            yield "As shown", line_on(trays[:-1], front, gaps=spacing.open_order) | holder
        case "dismounted":
            yield "As shown", line_on(trays, front)
