"""Labels and slim flags, from the PDF's own pixels to places on a rendered table."""

import numpy as np
import pypdfium2
import pytest
import shapely
from typer.testing import CliRunner

from battle.setup import check_setup, dump_setup
from battle.sheets import Choice, cut_outs, sheets, tagged_stands
from calibration.camera import Prior
from calibration.errors import PictureError
from calibration.mounts import standard_mounting
from calibration.planner import standard_anchors
from calibration.sheets.pages import lay_out
from calibration.sheets.preview import preview
from calibration.sheets.tints import TINTS
from rules.errors import Refused
from rules.table.pieces import Place
from support.aiming import looking_at
from support.pictures import COAT, WOOD, Card, photograph, tag_card
from tests.battle.test_sheets import rasterised, tags_on, words_in
from vedette.main import app
from vision.locate import locate

DPI, MM = 200, 1 / 25.4
TABLE = (28, 18)
# As fine as a 4K camera over a 6 by 4 ft table, and as slanting as it is towards the ends.
CAMERA = looking_at((14, 9), (13, 7, 30), (1400, 940), 1290, (-0.05, 0, 0))
UNITS = {  # the base, the height of its figures, the holder, and where the stand is put
    "28 mm foot": ({"size": [40 * MM, 40 * MM]}, 1.25, "label", (7, 6, 70)),
    "28 mm single": ({"diameter": 25 * MM}, 1.25, "label", (12, 12, 160)),
    "28 mm rider": ({"size": [35 * MM, 60 * MM], "oval": True}, 1.8, "label", (21, 12, 250)),
    "28 mm flagged": ({"size": [40 * MM, 40 * MM]}, 1.25, "slim-flag", (22, 6, 300)),
    "15 mm foot": ({"size": [40 * MM, 15 * MM]}, 0.75, "label", (6, 12, 115)),
    "15 mm horse": ({"size": [40 * MM, 30 * MM]}, 1.0, "label", (16, 6, 10)),
    "15 mm flagged": ({"size": [40 * MM, 15 * MM]}, 0.75, "slim-flag", (16.5, 12, 200)),
}


def set_up(units, size=0.6, table=TABLE, **more):
    entries = []
    for tag, (name, (base, _, style, _)) in enumerate(units.items(), 40):
        held = standard_mounting(style, base.get("diameter") or base["size"][1], size)
        tags = [{"id": tag, "size": size, "at": held.at, "height": held.height, "mount": style}]
        entries.append(
            {"id": f"u{tag}", "name": name, "side": "red", "stands": [{"id": name, **base, "tags": tags}]}
        )
    anchors = [vars(anchor) for anchor in standard_anchors(table)]
    return check_setup({"format": 2, "table": {"size": table}, "anchors": anchors, "units": entries, **more})


def battalions(count, size=0.6, **more):
    return set_up({f"Battalion {n + 1}": UNITS["28 mm foot"] for n in range(count)}, size, (72, 48), **more)


def last_page(setup, tint):
    *_, page = pypdfium2.PdfDocument(sheets(setup, tint=tint))
    return page.render(DPI / 72).to_numpy()[..., :3]


def laid_behind(placed, page, stand, place):
    """The card that shows, pushed up to its stand until its stops or its mast touch. The tag's `at` is not used."""
    left, bottom, right, top = placed.piece.outline.bounds
    snips = [line.points for line in placed.piece.lines if line.kind == "snip"]
    across, deep = np.divide(stand.size, 2)
    if placed.piece.kind == "label":
        (x, stop), height = snips[-1][1], 0.0
        touch = -deep * np.sqrt(1 - (x / across) ** 2) if stand.round or stand.oval else -deep
    else:
        stop, foot = sorted({start[1] for start, _ in snips})
        top, touch, height = stop, -deep, foot - stop
    x, y = placed.corner
    columns = np.round(np.array([x, x + right - left]) * DPI).astype(int)
    rows = np.round(len(page) - np.array([y + top - bottom, y]) * DPI).astype(int)
    ink = 35 + page[slice(*rows), slice(*columns)] * 0.76  # no ink is black, and no card is white
    centre = place.offset(0, touch - stop + (top + bottom) / 2)
    return Card(ink, centre, (right - left, top - bottom), place.facing, height)


