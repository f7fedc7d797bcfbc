"""Single operations on a matrix, or on a tensor of rank 3."""

from collections.abc import Callable
from functools import partial
from operator import add, mul
from typing import Any

import jax.numpy as jnp
import numpy as np
import torch
from jax import lax
from scipy import sparse

from . import graphblas, mkl, sparsifier
from .workload import Peers, Sparse, Workload, csr, dense, to_torch

MOST_PRODUCTS = 6e7


def product(
    a: sparse.csr_array, width: int = 0, form: str = "csr", dtype: Any = np.float32, **options: Any
) -> Workload:
    a = csr(a, dtype)
    x = dense(a.shape[1], *[width] * (width > 0), dtype=dtype)
    # No peer has DCSR or 2:4, so for those they get CSR.
    own = {"csc": a.tocsc, "coo": a.tocoo, "bsr4x4": partial(a.tobsr, (4, 4))}.get(form, a.copy)()
    peers: Peers = {"scipy": lambda: own @ x, "mkl": mkl.Matrix(own, inspects=False).times(x)}
    prepared: Peers = {"mkl-inspected": mkl.Matrix(a).times(x)}
    if own.format != "csr":
        prepared["mkl-inspected-" + own.format] = mkl.Matrix(own).times(x)
    on_csr = peers if own.format == "csr" else prepared
    on_csr["torch"] = partial(torch.matmul, to_torch(a), to_torch(x))
    if width:
        on_csr["mlir"] = sparsifier.product(a, x)
    return Workload(jnp.matmul, [Sparse(a, form), x], peers, prepared=prepared, **options)


