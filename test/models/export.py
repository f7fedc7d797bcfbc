"""Plain dense JAX models. Running this writes their text to Inputs; the tests need only that."""

from pathlib import Path

import jax
import jax.numpy as jnp

NODES = 100_003  # a dense matrix of this size takes 40 GB
Pair = tuple[jax.Array, jax.Array]


def components(a: jax.Array) -> jax.Array:
    """Labels each node with the least node that it is connected to."""
    linked = (a + a.T) > 0

    def spread(state: Pair) -> Pair:
        labels = jnp.minimum(state[0], jnp.where(linked, state[0], NODES).min(1))
        return labels, (labels != state[0]).any()

    return jax.lax.while_loop(lambda state: state[1], spread, (jnp.arange(NODES), True))[0]


def viterbi(transitions: jax.Array, emissions: jax.Array) -> Pair:
    """The best score of each last state, and each step's best predecessors."""
    logs = jnp.log(transitions)

    def step(scores: jax.Array, emitted: jax.Array) -> Pair:
        paths = scores[:, None] + logs
        return paths.max(0) + emitted, paths.argmax(0)

    return jax.lax.scan(step, jnp.zeros(NODES), emissions)


def markov_clustering(flow: jax.Array) -> jax.Array:
    def step(_: int, flow: jax.Array) -> jax.Array:
        flow = (flow @ flow) ** 2
        return flow / jnp.maximum(flow.sum(0), 1e-9)

    return jax.lax.fori_loop(0, 2, step, flow)


def spring_forces(lengths: jax.Array, places: jax.Array) -> jax.Array:
    def energy(places: jax.Array) -> jax.Array:
        gaps = places[:, None] - places[None]
        distances = jnp.sqrt((gaps * gaps).sum(-1) + 1)
        return jnp.where(lengths > 0, (distances - lengths) ** 2, 0).sum()

    return -jax.grad(energy)(places)


def modularity(a: jax.Array, members: jax.Array) -> jax.Array:
    degrees = a.sum(1)
    surplus = a - jnp.outer(degrees, degrees) / degrees.sum()
    return members.T @ surplus @ members


def biased_attention(a: jax.Array, x: jax.Array) -> jax.Array:
    bias = jnp.where(a + jnp.eye(NODES) > 0, 0, -jnp.inf)
    return jax.nn.softmax(x @ x.T + bias) @ x


MATRIX, FEATURES = (NODES, NODES), (NODES, 4)
MODELS = {
    components: [MATRIX],
    viterbi: [MATRIX, (3, NODES)],
    markov_clustering: [MATRIX],
    spring_forces: [MATRIX, FEATURES],
    modularity: [MATRIX, FEATURES],
    biased_attention: [MATRIX, FEATURES],
}

if __name__ == "__main__":
    for model, shapes in MODELS.items():
        lowered = jax.jit(model).lower(*(jax.ShapeDtypeStruct(s, jnp.float32) for s in shapes))
        Path(__file__).with_name("Inputs").joinpath(f"{model.__name__}.mlir").write_text(
            lowered.as_text()
        )
