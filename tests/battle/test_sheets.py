"""The PDF is rasterised, cut out, folded and laid on a table under a camera."""

from typing import get_args

import cv2
import numpy as np
import pypdfium2
import pytest
import shapely
from hypothesis import example, given
from hypothesis import strategies as st

from battle.setup import check_setup
from battle.sheets import cut_outs, save_sheets, sheets
from calibration.camera import Prior
from calibration.errors import PictureError
from calibration.mounts import FLAGS, Style, standard_mounting
from calibration.planner import standard_anchors
from calibration.sheets.pages import lay_out
from rules.errors import Refused
from support.aiming import looking_at
from vision.frame import Frame
from vision.locate import locate
from vision.tags.reading import read_tags

DPI = 150
TABLE = (36, 24)
CAMERA = looking_at((18, 12), (17, 8, 36), (1920, 1280), 1600, (-0.05, 0, 0))
STANDS = {  # style, shape, turn of the tag, and where the stand is put
    "tab": ("tab", {"size": [2.25, 0.75]}, 0, (8, 8, 0)),
    "turned": ("tab", {"diameter": 1.0}, 90, (14, 16, 200)),
    "sabot": ("sabot", {"size": [1.0, 2.0]}, 0, (20, 9, 75)),
    "flag": ("flag", {"size": [2.25, 0.75]}, 0, (30, 17, 310)),
    "deep": ("flag", {"size": [2.0, 2.0]}, 0, (7, 16, 130)),
}


def set_up(family="tag36h11", name="1er Léger", anchor_size=2.0):
    stands = []
    for tag, (stand, (style, shape, turn, _)) in enumerate(STANDS.items(), 40):
        held = standard_mounting(style, shape.get("diameter") or shape["size"][1], 0.7, family)
        entry = {"id": tag, "size": 0.7, "at": held.at, "height": held.height, "turn": turn, "mount": style}
        stands.append({"id": stand, **shape, "tags": [entry]})
    return check_setup(
        {
            "format": 1,
            "table": {"size": TABLE, "tag_family": family},
            "anchors": [
                vars(anchor) | {"size": anchor_size} for anchor in standard_anchors(TABLE, 1, family)
            ],
            "units": [{"id": "line-1", "side": "red", "name": name, "stands": stands}],
        }
    )


def rasterised(content):
    return [
        page.render(DPI / 72, grayscale=True).to_numpy().squeeze() for page in pypdfium2.PdfDocument(content)
    ]


def words_in(content):
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))


def tags_on(page, family):
    return read_tags(Frame(page, lambda: np.dstack([page] * 3)), family)


def as_laid(piece, anchors):
    """What faces up, the point of it that goes at `place`, and its height: from the cut and fold lines alone."""
    left, bottom, right, top = piece.outline.bounds
    if piece.kind == "anchor":
        anchor = anchors[piece.tags[0].id]
        on_right, on_far = anchor.at[0] > TABLE[0] / 2, anchor.at[1] > TABLE[1] / 2
        x = anchor.at[0] - 1 if anchor.slides else TABLE[0] * on_right  # an edge card is laid by eye
        return (
            piece.outline,
            (right if on_right else left, top if on_far else bottom),
            (x, TABLE[1] * on_far, 0),
            0,
        )
    place = STANDS[piece.name][3]
    lines = {kind: [line.points for line in piece.lines if line.kind == kind] for kind in ("fold", "guide")}
    if piece.kind != "flag":
        footprint = shapely.MultiLineString(lines["guide"] + lines["fold"]).envelope
        return piece.outline, footprint.centroid.coords[0], place, 0
    ground, roof = sorted(start[1] for start, end in lines["fold"] if start[1] == end[1])
    x, y = shapely.Polygon(lines["guide"][0]).centroid.coords[0]
    return (
        piece.outline & shapely.box(left, roof + 1e-3, right, top),
        (x, roof + ground - y),
        place,
        roof - ground,
    )


def photograph(setup, paper):
    picture = np.full(CAMERA.size[::-1], 110, np.uint8)
    layout = lay_out(cut_outs(setup, paper), paper)
    for page, pieces in zip(rasterised(sheets(setup, paper)), layout, strict=True):
        page = cv2.GaussianBlur(page, (0, 0), 1.5)
        for placed in pieces:
            face, origin, (*at, facing), height = as_laid(placed.piece, setup.anchors)
            x, y = np.clip(
                CAMERA.image_from_table(at, height).astype(int), 260, np.subtract(CAMERA.size, 260)
            )
            pixels = np.stack(np.meshgrid(range(x - 260, x + 260), range(y - 260, y + 260)), axis=-1)
            sin, cos = np.sin(np.radians(facing)), np.cos(np.radians(facing))
            points = (CAMERA.table_from_image(pixels, height) - at) @ [[cos, sin], [-sin, cos]] + origin
            on_page = (points - placed.piece.outline.bounds[:2] + placed.corner) * (DPI, -DPI) + (
                0,
                len(page),
            )
            seen = cv2.remap(page, on_page.astype(np.float32) - 0.5, None, cv2.INTER_LINEAR)
            inside = shapely.contains_xy(face, points[..., 0], points[..., 1])
            picture[y - 260 : y + 260, x - 260 : x + 260][inside] = seen[inside]
    return Frame(picture, lambda: np.dstack([picture] * 3))


