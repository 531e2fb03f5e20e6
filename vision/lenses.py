"""Calibrating a source's lens, and finding that lens again."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from calibration.camera import Lens
from calibration.errors import PictureError
from calibration.lens_file import lens_path, load_lens, save_lens
from calibration.lens_fit import BoardView, find_board, fit_lens
from vision.sources import Source

_LOOK_SECONDS = 0.5
_LIVE_VIEWS, _LIVE_SECONDS = 20, 120
_ENOUGH_REACH = 0.75


def lens_for(folder: Path, source: Source | None, named: str | None) -> Lens | None:
    """The lens that the set-up file names, or else the one saved under a live camera's own name."""
    if named:
        return load_lens(folder, named)
    if source and source.live and lens_path(folder, source.name).is_file():
        return load_lens(folder, source.name)
    return None


def calibrate(folder: Path, sources: Sequence[Source], name: str | None, tell: Callable[[str], None]) -> str:
    """Fits and saves a lens, with progress and warnings given to `tell`. Returns the result, for people."""
    if not name and not (len(sources) == 1 and sources[0].live):
        raise PictureError('Say which camera took these pictures: add --name, as in --name "club webcam".')
    name = name or sources[0].name
    views: list[BoardView] = []
    for source in sources:
        before = len(views)
        _gather(source, views, tell)
        if len(views) == before:
            tell(f"{source.name}: no new view of the board.")
    fit = fit_lens(views)
    if fit.reach < _ENOUGH_REACH:
        tell("The board never came near the picture's corners, so the lens is less certain there.")
    lens = fit.lens
    return (
        f"Fitted {fit.views} of {len(views)} views at {lens.size[0]}×{lens.size[1]} "
        f"to within {fit.residual:.2f} pixels.\n"
        f"Focal length {lens.focal:.1f} ± {fit.focal_error:.1f} pixels, "
        f"centre {lens.centre[0]:.1f}, {lens.centre[1]:.1f}, "
        f"distortion {', '.join(f'{term:.4f}' for term in lens.distortion)}.\n"
        f"Saved as {save_lens(folder, name, lens)}\n"
        f'It is used for a camera of that name, or with lens = "{name}" under [[cameras]] in a set-up file.'
    )


def _gather(source: Source, views: list[BoardView], tell: Callable[[str], None]) -> None:
    if source.live:
        tell(f"Show the board to {source.name}: near, tilted, and in each corner. Pause at each pose.")
    looked = -math.inf
    with closing(iter(source)) as frames:
        for frame in frames:
            if source.live and (len(views) >= _LIVE_VIEWS or frame.time > _LIVE_SECONDS):
                return
            if frame.time - looked < _LOOK_SECONDS:
                continue
            looked, view = frame.time, find_board(frame.grey)
            if view and not any(view.is_like(other) for other in views):
                views.append(view)
                if source.kind != "photo":
                    tell(f"View {len(views)}, at {frame.time:.0f} s.")
