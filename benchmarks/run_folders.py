"""Reading a folder of 5,000 runs, against `json.load` over its files. CPU time, the best of three.

python benchmarks/run_folders.py
"""

import itertools
import json
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import xlbench

CODES = (  # noqa: SIM905
    "af ar bg bn cs da de el en es et eu fa fi fr he hi hu id it ja ka kk ko lt ml mr nl pl pt ro ru sk sv "
    "sw ta te th tr uk"
).split()
RUNS = 5_000
Files = Iterator[tuple[str, dict[str, object]]]


def trainer_scores(prefix: str) -> dict[str, object]:
    names = ["accuracy", "loss", "runtime", "samples_per_second", "steps_per_second"]
    return {f"{prefix}_{name}": random.random() for name in names}


def trainer(targets: int) -> Files:
    for seed, source in itertools.product(range(RUNS), CODES):
        scores = {key: x for code in CODES[:targets] for key, x in trainer_scores(f"eval_{code}").items()}
        yield f"xlmr_{source}_seed{seed}/eval_results.json", scores | {"epoch": 3.0}


def trainer_for_each_pair() -> Files:
    for seed in range(RUNS):
        for source, target in itertools.permutations(CODES, 2):
            yield f"{source}_to_{target}_seed{seed}/eval_results.json", trainer_scores("eval")


def lm_eval(targets: int) -> Files:
    tasks = [f"xnli_{code}" for code in CODES[:targets]]
    for seed, source in itertools.product(range(RUNS), CODES):
        results = {t: {"alias": t, "acc,none": random.random(), "acc_stderr,none": 0.01} for t in tasks}
        config = {"output_type": "multiple_choice", "metric_list": [{"metric": "acc"}], "repeats": 1}
        whole: dict[str, object] = {
            "results": results,
            "configs": {task: {"task": task, "dataset_path": "xnli", **config} for task in tasks},
            "versions": dict.fromkeys(tasks, 1.0),
            "n-shot": dict.fromkeys(tasks, 0),
            "higher_is_better": {task: {"acc": True} for task in tasks},
        }
        yield f"llama_{source}_seed{seed}/results_2025-01-02T03-04-05.678901.json", whole


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(name: str, files: Files, score: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for file, content in itertools.islice(files, RUNS):
            paths.append(path := Path(folder, file))
            path.parent.mkdir()
            path.write_text(json.dumps(content, indent=4))

        def load() -> None:
            for path in paths:
                with path.open() as stream:
                    json.load(stream)

        rounds = [
            (seconds(load), seconds(lambda: xlbench.read_matrix(folder, score=score))) for _ in range(3)
        ]
    plain, ours = map(min, zip(*rounds, strict=True))
    print(f"{name:32} json.load {plain:.2f} s   read_matrix {ours:.2f} s   ratio {ours / plain:.1f}")


if __name__ == "__main__":
    measure("Trainer, 15 targets a run", trainer(15), "accuracy")
    measure("Trainer, one pair a run", trainer_for_each_pair(), "eval_accuracy")
    measure("lm-evaluation-harness, 15 tasks", lm_eval(15), "acc")
