"""A small tagged table, as a set-up file and as the JPEGs that a phone would send of it."""

import cv2
import tomlkit

from support.pictures import render, small_world

WORLD = small_world(2, size=(24, 16), pixels=(720, 480), grid=(3, 2))
MOVED = WORLD.moved("s1", 14.5, 8)
SETUP = tomlkit.dumps(
    {
        "format": 1,
        "table": {"size": WORLD.roster.size},
        "anchors": [{"tag": each.tag, "size": each.size, "at": each.at} for each in WORLD.roster.anchors],
        "units": [
            {
                "id": f"unit-{mount.stand}",
                "side": "blue",
                "stands": [
                    {
                        "id": mount.stand,
                        "size": [1.5, 0.7],
                        "tags": [
                            {"id": mount.tag, "size": mount.size, "at": mount.at, "height": mount.height}
                        ],
                    }
                ],
            }
            for mount in WORLD.roster.mounts
        ],
    }
)


def jpeg_of(world, turned=False):
    picture = render(world.camera, world.cards())
    return cv2.imencode(".jpg", cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) if turned else picture)[
        1
    ].tobytes()


def is_at(view, world, stand):
    """Whether a game's view has a stand in sight where it truly is."""
    shown = next(each for each in view["stands"] if each["id"] == stand)
    x, y, _ = world.places[stand]
    return shown["state"] == "seen" and abs(complex(shown["place"]["x"] - x, shown["place"]["y"] - y)) < 0.15
