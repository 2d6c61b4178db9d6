"""Options that several commands take. Each group reaches the command as one dictionary."""

import functools
import os
import tomllib
from collections.abc import Callable
from typing import Any

import click

from ..base.options import Sweep

Command = Callable[..., Any]
GLOBAL_PLUGINS = "xlbench.plugins"  # in click's context: the files given before the command's name


def _assignments(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{text!r} is not of the form {option.metavar}.")
        if pairs.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is given two values.")
    return pairs


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    """Several values, given with commas or by repeating the option, are a sweep."""
    values: dict[str, Sweep] = {}
    for assignment in dict.fromkeys(given):
        [(name, text)] = _assignments(context, option, (assignment,)).items()
        whole, several = _typed(text), _typed(f"[{text}]")
        if whole != text or "," not in text or os.path.exists(text):  # noqa: PTH110
            several = [whole]
        elif not isinstance(several, list):
            several = [_typed(part.strip()) for part in text.split(",") if part.strip()]
        values.setdefault(name, Sweep()).extend(several)
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}


def _typed(text: str) -> Any:
    try:
        return None if text.lower() == "none" else tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _plugins(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return (*context.meta.get(GLOBAL_PLUGINS, ()), *given)


def _group(name: str, doc: str, options: list[click.Option], **fixed: Any) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**arguments: Any) -> Any:
            values = {str(option.name): arguments.pop(str(option.name)) for option in options}
            given = {key: value for key, value in values.items() if value not in (None, (), {})}
            return command(**arguments, **{name: fixed | given})

        gathered.__click_params__ = [*getattr(command, "__click_params__", []), *reversed(options)]  # type: ignore[attr-defined]
        return gathered

    decorate.__doc__ = doc
    return decorate


def _option(*names: str, **settings: Any) -> click.Option:
    return click.Option(names, **settings)


def _pairs(*names: str, **settings: Any) -> click.Option:
    return _option(*names, multiple=True, **{"callback": _assignments, **settings})


def _choice(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


reading_options = _group(
    "reading",
    "Add the options for reading a file. The command gets them as the dictionary `reading`.",
    [
        _option("--rows", type=_choice("source", "target"), help="What the rows of a wide table are."),
        _option("--source", metavar="COL", help="The column of the language trained on."),
        _option("--target", metavar="COL", help="The column of the language evaluated."),
        _option("--score", metavar="COL", help="The column of scores."),
        _option("--sheet", metavar="NAME", help="The sheet of a workbook."),
        _option("--table", metavar="N|TITLE", help="One of several tables in a file or sheet."),
        _option("--pattern", help="The paths in a folder of runs, as in '{model}_{source}_seed{seed}'."),
        _pairs("--where", metavar="COL=VALUE", help="Keep only these rows."),
        _option(
            "--by",
            metavar="COL,...",
            multiple=True,
            help="A matrix for each value, in commands that take several.",
        ),
        _option("--feature", metavar="COL", multiple=True, help="A column that predictors may see."),
        _option("--lower-is-better/--higher-is-better", default=None, help="The direction of the scores."),
        _option(
            "--transform", type=_choice("log", "none"), help="Score in logs (the default for perplexity)."
        ),
        _pairs("--label", metavar="LABEL=CODE", help="The language that a label stands for."),
    ],
)

_REGISTRY = [
    _option(
        "--plugin",
        "plugins",
        metavar="FILE",
        multiple=True,
        callback=_plugins,
        help="A Python file of hooks.",
    ),
    _option("--registry", metavar="DIR", multiple=True, help="A folder of matrix, method and suite TOML."),
]
_SECONDS = click.FloatRange(0, 1e7, min_open=True)
_WORKERS = [
    _option(
        "-j",
        "--jobs",
        type=click.IntRange(-1),
        metavar="N",
        help="Worker processes; 0 for none. [default: one a core]",
    ),
    _option("--timeout", type=_SECONDS, metavar="SECONDS", help="Limit for one fold, provider or check."),
]
_RUNNING = [
    _pairs(
        "--set",
        "settings",
        metavar="NAME.OPTION=VALUE",
        callback=_settings,
        help="A setting of a registered method or provider. A,B,C gives a row each.",
    ),
    _option("--corpus", metavar="NAME|DIR", help="Text for overlaps: udhr, sib-200, wikipedia or a folder."),
    _option("--cache/--no-cache", default=True, help="Reuse and keep results."),
    _option("--scheduler", metavar="ADDRESS", help="Run folds on this Dask cluster."),
]
registry_options = _group("setup", "Add --plugin and --registry, as the dictionary `setup`.", _REGISTRY)
worker_options = _group("setup", "Those, with -j and --timeout.", _REGISTRY + _WORKERS, progress=True)
setup_options = _group(
    "setup", "Add the options of `Harness`, as `setup`.", _REGISTRY + _WORKERS + _RUNNING, progress=True
)

FORMATS = _choice("table", "json", "csv", "markdown", "latex")
format_option = click.option("--format", type=FORMATS, default="table", show_default=True)
format_option.__doc__ = "Add --format, for `echo_table`."
repeats_option = click.option(
    "--repeats",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="How many random partitions a protocol makes.",
)
sides_option = click.option(
    "--with",
    "sides",
    metavar="MATRIX|FILE",
    multiple=True,
    help="Another model's or task's scores, as evidence.",
)
predictions_option = click.option(
    "--predictions", metavar="FILE", multiple=True, help="Predictions for `xlbench folds`: adds a row."
)
uses_option = click.option(
    "--uses",
    metavar="WHAT,...",
    help="Only methods that use no more than this: none, own-columns, model, other-studies, side-matrix.",
)
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="Seeds folds and methods.")
seed_option.__doc__ = "Add --seed."


def method_options(command: Command) -> Command:
    method = click.option(
        "-m", "--method", metavar="METHOD", help="Predict with this method: a name or a TOML file."
    )
    limits = click.option(
        "--range",
        "limits",
        type=(float, float),
        metavar="LOW HIGH",
        help="The lowest and highest possible score.",
    )
    return method(limits(seed_option(command)))


def grid_options(command: Command) -> Command:
    command = click.option("--square", is_flag=True, help="Every language is a source and a target.")(command)
    for name, ends in (
        ("--add-targets", "targets"),
        ("--add-sources", "sources"),
        ("--add", "both sources and targets"),
    ):
        add = click.option(name, metavar="LANG,...", multiple=True, help=f"More languages, as {ends}.")
        command = add(command)
    return command
