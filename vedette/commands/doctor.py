import typer


def command() -> None:
    """Check that this computer can run a game.

    Tries the tag detector, photo formats, film encoder, cameras and disk. Exits with 1 on a fault.
    """
    from battle.doctor import examine

    faults = 0
    for finding in examine():
        print(finding, flush=True)
        faults += finding.verdict == "FAULT"
    raise typer.Exit(1 if faults else 0)
