"""A build compiles only the parts that an edit has changed, and says how far it is when that takes long."""

import os
import pty
import shutil
import subprocess

from harness import BEANS, HELLO, CommandTest

FUNCTION = """
def walk{i} (xs : Array Nat) (n : Nat) : Nat := Id.run do
  let mut sum := 0
  for x in xs.map (· + n) do
    if x % {i} == 0 then sum := sum + xs[x % xs.size]! * {factor} else sum := sum + (toString x).length
  return if n == 0 then sum else sum + walk{i} xs (n - 1)
"""
COUNT = 40


def program(factors=None):
    numbers = range(1, COUNT + 1)
    return ("".join(FUNCTION.format(i=i, factor=(factors or {}).get(i, 3)) for i in numbers).lstrip()
            + "def main (args : List String) : IO Unit := do\n"
            + "".join(f"  IO.println (walk{i} #[0, 1, args.length] 3)\n" for i in numbers)
            + "  IO.println (if args.isEmpty then panic! \"here\" else 0)\n")


class Parts(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_script("compiler", f"""
            #!/bin/sh
            case "$*" in *.cpp*) echo part >> '{self.directory}/compiled';; esac
            [ -z "$AWAITED" ] || cat "$AWAITED" > /dev/null
            exec '{shutil.which("c++")}' "$@"
        """)
        self.environment |= {"BEANS_CACHE_DIR": "cache", "BEANS_CXX": str(self.directory / "compiler")}

    def run_counting(self, text):
        """The run, and how many parts were compiled for it."""
        log = self.directory / "compiled"
        log.write_text("")
        return self.beans("run", "-O1", self.write("walks.lean", text)), len(log.read_text().split())

    def test_an_edit_compiles_few_parts_and_moved_lines_none(self):
        first, parts = self.run_counting(program())
        self.assertGreaterEqual(parts, 8)

        moved, compiled = self.run_counting("-- one\n-- two\n" + program())
        self.assertEqual((moved.stdout, compiled), (first.stdout, 0))
        line = program().count("\n")
        self.assertIn(f":{line}:", first.stderr)
        self.assertIn(f":{line + 2}:", moved.stderr)

        changed, compiled = self.run_counting(program({2: 5}))
        self.assertEqual(changed.stdout, self.beans("run", "--interpret", "walks.lean").stdout)
        self.assertNotEqual(changed.stdout, first.stdout)
        self.assertIn(compiled, (1, 2, 3))  # the parts that hold copies of its loop

    def test_the_whole_program_is_one_file_of_cpp_too(self):
        self.write("hello.cpp", self.beans("emit", "--stage=cpp", self.write("hello.lean", HELLO)).stdout)
        root = BEANS.parent.parent
        self.execute("c++", "-std=c++20", "-fno-strict-aliasing", f"-I{root}/include", "hello.cpp",
                     root / "lib/beans/libbeans_runtime.a", "-ltbb", "-lboost_context", "-lgmp", "-pthread")
        self.assertEqual(self.execute("./a.out").stdout, "hello\n")

    def test_a_slow_build_shows_progress_on_a_terminal(self):
        # The compiler waits for a FIFO that nothing writes to.
        os.mkfifo(self.directory / "never")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([BEANS, "run", self.write("hello.lean", HELLO)], cwd=self.directory,
                              env=self.environment | {"AWAITED": "never"}, stderr=terminal) as beans:
            os.close(terminal)
            shown = os.read(screen, 100)
            beans.terminate()
        self.assertRegex(shown, rb"Compiled 0 of \d parts")
