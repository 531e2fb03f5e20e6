"""Formations, recognised from where the trays stand, and what each tray does in one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from rules.boxer.charts import Charts
from rules.boxer.forces import Formation
from rules.boxer.state import Game, Troops
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import turn_between

EXACT = 1e-6  # limits are inclusive, whatever the rounding


def allowed(unit: Troops) -> list[Formation]:
    if unit.kind.arm == "cavalry":
        return (
            ["line", "supported", "column"] if unit.boxers else ["line", "supported", "column", "dismounted"]
        )
    return [] if unit.gun else ["line", "open", "supported", "column", "square"]


def matches(charts: Charts, trays: Sequence[Stand], formation: Formation, lean: int = 0) -> bool:
    """Whether trays pass a formation's test. Leaning gives or denies them the measuring error."""
    if len(trays) == 1:
        return formation == "line"
    slack = 2 * max(tray.slack for tray in trays)
    test = _Test(charts, lean * slack + EXACT, lean * 2 * middle(trays).facing_error + EXACT)
    return {
        "line": test.line,
        "open": test.open_order,
        "supported": test.supported_line,
        "column": test.column,
        "square": test.square,
        "dismounted": test.dismounted,
    }[formation](trays)


def recognise(charts: Charts, unit: Troops, trays: Sequence[Stand]) -> Formation | None:
    """The formation that trays are in, if any. Within the measuring error, a unit keeps the one that it has."""
    if unit.gun or (len(trays) == 1 and (unit.scouting_for or unit.formation == "dismounted")):
        return unit.formation
    if matches(charts, trays, unit.formation, 1):
        return unit.formation
    # Three trays may keep a Square, but not form one.
    others = [each for each in allowed(unit) if each != "square" or len(trays) == 4]
    return next((each for lean in (0, 1) for each in others if matches(charts, trays, each, lean)), None)


def reform(state: Game, unit: Troops) -> None:
    """Read a unit's formation afresh. With no match it keeps its last, and is asked to tidy up."""
    trays = state.trays(unit)
    if not trays or any(tray.in_play and not tray.place for tray in state.table.all_of(unit.id)):
        return
    if unit.formation == "square" and len(trays) < 3:
        unit.formation = "line"
    found = recognise(state.charts, unit, trays)
    if state.turn and (found == "dismounted") != (unit.formation == "dismounted"):
        found = None  # mounting or dismounting takes a change, wherever the trays stand
    unit.formation, unit.untidy = found or unit.formation, found is None


def front_first(trays: Sequence[Stand]) -> list[Stand]:
    frame = middle(trays)
    return sorted(trays, key=lambda tray: -round(frame.relative(tray.at.point)[1], 6))


def fighting_trays(state: Game, unit: Troops) -> list[Stand]:
    """All but a horse holder."""
    trays = state.trays(unit)
    return front_first(trays)[:-1] if unit.formation == "dismounted" and len(trays) > 1 else list(trays)


def front_rank(state: Game, unit: Troops) -> list[Stand]:
    """The trays that may fire. A gun fires from its first stand, and any others are loose crew."""
    trays = fighting_trays(state, unit)
    if unit.gun or not trays:
        return trays[:1]
    if unit.formation == "column":
        return front_first(trays)[:1]
    return _ranks(trays)[0] if unit.formation == "supported" and len(trays) > 1 else trays


def front_of(trays: Sequence[Stand]) -> Point:
    return fmean(tray.front[0] for tray in trays), fmean(tray.front[1] for tray in trays)


def lifting_order(state: Game, unit: Troops) -> list[Stand]:
    """Trays in the order that losses take them: the worn one, then from the right of the rear rank."""
    trays = fighting_trays(state, unit)
    if not trays:
        return []
    frame = trays[0].at if unit.formation == "square" else middle(trays)
    order: list[Stand] = []
    while trays:
        spots = {tray.id: frame.relative(tray.at.point) for tray in trays}
        rear = min(ahead for _, ahead in spots.values()) + state.charts.formations.rank + EXACT
        one_rank = unit.formation not in ("column", "supported", "square")
        last = max((t for t in trays if one_rank or spots[t.id][1] <= rear), key=lambda t: spots[t.id][0])
        order.append(last)
        trays.remove(last)
    holders = [tray for tray in state.trays(unit) if tray not in order]
    return sorted(order, key=lambda tray: tray.id != unit.worn) + holders


