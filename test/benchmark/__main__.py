"""Prints, for each workload, how many times as fast as the fastest peer spcc is."""

import argparse
import os
import re
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

parser = argparse.ArgumentParser("benchmark", description=__doc__)
parser.add_argument("spcc", type=Path)
parser.add_argument("data", nargs="*", help=".mtx and .tns files, or counts of random entries")
parser.add_argument("--threads", type=int, default=2)
parser.add_argument("--only", default="", help="a regular expression for the workloads' names")
options = parser.parse_args()

# The libraries read these as they load.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])
os.environ.update(KMP_BLOCKTIME="2", OPENBLAS_NUM_THREADS="1", JAX_ENABLE_X64="1")
warnings.simplefilter("ignore")

import numpy as np  # noqa: E402
from scipy import io, sparse  # noqa: E402

from . import kernels, models  # noqa: E402
from .compiled import Compiled  # noqa: E402
from .workload import Call, Sparse, Workload, agree, csr  # noqa: E402


def load(source: str) -> Any:
    """The pattern, with values that do not cancel."""
    random = np.random.default_rng(0)
    if source.endswith(".tns"):
        points = np.loadtxt(source, ndmin=2)[:, :-1].astype(np.int32) - 1
        return sparse.coo_array((np.ones(len(points), np.float32), tuple(points.T)))
    if source.isdigit():
        count, size = int(source), int(source) // 10 + 1
        matrix = csr((np.ones(count), random.integers(0, size, (2, count))), shape=(size, size))
    else:
        matrix = csr(io.mmread(source).real)
    matrix.data[:] = random.uniform(0.5, 1.5, matrix.nnz)
    return matrix


def workloads() -> Iterator[tuple[str, str, Callable[[], Workload | None]]]:
    for source in options.data:
        data = load(source)
        makers: dict[str, Any] = kernels.ON_TENSORS if data.ndim == 3 else kernels.ON_MATRICES
        if data.shape == (data.shape[0],) * 2:
            makers = makers | models.ON_GRAPHS
        for name, make in makers.items():
            yield name, Path(source).stem, partial(make, data)
    for name, make_own in models.ON_OWN_DATA.items():
        yield name, "", make_own


def seconds(calls: dict[str, Call]) -> dict[str, float]:
    """The best mean of three rounds. A contender that is far behind runs only in the first."""
    best: dict[str, float] = {}
    for _ in range(3):
        for name, call in calls.items():
            if name in best and best[name] > 4 * min(best.values()):
                continue
            time.sleep(0.004)  # The last contender's threads stop spinning.
            call()
            count, start = 0, time.perf_counter()
            while (elapsed := time.perf_counter() - start) < 0.01:
                call()
                count += 1
            best[name] = min(best.get(name, elapsed), elapsed / count)
    return best


def measure(workload: Workload) -> dict[str, float]:
    expected = next(iter(workload.peers.values()))()
    peers = workload.peers | workload.prepared
    calls = {name: call for name, call in peers.items() if agree(call(), expected)}
    model = Compiled(options.spcc.resolve(), workload)
    can_freeze = any(isinstance(operand, Sparse) for operand in workload.operands)
    for name in ("spcc", "frozen")[: 1 + can_freeze]:
        calls[name], result = model.bind(freezes=name == "frozen")
        if not agree(result, expected):
            raise AssertionError(f"{name} gives a wrong result")
    times = seconds(calls)
    model.close()
    return times


def main() -> None:
    leads: dict[str, list[tuple[float, ...]]] = {}
    for name, source, make in workloads():
        if not re.search(options.only, name) or not (workload := make()):
            continue
        print(f"{name:20}{source[:24]:25}", end="", flush=True)
        times = measure(workload)
        print(*(f"{who}={spent * 1e6:.1f}" for who, spent in times.items()), "us")
        own = times.pop("spcc")
        frozen = times.pop("frozen", own)
        alike = min(spent for who, spent in times.items() if who in workload.peers)
        best = min(times.values())
        leads.setdefault(name, []).append((alike / own, best / own, best / frozen))
    print("\n| Workload | Same input | Peers prepared | Both prepared |\n|---|---|---|---|")
    for name, pairs in leads.items():
        print("|", name, *(f"| {geometric_mean(column):.2f}" for column in zip(*pairs)), "|")


main()
