"""A graph convolutional network in plain, dense JAX. `python3 gcn.py > gcn.mlir` exports it."""

import jax
import jax.numpy as jnp

NODES, FEATURES, HIDDEN, CLASSES = 1000, 8, 16, 3


def gcn(edges: jax.Array, features: jax.Array, first: jax.Array, second: jax.Array) -> jax.Array:
    looped = edges + jnp.eye(NODES)
    scale = jax.lax.rsqrt(looped.sum(axis=1))
    normalized = scale[:, None] * looped * scale
    hidden = jax.nn.relu(normalized @ (features @ first))
    return jax.nn.softmax(normalized @ (hidden @ second))


if __name__ == "__main__":
    shapes = [(NODES, NODES), (NODES, FEATURES), (FEATURES, HIDDEN), (HIDDEN, CLASSES)]
    arguments = [jax.ShapeDtypeStruct(shape, jnp.float32) for shape in shapes]
    print(jax.jit(gcn).lower(*arguments).as_text(), end="")
