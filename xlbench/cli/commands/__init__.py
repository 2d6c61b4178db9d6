"""The built-in commands, by task. Each imports what is heavy only when it runs."""

import click

from . import advising, evaluation, lookup, plugin_tools, submission

BUILT_IN: list[click.Command] = [
    evaluation.run,
    evaluation.compare,
    evaluation.ablate,
    evaluation.audit,
    evaluation.folds,
    advising.recommend,
    advising.fill,
    advising.plan,
    lookup.inspect,
    lookup.language,
    lookup.list_registered,
    lookup.fetch,
    lookup.cite,
    plugin_tools.new,
    plugin_tools.check,
    submission.submit,
    submission.verify,
    submission.leaderboard,
]
