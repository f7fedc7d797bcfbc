"""Operands and ops that the tests of the plan share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from self_checking import Operand, Program, Value, binary_region, listed, tensor_type, type_of


class Masks(Program):
    def pruned(self, shape: Sequence[int], kept: float = 0.15) -> np.ndarray:
        """About half of the zeros are -0."""
        return self.sample(shape) * (self.random.random(shape) < kept)

    def dense(self, array: np.ndarray) -> Value:
        return self.argument(array, type_of(array))

    def where_stored(self, mask: np.ndarray, chosen: Operand, otherwise: float) -> Any:
        shape = type_of(mask)
        flags = tensor_type(mask.shape, "i1")
        direction = "comparison_direction = #stablehlo<comparison_direction NE>"
        operands: list[Operand] = [self.sparse(mask), np.zeros_like(mask)]
        stored = self.op("compare", operands, flags, attributes=[direction])
        return self.op("select", [stored, chosen, np.full_like(mask, otherwise)], shape)

    def along(self, vector: Operand, array: np.ndarray, axis: int) -> Any:
        dimensions = listed("broadcast_dimensions", [axis])
        return self.op("broadcast_in_dim", [vector], type_of(array), attributes=[dimensions])

    def fold_rows(self, value: Operand, op: str, init: float, rows: int) -> Any:
        return self.op(
            "reduce",
            [value, np.float32(init)],
            tensor_type([rows], "f32"),
            attributes=[listed("dimensions", [1])],
            region=binary_region(op, "f32"),
        )
