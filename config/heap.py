"""Keeps the server's memory small."""

import ctypes
import gc
import sys

_M_ARENA_MAX = -8


def settle() -> None:
    """Call once the code is loaded, and before any thread starts."""
    # glibc gives each thread a heap of its own, which then stays at its largest. Python runs one thread at a time.
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)
    gc.freeze()  # Or each full collection would pause a page to look through all that was imported.
