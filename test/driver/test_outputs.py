"""What spcc writes: objects, libraries, programs and headers."""

import platform
import shutil
import unittest

import numpy as np

from workspace import AARCH64, EXAMPLES, Workspace

LAYER = EXAMPLES / "layer"
SPMV = EXAMPLES / "cmake"

SCALE = """
func.func @{name}(%x: tensor<40xf32>) -> tensor<40xf32> {{
  %factor = stablehlo.constant dense<{factor}.0> : tensor<40xf32>
  %y = stablehlo.multiply %x, %factor : tensor<40xf32>
  return %y : tensor<40xf32>
}}
"""


def scale(factor, name="main"):
    return SCALE.format(factor=factor, name=name)


class Linking(Workspace):
    def test_libraries_carry_the_runtime(self):
        self.call("spcc", LAYER / "model.mlir", "-o", "model.o", "--header", "model.h")
        self.compile_c(LAYER / "main.c", "model.o")
        expected = self.call("./main")
        for library in ["./libmodel.a", "./libmodel.so", "./libmodel.so.1.2"]:
            with self.subTest(library):
                self.call("spcc", LAYER / "model.mlir", "-o", library)
                includes = ["-I.", f"-I{self.prefix}/include"]
                self.call("cc", *includes, LAYER / "main.c", library, "-lm", "-o", "main")
                self.assertEqual(self.call("./main"), expected)

    def test_programs(self):
        self.write("model.mlir", scale(3))
        np.save(self.folder / "x.npy", np.arange(40, dtype=np.float32))
        for flags, emulator in [
            ([], []),
            (["--static"], []),
            (["--static", "--target", AARCH64], ["qemu-aarch64"]),
        ]:
            with self.subTest(flags):
                self.call("spcc", "model.mlir", *flags, "-o", "model")
                self.assertEqual("statically" in self.call("file", "model"), "--static" in flags)
                self.call(*emulator, "./model", "--input", "x.npy", "--output", "y.npy")
                np.testing.assert_array_equal(np.load(self.folder / "y.npy"), 3 * np.arange(40))
                (self.folder / "y.npy").unlink()

    def test_several_models_in_one_program(self):
        self.write("a.mlir", scale(2) + scale(3, "other"))
        self.write("b.mlir", scale(5))
        self.write(
            "main.c",
            """#include "a.h"
            #include "b.h"
            #include <stdio.h>
            int main(void) {
              float x[40] = {1}, y[40];
              if (a_main(x, y) || a_other(y, x) || b_main(x, y)) return 1;
              printf("%g", y[0]);
            }""",
        )
        for suffix in [".o", ".a"]:
            with self.subTest(suffix):
                for name in "ab":
                    self.call("spcc", f"{name}.mlir", "-o", name + suffix, "--header", f"{name}.h")
                self.compile_c("main.c", "a" + suffix, "b" + suffix)
                self.assertEqual(self.call("./main"), "30")

    def test_a_kernel_alone_is_small(self):
        self.call("spcc", SPMV / "spmv.mlir", "--sparse=0=csr", "-o", "spmv.o", "--header=spmv.h")
        self.compile_c(SPMV / "main.c", "spmv.o")
        self.assertNotIn("spcc_tensor_read", self.call("nm", "main"))
        self.call("strip", "main")
        self.assertLess((self.folder / "main").stat().st_size, 200_000)

    def test_output_is_reproducible(self):
        for place in ["here", "over there"]:
            (self.folder / place).mkdir()
            shutil.copy(EXAMPLES / "gcn/gcn.mlir", self.folder / place)
        for output in ["gcn.o", "gcn.a", "gcn.so", "gcn"]:
            with self.subTest(output):
                for place in ["here", "over there"]:
                    model, path = f"{place}/gcn.mlir", f"{place}/{output}"
                    self.call("spcc", model, "--sparse", "0=csr", "-o", path)
                self.call("cmp", f"here/{output}", f"over there/{output}")

    def test_line_tables(self):
        self.write("model.mlir", scale(3))
        for flags, expected in [([], False), (["-g"], True)]:
            self.call("spcc", "model.mlir", *flags, "-o", "model.o")
            rows = self.call("readelf", "--debug-dump=decodedline", "model.o").splitlines()
            multiply = ["model.mlir", "4"]
            self.assertEqual(any(row.split()[:2] == multiply for row in rows), expected)

    def test_gdb_stops_at_a_line_of_the_model(self):
        self.call("spcc", LAYER / "model.mlir", "-g", "-o", "model.o", "--header", "model.h")
        self.compile_c(LAYER / "main.c", "model.o")
        steps = ["-ex", "break model.mlir:6", "-ex", "run", "-ex", "backtrace"]
        output = self.call("gdb", "-nx", "-batch", *steps, "./main")
        self.assertRegex(output, r"(?s)%product = .*#0 .*model.mlir:6.* in model_main")


