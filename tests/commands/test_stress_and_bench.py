"""`beans stress` finds what it should, and `beans bench` reports what it measured."""

import json
import shlex

from harness import BEANS, WORKLOADS, CommandTest

COUNTER = """
    def main (args : List String) : IO Unit := do
      let counter ← IO.mkRef 0
      let tasks ← (List.range 4).mapM fun _ => IO.asTask do
        for _ in [0:50] do
          match args with
          | ["racy"] => counter.set ((← counter.get) + 1)
          | ["hang"] => IO.sleep 100000
          | ["fail"] => throw (IO.userError "no luck")
          | _ => counter.modify (· + 1)
      for task in tasks do IO.ofExcept task.get
      IO.println (← counter.get)
"""


class Stress(CommandTest):
    def test_passes_a_correct_program(self):
        run = self.beans("stress", "--runs", 30, WORKLOADS / "fork_msort.lean", 2000, 16, 1)
        self.assertIn("Passed: 30 runs", run.stdout)

    def test_catches_lost_updates_and_says_how_to_try_again(self):
        file = self.write("counter.lean", COUNTER)
        self.beans("stress", "--runs", 30, file)
        report = self.beans("stress", file, "racy", status=1).stdout
        self.assertRegex(report, r"with seed \d+.*outputs that differ")
        words = shlex.split(report.splitlines()[-1])
        start = words.index("beans")
        variables = dict(word.split("=") for word in words[:start])
        self.assertIn("BEANS_SCHEDULE_SEED", variables)
        self.assertRegex(self.execute(BEANS, *words[start + 1:], **variables).stdout, r"^\d+\n$")
        self.assertIn("a hang", self.beans("stress", "--timeout", 0.5, file, "hang", status=1).stdout)
        self.assertRegex(self.beans("stress", "--runs", 3, file, "fail").stdout,
                         r"every run ended with status 1.\n.*no luck")

    def test_catches_a_leak(self):
        report = self.beans("stress", self.write("cycle.lean", """
            def main : IO Unit := do
              let knot ← IO.mkRef (pure () : IO Unit)
              knot.set (do discard knot.get)
              (← knot.get)
        """), status=1).stdout
        for place in ("2:14", "3:3"):  # the reference, and the closure in it
            self.assertIn(f"1 allocated at cycle.lean:{place} (in main), held by a cycle", report)


class Bench(CommandTest):
    def test_reports_every_variant(self):
        table = self.beans("bench", "--rounds", 3, "-j", 2, "--json", "out.json",
                           WORKLOADS / "binarytrees.lean", 10, 1024).stdout
        saved = json.loads((self.directory / "out.json").read_text())
        variants = {variant["name"]: variant for variant in saved["variants"]}
        self.assertEqual(list(variants), ["default", "--rc=atomic", "--no-reuse", "--no-borrow",
                                          "promotion=spawn", "promotion=lazy", "workers=1"])
        self.assertEqual([saved["format"], variants["default"]["ratio"]], [1, 1])
        self.assertEqual(variants["--rc=atomic"]["counts"]["plain_ops"], 0)
        self.assertEqual(variants["--no-reuse"]["counts"]["reuses"], 0)
        for name, variant in list(variants.items())[1:]:
            low, high = variant["interval"]
            self.assertEqual(len(variant["seconds"]), 3)
            self.assertTrue(low <= variant["ratio"] <= high)
            (row,) = [line for line in table.splitlines() if line.startswith(name)]
            self.assertEqual("within noise" in row, low <= 1 <= high)

    def test_refuses_outputs_that_differ(self):
        file = self.write("clock.lean", "def main : IO Unit := do IO.println (← IO.monoNanosNow)\n")
        self.assertIn("disagrees", self.beans("bench", file, status=1).stderr)
