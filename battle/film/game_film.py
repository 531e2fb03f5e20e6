"""The film of a saved game, from its journal and any footage. It shows only what the public seat saw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from battle.chronicle import Chronicle
from battle.entries import Entry
from battle.film import cuts
from battle.film.beats import Beat, beats_of, taken_back
from battle.film.cuts import CARD_SECONDS, GLIDE_SECONDS, Cutting
from battle.film.footage import Footage, footage_folder
from battle.film.mp4 import Chapter, Progress, write_mp4
from battle.film.panel import Caption, Card, carded
from battle.film.screen import Screen
from battle.overlay.scene import Scene
from rules.errors import Refused
from rules.story import PUBLIC
from vision.frame import Pixels
from vision.overhead import Overhead, Region, overhead

Cut = Literal["full", "highlights"]

MINUTES = 0.25, 60.0  # the shortest and longest highlights
RATE = 30  # the most frames a second
LONGEST_FRAME = 1.0  # seconds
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
    with Chronicle(game) as chronicle, Footage(footage_folder(game)) as footage:
        entries = chronicle.entries()
        beats, undone = beats_of(chronicle, entries), taken_back(chronicle, entries)
        if not footage.recorded and len(beats) > 1 and chronicle.picture(beats[1].entry.id):
            beats[0] = replace(beats[0], entry=beats[1].entry)  # the set-up was saved before any picture
        if cut == "full":
            cuttings = cuts.full_game(beats, cuts.without(footage.recorded, undone))
        else:
            cuttings = cuts.highlights(beats, cuts.without(footage.stirring, undone), minutes * 60)
        if not cuttings:
            raise Refused(
                f"Nothing has happened yet in {game.name}, so it has no highlights. Play a turn first."
            )
        projection, chapters = _Projection(chronicle, footage, height), cuts.chapters_of(cuttings)

        def frames() -> Iterator[tuple[float, Pixels]]:
            for time, pixels in projection.frames(cuttings, entries):
                progress(time / chapters[-1].end)
                yield time, pixels

        write_mp4(path, projection.screen.size, frames(), chapters)
    return chapters


def _between(start: Region, end: Region, share: float) -> Region:
    if share >= 1 or start == end:
        return end
    eased = share * share * (3 - 2 * share)
    return Region(*(a + (b - a) * eased for a, b in zip(astuple(start), astuple(end), strict=True)))


class _Projection:
    def __init__(self, chronicle: Chronicle, footage: Footage, height: int) -> None:
        self.screen = Screen(chronicle.planned.size, height)
        self._chronicle, self._footage = chronicle, footage
        self._hills = chronicle.setup.roster().hills
        self._sides = [(name, chronicle.colours[side]) for side, name in chronicle.sides.items()]
        self._state = lru_cache(2)(chronicle.state)
        self._photo = lru_cache(1)(self._read_photo)
        self._scene: tuple[object, Scene] | None = None
        self._shown: object = None

    def frames(self, cuttings: Sequence[Cutting], entries: Sequence[Entry]) -> Iterator[tuple[float, Pixels]]:
        """Only the frames that differ from the one before, and at least one a second."""
        first, final = cuttings[0], replace(cuttings[-1].beat, entry=entries[-1], lines=())
        picture = self._card(first.beat, first.start, self._title(entries[0]))
        yield from ((float(second), picture) for second in range(math.ceil(CARD_SECONDS)))
        start, said_at, turn_began = CARD_SECONDS, -math.inf, CARD_SECONDS
        for before, cutting in zip([None, *cuttings], cuttings, strict=False):
            beat = cutting.beat
            unbroken = before and abs(before.end - cutting.start) < 1e-3 and self._footage.filmed(before.end)
            fading = None if unbroken else picture.copy()
            if before and before.beat.turn != beat.turn:
                turn_began = start
            near = self._close_up(beat) if cutting.close else self.screen.whole
            for tick in range(math.ceil(start * RATE), math.ceil((start + cutting.seconds) * RATE)):
                time, elapsed = tick / RATE, tick / RATE - start
                region = _between(
                    self.screen.whole, near, min(elapsed, cutting.seconds - elapsed) / GLIDE_SECONDS
                )
                ribbon = cuts.turn_name(beat.turn) if beat.turn and time - turn_began < RIBBON_SECONDS else ""
                changed = self._frame(beat, cutting.clock_at(elapsed), region, ribbon)
                picture = picture if changed is None else changed
                if fading is not None and elapsed < DISSOLVE_SECONDS:
                    yield time, _mixed(fading, picture, elapsed / DISSOLVE_SECONDS)
                    said_at = -math.inf
                elif changed is not None or time - said_at >= LONGEST_FRAME:
                    yield (said_at := time), picture
            start += cutting.seconds
        fading, picture = picture.copy(), self._card(final, entries[-1].ended, self._result(entries[-1]))
        for elapsed in (
            *np.arange(0, 0.5, 1 / RATE),
            *np.arange(0.5, CARD_SECONDS, 0.5),
            CARD_SECONDS - 2 / RATE,
        ):
            yield start + elapsed, _mixed(fading, picture, min(1, elapsed / 0.5))

    def _frame(self, beat: Beat, clock: float, region: Region, ribbon: str) -> Pixels | None:
        """None if it would be the same as the last."""
        views = self._footage.views_at(clock)
        photo = None if views else self._photo(beat.entry.id)
        scene = self._scene_at(beat, clock, filmed=bool(views), drawn=not views and photo is None)
        assert self._scene
        shown = [view.frame.time for view in views], self._scene[0], region, ribbon
        if shown == self._shown:
            return None
        self._shown = shown
        width, height = self.screen.picture_size
        picture = (
            overhead(views, region, width, self._hills, height).pixels
            if views
            else self.screen.cropped(photo, region)
        )
        caption = Caption(self._chronicle.title, cuts.turn_name(beat.turn), beat.lines, self._sides)
        return self.screen.frame(picture, region, scene, caption, ribbon)

    def _scene_at(self, beat: Beat, clock: float, *, filmed: bool, drawn: bool) -> Scene:
        places = self._footage.places_between(beat.entry.ended, clock) if filmed else {}
        if not self._scene or self._scene[0] != (beat, places, drawn):
            state = self._state(beat.entry.id)
            scene = self._chronicle.scene(state.on(state.table.following(places)), PUBLIC, drawn=drawn)
            marks = [*scene.marks, *(mark for line in beat.lines for mark in line.marks)]
            chosen = frozenset(unit for line in beat.lines for unit in line.units)
            self._scene = (beat, places, drawn), replace(scene, marks=marks, chosen=chosen)
        return self._scene[1]

    def _read_photo(self, entry: int) -> Overhead | None:
        jpeg = self._chronicle.picture(entry)
        pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
        if pixels is None:
            return None
        return Overhead(np.asarray(pixels, np.uint8), Region.of_table(self._chronicle.planned.size))

    def _close_up(self, beat: Beat) -> Region:
        table = self._state(beat.entry.id).table
        points = [stand.at.point for line in beat.lines for unit in line.units for stand in table.of(unit)]
        points += [
            p
            for line in beat.lines
            for mark in line.marks
            if mark.shape != "area"
            for run in mark.points
            for p in run
        ]
        return self.screen.close_on(points) if points else self.screen.whole

    def _card(self, beat: Beat, clock: float, card: Card) -> Pixels:
        """Over the table, enlarged to fill the frame."""
        self._shown = None
        frame = self._frame(replace(beat, lines=()), clock, self.screen.whole, "")
        assert frame is not None
        self._shown, (width, height) = None, self.screen.picture_size
        trim = round((height - width * 9 / 16) / 2)
        return carded(
            np.asarray(cv2.resize(frame[trim : height - trim, :width], self.screen.size), np.uint8), card
        )

    def _title(self, first: Entry) -> Card:
        chronicle, day = self._chronicle, datetime.fromtimestamp(first.began)
        rules = [chronicle.rules.title] if chronicle.rules.title != chronicle.title else []
        return Card(
            chronicle.title, " against ".join(chronicle.sides.values()), [*rules, f"{day.day} {day:%B %Y}"]
        )

    def _result(self, last: Entry) -> Card:
        state = self._state(last.id)
        standing = [
            f"{each.label}: {each.value}" for each in self._chronicle.rules.summary(state, PUBLIC).standing
        ]
        if state.result:
            return Card(state.result.title, state.result.text, standing)
        return Card("To be continued", f"The game stands at {cuts.turn_name(state.turn).lower()}.", standing)


def _mixed(old: Pixels, new: Pixels, share: float) -> Pixels:
    return np.asarray(cv2.addWeighted(old, 1 - share, new, share, 0), np.uint8)