@unittest.skipUnless(platform.machine() == "x86_64", "builds x86-64 programs with cc")
class Cpus(Workspace):
    def build_layer(self, *flags):
        self.call("spcc", LAYER / "model.mlir", *flags, "-o", "model.o", "--header", "model.h")
        self.compile_c(LAYER / "main.c", "model.o")

    def variant_on(self, cpu):
        """The variants whose code runs on one of qemu's CPUs, and what the program prints."""
        output = self.call("qemu-x86_64", "-cpu", cpu, "-d", "in_asm", "-D", "log", "./main")
        log = (self.folder / "log").read_text().splitlines()
        variants = ["x86-64", "x86-64-v3", "x86-64-v4"]
        return [name for name in variants if f"IN: model.main.{name}" in log], output

    def test_one_object_picks_its_variant(self):
        self.build_layer()
        expected = self.call("./main")
        self.assertEqual(self.variant_on("qemu64"), (["x86-64"], expected))
        self.assertEqual(self.variant_on("SandyBridge"), (["x86-64"], expected))
        self.assertEqual(self.variant_on("Haswell"), (["x86-64-v3"], expected))

    def test_an_older_cpu_gets_a_status(self):
        self.build_layer("--cpu", "haswell")
        self.call("qemu-x86_64", "-cpu", "Haswell", "./main")
        self.assertIn("CPU", self.call("qemu-x86_64", "-cpu", "Nehalem", "./main", status=1))

    def test_an_older_arm_cpu_gets_a_status(self):
        self.write("model.mlir", scale(3))
        np.save(self.folder / "x.npy", np.ones(40, np.float32))
        target = ["--target", AARCH64, "--cpu", "neoverse-v1"]
        self.call("spcc", "model.mlir", *target, "--static", "-o", "m")
        program = ["./m", "--input", "x.npy"]
        self.assertIn("sum 120", self.call("qemu-aarch64", "-cpu", "max", *program))
        self.assertIn("CPU", self.call("qemu-aarch64", "-cpu", "cortex-a53", *program, status=1))

    def test_vectors_have_the_cpu_s_width(self):
        self.write("model.mlir", scale(3))
        for cpu, widest in [("x86-64", "xmm"), ("haswell", "ymm"), ("skylake-avx512", "zmm")]:
            assembly = self.call("spcc", "model.mlir", "--cpu", cpu, "--emit", "asm")
            self.assertEqual(max(r for r in ["xmm", "ymm", "zmm"] if f"%{r}" in assembly), widest)


class Names(Workspace):
    def test_hostile_names_stay_text(self):
        model = "9 $(touch x); `touch y` 'é\".mlir"
        self.write(
            model,
            """func.func @"f */ #error\\0A"(
                %a: tensor<f32> {jax.arg_info = "*/ int"}, %b: tensor<f32> {jax.arg_info = "int"}
            ) -> (tensor<f32> {jax.result_info = "\\22); exit(1"}) {
              %c = stablehlo.subtract %a, %b : tensor<f32>
              return %c : tensor<f32>
            }""",
        )
        library = "./-$(touch z) *.so"
        self.call("spcc", model, "-o", library, "--header", "model.h")
        self.assertEqual(self.files(), sorted([model, library[2:], "model.h"]))
        symbol = "model_9___touch_x____touch_y_______f_____error_"
        self.write(
            "main.c",
            f"""#include "model.h"
            int main(void) {{ float a = 9, b = 2, c; return {symbol}(&a, &b, &c) ? 0 : c; }}""",
        )
        (self.folder / library).rename(self.folder / "model.so")
        for compiler in ["cc", "c++"]:
            self.compile_c("main.c", "./model.so", compiler=compiler)
            self.call("./main", status=7)

    def test_a_function_may_have_the_name_of_a_c_function(self):
        self.write("model.mlir", scale(2, "spcc_rt_arena") + scale(3, "memcpy"))
        self.call("spcc", "model.mlir", "-o", "model.o")
        exported = self.call("nm", "--defined-only", "--extern-only", "-j", "model.o").split()
        self.assertEqual(exported, ["model_memcpy", "model_spcc_rt_arena"])


if __name__ == "__main__":
    unittest.main()
