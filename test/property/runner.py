"""Runs a program through `spcc run`, and compares its results with the reference."""

import os
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from formats import TWO_OF_FOUR
from program import Printer, Program, Value

SECONDS = 600


def write_input(value: Value, stem: Path) -> Path:
    """Some sparse inputs are lists in no order, with zeros among their entries."""
    values = value.data.values.astype(value.element.file_dtype)
    listable = value.encoding and TWO_OF_FOUR not in value.encoding and values.dtype.kind != "c"
    if not listable or values.size > 2000 or np.count_nonzero(values) % 3:
        np.save(stem.with_suffix(".npy"), values)
        return stem.with_suffix(".npy")
    rng = np.random.default_rng(values.size)
    cells = rng.permutation(np.argwhere((values != 0) | (rng.random(values.shape) < 0.1)))
    rows = [(values.ndim, len(cells)), values.shape]
    rows += [(*(cell + 1), values[tuple(cell)].item() + 0) for cell in cells]
    lines = ["# extended FROSTT format", *(" ".join(map(str, row)) for row in rows)]
    stem.with_suffix(".tns").write_text("\n".join(lines) + "\n")
    return stem.with_suffix(".tns")


def difference(value: Value, path: Path) -> str | None:
    got, want = np.load(path), value.data.values
    if (got.shape, got.dtype) != (want.shape, value.element.file_dtype):
        return f"got {got.dtype}{got.shape}, want {value.element.name}{want.shape}"
    with np.errstate(invalid="ignore"):
        right = got == want
        if value.element.precision:
            right |= np.abs(got.astype(want.dtype) - want) <= value.data.error
    if right.all():
        return None
    cell = tuple(np.argwhere(~np.asarray(right))[0])
    return (
        f"{np.sum(~right)} of {want.size} cells are wrong: at {cell} "
        f"got {got[cell]}, want {want[cell]} within {value.data.error[cell]:.2g}"
    )


@dataclass(frozen=True)
class Runner:
    spcc: Path
    flags: tuple[str, ...]
    threads: int
    encoded: bool

    def prepare(self, program: Program, folder: Path) -> list[str]:
        """Writes the model and its inputs, and returns the command to run in `folder`."""
        (folder / "model.mlir").write_text(Printer(self.encoded).module(program))
        command = [str(self.spcc), "run", "model.mlir", *self.flags]
        for index, value in enumerate(program.arguments()):
            command += ["--input", write_input(value, folder / f"in{index}").name]
        for index in range(len(program.results)):
            command += ["--output", f"out{index}.npy"]
        return command

    def failure(self, program: Program) -> str | None:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            try:
                done = subprocess.run(
                    self.prepare(program, folder),
                    cwd=folder,
                    env={**os.environ, "SPCC_NUM_THREADS": str(self.threads)},
                    capture_output=True,
                    text=True,
                    timeout=SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                return f"no answer in {SECONDS} s"
            if done.returncode:
                return f"exit {done.returncode}: {done.stderr.strip()[:400]}"
            for index, value in enumerate(program.results):
                if problem := difference(value, folder / f"out{index}.npy"):
                    return f"result {index}: {problem}"
        return None

    def save(self, program: Program, folder: Path) -> None:
        """Leaves the model, its inputs, the right results and a script that runs it."""
        folder.mkdir(parents=True, exist_ok=True)
        command = shlex.join(self.prepare(program, folder))
        (folder / "run.sh").write_text(f"SPCC_NUM_THREADS={self.threads} {command}\n")
        for index, value in enumerate(program.results):
            np.save(folder / f"want{index}.npy", value.data.values)
