"""The starter games: whole set-ups that a club plays as they are, or copies."""

import tomllib
from functools import cache

from pydantic import BaseModel

from battle.saved.journal import NotFound
from battle.setup import Setup, load_setup
from battle.setup.faults import suggestion
from rules import catalogue


class StarterChoice(BaseModel):
    key: str
    rules: str
    name: str
    about: str


@cache
def starter_choices() -> list[StarterChoice]:
    """Checking each whole would keep the home page waiting."""
    found = []
    for rules in map(catalogue.rule_set, catalogue.games()):
        for key, path in rules.starters.items():
            data = tomllib.loads(path.read_text(encoding="utf-8"))
            about = data.get("charts", {}).get("game", {}).get("about", "")
            found.append(StarterChoice(key=key, rules=rules.key, name=data["name"], about=about))
    return found


def starter_setup(key: str) -> Setup:
    rules = {starter.key: starter.rules for starter in starter_choices()}
    if key not in rules:
        raise NotFound(f'"{key}" is not a starter game. {suggestion(key, rules)}')
    return load_setup(catalogue.rule_set(rules[key]).starters[key])
