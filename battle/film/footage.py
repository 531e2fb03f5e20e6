"""A game's footage, read back by the journal's clock."""

import math
from bisect import bisect_right
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Self, TypeVar

import av

from battle.film.footage_writer import LEAD, TICK
from battle.film.notes import Calibrated, EachSecond, SoundBegan, Timed, VideoBegan, read_notes, spans
from battle.film.sound import SoundReader
from calibration.camera import Camera, Lens
from calibration.errors import PictureError
from rules.table.pieces import Place
from vision.frame import Frame
from vision.overhead import CameraFrame
from vision.sources.decoding import DECODER_OPTIONS, upright

T = TypeVar("T", bound=Timed)
GAP = 3.0  # seconds without a note that mean that recording had stopped
SEEK = 8.0  # seconds ahead beyond which seeking beats decoding


def footage_folder(game: Path) -> Path:
    return game.with_suffix(".footage")


def _latest(notes: Sequence[T], time: float) -> T:
    """The last note by this time, or the first of all."""
    return notes[max(0, bisect_right(notes, time, key=lambda note: note.time) - 1)]


def _view(frame: Frame, camera: Camera) -> CameraFrame:
    """Footage may be stored smaller than the camera saw it."""
    size = frame.grey.shape[1], frame.grey.shape[0]
    lens = Lens(camera.size, camera.focal, camera.centre).scaled_to(size)
    return CameraFrame(frame, replace(camera, size=size, focal=lens.focal, centre=lens.centre))


def _video_frames(folder: Path, video: VideoBegan, start: float) -> Generator[Frame]:
    """Frames from the keyframe before `start`, for as far as the file is whole."""
    path = (folder / video.file).absolute()
    with suppress(av.FFmpegError, IndexError), av.open(path, "r", "nut", dict(DECODER_OPTIONS)) as container:
        stream = container.streams.video[0]
        stream.thread_type, stream.codec_context.options = "AUTO", dict(DECODER_OPTIONS)
        if start > video.time + SEEK:
            container.seek(round((start - video.time + LEAD) / (stream.time_base or TICK)), stream=stream)
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):
                for decoded in stream.decode(packet):
                    if decoded.pts is not None:
                        frame = upright(decoded, video.time + decoded.time - LEAD)
                        yield replace(frame, colour=cache(frame.colour))


class _CameraReader:
    """Plays one camera's videos. It is quickest when asked for rising times."""

    def __init__(self, folder: Path, videos: list[VideoBegan], calibrations: list[Calibrated]) -> None:
        self._folder, self._videos, self._calibrations = folder, videos, calibrations
        self._video: VideoBegan | None = None
        self._frames: Generator[Frame] | None = None
        self._shown: Frame | None = None
        self._next: Frame | None = None
        self._asked = 0.0

    def view_at(self, time: float, since: float) -> CameraFrame | None:
        """None if it has no picture of this time that can be laid on the table."""
        if self._is_second_angle(time, since) or not (frame := self._frame_at(time, since)):
            return None
        with suppress(PictureError):  # the camera changed its mode, and was not yet calibrated in the new one
            return _view(frame, _latest(self._calibrations, time).camera)
        return None

    def second_angle_at(self, time: float, since: float) -> Frame | None:
        return self._frame_at(time, since) if self._is_second_angle(time, since) else None

    def _is_second_angle(self, time: float, since: float) -> bool:
        return not self._calibrations or _latest(self._videos, max(time, since + 1)).second_angle

    def _frame_at(self, time: float, since: float) -> Frame | None:
        """None if this camera had given nothing since recording was started, at `since`."""
        video = _latest(self._videos, max(time, since + 1))
        if not since - GAP <= video.time <= time + GAP:
            return None
        if not self._frames or video is not self._video or not 0 <= time - self._asked <= SEEK:
            self.close()
            self._video, self._frames = video, _video_frames(self._folder, video, time)
            self._shown, self._next = next(self._frames, None), next(self._frames, None)
        self._asked = time
        while self._next and self._next.time <= time + TICK:
            self._shown, self._next = self._next, next(self._frames, None)
        return self._shown

    def close(self) -> None:
        if self._frames:
            self._frames.close()


class Footage:
    """For one thread at a time. A folder that doesn't exist is footage with nothing in it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        notes = sorted(read_notes(folder), key=lambda note: note.time)
        seconds = [note for note in notes if isinstance(note, EachSecond)]
        videos = [note for note in notes if isinstance(note, VideoBegan) and (folder / note.file).is_file()]
        calibrations = [note for note in notes if isinstance(note, Calibrated)]
        self._readers = [
            _CameraReader(
                folder,
                [r for r in videos if r.source == source],
                [a for a in calibrations if a.source == source],
            )
            for source in sorted({video.source for video in videos})
        ]
        self.sound = SoundReader(folder, [note for note in notes if isinstance(note, SoundBegan)])
        self.recorded = spans([note.time for note in seconds], GAP) if self._readers else []
        # A note tells of the second before it.
        stirs = spans([note.time for note in seconds if note.stirred], GAP / 2) if self._readers else []
        self.stirring = [(start - 1.2, end) for start, end in stirs]
        self._sightings = [note for note in seconds if note.places]
        self._seen: tuple[float, dict[str, Place]] = -math.inf, {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for reader in self._readers:
            reader.close()

    def places_between(self, since: float, until: float) -> dict[str, Place]:
        """Where the camera last saw the stands that moved in this time."""
        first, last = (bisect_right(self._sightings, t, key=lambda note: note.time) for t in (since, until))
        return {stand: place for note in self._sightings[first:last] for stand, place in note.places.items()}

    def places_at(self, time: float) -> dict[str, Place]:
        """Where the camera had last seen every stand. It is quickest when asked for rising times."""
        since, places = self._seen if self._seen[0] <= time else (-math.inf, {})
        self._seen = time, places | self.places_between(since, time)
        return self._seen[1]

    def views_at(self, time: float) -> list[CameraFrame]:
        """What each camera saw at this moment. Nothing, if it was not recorded."""
        since = self._recording_since(time)
        return [view for reader in self._readers if since and (view := reader.view_at(time, since))]

    def second_angle_at(self, time: float) -> Frame | None:
        """What a camera saw that does no measuring."""
        since = self._recording_since(time)
        return next(
            (f for reader in self._readers if since and (f := reader.second_angle_at(time, since))), None
        )

    def _recording_since(self, time: float) -> float | None:
        return next((start for start, end in self.recorded if start - 1 <= time <= end + 1), None)