def stands_on(state: Game, unit: Troops) -> dict[str, int]:
    """The roster stands on each placed tray."""
    full, order = state.per_tray(unit), lifting_order(state, unit)
    short = max(sum(tray.in_play for tray in state.table.all_of(unit.id)) * full - unit.stands, 0)
    return {tray.id: full - min(max(short - number * full, 0), full) for number, tray in enumerate(order)}


def _ranks(trays: Sequence[Stand]) -> tuple[list[Stand], list[Stand]]:
    """A front and a rear group, parted at the widest step in depth."""
    frame, order = middle(trays), front_first(trays)
    depths = [frame.relative(tray.at.point)[1] for tray in order]
    cut = max(range(1, len(order)), key=lambda number: depths[number - 1] - depths[number])
    return order[:cut], order[cut:]


def _gap(these: Sequence[Stand], those: Sequence[Stand]) -> float:
    return min(a.footprint.distance(b.footprint) for a in these for b in those)


@dataclass(frozen=True)
class _Test:
    charts: Charts
    inches: float  # allowed beyond each limit
    degrees: float

    def aligned(self, trays: Sequence[Stand]) -> bool:
        facing, limit = middle(trays).facing, self.charts.formations.aligned + self.degrees
        return all(abs(turn_between(facing, tray.at.facing)) <= limit for tray in trays)

    def rank(self, trays: Sequence[Stand], above: float, upto: float) -> bool:
        frame = middle(trays)
        depths = [frame.relative(tray.at.point)[1] for tray in trays]
        if not self.aligned(trays) or max(depths) - min(depths) > self.charts.formations.rank + self.inches:
            return False
        abreast = sorted(trays, key=lambda tray: frame.relative(tray.at.point)[0])
        least = above + 2 * EXACT - self.inches
        return all(least < _gap([a], [b]) <= upto + self.inches for a, b in pairwise(abreast))

    def line(self, trays: Sequence[Stand]) -> bool:
        return self.rank(trays, -1e9, self.charts.formations.closed)

    def open_order(self, trays: Sequence[Stand]) -> bool:
        return self.rank(trays, self.charts.formations.closed, self.charts.formations.open)

    def behind(self, front: Sequence[Stand], rear: Sequence[Stand]) -> bool:
        frame = Place(*middle(front).point, middle([*front, *rear]).facing)
        right, ahead = frame.relative(middle(rear).point)
        return (
            ahead < -self.charts.formations.rank
            and abs(right) <= self.charts.formations.sideways + self.inches
        )

    def supported_line(self, trays: Sequence[Stand]) -> bool:
        front, rear = _ranks(trays)
        return (
            len(front) >= max(len(rear), 2)
            and self.aligned(trays)
            and self.line(front)
            and self.line(rear)
            and self.behind(front, rear)
            and _gap(front, rear) <= self.charts.spacing.second_line + self.inches
        )

    def column(self, trays: Sequence[Stand]) -> bool:
        chart = self.charts.formations
        for leading, following in pairwise(front_first(trays)):
            right, ahead = leading.at.relative(following.at.point)
            if (
                ahead >= 0
                or abs(right) > chart.sideways + self.inches
                or _gap([leading], [following]) > chart.closed + self.inches
                or abs(turn_between(leading.at.facing, following.at.facing))
                > chart.column_bend + self.degrees
            ):
                return False
        return True

    def square(self, trays: Sequence[Stand]) -> bool:
        chart, centre = self.charts.formations, middle(trays).point
        ring = sorted(trays, key=lambda tray: tray.at.facing % 360)
        corners = sum(
            abs(turn_between(a.at.facing, b.at.facing) - 90) <= chart.aligned + self.degrees
            and _gap([a], [b]) <= chart.closed + self.inches
            for a, b in pairwise([*ring, ring[0]])
        )
        outward = all(tray.at.relative(centre)[1] < 0 for tray in trays)
        return outward and (len(trays), corners) in ((4, 4), (3, 2))

    def dismounted(self, trays: Sequence[Stand]) -> bool:
        *line, holder = front_first(trays)
        near, far = self.charts.spacing.horse_holder
        return (
            self.open_order(line)
            and self.behind(line, [holder])
            and near - self.inches <= _gap(line, [holder]) <= far + self.inches
        )
