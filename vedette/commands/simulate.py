from typing import Annotated

import typer

from vedette.terminal import JsonFlag, SetupFile, as_filed, setup_for


def command(
    setup: SetupFile,
    games: Annotated[int, typer.Option(min=1, max=100_000, help="How many games to play.")] = 40,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    random: Annotated[
        str | None, typer.Option(metavar="SIDE", help="This side picks legal actions at random.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Have the computer play a scenario many times, to see who wins it."""
    from rich.console import Console
    from rich.progress import track
    from rich.table import Table

    from battle.computer.forecast import Scenario
    from rules.errors import Refused
    from rules.lengths import shown
    from rules.words import count, percent

    loaded, errors = setup_for(setup, None), Console(stderr=True)
    try:
        scenario = Scenario(loaded, None if random is None else as_filed(random))
        playing = scenario.outcomes(games, seed)
        played = list(
            track(playing, "Playing", games, console=errors, transient=True, disable=not errors.is_terminal)
        )
    except Refused as problem:
        raise Refused(f"{setup}: {shown(str(problem))}") from None
    found = scenario.forecast(played)
    if as_json:
        print(found.model_dump_json())
        return
    table = Table("Side", "Wins", "Share", "95% sure", "Mean losses", box=None, pad_edge=False)
    for side, each in found.sides.items():
        name = f"{each.name}, at random" if side == scenario.random_side else each.name
        sure = f"{percent(each.low)} to {percent(each.high)}"
        table.add_row(name, str(found.wins[side]), percent(each.share), sure, f"{each.losses:.0f}")
    table.add_row("Drawn", str(found.draws), percent(found.draws / games))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(table)
    spread = f", and from {found.shortest} to {found.longest}" if found.shortest != found.longest else ""
    console.print(f"The usual length was {count(found.turns, 'turn')}{spread}.")
    if scenario.random_side is None:
        console.print(found.verdict)
