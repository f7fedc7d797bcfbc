"""Whole models. spcc gets dense JAX, and each peer the form that suits it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch
from jax import lax
from jax.experimental.sparse import BCOO, BCSR
from scipy import sparse

from . import graphblas, mkl
from .kernels import MOST_PRODUCTS
from .workload import Call, Peers, Sparse, Workload, csr, dense, to_torch


def in_xla(function: Callable[..., Any], *operands: Any) -> Call:
    compiled, placed = jax.jit(function), jax.device_put(operands)
    return lambda: compiled(*placed).block_until_ready()


def pruned(*shape: int, kept: float) -> np.ndarray:
    weights = dense(*shape, scale=0.2)
    weights[abs(weights) < 0.2 * (1 - kept)] = 0
    return weights


def undirected(a: sparse.csr_array) -> sparse.csr_array:
    return csr((a + a.T) > 0)


def gcn_training_step(a: sparse.csr_array) -> Workload:
    """The new first weights, after one step of gradient descent."""
    a = csr(a / a.sum(1).mean())
    x, labels = dense(a.shape[0], 64), dense(a.shape[0], 8)
    weights = dense(64, 32, scale=0.2), dense(32, 8, scale=0.2)

    def step(a: Any, x: Any, labels: Any, first: Any, second: Any) -> Any:
        def loss(first: Any) -> Any:
            return (jax.nn.log_softmax(a @ (jax.nn.relu(a @ (x @ first)) @ second)) * labels).sum()

        return first - 0.01 * jax.grad(loss)(first)

    graph, features, targets, first, second = map(to_torch, (a, x, labels, *weights))
    first = first.clone().requires_grad_()

    def in_torch() -> torch.Tensor:
        scores = (graph @ ((graph @ (features @ first)).relu() @ second)).log_softmax(1)
        return first.detach() - 0.01 * torch.autograd.grad((scores * targets).sum(), first)[0]

    peers: Peers = {
        "torch": in_torch,
        "xla": in_xla(step, BCOO.from_scipy_sparse(a), x, labels, *weights),
    }
    return Workload(step, [Sparse(a), x, labels, *weights], peers)


def graph_sage(a: sparse.csr_array) -> Workload:
    """Two layers that join a node's features with the mean of its neighbours'."""
    graph, x = undirected(a), dense(a.shape[0], 64)
    weights = dense(128, 64, scale=0.1), dense(128, 16, scale=0.1)

    def model(a: Any, x: Any, first: Any, second: Any) -> Any:
        degrees = jnp.maximum(a.sum(1, keepdims=True), 1)
        hidden = jax.nn.relu(jnp.concatenate([x, a @ x / degrees], 1) @ first)
        return jnp.concatenate([hidden, a @ hidden / degrees], 1) @ second

    mean = csr(sparse.diags_array(1 / np.maximum(graph.sum(1), 1)) @ graph)
    features, first, second = map(to_torch, (x, *weights))

    def by_parts(wide_mean: Any, thin_mean: Any) -> torch.Tensor:
        hidden = (features @ first[:64]).addmm_(wide_mean(features), first[64:]).relu_()
        return torch.addmm(thin_mean(hidden @ second[64:]), hidden, second[:64])

    def in_mkl(width: int) -> Any:
        multiply = mkl.Matrix(mean).multiplier(dense(len(x), width))
        return lambda operand: to_torch(multiply(operand.numpy()))

    peers: Peers = {
        "mkl": partial(by_parts, in_mkl(64), in_mkl(16)),
        "torch": partial(by_parts, *[to_torch(mean).mm] * 2),
    }
    return Workload(model, [Sparse(graph), x, *weights], peers)


def diffusion(a: sparse.csr_array) -> Workload:
    """Steps of the heat equation. spcc builds the Laplacian in each call, and the peers get it."""
    steps, graph, start = 20, undirected(a), dense(a.shape[0])
    rate = np.float32(0.5 / graph.sum(1).max())

    def model(a: Any, start: Any) -> Any:
        laplacian = jnp.diag(a.sum(1)) - a
        return lax.fori_loop(0, steps, lambda _, heat: heat - rate * laplacian @ heat, start)

    def in_python(multiply: Any, heat: Any) -> Any:
        for _ in range(steps):
            heat = heat - multiply(heat)
        return heat

    step = csr(rate * (sparse.diags_array(graph.sum(1)) - graph))
    peers: Peers = {
        "mkl": partial(in_python, mkl.Matrix(step).multiplier(start), start),
        "torch": partial(in_python, to_torch(step).mv, to_torch(start)),
    }
    return Workload(model, [Sparse(graph), start], peers)


def conjugate_gradient(a: sparse.csr_array) -> Workload:
    steps, graph = 30, undirected(a)
    system = csr(sparse.diags_array(graph.sum(1) + 1) - graph, np.float64)
    b = dense(a.shape[0], dtype=np.float64)

    def iterate(multiply: Any, x: Any, residual: Any, direction: Any, norm: Any) -> Any:
        image = multiply(direction)
        length = norm / (direction @ image)
        residual = residual - length * image
        new_norm = residual @ residual
        return x + length * direction, residual, residual + new_norm / norm * direction, new_norm

    def solve(a: Any, b: Any) -> Any:
        start = jnp.zeros_like(b), b, b, b @ b
        return lax.fori_loop(0, steps, lambda _, state: iterate(a.__matmul__, *state), start)[0]

    def in_python(multiply: Any, b: Any) -> Any:
        state = 0 * b, b, b, b @ b
        for _ in range(steps):
            state = iterate(multiply, *state)
        return state[0]

    peers: Peers = {
        "mkl": partial(in_python, mkl.Matrix(system).multiplier(b), b),
        "torch": partial(in_python, to_torch(system).mv, to_torch(b)),
        "xla": in_xla(solve, BCSR.from_scipy_sparse(system), b),
    }
    return Workload(solve, [Sparse(system), b], peers)


def breadth_first_search(a: sparse.csr_array) -> Workload:
    """The first levels around the vertex of highest degree, as products with a frontier."""
    depth, graph = 8, undirected(a)
    source = (np.arange(a.shape[0]) == graph.sum(1).argmax()).astype(np.float32)

    def widen(multiply: Any, where: Any, state: Any, level: Any) -> Any:
        levels, frontier = state
        is_new = (multiply(frontier) > 0) & (levels == 0)
        return where(is_new, level + 2, levels), where(is_new, frontier * 0 + 1, 0)

    def search(a: Any, source: Any) -> Any:
        def step(level: Any, state: Any) -> Any:
            return widen(a.__matmul__, jnp.where, state, level.astype(np.float32))

        return lax.fori_loop(0, depth, step, (source, source))[0]

    def in_python(multiply: Any, where: Any, source: Any) -> Any:
        state = source, source
        for level in range(depth):
            state = widen(multiply, where, state, level)
        return state[0]

    peers: Peers = {
        "mkl": partial(in_python, mkl.Matrix(graph).multiplier(source), np.where, source),
        "torch": partial(in_python, to_torch(graph).mv, torch.where, to_torch(source)),
        "xla": in_xla(search, BCSR.from_scipy_sparse(graph), source),
    }
    return Workload(search, [Sparse(graph), source], peers)


def triangles(a: sparse.csr_array) -> Workload | None:
    lower = csr(sparse.tril(undirected(a), -1))
    if np.diff(lower.indptr)[lower.indices].sum() > MOST_PRODUCTS:
        return None

    def count(a: Any) -> Any:
        return ((a @ a) * a).sum()

    in_graphblas = graphblas.total(graphblas.product(lower, lower, masked=True))
    return Workload(
        count, [Sparse(lower)], {"scipy": partial(count, lower), "graphblas": in_graphblas}
    )


def dense_product(rows: int, depth: int, columns: int) -> Workload:
    a, b, c = dense(rows, depth), dense(depth, columns), to_torch(dense(rows, columns)).clone()
    peers: Peers = {
        "mkl": partial(torch.mm, to_torch(a), to_torch(b), out=c),
        "xla": in_xla(jnp.matmul, a, b),
    }
    return Workload(jnp.matmul, [a, b], peers)


def dense_mlp() -> Workload:
    x, weights = (
        dense(256, 784),
        [dense(*s, scale=0.1) for s in ((784, 512), (512, 256), (256, 10))],
    )

    def layers(relu: Any, x: Any, first: Any, second: Any, third: Any) -> Any:
        return relu(relu(x @ first) @ second) @ third

    model = partial(layers, jax.nn.relu)
    in_torch = partial(layers, torch.relu_, *map(to_torch, (x, *weights)))
    return Workload(model, [x, *weights], {"torch": in_torch, "xla": in_xla(model, x, *weights)})


def cnn(kept: float) -> Workload:
    images = dense(4, 64, 28, 28)
    filters = [pruned(128, 64, 3, 3, kept=kept), pruned(128, 128, 3, 3, kept=kept)]

    def model(x: Any) -> Any:
        for weights in filters:
            x = jax.nn.relu(lax.conv(x, weights, (1, 1), "SAME"))
        return x.mean((2, 3))

    def in_torch() -> torch.Tensor:
        x = to_torch(images)
        for weights in filters:
            x = torch.conv2d(x, to_torch(weights), padding=1).relu_()
        return x.mean((2, 3))

    return Workload(model, [images], {"torch": in_torch, "xla": in_xla(model, images)})


def banded_transformer() -> Workload:
    tokens, width, reach = 1024, 128, 32
    x = dense(tokens, width)
    weights = [dense(width, 3 * width, scale=0.1), *[dense(width, width, scale=0.1)] * 2]

    def model(x: Any, mixing: Any, inner: Any, outer: Any) -> Any:
        query, key, value = jnp.split(x @ mixing, 3, 1)
        place = jnp.arange(tokens, dtype=np.int32)
        scores = query @ key.T / width**0.5
        scores = jnp.where(abs(place[:, None] - place) <= reach, scores, -jnp.inf)
        x = x + jax.nn.softmax(scores) @ value
        return x + jax.nn.gelu(x @ inner) @ outer

    is_near = to_torch(abs(np.arange(tokens)[:, None] - np.arange(tokens)) <= reach)

    def in_torch(x: Any, mixing: Any, inner: Any, outer: Any) -> torch.Tensor:
        heads = (x @ mixing)[None, None].chunk(3, -1)
        x = x + torch.nn.functional.scaled_dot_product_attention(*heads, is_near)[0, 0]
        return x + torch.nn.functional.gelu(x @ inner, approximate="tanh") @ outer

    peers: Peers = {
        "torch": partial(in_torch, *map(to_torch, (x, *weights))),
        "xla": in_xla(model, x, *weights),
    }
    return Workload(model, [x, *weights], peers)


ON_GRAPHS: dict[str, Callable[[sparse.csr_array], Workload | None]] = {
    "gcn-training": gcn_training_step,
    "graph-sage": graph_sage,
    "diffusion": diffusion,
    "conjugate-gradient": conjugate_gradient,
    "bfs": breadth_first_search,
    "triangles": triangles,
}
ON_OWN_DATA: dict[str, Callable[[], Workload]] = {
    "gemm-square": partial(dense_product, 1024, 1024, 1024),
    "gemm-large": partial(dense_product, 2048, 4096, 2048),
    "gemm-tall": partial(dense_product, 50_000, 64, 32),
    "dense-mlp": dense_mlp,
    "dense-cnn": partial(cnn, kept=1),
    "pruned-cnn": partial(cnn, kept=0.1),
    "cnn-60%-zeros": partial(cnn, kept=0.4),
    "banded-transformer": banded_transformer,
}
