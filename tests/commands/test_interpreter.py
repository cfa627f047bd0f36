"""`beans run --interpret` does what a compiled program does, without a C++ compiler."""

import csv

from harness import HELLO, WORKLOADS, CommandTest

EVENTS = ["allocs", "frees", "reuses", "copies", "plain_ops", "atomic_ops", "leaked"]


class Interpreter(CommandTest):
    def without_compiler(self):
        self.environment |= {"PATH": str(self.directory), "CXX": "", "BEANS_CXX": ""}

    def test_it_needs_no_compiler(self):
        self.without_compiler()
        run = self.beans("run", "--interpret", self.write("hello.lean", HELLO))
        self.assertEqual((run.stdout, run.stderr), ("hello\n", ""))

    def test_run_says_in_one_line_that_it_found_no_compiler(self):
        self.without_compiler()
        run = self.beans("run", self.write("hello.lean", HELLO))
        self.assertEqual(run.stdout, "hello\n")
        self.assertRegex(run.stderr, r"\Abeans: note: no C\+\+ compiler .* interpreter.*\n\Z")
        self.assertIn("apt install", self.beans("build", "hello.lean", "-o", "hello", status=1).stderr)

    def test_workloads_have_the_events_of_compiled_code(self):
        with open(WORKLOADS / "workloads.tsv", encoding="utf-8") as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(rows)
        for row in rows:
            with self.subTest(row["name"]):
                arguments = (WORKLOADS / f"{row['name']}.lean", *row["small_args"].split())
                compiled, interpreted = (self.stats(*arguments, options=options, BEANS_WORKERS="1")
                                         for options in ([], ["--interpret"]))
                self.assertEqual({name: interpreted[name] for name in EVENTS},
                                 {name: compiled[name] for name in EVENTS})

    def test_a_tail_call_of_a_closure_takes_no_stack(self):
        file = self.write("bounce.lean", """
            @[noinline] def call (steps : IO.Ref (Nat → IO Nat)) (n : Nat) : IO Nat := do (← steps.get) n
            def main (args : List String) : IO Unit := do
              let steps ← IO.mkRef fun (n : Nat) => (pure n : IO Nat)
              steps.set fun n => if n == 0 then pure 7 else call steps (n - 1)
              IO.println (← call steps args[0]!.toNat!)
              steps.set pure
        """)
        # With a frame for each call, this would need more than the 2 GB that a stack has.
        self.assertEqual(self.beans("run", "--interpret", file, 30_000_000).stdout, "7\n")
