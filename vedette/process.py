"""Settings of the whole process that suit our work."""

import ctypes
import io
import os
import sys

_M_ARENA_MAX = -8


def prepare() -> None:
    """To be called before the libraries are loaded."""
    # Our matrices are small, so BLAS threads would only spin against the video decoder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every package
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no Cyrillic, for one
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # glibc gives each thread a heap, and each would keep the room for the most pictures that it ever held.
        mallopt(_M_ARENA_MAX, 1)
