"""What the user should know besides the result. The CLI prints the `xlbench` logger to standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

logger = logging.getLogger("xlbench")


def note(*lines: str) -> None:
    """Tell the user something besides the result, through the `xlbench` logger."""
    for line in lines:
        logger.info("%s", line)


def warn(line: str) -> None:
    logger.warning("%s", line)


@contextmanager
def progress_bar(total: int, wanted: bool) -> Iterator[Callable[[str, int], None]]:
    """Yields `advance(label, steps)`. The bar shows only on a terminal."""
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
