"""Any footage of a table, with the tracked stands and their moves drawn on it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from battle.files import same_file
from battle.film.mp4 import Progress, Soundtrack, clock, write_mp4
from battle.film.panel import Caption
from battle.film.screen import Screen
from battle.film.steady import SteadyOverhead
from battle.film.tag_cover import TagCover, tag_outlines
from battle.overlay.palette import side_colours
from battle.overlay.scene import Scene
from battle.positions import place_of
from battle.setup import Setup
from battle.setup.rule_set_part import awaiting_camera, rules_of, side_names, starting_state
from battle.story.scoreboard import SideScore
from battle.tracking import Step, track
from rules import marks
from rules.errors import Refused
from rules.story import PUBLIC
from vision.frame import Pixels
from vision.overhead import Overhead
from vision.roster import SeenMove
from vision.sources import open_sources
from vision.sources.ahead import ReadAhead
from vision.sources.video import SOUND_RATE, has_sound, video_rate, video_sound

RATES = 10, 15, 24, 25, 30  # that editors know; faster footage is thinned
TRAIL_SECONDS = 8.0  # also how long after one stand's move another of its unit counts as the same move
MOST_LINES = 8


def film_videos(
    setup: Setup,
    videos: Sequence[str],
    path: Path,
    height: int = 1080,
    progress: Progress = lambda _: None,
    hide_tags: bool = False,
) -> None:
    """Several videos are several cameras that were started together. The first with sound gives the film its own."""
    sources = open_sources(videos)
    for text, source in zip(videos, sources, strict=True):
        if source.kind != "video":
            raise Refused(
                f"{source.name} is a {source.kind}, not a video file. Record a live camera on the game's page."
            )
        if same_file(path, text):
            raise Refused(f"The film would replace {source.name}. Give it another name.")
    length = max(source.length() or 0 for source in sources)
    planned = setup.laid_out()
    empty = planned.with_stands(replace(stand, place=None) for stand in planned.placed)
    screen, roster, scenes = Screen(planned.size, height), setup.roster(), _SceneMaker(setup)
    steady, cover = SteadyOverhead(screen.whole, screen.picture_size, roster.hills), TagCover()
    paths = [Path(source.place) for source in sources]
    rate, heard = _rate(max(map(video_rate, paths))), next(filter(has_sound, paths), None)

    def picture(step: Step) -> Pixels:
        if not hide_tags:
            return steady.pixels
        places = {stand: place_of(fix) for stand, fix in step.fixes.items() if fix.state != "gone"}
        outlines = tag_outlines(roster, empty, places, [view.camera for view in step.views])
        return cover.covered(Overhead(steady.pixels, screen.whole), outlines)

    def frames(files: ReadAhead) -> Iterator[tuple[float, Pixels]]:
        tick, time, showing, pixels = -1, 0.0, None, None
        for step in track(setup, files):
            scenes.follow(step)
            time = step.time
            progress(min(1, time / length) if length else 0)
            if round(time * rate) == tick:
                continue
            tick = round(time * rate)
            steady.show(step.views)
            if (steady.revision, scenes.scene) != showing:
                showing = steady.revision, scenes.scene
                pixels = screen.frame(
                    screen.overlaid(picture(step), screen.whole, scenes.scene), scenes.caption
                )
                yield time, pixels
        if pixels is not None:
            yield time, pixels

    with ReadAhead(videos) as files:
        soundtrack = Soundtrack(SOUND_RATE, 2, video_sound(heard)) if heard else None
        write_mp4(path, screen.size, rate, frames(files), soundtrack=soundtrack)


def _rate(own: float) -> int:
    thinned = own / math.ceil(own / (RATES[-1] + 1))
    return min(RATES, key=lambda rate: abs(rate - thinned))


class _SceneMaker:
    """The scene and caption. Hidden units and spares are left out, as they are from the public view."""

    def __init__(self, setup: Setup) -> None:
        rules, state = rules_of(setup.rules), starting_state(setup)
        sides = side_names(setup)
        colours, cards = side_colours(list(sides)), rules.summary(state, PUBLIC).units
        self._names = {card.id: card.name for card in cards}
        self._table = awaiting_camera(setup, state.table)
        self._trails: list[tuple[float, SeenMove]] = []
        self._told: list[tuple[float, str, dict[str, float]]] = []  # when, which unit, and how far each stand
        self._drawn: object = None
        self._fixes: object = None
        self.scene = Scene(self._table, [card.model_copy(update={"brief": ""}) for card in cards], colours)
        strengths = {side: sum(card.strength for card in cards if card.side == side) for side in sides}
        board = [
            SideScore(
                side=side,
                name=name,
                colour=colours[side],
                players="",
                strength=strengths[side],
                lost=0,
                points=None,
            )
            for side, name in sides.items()
        ]
        self.caption = Caption(setup.name or rules.title, "Moves", board, kind="move")

    def follow(self, step: Step) -> None:
        for move in step.moves:
            self._tell(step.time, move)
        trails = [(time, move) for time, move in self._trails if step.time - time < TRAIL_SECONDS]
        if step.fixes is self._fixes and not step.moves and len(trails) == len(self._trails):
            return
        self._fixes, self._trails = step.fixes, trails
        places = {stand: place_of(fix) for stand, fix in step.fixes.items() if fix.state != "gone"}
        # Averaging refines a resting stand's place by less than can be seen, which needs no new drawing.
        rough = {
            stand: (round(p.x * 10), round(p.y * 10), round(p.facing / 2)) for stand, p in places.items()
        }
        if (rough, trails) != self._drawn:
            self._drawn = rough, list(trails)
            lines = [marks.line("trail", move.path) for _, move in trails]
            self.scene = replace(self.scene, table=self._table.following(places), marks=lines)

    def _tell(self, time: float, move: SeenMove) -> None:
        stand = self._table.stands.get(move.stand)
        if not stand or not stand.in_play or stand.unit not in self._names:
            return
        recent = any(self._table.stands[old.stand].unit == stand.unit for _, old in self._trails)
        if not recent or self._told[-1][1] != stand.unit or stand.id in self._told[-1][2]:
            self._told = [*self._told[1 - MOST_LINES :], (time, stand.unit, {})]
        self._told[-1][2][stand.id] = move.distance
        self._trails.append((time, move))
        newest, *earlier = [
            f"{clock(when)} · {self._names[unit]} moved {max(far.values()):.1f}\u00a0in."
            for when, unit, far in reversed(self._told)
        ]
        self.caption = replace(self.caption, text=newest, earlier=earlier)
