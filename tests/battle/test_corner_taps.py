from dataclasses import replace

import numpy as np
import pytest

from battle.corner_taps import CornersNeeded, CornerTaps
from battle.live.game import Battle
from battle.live.wire import Focus
from battle.prepare.kept_parts import Beginning
from calibration.camera import Prior
from calibration.corners import in_order
from calibration.errors import PictureError
from support.aiming import looking_at
from support.tapping import KINDS, BareTable, tapped_ranges
from vision.tapped_corners import TappedCorners

CAMERA = looking_at((36, 24), (34, -14, 66), (960, 640), 760, (-0.1, 0.01, 0), 2)
TABLE = BareTable((72, 48), (72, 48), CAMERA, exif=False)
ASIDE = replace(TABLE, camera=looking_at((36, 24), (44, -4, 74), (960, 640), 760, (-0.1, 0.01, 0), -3))
BASES = [(20, 12), (32, 21)]


def taps(table, edges=(), **more):
    pixels = table.camera.image_from_table([*table.corners[[2, 0, 3, 1]], *edges])
    return CornerTaps(points=((pixels + 0.5) / table.camera.size).tolist(), **more)


def between_bases(battle, table):
    ends = battle.live_tracker.views()[0].camera.table_from_image(table.camera.image_from_table(BASES))
    return battle.measure("umpire", *map(tuple, ends.tolist()))


@pytest.fixture
def battle(tmp_path):
    with Battle.create(tmp_path / "bare.vedette", Beginning().draft().playable()) as battle:
        with pytest.raises(PictureError):
            battle.send_photo(TABLE.jpeg(BASES))
        yield battle


@pytest.mark.parametrize("kind", KINDS)
def test_the_stated_error_covers_bent_lenses_and_sloppy_taps(kind):
    misses, errors = np.vstack([tapped_ranges(kind, seed, edges=seed % 2) for seed in range(6)]).T
    assert np.mean(misses <= errors) >= 0.95
    assert np.median(errors) < 0.7


def test_the_stated_error_covers_corners_tapped_by_a_finger():
    misses, errors = np.vstack([tapped_ranges("phone photo", seed, finger=True) for seed in range(8)]).T
    assert np.mean(misses <= errors) >= 0.95


def test_corners_in_any_order_give_a_range_and_edges_narrow_it(battle):
    rough = battle.tap_corners(taps(TABLE))
    wide = between_bases(battle, TABLE)
    close = battle.tap_corners(taps(TABLE, [(30, 0), (72, 26), (40, 48), (0, 20)]))
    narrow = between_bases(battle, TABLE)
    assert abs(wide.distance - 15) < wide.error
    assert narrow.distance == pytest.approx(15, abs=0.08)
    assert narrow.error < 0.7 * wide.error
    assert close.error < 0.7 * rough.error


def test_a_tap_from_far_off_widens_the_reading(battle):
    battle.tap_corners(taps(TABLE))
    readings = [battle.view("umpire", Focus(tape=BASES, slop=slop)).tape[0] for slop in ([], [1.5, 1.5])]
    close, rough = (float(reading.split("±")[1].split()[0]) for reading in readings)
    assert close < 1.2 < 2.1 < rough
    assert battle.dispute("umpire", *BASES, limit=13, slop=[1.5, 1.5]).close


def test_the_corners_and_their_photo_outlast_the_program(battle):
    battle.tap_corners(taps(TABLE))
    before = between_bases(battle, TABLE)
    battle.close()
    with Battle(battle.path) as reopened:
        assert between_bases(reopened, TABLE).distance == pytest.approx(before.distance)
        assert not reopened.view("umpire").warnings


def test_a_photo_from_elsewhere_is_not_measured_by_the_old_corners(battle):
    battle.tap_corners(taps(TABLE))
    battle.send_photo(TABLE.jpeg([(50, 30)]))  # from the same tripod
    with pytest.raises(CornersNeeded):
        battle.send_photo(ASIDE.jpeg(BASES))
    battle.tap_corners(taps(ASIDE))
    found = between_bases(battle, ASIDE)
    assert abs(found.distance - 15) < found.error < 1.2


def test_taps_that_are_no_such_table_are_refused(battle):
    with pytest.raises(PictureError, match="don't enclose"):
        battle.tap_corners(CornerTaps(points=[(0.1, 0.1), (0.9, 0.1), (0.5, 0.3), (0.5, 0.9)]))
    with pytest.raises(PictureError, match="table of that shape"):
        battle.tap_corners(taps(TABLE, [(36, 10), (36, 0), (30, 0)]))
    assert battle.corners is None


def test_corners_hold_under_a_hand_but_not_after_a_knock():
    frame = TABLE.frame()
    pixels = [tuple(pixel) for pixel in CAMERA.image_from_table(TABLE.corners).tolist()]
    corners = TappedCorners.on(frame, in_order(CAMERA.size, pixels, (72, 48), Prior(), False))
    covered = TABLE.frame(time=1, light=0.7)
    covered.grey[400:, :300] = 200
    assert corners.hold_for(covered)
    for shift in ((0, 4), (4, 0), (30, 30)):
        assert not corners.hold_for(replace(frame, grey=np.roll(frame.grey, shift, (0, 1))))
