"""Checks spcc on random programs.

Each program runs with its sparse encodings and without them, and both must give NumPy's results.
A failure is reduced and saved with its inputs. A seed always stands for the same program and flags.
"""

import argparse
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from random import Random

from generate import generate
from program import Program
from runner import Runner
from shrink import failing_part, shrink

BATCH = 10  # programs that share one run of the compiler
CPUS = {"x86_64": ["native", "native", "x86-64", "x86-64-v2", "x86-64-v3"]}


def runner_for(options: argparse.Namespace, batch: int) -> Runner:
    rng = Random(batch)
    cpu = rng.choice(CPUS.get(platform.machine(), ["native"]))
    flags = ["--target", options.target] if options.target else ["--cpu", cpu]
    flags += ["--storage", rng.choice(["buffers", "buffers", "runtime"])]
    flags += ["--freeze"] if rng.random() < 0.3 else []
    return Runner(options.spcc.resolve(), tuple(flags), rng.choice([1, 2, 3, 5]), encoded=True)


def check(options: argparse.Namespace, seeds: list[int]) -> list[str]:
    """Returns a report for each failure."""
    encoded = runner_for(options, seeds[0] // BATCH)
    remaining = {generate(seed): seed for seed in seeds}
    reports = []
    for runner in (encoded, replace(encoded, encoded=False)):

        def fails(program: Program, runner: Runner = runner) -> bool:
            return runner.failure(program) is not None

        while remaining and (problem := runner.failure(Program.join(list(remaining)))):
            culprits = failing_part(list(remaining), fails)
            smallest = shrink(Program.join(culprits), fails)
            seed, *_ = [remaining.pop(culprit) for culprit in culprits]
            folder = options.save / f"seed-{seed}"
            runner.save(smallest, folder)
            reports.append(f"FAIL {folder}: {runner.failure(smallest) or problem}")
    return reports


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spcc", type=Path, help="the compiler to check")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=100, help="how many programs")
    parser.add_argument("--jobs", type=int, help="how many run at once (default: one for each CPU)")
    parser.add_argument("--target", help="a target other than the host")
    parser.add_argument("--save", type=Path, default=Path("failures"), help="where failures go")
    options = parser.parse_args()

    seeds = range(options.seed, options.seed + options.count)
    batches = [list(batch) for _, batch in groupby(seeds, lambda seed: seed // BATCH)]
    failures = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for batch, reports in zip(batches, pool.map(partial(check, options), batches)):
            failures += len(reports)
            progress = f"{batch[-1] + 1 - options.seed} programs, {failures} failures"
            print(*reports, progress, sep="\n", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
