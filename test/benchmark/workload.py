"""What is timed: one program on one set of operands, and how each peer computes the same."""

from collections.abc import Callable
from ctypes import c_void_p
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from scipy import sparse

Call = Callable[[], Any]
Peers = dict[str, Call]


@dataclass
class Sparse:
    """An operand that spcc gets in a named format."""

    entries: sparse.coo_array
    format: str = "csr"

    def __post_init__(self) -> None:
        self.entries = sparse.coo_array(self.entries)
        self.shape, self.dtype = self.entries.shape, self.entries.dtype


@dataclass
class Workload:
    function: Callable[..., Any]
    """Dense JAX, with one result."""
    operands: list[Any]
    peers: Peers
    """The first gives the expected result."""
    result_format: str = ""
    prepared: Peers = field(default_factory=dict)
    """Further peers, which have converted or inspected the matrix beforehand."""
    flags: list[str] = field(default_factory=list)
    is_dynamic: bool = False
    """Whether the matrix's sizes are left open."""


def address(array: np.ndarray) -> c_void_p:
    return c_void_p(array.ctypes.data)


def aligned(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Zeros that start on a cache line, as every contender's arrays do."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def dense(*shape: int, dtype: Any = np.float32, scale: float = 1) -> np.ndarray:
    array = aligned(shape, dtype)
    array[...] = np.random.default_rng(shape).uniform(-scale, scale, shape)
    return array


def csr(matrix: Any, dtype: Any = np.float32, shape: Any = None) -> sparse.csr_array:
    """Sorted, with 32-bit indices."""
    result = sparse.csr_array(matrix, shape, dtype, copy=True)
    result.sum_duplicates()
    result.indptr, result.indices = result.indptr.astype(np.int32), result.indices.astype(np.int32)
    return result


def to_torch(value: Any) -> torch.Tensor:
    if not sparse.issparse(value):
        return torch.from_numpy(value)
    arrays = map(torch.from_numpy, (value.indptr, value.indices, value.data))
    make = torch.sparse_csr_tensor if value.format == "csr" else torch.sparse_csc_tensor
    return make(*arrays, value.shape)


def agree(result: Any, expected: Any) -> bool:
    def plain(value: Any) -> Any:
        if hasattr(value, "to_scipy"):
            return value.to_scipy()
        if isinstance(value, torch.Tensor) and value.layout != torch.strided:
            entries = value.to_sparse_coo().coalesce()
            return sparse.coo_array((entries.values(), tuple(entries.indices())), value.shape)
        return value if sparse.issparse(value) else np.asarray(value, np.float64)

    result, expected = plain(result), plain(expected)
    return bool(abs(result - expected).max() <= 2e-3 * max(abs(expected).max(), 1e-3))
