"""Positions as the `locate` and `track` commands give them: for people, as JSON, and as a picture."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from battle.setup import Setup
from battle.tracking import Step
from rules.table.pieces import Place
from rules.words import listed
from vision.annotate import annotated, save_picture
from vision.frame import Frame
from vision.locate import Survey
from vision.roster import Fix


def _numbers(fix: Fix) -> dict[str, float]:
    return {
        "x": round(fix.x, 4),
        "y": round(fix.y, 4),
        "facing": round(fix.facing, 2) % 360,
        "error": round(fix.error, 4),
        "facing_error": round(fix.facing_error, 2),
    } | ({"inferred": True} if fix.inferred else {})


def survey_json(survey: Survey) -> str:
    return json.dumps(
        {
            "stands": {stand: _numbers(fix) for stand, fix in survey.fixes.items()},
            "missing": survey.missing,
            "unknown": [{key: round(value, 3) for key, value in asdict(s).items()} for s in survey.unknown],
            "duplicates": survey.duplicates,
            "anchors_left_out": survey.anchors_left_out,
            "warnings": survey.warnings,
        }
    )


def _table(fixes: dict[str, Fix]) -> Iterator[str]:
    width = max(map(len, ["Stand", *fixes]))
    yield f"{'Stand':{width}}  {'x':>7}  {'y':>7}  {'Facing':>6}  Error (in)"
    for stand, fix in fixes.items():
        # Rounded up, so that the figure shown is still a bound.
        error = "by hand" if fix.by_hand else f"±{np.ceil(fix.error * 100) / 100:.2f}"
        state = "" if fix.state == "seen" else f"  {fix.state}"
        state += "  inferred" if fix.inferred else ""
        yield f"{stand:{width}}  {fix.x:7.2f}  {fix.y:7.2f}  {round(fix.facing) % 360:5}°  {error}{state}"


def survey_lines(survey: Survey) -> Iterator[str]:
    if survey.fixes:
        yield from _table(survey.fixes)
        yield ""
    yield f"Located {len(survey.fixes)} of {len(survey.fixes) + len(survey.missing)} stands."
    if survey.missing:
        yield f"Not seen: {listed(survey.missing)}."
    if survey.unknown:
        strays = (f"{stray.tag} at ({stray.x:.1f}, {stray.y:.1f})" for stray in survey.unknown)
        yield f"Tags that are not in the set-up: {listed(strays)}."


def save_annotated(setup: Setup, survey: Survey, frames: Sequence[Frame], path: Path) -> None:
    footprints = {
        entry.id: np.array(entry.stand().put(Place(fix.x, fix.y, fix.facing)).footprint.exterior.coords)
        for entry in setup.stands
        if (fix := survey.fixes.get(entry.id))
    }
    save_picture(annotated(setup.roster(), survey, frames, footprints), path)


def warned(steps: Iterable[Step]) -> Iterator[Step]:
    """Passes steps on, and puts each warning on standard error when it appears."""
    current: list[str] = []
    for step in steps:
        for warning in step.warnings:
            if warning not in current:
                print(f"{_clock(step.time)}  {warning}", file=sys.stderr)
        current = step.warnings
        yield step


def step_json(steps: Iterable[Step]) -> Iterator[str]:
    fixes, stands = None, ""
    for step in steps:
        if step.fixes is not fixes:
            fixes = step.fixes
            stands = json.dumps({stand: _numbers(fix) | {"state": fix.state} for stand, fix in fixes.items()})
        moves = [
            {
                "stand": move.stand,
                "distance": round(move.distance, 4),
                "path": np.round(move.path, 3).tolist(),
            }
            for move in step.moves
        ]
        yield f'{{"t": {step.time}, "stands": {stands}, "moves": {json.dumps(moves)}}}'


def step_lines(steps: Iterable[Step]) -> Iterator[str]:
    """What happened, as it happens, and then where everything ended."""
    fixes: dict[str, Fix] = {}
    for step in steps:
        when = _clock(step.time)
        if new := [stand for stand in step.fixes if stand not in fixes]:
            yield f"{when}  Found {listed(new) if len(new) <= 5 else f'{len(new)} stands'}."
        for move in step.moves:
            fix = step.fixes[move.stand]
            place = f"({fix.x:.1f}, {fix.y:.1f}), facing {round(fix.facing) % 360}°"
            yield f"{when}  {move.stand} moved {move.distance:.1f} in to {place}."
        for stand, fix in step.fixes.items():
            if fix.state == "gone" and stand in fixes and fixes[stand].state != "gone":
                yield f"{when}  {stand} is gone from ({fix.x:.1f}, {fix.y:.1f})."
        fixes = step.fixes
    if fixes:
        yield ""
        yield from _table(fixes)


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
