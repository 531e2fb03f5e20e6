from pathlib import Path
from typing import Annotated

import typer

from vedette.terminal import JsonFlag, SetupFile, setup_for


def command(
    setup: SetupFile,
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="A photo, video, camera or stream for each camera."),
    ],
    as_json: JsonFlag = False,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a .png or .jpg with the stands drawn on it."),
    ] = None,
) -> None:
    """Say where each stand is, and how far that can be trusted."""
    from battle.files import same_file
    from battle.listing import save_annotated, survey_json, survey_lines
    from battle.survey import survey_with_frames
    from rules.errors import Refused

    if picture and any(same_file(picture, source) for source in sources):
        raise Refused(f"The picture would replace {picture}. Give it another name.")
    loaded = setup_for(setup, sources)
    survey, frames = survey_with_frames(loaded, sources)
    for warning in survey.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    if picture:
        save_annotated(loaded, survey, frames, picture)
    print(survey_json(survey) if as_json else "\n".join(survey_lines(survey)))
