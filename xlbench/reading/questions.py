"""What only the user can settle about a file, asked all at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import call_with, current_style, option
from ..base.wording import quoted
from .read_options import Options

Result = TypeVar("Result")


class OpenQuestion(InputError):
    """`advice` names options, and `answer` has values of them that would settle it."""

    def __init__(self, fault: str, advice: str = "", **answer: Any) -> None:
        super().__init__(f"{fault} {advice}".rstrip())
        self.fault, self.answer = fault, answer


def doubt(error: InputError) -> None:
    """Stop at a reading that is possible but unlikely. A TOML file is taken at its word, with a note."""
    if current_style() != "toml":
        raise error
    note(str(error))


def which(name: str, choices: Sequence[str], value: str = "COL") -> OpenQuestion:
    fault = f"any of {quoted(choices, 20)} could be the {name}."
    return OpenQuestion(fault, f"Choose one with {option(name, value)}.", **{name: choices[0]})


def which_value(subject: str, columns: Mapping[str, Sequence[str]], remark: str = "") -> OpenQuestion:
    differences = "; ".join(f"{name!r} ({quoted(values)})" for name, values in columns.items())
    name, values = min(columns.items(), key=lambda item: len(item[1]))
    each = "" if current_style() == "toml" else f", or read each with {option('by', name)}"
    choice = f"Choose one, as in {option('where', {name: values[0]})}{each}."
    return OpenQuestion(f"{subject} differ in {differences}.", choice + remark, where={name: values[0]})


def asking_once(attempt: Callable[[Options], Result], options: Options, fixes: Mapping[str, str]) -> Result:
    """After a question, go on with a trial answer to find the next. Nothing so read is returned."""
    messages: list[str] = []
    answers: dict[str, Any] = {}
    trial = options
    while True:
        try:
            result = attempt(trial)
        except InputError as error:
            if not messages and not isinstance(error, OpenQuestion):
                raise
            if str(error) in messages:
                break
            messages.append(str(error))
            answers = _merged(answers, getattr(error, "answer", {}))
            # Labels are the last to be asked about.
            if not isinstance(error, OpenQuestion) or "label" in answers:
                break
            trial = replace(options, **_merged({"where": options.where}, answers))
        else:
            if not messages:
                return result
            break
    given = vars(options) | {"feature": options.features, "label": fixes}
    given = {name: value for name, value in given.items() if value not in (None, {}, (), [])}
    call = call_with(answers, _merged(given, answers))
    text = "\n  ".join([f"{len(messages)} things to settle", *messages]) if messages[1:] else messages[0]
    steps = ["Check the choices here, each the first of its kind"] * bool(answers.keys() - {"label"})
    steps += ["Put a language's code in place of CODE"] * ("label" in answers)
    raise InputError(f"{text}\n{'. '.join(steps)}:\n  {call}")


def _merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    nested = first.keys() & second.keys() & {"where", "label"}
    return {**first, **second, **{name: {**first[name], **second[name]} for name in nested}}
