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

    def test_in_place_is_held_to_its_promise(self):
        def marked(name):
            return LISTS.replace(f"@[noinline] def {name}", f"-- beans: in-place\n    def {name}")

        self.beans("check", self.write("good.lean", marked("bump")))
        self.assertRegex(self.errors(marked("twice")),
                         r"bad.lean:8:\d+: error: `twice` is marked in-place, but it allocates List.cons")
