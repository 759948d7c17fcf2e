"""Held-out log loss of flashnn's optimiser and of Anki's.

    python -m benchmarks.optimizer_quality [--learners N] [--million] [LOG.csv | LOG.apkg ...]

Both are given the first 80% of a log, and scored on the later-day reviews of the rest. The exit
status is 1 if flashnn's mean loss is the higher in any row.
"""

import argparse
import sys
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.learners import Log, simulate, true_parameters
from benchmarks.review_logs import anki_fit, read_csv, read_package, sample_logs
from flashnn.memory.optimizer import optimize
from flashnn.memory.parameters import DEFAULT_PARAMETERS

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"
TRAINING_SHARE = 0.8
DAYS_BY_ANSWERS = {1_000: 60, 3_000: 120, 10_000: 365, 40_000: 365}


def held_out_losses(log: Log) -> tuple[float, float, float]:
    """The loss of the defaults, of Anki's fit, and of the parameters that flashnn would use."""
    split = int(TRAINING_SHARE * len(log.card))
    training = log.take(slice(split))
    ours = optimize(*training, DEFAULT_PARAMETERS).parameters
    defaults, anki, flashnn = (
        log.log_loss(w, split) for w in (DEFAULT_PARAMETERS, anki_fit(training), ours)
    )
    return defaults, anki, flashnn


def groups(paths: list[Path], learners: int) -> Iterator[tuple[str, list[Log]]]:
    for path in paths:
        yield path.name, [read_csv(path) if path.suffix == ".csv" else read_package(path)]
    if SAMPLES.is_dir():
        yield from ((name, [log]) for name, log in sample_logs(SAMPLES).items())
    for answers, days in DAYS_BY_ANSWERS.items():
        seeds = range(answers, answers + learners)
        # Every other learner has easy and hard cards, and good and bad days, that FSRS cannot see.
        logs = [
            simulate(true_parameters(seed), answers, seed, days, unevenness=0.7 * (seed % 2))
            for seed in seeds
        ]
        if logs:
            yield "simulated", logs


def report_million() -> None:
    log = simulate(true_parameters(0), 1_000_000, seed=0, days=1825)
    start = time.process_time()
    optimize(*log, DEFAULT_PARAMETERS)
    seconds = time.process_time() - start
    tracemalloc.start()
    optimize(*log, DEFAULT_PARAMETERS)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    print(f"1,000,000 answers: {seconds:.2f} s of CPU, {peak:.0f} MiB on top of the log")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("logs", nargs="*", type=Path, help="more real logs")
    parser.add_argument("--learners", type=int, default=16, help="simulated learners of each size")
    parser.add_argument("--million", action="store_true", help="also time a million answers")
    arguments = parser.parse_args()

    print(f"{'log':<16}{'answers':>8}{'defaults':>10}{'Anki':>8}{'flashnn':>9}  no worse in")
    is_behind = False
    for name, logs in groups(arguments.logs, arguments.learners):
        losses = np.array([held_out_losses(log) for log in logs])
        defaults, anki, flashnn = losses.mean(axis=0)
        no_worse = np.count_nonzero(losses[:, 2] <= losses[:, 1])
        print(
            f"{name:<16}{len(logs[0].card):>8,}{defaults:>10.4f}{anki:>8.4f}{flashnn:>9.4f}"
            f"  {no_worse} of {len(logs)}",
            flush=True,
        )
        is_behind |= bool(flashnn > anki)
    if arguments.million:
        report_million()
    return int(is_behind)


if __name__ == "__main__":
    sys.exit(main())
