from dataclasses import replace

import numpy as np
import pytest

from calibration.camera import Prior
from calibration.errors import PictureError
from support.aiming import looking_at
from support.pictures import Card, expose, hand, photograph, render, small_world, tag_card
from vision.tracking.tracker import Tracker

RATE = 10
WORLD = small_world(2, size=(24, 16), pixels=(720, 480), grid=(3, 2))


class Game:
    """Shows a tracker one scene after another, and keeps all that it said."""

    def __init__(self, world=WORLD, *extras, cameras=None):
        self.tracker = Tracker(
            world.roster, [Prior(height=round(c.position[2])) for c in cameras or [world.camera]]
        )
        self.cameras, self.frames, self.moves, self.history = cameras, 0, [], []
        self.show(world, *extras, seconds=0.3)

    @property
    def now(self):
        return self.frames / RATE

    def show(self, world, *extras, seconds=1.0, light=lambda _: 1.0):
        pictures = [render(camera, [*world.cards(), *extras]) for camera in self.cameras or [world.camera]]
        for _ in range(round(seconds * RATE)):
            for index, picture in enumerate(pictures):
                self.moves += self.tracker.update(index, expose(picture, self.now, light(self.frames)))
            self.history.append(self.tracker.fixes)
            self.frames += 1

    def places(self, stand):
        """Every place that the stand was ever said to be in."""
        return {(f.x, f.y, f.facing) for fixes in self.history if (f := fixes.get(stand))}

    def unseen(self):
        return {stand: fix.state for stand, fix in self.tracker.fixes.items() if fix.state != "seen"}

    def assert_nothing_moved(self):
        assert self.moves == []
        assert all(len(self.places(stand)) == 1 for stand in WORLD.places)
        assert not any(fix.state == "gone" for fixes in self.history for fix in fixes.values())


def at(stand, right=0.0, ahead=0.0):
    return WORLD.places[stand][0] + right, WORLD.places[stand][1] + ahead


def test_the_table_is_still_only_once_whatever_moved_has_come_to_rest():
    game = Game()
    assert game.tracker.is_still(0, game.now)
    moved = WORLD.moved("s0", *at("s0", 1.5))
    game.show(moved, seconds=0.1)
    while not game.tracker.is_still(0, game.now) and game.now < 2:
        game.show(moved, seconds=0.1)
    assert [move.stand for move in game.moves] == ["s0"]
    assert game.now < 1.2


def knocked(world, by=0.4):
    position = tuple(np.add(world.camera.position, (by, by / 3, -by / 4)))
    rotation = tuple(np.add(world.camera.rotation, (by / 100, by / 30, 0)))
    return replace(world, camera=replace(world.camera, position=position, rotation=rotation))


def test_the_first_frame_finds_every_stand_and_nothing_jitters():
    game = Game()
    game.show(WORLD, seconds=2)
    assert all(WORLD.miss(stand, game.history[0][stand]) < 0.02 for stand in WORLD.places)
    assert game.history[-1] is game.history[0]


@pytest.mark.parametrize(
    "cover", [hand(at("s1")), [Card((40, 70, 30), at("s1"), (2.4, 2.4), 0, 1.8, True)]], ids=["hand", "tree"]
)
def test_a_covered_stand_is_held_with_its_age(cover):
    game = Game()
    game.show(WORLD, *cover, seconds=2.5)
    assert game.unseen() == {"s1": "held"}
    assert game.tracker.fixes["s1"].seen_at == pytest.approx(0.2)
    game.show(WORLD, seconds=0.1)
    assert game.unseen() == {}
    game.assert_nothing_moved()


def test_a_move_is_reported_once_with_the_path_that_was_seen():
    game = Game()
    for step in [(1.5, 0.5), (3, 2), (3.5, 3.0)]:
        game.show(WORLD.moved("s0", *at("s0", *step)), seconds=0.3)
    assert (game.moves, game.unseen()) == ([], {"s0": "held"})
    world = WORLD.moved("s0", *at("s0", 3, 4), facing=10)
    game.show(world, seconds=1)
    (move,) = game.moves
    assert (move.stand, move.distance) == ("s0", pytest.approx(5, abs=0.03))
    assert move.path[0] == pytest.approx(at("s0"), abs=0.03)
    assert any(point == pytest.approx(at("s0", 3, 2), abs=0.1) for point in move.path)
    game.show(world)
    assert (len(game.moves), game.unseen()) == (1, {})


