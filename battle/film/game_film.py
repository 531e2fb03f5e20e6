"""The film of a saved game, from its journal and any footage. It shows only what the public seat saw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from pathlib import Path

from battle.film import cuts, sound
from battle.film.cuts import CARD_SECONDS, GLIDE_SECONDS, Cut, Segment
from battle.film.footage import Footage, footage_folder
from battle.film.mp4 import Chapter, Progress, Soundtrack, write_mp4
from battle.film.panel import TUMBLES, Caption, TitleCard, carded, titled
from battle.film.screen import Screen, filling, mixed
from battle.film.table_pictures import TablePictures
from battle.overlay.illustration import encoded
from battle.saved.saved_game import SavedGame
from battle.story.moments import PHOTO_SECONDS, Moment, Story
from rules.errors import Refused
from vision.frame import Pixels
from vision.overhead import Region
from vision.sources.video import Samples

MINUTES = 0.25, 60.0  # the shortest and longest highlights
RATES: dict[Cut, int] = {"full": 15, "highlights": 30, "upright": 30}  # footage itself has about 15
DISSOLVE_SECONDS, RIBBON_SECONDS, TUMBLE_SECONDS = 0.25, 1.5, 0.7
EARLIER = 3  # captions that stay in the full film's panel
TITLE_HEIGHT = 720  # pixels, as video sites ask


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
    hide_tags: bool | None = None,
) -> list[Chapter]:
    """Writes the film and returns its chapters. The game may still be in play."""
    check_minutes(minutes)
    with SavedGame(game) as saved_game, Footage(footage_folder(game)) as footage:
        moments = Story().moments(saved_game)
        if not (segments := cuts.segments_of(cut, saved_game, moments, footage, minutes)):
            raise Refused(
                f"Nothing has happened yet in {game.name}, so it has no highlights. Play a turn first."
            )
        film, chapters = _FilmFrames(saved_game, footage, cut, height, hide_tags), cuts.chapters_of(segments)
        final = next(moment for moment in reversed(moments) if moment.played)

        def frames() -> Iterator[tuple[float, Pixels]]:
            for time, pixels in film.frames(segments, final):
                progress(time / chapters[-1].end)
                yield time, pixels

        write_mp4(path, film.size, RATES[cut], frames(), chapters, _soundtrack(footage, segments))
    return chapters


def title_picture(game: Path, hide_tags: bool | None = None) -> bytes:
    """A JPEG for a video site: the players' latest photo, or else the game's greatest moment."""
    with SavedGame(game) as saved_game, Footage(footage_folder(game)) as footage:
        moments, screen = Story().moments(saved_game), Screen(saved_game.planned.size, 1080)
        offered = [each for each in moments if each.chosen is not False and (each.picture or each.played)]
        best = max(
            offered or moments[:1],
            key=lambda each: (bool(each.picture), each.kind == "fight", each.picture or each.interest),
        )
        pictures = TablePictures(saved_game, footage, screen, hide_tags)
        near = pictures.close_up(best) or screen.inside
        picture = pictures.players_photo(best) if best.picture else pictures.bare(best, near)
        size = TITLE_HEIGHT * 16 // 9, TITLE_HEIGHT
        return encoded(titled(filling(picture, size), _title(saved_game, moments[0])))


def _soundtrack(footage: Footage, segments: Sequence[Segment]) -> Soundtrack | None:
    runs: list[tuple[float, float, float]] = []  # where each begins in the film, and its span of the clock
    time = CARD_SECONDS
    for before, segment in zip([None, *segments], segments, strict=False):
        if segment.natural and before and before.natural and abs(before.end - segment.start) < 1e-3:
            runs[-1] = *runs[-1][:2], segment.end
        elif segment.natural:
            runs.append((time, segment.start, segment.end))
        time += segment.seconds
    runs = [run for run in runs if footage.sound.has(*run[1:])]

    def pieces() -> Iterator[tuple[float, Samples]]:
        for time, start, end in runs:
            for second, samples in enumerate(footage.sound.stretch(start, end)):
                yield time + second, samples

    return Soundtrack(sound.RATE, 1, pieces()) if runs else None


def _title(saved_game: SavedGame, first: Moment) -> TitleCard:
    day = datetime.fromtimestamp(first.entry.began)
    rules = [saved_game.subtitle] if saved_game.subtitle else []
    return TitleCard(saved_game.title, _sides(first), [*rules, f"{day.day} {day:%B %Y}"])


def _sides(moment: Moment) -> str:
    sides = moment.scoreboard.sides
    return " v ".join(f"{side.name}\u00a0({side.players})" if side.players else side.name for side in sides)


def _result(saved_game: SavedGame, final: Moment) -> TitleCard:
    state = saved_game.state(saved_game.journal.record().head)
    if result := saved_game.result(state):
        return TitleCard(result.title, result.text, [saved_game.title, _sides(final)])
    standing = [f"{each.label} · {each.value}" for each in saved_game.summary(state).standing]
    return TitleCard("To be continued", f"The game stands at {cuts.turn_name(state.turn).lower()}.", standing)


class _FilmFrames:
    def __init__(
        self, saved_game: SavedGame, footage: Footage, cut: Cut, height: int, hide_tags: bool | None
    ) -> None:
        def pictures(lettered: bool) -> TablePictures:
            screen = Screen(saved_game.planned.size, height, upright=cut == "upright", lettered=lettered)
            return TablePictures(saved_game, footage, screen, hide_tags)

        self._saved_game, self._footage, self._pictures = saved_game, footage, pictures(lettered=True)
        # While the view closes in or draws back, the whole table plays on too. Its labels would grow huge.
        self._wide = pictures(lettered=False) if cut == "highlights" else None
        self._screen, self.size = self._pictures.screen, self._pictures.screen.size
        self._cut, self._rate = cut, RATES[cut]
        self._near = self._screen.inside  # the last close-up

    def frames(self, segments: Sequence[Segment], final: Moment) -> Iterator[tuple[float, Pixels]]:
        """Only the frames that differ from the one before. The array may be reused for the next."""
        # Drawn before the encoder has filled up, so that the room which it takes is not needed on top of that.
        card = self._card(final, _result(self._saved_game, final))
        last = self._card(segments[0].moment, _title(self._saved_game, segments[0].moment))
        yield 0.0, last
        start = turn_began = CARD_SECONDS
        before: Segment | None = None
        earlier: list[str] = []
        for _, grouped in groupby(segments, lambda segment: id(segment.moment)):
            run = list(grouped)
            if before and before.moment.turn != run[0].moment.turn:
                turn_began = start
            runs_on = before and abs(before.end - run[0].start) < 1e-3 and self._footage.views_at(before.end)
            fading = None if runs_on and self._cut != "upright" and not run[0].moment.picture else last.copy()
            for time, frame in self._of_moment(run, start, turn_began, earlier):
                arrived = 1 if fading is None else min(1, (time - start) / DISSOLVE_SECONDS)
                last = frame if fading is None or arrived == 1 else mixed(fading, frame, arrived)
                yield time, last
            start, before = start + sum(segment.seconds for segment in run), run[-1]
            if self._cut == "full" and before.moment.caption:
                earlier = [before.moment.caption, *earlier][:EARLIER]
        fading = last.copy()
        for tick in range(self._rate // 2 + 1):
            yield start + tick / self._rate, mixed(fading, card, tick / (self._rate // 2))
        yield start + CARD_SECONDS - 2 / self._rate, card

    def _of_moment(
        self, run: Sequence[Segment], start: float, turn_began: float, earlier: Sequence[str]
    ) -> Iterator[tuple[float, Pixels]]:
        moment, screen, pictures = run[0].moment, self._screen, self._pictures
        seconds, words = sum(segment.seconds for segment in run), self._caption(moment, earlier)
        near, cutaways = self._region(run[0]), cuts.cutaways(run, self._footage.stirring)
        wide = self._wide if near != screen.whole else None
        photo = screen.mounted(pictures.players_photo(moment)) if moment.picture else None
        showing: object = None
        for time, clock in self._ticks(run, start):
            elapsed = time - start
            from_either_end = min(max(0, elapsed - DISSOLVE_SECONDS), seconds - elapsed)
            closeness = min(1, from_either_end / GLIDE_SECONDS) if wide else 1
            shows_photo = photo is not None and (self._cut != "full" or elapsed < PHOTO_SECONDS)
            picture = photo if photo is not None and shows_photo else pictures.drawn(moment, clock, near)
            tumble = min(TUMBLES, int(elapsed / TUMBLE_SECONDS * TUMBLES)) if words.dice else TUMBLES
            ribbon = cuts.turn_name(moment.turn) if moment.turn and time - turn_began < RIBBON_SECONDS else ""
            angle = None if shows_photo else self._footage.second_angle_at(clock)
            cut_away = any(since <= clock <= until for since, until in cutaways)
            dissolving = min(elapsed, DISSOLVE_SECONDS)
            shown = (
                pictures.revision,
                angle and (angle.time, cut_away),
                shows_photo,
                closeness,
                tumble,
                ribbon,
                dissolving,
            )
            if shown != showing:
                showing = shown
                if wide and closeness < 1:
                    picture = screen.gliding(
                        wide.drawn(moment, clock, screen.whole), picture, near, closeness
                    )
                small = angle.colour() if angle else None
                if small is not None and cut_away:
                    picture, small = screen.framed(small), picture
                yield time, screen.frame(picture, replace(words, tumble=tumble), ribbon, small)

    def _region(self, segment: Segment) -> Region:
        """An upright film stays where it was for a moment that has no place on the table."""
        near = self._pictures.close_up(segment.moment) if segment.close else None
        self._near = near or self._near
        return self._near if self._cut == "upright" else near or self._screen.whole

    def _ticks(self, run: Sequence[Segment], start: float) -> Iterator[tuple[float, float]]:
        """Each frame's time in the film and on the game's clock."""
        for segment in run:
            for tick in range(
                math.ceil(start * self._rate), math.ceil((start + segment.seconds) * self._rate)
            ):
                yield tick / self._rate, segment.clock_at(tick / self._rate - start)
            start += segment.seconds

    def _caption(self, moment: Moment, earlier: Sequence[str]) -> Caption:
        last_turn, heading = moment.scoreboard.last_turn, cuts.turn_name(moment.turn)
        return Caption(
            self._saved_game.title,
            f"{heading} of {last_turn}" if last_turn and moment.turn else heading,
            moment.scoreboard.sides,
            moment.caption,
            moment.kind,
            moment.author,
            moment.dice if moment.caption else (),
            earlier=earlier,
        )

    def _card(self, moment: Moment, card: TitleCard) -> Pixels:
        backdrop = self._pictures.bare(moment, self._screen.inside, sharp=False)
        return carded(filling(backdrop, self._screen.size), card)
