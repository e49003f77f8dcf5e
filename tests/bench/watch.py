"""native/watch.c, as Python sees it: what OpenCV has asked of OpenCL so far."""

import ctypes

from .pictures import ROOT

LIBRARY = str(ROOT / "build/tests/libbench-watch.so")
native = ctypes.CDLL(LIBRARY)


def commands() -> int:
    return ctypes.c_longlong.in_dll(native, "watch_commands").value


def bytes_moved() -> int:
    return ctypes.c_longlong.in_dll(native, "watch_bytes_moved").value
