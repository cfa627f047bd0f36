"""Tail calls of closures take constant stack in every build, and cost a function none of its forks."""

import os
import subprocess

from harness import BEANS, CommandTest

BUILDS = [["-O0"], ["-O2"], ["-O0", "--no-pass=all"], ["--interpret"]]
CALLS = 3_000_000
LEAST_FRAME_BYTES = 16

THROUGH_A_REFERENCE = """
    @[noinline] def call (steps : IO.Ref (Nat → IO Nat)) (n : Nat) : IO Nat := do (← steps.get) n
    def main (args : List String) : IO Unit := do
      let steps ← IO.mkRef fun (n : Nat) => (pure n : IO Nat)
      steps.set fun n => if n == 0 then pure 7 else call steps (n - 1)
      IO.println (← call steps args[0]!.toNat!)
      steps.set pure
"""

# More arguments than there are registers, a result of several slots, and a fork in the same frame.
WIDE = """
    structure State where
      (a b c d : UInt64) (e f : Float) (left : Nat) (name : String)
    unsafe inductive Step where
      | mk (run : Array Step → State → State → Nat × String × Float)
    unsafe def hop (by' : UInt64) (steps : Array Step) (s t : State) : Nat × String × Float :=
      if s.left == 0 then
        let half := Task.spawn fun _ => s.a.toNat
        (half.get + t.a.toNat, s.name ++ t.name, s.e)
      else match steps[s.left % steps.size]? with
        | some (.mk run) => run steps { s with a := s.a + by', left := s.left - 1 } t
        | none => (0, "", 0)
    unsafe def main (args : List String) : IO Unit :=
      let s : State := ⟨0, 1, 2, 3, 0.5, 1.5, args[0]!.toNat!, "x"⟩
      IO.println (hop 1 #[.mk (hop 1), .mk fun steps s t => hop 1 steps s { t with b := 4 }] s s)
"""

FORKS = """
    partial def fib (ks : Array (Nat → Nat)) (n : Nat) : Nat :=
      if n == 1000 then ks[0]! n
      else if n < 2 then n
      else
        let left := Task.spawn fun _ => fib ks (n - 1)
        let right := fib ks (n - 2)
        left.get + right
    def main (args : List String) : IO Unit := IO.println (fib #[(· + args.length), (· * 2)] 25)
"""


class TailCalls(CommandTest):
    def run_cached(self, *arguments):
        """Its output, and its peak memory in bytes."""
        with subprocess.Popen([BEANS, "run", *map(str, arguments)], cwd=self.directory, text=True,
                              stdout=subprocess.PIPE) as run:
            output = run.stdout.read()
            _, status, usage = os.wait4(run.pid, 0)
        self.assertEqual(status, 0)
        return output, usage.ru_maxrss * 1024

    def assert_prints(self, text, expected):
        file = self.write("calls.lean", text)
        for options in BUILDS:
            with self.subTest(options):
                self.beans("run", "--check-ir", *options, file, 1)
                (_, few), (output, many) = (self.run_cached(*options, file, calls) for calls in (1, CALLS))
                self.assertEqual(output, expected)
                self.assertLess(many - few, CALLS * LEAST_FRAME_BYTES / 4)

    def test_a_closure_that_only_reads_its_capture(self):
        self.assert_prints(THROUGH_A_REFERENCE, "7\n")

    def test_many_slots_beside_a_fork(self):
        self.assert_prints(WIDE, f"({CALLS}, (xx, 0.500000))\n")

    def test_calls_that_were_put_off_leak_nothing(self):
        for text in (THROUGH_A_REFERENCE, WIDE):
            for mode in ("-O0", "--interpret"):
                run = self.beans("run", "--check-heap", "--stats", mode, self.write("calls.lean", text),
                                 20_000)
                self.assertRegex(run.stderr, r"leaked +0\n")

    def test_a_cold_call_of_a_closure_leaves_the_forks_alone(self):
        counts = self.stats(self.write("fib.lean", FORKS), BEANS_WORKERS="1")
        self.assertGreater(counts["tasks_spawned"], 100_000)
        self.assertLess(counts["allocs"], 10)
