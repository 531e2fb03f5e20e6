import io
import struct
import zlib
from contextlib import suppress

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from calibration.errors import PictureError
from support.media import card, is_card
from vision.sources import limits, open_source, read_picture
from vision.sources.pictures import stripped_photo

pillow_heif.register_heif_opener()
TAG = ExifTags.Base
CARD = Image.fromarray(card()[..., ::-1])


def saved(image, form="JPEG", orientation=None, camera=None, **options):
    exif, file = Image.Exif(), io.BytesIO()
    if orientation:
        exif[TAG.Orientation] = orientation
    if camera:
        exif.get_ifd(ExifTags.IFD.Exif).update(camera)
    image.save(file, form, exif=exif.tobytes(), **options)
    return file.getvalue()


def clear_corner():
    pixels = np.array(CARD.convert("RGBA"))
    pixels[:32, :48] = 0
    return Image.fromarray(pixels)


@pytest.mark.parametrize(
    "data",
    [
        *(
            pytest.param(saved(CARD, form), id=form)
            for form in ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP")
        ),
        pytest.param(saved(CARD, progressive=True), id="progressive"),
        pytest.param(saved(CARD.convert("CMYK")), id="CMYK"),
        pytest.param(saved(CARD.quantize(), "PNG"), id="palette"),
        pytest.param(saved(clear_corner(), "PNG"), id="transparent"),
        pytest.param(saved(CARD, "MPO", save_all=True, append_images=[CARD.rotate(180)]), id="with gain map"),
    ],
)
def test_colour_pictures_read_alike_whatever_their_name(data, tmp_path):
    path = tmp_path / "Бородино été.mp4"
    path.write_bytes(data)
    (frame,) = open_source(path)
    assert is_card(frame)


@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257), np.uint16(16)])
def test_grey_pictures_of_any_depth(scale):
    assert is_card(
        read_picture(saved(Image.fromarray(np.asarray(CARD.convert("L")) * scale), "PNG")), red=False
    )


@pytest.mark.parametrize("form", ["JPEG", "HEIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied_once(form, orientation):
    undo = {6: 8, 8: 6}.get(orientation, orientation)
    stored = ImageOps.exif_transpose(Image.open(io.BytesIO(saved(CARD, "PNG", undo))))
    assert is_card(read_picture(saved(stored, form, orientation)))


def test_a_tiled_heic_is_read_whole(monkeypatch):
    monkeypatch.setattr(pillow_heif.options, "GRID_TILE_SIZE", 64)
    assert is_card(read_picture(saved(CARD, "HEIF")))


def test_48_megapixels():
    assert read_picture(saved(Image.new("L", (8064, 6048), 90))).grey.shape == (6048, 8064)


SENSOR = {TAG.FocalLength: 18.0, TAG.FocalPlaneXResolution: 2000.0, TAG.FocalPlaneResolutionUnit: 3}


@pytest.mark.parametrize(
    ("size", "camera", "focal"),
    [
        ((360, 240), {TAG.FocalLengthIn35mmFilm: 26}, 260),
        ((300, 400), {TAG.FocalLengthIn35mmFilm: 26}, 300.5),
        ((400, 225), {TAG.FocalLengthIn35mmFilm: 26}, 300.5),
        ((450, 300), SENSOR | {TAG.ExifImageWidth: 4500, TAG.ExifImageHeight: 3000}, 360),
        ((360, 240), {TAG.FocalLengthIn35mmFilm: 0, TAG.FocalLength: 4.2}, None),
        ((360, 240), {TAG.FocalLengthIn35mmFilm: 65535}, None),
    ],
)
def test_focal_length_in_pixels(size, camera, focal):
    assert read_picture(saved(CARD.resize(size), camera=camera)).focal == pytest.approx(focal, abs=0.1)


@pytest.mark.parametrize("form", ["JPEG", "HEIF", "PNG"])
def test_a_stripped_photo_reads_alike_and_says_nothing_of_where_it_was_taken(form):
    exif, file = Image.Exif(), io.BytesIO()
    exif[TAG.Orientation], exif[TAG.Artist] = 6, "Acacia Avenue"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 2.0)
    exif.get_ifd(ExifTags.IFD.Exif)[TAG.FocalLengthIn35mmFilm] = 26
    CARD.rotate(90, expand=True).save(file, form, exif=exif.tobytes(), xmp=b"Acacia Avenue")
    kept = stripped_photo(file.getvalue())
    assert is_card(read_picture(kept))
    assert read_picture(kept).focal == pytest.approx(read_picture(file.getvalue()).focal)
    assert list(Image.open(io.BytesIO(kept)).getexif()) == [ExifTags.IFD.Exif]
    assert b"Acacia" not in kept


def claiming(width, height):
    """A small PNG whose header claims another size."""
    data = saved(CARD, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "not a picture"),
        (saved(CARD, "PNG")[:200], "cut short"),
        (saved(CARD)[:-200], "cut short"),
        (claiming(12_000, 12_000), "120 megapixels"),
        (claiming(50_000, 50_000), "120 megapixels"),
        (saved(CARD.resize((640, 4))), "too small"),
    ],
    ids=range(6),
)
def test_bad_pictures_are_refused_by_name(data, said, tmp_path):
    (tmp_path / "table.jpg").write_bytes(data)
    with pytest.raises(PictureError, match=rf"table\.jpg.*{said}"):
        read_picture(tmp_path / "table.jpg")


def test_a_file_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PHOTO_BYTES", 100)
    with pytest.raises(PictureError, match="over the limit"):
        read_picture(saved(CARD))


SOUND = [saved(CARD, form, 6, SENSOR) for form in ("JPEG", "PNG", "HEIF")]


@settings(max_examples=150)
@given(st.sampled_from(SOUND), st.dictionaries(st.integers(0, 500), st.integers(0, 255), max_size=4))
def test_damage_gives_a_picture_or_a_clear_refusal(data, damage):
    spoilt = bytes(damage.get(place, byte) for place, byte in enumerate(data))
    with suppress(PictureError):
        frame = read_picture(spoilt)
        assert frame.colour().shape == (*frame.grey.shape, 3)
