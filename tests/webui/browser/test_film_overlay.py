"""The page and the film paint one display list alike."""

import json

import cv2
import numpy as np
from playwright.sync_api import expect
from pydantic import TypeAdapter

from battle.film.lettering import plain
from battle.film.paint import paint
from battle.overlay.shapes import Circle, Label, Polygon, Polyline, Shape
from battle.setup import check_setup
from vision.overhead import Region

BLUE, ORANGE, INK = "#0072b2ff", "#e69f00ff", "#14181dff"
SHAPES = [
    Polygon(rings=[[(2, 2), (70, 2), (70, 46), (2, 46)]], fill="#ffffffff"),
    Polygon(
        rings=[[(6, 6), (30, 8), (18, 16), (26, 28), (5, 24)], [(8, 10), (14, 11), (10, 20)]],
        fill="#0072b266",
        stroke=BLUE,
        width=0.3,
    ),
    Polygon(
        rings=[[(20, 4), (40, 4), (40, 12), (20, 12)]], fill="#e69f0080", stroke=INK, width=0.15, dash=1.5
    ),
    Polyline(points=[(34, 20), (50, 30), (52, 8), (66, 14)], stroke=ORANGE, width=0.6),
    Circle(centre=(58, 36), radius=5, fill="#009e7340", stroke=INK, width=0.2),
    Label(text="Jägers · Казаки", centre=(22, 38), box=(22, 3.6), size=2.4, fill=BLUE, colour="#ffffffff"),
]


def test_the_browser_and_the_film_draw_the_same_overlay(open_games, open_page):
    served = open_games.create(check_setup({"format": 1, "table": {"size": [72, 48]}}))
    shapes = TypeAdapter(list[Shape]).dump_python(SHAPES, mode="json")

    def with_our_shapes(page_end):
        def relay(message):
            if isinstance(message, str) and (update := json.loads(message)).get("view"):
                update["view"]["overlay"] = shapes
                message = json.dumps(update)
            page_end.send(message)

        page_end.connect_to_server().on_message(relay)

    page = open_page("/")
    page.route_web_socket("**/api/**", with_our_shapes)
    page.goto(f"/game/{served.id}")
    expect(page.locator(".overlay text")).to_have_text("Jägers · Казаки")
    scale, x, y = page.locator(".overlay").evaluate(
        "g => { const m = g.getScreenCTM(); return [m.a, m.e, m.f] }"
    )
    left, top, right, bottom = (
        round(x + 3 * scale),
        round(y - 43 * scale),
        round(x + 69 * scale),
        round(y - 3 * scale),
    )
    browser = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)[
        top:bottom, left:right
    ]
    film = plain(right - left, bottom - top, (0, 0, 0))
    paint(
        film, Region((left - x) / scale, (y - bottom) / scale, (right - x) / scale, (y - top) / scale), SHAPES
    )

    words = np.s_[
        round(y - 39.6 * scale) - top : round(y - 36.4 * scale) - top,
        round(8.6 * scale) : round(29.4 * scale),
    ]
    # The fonts differ, so words are compared by where they lie.
    lettered = [np.argwhere(picture[words][..., 2] > 128) for picture in (browser, film)]
    assert np.abs(lettered[0].mean(axis=0) - lettered[1].mean(axis=0)).max() < 0.4 * scale
    assert 0.8 < np.ptp(lettered[0][:, 1]) / np.ptp(lettered[1][:, 1]) < 1.25
    film[words] = browser[words]
    assert alike(browser, film)
    assert not alike(browser[:, 2:], film[:, :-2])


def alike(a, b):
    """To within the part of a pixel by which the browser snaps its drawing."""
    difference = cv2.absdiff(cv2.blur(a, (3, 3)), cv2.blur(b, (3, 3))).max(axis=2)
    return difference.mean() < 2 and difference.max() < 128
