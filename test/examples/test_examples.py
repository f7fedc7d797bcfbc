"""Builds and runs each example, and checks what it prints against NumPy."""

import os
import shutil
import sys
import unittest

import numpy as np
from scipy import sparse

from workspace import AARCH64, EXAMPLES, Workspace


def numbers(text):
    return np.array([float(word) for word in text.split() if word != "..."])


class Examples(Workspace):
    def copy(self, example):
        shutil.copytree(EXAMPLES / example, self.folder, dirs_exist_ok=True)

    def check_layer(self, output):
        a = 2 * np.eye(6) - np.eye(6, k=1)
        a[3] = 0
        expected = np.maximum(a @ np.arange(24).reshape(6, 4) + [1, 0, -1, -8], 0)
        np.testing.assert_array_equal(numbers(output), expected.ravel())

    def check_spmv(self, output):
        np.testing.assert_array_equal(numbers(output), [1, 2, 2, 2, 998**2 - 2 * 999**2])

    def test_layer(self):
        self.copy("layer")
        self.call("make")
        self.check_layer(self.call("./main"))

    def test_layer_on_arm(self):
        self.copy("layer")
        search = f"PKG_CONFIG_PATH={self.prefix}/lib/{AARCH64}/pkgconfig"
        self.call("make", f"CC={AARCH64}-gcc", search)
        self.check_layer(self.call("qemu-aarch64", "-L", f"/usr/{AARCH64}", "./main"))

    def test_cmake(self):
        self.build_with_cmake(EXAMPLES / "cmake")
        self.check_spmv(self.call("build/main"))

    def test_arm(self):
        toolchain = f"--toolchain={EXAMPLES}/arm/aarch64.cmake"
        self.build_with_cmake(EXAMPLES / "cmake", toolchain)
        self.check_spmv(self.call("qemu-aarch64", "build/main"))

    def test_gcn(self):
        self.build_with_cmake(EXAMPLES / "gcn")
        nodes = np.arange(1000)
        looped = np.eye(1000)
        looped[nodes[1:], nodes[1:] // 2] = looped[nodes[1:] // 2, nodes[1:]] = 1
        scale = looped.sum(axis=1) ** -0.5
        normalized = scale[:, None] * looped * scale
        features, first, second = (
            np.sin(np.arange(rows * columns) ** 2).reshape(rows, columns)
            for rows, columns in [(1000, 8), (8, 16), (16, 3)]
        )
        scores = np.exp(normalized @ np.maximum(normalized @ features @ first, 0) @ second)
        expected = scores / scores.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(
            numbers(self.call("build/main")), expected[:5].ravel(), atol=1e-4
        )

    def test_entry_points(self):
        self.compile_c(EXAMPLES / "entry_points/main.c")
        self.assertEqual(self.call("./main"), "(2, 0) = 2\n(1, 1) = 3\n(0, 3) = 5.5\n")

    def test_python(self):
        self.call("spcc", EXAMPLES / "python/square.mlir", "-o", "libsquare.so")
        words = self.call(sys.executable, EXAMPLES / "python/main.py", "./libsquare.so").split()
        self.assertGreater(int(words[0]), 10000)
        self.assertLess(float(words[-1]), 1e-12)

    def test_mpi(self):
        self.copy("mpi")
        self.call("make")
        # Two processes on this machine, which talk over loopback and shared memory only.
        mpirun = ["mpirun", "--oversubscribe", "-n", "2", "--mca", "btl", "self,vader"]
        mpirun += ["--mca", "pml", "ob1", "--mca", "oob_tcp_if_include", "lo"]
        if os.geteuid() == 0:
            mpirun.append("--allow-run-as-root")
        output = self.call(*mpirun, "./main")

        pages = np.arange(100003)
        targets = np.concatenate([(pages + 1) % pages.size, pages // 3])
        links = sparse.csr_matrix((np.full(targets.size, 0.5), (targets, np.tile(pages, 2))))
        ranks = np.full(pages.size, 1 / pages.size)
        for _ in range(50):
            ranks = 0.15 / pages.size + 0.85 * (links @ ranks)
        np.testing.assert_allclose(numbers(output), ranks[[0, 1, -1]], rtol=1e-7)


if __name__ == "__main__":
    unittest.main()
