"""Runs the dense JAX models of export.py on a graph far too large for its dense form."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

NODES, EDGES = 100_003, 40_000


def by_rows(a, values):
    """A matrix with the pattern of `a` and other values."""
    return sp.csr_matrix((values, (a.row, a.col)), a.shape)


class Models(unittest.TestCase):
    def setUp(self):
        random = np.random.default_rng(3)
        ends = random.integers(0, NODES, (2, EDGES))
        weights = random.uniform(0.5, 1.5, EDGES).astype("f4")
        self.a = sp.csr_matrix((weights, tuple(ends)), (NODES, NODES)).tocoo()
        self.x = random.standard_normal((NODES, 4), "f4")

    def run_model(self, name, dense_inputs, outputs, *flags):
        model = Path(__file__).with_name("Inputs") / f"{name}.mlir"
        command = [os.environ["SPCC"], "run", model, "--sparse", "0=csr", "--input", "a.npz"]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            sp.save_npz(folder / "a.npz", self.a, compressed=False)
            for number, array in enumerate(dense_inputs):
                np.save(folder / f"in{number}.npy", array)
                command += ["--input", f"in{number}.npy"]
            command += [word for output in outputs for word in ("--output", output)]
            done = subprocess.run([*command, *flags], cwd=folder, capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            readers = {".npy": np.load, ".mtx": scipy.io.mmread}
            return [readers[Path(output).suffix](str(folder / output)) for output in outputs]

    def test_components(self):
        (labels,) = self.run_model("components", [], ["labels.npy"])
        groups = connected_components(self.a, directed=False)[1]
        firsts = np.unique(groups, return_index=True)[1]
        np.testing.assert_array_equal(labels, firsts[groups])

    def test_viterbi(self):
        emissions = self.x.T[:3].copy()
        last, choices = self.run_model("viterbi", [emissions], ["last.npy", "choices.npy"])
        scores = np.zeros(NODES)
        for emitted, chosen in zip(emissions, choices):
            paths = scores[self.a.row] + np.log(self.a.data)
            best = np.full(NODES, -np.inf)
            np.maximum.at(best, self.a.col, paths)
            wins = (paths == best[self.a.col]) & np.isfinite(paths)
            expected = np.zeros(NODES)
            expected[self.a.col[wins]] = self.a.row[wins]
            np.testing.assert_array_equal(chosen, expected)
            scores = best + emitted
        np.testing.assert_allclose(last, scores, atol=1e-5)

    def test_markov_clustering(self):
        (got,) = self.run_model("markov_clustering", [], ["flow.mtx"], "--sparse", "result0=csr")
        flow = self.a.astype("f8")
        for _ in range(2):
            flow = (flow @ flow).power(2)
            flow = flow @ sp.diags(1 / np.maximum(flow.sum(0).A1, 1e-9))
        self.assertGreater(flow.nnz, 1000)
        self.assertLess(abs(got - flow).max(), 1e-5)

    def test_spring_forces(self):
        (forces,) = self.run_model("spring_forces", [self.x], ["forces.npy"])
        gaps = self.x[self.a.row] - self.x[self.a.col]
        pulls = 2 * (1 - self.a.data / np.sqrt((gaps**2).sum(1) + 1))[:, None] * gaps
        expected = np.zeros(self.x.shape)
        np.add.at(expected, self.a.row, -pulls)
        np.add.at(expected, self.a.col, pulls)
        np.testing.assert_allclose(forces, expected, atol=1e-4)

    def test_modularity(self):
        (got,) = self.run_model("modularity", [self.x], ["q.npy"])
        x, degrees = self.x.astype("f8"), self.a.sum(1).A1
        expected = x.T @ (self.a @ x) - np.outer(degrees @ x, degrees @ x) / degrees.sum()
        np.testing.assert_allclose(got, expected, atol=0.05)

    def test_biased_attention(self):
        (got,) = self.run_model("biased_attention", [self.x], ["y.npy"])
        a, x = (self.a + sp.eye(NODES)).tocoo(), self.x.astype("f8")
        weights = by_rows(a, np.exp((x[a.row] * x[a.col]).sum(1)))
        np.testing.assert_allclose(got, weights @ x / weights.sum(1).A, atol=1e-4)


if __name__ == "__main__":
    unittest.main()
