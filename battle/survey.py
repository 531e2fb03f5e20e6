"""Joins a set-up and its sources to the measuring in `vision`."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from battle.folders import data_path
from battle.setup import Setup
from calibration.camera import Prior
from rules.words import listed
from vision.frame import Frame
from vision.lenses import lens_for
from vision.locate import Survey, locate
from vision.roster import Fix
from vision.sources import Source, open_sources
from vision.surveying import start_loading_solver

WARM_UP = 1.0  # seconds that a live camera gets to find its exposure and focus


def priors(setup: Setup, sources: Sequence[str]) -> list[Prior]:
    """What the set-up file and any saved lens say about each source's camera."""
    found = []
    for index, source in enumerate(open_sources(sources)):
        entry = setup.cameras[index] if index < len(setup.cameras) else None
        lens = lens_for(data_path("lenses"), source, entry.lens if entry else None)
        found.append(Prior(entry.height if entry else None, lens=lens))
    return found


def placed_by_hand(setup: Setup) -> dict[str, Fix]:
    followers = {stand for unit in setup.units for stand in unit.followers}
    return {
        stand.id: Fix(
            *stand.at.point, stand.at.facing, 0.0, 0.0, by_hand=True, inferred=stand.id in followers
        )
        for stand in setup.laid_out().placed
    }


def survey(setup: Setup, sources: Sequence[str]) -> Survey:
    """Where every stand is. A video gives its first frame, and a live camera its view now."""
    return survey_with_frames(setup, sources)[0]


def survey_with_frames(setup: Setup, sources: Sequence[str]) -> tuple[Survey, list[Frame]]:
    cameras = open_sources(sources)
    if cameras:
        start_loading_solver()
    frames = [_still(source) for source in cameras]
    seen = locate(setup.roster(), frames, priors(setup, sources), [source.name for source in cameras])
    known = placed_by_hand(setup) | seen.fixes
    fixes = {stand.id: known[stand.id] for stand in setup.stands if stand.id in known}
    missing = tuple(stand.id for unit in setup.units for stand in unit.stands if stand.id not in known)
    warnings = seen.warnings
    if frames and (unseen := [stand for stand in seen.missing if stand in known]):
        warnings += (f"Not seen, so taken to be where the set-up places them: {listed(unseen)}.",)
    return replace(seen, fixes=fixes, missing=missing, warnings=warnings), frames


def _still(source: Source) -> Frame:
    with closing(iter(source)) as frames:
        return next(frame for frame in frames if not source.live or frame.time >= WARM_UP)
