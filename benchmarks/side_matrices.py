"""RMSE for a held-out target of massive-intent, without and with three small models as side matrices."""

import click
import pandas as pd

import xlbench

SIDES = ["massive-intent-bloomz", "massive-intent-smollm-360m", "massive-intent-smollm-135m"]


@click.command(help=__doc__)
@click.option("-m", "--method", "methods", multiple=True, default=["proxylm", "xlpredict"])
@click.option(
    "-p", "--protocol", default="new-target", help="Or lolo, which hides the target as a source too."
)
@click.option("-j", "--jobs", type=int)
def main(methods: tuple[str, ...], protocol: str, jobs: int | None) -> None:
    harness, rows = xlbench.Harness(jobs=jobs), []
    for sides in ([], SIDES):
        results = xlbench.evaluate("massive-intent", methods, protocol, sides=sides, harness=harness)
        scores = results.scores.query("view == 'new-target' and metric == 'rmse'").set_index("method")
        held = results.predictions.query("view == 'new-target'")
        squared = (held["predicted"] - held["score"]) ** 2
        by_target = squared.groupby([held["method"], held["target"]]).mean() ** 0.5
        rows += [
            # ProxyLM's authors report the last of these.
            [method, len(sides), *scores.loc[method, ["value", "low", "high"]], by_target[method].mean()]
            for method in scores.index
        ]
    columns = ["method", "side matrices", "rmse", "low", "high", "mean of targets' rmse"]
    click.echo(xlbench.render(pd.DataFrame(rows, columns=columns)))


if __name__ == "__main__":
    main()
