"""From rendered pictures, through the real tracker, to the journal."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from battle.live.game import Battle
from battle.setup import check_setup
from support.pictures import World, expose, hand, render, small_world
from support.scripted_camera import ScriptedCamera
from tests.battle.live.following.tables import FOLLOWING, Table
from vision.tracking.tracker import Tracker

FRAME = 0.125  # seconds
UNITS = {  # side, and where each stand starts
    "left": ("reivers", [(5, 6), (7, 6), (9, 6)]),
    "middle": ("reivers", [(13, 6), (15, 6)]),
    "right": ("reivers", [(20, 6), (22, 6)]),
    "idle": ("reivers", [(26, 6)]),
    "enemy": ("wardens", [(20, 16), (22, 16)]),
}


def table_and_world():
    bare, tags = small_world(), iter(range(20, 99))
    units = [
        {
            "id": unit,
            "side": side,
            "type": "bowmen",
            "stands": [
                {
                    "id": f"{unit}-{number}",
                    "size": [2, 0.75],
                    "figures": 2,
                    "tags": [{"id": next(tags), "size": 0.8, "at": [0, -0.95], "height": 0.08}],
                }
                for number in range(len(spots))
            ],
        }
        for unit, (side, spots) in UNITS.items()
    ]
    anchors = [{"tag": each.tag, "size": each.size, "at": each.at} for each in bare.roster.anchors]
    table = {"format": 1, "rules": "club", "table": {"size": [30, 20]}, "anchors": anchors, "units": units}
    setup = check_setup(table)
    places = {f"{unit}-{n}": (*at, 0) for unit, (_, spots) in UNITS.items() for n, at in enumerate(spots)}
    return setup, World(setup.roster(), places, bare.camera)


class Clip:
    """Renders each frame, tracks it, and lets the game follow."""

    def __init__(self, game, world):
        self.world, self.tracker, self.camera, self.time = (
            world,
            Tracker(world.roster),
            ScriptedCamera(game),
            0.0,
        )

    def show(self, seconds, *hands):
        picture = render(
            self.world.camera, [*self.world.cards(), *(card for at in hands for card in hand(at))]
        )
        for _ in range(round(seconds / FRAME)):
            self.time += FRAME
            self.tracker.update(0, expose(picture, self.time))
            self.camera.show(self.tracker.fixes)
            self.camera.tick(FRAME)

    def carry(self, inches, *stands):
        """A hand for each stand reaches in, takes it forward, and leaves."""
        starts = np.array([self.world.places[stand][:2] for stand in stands])
        self.show(0.25, *starts)
        for share in (0.5, 1):
            ats = starts + np.array([0, share * inches])
            for stand, at in zip(stands, ats, strict=True):
                self.world = self.world.moved(stand, *at)
            self.show(0.25, *ats)
        self.show(1)


def test_on_a_clip_with_hands_and_knocks_every_move_is_booked_once_and_nothing_else_is(new_table):
    setup, world = table_and_world()
    table = new_table(setup, watched=False)
    clip = Clip(table.game, world)
    clip.show(1.5)
    table.do("start")
    began = table.game.revision

    for stand in ("left-0", "left-1", "left-2"):
        clip.carry(5, stand)
    clip.show(1.5)
    clip.show(1.5, (26, 6), (21, 15))  # hands that only hover
    clip.carry(0.3, "idle-0")
    camera = clip.world.camera
    clip.world = replace(
        clip.world, camera=replace(camera, position=tuple(np.add(camera.position, (0.5, 0.2, 0))))
    )
    clip.show(2)
    clip.carry(4, "middle-0", "right-0")
    clip.carry(4, "middle-1", "right-1")
    clip.show(1.5)
    clip.world = clip.world.without("enemy-1")
    clip.show(1.5)
    clip.world = replace(
        clip.world, places={key: (x + 0.7, y, f) for key, (x, y, f) in clip.world.places.items()}
    )
    clip.show(5)

    assert clip.tracker.fixes["idle-0"].x == pytest.approx(26.7, abs=0.1), "The knock was not seen"
    lines = [line for line in table.game.log("umpire") if line.topic in ("move", "umpire")]
    assert sorted(line.units for line in lines) == [["left"], ["middle"], ["right"]]
    assert (table.game.revision, table.shown()) == (began + 3, [])
    ys = {
        unit: [round(at.y, 1) for at in table.places(unit).values()] for unit in ("left", "middle", "right")
    }
    assert ys == {"left": [11] * 3, "middle": [10] * 2, "right": [10] * 2}


def test_a_new_photo_books_every_move_that_it_shows_before_it_returns(tmp_path):
    setup, world = table_and_world()

    def photo():
        return cv2.imencode(".jpg", render(world.camera, world.cards()))[1].tobytes()

    with Battle.create(tmp_path / "a.vedette", setup, photo=photo(), settings=FOLLOWING) as game:
        table = Table(game, watched=False)
        table.do("start")
        for stand, inches in {
            "middle-0": 3,
            "middle-1": 3,
            "idle-0": 5,
            "right-0": 7.2,
            "right-1": 7.2,
        }.items():
            world = world.moved(stand, world.places[stand][0], 6 + inches)
        game.send_photo(photo())
        assert sorted(line.units for line in game.log("public") if line.topic == "move") == [
            ["idle"],
            ["middle"],
        ]
        assert table.shown() == [("right", "fault", "1.2 in too far.")]
