"""TrueType text on pictures, in every script that the print sheets have."""

import re
import threading
import unicodedata
from functools import lru_cache

import cv2
import numpy as np

from calibration.sheets import FONT_FILE
from vision.frame import Pixels

Colour = tuple[int, ...]  # BGR, with alpha too on a picture that has it
REGULAR, BOLD = 400, 600

_EM = 1.07  # OpenCV draws a font this much larger than a browser does at the same size
_FONT, _SHEETS_FONT = cv2.FontFace("sans"), cv2.FontFace(str(FONT_FILE))
# OpenCV's own font has a bold, and is narrower, but it has only these letters.
_BEYOND_FONT = re.compile("[^ -\u017e\u0400-\u045f–—‘’“”…−]")
# Phones put them in notes, and most would be drawn as question marks.
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\u200d\u20e3\ufe0f]")
_drawing = threading.Lock()  # a font face keeps its current size and weight


def bgr(code: str) -> Colour:
    """From `#rrggbb`."""
    return tuple(bytes.fromhex(code[1:7])[::-1])


@lru_cache(maxsize=512)
def _inked(text: str, size: int, weight: int) -> Pixels:
    """How much ink each pixel gets. The capitals are centred top to bottom, with `size` to spare each side."""
    text = _EMOJI.sub("", unicodedata.normalize("NFC", text))
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    font = _SHEETS_FONT if _BEYOND_FONT.search(text) else _FONT
    with _drawing:
        width = cv2.getTextSize((0, 0), text, (0, 0), font, size, weight)[2] if text else 0
        ink = np.zeros((2 * size, width + 2 * size), np.uint8)
        cv2.putText(ink, text, (size, round(size * 1.38)), (255,), font, size, weight)
    return ink


def measure(text: str, size: float, weight: int = REGULAR) -> int:
    """The text's width in pixels."""
    whole = max(1, round(size / _EM))
    return int(_inked(text, whole, weight).shape[1] - 2 * whole)


def write(
    pixels: Pixels,
    text: str,
    at: tuple[float, float],
    size: float,
    colour: Colour,
    weight: int = REGULAR,
    align: float = 0.0,
) -> None:
    """`at` is level with the middle of the capitals. `align` is 0 for left, 0.5 for centre, 1 for right."""
    whole = max(1, round(size / _EM))
    ink = _inked(text, whole, weight)
    stain(
        pixels, ink, round(at[0] - whole - align * (ink.shape[1] - 2 * whole)), round(at[1] - whole), colour
    )


def stain(pixels: Pixels, ink: Pixels, left: int, top: int, colour: Colour, opacity: float = 1.0) -> None:
    """Lays a colour through a mask, which may hang over the picture's edges."""
    x, y = max(left, 0), max(top, 0)
    ink = ink[y - top : max(0, pixels.shape[0] - top), x - left : max(0, pixels.shape[1] - left)]
    if not ink.size:
        return
    patch = pixels[y : y + ink.shape[0], x : x + ink.shape[1]]
    full = (*colour[:3], 255)[: pixels.shape[2]]
    if ink.size > 20_000 and cv2.countNonZero(ink) < ink.size / 16:  # a long thin line
        inked = np.divmod(np.flatnonzero(ink > 0), ink.shape[1])
        patch[inked] = (
            patch[inked] + (np.array(full) - patch[inked]) * (ink[inked][:, None] * (opacity / 255)) + 0.5
        )
    else:
        share = ink.astype(np.float32) * np.float32(opacity / 255)
        patch[:] = cv2.blendLinear(plain(ink.shape[1], ink.shape[0], full), patch, share, 1 - share)


def plain(width: int, height: int, colour: Colour) -> Pixels:
    pixels = np.empty((height, width, len(colour)), np.uint8)
    cv2.rectangle(pixels, (0, 0), (width, height), colour, cv2.FILLED)
    return pixels


def shorten(text: str, size: float, width: float, weight: int = REGULAR) -> str:
    if measure(text, size, weight) <= width:
        return text
    text = text[: int(width / size * 4)]
    while text and measure(f"{text}…", size, weight) > width:
        text = text[:-1]
    return f"{text.rstrip()}…"


def wrap(text: str, size: float, width: float, weight: int = REGULAR, most: int = 99) -> list[str]:
    """At most `most` lines, none wider than `width`."""
    lines: list[str] = []
    for word in re.findall(r"(?: ± |\S|\u00a0)+", text):  # a length stays with its error and its unit
        if lines and (len(lines) == most or measure(f"{lines[-1]} {word}", size, weight) <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shorten(line, size, width, weight) for line in lines]
