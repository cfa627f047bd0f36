"""`--front=lean` on a file: errors, refusals, modules, and the tools that name source lines."""

import re

from harness import ROOT, CommandTest

PROGRAM = """
    macro "twice! " x:term : term => `($x + $x)
    @[noinline] def bump (xs : Array Nat) : Array Nat :=
      xs.set! 0 (twice! xs.size)
    @[noinline] def first (xs : @& List Nat) : List Nat := xs
    def main (args : List String) : IO Unit := do
      let xs := Array.range (args.length + 3)
      IO.println (bump xs, xs, first xs.toList)
"""


class Files(CommandTest):
    def lean(self, command, *arguments, **options):
        return self.beans(command, "--front=lean", *arguments, **options)

    def refusal(self, text):
        return self.lean("check", self.write("bad.lean", text), status=1).stderr

    def test_errors_are_leans_own(self):
        errors = self.refusal('def main : IO Unit := IO.println (1 + "a")\n')
        self.assertEqual(errors, self.execute("lean", "bad.lean", status=1).stdout)

    def test_sockets_are_refused_with_the_calls_that_reach_them(self):
        errors = self.refusal("""
            import Std.Internal.UV.TCP
            @[noinline] def listen (n : Nat) : IO Unit := do
              for _ in [0:n] do discard Std.Internal.UV.TCP.Socket.new
            def main (args : List String) : IO Unit := listen args.length
        """)
        self.assertRegex(errors, r"bad.lean:\d+:\d+: error: '.*TCP.Socket.new' is not supported")
        self.assertRegex(errors, "main → listen → .*Socket.new")

    def test_calls_to_and_from_c(self):
        border = ROOT / "tests" / "border"
        self.assertEqual(self.lean("run", "--link", border / "calls.c", border / "calls.lean").stdout,
                         (border / "calls.out").read_text())
        self.lean("build", "--shared", border / "kernels.lean", "-o", "libkernels.so")
        script = "import ctypes; print(ctypes.CDLL('./libkernels.so').fibonacci(20))"
        self.assertEqual(self.execute("python3", "-c", script).stdout, "6765\n")

    def test_a_foreign_function_on_objects_is_refused_only_if_it_is_reached(self):
        foreign = '@[extern "my_add"] opaque add : Nat → UInt32\n'
        self.assertIn("'add' is not supported", self.refusal(foreign + "def main := IO.println (add 1)"))
        self.lean("check", self.write("good.lean", foreign + "def main := IO.println 1"))

    def test_no_initializer_runs_during_export(self):
        file = self.write("a.lean", """
            initialize IO.FS.writeFile "ran" ""
            def main : IO Unit := pure ()
        """)
        self.lean("check", file)
        self.assertFalse((self.directory / "ran").exists())
        self.lean("run", "--interpret", file)
        self.assertTrue((self.directory / "ran").exists())

    def test_an_edit_to_a_module_under_another_root_is_seen(self):
        file = self.write("a.lean", "import Deep.B\ndef main := IO.println b")
        for value in (1, 2):
            self.write("root/Deep/B.lean", f"def b := {value}")
            self.assertEqual(self.lean("run", "--interpret", "-I", "root", file).stdout, f"{value}\n")

    def test_tools_name_source_lines(self):
        file = self.write("a.lean", PROGRAM)
        explanation = self.lean("explain", file).stdout
        self.assertIn("a.lean:4:17: first\n  parameter xs : List Nat is borrowed", explanation)
        self.assertIn("a.lean:3:6: updates an array in place", explanation)
        self.assertRegex(self.lean("run", "--stats", "--interpret", file).stderr, r"a.lean:3\b")
        self.lean("build", "-O0", file, "-o", "a")
        shown = self.execute("gdb", "-q", "-nx", "-batch", "-ex", "break bump", "-ex", "run", "-ex", "bt",
                             "./a", DEBUGINFOD_URLS="").stdout
        self.assertEqual(re.findall(r"^#[01] .*a\.lean:(\d+)$", shown, re.MULTILINE), ["3", "7"])

    def test_in_place_is_checked(self):
        errors = self.refusal("""
            -- beans: in-place
            def double : List Nat → List Nat
              | [] => []
              | x :: xs => x :: x :: double xs
            def main (args : List String) : IO Unit := IO.println (double (args.map String.length))
        """)
        self.assertRegex(errors, "bad.lean:[24]:.*allocate")
