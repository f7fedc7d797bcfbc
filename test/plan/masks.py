"""Operands and ops that the tests of the plan share."""

import numpy as np

from self_checking import Program, binary_region, listed, tensor_type, type_of


class Masks(Program):
    def pruned(self, shape, kept=0.15):
        """About half of the zeros are -0."""
        return self.sample(shape) * (self.random.random(shape) < kept)

    def dense(self, array):
        return self.argument(array, type_of(array))

    def where_stored(self, mask, chosen, otherwise):
        shape = type_of(mask)
        flags = tensor_type(mask.shape, "i1")
        direction = "comparison_direction = #stablehlo<comparison_direction NE>"
        operands = [self.sparse(mask), np.zeros_like(mask)]
        stored = self.op("compare", operands, flags, attributes=[direction])
        return self.op("select", [stored, chosen, np.full_like(mask, otherwise)], shape)

    def along(self, vector, array, axis):
        dimensions = listed("broadcast_dimensions", [axis])
        return self.op("broadcast_in_dim", [vector], type_of(array), attributes=[dimensions])

    def fold_rows(self, value, op, init, rows):
        return self.op(
            "reduce",
            [value, np.float32(init)],
            tensor_type([rows], "f32"),
            attributes=[listed("dimensions", [1])],
            region=binary_region(op, "f32"),
        )
