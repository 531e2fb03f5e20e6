import cv2
import numpy as np
import pytest

from calibration.errors import PictureError
from calibration.tags import FAMILIES, bitmap


def test_official_bitmaps_are_opencvs_turned_half_round():
    codes = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    for tag in range(FAMILIES["tag36h11"].count):
        assert (
            np.rot90(cv2.aruco.generateImageMarker(codes, tag, 8), 2) == bitmap("tag36h11", tag)[1:-1, 1:-1]
        ).all()


def test_a_standard_tag_has_its_white_square_inside_a_black_one():
    cells = bitmap("tagStandard41h12", 2114)
    assert cells.shape == (9, 9)
    assert not cells[1, 1:-1].any()
    assert cells[2, 2:-2].all()


@pytest.mark.parametrize(
    ("family", "tag", "cure"),
    [("tag36h11", 587, "0 to 586"), ("tag36h11", -1, "0 to 586"), ("tag16h5", 0, "Use tag36h11")],
)
def test_tags_that_do_not_exist_are_refused(family, tag, cure):
    with pytest.raises(PictureError, match=cure):
        bitmap(family, tag)
