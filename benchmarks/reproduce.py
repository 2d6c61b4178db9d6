"""Time `xlbench reproduce`, uncached, beside one LOLO of the paper's forest on scikit-learn.

python benchmarks/reproduce.py            the target is at most 5 times scikit-learn's LOLO
python benchmarks/reproduce.py --nested   also what --nested adds; the target is at most 20 times
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time

import pandas as pd

REFERENCE = ["run", "atlas-24-harmsen", "-m", "tuned-forest-sklearn", "-p", "lolo"]


def cost(arguments: list[str], jobs: int, cache: str) -> dict[str, float]:
    """Of the command and its workers. The memory is that of the largest process so far."""
    command = [sys.executable, "-m", "xlbench", *arguments, "-j", str(jobs)]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, env=os.environ | {"XLBENCH_CACHE": cache}, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "wall seconds": time.perf_counter() - start,
        "CPU seconds": after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
        "largest process, MB": after.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--nested", action="store_true")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    parser.add_argument(
        "--cache", help="an empty folder in which to leave the results (default: discard them)"
    )
    options = parser.parse_args()
    runs = {"scikit-learn LOLO": REFERENCE, "reproduce": ["reproduce"]}
    if options.nested:
        runs["added by --nested"] = ["reproduce", "--nested"]  # the rest is in the cache by then
    with tempfile.TemporaryDirectory() as scratch:
        costs = {name: cost(run, options.jobs, options.cache or scratch) for name, run in runs.items()}
    table = pd.DataFrame.from_dict(costs, orient="index")
    for kind in ("wall", "CPU"):
        table[f"{kind} ratio"] = table[f"{kind} seconds"] / table[f"{kind} seconds"].iloc[0]
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
