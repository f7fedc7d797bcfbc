"""A base for tests that use spcc as its users do: installed, and from a folder of their own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ["SPCC"]).resolve().parents[1]
EXAMPLES = SOURCE / "examples"
AARCH64 = "aarch64-linux-gnu"


class Workspace(unittest.TestCase):
    """Each test has an empty `folder`. The install at `prefix` is first on every search path."""

    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.prefix = Path(scratch.name)
        install = ["cmake", "--install", str(BUILD), "--prefix", scratch.name]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = dict(os.environ)
        self.use_install(self.prefix)

    def use_install(self, prefix: Path) -> None:
        self.environment["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
        self.environment["PKG_CONFIG_PATH"] = f"{prefix}/lib/pkgconfig"
        self.environment["CMAKE_PREFIX_PATH"] = str(prefix)

    def call(self, *command: str | Path, status: int = 0) -> str:
        """Runs a command in the folder. Gives its output, or its errors if it is meant to fail."""
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done.stderr if status else done.stdout

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def compile_c(self, *inputs: str | Path, compiler: str = "cc") -> None:
        """Builds ./main with the flags from pkg-config alone."""
        flags = self.call("pkg-config", "--cflags", "--libs", "spcc").split()
        self.call(compiler, "-Wall", "-Wextra", "-Werror", "-I.", *inputs, *flags, "-o", "main")

    def build_with_cmake(self, source: Path, *options: str) -> None:
        self.call("cmake", "-S", source, "-B", "build", *options)
        self.call("cmake", "--build", "build")
