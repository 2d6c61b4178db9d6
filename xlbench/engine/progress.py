"""The progress bar, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(total: int, wanted: bool) -> Iterator[Callable[[str, int], None]]:
    """Yields `advance(label, steps)`."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda label, steps: None
        return
    from rich import progress
    from rich.console import Console

    columns = [progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()]
    columns.append(progress.TextColumn("{task.description}", markup=False))
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda label, steps: bar.update(task, advance=steps, description=label)