def table_with(setup, tint):
    page = last_page(setup, tint)
    cards = [tag_card("tag36h11", anchor.tag, anchor.size, anchor.at) for anchor in setup.anchors]
    for placed in lay_out(cut_outs(setup, "a4"), "a4")[-1]:
        stand = setup.laid_out().stands[placed.piece.name]
        _, tall, _, where = UNITS[stand.id]
        place, man = Place(*where), (tall / 3,) * 2
        cards.append(laid_behind(placed, page, stand, place))
        cards.append(Card(WOOD, place.point, stand.size, place.facing, 0.1, stand.round or stand.oval))
        for height in np.linspace(0.2, tall, 5):
            cards.append(Card(COAT, place.offset(0, man[0] - stand.size[1] / 2), man, 0, height, round=True))
    return cards


@pytest.mark.parametrize("tint", TINTS)
def test_printed_labels_give_their_stands_places_in_every_tint_in_dim_light(tint):
    setup = set_up(UNITS)
    frame = photograph(CAMERA, table_with(setup, tint), light=0.6, noise=3, quality=80)
    survey = locate(setup.roster(), [frame], [Prior(height=30)])
    assert survey.missing == ()
    for stand, (*_, (x, y, facing)) in UNITS.items():
        fix = survey.fixes[stand]
        assert np.hypot(fix.x - x, fix.y - y) < min(fix.error, 0.04), stand
        assert abs((fix.facing - facing + 180) % 360 - 180) < 1, stand


@pytest.mark.parametrize("tint", TINTS)
def test_the_preview_is_what_is_printed(tint):
    setup = battalions(1)
    shown = preview(tagged_stands(setup)[0], "tag36h11", tint)
    (placed,) = lay_out(cut_outs(setup, "a4"), "a4")[-1]
    page = last_page(setup, tint)

    def printed_at(point):
        x, y = (np.add(placed.corner, point) - np.min(shown.card, axis=0)) * DPI
        return "#" + bytes(page[round(len(page) - y), round(x), ::-1]).hex()

    assert {printed_at(np.mean(cell, axis=0)) for cell in shown.black} == {"#000000"}
    assert printed_at(np.min(shown.card, axis=0) + 0.1) == shown.colour == TINTS[tint]
    assert np.ptp(shown.base, axis=0) == pytest.approx(40 * MM, abs=0.002)


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("size", [0.6, 1.0])
def test_labels_are_packed_with_straight_shared_cuts(paper, size):
    assert len(pypdfium2.PdfDocument(sheets(battalions(30, size), paper))) <= 4
    (page,) = lay_out(cut_outs(battalions(12, size), paper, choice=Choice(anchors=False)), paper)
    boxes = [shapely.box(*each.corner, *np.add(each.corner, each.piece.size)) for each in page]
    block = shapely.union_all(boxes, grid_size=1e-6)
    assert block.area == pytest.approx(block.envelope.area) == pytest.approx(sum(box.area for box in boxes))


def test_a_slim_flag_covers_none_of_its_base():
    for stand in tagged_stands(set_up({name: unit for name, unit in UNITS.items() if "flagged" in name})):
        shown = preview(stand, "tag36h11", "khaki")
        assert (shapely.Polygon(shown.card) & shapely.Polygon(shown.base)).area < 0.001


def printed(tmp_path, setup, *flags):
    (path := tmp_path / "game.toml").write_text(dump_setup(setup), encoding="utf-8")
    result = CliRunner().invoke(app, ["print", str(path), "-o", str(tmp_path / "out.pdf"), *flags])
    assert result.exit_code == 0, result.output
    pages = rasterised((tmp_path / "out.pdf").read_bytes())
    return [sorted(reading.tag for reading in tags_on(page, "tag36h11")) for page in pages]


@pytest.mark.parametrize("name", ["Battalion 2", "u41", "41"])
def test_one_lost_label_is_printed_alone(tmp_path, name):
    assert printed(tmp_path, battalions(3), "--only", name, "--tint", "Green") == [[41]]


def test_spare_stands_may_be_left_out_and_extra_tags_never_take_their_ids(tmp_path):
    setup = battalions(1, spares=[{"id": "spare", "diameter": 1, "tags": [{"id": 586, "size": 0.6}]}])
    assert printed(tmp_path, setup, "--no-spare-stands", "--spares", "1")[2:] == [[40, 585]]
    assert "Spare" in words_in(sheets(setup))


def test_refusals():
    with pytest.raises(Refused, match='Did you mean "Battalion 1"'):
        sheets(battalions(1), choice=Choice(["Batalion 1"]))
    with pytest.raises(PictureError, match="khaki, green"):
        sheets(battalions(1), tint="mud")
