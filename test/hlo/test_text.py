"""A model reads the same however it is saved, and text past a limit is refused."""

import os
import subprocess
import unittest

MODEL = """// A comment, in the café.
#CSR = #sparse_tensor.encoding<{ dimLevelType = [ "dense" , "compressed" ] }>
#place = loc( "model.py" : 1 : 1 )
sdy.mesh @mesh = < [ "x" = 1 ] > { stablehlo.mesh = { axes = [ ] } }
func.func @main ( %a : tensor < 1 x 2 x f32 , #CSR > loc ( "a" ) ) -> tensor < 1 x 2 x f32 > {
%mask = stablehlo.constant dense < "0x0001" > : tensor < 1 x 2 x i1 > loc ( #place )
%0 = stablehlo.select %mask , %a , %a :
( tensor<1x2xi1> , tensor<1x2xf32,#CSR> , tensor<1x2xf32,#CSR> ) -> tensor<1x2xf32>
return %0 : tensor<1x2xf32>
}
"""
CODE = MODEL.partition("\n")[2]


def read(text, stage="hlo"):
    data = text.encode() if isinstance(text, str) else text
    command = [os.environ["SPCC"], "-", "--name", "model", "--emit", stage]
    done = subprocess.run(command, input=data, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode()


def main(body):
    return f"func.func @main(%x: tensor<i1>) {{\n{body}\nreturn }}\n"


class Text(unittest.TestCase):
    def test_however_it_is_saved(self):
        expected = read(MODEL)
        self.assertEqual(expected[0], 0, expected[1])
        self.assertIn("dense<[[false, true]]>", expected[1])
        for saved in (
            MODEL.replace("\n", "\r\n").encode("utf-8-sig"),
            MODEL.replace("\n", "\r"),
            MODEL.replace("\n", "\r\n").encode("utf-16"),
            ("\ufeff" + MODEL).encode("utf-16-be"),
            MODEL.encode("latin-1"),
            CODE.replace("\n", " ").strip(),
            CODE.replace(" ", "\n"),
            CODE.replace(" ", "\t\f\v\N{NO-BREAK SPACE}"),
        ):
            with self.subTest(saved=saved[:60]):
                self.assertEqual(read(saved), expected)

    def test_errors_are_placed_with_any_line_end(self):
        for end in ("\n", "\r\n", "\r"):
            status, errors = read(main("\n  stablehlo.send").replace("\n", end))
            self.assertEqual(status, 1)
            self.assertRegex(errors, r":3:3: error: .*\n  stablehlo.send\n")

    def test_what_is_past_a_limit(self):
        aliases = "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(60))
        calls = "".join(
            f"func.func private @f{n + 1}() {{ {f'call @f{n}() : () -> () ' * 2} return }}\n"
            for n in range(60)
        )
        branch = '"stablehlo.if"(%x) ({ stablehlo.return }, {'
        for text, message in (
            (b"ML\xefR\x00\x01", "this is MLIR bytecode"),
            (MODEL.encode("utf-32"), "a NUL byte"),
            ("", "the model has no public function"),
            ("#a = " + "[" * 100000, "brackets may nest at most 256 deep"),
            (f"#a = affine_map<(i) -> ({'-' * 100000}i)>", "at most 4096 bytes long"),
            ("#a = " + "9" * 100000, "at most 4096 bytes long"),
            ("#a0 = 1\n" + aliases, "this alias expands to more than"),
            (main("%0 = mhlo.not %y#4000000000 : tensor<i1>"), "at most 65536 results"),
            (
                main(branch * 101 + "stablehlo.return }) : (tensor<i1>) -> ()\n" * 101),
                "regions may nest at most 100 deep",
            ),
            (
                "func.func private @f0() { return }\n" + calls + main("call @f60() : () -> ()"),
                "at most 2000000 ops",
            ),
        ):
            with self.subTest(message):
                status, errors = read(text, "rewrite")
                self.assertEqual(status, 1)
                self.assertIn(message, errors)


if __name__ == "__main__":
    unittest.main()
