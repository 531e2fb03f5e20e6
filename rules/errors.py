"""The error for bad input on the game's side."""


class Refused(Exception):
    """A file, request or answer can't be accepted. The message gives the cause and cure."""


class Faults(Refused):
    """Everything that is wrong with one file, so that it can all be mended at once."""

    def __init__(self, file: str, faults: list[str]) -> None:
        count = "1 fault" if len(faults) == 1 else f"{len(faults)} faults"
        super().__init__("\n  ".join([f"{file} has {count}:", *faults]))
        self.faults = faults


class NotYours(Refused):
    """A seat asked for something that belongs to another."""
