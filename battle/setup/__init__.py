"""The set-up file: a table, its anchors and terrain, and the forces."""

from battle.setup.checking import check_setup, load_setup, parse_setup
from battle.setup.model import Setup
from battle.setup.writing import dump_setup

__all__ = ["Setup", "check_setup", "dump_setup", "load_setup", "parse_setup"]
