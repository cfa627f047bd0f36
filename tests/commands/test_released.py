"""What the first release accepted still works, and what it wrote keeps its form: see tests/released."""

import json
import shlex
import shutil

from harness import BUILD, ROOT, CommandTest

RELEASED = ROOT / "tests" / "released"


def text_of(name: str) -> str:
    return (RELEASED / name).read_text(encoding="utf-8")


class Released(CommandTest):
    def assert_keeps_form(self, released: object, current: object, place: str) -> None:
        self.assertIs(type(current), type(released), place)
        if isinstance(released, dict):
            for key, value in released.items():
                self.assertIn(key, current, place)
                self.assert_keeps_form(value, current[key], f"{place}.{key}")
        elif isinstance(released, list) and released:
            self.assertTrue(current, f"{place} is empty")
            for index, item in enumerate(current):
                self.assert_keeps_form(released[0], item, f"{place}[{index}]")

    def assert_writes(self, name: str, *arguments: object, **variables: str) -> None:
        shutil.copy(RELEASED / "shared_paths.lean", self.directory)
        self.beans(*arguments, **variables)
        written = json.loads((self.directory / name).read_text(encoding="utf-8"))
        self.assert_keeps_form(json.loads(text_of(name)), written, name)

    def installed_flags(self, package: str, *kinds: str) -> list[str]:
        prefix = self.directory / "prefix"
        if not prefix.exists():
            self.execute("cmake", "--install", BUILD, "--prefix", prefix)
        found = self.execute("pkg-config", *kinds, package, PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
        return shlex.split(found.stdout)

    def test_lrc_files(self) -> None:
        for name in ("tree_tasks_pure", "fork_reuse_rc", "emitted_ledger_rc"):
            with self.subTest(name):
                for mode in ("-O2", "--interpret"):
                    run = self.beans("run", "--check-ir", mode, RELEASED / f"{name}.lrc")
                    self.assertEqual(run.stdout, text_of(f"{name}.out"))

    def test_lrc_files_of_every_stage(self) -> None:
        for stage in ("lowered", "pure", "rc"):
            with self.subTest(stage):
                run = self.beans("run", "--check-ir", RELEASED / f"shared_paths_{stage}.lrc", 2000, 4)
                self.assertEqual(run.stdout, text_of("shared_paths.out"))

    def test_typed_api(self) -> None:
        for package in ("beans", "beans-checked"):
            with self.subTest(package):
                flags = self.installed_flags(package, "--cflags", "--libs")
                self.execute("c++", RELEASED / "typed_api.cpp", "-o", "typed_api", *flags)
                self.assertEqual(self.execute("./typed_api").stdout, text_of("typed_api.out"))

    def test_each_header_compiles_alone(self) -> None:
        flags = self.installed_flags("beans", "--cflags")
        for header in text_of("headers.txt").split():
            with self.subTest(header):
                self.execute("c++", "-fsyntax-only", *flags, self.write("user.cpp", f"#include <{header}>\n"))

    def test_a_header_that_moved_gives_its_contents_under_the_old_name(self) -> None:
        flags = self.installed_flags("beans", "--cflags")
        for header in text_of("headers.txt").split():
            moved = header.replace("beans/", "beans/abi/")
            if (ROOT / "include" / moved).exists():
                with self.subTest(header):
                    used = self.execute("c++", "-M", *flags, self.write("user.cpp", f"#include <{header}>\n"))
                    self.assertIn(moved, used.stdout)

    def test_statistics(self) -> None:
        self.assert_writes("stats.json", "run", "--stats", "-j", 2, "shared_paths.lean", 20000, 4,
                           BEANS_STATS_FILE="stats.json")

    def test_benchmark(self) -> None:
        self.assert_writes("bench.json", "bench", "--rounds", 3, "-j", 2, "--json", "bench.json",
                           "shared_paths.lean", 200000, 4)
