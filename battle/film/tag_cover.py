"""Paints tags out of pictures of the table, for films and reports that are to be published."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from shapely import Polygon

from calibration.camera import Camera, Floats
from rules.table.pieces import Place, Stand
from rules.table.table import Table
from vision.frame import Pixels
from vision.overhead import Overhead
from vision.roster import TagRoster

PAPER_AROUND = 0.25  # of a tag's side, on each side of it
ANCHOR_CARD = 2.9  # the circle that holds it, turned any way, in its tag's sides
USUAL_HEIGHT = 60.0  # inches, of a camera that no note tells of
LIKE_GROUND = 28  # levels of each colour
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_RING = np.stack([np.cos(turns := np.linspace(0, 2 * np.pi, 12, endpoint=False)), np.sin(turns)], axis=1) / 2


@dataclass(frozen=True)
class Outline:
    points: Floats
    troops: Sequence[Stand] = ()  # that stand on it, and are left as they are


def tag_outlines(
    roster: TagRoster, table: Table, sighted: Mapping[str, Place] = {}, cameras: Sequence[Camera] = ()
) -> list[Outline]:
    """Where each tag and its paper lie in the view from above. A raised one is seen further from the camera."""
    table = table.following(sighted)
    places = {stand.id: stand.at for stand in table.placed} | dict(sighted)
    overhead = roster.size[0] / 2, roster.size[1] / 2, USUAL_HEIGHT
    lenses = np.array([camera.position for camera in cameras] or [overhead])
    cards = [np.array(anchor.at) + _RING * anchor.size * ANCHOR_CARD for anchor in roster.anchors]
    outlines = [Outline(np.clip(card, 0, roster.size), table.near(Polygon(card))) for card in cards]
    for mount in roster.mounts:
        if place := places.get(mount.stand):
            side = mount.size * (1 + 2 * PAPER_AROUND)
            flat = np.array([place.offset(*corner) for corner in np.add(mount.at, _CORNERS * side)])
            lens = lenses[np.argmin(np.linalg.norm(lenses[:, :2] - place.point, axis=1) / lenses[:, 2])]
            seen = lens[:2] + (flat - lens[:2]) * lens[2] / max(lens[2] - mount.height, 1)
            outlines.append(Outline(np.vstack([flat, seen])))  # a flag's white side shows between the two
    return outlines


class TagCover:
    """Fills each outline from the ground around it. A fill is kept for as long as that ground looks the same."""

    def __init__(self) -> None:
        self._fills: dict[bytes, tuple[Pixels, Pixels]] = {}

    def covered(self, picture: Overhead, outlines: Sequence[Outline]) -> Pixels:
        pixels, fills = picture.pixels.copy(), {}
        for outline in outlines:
            hull = cv2.convexHull(_pixels_at(picture, outline.points))
            x, y, width, height = cv2.boundingRect(hull)
            left, top = max(0, x - 4), max(0, y - 4)
            patch = pixels[top : max(0, y + height + 4), left : max(0, x + width + 4)]
            if min(patch.shape[:2]) < 3:
                continue
            known = self._fills.get(key := hull.tobytes())
            if known is None or not np.array_equal(known[0], patch):
                mask = np.zeros(patch.shape[:2], np.uint8)
                cv2.fillConvexPoly(mask, np.subtract(hull, (left, top), dtype=np.int32), (1,))
                known = patch.copy(), _filled(patch, mask)
            fills[key], patch[:] = known, known[1]
            for stand in outline.troops:
                base, mask = np.array(stand.footprint.exterior.coords), np.zeros(patch.shape[:2], np.uint8)
                cv2.fillPoly(mask, [_pixels_at(picture, base)], (1,), offset=(-left, -top))
                np.copyto(patch, known[0], where=mask[..., None] > 0)
        self._fills = fills
        return pixels


def _pixels_at(picture: Overhead, points: Floats) -> NDArray[np.int32]:
    return picture.pixel_from_table(points).round().clip(-1e6, 1e6).astype(np.int32)


def _filled(patch: Pixels, mask: Pixels) -> Pixels:
    """From the commonest colours around, since a base or the table's edge lies beside most tags and would smear."""
    outside = mask == 0
    if not outside.any():
        return patch.copy()
    ground = np.median(patch[outside], axis=0).astype(np.float32)
    like = (outside & (np.abs(patch - ground).max(axis=2) < LIKE_GROUND)).astype(np.float32)
    reach = max(mask.shape) / 5
    weights = cv2.GaussianBlur(like, (0, 0), reach)[..., None] + 1e-3
    fill = (cv2.GaussianBlur(patch * like[..., None], (0, 0), reach) + 1e-3 * ground) / weights
    share = np.maximum(mask, cv2.blur(mask.astype(np.float32), (3, 3)))[..., None]
    return np.asarray(patch + (fill - patch) * share + 0.5, np.uint8)
