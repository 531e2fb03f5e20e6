"""A small Retreat table, rendered. The base of the Jägers is longer in front than its set-up says."""

from functools import cache

import cv2

from battle.setup import check_setup
from support.aiming import looking_at
from support.pictures import WOOD, Card, render, tag_card

OVERHANG = 0.12
ANCHORS = [(x, y) for y in (2, 22) for x in (2, 16, 30)]
# Line and Jägers are 11.98 in apart by their tags. The corner of the house just hides Cossacks from the gun.
PLACES = {"line": (8, 5.5, 0), "jaegers": (8, 18.48, 180), "gun": (19, 6, 0), "cossacks": (25, 17, 180)}
NAMES = {"line": "18th Line", "jaegers": "Jägers", "gun": "Gun", "cossacks": "Cossacks"}
HOUSE = [[20.95, 11], [26, 11], [26, 13], [20.95, 13]]
SIZE, TAB = (2, 1), -1.1


def setup():
    units = [
        {
            "id": key,
            "name": NAMES[key],
            "side": "french" if key in ("line", "gun") else "russian",
            "type": "light-gun" if key == "gun" else "infantry",
            "stands": [
                {
                    "id": f"{key}-a",
                    "size": SIZE,
                    "figures": 4,
                    "tags": [{"id": tag, "size": 0.8, "at": [0, TAB]}],
                }
            ],
        }
        for tag, key in enumerate(PLACES, 20)
    ]
    ney = {
        "id": "ney",
        "side": "french",
        "type": "officer",
        "stands": [{"id": "ney-a", "diameter": 1, "at": [4, 5]}],
    }
    return check_setup(
        {
            "format": 1,
            "rules": "retreat",
            "table": {"size": [32, 24]},
            "anchors": [{"tag": tag, "size": 1.5, "at": at} for tag, at in enumerate(ANCHORS)],
            "terrain": [{"kind": "building", "outline": HOUSE}],
            "units": [*units, ney],
        }
    )


def _photo(camera, places):
    cards = [tag_card("tag36h11", tag, 1.5, at) for tag, at in enumerate(ANCHORS)]
    cards.append(Card((90, 90, 150), (23.475, 12), (5.05, 2)))
    for tag, (key, (x, y, facing)) in enumerate(places.items(), 20):
        way, extra = 1 if facing == 0 else -1, OVERHANG if key == "jaegers" else 0
        cards.append(Card(WOOD, (x, y + way * extra / 2), (SIZE[0], SIZE[1] + extra), facing))
        cards.append(tag_card("tag36h11", tag, 0.8, (x, y + way * TAB), facing))
    return cv2.imencode(".jpg", render(camera, cards), [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


@cache
def photo(**moved):
    return _photo(looking_at((16, 12), (16.5, 10, 36), (1600, 1200), 1650), PLACES | moved)


def close_up(at, **moved):
    """It shows about 6 in, and no anchor."""
    return _photo(looking_at(at, (at[0] + 1, at[1] - 2, 7), (1000, 750), 1100, roll=25), PLACES | moved)
