"""Every failure says where it is, in an ordinary build as in the interpreter."""

import json
import signal

from harness import CommandTest

FAILURES = """
    import Std.Sync.Mutex
    @[noinline] partial def descend (n : Nat) : List Nat := if n == 0 then [] else (descend (n + 1)).reverse
    @[noinline] def pick (xs : Array Nat) (i : Nat) : Nat :=
      xs[i]!
    @[noinline] def trust (xs : Array Nat) (i : Nat) : Nat :=
      xs[i]'sorry
    def main (args : List String) : IO Unit := do
      IO.println "before"
      match args with
      | ["deep"] => IO.println (descend args.length)
      | ["index"] => IO.println (pick #[1, 2, args.length] 7)
      | ["proof"] => IO.println (trust #[1, 2, args.length] 7)
      | _ =>
        let lock ← Std.BaseMutex.new
        lock.lock
        let task ← IO.asTask (prio := .dedicated) do
          lock.lock
        discard (IO.wait task)
        lock.unlock
"""
HOST = """
    #include <beans/beans.h>
    struct Cell : beans::Fields<long> {};
    const auto global = beans::make<Cell>(3);
    int main(int count, char**) {
      const beans::Runtime runtime;
      if (count > 1) new beans::Owned<Cell>(beans::make<Cell>(1));
      return beans::spawn([](beans::Owned<Cell> cell) { return cell->at<0>(); }, beans::make<Cell>(0)).get();
    }
"""


class Places(CommandTest):
    def reports(self, failure, status, **variables):
        for way in ("-O2", "--interpret"):
            run = self.beans("run", way, self.write("places.lean", FAILURES), failure, status=status,
                             **variables)
            self.assertIn("before", run.stdout)
            yield run.stderr

    def test_deadlock_with_its_cycle_and_trace(self):
        for report in self.reports("deadlock", 1, BEANS_TRACE="trace.json"):
            self.assertRegex(report, r"A, main, waits at places.lean:18:\d+ for task B")
            self.assertRegex(report, r"B, the task spawned at places.lean:16:\d+, "
                                     r"waits at places.lean:17:\d+ "
                                     r"for a lock that A holds\n  the cycle: A -> B -> A")
            trace = self.directory / "trace.json"
            self.assertIn("places.lean:16", json.dumps(json.loads(trace.read_text())))
            trace.unlink()

    def test_index(self):
        for report in self.reports("index", 0):
            self.assertRegex(report, r"index 7, size 3, at places.lean:4\b")
        for report in self.reports("proof", 1):
            self.assertRegex(report, r"index 7, size 3, at \S*places.lean:6\b")

    def test_abort_on_panic(self):
        for report in self.reports("index", -signal.SIGABRT, LEAN_ABORT_ON_PANIC="1",
                                   BEANS_TRACE="trace.json"):
            self.assertIn("index 7", report)
            self.assertTrue(json.loads((self.directory / "trace.json").read_text()))

    def test_stack_overflow(self):
        for report in self.reports("deep", 1):
            self.assertRegex(report, r"stack overflow.* in descend")


class CppHost(CommandTest):
    def test_leak_report_and_statistics(self):
        file = self.write("host.cpp", HOST)
        self.assertEqual(self.beans("run", "--check-heap", file).stderr, "")
        self.assertIn("1 leaked", self.beans("run", "--check-heap", file, "leak", status=1).stderr)
        self.beans("run", "--stats", file, "leak", BEANS_STATS_FILE="stats.json")
        stats = json.loads((self.directory / "stats.json").read_text())
        self.assertEqual([stats["leaked"], stats["tasks_spawned"]], [1, 1])
