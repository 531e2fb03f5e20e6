import numpy as np
import pytest

from battle.film import panel
from battle.film.lettering import measure, plain, wrap, write
from battle.film.paint import paint
from battle.overlay.shapes import Circle, Label, Polygon, Polyline
from battle.story.scoreboard import SideScore
from calibration.sheets.pen import printable
from rules.story import Die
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
    letters = "?eéèäaŁLőЖЯйиёїß±ΩλΘҐґԱბơạ♠→"
    assert printable(letters)
    assert len({lettered(letter) for letter in letters}) == len(letters)
    assert lettered("e\u0301") == lettered("é")


def test_wrapped_text_keeps_to_its_width_and_lines():
    rows = wrap("Лейб-гвардии " * 30 + "W" * 500, 24, 300, most=4)
    assert len(rows) == 4
    assert rows[-1].endswith("…")
    assert all(measure(row, 24) <= 300 for row in rows)


@pytest.mark.parametrize("sides", [2, 6])
def test_the_panel_shrinks_a_long_caption_to_show_its_end_inside_the_margins(sides):
    side = SideScore(
        side="a", name="N" * 80, colour="#0072b2", players="P" * 60, strength=999, lost=5, points=None
    )
    drawn = []
    for outcome in ("won", "lost"):
        dice, pixels = [Die(sides=6, score=6, hit=True)] * 200, plain(panel.WIDTH, 1080, (0, 0, 0))
        text = f"{'word ' * 120}{outcome}"
        panel.draw_beside(pixels, panel.Caption("Title " * 40, "Turn 1", [side] * sides, text, dice=dice))
        assert np.ptp(pixels[1 - panel.PAD :, :, 0]) == np.ptp(pixels[:, 3 - panel.PAD :, 0]) == 0
        drawn.append(pixels)
    assert not np.array_equal(*drawn)


def test_a_phones_emoji_are_left_out_and_not_drawn_as_question_marks():
    assert measure("Charge!\U0001f3b2\u2694\ufe0f", 30) == measure("Charge!", 30)
