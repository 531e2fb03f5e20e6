"""Runs the cameras for a draft while someone is looking, and lets go of them when nobody is."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from battle.corner_taps import CornersFound, CornerTaps
from battle.overlay.illustration import preview
from battle.prepare.camera_report import CameraAim, CameraReport, camera_aim, seen_tags
from battle.prepare.draft import Draft, InView
from battle.prepare.table_edits import as_pictured
from battle.survey import priors
from calibration.errors import PictureError
from rules.errors import Refused
from vision.aiming import AimAdvice, judge_aim
from vision.frame import Frame
from vision.live_tracker import LiveTracker
from vision.overhead import Region, overhead
from vision.roster import TagRoster
from vision.tapped_corners import TappedCorners

IDLE_SECONDS = 30.0
_AIM_SECONDS = 2.0  # reading a whole live picture is slow, so it is done no more often than this
_PICTURE_WIDTH = 2600


class DraftCameras:
    def __init__(self, stored_photo: Callable[[], bytes], free_cameras: Callable[[], None]) -> None:
        self._stored_photo, self._free_cameras = stored_photo, free_cameras
        self._lock, self._aiming = threading.RLock(), threading.Lock()
        self._live_tracker: LiveTracker | None = None
        self._opened_for: tuple[str, list[str]] | None = None
        self._opening = ""  # tells this tracker's pictures from an earlier one's in a browser's cache
        self._wanted_at = 0.0
        self._refusal = ""  # of the last photo, which the tracker gives only once
        self._aims: dict[int | None, tuple[Frame, TagRoster, float, AimAdvice]] = {}

    def close(self) -> None:
        with self._lock:
            live_tracker, self._live_tracker, self._aims = self._live_tracker, None, {}
            self._refusal = ""
            if live_tracker:
                live_tracker.close()

    def seen(self, draft: Draft) -> InView:
        """Opens no camera."""
        live_tracker = self._following()
        if live_tracker is None or draft.seen_by == "map":
            return InView()
        return InView([view.camera for view in live_tracker.views()], seen_tags(draft, live_tracker))

    def report(self, draft: Draft) -> CameraReport:
        if draft.seen_by == "map":
            self.close()
            return CameraReport(
                revision=draft.revision, outlines=[piece.outline for piece in draft.setup.terrain]
            )
        live_tracker = self._follow(draft)
        busy, cameras = not live_tracker.wait_ready(0.25), [view.camera for view in live_tracker.views()]
        stands = {stand.id for stand in draft.bound().stands if stand.tags} | draft.followers()
        used = {mount.tag for mount in draft.bound().roster().mounts}
        return CameraReport(
            revision=draft.revision,
            busy=busy,
            picture=f"{self._opening}-{live_tracker.picture_revision}" if cameras else None,
            by_corners=live_tracker.by_corners,
            cameras=live_tracker.statuses,
            fixes={
                stand: fix
                for stand, fix in live_tracker.stands.items()
                if stand in stands and fix.state != "gone"
            },
            unknown=[tag for tag in seen_tags(draft, live_tracker).values() if tag.tag not in used],
            warnings=live_tracker.warnings or ([self._refusal] if self._refusal and not cameras else []),
            outlines=[as_pictured(piece, cameras) for piece in draft.setup.terrain],
        )

    def aims(self, draft: Draft) -> list[CameraAim]:
        if draft.seen_by == "map":
            return []
        live_tracker, roster = self._follow(draft), draft.setup.roster()
        found = []
        for camera in [None] if draft.seen_by == "photos" else range(len(draft.sources)):
            if raw := live_tracker.raw(camera):
                found.append(camera_aim(camera, raw[0], self._aim(camera, raw[0], roster), roster))
        return found

    def preview(self, draft: Draft, camera: int | None, longest: int = 1280) -> bytes:
        """A JPEG of the picture as the camera gives it."""
        if draft.seen_by == "map" or not (raw := self._follow(draft).raw(camera)):
            raise Refused("That camera has given no picture yet.")
        return preview(raw[0].colour(), longest)

    def read_corners(self, draft: Draft, taps: CornerTaps) -> tuple[TappedCorners, CornersFound]:
        return taps.read(self._follow(draft), draft.setup.table.size)

    def picture(self, draft: Draft, flat: bool) -> bytes:
        """A JPEG of the table from above. A flat one ignores the hills, so that it stays still as they are traced."""
        if draft.seen_by == "map" or not (views := self._follow(draft).views()):
            raise Refused("There is no picture from above until the anchor cards have been found.")
        hills = () if flat else draft.setup.roster().hills
        return overhead(views, Region.of_table(draft.setup.table.size), _PICTURE_WIDTH, hills).jpeg(80)

    def refocus(self, draft: Draft, camera: int) -> None:
        self._follow(draft).refocus(camera)

    def send_photo(self, draft: Draft, photo: bytes) -> None:
        self._read_photo(self._follow(draft), photo)

    def _read_photo(self, live_tracker: LiveTracker, photo: bytes) -> None:
        self._refusal = ""
        try:
            live_tracker.send_photo(photo)
        except PictureError as refusal:
            self._refusal = str(refusal)
            raise

    def _aim(self, camera: int | None, frame: Frame, roster: TagRoster) -> AimAdvice:
        with self._aiming:
            if camera in self._aims:
                judged, judged_for, when, aim = self._aims[camera]
                recent = camera is not None and time.monotonic() - when < _AIM_SECONDS
                if judged_for == roster and (judged.grey is frame.grey or recent):
                    return aim
            aim = judge_aim(frame, roster)
            self._aims[camera] = frame, roster, time.monotonic(), aim
            return aim

    def _following(self) -> LiveTracker | None:
        return self._live_tracker

    def _follow(self, draft: Draft) -> LiveTracker:
        sources, setup = draft.live_sources(), draft.watched()
        with self._lock:
            self._wanted_at = time.monotonic()
            if self._live_tracker and self._opened_for == (draft.seen_by, sources):
                self._live_tracker.set_roster(setup.roster(), priors(setup, sources))
                self._live_tracker.set_corners(draft.corners)
                return self._live_tracker
            self.close()
            if sources:
                self._free_cameras()
            live_tracker = LiveTracker(setup.roster(), sources, priors(setup, sources), corners=draft.corners)
            self._live_tracker = live_tracker
            self._opened_for, self._opening = (draft.seen_by, sources), secrets.token_hex(4)
            self._close_when_idle(live_tracker)
            if draft.seen_by == "photos" and draft.photo:
                with suppress(PictureError):  # it is still previewed, with advice
                    self._read_photo(live_tracker, self._stored_photo())
            return live_tracker

    def _close_when_idle(self, live_tracker: LiveTracker) -> None:
        with self._lock:
            if self._live_tracker is not live_tracker:
                return
            left = self._wanted_at + IDLE_SECONDS - time.monotonic()
            if left <= 0:
                self.close()
                return
            timer = threading.Timer(left, self._close_when_idle, [live_tracker])
            timer.daemon = True
            timer.start()
