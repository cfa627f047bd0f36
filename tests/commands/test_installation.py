"""An installation works wherever it is moved to, and so does the runtime in another project."""

import os
import re
import shutil

from harness import BUILD, ROOT, WORKLOADS, CommandTest, fenced_blocks, page

MANUAL = "docs/installing.md"
EMBED = ROOT / "examples" / "embed"
EMBED_OUTPUT = """\
sums: 5000050000 before the insert, 5000000000 after
stage 1
stage 2
stage 3
caught: an exception comes out of get
"""


class Installation(CommandTest):
    def assert_runs_in_parallel(self, prefix, *options):
        run = self.execute(prefix / "bin" / "beans", "run", "-j", 2, "-O0", *options,
                           WORKLOADS / "fork_fib.lean",
                           24, 18, BEANS_CACHE_DIR="cache")
        self.assertEqual(run.stdout, (WORKLOADS / "fork_fib.small.out").read_text())

    def assert_embeds(self, source, program, *settings):
        self.execute("cmake", "-S", source, "-B", program, "-G", "Ninja", *settings)
        self.execute("cmake", "--build", program)
        self.assertEqual(self.execute(f"{program}/{program}").stdout, EMBED_OUTPUT)

    def project(self, lines):
        """Around lines of the manual, which link `app`."""
        self.write("project/CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(user CXX)\n"
                   f'add_executable(app "{EMBED}/embed.cpp")\n{lines}')
        return "project"

    def test_moved_prefix(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.directory / "first place")
        prefix = (self.directory / "first place").rename(self.directory / "second place")
        self.assertEqual([path for path in prefix.rglob("*") if path.is_symlink()], [])
        self.assert_runs_in_parallel(prefix)
        self.assert_runs_in_parallel(prefix, "--sanitize=thread")
        listed = re.findall(r"`((?:bin|include|lib|share)/[\w/]+)`", page(MANUAL))
        self.assertIn("bin/beans", listed)
        self.assertEqual([path for path in listed if not (prefix / path).exists()], [])
        self.assert_embeds(EMBED, "embed", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assert_embeds(self.project(fenced_blocks(MANUAL, "cmake")[0]), "app",
                           f"-DCMAKE_PREFIX_PATH={prefix}")

        by_hand = self.directory / "by hand"
        by_hand.mkdir()
        command = f"cd 'by hand' && {fenced_blocks(MANUAL, 'sh')[0].strip()} && ./app"
        packages = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
        shutil.copy(EMBED / "embed.cpp", by_hand / "app.cpp")
        self.assertEqual(self.execute("sh", "-c", command, **packages).stdout, EMBED_OUTPUT)
        self.write("by hand/app.cpp", fenced_blocks("docs/cpp-api.md", "cpp")[1])
        smuggling = self.execute("sh", "-c", command.replace("beans", "beans-checked"), status=1, **packages)
        self.assertIn("does not own it", smuggling.stderr)
        self.assertIn(smuggling.stderr, page("docs/cpp-api.md"))
        shutil.copy(ROOT / "tests" / "racy" / "weak_flag.cpp", by_hand / "app.cpp")
        racing = self.execute("sh", "-c", command.replace("beans", "beans-tsan"), status=66, **packages)
        self.assertIn("ThreadSanitizer: data race", racing.stderr)
        self.assertIn("data race", self.execute(prefix / "bin/beans", "stress", by_hand / "app.cpp",
                                                status=1).stdout)

    def test_fetch_content_builds_the_runtime_alone(self):
        repository = self.directory / "repository"
        shutil.copytree(ROOT, repository, symlinks=True, ignore=shutil.ignore_patterns(".git", "build"))
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Copy"]):
            self.execute(*git, *command)
        lines = fenced_blocks(MANUAL, "cmake")[1].replace("<URL>", f'"file://{repository}"')
        lines += """include(CTest)
            if(NOT BUILD_TESTING OR NOT TARGET beans::runtime_observed)
              message(FATAL_ERROR "the host has lost its tests, or has no checked runtime")
            endif()
        """
        self.assert_embeds(self.project(lines), "app")
        built = [path.name for path in (self.directory / "app").rglob("libbeans_*.a")]
        self.assertEqual(built, ["libbeans_runtime.a"])

    def test_debian_package(self):
        if not os.path.exists("/etc/debian_version"):
            self.skipTest("needs Debian's packaging tools")
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake")
        (package,) = self.directory.glob("beans_*.deb")
        dependencies = self.execute("dpkg-deb", "--field", package, "Depends").stdout
        for name in ("g++", "libtbb-dev", "libgmp-dev", "libfmt"):
            self.assertIn(name, dependencies)
        self.execute("dpkg-deb", "--extract", package, "root")
        self.assert_runs_in_parallel(self.directory / "root" / "usr")
