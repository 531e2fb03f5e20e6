"""The film of a saved game, from its journal and any footage. It shows only what the public seat saw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from battle.film import cuts
from battle.film.cuts import CARD_SECONDS, GLIDE_SECONDS, Segment
from battle.film.footage import Footage, footage_folder
from battle.film.mp4 import LONGEST_FRAME, Chapter, Progress, write_mp4
from battle.film.paint import paint
from battle.film.panel import Caption, TitleCard, carded, ribboned
from battle.film.passages import Passage, passages_of, taken_back
from battle.film.screen import Screen, mixed
from battle.film.steady import SteadyOverhead
from battle.overlay.illustration import decoded
from battle.overlay.scene import Scene
from battle.saved.entries import JournalEntry
from battle.saved.saved_game import SavedGame
from battle.saved.turns import actions_played
from rules.errors import Refused
from rules.story import PUBLIC
from rules.table.pieces import Place
from vision.frame import Pixels
from vision.overhead import CameraFrame, Overhead, Region, overhead

Cut = Literal["full", "highlights"]

MINUTES = 0.25, 60.0  # the shortest and longest highlights
RATE = 30  # the most frames a second
DISSOLVE_SECONDS, RIBBON_SECONDS = 0.25, 1.5


def check_minutes(minutes: float) -> None:
    if not MINUTES[0] <= minutes <= MINUTES[1]:
        raise Refused(f"Highlights last from {MINUTES[0]:g} to {MINUTES[1]:g} minutes.")


def film_game(
    game: Path,
    path: Path,
    cut: Cut = "full",
    minutes: float = 4.0,
    height: int = 1080,
    progress: Progress = lambda _: None,
) -> list[Chapter]:
    """Writes the film and returns its chapters. The game may still be in play."""
    check_minutes(minutes)
    with SavedGame(game) as saved_game, Footage(footage_folder(game)) as footage:
        actions = actions_played(saved_game, PUBLIC)
        entries = [action.entry for action in actions]
        passages, undone = passages_of(saved_game, actions), taken_back(saved_game, entries)
        if cut == "full":
            segments = cuts.full_game(passages, cuts.without(footage.recorded, undone))
        else:
            segments = cuts.highlights(passages, cuts.without(footage.stirring, undone), minutes * 60)
        if not segments:
            raise Refused(
                f"Nothing has happened yet in {game.name}, so it has no highlights. Play a turn first."
            )
        film, chapters = _FilmFrames(saved_game, footage, height), cuts.chapters_of(segments)

        def frames() -> Iterator[tuple[float, Pixels]]:
            for time, pixels in film.frames(segments, entries):
                progress(time / chapters[-1].end)
                yield time, pixels

        write_mp4(path, film.screen.size, frames(), chapters)
    return chapters


class _FilmFrames:
    def __init__(self, saved_game: SavedGame, footage: Footage, height: int) -> None:
        self.screen = Screen(saved_game.planned.size, height)
        self._saved_game, self._footage = saved_game, footage
        self._hills = saved_game.setup.roster().hills
        self._steady = SteadyOverhead(self.screen.whole, self.screen.picture_size, self._hills)
        self._sides = [(name, saved_game.colours[side]) for side, name in saved_game.sides.items()]
        self._state = lru_cache(2)(saved_game.state_shown)
        self._photo = lru_cache(1)(self._read_photo)
        self._scene_inputs: object = None  # what the scene was made from
        self._drawn: object = None  # and the frame

    def frames(
        self, segments: Sequence[Segment], entries: Sequence[JournalEntry]
    ) -> Iterator[tuple[float, Pixels]]:
        """Only the frames that differ from the one before, and at least one a second."""
        whole, first = self.screen.whole, segments[0]
        last = self._card(first.passage, first.start, self._title(entries[0]))
        yield from ((float(second), last) for second in range(math.ceil(CARD_SECONDS)))
        start = turn_began = shown_at = CARD_SECONDS
        showing: object = None
        for before, segment in zip([None, *segments], segments, strict=False):
            passage = segment.passage
            unbroken = (
                before and abs(before.end - segment.start) < 1e-3 and self._footage.views_at(before.end)
            )
            fading = None if unbroken else last.copy()
            if before and before.passage.turn != passage.turn:
                turn_began = start
            near = self._close_up(passage) if segment.close else whole
            close = None if near == whole else self._frame(passage, segment.start, near).copy()
            for tick in range(math.ceil(start * RATE), math.ceil((start + segment.seconds) * RATE)):
                time, elapsed = tick / RATE, tick / RATE - start
                frame = self._frame(passage, segment.clock_at(elapsed), whole)
                from_either_end = min(max(0, elapsed - DISSOLVE_SECONDS), segment.seconds - elapsed)
                closeness = 0 if close is None else min(1, from_either_end / GLIDE_SECONDS)
                arrived = 1 if fading is None else min(1, elapsed / DISSOLVE_SECONDS)
                ribbon = passage.turn and time - turn_began < RIBBON_SECONDS
                if (self._drawn, closeness, arrived, ribbon) != showing:
                    showing = self._drawn, closeness, arrived, ribbon
                    if close is not None:
                        frame = (
                            close if closeness == 1 else self.screen.gliding(frame, close, near, closeness)
                        )
                    frame = ribboned(frame, cuts.turn_name(passage.turn)) if ribbon else frame
                    last = frame if fading is None or arrived == 1 else mixed(fading, frame, arrived)
                elif time - shown_at < LONGEST_FRAME:
                    continue
                yield (shown_at := time), last
            start += segment.seconds
        fading, final = last.copy(), replace(segments[-1].passage, entry=entries[-1])
        card = self._card(final, entries[-1].ended, self._result(entries[-1]))
        for tick in (*range(RATE // 2), *range(RATE // 2, round(CARD_SECONDS * RATE), RATE // 2)):
            yield start + tick / RATE, mixed(fading, card, min(1, 2 * tick / RATE))
        yield start + CARD_SECONDS - 2 / RATE, card

    def _frame(self, passage: Passage, clock: float, region: Region) -> Pixels:
        """Drawn again only when something in it has changed."""
        views = self._footage.views_at(clock)
        places = self._footage.places_between(passage.entry.ended, clock) if views else {}
        drawn = not views and self._photo(passage.entry.id) is None
        if (passage, places, drawn) != self._scene_inputs:
            self._scene_inputs, self._scene = (passage, places, drawn), self._scene_of(passage, places, drawn)
        self._steady.show(views)
        if (wanted := (self._steady.revision, self._scene_inputs, region)) != self._drawn:
            caption = Caption(
                self._saved_game.title, cuts.turn_name(passage.turn), passage.lines, self._sides
            )
            self._drawn = wanted
            steady = views and region == self.screen.whole
            picture = self._steady.pixels if steady else self._picture(passage, views, region)
            self._pixels = self.screen.frame(picture, region, self._scene, caption)
        return self._pixels

    def _picture(self, passage: Passage, views: list[CameraFrame], region: Region) -> Pixels:
        width, height = self.screen.picture_size
        if views:
            return overhead(views, region, width, self._hills, height).pixels
        return self.screen.cropped(self._photo(passage.entry.id), region)

    def _scene_of(self, passage: Passage, places: dict[str, Place], drawn: bool) -> Scene:
        state = self._state(passage.entry.id)
        scene = self._saved_game.scene(state.on(state.table.following(places)), PUBLIC, drawn=drawn)
        marks = {repr(mark): mark for line in passage.lines for mark in line.marks}  # lines may repeat one
        chosen = frozenset(unit for line in passage.lines for unit in line.units)
        bare = {
            card.id: "" for card in scene.cards if card.id not in chosen
        }  # names alone crowd the table less
        return replace(scene, marks=[*scene.marks, *marks.values()], chosen=chosen, captions=bare)

    def _read_photo(self, entry: int) -> Overhead | None:
        jpeg = self._saved_game.picture(entry)
        return Overhead(decoded(jpeg), Region.of_table(self._saved_game.planned.size)) if jpeg else None

    def _close_up(self, passage: Passage) -> Region:
        table = self._state(passage.entry.id).table
        points = [stand.at.point for line in passage.lines for unit in line.units for stand in table.of(unit)]
        points += [
            p
            for line in passage.lines
            for mark in line.marks
            if mark.shape != "area"
            for run in mark.points
            for p in run
        ]
        return self.screen.close_on(points) if points else self.screen.whole

    def _card(self, passage: Passage, clock: float, card: TitleCard) -> Pixels:
        """Over the table, enlarged to fill the frame."""
        whole, views, (width, height) = (
            self.screen.whole,
            self._footage.views_at(clock),
            self.screen.picture_size,
        )
        picture = self._picture(passage, views, whole)
        if not views and self._photo(passage.entry.id) is None:
            ground = replace(self._scene_of(replace(passage, lines=()), {}, drawn=True), cards=())
            paint(picture, whole, [s for s in self.screen.shapes(ground, whole) if s.kind != "label"])
        trim = round((height - width * 9 / 16) / 2)
        return carded(np.asarray(cv2.resize(picture[trim : height - trim], self.screen.size), np.uint8), card)

    def _title(self, first: JournalEntry) -> TitleCard:
        saved_game, day = self._saved_game, datetime.fromtimestamp(first.began)
        rules = [saved_game.rules.title] if saved_game.rules.title != saved_game.title else []
        return TitleCard(
            saved_game.title, " v ".join(saved_game.sides.values()), [*rules, f"{day.day} {day:%B %Y}"]
        )

    def _result(self, last: JournalEntry) -> TitleCard:
        state = self._state(last.id)
        standing = [f"{each.label}: {each.value}" for each in self._saved_game.summary(state).standing]
        if result := self._saved_game.result(state):
            return TitleCard(result.title, result.text, standing)
        return TitleCard(
            "To be continued", f"The game stands at {cuts.turn_name(state.turn).lower()}.", standing
        )
