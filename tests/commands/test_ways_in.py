"""Choosing a front end, and what the built-in one makes of modules."""

from harness import HELLO, CommandTest


class WithoutLean(CommandTest):
    def test_a_missing_lean_is_named(self):
        self.write("project/lakefile.toml", 'name = "p"\n')
        for source in (["--front=lean", self.write("a.lean", HELLO)], ["project"]):
            self.assertIn("no 'lean' was found", self.beans("check", *source, status=1, PATH="/none").stderr)

    def test_another_version_is_named(self):
        lean = self.write_script("bin/lean", "#!/bin/sh\necho 'Lean (version 4.9.0, Release)'\n")
        run = self.beans("check", "--front=lean", self.write("a.lean", HELLO), status=1,
                         PATH=str(lean.parent))
        self.assertRegex(run.stderr, "only Lean 4.33, but .* 4.9.0")

    def test_options_must_fit_the_source(self):
        self.write("project/lakefile.toml", 'name = "p"\n')
        file = self.write("a.lean", HELLO)
        for arguments, message in ((["--exe=a", file], "is for a Lake project"),
                                   (["-I", "none", file], "no directory"),
                                   (["--front=beans", "project"], "do not apply"), (["."], "no lakefile")):
            self.assertIn(message, self.beans("check", *arguments, status=1).stderr)

    def test_a_refusal_points_to_lean(self):
        self.assertIn("--front=lean", self.errors("import Mathlib\n" + HELLO))


class Modules(CommandTest):
    def output(self, text, *options):
        return self.beans("run", "--interpret", *options, self.write("main.lean", text)).stdout

    def test_another_root(self):
        self.write("elsewhere/A/B.lean", "def b := 7")
        self.assertEqual(self.output("import A.B\ndef main := IO.println b", "-I", "elsewhere"), "7\n")

    def test_a_sibling_does_not_leak(self):
        self.write("A.lean", 'instance : ToString Nat := ⟨fun _ => "A"⟩\ndef a := 1')
        self.write("B.lean", "def b := toString 2")
        self.write("C.lean", "def c := a")
        self.assertEqual(self.output("import A\nimport B\ndef main := IO.println (b ++ toString 2)"), "2A\n")
        self.assertRegex(self.errors("import A\nimport C"), "C.lean:1:10: error: unknown")

    def test_a_module_shows_what_is_public(self):
        self.write("A.lean", "module\ndef hidden := 1\npublic def shown := hidden + 1")
        self.assertEqual(self.output("module\nimport A\npublic def main := IO.println shown"), "2\n")
        self.assertIn("unknown", self.errors("module\nimport A\ndef x := hidden"))
        self.assertEqual(self.output("module\nimport all A\npublic def main := IO.println hidden"), "1\n")
