"""The manual's examples work. Each is taken from its page."""

import os
import re
import shutil
import subprocess

from harness import BEANS, BUILD, ROOT, CommandTest, fenced_blocks, page


class Transcripts(CommandTest):
    def replay(self, transcript):
        """Runs the command of a `console` block. The lines after it must come in its output, in order."""
        command, *shown = transcript.splitlines()
        search_path = f"{BEANS.parent}{os.pathsep}{os.environ['PATH']}"
        run = subprocess.run(command.removeprefix("$ "), shell=True, cwd=self.directory, input="", text=True,
                             env=self.environment | {"PATH": search_path}, timeout=300,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        fails = shown[-1].startswith(("beans: ", "replay: "))
        self.assertEqual(run.returncode, 1 if fails else 0, run.stdout)
        printed = (" ".join(line.split()) for line in run.stdout.splitlines())
        for line in shown:
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
            self.assertTrue(any(re.fullmatch(pattern, each) for each in printed), f"{line}\n\n{run.stdout}")

    def follow_guide(self, name, faulty_file, mended_file):
        """Its commands work in its directory of examples, and it shows the whole fix."""
        guide = f"docs/{name}.md"
        shutil.copytree(ROOT / "examples" / name, self.directory, dirs_exist_ok=True)
        for transcript in fenced_blocks(guide, "console"):
            with self.subTest(transcript.splitlines()[0]):
                self.replay(transcript)
        faulty, mended = (page(f"examples/{name}/{file}") for file in (faulty_file, mended_file))
        self.assertIn(fenced_blocks(guide, "lean")[0], faulty)
        changes = fenced_blocks(guide, "diff")[0].splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in changes if line[0] != sign) for sign in "+-")
        self.assertEqual(faulty.replace(before, after), mended)

    def test_tuning_guide(self):
        self.follow_guide("tuning", "slow.lean", "fast.lean")

    def test_race_guide(self):
        self.follow_guide("races", "deposits.lean", "deposits_fixed.lean")

    def test_walkthrough(self):
        source = page("examples/walkthrough.lean")
        self.assertEqual(fenced_blocks("docs/walkthrough.md", "lean"), [source])
        self.write("walkthrough.lean", source)
        for transcript in fenced_blocks("docs/walkthrough.md", "console"):
            with self.subTest(transcript.splitlines()[0]):
                self.replay(transcript)

    def test_parallel_arrays(self):
        self.write("squares.lean", fenced_blocks("docs/parallel-arrays.md", "lean")[0])
        self.replay(fenced_blocks("docs/parallel-arrays.md", "console")[0])


class Programs(CommandTest):
    def test_readme(self):
        file = self.write("fib.lean", fenced_blocks("README.md", "lean")[0])
        self.assertEqual(self.beans("run", file).stdout, "9227465\n")

    def test_in_place(self):
        (example,) = [text for text in fenced_blocks("docs/optimiser.md", "lean") if "in-place" in text]
        main = "def main (args : List String) : IO Unit := IO.println (bump (args.map String.length))\n"
        self.assertEqual(self.beans("run", "-O0", self.write("bump.lean", example + main), "ab").stdout,
                         "[3]\n")
        self.assertIn("is marked in-place", self.errors(example.replace(":: bump", ":: x :: bump") + main))

    def test_lrc(self):
        example = fenced_blocks("docs/lrc.md", "lrc")[0]
        self.beans("run", "-O0", "--check-heap", self.write("sum.lrc", example), status=14)
        self.write("sum.lrc", example.replace("    dec total\n", "    dec total\n" * 2, 1))
        self.assertIn(self.beans("check", "sum.lrc", status=1).stderr.splitlines()[0], page("docs/lrc.md"))

    def test_cpp_api(self):
        file = self.write("app.cpp", fenced_blocks("docs/cpp-api.md", "cpp")[0])
        self.execute("c++", "-std=c++20", "-fno-strict-aliasing", "-Wall", "-Wextra", "-Werror",
                     "-DBEANS_OBSERVED", "-DBEANS_CHECK_HEAP", f"-I{ROOT}/include", file,
                     BUILD / "lib/beans/libbeans_runtime_observed.a", "-ltbb", "-lboost_context", "-lgmp",
                     "-pthread", "-o", "app")
        self.execute("./app")


class Reference(CommandTest):
    def test_links_lead_somewhere(self):
        for source in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page(source)):
                with self.subTest(f"{source.name}: {path}#{anchor}"):
                    target = source.parent / path if path else source
                    self.assertTrue(target.is_file())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", page(target).lower(), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", title).replace(" ", "-")
                                               for title in titles])

    def test_command_line_page_has_every_option(self):
        helps = "".join(self.beans(command, "--help").stdout
                        for command in ("run", "build", "check", "emit", "explain", "stress", "bench"))
        offered, described = (set(re.findall(r"--[a-z][a-z-]+", text))
                              for text in (helps, page("docs/commands.md")))
        self.assertEqual(described, offered - {"--help"})
