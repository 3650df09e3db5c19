"""A progress bar on standard error, shown only in a terminal and only once the work is long."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from harmonist.progress import listening

_PATIENCE = 0.5


@contextmanager
def progress_bars() -> Iterator[None]:
    started = monotonic()
    bar: Any = None
    showing = ""

    def show(label: str, done: int, total: int | None) -> None:
        nonlocal bar, showing
        if monotonic() - started < _PATIENCE:
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
        if label != showing:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(showing := label, total=total)
        bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack, listening(show if sys.stderr.isatty() else None):
        yield
