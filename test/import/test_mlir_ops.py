"""The ops of MLIR's sparse_tensor and tensor dialects give what MLIR's own sparsifier gives."""

import unittest

import numpy as np

from workspace import Workspace

LLVM = "/usr/lib/llvm-22"
COUNT = 16
RESULT = f"tensor<{COUNT}xf64>"

ENCODINGS = """
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
#CSC = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed) }>
#Vector = #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>
func.func private @getTensorFilename(index) -> !llvm.ptr
"""
PRINT = f"""
func.func @print() {{
  %result = call @main() : () -> {RESULT}
  %start = arith.constant 0 : index
  %padding = arith.constant 0.0 : f64
  %all = vector.transfer_read %result[%start], %padding : {RESULT}, vector<{COUNT}xf64>
  vector.print %all : vector<{COUNT}xf64>
  return
}}
"""
CONSTANTS = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %x = arith.constant 2.5 : f64
"""
# Gives the values of %matrix, in the order that CSC stores them.
VALUES = f"""
  %columns = sparse_tensor.convert %matrix : tensor<?x?xf64, #CSR> to tensor<?x?xf64, #CSC>
  %indices = arith.constant dense<0> : tensor<{COUNT}xindex>
  %buffer = arith.constant dense<0.0> : {RESULT}
  %p, %c, %result, %pn, %cn, %vn = sparse_tensor.disassemble %columns : tensor<?x?xf64, #CSC>
    out_lvls(%indices, %indices : tensor<{COUNT}xindex>, tensor<{COUNT}xindex>)
    out_vals(%buffer : {RESULT})
    -> (tensor<{COUNT}xindex>, tensor<{COUNT}xindex>), {RESULT}, (index, index), index
"""
READ = """
  %path = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %matrix = sparse_tensor.new %path : !llvm.ptr to tensor<?x?xf64, #CSR>
"""
FILE = "%%MatrixMarket matrix coordinate real general\n3 4 3\n1 2 5\n1 4 1\n3 1 4\n"


class MlirOps(Workspace):
    def run_spcc(self, body, *flags, status=0):
        main = f"func.func @main() -> {RESULT} {{ {CONSTANTS} {body} return %result : {RESULT} }}"
        self.write("model.mlir", ENCODINGS + main)
        self.write("mlir.mlir", ENCODINGS + main + PRINT)
        return self.call("spcc", "run", "model.mlir", "--output", "y.npy", *flags, status=status)

    def assert_agree(self, body, used=COUNT):
        """MLIR leaves the result undefined past the `used` elements."""
        self.run_spcc(body)
        self.call(f"{LLVM}/bin/mlir-opt", "--sparsifier", "mlir.mlir", "-o", "lowered.mlir")
        printed = self.call(
            f"{LLVM}/bin/mlir-runner",
            "lowered.mlir",
            "-e=print",
            "--entry-point-result=void",
            f"--shared-libs={LLVM}/lib/libmlir_c_runner_utils.so",
        )
        expected = np.float64(printed.strip("( )\n").split(",")[:used])
        self.assertTrue(expected.any())
        np.testing.assert_array_equal(np.load(self.folder / "y.npy")[:used], expected)

    def test_assemble_and_concatenate(self):
        self.assert_agree(
            """
            %values = arith.constant dense<[5.0, 1.0, 4.0]> : tensor<3xf64>
            %rows = arith.constant dense<[0, 2, 3]> : tensor<3xindex>
            %places = arith.constant dense<[1, 3, 0]> : tensor<3xindex>
            %top = sparse_tensor.assemble (%rows, %places), %values
              : (tensor<3xindex>, tensor<3xindex>), tensor<3xf64> to tensor<2x4xf64, #CSR>
            %literal = arith.constant sparse<[[0, 0], [0, 2]], [7.0, 8.0]> : tensor<1x4xf64>
            %bottom = sparse_tensor.convert %literal : tensor<1x4xf64> to tensor<1x4xf64, #CSR>
            %both = sparse_tensor.concatenate %top, %bottom {dimension = 0 : index}
              : tensor<2x4xf64, #CSR>, tensor<1x4xf64, #CSR> to tensor<3x4xf64, #CSR>
            %dense = sparse_tensor.convert %both : tensor<3x4xf64, #CSR> to tensor<3x4xf64>
            %any = tensor.cast %dense : tensor<3x4xf64> to tensor<?x?xf64>
            %matrix = sparse_tensor.convert %any : tensor<?x?xf64> to tensor<?x?xf64, #CSR>
            """
            + VALUES,
            used=5,
        )

    def test_insert_count_and_measure(self):
        vector = f"tensor<{COUNT}xf64, #Vector>"
        self.assert_agree(
            f"""
            %empty = tensor.empty() : {vector}
            %one = tensor.insert %x into %empty[%c1] : {vector}
            %two = tensor.insert %x into %one[%c5] : {vector}
            %loaded = sparse_tensor.load %two hasInserts : {vector}
            %count = sparse_tensor.number_of_entries %loaded : {vector}
            %dense = sparse_tensor.convert %loaded : {vector} to {RESULT}
            %result = tensor.insert %x into %dense[%count] : {RESULT}
            """
        )

    def test_files(self):
        self.write("a.mtx", FILE)
        self.assertIn("TENSOR<N>", self.run_spcc(READ + VALUES, status=1))
        self.environment |= {"TENSOR0": "a.mtx", "TENSOR1": "copy.tns"}
        self.assert_agree(READ + VALUES, used=3)
        self.run_spcc(
            READ
            + f"""
            %copy = call @getTensorFilename(%c1) : (index) -> !llvm.ptr
            sparse_tensor.out %matrix, %copy : tensor<?x?xf64, #CSR>, !llvm.ptr
            %width = tensor.dim %matrix, %c1 : tensor<?x?xf64, #CSR>
            %zeros = arith.constant dense<0.0> : {RESULT}
            %result = tensor.insert %x into %zeros[%width] : {RESULT}
            """
        )
        self.assertEqual(np.load(self.folder / "y.npy").argmax(), 4)
        entries = (self.folder / "copy.tns").read_text().splitlines()[-3:]
        self.assertEqual(entries, ["1 2 5", "1 4 1", "3 1 4"])


if __name__ == "__main__":
    unittest.main()
