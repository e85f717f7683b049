"""Notes and progress on sys.stderr, which in a notebook is not the process's standard error."""

import logging
import sys
import time
from collections.abc import Sequence

from . import _core

logger = logging.getLogger("mgmoments")


class Display:
    """Rewrites one line on a terminal or in a notebook, and elsewhere adds one now and then."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._rewrites = sys.stderr is not None and (
            sys.stderr.isatty() or "ipykernel" in sys.modules
        )
        self._next_update = 0.5 if self._rewrites else 5.0
        self._width = 0

    def note(self, text: str) -> None:
        self.erase()
        logger.warning("%s", _core.printable(text))

    def show(self, stage: str, detail: str, done: float | None, left: float | None) -> None:
        now = time.monotonic() - self._started
        if now < self._next_update or not logger.isEnabledFor(logging.WARNING):
            return
        parts = [stage, done and f"{done:.0%}", left and f"{left:.0f} s left", detail]
        line = _core.printable("  ".join(part for part in parts if part))
        if self._rewrites:
            line = line[:79]  # a line that wraps cannot be rewritten
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
            self._width = len(line)
        else:
            print(f"[{now:.0f} s] {line}", file=sys.stderr, flush=True)
            self._next_update = now + min(now, 300)

    def erase(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [
        [f"{cell:.4g}" if isinstance(cell, float) else _core.printable(str(cell)) for cell in row]
        for row in [header, *rows]
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)
