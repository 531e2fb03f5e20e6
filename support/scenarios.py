"""The scenarios that come with Vedette."""

from pathlib import Path

from rules import catalogue


def scenarios() -> dict[str, Path]:
    found = {game: catalogue.rule_set(game).scenario for game in catalogue.games()}
    folders = [path.parent / "starters" for path in found.values()]
    return found | {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}
