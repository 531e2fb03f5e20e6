"""Two lines that face each other within range, in each game."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from battle.live.game import Battle
from battle.live.wire import Focus
from rules.kit.actions import ToActivate, ToPass, ToProceed
from rules.prompts import Answer, Choose, Draw, Roll
from rules.story import UMPIRE

QUIET_CARD = "C9"  # with a 1, it changes nothing


def row(
    key: str,
    side: str,
    kind: str,
    names: Sequence[str],
    y: float,
    *,
    facing: float = 0,
    stands: int = 2,
    **stand: Any,
) -> list[dict[str, Any]]:
    """Units abreast along the table, 11 inches apart, with ids from `key` 1."""
    stand = {"size": [2.25, 0.75], "facing": facing} | stand
    across = [(place - (stands - 1) / 2) * stand["size"][0] for place in range(stands)]
    return [
        {
            "id": f"{key}{number}",
            "side": side,
            "type": kind,
            "name": name,
            "stands": [
                stand | {"id": f"{key}{number}-{place}", "at": [11 * number - 3 + aside, y]}
                for place, aside in enumerate(across)
            ],
        }
        for number, name in enumerate(names, 1)
    ]


def table(rules: str, units: list[dict[str, Any]], **more: Any) -> dict[str, Any]:
    return {"format": 1, "rules": rules, "table": {"size": [72, 48]}, "units": units} | more


ROAD = {"kind": "road", "outline": [[0, 17], [72, 17], [72, 23], [0, 23]]}
NEY = {"id": "ney", "side": "french", "type": "officer", "name": "Ney"} | {
    "stands": [{"id": "ney-0", "diameter": 1, "at": [2, 2]}]
}
LINES = {
    "retreat": table(
        "retreat",
        [
            *row(
                "f", "french", "infantry", ["4th Line", "18th Line", "Voltigeurs"], 20, figures=6, wounded=1
            ),
            *row("r", "russian", "infantry", ["Jägers", "Militia", "Grenadiers"], 25, facing=180, figures=6),
            NEY,
        ],
        terrain=[ROAD],
    ),
    "boxer": table(
        "boxer",
        row("w", "western", "platoon", ["Marines", "Sailors", "Fusiliers"], 20, stands=4)
        + row("c", "chinese", "imperial-platoon", ["Kansu", "Guards", "Bannermen"], 30, facing=180, stands=4),
    ),
    "civil-war": table(
        "civil-war",
        row("r", "red", "infantry", ["Workers", "Sailors", "Latvians"], 20, figures=8)
        + row("w", "white", "infantry", ["Cadets", "Kornilovs", "Markovs"], 32, facing=180, figures=8),
        options={"card_chance": 7},
    ),
    "club": table(
        "club",
        row("r", "reivers", "bowmen", ["Armstrongs", "Elliots", "Grahams"], 20, figures=4)
        + row("w", "wardens", "bowmen", ["Watch", "Garrison", "Levy"], 28, facing=180, figures=4),
    ),
}


def open_fire(battle: Battle) -> None:
    """Play on, with nobody moving, until somebody has a shot."""
    scores = chain([1], repeat(6))
    while not (view := battle.view(UMPIRE, Focus(shots=True))).shots:
        match prompt := view.prompt:
            case Roll():
                answer = Answer(dice=[next(scores) for _ in range(prompt.count)])
                battle.answer(UMPIRE, view.revision, answer)
            case Draw() | Choose():
                choice = QUIET_CARD if isinstance(prompt, Draw) else prompt.options[0].key
                battle.answer(UMPIRE, view.revision, Answer(choice=choice))
            case _:
                idle = (
                    each for each in view.actions if isinstance(each.intent, ToProceed | ToActivate | ToPass)
                )
                battle.declare(UMPIRE, view.revision, None, next(idle).key)
