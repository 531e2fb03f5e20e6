import threading

import numpy as np
import pytest

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources import Source
from vision.sources.ahead import ReadAhead


@pytest.fixture
def reel(monkeypatch):
    """Stands in for a file's decoder, and notes how far it got."""

    class Reel:
        length, fault = 100, None
        decoded, closed = 0, threading.Event()

    def frames(_source):
        try:
            for number in range(Reel.length):
                Reel.decoded += 1
                yield Frame(np.zeros((10, 10), np.uint8), None, number)
            if Reel.fault:
                raise Reel.fault
        finally:
            Reel.closed.set()

    monkeypatch.setattr(Source, "__iter__", frames)
    monkeypatch.setattr("vision.sources.ahead.MOST_PIXELS", 500)
    return Reel


def test_every_frame_comes_in_order_and_few_wait(reel):
    with ReadAhead([__file__]) as files:
        seen = [(frame.time, reel.decoded) for frame in files.frames(0)]
    assert [time for time, _ in seen] == list(range(100))
    assert max(decoded - (time + 1) for time, decoded in seen) <= 5


def test_a_fault_comes_after_the_frames_before_it(reel):
    reel.length, reel.fault, times = 3, PictureError("Cut short."), []
    with ReadAhead([__file__]) as files, pytest.raises(PictureError, match="Cut short"):
        for frame in files.frames(0):
            times.append(frame.time)
    assert times == [0, 1, 2]


def test_leaving_early_stops_the_decoder(reel):
    with ReadAhead([__file__]) as files:
        next(files.frames(0))
    assert reel.closed.is_set()
    assert reel.decoded <= 7


def test_a_live_camera_is_left_to_the_live_tracker(reel):
    with ReadAhead([__file__, "camera:Club webcam"]) as cameras:
        assert cameras.live
    assert reel.decoded == 0


def test_too_many_sources_are_refused():
    with pytest.raises(PictureError, match="9 sources, and the limit is 8"):
        ReadAhead([__file__] * 9)
