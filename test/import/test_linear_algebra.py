"""Factorisations, solves and Fourier transforms."""

import itertools
import unittest

import numpy as np
import scipy.linalg

from self_checking import Program, listed, type_of


def adjoint(matrices):
    return matrices.swapaxes(-1, -2).conj()


def lapack_options(**letters):
    codes = ", ".join(f"{name} = {ord(letter)} : ui8" for name, letter in letters.items())
    return [f"mhlo.backend_config = {{{codes}}}"]


class LinearAlgebra(Program):
    def definite(self, shape, dtype):
        root = self.sample(shape, dtype)
        return root @ adjoint(root) + np.eye(shape[-1], dtype=dtype)

    def test_cholesky(self):
        for dtype in (np.float32, np.complex128):
            a = self.definite((3, 5, 5), dtype)
            factor = np.linalg.cholesky(a)
            self.expect_op("cholesky", [np.tril(a)], factor, "lower = true", check="almost_eq")
            self.expect_op("cholesky", [np.triu(a)], adjoint(factor), check="almost_eq")
        a = np.float32([[[4, 7], [2, 5]], [[1, 7], [2, 1]]])
        types = type_of(a), "tensor<2xi32>"
        factor, status = self.call(
            "lapack_spotrf_ffi", [a], *types, attributes=lapack_options(uplo="L")
        )
        self.expect(factor, np.float32([[[2, 7], [1, 2]], [[np.nan, 7], [np.nan, np.nan]]]))
        self.expect(status, np.int32([0, 2]))
        self.finish()

    def test_triangular_solve(self):
        a = self.sample((2, 4, 4), np.complex128) / 4 + 3 * np.eye(4)
        transposes = {"NO_TRANSPOSE": lambda m: m, "TRANSPOSE": lambda m: adjoint(m).conj()}
        transposes["ADJOINT"] = adjoint
        for left, lower, name in itertools.product((True, False), (True, False), transposes):
            unit = left != lower
            triangle = np.tril(a) if lower else np.triu(a)
            used = transposes[name](np.where(unit * np.eye(4), 1, triangle))
            x = self.sample((2, 4, 3) if left else (2, 3, 4), np.complex128)
            flags = f"left_side = {left}, lower = {lower}, unit_diagonal = {unit}".lower()
            transpose = f"transpose_a = #stablehlo<transpose {name}>"
            b = used @ x if left else x @ used
            self.expect_op("triangular_solve", [a, b], x, flags, transpose, check="almost_eq")
        upper, x = np.float32([[2, 1], [9, 4]]), self.sample((2, 3))
        options = lapack_options(side="L", uplo="U", trans_x="T", diag="N")
        b = np.triu(upper).T @ x
        self.expect(self.call("lapack_strsm_ffi", [upper, b], type_of(x), attributes=options), x)
        self.finish()

    def test_lu(self):
        singular = np.float64([[1, 2], [2, 4]])
        for a in (*(self.random.normal(size=s) for s in ((6, 6), (3, 5), (5, 3))), singular):
            factors, pivots, status = scipy.linalg.lapack.dgetrf(a)
            expected = factors, np.int32(pivots + 1), np.int32(status)
            results = self.call("lapack_dgetrf_ffi", [a], *map(type_of, expected))
            for result, value in zip(results, expected):
                self.expect(result, value, "almost_eq")
        self.finish()

    def test_fft(self):
        for lengths in ([1], [16], [13], [6, 10], [2, 4, 3]):
            z = self.sample((2, *lengths), np.complex64)
            axes = range(1, z.ndim)
            half = z[..., : lengths[-1] // 2 + 1]
            for name, operand, expected in (
                ("FFT", z, np.complex64(np.fft.fftn(z, axes=axes))),
                ("IFFT", z, np.complex64(np.fft.ifftn(z, axes=axes))),
                ("RFFT", z.real, np.complex64(np.fft.rfftn(z.real, axes=axes))),
                ("IRFFT", half, np.float32(np.fft.irfftn(half, lengths, axes))),
            ):
                attributes = f"fft_type = #stablehlo<fft_type {name}>", listed(
                    "fft_length", lengths
                )
                self.expect_op("fft", [operand], expected, *attributes, check="almost_eq")
        self.finish()

    def test_sparse_operands(self):
        lower, x = np.float64([[2, 0, 0], [0, 1, 0], [1, 0, 4]]), self.sample((3, 2), np.float64)
        self.expect_op("cholesky", [self.sparse(lower @ lower.T)], lower, "lower = true")
        options = lapack_options(side="L", uplo="L", trans_x="N", diag="N")
        operands = self.sparse(lower), self.sparse(lower @ x)
        self.expect(self.call("lapack_dtrsm_ffi", operands, type_of(x), attributes=options), x)
        types = type_of(lower), "tensor<3xi32>", "tensor<i32>"
        self.expect(self.call("lapack_dgetrf_ffi", [self.sparse(lower.T)], *types)[0], lower.T)
        z = np.complex128([0, 1j, 0, 0])
        attributes = "fft_type = #stablehlo<fft_type FFT>", listed("fft_length", [4])
        self.expect_op("fft", [self.sparse(z)], np.fft.fft(z), *attributes)
        self.finish()

    def test_fft_of_a_long_prime_length(self):
        z = self.sample((200_003,), np.complex128)
        attributes = "fft_type = #stablehlo<fft_type FFT>", listed("fft_length", z.shape)
        result = self.op("fft", [self.argument(z, type_of(z))], type_of(z), attributes=attributes)
        self.expect(result, self.argument(np.fft.fft(z), type_of(z)), "almost_eq")
        self.finish()


if __name__ == "__main__":
    unittest.main()
