"""An initializer is a constant with an effect, which lowering and passes must neither drop nor repeat."""

from harness import ROOT, CommandTest


class Initializers(CommandTest):
    def test_all_run_with_each_pass_off(self):
        source = ROOT / "tests" / "programs" / "language" / "initializer_types.lean"
        expected = source.with_suffix(".out").read_text(encoding="utf-8")
        for name in self.beans("passes").stdout.split():
            with self.subTest(name):
                self.assertEqual(self.beans("run", "-O0", f"--no-pass={name}", source).stdout, expected)

    def test_attribute_makes_one(self) -> None:
        file = self.write("marked.lean", """
            def load : IO Nat := IO.println "load" *> pure 7
            @[init] def greet : IO Unit := IO.println "greet"
            @[init load] opaque loaded : Nat
            def main : IO Unit := greet *> IO.println (loaded + loaded)
        """)
        self.assertEqual(self.beans("run", "-O0", file).stdout, "greet\nload\ngreet\n14\n")

    def test_one_that_gives_a_function_runs_once(self):
        # There is no record, as Lean's own C code for such a constant does not link.
        file = self.write("functions.lean", """
            initialize next : (Nat → Nat) ← IO.println "next" *> pure (· + 1)
            initialize unread : (Nat → Nat) ← IO.println "unread" *> pure (· * 2)
            initialize greet : IO Unit ← IO.println "greet" *> pure (IO.println "hello")
            def main : IO Unit := do
              greet
              greet
              IO.println (next 1, next 2)
        """)
        for options in ([], ["--no-pass=all"]):
            self.assertEqual(self.beans("run", "-O0", *options, file).stdout,
                             "next\nunread\ngreet\nhello\nhello\n(2, 3)\n")
