"""Photos as people save them: any common format, colour mode and EXIF rotation, whatever the file's name."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from calibration.errors import PictureError
from vision.frame import Frame, Pixels
from vision.sources import limits

if TYPE_CHECKING:
    from PIL import Image

_STARTS = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"BM")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1", b"avif")


def is_picture(head: bytes) -> bool:
    """Whether a file's first dozen bytes are a photo's."""
    return head.startswith(_STARTS) or head[8:12] == b"WEBP" or _is_heif(head)


def _is_heif(head: bytes) -> bool:
    return head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS


def read_start(path: Path, count: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(count)
    except OSError as problem:
        raise PictureError(f"{path} can't be read: {problem.strerror}. Check its name and folder.") from None


def read_picture(picture: str | Path | bytes) -> Frame:
    """A photo's file, or its bytes, as an upright frame."""
    if isinstance(picture, bytes):
        name, data = "The photo", picture
    else:
        name, data = str(picture), read_start(Path(picture), limits.PHOTO_BYTES + 1)
    if len(data) > limits.PHOTO_BYTES:
        raise PictureError(
            f"{name} is over the limit of {limits.PHOTO_BYTES // 10**6} MB. Save it as a JPEG."
        )
    with _opened(data, name) as image:
        focal = _focal(image)
        grey = _pixels(image, "L")

    def colour() -> Pixels:
        with _opened(data, name) as again:
            return np.asarray(cv2.cvtColor(_pixels(again, "RGB"), cv2.COLOR_RGB2BGR))

    return Frame(grey, colour, focal=focal)


def stripped_photo(photo: bytes) -> bytes:
    """A JPEG with nothing but the pixels and the focal length. A phone also notes where each photo was taken."""
    from PIL import ExifTags, Image

    with _opened(photo, "The photo") as image:
        focal = _focal(image)
        upright = Image.fromarray(_pixels(image, "RGB"))
    tag, exif, file = ExifTags.Base, Image.Exif(), io.BytesIO()
    if focal:  # as a lens of 1 mm, so that the pixels to the millimetre are the focal length
        exif.get_ifd(ExifTags.IFD.Exif).update(
            {
                tag.FocalLength: 1.0,
                tag.FocalPlaneXResolution: focal,
                tag.FocalPlaneResolutionUnit: 4,
                tag.ExifImageWidth: upright.width,
                tag.ExifImageHeight: upright.height,
            }
        )
    upright.save(file, "JPEG", quality=95, exif=exif)
    return file.getvalue()


@contextmanager
def _opened(data: bytes, name: str) -> Iterator["Image.Image"]:
    # Imported here so that tracking a video doesn't pay for them.
    from PIL import Image, UnidentifiedImageError

    formats = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "AVIF"]
    if _is_heif(data):
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats.append("HEIF")
    warnings.filterwarnings("ignore", module="PIL")  # of odd EXIF, and of sizes that our own limit allows
    try:
        with Image.open(io.BytesIO(data), formats=formats) as image:
            limits.check_size(name, *image.size, limits.PHOTO_PIXELS)
            yield image
    except UnidentifiedImageError:
        raise PictureError(f"{name} is not a picture that Vedette reads. Use a JPEG, PNG or HEIC.") from None
    except Image.DecompressionBombError:
        raise PictureError(
            f"{name} is over the limit of {limits.PHOTO_PIXELS // 10**6} megapixels: "
            "choose a lower resolution on the camera."
        ) from None
    except PictureError:
        raise
    except Exception:  # the decoders report damage with errors of many kinds
        raise PictureError(f"{name} is damaged or cut short. Copy it from the camera again.") from None


def _pixels(image: "Image.Image", mode: str) -> Pixels:
    from PIL import ExifTags, Image

    image.draft(mode, None)  # a JPEG then skips the planes that aren't wanted
    image.load()
    orientation = image.getexif().get(ExifTags.Base.Orientation)
    if image.mode.startswith(("I", "F")):
        deep = np.nan_to_num(np.asarray(image))
        # Cameras store 10 or 12 bits in 16, so the range in use is what counts.
        top = 2 ** math.ceil(math.log2(max(float(deep.max()), 1)))
        image = Image.fromarray(cv2.convertScaleAbs(deep.astype(np.float32), alpha=255 / top))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    pixels = np.asarray(image if image.mode == mode else image.convert(mode))
    # ImageOps.exif_transpose also rewrites the EXIF, which fails on the odd tags that some cameras write.
    if orientation in (5, 6, 7, 8):
        pixels = cv2.transpose(pixels)
    for flip, orientations in ((1, (2, 6)), (-1, (3, 7)), (0, (4, 8))):
        if orientation in orientations:
            pixels = cv2.flip(pixels, flip)
    return pixels


def _focal(image: "Image.Image") -> float | None:
    """The focal length in pixels. It is only a prior, so nonsense in the EXIF means none."""
    from PIL import ExifTags

    tag, long_side = ExifTags.Base, max(image.size)
    exif = image.getexif()
    said = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    try:
        if said.get(tag.FocalLengthIn35mmFilm):
            # The equivalence goes by the diagonal. A picture wider than 3:2 is cut from a 4:3 sensor.
            shape = min(image.size) / long_side
            diagonal = long_side * math.hypot(1, shape if shape > 0.65 else 0.75)
            focal = float(said[tag.FocalLengthIn35mmFilm]) * diagonal / math.hypot(36, 24)
        else:
            millimetres = {2: 25.4, 3: 10.0, 4: 1.0}[said.get(tag.FocalPlaneResolutionUnit, 2)]
            taken = max(said[tag.ExifImageWidth], said[tag.ExifImageHeight])
            focal = float(said[tag.FocalLength]) * float(said[tag.FocalPlaneXResolution]) / millimetres
            focal *= long_side / taken
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    return focal if 0.2 < focal / long_side < 20 else None
