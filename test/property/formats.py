"""Random sparse encodings."""

import math
from collections.abc import Sequence
from random import Random

TWO_OF_FOUR = "structured[2, 4]"


def spell(rank: int, levels: Sequence[tuple[str, str]], widths: str = "") -> str:
    dimensions = ", ".join(f"d{d}" for d in range(rank))
    mapped = ", ".join(f"{expression} : {kind}" for expression, kind in levels)
    return f"#sparse_tensor.encoding<{{ map = ({dimensions}) -> ({mapped}){widths} }}>"


def two_of_four(rank: int) -> str:
    last = f"d{rank - 1}"
    levels = [(f"d{d}", "dense") for d in range(rank - 1)]
    return spell(rank, [*levels, (f"{last} floordiv 4", "dense"), (f"{last} mod 4", TWO_OF_FOUR)])


def level(kind: str, *properties: str | bool) -> str:
    named = [word for word in properties if isinstance(word, str)]
    return f"{kind}({', '.join(named)})" if named else kind


def level_kinds(rng: Random, count: int) -> list[str]:
    """Any mix of dense and compressed levels, then perhaps a run of COO levels."""
    if rng.random() < 0.35:
        return ["dense"] * (count - 1) + ["compressed"]
    coo = rng.randint(2, count) if count > 1 and rng.random() < 0.3 else 0
    choices = ["dense", "compressed", "loose_compressed", "compressed(nonordered)"]
    kinds = rng.choices(choices, [8, 10, 1, 1], k=count - coo)
    if coo:
        soa = rng.random() < 0.4 and "soa"
        kinds.append(level("loose_compressed" if rng.random() < 0.1 else "compressed", "nonunique"))
        kinds += [level("singleton", "nonunique", soa)] * (coo - 2) + [level("singleton", soa)]
    return kinds


def width(rng: Random, name: str, largest: int) -> str:
    bits = rng.choice([0, 0, 32, *(bits for bits in (8, 16, 32, 64) if largest < 2**bits)])
    return f", {name} = {bits}" if bits else ""


def random_encoding(rng: Random, shape: Sequence[int]) -> str:
    order = list(range(len(shape)))
    if rng.random() < 0.35:
        rng.shuffle(order)
    blocked = rng.random() < 0.15
    blocks = {d: rng.choice([2, 3, 4, 8]) for d in order[-2:] if blocked and rng.random() < 0.8}
    outer = [f"d{d} floordiv {blocks[d]}" if d in blocks else f"d{d}" for d in order]
    inner = [f"d{d} mod {size}" for d, size in blocks.items()]
    kinds = level_kinds(rng, len(outer))
    if blocks and any("singleton" in kind for kind in kinds):
        kinds = ["compressed"] * len(outer)
    kinds += rng.choices(["dense", "compressed"], [8, 1], k=len(inner))
    cells = math.prod(size + blocks.get(d, 0) for d, size in enumerate(shape))
    widths = width(rng, "posWidth", cells) + width(rng, "crdWidth", max(shape))
    return spell(len(shape), list(zip(outer + inner, kinds)), widths)