def block_product(a: sparse.csr_array, width: int) -> Workload | None:
    whole = a[: a.shape[0] // 4 * 4, : a.shape[1] // 4 * 4].tobsr((4, 4))
    if whole.nnz > 4 * a.nnz:
        return None
    whole.data[whole.data == 0] = 0.5
    return product(whole, width, "bsr4x4")


def two_of_four_product(a: sparse.csr_array) -> Workload:
    groups = dense(min(a.shape[0], 1024), min(a.shape[1], 1024) // 4 + 1, 4)
    groups[abs(groups) < np.sort(abs(groups))[..., 2:3]] = 0
    return product(groups.reshape(len(groups), -1), 64, "2:4")


def transposed_product(a: sparse.csr_array, width: int = 0) -> Workload:
    x, flipped = dense(a.shape[0], *[width] * (width > 0)), a.T
    as_is = mkl.Matrix(a, inspects=False)
    peers: Peers = {"scipy": lambda: flipped @ x, "mkl": as_is.times(x, transposed=True)}
    prepared: Peers = {"mkl-inspected": mkl.Matrix(a).times(x, transposed=True)}
    return Workload(lambda a, x: a.T @ x, [Sparse(a), x], peers, prepared=prepared)


def sampled_product(a: sparse.csr_array, width: int) -> Workload:
    u, v = dense(a.shape[0], width), dense(a.shape[1], width)
    mask, left, right = to_torch(a), to_torch(u), to_torch(v).T

    def in_torch() -> torch.Tensor:
        sampled = torch.sparse.sampled_addmm(mask, left, right, beta=0)
        sampled.values().mul_(mask.values())
        return sampled

    return Workload(lambda a, u, v: a * (u @ v.T), [Sparse(a), u, v], {"torch": in_torch}, "csr")


def square(a: sparse.csr_array, flags: tuple[str, ...] = ()) -> Workload | None:
    if a.shape[0] != a.shape[1] or np.diff(a.indptr)[a.indices].sum() > MOST_PRODUCTS:
        return None
    peers: Peers = {
        "scipy": lambda: (a @ a).sorted_indices(),
        "torch": partial(torch.mm, *[to_torch(a)] * 2),
        "graphblas": graphblas.product(a, a),
    }
    return Workload(jnp.matmul, [Sparse(a), Sparse(a)], peers, "csr", flags=[*flags])


def pairwise(a: sparse.csr_array, name: str, **options: Any) -> Workload:
    b = csr(a[np.roll(np.arange(a.shape[0]), 1)])
    operation, in_graphblas = {"add": (add, graphblas.add), "mul": (mul, graphblas.multiply)}[name]
    peers: Peers = {
        "scipy": partial(operation, a, b),
        "torch": partial(operation, to_torch(a), to_torch(b)),
        "graphblas": in_graphblas(a, b),
    }
    return Workload(operation, [Sparse(a), Sparse(b)], peers, "csr", **options)


def unary(
    a: sparse.csr_array,
    function: Any,
    in_scipy: Any = None,
    in_torch: Any = None,
    form: str = "csr",
) -> Workload:
    peers: Peers = {"scipy": partial(in_scipy or function, a)}
    if in_torch:
        peers["torch"] = partial(in_torch, to_torch(a))
    return Workload(function, [Sparse(a)], peers, form)


def scaled(a: sparse.csr_array) -> Workload:
    left, right, lengths = dense(a.shape[0]), dense(a.shape[1]), np.diff(a.indptr)

    def in_scipy() -> sparse.csr_array:
        values = a.data * np.repeat(left, lengths) * right[a.indices]
        return sparse.csr_array((values, a.indices, a.indptr), a.shape)

    operands = [Sparse(a), left, right]
    return Workload(lambda a, u, v: u[:, None] * a * v, operands, {"scipy": in_scipy}, "csr")


def middle(a: Any) -> Any:
    return a[a.shape[0] // 4 : a.shape[0] * 3 // 4, a.shape[1] // 4 : a.shape[1] * 3 // 4]


def convolution(a: sparse.csr_array) -> Workload | None:
    """A dense filter over the matrix as an image."""
    if np.prod(a.shape) > 1 << 25:
        return None
    weights = dense(1, 1, 3, 3)
    image = to_torch(a.toarray()[None, None])

    def convolve(a: Any, weights: Any) -> Any:
        return lax.conv(a[None, None], weights, (1, 1), "VALID")[0, 0]

    peers: Peers = {"torch": lambda: torch.conv2d(image, to_torch(weights))[0, 0]}
    return Workload(convolve, [Sparse(a), weights], peers)


def mttkrp(t: sparse.coo_array) -> Workload:
    (i, j, k), b, c = t.coords, dense(t.shape[1], 32), dense(t.shape[2], 32)
    # A product for each fiber, and then a sum of the fibers of each row.
    fibers, fiber = np.unique(i.astype(np.int64) * t.shape[1] + j, return_inverse=True)
    rows, columns = np.divmod(fibers, t.shape[1])
    inner = csr((t.data, (fiber, k)), shape=(len(fibers), t.shape[2]))
    outer = csr((np.ones(len(rows)), (rows, np.arange(len(rows)))), shape=(t.shape[0], len(rows)))
    first, picked = mkl.Matrix(inner).times(c), to_torch(columns)
    second = mkl.Matrix(outer).multiplier(first())
    peers: Peers = {
        "scipy": lambda: outer @ ((inner @ c) * b[columns]),
        "mkl": lambda: second(to_torch(first()).mul_(to_torch(b)[picked]).numpy()),
    }
    return Workload(partial(jnp.einsum, "ijk,jr,kr->ir"), [Sparse(t, "csf"), b, c], peers)


def ttm(t: sparse.coo_array) -> Workload:
    u, unfolded = dense(t.shape[2], 8), csr(t.reshape((-1, t.shape[2])))
    peers: Peers = {"scipy": lambda: unfolded @ u, "mkl": mkl.Matrix(unfolded).times(u)}
    return Workload(lambda t, u: (t @ u).reshape(-1, 8), [Sparse(t, "csf"), u], peers)


RUNTIME = ["--storage", "runtime"]
ON_MATRICES: dict[str, Callable[[sparse.csr_array], Workload | None]] = {
    "spmv": product,
    "spmv-f64": partial(product, dtype=np.float64),
    "spmv-csc": partial(product, form="csc"),
    "spmv-coo": partial(product, form="coo"),
    "spmv-dcsr": partial(product, form="dcsr"),
    "spmv-bsr": partial(block_product, width=0),
    "spmv-transposed": transposed_product,
    "spmv-dynamic": partial(product, is_dynamic=True),
    **{f"spmm{width}": partial(product, width=width) for width in (3, 16, 50, 64, 256)},
    "spmm32-f64": partial(product, width=32, dtype=np.float64),
    "spmm32-csc": partial(product, width=32, form="csc"),
    "spmm32-coo": partial(product, width=32, form="coo"),
    "spmm32-dcsr": partial(product, width=32, form="dcsr"),
    "spmm32-bsr": partial(block_product, width=32),
    "spmm64-2:4": two_of_four_product,
    "spmm32-transposed": partial(transposed_product, width=32),
    "spmm32-dynamic": partial(product, width=32, is_dynamic=True),
    "spmm32-runtime": partial(product, width=32, flags=RUNTIME),
    "sddmm32": partial(sampled_product, width=32),
    "spgemm": square,
    "spgemm-runtime": partial(square, flags=tuple(RUNTIME)),
    "add": partial(pairwise, name="add"),
    "add-runtime": partial(pairwise, name="add", flags=RUNTIME),
    "multiply": partial(pairwise, name="mul"),
    "scale": scaled,
    "chain": lambda a: unary(
        a,
        lambda a: 2 * jnp.tanh(a * a),
        lambda a: 2 * a.power(2).tanh(),
        lambda a: 2 * (a * a).tanh(),
    ),
    "row-sums": lambda a: unary(a, lambda a: a.sum(1), form=""),
    "column-sums": lambda a: unary(a, lambda a: a.sum(0), form=""),
    "row-maxima": lambda a: unary(a, lambda a: a.max(1), lambda a: a.max(1).toarray(), form=""),
    "transpose": lambda a: unary(
        a, jnp.transpose, lambda a: a.T.tocsr(), lambda a: a.t().to_sparse_csr()
    ),
    "to-coo": lambda a: unary(a, jnp.copy, lambda a: a.tocoo(), torch.Tensor.to_sparse_coo, "coo"),
    "slice": lambda a: unary(a, middle),
    "reshape": lambda a: (
        unary(a, lambda a: a.reshape(a.shape[::-1]), lambda a: a.reshape(a.shape[::-1]).tocsr())
        if a.shape[0] != a.shape[1]
        else None
    ),
    "stack": lambda a: unary(a, lambda a: jnp.vstack([a, a]), lambda a: sparse.vstack([a, a])),
    "join": lambda a: unary(a, lambda a: jnp.hstack([a, a]), lambda a: sparse.hstack([a, a])),
    "convolution": convolution,
}
ON_TENSORS: dict[str, Callable[[sparse.coo_array], Workload | None]] = {
    "mttkrp": mttkrp,
    "ttm": ttm,
}
