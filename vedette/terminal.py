"""What several commands share."""

import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from battle.setup import Setup
    from rules.ruleset import RuleSet
    from rules.state import State

SetupFile = Annotated[Path, typer.Argument(metavar="SETUP", help="The set-up file.")]
Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="SOURCE",
        help="A photo, video, camera or stream for each camera. None if all stands are placed by hand.",
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON for a program.")]


def as_filed(typed: str) -> str:
    """An id as a set-up holds it. An accent can be typed as a letter of its own."""
    return unicodedata.normalize("NFC", typed.strip())


def setup_for(path: Path, sources: list[str] | None) -> "Setup":
    """A set-up that these sources can be calibrated on, or a refusal before any is read."""
    from battle.setup import load_setup
    from battle.setup.doubts import doubts
    from calibration.findings import NEEDED
    from rules.errors import Refused
    from rules.lengths import shown
    from rules.words import count

    setup = load_setup(path)
    for doubt in shown(doubts(setup)):
        typer.echo(f"Warning: {path}: {doubt}", err=True)
    if sources and len(setup.anchors) < NEEDED:
        raise Refused(
            f"{path} has {count(len(setup.anchors), 'anchor')}, and a camera needs {NEEDED} or more. "
            "Add an [[anchors]] entry for each corner of the table."
        )
    return setup


def table_as_seen(path: Path, sources: list[str] | None) -> "tuple[RuleSet[Any], State, dict[str, str]]":
    """A set-up's rules, its state with the stands where the sources show them, and its units' names."""
    from battle.positions import place_of
    from battle.setup.rule_set_part import rules_of, starting_state
    from battle.survey import survey

    setup = setup_for(path, sources)
    seen, state = survey(setup, sources or []), starting_state(setup)
    for warning in seen.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    table = state.table.following({stand: place_of(fix) for stand, fix in seen.fixes.items()})
    return rules_of(setup.rules), state.on(table), {unit.id: unit.name or unit.id for unit in setup.units}
