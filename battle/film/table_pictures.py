"""The table at any moment of a saved game: from its footage, or else its photos, or else the drawn map."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from battle.film.footage import Footage
from battle.film.paint import paint
from battle.film.screen import Screen
from battle.film.steady import SteadyOverhead
from battle.film.tag_cover import TagCover, tag_outlines
from battle.overlay.illustration import decoded
from battle.overlay.scene import Scene
from battle.saved.saved_game import SavedGame
from battle.story.moments import Moment
from rules.marks import Mark
from rules.story import PUBLIC, Line
from rules.table.pieces import Place, Point
from rules.table.table import Table
from vision.frame import Pixels
from vision.overhead import CameraFrame, Overhead, Region


def without_words(marks: Iterable[Mark]) -> list[Mark]:
    """The caption tells of the action, and a label such as "Remove" was for the players. A tape keeps its reading."""
    return [mark if mark.purpose == "tape" else mark.model_copy(update={"text": ""}) for mark in marks]


def points_of(lines: Sequence[Line], table: Table) -> list[Point]:
    """Where on the table these lines happened."""
    points = [stand.at.point for line in lines for unit in line.units for stand in table.of(unit)]
    marks = [mark for line in lines for mark in line.marks if mark.shape != "area"]
    return [*points, *(point for mark in marks for run in mark.points for point in run)]


class TablePictures:
    """`hide_tags` is the game's own setting unless it is given."""

    def __init__(
        self, saved_game: SavedGame, footage: Footage, screen: Screen, hide_tags: bool | None = None
    ) -> None:
        self.screen = screen
        self.revision = 0  # rises when `drawn` gives other pixels
        self._saved_game, self._footage, self._roster = saved_game, footage, saved_game.setup.roster()
        hidden = saved_game.settings.hide_tags if hide_tags is None else hide_tags
        self._cover = TagCover() if hidden else None
        self._state = lru_cache(2)(saved_game.state_shown)
        self._photo = lru_cache(1)(self._read_photo)
        self._steady = lru_cache(2)(
            lambda region: SteadyOverhead(region, screen.picture_size, self._roster.hills)
        )
        self._scene_inputs: object = None  # what the scene was made from
        self._inputs: object = None  # and the picture

    def players_photo(self, moment: Moment) -> Pixels:
        return decoded(self._saved_game.journal.picture(moment.picture) or b" ")

    def drawn(self, moment: Moment, clock: float, region: Region) -> Pixels:
        """With the overlay. It is drawn again only when something in it has changed, and into the same array."""
        views = self._footage.views_at(clock)
        places = self._footage.places_between(moment.entry.ended, clock) if views else {}
        on_map = not views and self._photo(moment.entry.id) is None
        if (wanted := (moment.entry.id, moment.lines, places, on_map)) != self._scene_inputs:
            self._scene_inputs, self._scene = wanted, self._scene_of(moment, places, on_map)
        steady = self._steady(region)
        steady.show(views)
        if (inputs := (steady.revision, self._scene_inputs, region)) != self._inputs:
            self._inputs, self.revision = inputs, self.revision + 1
            self._pixels = self.screen.overlaid(
                self._ground(moment, clock, views, region), region, self._scene
            )
        return self._pixels

    def bare(self, moment: Moment, region: Region, *, sharp: bool = True) -> Pixels:
        """With no overlay, or on the drawn map with no lettering. Unless `sharp`, the journal's photo will do."""
        views = self._footage.views_at(moment.time) if sharp or not self._photo(moment.entry.id) else []
        if views:
            self._steady(region).show(views)
        picture = self._ground(moment, moment.time, views, region).copy()
        if not views and self._photo(moment.entry.id) is None:
            shapes = self.screen.shapes(self._scene_of(moment, {}, on_map=True), region)
            paint(picture, region, [shape for shape in shapes if shape.kind != "label"])
        return picture

    def close_up(self, moment: Moment) -> Region | None:
        """None for a moment that has no place on the table."""
        points = points_of(moment.lines, self._state(moment.entry.id).table)
        return self.screen.close_on(points) if points else None

    def _ground(self, moment: Moment, clock: float, views: list[CameraFrame], region: Region) -> Pixels:
        photo = None if views else self._photo(moment.entry.id)
        pixels = self._steady(region).pixels if views else self.screen.cropped(photo, region)
        if not self._cover or not (views or photo):
            return pixels
        table, sighted = self._state(moment.entry.id).table, self._footage.places_at(clock) if views else {}
        outlines = tag_outlines(self._roster, table, sighted, [view.camera for view in views])
        return self._cover.covered(Overhead(pixels, region), outlines)

    def _scene_of(self, moment: Moment, places: dict[str, Place], on_map: bool) -> Scene:
        state = self._state(moment.entry.id)
        scene = self._saved_game.scene(state.on(state.table.following(places)), PUBLIC, drawn=on_map)
        marks = {repr(mark): mark for line in moment.lines for mark in line.marks}  # lines may repeat one
        unworded = without_words(marks.values())
        chosen = frozenset(unit for line in moment.lines for unit in line.units)
        names_alone = {card.id: "" for card in scene.cards if card.id not in chosen}
        return replace(scene, marks=[*scene.marks, *unworded], chosen=chosen, captions=names_alone)

    def _read_photo(self, entry: int) -> Overhead | None:
        jpeg = self._saved_game.picture(entry)
        return Overhead(decoded(jpeg), Region.of_table(self._saved_game.planned.size)) if jpeg else None
