"""`beans explain` and `-- beans: in-place`."""

from harness import CommandTest

LISTS = """
    @[noinline] def bump : List Nat → List Nat
      | [] => []
      | x :: xs => (x + 1) :: bump xs

    @[noinline] def twice : List Nat → List Nat
      | [] => []
      | x :: xs => x :: x :: twice xs

    @[noinline] def total (sum : Nat) : List Nat → Nat
      | [] => sum
      | x :: xs => total (sum + x) xs

    def main (args : List String) : IO Unit :=
      IO.println (total 0 (twice (bump (args.map String.length))))
"""


class Reports(CommandTest):
    def test_explain_names_borrows_reuses_allocations_and_loops(self):
        report = self.beans("explain", self.write("lists.lean", LISTS)).stdout
        bump, twice, total = report.split("\n\n")[:3]
        self.assertRegex(bump, r"is owned: a cell of it is reused \(lists.lean:3:")
        self.assertRegex(bump, r"lists.lean:3:\d+: reuses a cell for List.cons")
        self.assertRegex(bump, r"lists.lean:3:\d+: a call under a constructor became a loop")
        self.assertNotIn("allocates", bump)
        self.assertRegex(twice, r"lists.lean:7:\d+: allocates List.cons")
        self.assertRegex(total, r"List Nat\S* is borrowed")
        self.assertRegex(total, r"lists.lean:11:\d+: a tail call became a loop")

    def test_explain_goes_by_the_users_definitions_wherever_their_code_went(self):
        report = self.beans("explain", self.write("loop.lean", """
            def squares (n : Nat) : Array Nat := Id.run do
              let mut done := Array.emptyWithCapacity n
              for i in [0:n] do
                done := done.push (i * i)
              return done

            def main (args : List String) : IO Unit := IO.println (squares args.length).size
        """)).stdout
        squares, main = report.split("\n\n")
        self.assertEqual(squares.splitlines(), [
            "loop.lean:1:5: squares is inlined",
            "  loop.lean:2:19: allocates an array",
            "  loop.lean:3:3: a loop that tests nothing in its turns, and can be vectorised",
            "  loop.lean:3:3: runs as a loop",
            "  loop.lean:4:13: updates an array in place always"])
        self.assertRegex(main, r"^loop.lean:7:5: main\n")
        self.assertNotIn("7:5:", main.partition("\n")[2])

    def test_in_place_sees_the_library_and_constants(self):
        for body, fault in [("List.range xs.length", "allocates List.cons"),
                            ("xs ++ xs", "copies `xs`, which is still in use"),
                            ("table ++ xs", "copies a constant")]:
            with self.subTest(body):
                errors = self.errors(f"""
                    def table := List.range 10
                    -- beans: in-place
                    def f (xs : List Nat) := {body}
                    def main (args : List String) : IO Unit := IO.println (f (args.map String.length))
                """)
                self.assertIn(f"bad.lean:3:26: error: `f` is marked in-place, but it {fault}", errors)

    def test_in_place_is_held_to_its_promise(self):
        def marked(name):
            return LISTS.replace(f"@[noinline] def {name}", f"-- beans: in-place\n    def {name}")

        self.beans("check", self.write("good.lean", marked("bump")))
        self.assertRegex(self.errors(marked("twice")),
                         r"bad.lean:8:\d+: error: `twice` is marked in-place, but it allocates List.cons")

    def test_a_promise_that_would_not_be_checked_is_an_error(self):
        main = "\ndef main : IO Unit := IO.println (f [1])\n"
        for source, error in [
            ("-- beans: inplace\ndef f (xs : List Nat) := xs", "1:1: error: unknown `beans:` comment"),
            ("def f (xs : List Nat) := go xs\nwhere\n  -- beans: in-place\n  go ys := ys ++ ys",
             "3:3: error: `-- beans: in-place` belongs above a `def`"),
            ("-- beans: in-place\nmutual\ndef f (xs : List Nat) := xs\nend",
             "1:1: error: `-- beans: in-place` belongs above a `def`"),
            ("--beans: in-place\ndef f (xs : List Nat) := go xs\nwhere go ys := ys ++ ys",
             "`f` is marked in-place"),
        ]:
            with self.subTest(source):
                self.assertIn(error, self.errors(source + main))
