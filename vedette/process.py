"""Settings of the whole process that suit our work. Each must be made before the libraries are loaded."""

import ctypes
import io
import os
import sys

_M_ARENA_MAX = -8


def prepare() -> None:
    # Our matrices are small, so BLAS threads would only spin against the video decoder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A decoding thread needs the interpreter briefly for each frame, and by default waits 5 ms each time.
    sys.setswitchinterval(0.001)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no Cyrillic, for one
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # glibc gives each thread a heap, and each would keep the room for the most pictures that it ever held.
        mallopt(_M_ARENA_MAX, 1)
