"""Draws what was located onto the camera's own pictures, for checking a set-up by eye."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from calibration.errors import PictureError
from calibration.squares import corners_of
from vision.frame import Frame, Pixels
from vision.locate import Survey
from vision.roster import TagRoster

WIDTH = 3200  # pixels, whatever the camera's, so that names are legible
# Blue, green, red, from Okabe and Ito's palette for colour-blind readers.
STAND, ANCHOR, TROUBLE, EDGE = (66, 228, 240), (233, 180, 86), (0, 94, 213), (255, 255, 255)


class _Sheet:
    def __init__(self, frame: Frame, camera: Camera) -> None:
        self._camera, self._scale = camera, WIDTH / camera.size[0]
        size = WIDTH, max(1, round(camera.size[1] * self._scale))
        self.pixels = np.asarray(cv2.resize(frame.colour(), size, interpolation=cv2.INTER_AREA), np.uint8)
        self._used = np.zeros(self.pixels.shape[:2], np.uint8)
        self._font = cv2.FontFace("sans")

    def line(self, points: Floats, height: float, colour: tuple[int, int, int], closed: bool = True) -> None:
        fine = np.round(self._shown(points, height) * 16).astype(np.int32)
        for ink, width in (((0, 0, 0), 4), (colour, 2)):
            cv2.polylines(self.pixels, [fine], closed, ink, width, cv2.LINE_AA, shift=4)
        cv2.polylines(self._used, [fine], closed, (1,), 8, shift=4)

    def label(self, text: str, point: Floats, height: float, colour: tuple[int, int, int]) -> None:
        """Writes in the nearest clear space above or below a point, with a line to it."""
        x, y = self._shown(point, height).astype(int).tolist()
        if not (0 <= x < WIDTH and 0 <= y < len(self.pixels)):
            return
        half = cv2.getTextSize((0, 0), text, (0, 0), self._font, 18)[2] // 2 + 4
        middle = min(max(x, half), WIDTH - half)
        rows = [row for row in (y + way * gap for gap in range(24, 240, 12) for way in (-1, 1)) if row > 11]
        spaces = [np.s_[row - 12 : row + 12, middle - half : middle + half] for row in rows]
        best = min(
            range(len(rows)), key=lambda n: (rows[n] + 12 > len(self.pixels), self._used[spaces[n]].any())
        )
        cv2.line(self.pixels, (x, y), (x, rows[best]), (0, 0, 0), 1, cv2.LINE_AA)
        self._used[spaces[best]], self.pixels[spaces[best]] = 1, 0
        cv2.putText(self.pixels, text, (middle - half + 4, rows[best] + 6), colour, self._font, 18)

    def _shown(self, points: Floats, height: float) -> Floats:
        return np.clip((self._camera.image_from_table(points, height) + 0.5) * self._scale - 0.5, -1e5, 1e5)


def annotated(
    roster: TagRoster, survey: Survey, frames: Sequence[Frame], footprints: Mapping[str, Floats]
) -> Pixels:
    """One picture under another, with each stand's outline on the table, its name and its facing."""
    sheets = []
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * roster.size
    edge = np.concatenate([np.linspace(corners[side], corners[side + 1], 40) for side in range(4)])
    for frame, camera in zip(frames, survey.cameras, strict=True):
        sheet, names = _Sheet(frame, camera), []
        sheet.line(edge, 0, EDGE)
        for hill in roster.hills:
            sheet.line(np.array(hill.outline), hill.height, EDGE)
        for anchor in survey.anchors:
            used = anchor.tag in survey.anchors_seen and anchor.tag not in survey.anchors_left_out
            sheet.line(corners_of(anchor.at, anchor.size * 1.5, 0), 0, ANCHOR if used else TROUBLE)
            text = f"anchor {anchor.tag}" + ("" if used else " not used")
            sheet.label(text, np.add(anchor.at, (0, anchor.size * 0.6)), 0, ANCHOR if used else TROUBLE)
        for stray in survey.unknown:
            sheet.line(corners_of((stray.x, stray.y), stray.size * 1.5, stray.facing), 0, TROUBLE)
            sheet.label(f"tag {stray.tag}?", np.array([stray.x, stray.y + stray.size]), 0, TROUBLE)
        for stand, fix in survey.fixes.items():
            centre = np.array([fix.x, fix.y])
            ahead = np.array([np.sin(np.radians(fix.facing)), np.cos(np.radians(fix.facing))])
            height = fix.ground or float(camera.ground.heights(centre))
            front = float(((footprints[stand] - centre) @ ahead).max())
            sheet.line(footprints[stand], height, STAND)
            sheet.line(centre + np.outer((0, front + 0.5), ahead), height, STAND, closed=False)
            names.append((stand, centre, height))
        for stand, centre, height in names:
            sheet.label(stand, centre, height, STAND)
        sheets.append(sheet.pixels)
    return np.vstack(sheets)


def save_picture(pixels: Pixels, path: Path) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise PictureError(f"{path} can't be written: end its name with .png or .jpg.")
    try:
        path.write_bytes(cv2.imencode(path.suffix, pixels)[1].tobytes())
    except OSError as problem:
        raise PictureError(f"{path} can't be written: {problem.strerror}. Choose another place.") from None
