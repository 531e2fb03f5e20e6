import av
import numpy as np
import pytest

from vision.sources.decoding import upright
from vision.sources.hdr import HLG, PQ


def colour(rgb, curve):
    frame = av.VideoFrame.from_ndarray(np.full((16, 16, 3), rgb, np.uint8), "rgb24").reformat(
        format="yuv420p10le"
    )
    frame.color_trc = curve
    return upright(frame, 0).colour()[8, 8, ::-1].astype(int)


# The signal levels of white paper and of 18% grey are those of ITU-R BT.2408.
@pytest.mark.parametrize(("curve", "white", "grey"), [(HLG, 0.75, 0.38), (PQ, 0.58, 0.38)])
def test_paper_is_white_and_grey_is_grey(curve, white, grey):
    assert colour(round(255 * white), curve) == pytest.approx([249] * 3, abs=5)
    assert colour(round(255 * grey), curve) == pytest.approx([108] * 3, abs=6)


def test_a_red_coat_keeps_its_colour_and_other_video_is_left_alone():
    coat = (150, 90, 70)
    assert np.ptp(colour(coat, HLG)) > 1.4 * np.ptp(coat)
    assert colour(coat, 1) == pytest.approx(coat, abs=3)
