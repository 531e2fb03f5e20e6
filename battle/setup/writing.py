"""Writes a set-up file that reads back the same."""

import tomlkit

from battle.setup.model import Setup


def dump_setup(setup: Setup) -> str:
    data = setup.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
    for unit in data.get("units", []):
        unit["stands"] = unit.pop("stands")  # after the rule set's own keys, as TOML needs
    for stand in [stand for unit in data.get("units", []) for stand in unit["stands"]] + data.get(
        "spares", []
    ):
        for key in stand.keys() & {"tags", "holders"}:
            in_one_line = tomlkit.array()
            in_one_line.extend(stand[key])
            stand[key] = in_one_line
    return tomlkit.dumps(data)
