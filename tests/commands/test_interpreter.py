"""`beans run --interpret` does what a compiled program does, without a C++ compiler."""

from harness import HELLO, CommandTest


class Interpreter(CommandTest):
    def without_compiler(self):
        self.environment |= {"PATH": str(self.directory), "CXX": "", "BEANS_CXX": ""}

    def test_it_needs_no_compiler(self):
        self.without_compiler()
        run = self.beans("run", "--interpret", self.write("hello.lean", HELLO))
        self.assertEqual((run.stdout, run.stderr), ("hello\n", ""))

    def test_run_says_in_one_line_that_it_found_no_compiler(self):
        self.without_compiler()
        run = self.beans("run", self.write("hello.lean", HELLO))
        self.assertEqual(run.stdout, "hello\n")
        self.assertRegex(run.stderr, r"\Abeans: note: no C\+\+ compiler .* interpreter.*\n\Z")
        self.assertIn("apt install", self.beans("build", "hello.lean", "-o", "hello", status=1).stderr)
