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
    height: Annotated[
        int, typer.Option(help="The film's height in pixels, or an upright one's width.")
    ] = 1080,
    upright: Annotated[bool, typer.Option("--upright", help="A minute of highlights, for phones.")] = False,
    hide_tags: Annotated[bool, typer.Option("--hide-tags", help="Paint the tags out.")] = False,
    title: Annotated[
        Path | None, typer.Option(metavar="FILE.jpg", help="Also write a game's title picture.")
    ] = None,
) -> None:
    """Film a saved game, or draw tracked stands on any video. Ctrl-C cancels it."""
    from rich.console import Console
    from rich.progress import Progress

    from battle.files import write_output
    from battle.film.cuts import Cut
    from battle.film.game_film import film_game, title_picture
    from battle.film.mp4 import chapter_list
    from battle.film.tracked_film import film_videos
    from rules.errors import Refused

    brief = highlights or minutes is not None
    if videos and (brief or upright or title):
        raise Refused(
            "Highlights and title pictures are made from a saved game. "
            "Leave out --highlights, --minutes, --upright and --title."
        )
    if brief and upright:
        raise Refused(
            "The upright cut is always a minute of highlights. Leave out --highlights and --minutes."
        )
    if title and title.suffix.lower() not in (".jpg", ".jpeg"):
        raise Refused(f"{title}: a title picture is a JPEG. Give a name that ends in .jpg.")
    if not videos and source.suffix.lower() == ".toml":
        raise Refused(f"{source} is a set-up file. Name a video after it, or give a saved game instead.")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Filming", total=1)

        def progress(share: float) -> None:
            bar.update(task, completed=share)

        if videos:
            film_videos(setup_for(source, videos), videos, output, height, progress, hide_tags)
            chapters = []
        else:
            length = 4.0 if minutes is None else minutes
            cut: Cut = "upright" if upright else "highlights" if brief else "full"
            if title:
                write_output(title, title_picture(source, hide_tags or None))
            chapters = film_game(source, output, cut, length, height, progress, hide_tags or None)
    typer.echo(f"Wrote {output}", err=True)
    typer.echo(chapter_list(chapters), nl=False)
