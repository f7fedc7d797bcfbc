"""`spcc run` reads what NumPy and SciPy write, and they read back exactly what it writes."""

import gzip
import tarfile
import unittest

import numpy as np
import scipy.io
import scipy.sparse

from workspace import Workspace

CSR = "#sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>"
DTYPES = {
    "i1": "?", "i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8",
    "ui8": "u1", "ui16": "u2", "ui32": "u4", "ui64": "u8",
    "f16": "f2", "f32": "f4", "f64": "f8", "complex<f32>": "c8", "complex<f64>": "c16",
}  # fmt: skip


def extremes(dtype):
    """A 2x3 matrix of the values that are hardest to print."""
    kind = np.dtype(dtype).kind
    if kind == "b":
        return np.eye(2, 3, dtype=bool)
    if kind in "iu":
        return np.array([[np.iinfo(dtype).min, 0, 1], [0, np.iinfo(dtype).max, 0]], dtype)
    limits = np.finfo(dtype)
    values = np.array([[limits.max, 0, 0.1], [limits.smallest_subnormal, -np.inf, np.nan]], dtype)
    if kind == "c":
        values[0, 2] += 1j / 3
    return values


class Exchange(Workspace):
    def copy(self, types, inputs, outputs, status=0):
        """Runs a model that returns its arguments."""
        names = [f"%a{i}" for i in range(len(types))]
        parameters = ", ".join(f"{name}: {kind}" for name, kind in zip(names, types))
        listed = ", ".join(types)
        body = f"return {', '.join(names)} : {listed}"
        self.write("copy.mlir", f"func.func @main({parameters}) -> ({listed}) {{ {body} }}")
        flags = [f"--input={name}" for name in inputs] + [f"--output={name}" for name in outputs]
        return self.call("spcc", "run", "copy.mlir", *flags, status=status)

    def assert_all_read_as(self, inputs, matrix):
        outputs = [f"{name}.out.npy" for name in inputs]
        self.copy([f"tensor<?x?xf64, {CSR}>"] * len(inputs), inputs, outputs)
        for name in outputs:
            np.testing.assert_array_equal(np.load(self.folder / name), matrix, name)

    def test_each_element_comes_back_exactly(self):
        types = [f"tensor<2x3x{element}>" for element in DTYPES]
        for dtype in DTYPES.values():
            swapped = extremes(dtype).astype(np.dtype(dtype).newbyteorder(">"), order="F")
            np.save(self.folder / f"in{dtype}.npy", swapped)
        inputs = [f"in{dtype}.npy" for dtype in DTYPES.values()]
        outputs = [f"{dtype}.{suffix}" for suffix in ("npy", "mtx") for dtype in DTYPES.values()]
        self.copy(types * 2, inputs * 2, outputs)
        for dtype in DTYPES.values():
            array = np.load(self.folder / f"{dtype}.npy")
            self.assertEqual(array.dtype, dtype)
            np.testing.assert_array_equal(array, extremes(dtype))
            matrix = scipy.io.mmread(self.folder / f"{dtype}.mtx")
            np.testing.assert_array_equal(matrix.toarray(), extremes(dtype), dtype)

    def test_archives_of_each_layout(self):
        matrix = scipy.sparse.random(6, 8, 0.4, random_state=1)
        layouts = {name: matrix.asformat(name) for name in ("csr", "csc", "coo", "dia")}
        layouts["bsr"] = matrix.tobsr((3, 2))
        for name, stored in layouts.items():
            scipy.sparse.save_npz(self.folder / name, stored, compressed=name != "coo")
        np.savez(self.folder / "dense", matrix.toarray())
        self.assert_all_read_as([f"{name}.npz" for name in [*layouts, "dense"]], matrix.toarray())

    def test_text_however_it_is_packed(self):
        half = scipy.sparse.random(5, 5, 0.4, random_state=2)
        matrix = half + half.T
        scipy.io.mmwrite(self.folder / "sparse.mtx", matrix, precision=17)
        scipy.io.mmwrite(self.folder / "array.mtx", matrix.toarray(), precision=17)
        text = (self.folder / "sparse.mtx").read_text()
        (self.folder / "a.mtx.gz").write_bytes(gzip.compress(text.encode()))
        (self.folder / "wide.mtx").write_text(text, "utf-16")
        inputs = ["sparse.mtx", "array.mtx", "a.mtx.gz", "wide.mtx"]
        self.assert_all_read_as(inputs, matrix.toarray())

    def test_refusals_name_the_users_file(self):
        packed = gzip.compress(b"1 1 1\n0 1 1\n")
        (self.folder / "zero.tns.gz").write_bytes(packed)
        (self.folder / "cut.tns.gz").write_bytes(packed[:-6])
        (self.folder / "broken.npz").write_bytes(b"PK\3\4 and no more")
        np.savez(self.folder / "two", a=[1], b=[2])
        with tarfile.open(self.folder / "bundle.tar.gz", "w:gz") as archive:
            archive.add(self.folder / "two.npz")
        for name, message in {
            "bundle.tar.gz": "bundle.tar.gz: the file is a tar archive",
            "zero.tns.gz": "zero.tns.gz:2: found the coordinate 0",
            "cut.tns.gz": "cut.tns.gz: cannot decompress",
            "broken.npz": "broken.npz: cannot unzip",
            "two.npz": "two.npz: found no format.npy",
        }.items():
            self.assertIn(message, self.copy(["tensor<2x2xf32>"], [name], ["out.npy"], status=1))
            self.assertFalse((self.folder / "out.npy").exists())


if __name__ == "__main__":
    unittest.main()
