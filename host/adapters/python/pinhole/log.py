"""A graph's log, as Python's warnings."""

import inspect
import os
import warnings
from collections.abc import Callable
from typing import Any

from . import _native as native
from ._native import Diagnostic


class GraphWarning(UserWarning):
    """A list ran out of room, a controller's value was taken back, or a live build failed."""

    def __init__(self, diagnostic: Diagnostic | str) -> None:
        if isinstance(diagnostic, str):
            diagnostic = Diagnostic("warning", diagnostic, None, None)
        super().__init__(diagnostic.message)
        self.diagnostic = diagnostic


def _warn(diagnostic: Diagnostic) -> None:
    """Points at the line that called into this package."""
    level, frame = 1, inspect.currentframe()
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn(GraphWarning(diagnostic), stacklevel=level)


class Log:
    """Holds what the library says until its call has returned, since a handler may raise."""

    def __init__(self, handler: Callable[[Diagnostic], object] | None) -> None:
        waiting: list[Diagnostic] = []

        def keep(_: object, pointer: Any) -> None:
            waiting.append(native.to_diagnostic(pointer.contents))

        self._waiting = waiting
        self._handler = handler or _warn
        self.callback = native.OnLog(keep)

    def check(self, status: int) -> int:
        """As native.check(), and passes on what was logged during the call."""
        try:
            return native.check(status)
        finally:
            while self._waiting:
                self._handler(self._waiting.pop(0))
