"""The program that a seed stands for."""

from random import Random

import numpy as np

import control
import elementwise
import indexing
import movement
import reductions
from builder import Builder
from elements import ELEMENTS, F32, F64, I32
from program import Program, Shape

STEPS = [*elementwise.STEPS, *movement.STEPS, *reductions.STEPS, *indexing.STEPS, *control.STEPS]


def first_shape(b: Builder) -> Shape:
    if b.chance(0.04):  # enough work for threads
        return b.rng.choice([(150_001,), (517, 389), (300, 300), (3, 40_000), (61, 50, 67)])
    shape: Shape = ()
    for _ in range(b.rng.choices(range(5), [1, 10, 55, 22, 10])[0]):
        square = shape and sum(shape) < 70 and b.chance(0.3)
        size = shape[-1] if square else b.size(shape)
        shape += (0 if b.chance(0.005) else size,)
    return shape


def generate(seed: int) -> Program:
    rng = Random(seed)
    b = Builder(rng, dynamic=rng.random() < 0.2, steps=STEPS)
    element = rng.choice([F32, F32, F32, F64, I32, *rng.sample(ELEMENTS, 4)])
    chain = [b.argument(first_shape(b), element, sparse=0.9)]
    with np.errstate(all="ignore"):
        for _ in range(rng.randint(1, 5)):
            chain.append(b.extend(chain[-1] if b.chance(0.85) else rng.choice(chain)))
    # Returning a value keeps it from being fused away, so most are not returned.
    used = set(Program((chain[-1],)).values())
    others = [value for value in chain[:-1] if value not in used or b.chance(0.08)]
    return Program((*others, chain[-1]))
