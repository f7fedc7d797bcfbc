"""Custom calls that take or give the arrays of a sparse tensor."""

import unittest

import numpy as np

from self_checking import Program, type_of


def sparse_type(shape, levels):
    dimensions = ", ".join(level.split()[0] for level in levels)
    encoding = f"#sparse_tensor.encoding<{{ map = ({dimensions}) -> ({', '.join(levels)}) }}>"
    return f"tensor<{shape}xf32, {encoding}>"


CSR = sparse_type("3x4", ["i : dense", "j : compressed"])
COO = sparse_type("3x4", ["i : compressed(nonunique)", "j : singleton"])
BATCHES = sparse_type("2x4", ["b : batch", "j : compressed"])
MATRIX = np.float32([[0, 5, 0, 1], [0, 0, 0, 0], [4, 0, 0, 0]])
# Out of order, with a repeat, and padded past the last position.
UNTIDY = np.float32([1, 2, 3, 4, 9]), np.int32([0, 3, 3, 4]), np.int32([3, 1, 1, 0, 4])


class Packing(Program):
    def test_pack(self):
        self.expect(self.call("sparse_tensor_sparse_pack", UNTIDY, CSR), MATRIX)
        arrays = np.float32([5, 1, 4]), np.int64([0, 3]), np.uint8([[0, 1], [0, 3], [2, 0]])
        self.expect(self.call("sparse_tensor_sparse_pack", arrays, COO), MATRIX)
        arrays = (
            np.float32([[5, 1], [4, 9]]),
            np.int32([[0, 2], [0, 1]]),
            np.int32([[1, 3], [0, 0]]),
        )
        self.expect(self.call("sparse_tensor_sparse_pack", arrays, BATCHES), MATRIX[::2])
        arrays = [self.sparse(array) for array in UNTIDY]
        self.expect(self.call("sparse_tensor_sparse_pack", arrays, CSR), MATRIX)
        self.finish()

    def test_unpack_gives_the_used_lengths(self):
        buffers = np.full(4, -1, np.float32), np.zeros(4, np.int16), np.full(5, 7, np.int64)
        types = [*map(type_of, buffers), *["tensor<i32>"] * 3]
        matrix = self.op("convert", [MATRIX], CSR)
        results = self.call("sparse_tensor_sparse_unpack", [matrix, *buffers], *types)
        expected = np.float32([5, 1, 4, -1]), np.int16([0, 2, 2, 3]), np.int64([1, 3, 0, 7, 7])
        for result, value in zip(results, (*expected, *np.int32([3, 4, 3]))):
            self.expect(result, value)
        self.finish()

    def test_csr_product(self):
        for dense in (self.sample((4,)), self.sample((4, 9))):
            expected = MATRIX @ dense
            product = self.call("cpu_csr_sparse_dense_ffi", [*UNTIDY, dense], type_of(expected))
            self.expect(product, expected)
        self.finish()


if __name__ == "__main__":
    unittest.main()
