"""Exit statuses, messages, and what a failure leaves behind."""

import signal
import subprocess
import unittest

from workspace import AARCH64, Workspace

NEGATE = """func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.negate %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
"""


class CommandLine(Workspace):
    def setUp(self):
        super().setUp()
        self.write("m.mlir", NEGATE)

    def test_help_and_version(self):
        self.assertIn("spcc model.mlir -o model.o", self.call("spcc", "--help"))
        self.assertIn("spcc run model.mlir --input", self.call("spcc", "run", "--help"))
        self.assertRegex(self.call("spcc", "--version"), r"^spcc [\d.]+ \(LLVM 22\.")

    def test_wrong_command_lines(self):
        for words, message in [
            ("", "name a model"),
            ("m.mlir", "say what to make"),
            ("m.mlir -o m.o --frobnicate", "--frobnicate"),
            ("m.mlir -o m.o --target riscv64-linux-gnu", "use x86_64-linux-gnu or aarch64"),
            ("m.mlir -o m.o --cpu z80", "'z80' is no"),
            ("m.mlir -o m.o --target x86_64-linux-gnu --cpu i686", "'i686' is no"),
            (f"m.mlir -o m.o --target {AARCH64} --cpu haswell", "'haswell' is no aarch64"),
            ("m.mlir -o m.o --name a-b", "'a-b' is no C name"),
            ("m.mlir -o m.o --storage disk", "--storage"),
            ("m.mlir -o m.o --sparse 0=crs", "'crs' is not csr"),
            ("m.mlir -o m.o --static", "--static is for a program"),
            ("m.mlir -o m.o --header ./m.o", "both name"),
            ("m.mlir -o ./m.mlir", "would overwrite the model"),
            ("m.mlir -o m.s", "use --header or --emit"),
            ("m.mlir --emit nothing", "--emit"),
            ("m.mlir -o m.o --input x.npy", "--input"),
            ("run m.mlir --repeat 0", "--repeat"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.call("spcc", *words.split(), status=2))
                self.assertEqual(self.files(), ["m.mlir"])

    def test_a_refused_model_leaves_old_outputs_alone(self):
        self.write("m.mlir", NEGATE.replace("negate %x", "negate %z"))
        self.write("m.o", "old")
        message = self.call("spcc", "m.mlir", "-o", "m.o", "--header", "m.h", status=1)
        self.assertRegex(message, r"^m.mlir:2:25: error: .*\n  %y = .*\n {24}\^\n")
        self.assertEqual(self.files(), ["m.mlir", "m.o"])
        self.assertEqual((self.folder / "m.o").read_text(), "old")

    def test_a_long_line_is_clipped(self):
        self.write("m.mlir", NEGATE.replace("negate %x", "negate" + " " * 10**6 + "%z"))
        self.assertLess(len(self.call("spcc", "m.mlir", "-o", "m.o", status=1)), 500)

    def test_files_that_cannot_be_used(self):
        self.assertIn("cannot read no.mlir", self.call("spcc", "no.mlir", "-o", "m.o", status=1))
        pairs = [("m.o", "no/m.h"), ("no/m.o", "m.h"), ("m.o", "."), ("m.o", "/dev/full")]
        for output, header in pairs:
            message = self.call("spcc", "m.mlir", "-o", output, "--header", header, status=1)
            self.assertIn("cannot write", message)
            self.assertEqual(self.files(), ["m.mlir"])

    def test_functions_that_cannot_be_told_apart(self):
        self.write("m.mlir", NEGATE.replace("main", "a.b") + NEGATE.replace("main", "a_b"))
        self.assertIn("m_a_b; rename one", self.call("spcc", "m.mlir", "-o", "m.o", status=1))
        self.write("m.mlir", NEGATE.replace("main", "a") + NEGATE.replace("main", "b"))
        self.assertIn("a program runs @main", self.call("spcc", "run", "m.mlir", status=1))

    def test_emit(self):
        for stage, word in [
            ("hlo", "hlo."),
            ("rewrite", "hlo."),
            ("kernels", "kernel.compute"),
            ("plan", "kernel.signature"),
            ("loops", "kernel.cpu"),
            ("buffers", "!llvm.ptr"),
            ("codegen", "llvm.func"),
            ("llvm", "define i32 @m_main"),
            ("asm", "m_main:"),
        ]:
            with self.subTest(stage):
                self.assertIn(word, self.call("spcc", "m.mlir", "--emit", stage))

    def test_a_stopped_run_removes_its_folder(self):
        (self.folder / "tmp").mkdir()
        self.environment["TMPDIR"] = str(self.folder / "tmp")
        self.call("mkfifo", "x.npy")
        command = ["spcc", "run", "m.mlir", "--input", "x.npy"]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, stderr=quiet) as run:
            with open(self.folder / "x.npy", "wb"):  # returns once the input is being read
                run.terminate()
                self.assertEqual(run.wait(), 128 + signal.SIGTERM)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])


if __name__ == "__main__":
    unittest.main()