@pytest.mark.parametrize(("step", "seconds"), [(0.05, 0.1), (0.03, 0.5)])
def test_a_slow_slide_is_one_move(step, seconds):
    game = Game()
    for count in range(1, 11):
        world = WORLD.moved("s1", *at("s1", count * step))
        game.show(world, seconds=seconds)
    game.show(world, seconds=1.5)
    assert [move.distance for move in game.moves] == [pytest.approx(10 * step, abs=0.02)]


def test_a_nudge_and_a_wheel_on_the_spot_are_caught():
    game = Game()
    game.show(WORLD.moved("s2", *at("s2", 0.1)).moved("s3", *at("s3"), facing=WORLD.places["s3"][2] + 10))
    assert {move.stand: move.distance for move in game.moves} == pytest.approx({"s2": 0.1, "s3": 0}, abs=0.02)


def test_a_pause_in_mid_air_is_not_a_move():
    game = Game()
    game.show(replace(WORLD.moved("s0", *at("s0", 3, 2)), grounds={"s0": 2}), seconds=1.5)
    game.show(WORLD.moved("s0", *at("s0", 3, 0)))
    assert [move.distance for move in game.moves] == [pytest.approx(3, abs=0.03)]


def test_a_stand_that_is_taken_away_is_gone_until_it_comes_back():
    game = Game()
    game.show(WORLD.without("s1", "s2"), *hand(at("s1")), seconds=1.5)
    assert game.unseen() == {"s1": "held", "s2": "gone"}
    game.show(WORLD.without("s1", "s2"), seconds=1.2)
    assert game.unseen() == {"s1": "gone", "s2": "gone"}
    game.show(WORLD.moved("s2", *at("s2", -2)))
    assert (game.unseen(), [move.stand for move in game.moves]) == ({}, ["s2"])


def test_dimming_flicker_and_darkness_move_nothing():
    game = Game()
    game.show(WORLD, light=lambda frame: 0.35 + 0.15 * (frame % 2))
    assert all(fix.state == "seen" for fixes in game.history for fix in fixes.values())
    game.show(WORLD, seconds=1.3, light=lambda _: 0.0)
    assert set(game.unseen().values()) == {"held"}
    assert game.tracker.warnings
    game.show(WORLD, seconds=0.1)
    assert (game.unseen(), game.tracker.warnings) == ({}, [])
    game.assert_nothing_moved()


@pytest.mark.parametrize("by", [0.03, 0.07, 0.4])
def test_a_knock_moves_nothing_even_with_an_anchor_covered(by):
    game, world = Game(), knocked(WORLD, by)
    game.show(world, *hand((2, 1)))
    assert game.unseen() == {}
    game.assert_nothing_moved()
    world = world.moved("s4", *at("s4", 2))
    game.show(world)
    assert [move.stand for move in game.moves] == ["s4"]
    assert world.miss("s4", game.tracker.fixes["s4"]) < 0.025


def test_a_swaying_camera_moves_nothing_and_misses_no_move():
    game = Game()
    for world in (WORLD, WORLD.moved("s4", *at("s4", 2))):
        game.assert_nothing_moved()
        for frame in range(14):
            game.show(knocked(world, 0.025 * np.sin(frame * 1.1)), seconds=0.1)
    assert {move.stand: move.distance for move in game.moves} == pytest.approx({"s4": 2}, abs=0.04)
    assert all(fix.state == "seen" for fixes in game.history for s, fix in fixes.items() if s != "s4")


def test_a_move_during_a_knock_is_still_a_move():
    game = Game()
    game.show(knocked(WORLD.moved("s4", *at("s4", 2))), seconds=2)
    assert {move.stand: move.distance for move in game.moves} == pytest.approx({"s4": 2}, abs=0.03)


def test_a_knock_is_mended_from_a_few_tags_and_the_rest_follow(monkeypatch):
    monkeypatch.setattr("vision.tracking.knocks.MARKS", 2)
    game, world = Game(), knocked(WORLD, 0.05)
    game.show(world, seconds=1.5)
    assert game.unseen() == {}
    game.assert_nothing_moved()
    for stand in WORLD.places:
        world = world.moved(stand, *at(stand, 1))
        game.show(world)
    assert {move.stand: move.distance for move in game.moves} == pytest.approx(
        dict.fromkeys(WORLD.places, 1), abs=0.03
    )


