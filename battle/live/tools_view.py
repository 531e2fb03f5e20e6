"""What one seat sees of the tools: on its panel, and over the table."""

from dataclasses import replace

from battle.live.seat_context import SeatContext
from battle.live.wire import EnemyRange, ToolsView
from battle.overlay.scene import Scene
from rules import engine
from rules.errors import Refused
from rules.kit.tools import Covered
from rules.kit.travel import travelled
from rules.marks import Mark
from rules.offers import UnitCard
from rules.story import UMPIRE
from rules.table.accuracy import range_error
from rules.table.pieces import middle
from rules.table.ranges import nearest
from rules.table.zones import ASPECTS, aspect_of, zoning
from rules.words import inches


def with_tools(at: SeatContext, card: UnitCard | None, scene: Scene) -> tuple[ToolsView | None, Scene]:
    """`card` is the unit that is tapped."""
    if (tools := at.rules.tools) is None:
        return None, scene
    free, worded = tools.free(at.state), at.play.saved_game.worded
    ranges = _ranges(at, card) if card and not at.play.settings.hide_ranges else []
    covered = _covered(at)
    view = ToolsView(
        box=tools.box(at.state, card.id if card else None),
        free=free,
        ranges=ranges,
        covered=covered,
        clocks=at.parts.clocks.times(),
    )
    distances = {each.unit: worded(inches(each.distance, 1)) for each in ranges}
    captions = {
        unit: " · ".join(filter(None, [distances.get(unit), scene.captions.get(unit)]))
        for unit in {*distances, *scene.captions}
    }
    drawn = [*(covered.marks if covered else ()), *(_unlogged(at) if free else ())]
    return view, replace(scene, captions=captions, marks=[*scene.marks, *worded(drawn)])


def _ranges(at: SeatContext, card: UnitCard) -> list[EnemyRange]:
    table, found = at.state.table, []
    own = table.of(card.id)
    for enemy in at.cards.values():
        if own and enemy.side != card.side and (stands := table.of(enemy.id)):
            distance, near, far = nearest(table, own, stands)
            centre, ruled = middle(own).point, table.ruling("range", card.id, enemy.id)
            zone = zoning(stands, centre).zone()
            leaned = {aspect_of(table.leaning(lean), own, centre, stands) for lean in (-1, 1)}
            found.append(
                EnemyRange(
                    unit=enemy.id,
                    distance=distance,
                    error=0.0 if ruled and ruled.taped else range_error(near, far),
                    zone=zone,
                    zone_is_close=leaned != {ASPECTS[zone]},
                    unseen=any(
                        stand.in_play and not stand.place
                        for unit in (card.id, enemy.id)
                        for stand in table.all_of(unit)
                    ),
                )
            )
    return sorted(found, key=lambda each: each.distance)


def _covered(at: SeatContext) -> Covered | None:
    """A template that is only being held over the table is a way of measuring ahead."""
    if at.focus.template is None or at.rules.tools is None:
        return None
    try:
        if at.play.settings.hide_ranges and at.seat != UMPIRE:
            raise Refused("Measuring ahead is banned in this game. Lay the template to see who is under it.")
        return at.rules.tools.covered(at.state, at.focus.template)
    except Refused as problem:
        return Covered(lines=[str(problem)], units=[], figures=0, marks=[])


def _unlogged(at: SeatContext) -> list[Mark]:
    """The length of each move that the log has yet to hear of."""
    if at.play.settings.follow_moves:
        return []  # it is shown as the move is followed
    drawn = []
    for unit in dict.fromkeys(at.book.table.stands[key].unit for key in at.astray):
        before = [engine.rightful(at.book, stand) for stand in at.book.table.of(unit)]
        drawn += travelled(before, [at.state.table.stands[stand.id] for stand in before]).trail
    return drawn
