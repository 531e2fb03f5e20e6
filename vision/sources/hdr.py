"""HDR video's colours as an ordinary screen shows them.

FFmpeg's own conversion takes seconds to start, and leaves white grey.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Pixels

PQ, HLG = 16, 18  # FFmpeg's numbers for the two transfer curves
WHITE = 203  # nits, of white paper (ITU-R BT.2408)
KNEE = 0.75  # of white, above which light is squeezed in
_STEPS = 8192  # to white, which leaves room for eight times as much
# From BT.2020's primaries to BT.709's, in BGR order (ITU-R BT.2407).
_PRIMARIES = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])


@cache
def _light(curve: int) -> NDArray[np.uint16]:
    """For each level of the signal, by ITU-R BT.2100."""
    signal = np.linspace(0, 1, 256)
    if curve == HLG:
        scene = np.where(
            signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        nits = 1000 * scene**1.2
    else:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
            1 / 0.1593017578125
        )
    return np.asarray(np.minimum(nits / WHITE * _STEPS, 65535).round(), np.uint16)


@cache
def _levels() -> Pixels:
    light = np.arange(65536) / _STEPS
    squeezed = np.where(light < KNEE, light, KNEE + (1 - KNEE) * np.tanh((light - KNEE) / (1 - KNEE)))
    return np.asarray((255 * squeezed ** (1 / 2.4)).round(), np.uint8)


def ordinary_colours(pixels: Pixels, curve: int) -> Pixels:
    """Both are BGR."""
    light = cv2.transform(cv2.LUT(pixels, _light(curve)), _PRIMARIES)
    return np.asarray(cv2.LUT(light, _levels()), np.uint8)
