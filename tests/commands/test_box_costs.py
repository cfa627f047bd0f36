"""What it costs to cross into code with a run-time type, as numbers of events."""

from harness import CommandTest

PROGRAM = """
    import Std.Data.HashMap

    inductive Ty | nat | list (t : Ty) | array (t : Ty) | table (t : Ty) | fn (a b : Ty)

    @[reducible] def Ty.denote : Ty → Type
      | nat => Nat
      | list t => List t.denote
      | array t => Array t.denote
      | table t => Std.HashMap Nat t.denote
      | fn a b => a.denote → b.denote

    @[noinline] def Ty.cross : (t : Ty) → Nat → t.denote → t.denote
      | list _, k, xs => if k == 0 then xs.tail else xs
      | array _, k, xs => if k == 0 then xs.pop else xs
      | table _, k, xs => if k == 0 then xs.erase 0 else xs
      | fn _ _, k, f => if k == 0 then fun x => f (dbgTrace "" fun _ => x) else f
      | nat, _, n => n

    structure Rows where
      α : Type
      rows : Array (Array α)
      filler : α

    @[noinline] def Rows.grow (r : Rows) (i : Nat) : Rows :=
      { r with rows := r.rows.modify i (·.push r.filler) }

    def main (args : List String) : IO Unit := do
      let [size, crossings, calls, pushes] := args.map (·.toNat!) | return
      let mut lists : List (List Nat) := [List.range size, []]
      let mut numbers : Array Nat := Array.range size
      let mut table : Std.HashMap Nat Nat := .ofList ((List.range size).map fun k => (k, k))
      let mut step : Nat → Nat := (· + size)
      for k in [1:crossings + 1] do
        lists := (Ty.list (.list .nat)).cross k lists
        numbers := ((Ty.array .nat).cross k numbers).modify 0 (· + 1)
        table := (Ty.table .nat).cross k table
        step := (Ty.fn .nat .nat).cross k step
      let mut all : List Rows := [⟨Nat, #[Array.range size], 0⟩, ⟨String, #[#[]], ""⟩]
      for _ in [0:pushes] do all := all.map (·.grow 0)
      IO.println (lists.length, numbers[0]!, table.size, calls.repeat step 0, all.map (·.rows.map (·.size)))
"""


class BoxCosts(CommandTest):
    def events(self, size: int = 10, crossings: int = 0, calls: int = 0, pushes: int = 0) -> dict[str, int]:
        counts = self.stats(self.write("boxes.lean", PROGRAM), size, crossings, calls, pushes)
        self.assertEqual(counts["leaked"], 0)
        return counts

    def added(self, event: str, base: dict[str, int], **more: int) -> int:
        return self.events(**base, **more)[event] - self.events(**base)[event]

    def test_a_crossing_allocates_the_same_for_any_size(self) -> None:
        small, large = (self.added("allocs", {"size": size}, crossings=100) for size in (10, 10_000))
        self.assertEqual(small, large)
        self.assertLessEqual(large, 10 * 100)

    def test_a_call_costs_the_same_after_any_number_of_crossings(self) -> None:
        for event in ("allocs", "plain_ops"):
            few, many = (self.added(event, {"crossings": count}, calls=100) for count in (1, 1000))
            self.assertEqual(few, many)

    def test_an_array_stays_unique_in_a_box(self) -> None:
        self.assertLessEqual(self.added("copies", {}, crossings=1000, pushes=1000), 4)
