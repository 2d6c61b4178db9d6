"""The `xlbench` command: finds subcommands, and turns errors into messages and exit statuses."""

import contextlib
import gc
import io
import logging
import os
import shlex
import sys
from collections.abc import Iterator
from typing import Any

import click

from ..base.errors import ExpectedError, InputError, unknown_name
from ..base.notes import logger
from ..base.options import calling, spelling
from ..base.terminal import READABLE, terminal_width
from ..catalog.plugins import load_plugins
from .commands import BUILT_IN
from .flags import GLOBAL_PLUGINS
from .printing import echo_lines


class Notes(logging.Handler):
    """Each note once, on standard error."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.seen:
            self.seen.add(message)
            echo_lines(message, err=True, fg="yellow" if record.levelno > logging.INFO else None)


class Commands(click.Group):
    """Plugins are asked for their commands only when the built-in ones do not do."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *self._from_plugins(ctx)})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self.commands.get(cmd_name) or self._from_plugins(ctx).get(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["xlbench.command"] = shlex.join(["xlbench", *args])
        ctx.terminal_width = min(READABLE, terminal_width(sys.stdout) or 80) - 2
        with _usage_errors_fitted(ctx):
            return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and not args[0].startswith("-") and not self.get_command(ctx, args[0]):
            raise unknown_name("command", args[0], self.list_commands(ctx))
        return super().resolve_command(ctx, args)

    def _from_plugins(self, ctx: click.Context) -> dict[str, click.Command]:
        if "xlbench.commands" not in ctx.meta:
            plugins = load_plugins(ctx.meta.get(GLOBAL_PLUGINS, ()), ["commands"])
            ctx.meta["xlbench.commands"] = {n: c for p in plugins for n, c in p.provides["commands"].items()}
        found: dict[str, click.Command] = ctx.meta["xlbench.commands"]
        return found

    @spelling("cli")
    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
            # Unbuffered, a write to a full disk takes what fits and reports no error.
            sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        gc.set_threshold(100_000)  # imports make many objects and no garbage
        # As in the workers. NumPy's and SciPy's idle threads would spin, which can cost more than the work.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        handler = Notes()
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False
        try:
            return super().main(*args, **kwargs)
        except ExpectedError as error:
            echo_lines(f"Error: {error}", err=True)
            sys.exit(2 if isinstance(error, InputError) else 1)
        except OSError as error:
            with contextlib.suppress(OSError):
                echo_lines(f"Error: {error}", err=True)
            sys.exit(2)
        finally:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)
            logger.propagate = True

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with calling(ctx.meta["xlbench.command"]), _usage_errors_fitted(ctx):
                return super().invoke(ctx)
        except KeyboardInterrupt as stop:
            echo_lines(" ".join(["\nStopped.", *getattr(stop, "__notes__", ())]), err=True)
            ctx.exit(130)


@contextlib.contextmanager
def _usage_errors_fitted(context: click.Context) -> Iterator[None]:
    try:
        yield
    except click.ClickException as error:
        error.show(text := io.StringIO())
        echo_lines(text.getvalue().rstrip("\n"), err=True)
        context.exit(error.exit_code)


def _remember_plugins(context: click.Context, _: click.Parameter, files: tuple[str, ...]) -> None:
    context.meta[GLOBAL_PLUGINS] = files


@click.group(cls=Commands, commands=BUILT_IN, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--plugin",
    metavar="FILE",
    multiple=True,
    is_eager=True,
    expose_value=False,
    callback=_remember_plugins,
    help="A Python file of hooks.",
)
@click.version_option(package_name="xlbench")
def main() -> None:
    """The benchmark for predicting cross-lingual transfer. Start with `xlbench run`."""
