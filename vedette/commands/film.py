from pathlib import Path
from typing import Annotated

import typer

from vedette.terminal import setup_for


def command(
    source: Annotated[Path, typer.Argument(metavar="GAME|SETUP", help="A saved game, or a set-up file.")],
    videos: Annotated[
        list[str] | None,
        typer.Argument(metavar="VIDEO", help="With a set-up file: a video from each camera."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.mp4", help="The MP4 file to write.")
    ] = Path("film.mp4"),
    highlights: Annotated[bool, typer.Option("--highlights", help="Only what mattered in a game.")] = False,
    minutes: Annotated[
        float | None, typer.Option(help="The highlights' greatest length. Default: 4. Implies --highlights.")
    ] = None,
    height: Annotated[int, typer.Option(help="The film's height in pixels.")] = 1080,
) -> None:
    """Film a saved game, or draw tracked stands on any video. Ctrl-C cancels it."""
    from rich.console import Console
    from rich.progress import Progress

    from battle.film.game_film import film_game
    from battle.film.mp4 import chapter_list
    from battle.film.tracked_film import film_videos
    from rules.errors import Refused

    brief = highlights or minutes is not None
    if videos and brief:
        raise Refused("Highlights are cut from a saved game. Leave out --highlights and --minutes.")
    if not videos and source.suffix.lower() == ".toml":
        raise Refused(f"{source} is a set-up file. Name a video after it, or give a saved game instead.")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Filming", total=1)

        def progress(share: float) -> None:
            bar.update(task, completed=share)

        if videos:
            film_videos(setup_for(source, videos), videos, output, height, progress)
            chapters = []
        else:
            length = 4.0 if minutes is None else minutes
            chapters = film_game(source, output, "highlights" if brief else "full", length, height, progress)
    typer.echo(f"Wrote {output}", err=True)
    typer.echo(chapter_list(chapters), nl=False)
