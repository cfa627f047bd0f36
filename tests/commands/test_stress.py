"""`beans stress` finds each bug in racy/, tells it, and replays it; and passes each mended twin."""

import os
import re
import shutil

from harness import BEANS, ROOT, WORKLOADS, CommandTest

PROGRAMS = sorted([*(ROOT / "tests" / "racy").iterdir(), *(ROOT / "examples" / "races").iterdir()])
MENDED = [path for path in PROGRAMS if path.stem.endswith("_fixed")]
RACY = [path for path in PROGRAMS if path not in MENDED]

COUNTER = """
    def main (args : List String) : IO Unit := do
      let counter ← IO.mkRef 0
      let tasks ← (List.range 4).mapM fun _ => IO.asTask do
        for _ in [0:50] do
          match args with
          | ["racy"] => counter.set ((← counter.get) + 1)
          | ["sleep"] => IO.sleep 100000
          | ["fail"] => throw (IO.userError "no luck")
          | _ => counter.modify (· + 1)
      for task in tasks do IO.ofExcept task.get
      IO.println (← counter.get)
"""


class StressTest(CommandTest):
    def replay(self, report, status=1):
        command = report.splitlines()[-1]
        self.assertRegex(command, "^replay: ")
        return self.execute("sh", "-c", command.removeprefix("replay: "), status=status,
                            PATH=f"{BEANS.parent}{os.pathsep}{os.environ['PATH']}").stdout


class RacyPrograms(StressTest):
    def test_every_bug_is_found_from_five_seeds_and_replays(self):
        for path in RACY:
            shutil.copy(path, self.directory)
            for seed in range(1, 6):
                with self.subTest(f"{path.name} from seed {seed}"):
                    # A number of runs, and not a time, so that a slow machine finds the same.
                    report = self.beans("stress", "--only=controlled", "--runs=4000", "--seconds=400",
                                        f"--seed={seed}", path.name, status=1).stdout
                    self.assertRegex(report, rf"(?s)The steps that matter.*{re.escape(path.name)}:\d+ ")
                    self.assertEqual(self.replay(report), report)

    def test_a_replay_never_varies(self):
        report = self.beans("stress", shutil.copy(ROOT / "tests/racy/lost_wakeup.lean", self.directory),
                            status=1).stdout
        self.assertEqual({self.replay(report) for _ in range(100)}, {report})

    def test_every_mended_twin_passes(self):
        for path in MENDED:
            with self.subTest(path.name):
                run = self.beans("stress", "--only=controlled", "--runs=600", path)
                self.assertIn("Passed: ", run.stdout)

    def test_a_story_shows_the_run_that_failed_with_its_one_preemption(self):
        shutil.copytree(ROOT / "tests" / "racy", self.directory, dirs_exist_ok=True)
        self.assertRegex(self.beans("stress", "assert_only.lean", status=1).stdout,
                         r"(?s)1 preemption: a panic\nPANIC .* assert_only.lean:4 +is held up")
        for phase in ("controlled", "threads"):
            report = self.beans("stress", f"--only={phase}", "first_run_fails.lean", status=1).stdout
            self.assertIn("status 1, where another run had 0\nthe setting was used before", report)


class Verdicts(StressTest):
    def test_passes_a_correct_program(self):
        run = self.beans("stress", "--runs", 30, WORKLOADS / "fork_msort.lean", 2000, 16, 1)
        self.assertRegex(run.stdout, r"Passed: 30 controlled runs.*\nPassed: 30 runs on real threads")
        run = self.beans("stress", "--runs", 6, ROOT / "examples" / "races" / "weak_count_fixed.cpp")
        self.assertIn("Passed: 6 runs on real threads", run.stdout)

    def test_real_threads_catch_lost_updates_and_hangs(self):
        file = self.write("counter.lean", COUNTER)
        report = self.beans("stress", "--only=threads", file, "racy", status=1).stdout
        self.assertRegex(report, r"with seed \d+.*outputs that differ")
        self.assertRegex(self.replay(report, status=0), r"^\d+\n$")
        report = self.beans("stress", "--runs=1", "--timeout=2", file, "sleep", status=1).stdout
        self.assertIn("a hang", report)
        self.assertRegex(self.beans("stress", "--runs", 3, file, "fail").stdout,
                         r"every run ended with status 1.\n.*no luck")

    def test_sleeps_cost_nothing_under_control(self):
        report = self.beans("stress", "--runs=20", self.write("counter.lean", COUNTER), "sleep").stdout
        self.assertRegex(report, r"Passed: 20 controlled runs.*\nNot tested on real threads.* 5000 s")

    def test_a_replay_has_the_same_input_and_arguments(self):
        file = self.write("it's here.lean", COUNTER.replace(
            "let counter ←", "let args := [(← (← IO.getStdin).getLine) ++ args[0]!]\n      let counter ←"))
        report = self.beans("stress", file, "cy", stdin="ra", status=1).stdout
        self.assertEqual(self.replay(report), report)
        self.assertIn("This schedule passes", self.beans("stress", "--replay=0", file, "x").stdout)
        self.assertIn("--replay takes", self.beans("stress", "--replay=0,1.", file, "x", status=1).stderr)

    def test_catches_a_leak(self):
        report = self.beans("stress", self.write("cycle.lean", """
            def main : IO Unit := do
              let knot ← IO.mkRef (pure () : IO Unit)
              knot.set (do discard knot.get)
              (← knot.get)
        """), status=1).stdout
        for place in ("2:14", "3:3"):  # the reference, and the closure in it
            self.assertIn(f"1 allocated at cycle.lean:{place} (in main), held by a cycle", report)

    def test_errors_in_cpp_are_the_compilers(self):
        file = self.write("bad.cpp", "int main() { return missing; }\n")
        self.assertRegex(self.beans("stress", file, status=1).stderr, r"bad.cpp:1:\d+: error")
        self.assertIn("is C++", self.beans("explain", file, status=1).stderr)
