"""The error for bad input on the game's side."""


class Refused(Exception):
    """A file, request or answer can't be accepted. The message gives the cause and cure."""
