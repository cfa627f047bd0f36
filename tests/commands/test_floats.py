"""Float functions under each C++ compiler, and with flags that invite it to rewrite them."""

import shutil
from pathlib import Path

from harness import ROOT, CommandTest

PROGRAM = ROOT / "tests" / "programs" / "meaning" / "float_functions.lean"


class Floats(CommandTest):
    def assert_output(self, compiler: str, level: str) -> None:
        self.assertEqual(self.beans("run", level, PROGRAM, BEANS_CXX=compiler).stdout,
                         PROGRAM.with_suffix(".out").read_text(encoding="utf-8"))

    def test_clang_rewrites_no_call(self) -> None:
        if shutil.which("clang++") is None:
            self.skipTest("there is no clang++")
        self.assert_output("clang++", "-O3")

    def test_gcc_fuses_no_product_though_it_may(self) -> None:
        features = Path("/proc/cpuinfo").read_text(encoding="utf-8").split()
        if shutil.which("g++") is None or "fma" not in features:
            self.skipTest("there is no g++, or the processor has no FMA")
        self.write_script("compiler", '#!/bin/sh\nexec g++ "$@" -mfma -ffp-contract=fast\n')
        self.assert_output(str(self.directory / "compiler"), "-O3")
