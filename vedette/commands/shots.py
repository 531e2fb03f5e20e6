import json
from typing import Annotated

import typer

from vedette.terminal import JsonFlag, SetupFile, Sources, as_filed, table_as_seen


def command(
    setup: SetupFile,
    sources: Sources = None,
    unit: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Only this unit's shots, with the reason for each illegal one."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List who may fire at whom, best shots first."""
    from rich.console import Console
    from rich.table import Table

    from battle.setup.faults import suggestion
    from rules.errors import Refused
    from rules.lengths import shown
    from rules.words import inches

    rules, state, names = table_as_seen(setup, sources)
    if not (rules.key or any(rules.shots(state, firer) for firer in names)):
        raise Refused(f'{setup} names no rule set, so nobody can fire. Add a line such as rules = "retreat".')
    if unit is not None and (unit := as_filed(unit)) not in names:
        raise Refused(f'{setup} has no unit "{unit}". {suggestion(unit, names)}')
    shots = [
        shown(shot)
        for firer in ([unit] if unit else names)
        for shot in sorted(rules.shots(state, firer), key=lambda shot: (not shot.legal, -shot.expected_hits))
    ]
    if as_json:
        print(json.dumps({"shots": [shot.model_dump() for shot in shots]}))
        return
    listed = [shot for shot in shots if unit or shot.legal or shot.close_call]
    means_shown = ["Hits", *(["Losses"] if any(s.expected_losses != s.expected_hits for s in listed) else [])]
    table = Table("Firer", "Target", "Weapon", "Range", *means_shown, "Notes", box=None, pad_edge=False)
    for shot in listed:
        notes = [*(["Close call."] if shot.close_call else []), *(shot.reasons or [shot.odds])]
        if shot.house:
            notes.append("(club's values)" if shot.club == shot.house else "(house values)")
        distance = "" if shot.distance is None else shown(inches(shot.distance, 2, error=shot.error))
        means = [f"{mean:.2f}" if shot.legal else "-" for mean in (shot.expected_hits, shot.expected_losses)]
        table.add_row(
            names[shot.firer],
            names.get(shot.target, shot.target),
            shot.weapon,
            distance,
            *means[: len(means_shown)],
            " ".join(notes),
        )
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(table if listed else "Nobody has a legal shot.")
    if len(listed) < len(shots):
        console.print(f"Illegal or unseen shots: {len(shots) - len(listed)}. Add --unit ID for the reasons.")
