"""The tag families: their sizes and official bitmaps, taken from the AprilTag library's own tables."""

import ctypes
import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from calibration.errors import PictureError


@dataclass(frozen=True)
class Family:
    """A bitmap is `cells` wide. The square that a tag's `size` measures is `outlined` wide, in its middle."""

    name: str
    count: int  # ids run from 0 to count - 1
    cells: int
    outlined: int

    @property
    def margin(self) -> int:
        """Cells between the bitmap's edge and the outlined square."""
        return (self.cells - self.outlined) // 2

    def printed_size(self, size: float) -> float:
        """The side of the whole bitmap, for a tag of this size."""
        return size * self.cells / self.outlined


FAMILIES = {
    "tag36h11": Family("tag36h11", count=587, cells=10, outlined=8),
    "tagStandard41h12": Family("tagStandard41h12", count=2115, cells=9, outlined=5),
}


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        raise PictureError(f"There is no tag family {name!r}. Use {' or '.join(FAMILIES)}.")
    return FAMILIES[name]


def bitmap(family: str, tag: int) -> NDArray[np.uint8]:
    """One pixel a cell, 0 or 255, upright: row 0 points to the stand's front."""
    count = family_named(family).count
    if not 0 <= tag < count:
        raise PictureError(f"{family} has no tag {tag}. Use an id from 0 to {count - 1}.")
    return np.array(bitmaps(family)[tag])


class _Table(ctypes.Structure):
    """The head of the library's `apriltag_family`."""

    _fields_ = (
        ("count", ctypes.c_uint32),
        ("codes", ctypes.POINTER(ctypes.c_uint64)),
        ("outlined", ctypes.c_int),
        ("cells", ctypes.c_int),
        ("white_inside", ctypes.c_bool),
        ("bits", ctypes.c_uint32),
        ("columns", ctypes.POINTER(ctypes.c_int32)),
        ("rows", ctypes.POINTER(ctypes.c_int32)),
    )


@cache
def bitmaps(family: str) -> NDArray[np.uint8]:
    """Every bitmap of a family, by id. The library's own drawing function gets them wrong."""
    shape = family_named(family)
    create = getattr(_library(), f"{family}_create")
    create.restype = ctypes.POINTER(_Table)
    table = create().contents
    drawn = np.zeros((shape.count, shape.cells, shape.cells), np.uint8)
    drawn[:] = 0 if table.white_inside else 255
    inside = slice(shape.margin, -shape.margin)
    drawn[:, inside, inside] = 255 if table.white_inside else 0
    codes = np.array(table.codes[: shape.count], np.uint64)
    for bit in range(table.bits):
        white = codes >> np.uint64(table.bits - 1 - bit) & np.uint64(1)
        drawn[:, table.rows[bit] + shape.margin, table.columns[bit] + shape.margin] = white * 255
    drawn.flags.writeable = False
    return drawn


def binding() -> ModuleType:
    """pupil-apriltags, or pyapriltags where that has no wheel. Both wrap the same C library in the same way."""
    return import_module("pupil_apriltags" if find_spec("pupil_apriltags") else "pyapriltags")


@cache
def _library() -> ctypes.CDLL:
    """The binding's C library, loaded without a detector, which would build a 35 MB decoding table."""
    suffix = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so*")
    try:
        # On Windows, only importing the binding makes the DLLs that the library needs findable.
        folder = Path(binding().__path__[0])
        return ctypes.CDLL(str(min(folder.rglob(f"*apriltag*.{suffix}"))))
    except (ImportError, OSError, ValueError) as problem:
        raise PictureError(
            f"The AprilTag library could not be loaded ({problem}). Reinstall Vedette."
        ) from problem
