"""Writes files so that a kill or a full disk leaves the old one or the new one, never a part."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from rules.errors import Refused

_TRIES, _PAUSE = 20, 0.05  # seconds


def once_closed(change: Callable[[], object]) -> None:
    """Windows can't replace or delete a file while it is being read, so a reader is given a moment to finish."""
    for _ in range(_TRIES):
        with suppress(PermissionError):
            change()
            return
        time.sleep(_PAUSE)
    change()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a name to write under. That file takes the place of `path` once the block ends well."""
    unfinished = path.absolute().with_suffix(f".{uuid4().hex[:6]}.part")
    try:
        yield unfinished
        once_closed(lambda: unfinished.replace(path))
    finally:
        with suppress(OSError):
            unfinished.unlink()


def write_output(path: Path, content: bytes) -> None:
    """Writes a file that the user named."""
    try:
        with replacing(path) as unfinished:
            unfinished.write_bytes(content)
    except OSError as problem:
        raise Refused(
            f"{path} can't be written: {problem.strerror}. Check the folder, or close the file."
        ) from None


def same_file(output: Path, source: str) -> bool:
    """Whether writing the one would destroy the other, which may be a camera or an address instead."""
    try:
        return output.samefile(source)
    except (OSError, ValueError):
        return False
