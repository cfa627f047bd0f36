"""run, build, check and emit, and what they say when they cannot work."""

import os

from harness import HELLO, CommandTest

ECHO = """
    def main (args : List String) : IO UInt32 := do
      for arg in args do IO.println s!"<{arg}>"
      IO.print (← (← IO.getStdin).getLine)
      return args.length.toUInt32
"""


class Usage(CommandTest):
    def test_help_names_every_command(self):
        text = self.beans("--help").stdout
        for command in ("run", "build", "check", "emit", "explain", "stress", "bench"):
            self.assertIn(f"  {command} ", text)
            self.assertIn("FILE", self.beans(command, "--help").stdout)

    def test_version(self):
        self.assertRegex(self.beans("--version").stdout, r"^beans \d+\.\d+\.\d+\n$")

    def test_misuse_names_the_fault(self):
        file = self.write("hello.lean", HELLO)
        for arguments, named in [
            ((), "Usage"), (("fly",), "fly"), (("run",), "FILE"), (("run", "--fast", file), "--fast"),
            (("run", "--rc=none", file), "none"), (("run", "-j", "0", file), "workers"),
            (("run", "-j", "256", file), "255"), (("stress", "--seed", "-1", file), "seed"),
            (("build", file), "--output"), (("emit", "--stage=asm", file), "asm"),
            (("emit", "--no-pass=magic", file), "magic"), (("check", file, "extra"), "extra"),
        ]:
            with self.subTest(arguments):
                self.assertIn(named, self.beans(*arguments, status=2).stderr)

    def test_unreadable_source(self):
        self.assertIn("cannot read 'absent.lean'", self.beans("run", "absent.lean", status=1).stderr)
        self.assertIn("directory", self.beans("check", ".", status=1).stderr)

    def test_missing_compiler_says_what_to_install(self):
        file = self.write("hello.lean", HELLO)
        for variables in ({"PATH": str(self.directory), "CXX": "", "BEANS_CXX": ""}, {"BEANS_CXX": "no-c++"}):
            run = self.beans("build", file, "-o", "hello", status=1, **variables)
            self.assertIn("apt install g++", run.stderr)
        self.assertIn("apt install g++", self.beans("run", file, status=1, BEANS_CXX="no-c++").stderr)


class Running(CommandTest):
    def test_everything_after_the_file_is_the_programs(self):
        arguments = ["--help", "-j", "[a,b]", "", "two words", "--", "check"]
        run = self.beans("run", "-j", "2", self.write("echo.lean", ECHO), *arguments, stdin="input\n",
                         status=7)
        self.assertEqual(run.stdout, "".join(f"<{argument}>\n" for argument in arguments) + "input\n")

    def test_odd_characters_in_paths_stay_text(self):
        file = self.write("a \"b\" $(c) \\ λ;*/\n'd'.lean", HELLO)
        self.assertEqual(self.beans("run", "--stats", "-O0", file).stdout, "hello\n")

    def test_built_program_stands_alone(self):
        self.beans("build", self.write("hello.lean", HELLO), "-o", "hello")
        os.remove(self.directory / "hello.lean")
        self.assertEqual(self.execute("./hello").stdout, "hello\n")

    def test_outputs_spare_the_source(self):
        file = self.write("hello.lean", HELLO)
        self.assertIn("overwrite", self.beans("build", file, "-o", "./hello.lean", status=1).stderr)
        self.assertIn("overwrite", self.beans("bench", "--json", file, file, status=1).stderr)
        self.assertEqual((self.directory / file).read_text(), HELLO)

    def test_build_reports_an_unwritable_output(self):
        run = self.beans("build", self.write("hello.lean", HELLO), "-o", "absent/hello", status=1)
        self.assertIn("cannot write 'absent/hello'", run.stderr)


class Checking(CommandTest):
    def test_good_program_is_silent(self):
        run = self.beans("check", self.write("hello.lean", HELLO))
        self.assertEqual(run.stdout + run.stderr, "")

    def test_error_has_place_line_and_caret(self):
        lines = self.errors("def a := 1\ndef b : Nat := nothing\n").splitlines()
        self.assertRegex(lines[0], r"^bad\.lean:2:16: error: .*nothing")
        self.assertEqual(lines[1].index("nothing"), lines[2].index("^"))

    def test_only_running_needs_main(self):
        file = self.write("library.lean", "def a := 1\n")
        self.beans("check", file)
        self.assertRegex(self.beans("run", file, status=1).stderr, r"^library\.lean:1:1: error: .*'main'")

    def test_main_of_another_type(self):
        self.assertRegex(self.errors("def main : IO Nat := pure 1\n"), r"bad\.lean:1:\d+: error: .*IO Unit")


class Emitting(CommandTest):
    def test_each_stage_of_the_ir_runs_again(self):
        file = self.write("hello.lean", HELLO)
        for stage in ("lowered", "pure", "rc"):
            with self.subTest(stage):
                self.write("again.lrc", self.beans("emit", f"--stage={stage}", file).stdout)
                self.assertEqual(self.beans("run", "-O0", "again.lrc").stdout, "hello\n")

    def test_extension_may_be_in_capitals(self):
        self.write("HELLO.LRC", self.beans("emit", self.write("HELLO.LEAN", HELLO)).stdout)
        self.assertEqual(self.beans("check", "HELLO.LRC").stderr, "")

    def test_cpp_includes_one_header(self):
        text = self.beans("emit", "--stage=cpp", self.write("hello.lean", HELLO)).stdout
        self.assertEqual(text.count("#include"), 1)

    def test_broken_ownership_names_variable_and_line(self):
        file = self.write("twice.lrc", """
            lrc 1 rc
            entry main
            def main(words: array<string>, w: world) -> u32 {
              dec words
              dec words
              code: u32 = 0
              ret code
            }
        """)
        self.assertRegex(self.beans("run", file, status=1).stderr, r"^twice\.lrc:5:\d+: error: .*words")
