"""The built-in providers, predictors and protocols, registered as any plugin's are."""

import xlbench

__stateless__ = True  # nothing here keeps scores or edits a table, so folds need not be watched


@xlbench.hookimpl
def xlbench_features() -> list[type[xlbench.FeatureProvider]]:
    from .features import PROVIDERS

    return PROVIDERS


@xlbench.hookimpl
def xlbench_predictors() -> list[type[xlbench.Predictor]]:
    from .predictors import PREDICTORS

    return PREDICTORS


@xlbench.hookimpl
def xlbench_protocols() -> list[xlbench.Protocol]:
    from .protocols import PROTOCOLS

    return PROTOCOLS
