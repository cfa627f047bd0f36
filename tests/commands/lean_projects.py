"""Lake projects run unchanged. In each, `run.args` is the command line, and `expected.out` Lean's output."""

import shutil

from harness import BUILD, HELLO, ROOT, CommandTest

PROJECTS = ROOT / "tests" / "projects"


class Projects(CommandTest):
    def copy(self, name):
        shutil.copytree(PROJECTS / name, self.directory, dirs_exist_ok=True)

    def check(self):
        run = self.beans("run", *(self.directory / "run.args").read_text(encoding="utf-8").split())
        self.assertEqual(run.stdout, (self.directory / "expected.out").read_text(encoding="utf-8"))

    def edit(self, name, old, new):
        text = (self.directory / name).read_text(encoding="utf-8")
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def test_module_system(self):
        self.copy("module_system")
        self.check()

    def test_path_dependency(self):
        self.copy("path_dependency")
        self.check()

    def test_source_directories(self):
        self.copy("source_dirs")
        self.check()

    def test_syntax_extension(self):
        self.copy("syntax_tool")
        self.check()

    def test_library_with_proofs_and_several_executables(self):
        self.copy("proved_library")
        self.check()
        self.assertIn("with --exe, choose one of: sort-lines, tests", self.beans("run", ".", status=1).stderr)
        self.assertIn("no executable 'x'", self.beans("run", "--exe=x", ".", status=1).stderr)
        sort = ("run", "--interpret", "--exe=sort-lines", ".")
        self.assertEqual(self.beans(*sort, stdin="b\na\n").stdout, "a\nb\n")

    def test_dependencies_by_path_and_git(self):
        self.copy("two_dependencies")
        git = ("git", "-C", "columns", "-c", "user.name=Test", "-c", "user.email=test@example.org")
        for command in ("init", "add .", "commit -m First", "tag v1"):
            self.execute(*git, *command.split())
        self.check()
        self.edit("tally/Tally.lean", 'note "tally"', 'note "edited"')
        self.assertIn("#[edited, report]", self.beans("run", "--interpret", "report").stdout)
        self.edit("tally/Tally.lean", 'note "edited"', "note 1")
        self.assertRegex(self.beans("check", "report", status=1).stderr, r"error: .*Tally.lean:9:")

    def test_parallel_is_a_package(self):
        shutil.copytree(BUILD / "share" / "beans" / "lib", self.directory / "parallel")
        self.write("my app/lakefile.toml", """
            name = "app"
            require = [{name = "Parallel", path = "../parallel"}]
            lean_exe = [{name = "app", root = "Main"}]
        """)
        self.write("my app/Main.lean", """
            import Parallel
            def main : IO Unit := IO.println (Parallel.map (· * 2) (Array.range 100000)).sum
        """)
        self.assertEqual(self.beans("run", "--interpret", "my app").stdout, "9999900000\n")

    def test_project_without_an_executable(self):
        self.write("lakefile.toml", 'name = "empty"\n')
        self.write("Main.lean", HELLO)
        self.assertIn("has no executable", self.beans("run", ".", status=1).stderr)
