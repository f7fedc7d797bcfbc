"""A sample of the random programs, small enough for every build."""

import os
import subprocess
import sys
import unittest
from pathlib import Path


class RandomPrograms(unittest.TestCase):
    def test_all_give_the_reference_results(self) -> None:
        checker = Path(__file__).with_name("check_programs.py")
        command = [sys.executable, "-B", str(checker), os.environ["SPCC"], "--count", "100"]
        self.assertEqual(subprocess.run(command, check=False).returncode, 0)


if __name__ == "__main__":
    unittest.main()
