"""SuiteSparse:GraphBLAS, on the library beside this Python. Values are f32."""

import sys
from collections.abc import Callable
from ctypes import CDLL, byref, c_float, c_uint64, c_void_p
from typing import Any

import numpy as np
from scipy import sparse

from .workload import Call, address

# From GraphBLAS.h.
NONBLOCKING, CSR_FORMAT, MATERIALIZE = 0, 0, 1

library = CDLL(f"{sys.prefix}/lib/libgraphblas.so")
library.GrB_init(NONBLOCKING)


def builtin(name: str) -> c_void_p:
    return c_void_p.in_dll(library, f"GrB_{name}")


class Matrix:
    def __init__(self, source: sparse.csr_array) -> None:
        self.handle, self.shape = c_void_p(), source.shape
        arrays = source.indptr.astype(np.uint64), source.indices.astype(np.uint64), source.data
        head = byref(self.handle), builtin("FP32"), *map(c_uint64, source.shape)
        lengths = (c_uint64(len(array)) for array in arrays)
        library.GrB_Matrix_import_FP32(*head, *map(address, arrays), *lengths, CSR_FORMAT)

    def __del__(self) -> None:
        library.GrB_Matrix_free(byref(self.handle))

    def to_scipy(self) -> sparse.coo_array:
        count = c_uint64()
        library.GrB_Matrix_nvals(byref(count), self.handle)
        arrays = [np.empty(count.value, kind) for kind in (np.int64, np.int64, np.float32)]
        library.GrB_Matrix_extractTuples_FP32(*map(address, arrays), byref(count), self.handle)
        return sparse.coo_array((arrays[2], arrays[:2]), self.shape)


def binary(
    routine: str, operator: str, a: Any, b: Any, masked: bool = False
) -> Callable[[], Matrix]:
    """`masked` keeps only the entries that `a` has."""
    left, right = Matrix(a), Matrix(b)
    result = Matrix(sparse.csr_array((a.shape[0], b.shape[1]), dtype=np.float32))
    mask, descriptor = (left.handle, builtin("DESC_S")) if masked else (None, None)
    function, operation = library[f"GrB_{routine}"], builtin(operator)

    def call() -> Matrix:
        library.GrB_Matrix_clear(result.handle)
        function(result.handle, mask, None, operation, left.handle, right.handle, descriptor)
        library.GrB_Matrix_wait(result.handle, MATERIALIZE)
        return result

    return call


def product(a: Any, b: Any, masked: bool = False) -> Callable[[], Matrix]:
    return binary("mxm", "PLUS_TIMES_SEMIRING_FP32", a, b, masked)


def add(a: Any, b: Any) -> Call:
    return binary("Matrix_eWiseAdd_BinaryOp", "PLUS_FP32", a, b)


def multiply(a: Any, b: Any) -> Call:
    return binary("Matrix_eWiseMult_BinaryOp", "TIMES_FP32", a, b)


def total(compute: Callable[[], Matrix]) -> Call:
    def call() -> float:
        value, plus = c_float(), builtin("PLUS_MONOID_FP32")
        library.GrB_Matrix_reduce_FP32(byref(value), None, plus, compute().handle, None)
        return value.value

    return call
