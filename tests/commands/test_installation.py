"""An installation works wherever it is moved to, and so does the runtime in another project."""

import os
import shlex
import shutil

from harness import BUILD, ROOT, WORKLOADS, CommandTest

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

    def assert_embeds(self, source, *settings):
        self.execute("cmake", "-S", source, "-B", "embedded", "-G", "Ninja", *settings)
        self.execute("cmake", "--build", "embedded")
        self.assertEqual(self.execute("embedded/embed").stdout, EMBED_OUTPUT)

    def test_moved_prefix(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.directory / "first place")
        prefix = (self.directory / "first place").rename(self.directory / "second place")
        self.assertEqual([path for path in prefix.rglob("*") if path.is_symlink()], [])
        self.assert_runs_in_parallel(prefix)
        self.assert_runs_in_parallel(prefix, "--sanitize=thread")
        self.assert_embeds(EMBED, f"-DCMAKE_PREFIX_PATH={prefix}")
        flags = self.execute("pkg-config", "--cflags", "--libs", "beans",
                             PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
        self.execute("c++", *EMBED.glob("*.cpp"), *shlex.split(flags.stdout), "-o", "by_hand")
        self.assertEqual(self.execute("./by_hand").stdout, EMBED_OUTPUT)

    def test_fetch_content_builds_the_runtime_alone(self):
        repository = self.directory / "repository"
        shutil.copytree(ROOT, repository, symlinks=True, ignore=shutil.ignore_patterns(".git", "build"))
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Copy"]):
            self.execute(*git, *command)
        self.write("project/CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.25)
            project(user CXX)
            include(FetchContent)
            FetchContent_Declare(beans GIT_REPOSITORY "file://{repository}" GIT_TAG main)
            FetchContent_MakeAvailable(beans)
            file(GLOB sources "{EMBED}/*.cpp")
            add_executable(embed ${{sources}})
            target_link_libraries(embed PRIVATE beans::runtime)
        """)
        self.assert_embeds("project")
        built = [path.name for path in (self.directory / "embedded").rglob("libbeans_*.a")]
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