@pytest.mark.parametrize(("family", "paper"), [("tag36h11", "a4"), ("tagStandard41h12", "letter")])
def test_cut_outs_on_a_table_give_back_their_places(family, paper):
    setup = set_up(family)
    survey = locate(setup.roster(), [photograph(setup, paper)], [Prior(height=36)])
    assert (survey.anchors_seen, survey.missing, survey.warnings) == (tuple(range(6)), (), ())
    for stand, (*_, (x, y, facing)) in STANDS.items():
        fix = survey.fixes[stand]
        assert np.hypot(fix.x - x, fix.y - y) < 0.04
        assert abs((fix.facing - facing + 180) % 360 - 180) < 1


@pytest.mark.parametrize(("paper", "points"), [("a4", (595.3, 841.9)), ("Letter", (612, 792))])
def test_every_tag_is_printed_once_at_true_size_in_vectors(paper, points):
    content = sheets(set_up(), paper, spares=2)
    for page in pypdfium2.PdfDocument(content):
        assert page.get_size() == pytest.approx(points, abs=0.1)
        assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    read = [reading for page in rasterised(content) for reading in tags_on(page, "tag36h11")]
    assert sorted(reading.tag for reading in read) == [*range(6), *range(40, 45), 585, 586]
    for reading in read:
        sides = np.linalg.norm(reading.corners - np.roll(reading.corners, 1, axis=0), axis=1) / DPI
        assert sides == pytest.approx(2.0 if reading.tag < 6 else 0.7, abs=0.008)


def test_the_ruler_is_six_inches_long():
    foot = rasterised(sheets(None, board=True))[0][-DPI:] < 200
    assert foot.sum(axis=1).max() / DPI == pytest.approx(6, abs=0.02)


@pytest.mark.parametrize("name", ["Łódź Chasseurs à pied", "Лейб-гвардия", "<b>(1st) \\ Line"])
def test_names_are_printed_as_typed(name):
    assert name in words_in(sheets(set_up(name=name)))


@pytest.mark.parametrize("name", ["义和团", "גדוד ראשון", "الفوج الأول", "\u202eLine"])
def test_a_name_that_the_font_lacks_or_that_runs_from_the_right_gives_way_to_the_id(name):
    assert "line-1" in words_in(sheets(set_up(name=name)))


def test_pieces_stay_apart_and_on_the_page():
    for page in lay_out(cut_outs(set_up(), "letter", spares=40), "letter"):
        boxes = [shapely.box(*each.corner, *np.add(each.corner, each.piece.size)) for each in page]
        assert shapely.union_all(boxes).area == pytest.approx(sum(box.area for box in boxes))
        assert shapely.box(0.4, 1.1, 8.1, 9.8).contains(shapely.union_all(boxes))


def test_a_stand_longer_than_the_page_gets_a_label():
    train = {"id": "train", "size": [2, 14], "tags": [{"id": 9, "size": 1, "at": [0, -3], "height": 2.5}]}
    setup = check_setup(
        {"format": 1, "table": {"size": TABLE}, "units": [{"id": "t", "side": "red", "stands": [train]}]}
    )
    assert "3 back, 2.5 up" in words_in(sheets(setup))


def test_refusals(tmp_path):
    with pytest.raises(PictureError, match=r"Anchor 0 needs.*smaller tag"):
        sheets(set_up(anchor_size=8.0))
    with pytest.raises(PictureError, match="a4 or letter"):
        sheets(set_up(), "a3")
    for spares in (-1, 201):
        with pytest.raises(Refused, match="0 to 200"):
            sheets(set_up(), spares=spares)
    with pytest.raises(Refused, match="nothing to print"):
        sheets(None)
    with pytest.raises(Refused, match="left alone"):
        save_sheets(b"", tmp_path / "setup.toml")
    with pytest.raises(Refused, match="can't be written"):
        save_sheets(b"", tmp_path / "nowhere" / "tags.pdf")


HUNDREDTHS = st.integers(1, 400).map(lambda hundredths: hundredths / 100)
OFFSETS = st.integers(-400, 400).map(lambda hundredths: hundredths / 100)


@given(st.sampled_from(get_args(Style)), st.tuples(HUNDREDTHS, HUNDREDTHS), st.tuples(OFFSETS, OFFSETS))
@example("sabot", (1.0, 1.4), (-4.0, -1.3))
@example("sabot", (4.0, 0.01), (0.0, 0.1))
@example("label", (0.01, 0.01), (0.0, -0.32))
@example("slim-flag", (0.01, 0.01), (0.3, -4.0))
def test_any_holder_is_one_piece_of_card_with_its_tag_on_it(mount, size, at):
    tag = {"id": 1, "size": 0.5, "at": at, "mount": mount, "height": 1.6 * (mount in FLAGS)}
    unit = {"id": "line", "side": "red", "stands": [{"id": "a", "size": size, "tags": [tag]}]}
    (piece,) = cut_outs(check_setup({"format": 1, "table": {"size": TABLE}, "units": [unit]}), "a4")
    assert piece.outline.buffer(0.001).contains(piece.tags[0].square("tag36h11"))
