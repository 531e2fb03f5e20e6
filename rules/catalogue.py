"""Finds the rule sets: each is a folder here whose `game` module holds a `RULES`."""

import importlib
from functools import cache
from pathlib import Path
from typing import Any

import rules
from rules.ruleset import RuleSet


def games() -> list[str]:
    found = [path for folder in rules.__path__ for path in Path(folder).glob("*/game.py")]
    return sorted(path.parent.name.replace("_", "-") for path in found)


@cache
def rule_set(key: str) -> RuleSet[Any]:
    if key not in games():
        raise KeyError(key)
    found: RuleSet[Any] = importlib.import_module(f"rules.{key.replace('-', '_')}.game").RULES
    return found
