"""Vedette's public Python names. The modules of this package are the command line."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from battle.report import report
    from battle.setup import dump_setup, load_setup, parse_setup
    from battle.survey import survey
    from calibration.errors import PictureError
    from rules.errors import Refused

__all__ = ["PictureError", "Refused", "dump_setup", "load_setup", "parse_setup", "report", "survey"]

_MODULES = {
    "PictureError": "calibration.errors",
    "Refused": "rules.errors",
    "dump_setup": "battle.setup",
    "load_setup": "battle.setup",
    "parse_setup": "battle.setup",
    "report": "battle.report",
    "survey": "battle.survey",
}


def __getattr__(name: str) -> object:
    """Each name is loaded on first use, so that a command loads only what it needs."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
