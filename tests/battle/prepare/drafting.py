"""Drives a draft as the page does, and renders a small table for it to look at."""

import time
from functools import cache

import cv2
from pydantic import TypeAdapter

from battle.prepare.kept_parts import Beginning, Keeping
from battle.prepare.preparation import AnyEdit, Preparation
from calibration.mounts import standard_mounting
from calibration.planner import standard_anchors
from support.aiming import looking_at
from support.pictures import World, render
from vision.roster import TagMount, TagRoster

EDIT = TypeAdapter(AnyEdit)
SIZE = (30, 20)
SMALL_TABLE = {"table": {"size": SIZE}}
CAMERA = looking_at((15, 10), (15, 9, 30), (1280, 860), 1150, (-0.05, 0, 0))
# Three stands in line that face the near edge, so their left is the picture's right, and one by itself.
LINE = {"a": (18.0, 13.0, 180), "b": (15.5, 13.0, 180), "c": (13.0, 13.0, 180)}
TAGS = {"a": 102, "b": 100, "c": 101, "lone": 40}


def world(tag_size=0.8):
    at = standard_mounting("tab", 1.0, tag_size).at
    mounts = tuple(TagMount(tag, stand, tag_size, at) for stand, tag in TAGS.items())
    return World(TagRoster(SIZE, standard_anchors(SIZE), mounts), LINE | {"lone": (8.0, 7.0, 90)}, CAMERA)


@cache
def picture(tag_size=0.8):
    return render(CAMERA, world(tag_size).cards())


def jpeg(pixels):
    return cv2.imencode(".jpg", pixels)[1].tobytes()


class Umpire(Preparation):
    def new(self, rules=None, **more):
        return self.begin(Beginning(rules=rules, **more))

    def do(self, do, **fields):
        return self.edit(EDIT.validate_python({"do": do, **fields}))

    def add(self, side, type="", stands=None):
        self.do("add-unit", side=side, type=type)
        key = self.draft.setup.units[-1].id
        while stands and len(self.draft.unit(key).stands) < stands:
            self.do("add-stand", unit=key)
        return key

    def add_tabbed(self, side, stands):
        """A unit with a tag on every stand."""
        key = self.add(side)
        self.do("form", unit=key, formation=None)
        for _ in range(stands - 1):
            self.do("add-stand", unit=key)
        self.do("mount", unit=key, style="tab", size=0.8)
        return key

    def added(self, side, type=""):
        key = self.add(side, type)
        return self.draft.unit(key)

    def keep(self, shelf, name, side=None):
        Keeping(shelf=shelf, name=name, side=side).keep(self.draft)

    def tags(self, unit):
        return [tag.id for stand in self.draft.unit(unit).stands for tag in stand.tags]

    def settled(self):
        deadline = time.monotonic() + 60
        while (sight := self.camera_report()).busy:
            assert time.monotonic() < deadline
        return sight

    def started(self):
        """What the game would be handed."""
        return self.start(lambda *handed: handed)
