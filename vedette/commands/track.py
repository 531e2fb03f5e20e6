import gc
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def command(
    setup: Annotated[Path, typer.Argument(metavar="SETUP", help="The set-up file.")],
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="A video, camera or stream for each camera.")
    ],
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Print a line of JSON for every frame.")] = False,
) -> None:
    """Follow the stands and report their moves. Ctrl+C stops a live camera."""
    from vision.sources.ahead import ReadAhead

    # A video is already being decoded while the rest of the program loads.
    with suppress(KeyboardInterrupt), ReadAhead(sources, skim=True) as cameras:
        from battle.listing import step_json, step_lines, warned
        from battle.setup import load_setup
        from battle.tracking import track

        steps = warned(track(load_setup(setup), cameras))
        gc.freeze()  # the modules just loaded need never be scanned again, which also speeds the exit
        for line in step_json(steps) if jsonl else step_lines(steps):
            print(line, flush=True)
