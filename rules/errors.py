"""The error for bad input on the game's side."""

from rules.lengths import Units, shown


class Refused(Exception):
    """A file, request or answer can't be accepted. The message gives the cause and cure."""

    def message(self, units: Units) -> str:
        return shown(super().__str__(), units)

    def __str__(self) -> str:
        return self.message("in")


class Faults(Refused):
    """Everything that is wrong with one file, so that it can all be mended at once."""

    def __init__(self, file: str, faults: list[str]) -> None:
        count = "1 fault" if len(faults) == 1 else f"{len(faults)} faults"
        super().__init__("\n  ".join([f"{file} has {count}:", *faults]))
        self.faults = shown(faults)


class NotYours(Refused):
    """A seat asked for something that belongs to another."""
