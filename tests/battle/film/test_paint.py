import numpy as np
import pytest

from battle.film import panel
from battle.film.lettering import measure, plain, wrap, write
from battle.film.paint import paint
from battle.overlay.shapes import Circle, Label, Polygon, Polyline
from rules.story import Die, Line
from vision.overhead import Region

REGION = Region(0, 0, 20, 10)
WHITE = "#ffffffff"


def painted(*shapes):
    """The ink on a picture of 20 pixels to the inch, in square inches for each pixel."""
    pixels = plain(400, 200, (0, 0, 0))
    paint(pixels, REGION, shapes)
    return pixels[..., 0] / 255 / 400


def square(left, near, side):
    return [(left, near), (left + side, near), (left + side, near + side), (left, near + side)]


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (Polygon(rings=[square(2, 2, 6), square(4, 4, 2)], fill=WHITE), 32),
        (Polygon(rings=[square(2, 2, 6)], fill="#ffffff80"), 18),
        (Polygon(rings=[square(-1e9, -1e9, 2e9)], fill=WHITE), 200),
        (Polygon(rings=[square(30, 2, 6)], fill=WHITE), 0),
        (Polygon(rings=[], fill=WHITE, stroke=WHITE, width=1), 0),
        (Circle(centre=(0, 5), radius=4, fill=WHITE), 8 * np.pi),
        (Polyline(points=[(1, 5), (19, 5)], stroke=WHITE, width=0.25), 4.55),
        (Polyline(points=[(1, 5), (19, 5)], stroke=WHITE, width=0.25, dash=1), 2.25),
    ],
)
def test_a_shape_covers_its_own_area(shape, area):
    assert painted(shape).sum() == pytest.approx(area, rel=0.06)


def test_a_label_is_centred_on_its_place_with_the_far_edge_up():
    ink = painted(Label(text="HOH", centre=(5, 8), box=(4, 2), size=1, colour=WHITE))
    rows, columns = np.nonzero(ink)
    assert (columns.min() + columns.max()) / 2 == pytest.approx(99.5, abs=1.5)
    assert (rows.min() + rows.max()) / 2 == pytest.approx(39.5, abs=1.5)


def lettered(text):
    pixels = plain(80, 80, (0, 0, 0))
    write(pixels, text, (10, 40), 40, (255, 255, 255))
    return pixels.tobytes()


def test_accented_and_cyrillic_letters_each_have_their_own_glyph():
    letters = "?eéèäaŁLőЖЯйиёїß±"
    assert len({lettered(letter) for letter in letters}) == len(letters)
    assert lettered("e\u0301") == lettered("é")


def test_wrapped_text_keeps_to_its_width_and_lines():
    rows = wrap("Лейб-гвардии " * 30 + "W" * 500, 24, 300, most=4)
    assert len(rows) == 4
    assert rows[-1].endswith("…")
    assert all(measure(row, 24) <= 300 for row in rows)


def test_the_panel_keeps_a_long_story_off_its_margins():
    line = Line(text="word " * 300, dice=[Die(sides=6, score=6, hit=True)] * 200)
    pixels = panel.panel(panel.Caption("Title " * 40, "Turn 1", [line] * 9, []), (panel.WIDTH, 1080))
    assert np.ptp(pixels[panel.BOTTOM :, :, 0]) == np.ptp(pixels[:, 1 - panel.PAD :, 0]) == 0
    assert np.ptp(pixels[panel.TOP : panel.BOTTOM, :, 0]) > 100
