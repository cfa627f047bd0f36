"""What the tests of the `beans` command share. BEANS_BUILD_DIR names the build tree."""

import json
import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BEANS_BUILD_DIR", ROOT / "build" / "release")).resolve()
BEANS = BUILD / "bin" / "beans"
WORKLOADS = ROOT / "bench" / "workloads"
HELLO = 'def main : IO Unit := IO.println "hello"\n'


def page(path):
    return (ROOT / path).read_text(encoding="utf-8")


def fenced_blocks(path, language):
    """The examples in that language on a page of the manual. There is at least one."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page(path), re.MULTILINE | re.DOTALL)
    assert blocks, f"{path} has no {language} block"
    return blocks


class CommandTest(unittest.TestCase):
    """Each test works in a directory of its own."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="beans-test-")
        self.addCleanup(scratch.cleanup)
        self.directory = Path(scratch.name)
        self.environment = dict(os.environ)

    def write(self, name, text):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    def write_script(self, name, text):
        path = self.directory / self.write(name, text)
        path.chmod(0o755)
        return path

    def execute(self, *command, status=0, stdin="", **variables):
        run = subprocess.run([str(word) for word in command], cwd=self.directory, input=stdin, timeout=500,
                             env=self.environment | variables, capture_output=True, text=True,
                             errors="replace")
        self.assertEqual(run.returncode, status, f"{command}\n{run.stdout}{run.stderr}")
        return run

    def beans(self, *arguments, **options):
        return self.execute(BEANS, *arguments, **options)

    def errors(self, text):
        """What `beans check` says of a program that it must refuse."""
        return self.beans("check", self.write("bad.lean", text), status=1).stderr

    def stats(self, file, *arguments, options=(), **variables):
        self.beans("run", "--stats", "--interpret", *options, file, *arguments, BEANS_STATS_FILE="stats.json",
                   **variables)
        return json.loads((self.directory / "stats.json").read_text(encoding="utf-8"))
