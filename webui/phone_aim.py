"""What a phone that is a camera is told about its own picture, so that it can be aimed without the laptop."""

import threading
import time

from pydantic import BaseModel, Field

from battle.prepare.camera_report import CameraAim, camera_aim
from vision.aiming import judge_aim
from vision.roster import TagRoster
from vision.sources.arrival import Arrival

_REST = 2  # times as long as the last judging took, since reading a whole picture must not starve tracking


class PhoneAim(BaseModel):
    aim: CameraAim
    cards: int = Field(description="How many anchor cards the table has.")


class AimJudge:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._due = 0.0

    def judge(self, arrival: Arrival | None, roster: TagRoster) -> PhoneAim | None:
        """None with no picture, or too soon after the last."""
        if arrival is None or not self._lock.acquire(blocking=False):
            return None
        try:
            if (began := time.monotonic()) < self._due or (frame := arrival.frame()) is None:
                return None
            aim = camera_aim(None, frame, judge_aim(frame, roster), roster)
            self._due = time.monotonic() + _REST * (time.monotonic() - began)
            return PhoneAim(aim=aim, cards=len(roster.anchors))
        finally:
            self._lock.release()
