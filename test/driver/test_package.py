"""The packages, and spcc inside other projects' builds."""

import os
import shutil
import unittest

from workspace import BUILD, EXAMPLES, SOURCE, Workspace

SPMV_OUTPUT = "1 2 2 ... 2 -999998\n"


class Packages(Workspace):
    def pack(self, generator, pattern):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", ".")
        (package,) = self.folder.glob(pattern)
        return package

    def check_install(self, prefix):
        self.use_install(prefix)
        self.build_with_cmake(EXAMPLES / "cmake")
        self.assertIn(str(prefix), (self.folder / "build/CMakeCache.txt").read_text())
        self.assertEqual(self.call("build/main"), SPMV_OUTPUT)

        self.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 3\n")
        square = EXAMPLES / "python/square.mlir"
        self.call("spcc", "run", square, "--input", "a.mtx", "--output", "c.mtx")
        self.assertEqual((self.folder / "c.mtx").read_text().split()[-3:], ["1", "1", "9"])

    def test_archive_can_be_moved(self):
        prefix = self.folder / "moved here"
        prefix.mkdir()
        self.call("tar", "xf", self.pack("TGZ", "*.tar.gz"), "-C", prefix, "--strip-components=1")
        self.check_install(prefix)

    def test_deb(self):
        package = self.pack("DEB", "*.deb")
        dependencies = self.call("dpkg-deb", "--field", package, "Depends")
        for name in ["libmlir-22", "libllvm22", "lld-22", "g++"]:
            self.assertIn(name, dependencies)
        self.call("dpkg-deb", "--extract", package, "root")
        self.check_install(self.folder / "root/usr")


class CMakeProjects(Workspace):
    def setUp(self):
        super().setUp()
        self.project = self.folder / "project"
        shutil.copytree(EXAMPLES / "cmake", self.project)

    def rebuilds(self):
        return "with spcc" in self.call("cmake", "--build", "build")

    def test_rebuilds_when_the_model_or_the_compiler_changes(self):
        self.build_with_cmake(self.project)
        self.assertFalse(self.rebuilds())
        for path in [self.project / "spmv.mlir", self.prefix / "bin/spcc"]:
            path.touch()
            self.assertTrue(self.rebuilds())
            self.assertFalse(self.rebuilds())

    @unittest.skipUnless(os.environ.get("SPCC_SLOW_TESTS"), "builds the compiler again")
    def test_fetch_content_for_arm(self):
        commit = self.call("git", "-C", SOURCE, "rev-parse", "HEAD").strip()
        # With the layout and options of CI's own build, ccache has all of the objects.
        fetch = f"""include(FetchContent)
            set(SPCC_WERROR ON)
            FetchContent_Declare(spcc GIT_REPOSITORY "{SOURCE.as_uri()}" GIT_TAG {commit}
              SOURCE_DIR "{self.folder}/spcc" BINARY_DIR "{self.folder}/spcc")
            FetchContent_MakeAvailable(spcc)"""
        lists = self.project / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace("find_package(spcc REQUIRED)", fetch))
        self.environment["CMAKE_BUILD_PARALLEL_LEVEL"] = str(os.cpu_count())
        self.build_with_cmake(self.project, f"--toolchain={EXAMPLES}/arm/aarch64.cmake")
        self.assertEqual(self.call("qemu-aarch64", "build/main"), SPMV_OUTPUT)
        self.assertFalse(self.rebuilds())


if __name__ == "__main__":
    unittest.main()
