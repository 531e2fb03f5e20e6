"""One picture from a source."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Frame:
    """An upright picture. Colour is made on demand, because tracking needs only the grey plane."""

    grey: Pixels  # may be a strided view of the decoder's own buffer, so never write to it
    colour: Callable[[], Pixels]  # BGR
    time: float = 0.0  # seconds from the source's first frame
    focal: float | None = None  # pixels, where the file says
    lens: str = ""  # which of its lenses a phone used; after a change, the camera's fit no longer holds
