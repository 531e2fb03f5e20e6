import sys
from pathlib import Path
from typing import Annotated

import typer


def command(
    setup: Annotated[Path, typer.Argument(metavar="SETUP", help="The set-up file.")],
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="A photo, video, camera or stream for each camera."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Also write the picture with the stands drawn on it."),
    ] = None,
) -> None:
    """Say where each stand is, in inches, and how far that can be trusted."""
    from battle.listing import save_annotated, survey_json, survey_lines
    from battle.setup import load_setup
    from battle.survey import survey_with_frames

    loaded = load_setup(setup)
    survey, frames = survey_with_frames(loaded, sources)
    for warning in survey.warnings:
        print(warning, file=sys.stderr)
    if picture:
        save_annotated(loaded, survey, frames, picture)
    print(survey_json(survey) if as_json else "\n".join(survey_lines(survey)))