def test_a_whole_army_moved_together_is_not_a_knock():
    game, world = Game(), WORLD
    for stand in WORLD.places:
        world = world.moved(stand, *at(stand, 0.5))
    game.show(world, seconds=1.5)
    assert [move.distance for move in game.moves] == pytest.approx([0.5] * 6, abs=0.02)


@pytest.mark.parametrize("scale", [(960, 640), None], ids=["resolution", "zoom"])
def test_another_resolution_or_lens_is_calibrated_afresh(scale):
    camera = WORLD.camera
    camera = (
        replace(camera, size=scale, focal=camera.focal * 4 / 3, centre=(479.5, 319.5))
        if scale
        else replace(camera, focal=camera.focal * 0.8)
    )
    game = Game()
    game.show(replace(WORLD, camera=camera), seconds=2.5)
    assert (game.moves, game.unseen()) == ([], {})
    assert game.tracker.cameras[0].focal == pytest.approx(camera.focal, rel=0.05)


def test_it_waits_for_a_picture_that_can_be_calibrated():
    game = Game(WORLD, Card((200,) * 3, (12, 2), (30, 4), 0, 0.5))
    assert game.tracker.fixes == {}
    assert "Not found: 0, 1 and 2" in game.tracker.warnings[0]
    game.show(WORLD, seconds=0.5)
    assert (len(game.tracker.fixes), game.tracker.warnings, game.moves) == (6, [], [])


def test_armies_laid_out_on_a_bare_table_arrive_without_moving():
    game = Game(WORLD.without(*WORLD.places))
    game.show(WORLD, tag_card("tag36h11", 300, 0.8, (8, 8)), seconds=1.5)
    assert all(WORLD.miss(stand, game.tracker.fixes[stand]) < 0.03 for stand in WORLD.places)
    assert (game.moves, [stray.tag for stray in game.tracker.unknown]) == ([], [300])


def test_a_copy_of_a_tag_never_takes_its_stand():
    game, copy = Game(), tag_card("tag36h11", 21, 0.8, (8, 8), 0, 1.6)
    game.show(WORLD, copy)
    game.show(WORLD, copy, *hand(at("s1")), seconds=4)
    assert "Tag 21 is on the table more than once" in game.tracker.warnings[0]
    game.show(WORLD, seconds=1.5)
    assert (game.unseen(), game.tracker.warnings) == ({}, [])
    game.assert_nothing_moved()


def test_two_cameras_make_no_jump_or_double_at_their_seam():
    world = small_world(3, size=(36, 16), grid=(3, 2))
    cameras = [looking_at((x, 8), (x + 1, 6, 25), (720, 480), 680, (-0.08, 0, 0)) for x in (10, 26)]
    game = Game(world, cameras=cameras)
    world = world.moved("s0", 18.5, 8.3)
    game.show(world)
    game.tracker.lose(0)
    assert game.unseen() == {"s3": "held"}
    game.show(world, seconds=0.2)
    game.show(world.moved("s0", 26, 8.3))
    assert [move.stand for move in game.moves] == ["s0", "s0"]
    assert game.moves[1].distance == pytest.approx(7.5, abs=0.03)
    assert [len(game.places(stand)) for stand in world.places] == [3, 1, 1, 1, 1, 1]
    assert game.unseen() == {}


def test_photos_from_any_side_settle_at_once():
    tracker = Tracker(WORLD.roster)
    assert tracker.photo(WORLD.photograph(), now=0) == []
    side = looking_at((12, 8), (14, -4, 26), (900, 600), 800, roll=180)
    later = replace(WORLD.moved("s0", *at("s0", 3)).without("s4"), camera=side)
    (move,) = tracker.photo(later.photograph(*hand(at("s2", 0, -1))), now=60)
    assert (move.stand, move.distance) == ("s0", pytest.approx(3, abs=0.05))
    assert {s: fix.state for s, fix in tracker.fixes.items() if fix.state != "seen"} == {
        "s2": "held",
        "s4": "gone",
    }
    before = tracker.fixes
    with pytest.raises(PictureError, match="the photo"):
        tracker.photo(photograph(side, []), now=90)
    assert tracker.fixes is before
