"""Still pictures of a scene, for verdict cards and the report."""

import cv2
import numpy as np

from battle.film.lettering import bgr
from battle.film.paint import paint
from battle.overlay.drawing import draw
from battle.overlay.palette import PAPER
from battle.overlay.scene import Scene
from rules.errors import Refused
from vision.frame import Pixels
from vision.overhead import Region


def blank(region: Region, width: int, colour: str = PAPER) -> Pixels:
    return np.full((round(width * region.depth / region.width), width, 3), bgr(colour), np.uint8)


def illustrated(pixels: Pixels, region: Region, scene: Scene, shown_width: int) -> Pixels:
    """A picture of a region with the scene on it, lettered for being seen `shown_width` pixels wide."""
    pixels = pixels.copy()
    paint(
        pixels,
        region,
        draw(scene, shown_width / region.width, (region.left, region.near, region.right, region.far)),
    )
    return pixels


def encoded(pixels: Pixels, suffix: str = ".jpg") -> bytes:
    options = (cv2.IMWRITE_JPEG_QUALITY, 86) if suffix == ".jpg" else ()
    return cv2.imencode(suffix, pixels, options)[1].tobytes()


def decoded(picture: bytes) -> Pixels:
    pixels = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise Refused("A picture in the saved game is damaged. Open a copy of the game, if you have one.")
    return np.asarray(pixels, np.uint8)


def preview(pixels: Pixels, longest: int) -> bytes:
    """A JPEG that is no longer than this along either side."""
    scale = min(1.0, longest / max(pixels.shape[:2]))
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    return encoded(np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8))
