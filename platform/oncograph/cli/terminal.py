"""Shows progress on standard error: bars on a terminal, and plain lines for slow work elsewhere."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from oncograph.progress import Advance, Listener

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 2


class Terminal(Listener):
    def say(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)

    @cached_property
    def _bars(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        columns = (
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
        )
        return progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

    @contextmanager
    def task(self, label: str, total: float | None) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            announcement = threading.Timer(QUIET_SECONDS, self.say, [f"{label} ..."])
            announcement.start()
            try:
                yield lambda _: None
            finally:
                announcement.cancel()
            return
        bars = self._bars
        bars.start()
        bar = bars.add_task(label, total=total)
        try:
            yield lambda amount: bars.advance(bar, amount)
        finally:
            bars.remove_task(bar)
            if not bars.tasks:
                bars.stop()
