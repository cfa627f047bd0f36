"""The cache of executables: what it keeps, what it notices, and what it survives."""

import os
import shutil
import subprocess
from collections.abc import Callable

from harness import BEANS, HELLO, CommandTest

DAMAGES: dict[str, Callable[[bytes], bytes]] = {
    "empty": lambda data: b"",
    "half": lambda data: data[:len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "one bit": lambda data: data[:20] + bytes([data[20] ^ 1]) + data[21:],
}
# Root gives up the capability by which it writes anywhere.
BOUND_BY_PERMISSIONS = (["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
                        if os.geteuid() == 0 else [])


class Cache(CommandTest):
    def setUp(self):
        super().setUp()
        self.cache = self.directory / "the cache"
        # A compiler that logs each link, and that can stop `beans` in the middle of a build.
        self.write_script("compiler", f"""
            #!/bin/sh
            case "$*" in *-lgmp*) echo link >> '{self.directory}/calls';; esac
            '{shutil.which("c++")}' "$@" || exit
            if [ -n "$KILL_CALLER" ]; then kill -KILL "$PPID"; fi
        """)
        self.environment |= {"BEANS_CACHE_DIR": str(self.cache),
                             "BEANS_CXX": str(self.directory / "compiler")}

    def builds(self):
        return len((self.directory / "calls").read_text().split())

    def output(self, *arguments):
        return self.beans("run", "-O0", *arguments).stdout

    def test_builds_once_for_each_content_and_options(self):
        file = self.write("hello.lean", HELLO)
        self.assertEqual([self.output(file), self.output(file), self.builds()], ["hello\n", "hello\n", 1])
        self.output("--rc=atomic", file)
        self.assertEqual(self.builds(), 2)
        before = os.stat(self.directory / file)
        self.write(file, HELLO.replace("hello", "jello"))
        os.utime(self.directory / file, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual([self.output(file), self.builds()], ["jello\n", 3])

    def test_notices_an_imported_file(self):
        file = self.write("Main.lean", "import Lib.Word\ndef main : IO Unit := IO.println word\n")
        for word in ("one", "two"):
            self.write("Lib/Word.lean", f'def word := "{word}"\n')
            self.assertEqual(self.output(file), word + "\n")
        os.remove(self.directory / "Lib" / "Word.lean")
        self.assertIn("Lib.Word", self.beans("run", "-O0", file, status=1).stderr)

    def test_notices_a_file_that_hides_an_import(self):
        file = self.write("app/Main.lean", "import Word\ndef main : IO Unit := IO.println word\n")
        for place in ("Word", "app/Word"):
            self.write(f"{place}.lean", f'def word := "{place}"\n')
            self.assertEqual(self.output(file), place + "\n")

    def test_runs_at_once(self):
        command = [BEANS, "run", "-O0", self.write("hello.lean", HELLO)]
        runs = [subprocess.Popen(command, cwd=self.directory, env=self.environment, stdout=subprocess.PIPE)
                for _ in range(4)]
        self.assertEqual([run.communicate(timeout=120)[0] for run in runs], [b"hello\n"] * 4)
        self.assertEqual([len(list(self.cache.glob(kind))) for kind in ("*.index", "*.program", "scratch*")],
                         [1, 1, 0])

    def test_killed_run_leaves_nothing_that_is_used(self):
        file = self.write("hello.lean", HELLO)
        self.beans("run", "-O0", file, KILL_CALLER="1", status=-9)
        (scratch,) = self.cache.iterdir()
        os.utime(scratch, (0, 0))
        self.assertEqual([self.output(file), self.builds()], ["hello\n", 1])
        self.assertFalse(scratch.exists())

    def test_damaged_entries_are_built_again(self) -> None:
        file = self.write("hello.lean", HELLO)
        self.output(file)
        (index,), (program,) = self.cache.glob("*.index"), self.cache.glob("*.program")
        for name, damage in DAMAGES.items():
            with self.subTest(name):
                before = self.builds()
                sound_index = index.read_bytes()
                index.write_bytes(damage(sound_index))
                self.assertEqual([self.output(file), self.builds()], ["hello\n", before])
                self.assertEqual(index.read_bytes(), sound_index)
                for entry in [program, *self.cache.glob("*.part")]:
                    entry.write_bytes(damage(entry.read_bytes()))
                self.assertEqual([self.output(file), self.builds()], ["hello\n", before + 1])

    def test_damaged_program_is_not_copied(self) -> None:
        file = self.write("hello.lean", HELLO)
        self.output(file)
        (program,) = self.cache.glob("*.program")
        program.write_bytes(DAMAGES["half"](program.read_bytes()))
        self.beans("build", "-O0", file, "-o", "hello")
        self.assertEqual([self.execute("./hello").stdout, self.builds()], ["hello\n", 2])

    def test_read_only_cache_serves_what_it_has(self) -> None:
        file = self.write("hello.lean", HELLO)
        self.output(file)
        temporary = self.directory / "temporary"
        temporary.mkdir()
        self.environment["TMPDIR"] = str(temporary)
        for path in [*self.cache.iterdir(), self.cache]:
            path.chmod(0o555)
        self.addCleanup(self.cache.chmod, 0o755)
        self.execute(*BOUND_BY_PERMISSIONS, "touch", self.cache / "new", status=1)

        def run(name: str) -> str:
            return str(self.execute(*BOUND_BY_PERMISSIONS, BEANS, "run", "-O0", name).stdout)

        self.assertEqual([run(file), self.builds(), list(temporary.iterdir())], ["hello\n", 1, []])
        other = self.write("other.lean", HELLO.replace("hello", "other"))
        self.assertEqual([run(other), run(other), self.builds()], ["other\n", "other\n", 2])
