"""The five hooks. Each returns a list of classes or instances."""

from collections.abc import Iterable

import pluggy

hookspec = pluggy.HookspecMarker("xlbench")
hookimpl = pluggy.HookimplMarker("xlbench")


class Hooks:
    @hookspec
    def xlbench_matrices(self) -> Iterable[object] | None:
        """`MatrixSource`s."""

    @hookspec
    def xlbench_features(self) -> Iterable[object] | None:
        """`FeatureProvider`s."""

    @hookspec
    def xlbench_predictors(self) -> Iterable[object] | None:
        """`Predictor`s."""

    @hookspec
    def xlbench_protocols(self) -> Iterable[object] | None:
        """`Protocol`s."""

    @hookspec
    def xlbench_commands(self) -> Iterable[object] | None:
        """`click.Command`s, which become `xlbench NAME`."""
