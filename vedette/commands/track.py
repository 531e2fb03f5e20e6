from contextlib import suppress
from typing import Annotated

import typer

from vedette.terminal import SetupFile, setup_for


def command(
    setup: SetupFile,
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE", help="A video, camera or stream for each camera.")
    ],
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Print a line of JSON for every frame.")] = False,
) -> None:
    """Follow the stands and report their moves. Ctrl-C stops a live camera."""
    import cv2

    from battle.listing import step_json, step_lines, warned
    from battle.tracking import track
    from vision.sources.ahead import ReadAhead

    cv2.setNumThreads(0)  # the decoder needs the other cores more than our small pictures do
    with suppress(KeyboardInterrupt), ReadAhead(sources) as cameras:
        steps = warned(track(setup_for(setup, sources), cameras))
        for line in step_json(steps) if jsonl else step_lines(steps):
            print(line, flush=True)
