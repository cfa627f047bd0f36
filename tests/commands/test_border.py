"""Lean calls C, and C, C++ and Python call Lean, all through a package that was installed and moved."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, CommandTest, fenced_blocks, page

BORDER = ROOT / "tests" / "border"
HOST_OUTPUT = """66880 145
9 of 3, from 3
Hé\ufffd!!
0 2
3 numbers, the last -3
error: 'x' is no number
2 signals
"""
OTHER = """
    partial def fib (n : UInt32) : UInt64 :=
      if n < 2 then n.toUInt64 else (Task.spawn fun _ => fib (n - 1)).map (· + fib (n - 2)) |>.get
    attribute [export other_fibonacci] fib
"""


class InstalledTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="beans-test-")
        cls.addClassCleanup(scratch.cleanup)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", f"{scratch.name}/first"], check=True,
                       capture_output=True)
        cls.prefix = Path(scratch.name, "first").rename(f"{scratch.name}/second place")

    def setUp(self):
        super().setUp()
        shutil.copytree(BORDER, self.directory, dirs_exist_ok=True)
        self.environment["LD_LIBRARY_PATH"] = str(self.directory)

    def beans(self, *arguments, **options):
        return self.execute(self.prefix / "bin" / "beans", *arguments, **options)


class Imports(InstalledTest):
    def test_each_kind_of_input(self):
        expected = page("tests/border/calls.out")
        self.assertEqual(self.beans("run", "--check-heap", "--link=calls.c", "calls.lean").stdout, expected)
        self.execute("c++", "-xc", "-c", f"-I{self.prefix}/include/beans/c", "calls.c")
        self.execute("ar", "rc", "libcalls.a", "calls.o")
        for links in (["calls.o"], ["libcalls.a", "-lm"], ["-L.", "-lcalls"]):
            self.beans("build", *(f"--link={link}" for link in links), "calls.lean", "-o", "calls")
            self.assertEqual(self.execute("./calls").stdout, expected)
        self.write("calls.lrc", self.beans("emit", "--link=calls.o", "calls.lean").stdout)
        self.assertEqual(self.beans("run", "--link=calls.o", "calls.lrc").stdout, expected)

    def test_a_body_runs_unless_its_symbol_is_linked(self):
        file = self.write("body.lean", """
            @[extern "chosen"] def chosen (x : UInt32) : UInt32 := x
            @[extern "absent"] def absent (x : Nat) : Nat := x + 1
            @[extern c inline "#1 + 1"] def inlined (x : UInt32) : UInt32 := x + 1
            @[export inside] def inside (x : Nat) : Nat := 2 * x
            @[extern "inside"] opaque outside (x : Nat) : Nat
            def main : IO Unit := IO.println (chosen 1, absent 1, inlined 2, outside 2)
        """)
        self.assertEqual(self.beans("run", "--interpret", file).stdout, "(1, (2, (3, 4)))\n")
        for number in (7, 8):
            self.write("number.h", f"#define NUMBER {number}\n")
            self.write("c.cpp", '#include "number.h"\nextern "C" int chosen(int) { return NUMBER; }')
            self.assertEqual(self.beans("run", "--link=c.cpp", file).stdout, f"({number}, (2, (3, 4)))\n")

    def test_calls_in_io_block_without_a_worker(self):
        self.write("meet.c", """
            #include <pthread.h>
            static pthread_barrier_t all;
            __attribute__((constructor)) static void start(void) { pthread_barrier_init(&all, 0, 20); }
            unsigned meet(unsigned char waits) { return waits && pthread_barrier_wait(&all) != 0; }
        """)
        file = self.write("meet.lean", """
            @[extern "meet"] opaque meet (waits : Bool) : BaseIO UInt32
            def main : IO Unit := do
              let tasks ← (List.range 20).mapM fun _ => BaseIO.asTask (meet true)
              IO.println (tasks.map (·.get)).sum
              for _ in [0:1000] do discard (meet false)
              let tasks ← (List.range 20).mapM fun _ => BaseIO.asTask (meet true)
              IO.println (tasks.map (·.get)).sum
        """)
        self.assertEqual(self.beans("run", "-j1", "--link=meet.c", file).stdout, "1\n1\n")

    def test_refusals_have_their_line(self):
        for declaration, options, message in [
            ('"f"] opaque f (x : Nat) : UInt8', [], r"2:\d+: .*parameter 1, a Nat, needs Lean's layout"),
            ('"f"] opaque f (x : UInt8) : String', [], r"2:\d+: .*its result needs Lean's layout"),
            ('"f(); g"] opaque f (x : UInt8) : UInt8', [], r"2:\d+: .*must name a C function"),
            ('"nowhere"] opaque f (x : UInt8) : UInt8', [], r"3:\d+: .*'nowhere'.*--link"),
            ('"abs"] opaque f (x : UInt32) : UInt32', ["--interpret"], r"3:\d+: .*interpreter cannot call"),
            ('"abs"] opaque f (x : UInt32) : UInt32', ["--link=gone.c"], r"cannot read 'gone.c'"),
            ('"abs"] opaque f (x : UInt32) : UInt32', ["--link=-lgone"], r"cannot find -lgone"),
        ]:
            file = self.write("bad.lean", f"--\n@[extern {declaration}\ndef main := IO.println (f 1)\n")
            self.assertRegex(self.beans("run", *options, file, status=1).stderr, message)


class Exports(InstalledTest):
    def test_hosts(self):
        self.write("other.lean", OTHER)
        for language, options, flags in [
            ("c", [], []),
            ("c++", ["--check-heap"], []),
            ("c", ["--sanitize=thread"], ["-fsanitize=thread"]),
            ("c++", ["--sanitize=address"], ["-fsanitize=address,undefined"]),
            ("c", ["--sanitize=address", "--check-heap"], ["-fsanitize=address"]),
            ("c++", ["--sanitize=thread"], ["-fsanitize=thread"]),
        ]:
            with self.subTest(f"{language} {options}"):
                for name in ("kernels", "other"):
                    self.beans("build", "--shared", *options, f"{name}.lean", "-o", f"lib{name}.so")
                self.execute("c++", f"-x{language}", "-Wall", "-Wextra", "-Werror", *flags, "host.c", "-L.",
                             "-lkernels", "-lother", "-pthread", "-o", "host")
                run = self.execute("./host")
                self.assertEqual((run.stdout, run.stderr), (HOST_OUTPUT, ""))

    def test_python(self):
        shutil.copytree(ROOT / "examples" / "python", self.directory, dirs_exist_ok=True)
        self.beans("build", "--shared", "collatz.lean", "-o", "libcollatz.so")
        self.assertEqual(self.execute("/usr/bin/python3", "collatz.py").stdout,
                         "837799 takes 524 steps\nrefused: 0 never reaches 1\n")
        self.assertIn(fenced_blocks("docs/c.md", "lean")[1], page("examples/python/collatz.lean"))
        self.assertIn(fenced_blocks("docs/c.md", "c")[1], (self.directory / "libcollatz.h").read_text())

    def test_a_call_has_a_deep_stack_and_a_library_shows_only_its_exports(self):
        self.write("kernels.lrc", self.beans("emit", "--shared", "kernels.lean").stdout)
        self.beans("build", "--shared", "kernels.lrc", "-o", "libkernels.so")
        symbols = self.execute("nm", "-D", "--defined-only", "libkernels.so").stdout.split()[2::3]
        self.assertCountEqual(symbols, ["fibonacci", "squares", "shout", "reversed", "count_true",
                                        "count_call", "parse_all", "deep", "kernels_free"])
        script = "import ctypes; print(ctypes.CDLL('./libkernels.so').deep(5000000))"
        self.assertEqual(self.execute("python3", "-c", script).stdout, f"{sum(range(5000000)) % 1000003}\n")

    def test_refusals(self):
        def refusal(text, output="libbad.so"):
            file = self.write("bad.lean", text)
            return self.beans("build", "--shared", file, "-o", output, status=1).stderr

        good = "@[export f] def f (x : UInt8) := x\n"
        self.assertRegex(refusal("--\n@[export f] def f (x : Nat) := x"), r"bad.lean:2:\d+: .*a Nat, is none")
        for name in ("write", "double", "bad_free"):
            self.assertIn("already has a meaning", refusal(good.replace("export f", f"export {name}")))
        self.assertIn("exports nothing", refusal("def f := 1"))
        self.assertIn("another function has that name", refusal(good + good.replace("def f", "def g")))
        self.assertIn("libNAME.so", refusal(good, "bad"))
        self.write("libbad.h", "int mine;\n")
        self.assertIn("in the way", refusal(good))
        self.assertEqual((self.directory / "libbad.h").read_text(), "int mine;\n")

    def test_the_manuals_import(self):
        self.write("roots.lean", fenced_blocks("docs/c.md", "lean")[0])
        self.write("roots.c", fenced_blocks("docs/c.md", "c")[0])
        self.assertEqual(self.beans("run", "--link", "roots.c", "roots.lean").stdout, "3.000000\nno root\n")


class CppApi(InstalledTest):
    def compile(self, text, *flags, **options):
        self.write("app.cpp", "#include <beans/beans.h>\n#include <cstdio>\n" + text)
        return self.execute("sh", "-c", 'pkg-config --cflags --libs beans | xargs c++ app.cpp "$@"', "sh",
                            *flags, PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig", **options)

    def test_a_global_runtime_in_a_shared_library_of_any_standard(self):
        self.write("main.c", "int answer(void);\nint main(void) { return answer(); }\n")
        text = """const beans::Runtime runtime;
            extern "C" int answer() {
              beans::Vector<int> numbers{42, 0};
              numbers.pop_back();
              return beans::spawn([](beans::Vector<int> given) { return given[0]; }, numbers).get();
            }"""
        self.compile(text, "-std=c++17", "-O1", "-shared", "-fPIC", "-o", "libapp.so")
        self.execute("c++", "-xc", "main.c", "-L.", "-lapp", "-o", "app")
        self.execute("./app", status=42)
        self.compile(text + "static_assert(__cplusplus > 202002L); int main() { return answer(); }",
                     "-std=c++23", "-o", "app")
        self.execute("./app", status=42)

    def test_a_refusal_is_one_error(self):
        for call, message in (("[n] { return n; }", "must capture nothing"),
                              ("[](std::string s) { return 1; }, std::string()", "must be a handle"),
                              ("[] { return std::string(); }", "must be a handle"),
                              ("[](int& i) { return i; }, n", "cannot be called")):
            report = self.compile(f"int main(int n, char**) {{ return beans::spawn({call}).get(); }}",
                                  "-fsyntax-only", status=123).stderr
            (error,) = [line for line in report.splitlines() if "error" in line]
            self.assertIn(message, error)
