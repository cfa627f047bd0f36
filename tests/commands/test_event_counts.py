"""The promises about counting, allocation and promotion, as exact numbers of events."""

from harness import WORKLOADS, CommandTest

CELLS = 100_000
LISTS = """
    @[noinline] def upTo : Nat → List Nat → List Nat
      | 0, acc => acc
      | n + 1, acc => upTo n (n :: acc)
    @[noinline] def bump : List Nat → List Nat
      | [] => []
      | x :: xs => (x + 1) :: bump xs
    @[noinline] def total : List Nat → Nat → Nat
      | [], sum => sum
      | x :: xs, sum => total xs (sum + x)
"""
EVENTS = ("allocs", "plain_ops", "atomic_ops", "promoted", "reuses", "reuse_misses", "copies")


class EventCounts(CommandTest):
    def program(self, body, definitions=LISTS):
        """A program whose `n` is its first argument, and `flag` whether it has a second."""
        return self.write("program.lean", definitions + """
    def main (args : List String) : IO Unit := do
      let n := args[0]!.toNat!
      let flag := args.length > 1
""" + "".join(f"      {line}\n" for line in body))

    def added_by_flag(self, file, **variables):
        """The events that the flag adds for each cell: what does not grow with `n` cancels out."""
        runs = [self.stats(file, size, *flag, **variables) for size in (CELLS, 2 * CELLS)
                for flag in ([], ["x"])]
        self.assertEqual([run["leaked"] for run in runs], [0] * 4)
        return {name: ((runs[3][name] - runs[2][name]) - (runs[1][name] - runs[0][name])) / CELLS
                for name in EVENTS}

    def test_no_task_no_atomic_operation(self):
        arguments = (WORKLOADS / "rbmap_shared.lean", 3000, 2)
        self.assertEqual(self.stats(*arguments)["atomic_ops"], 0)
        atomic = self.stats(*arguments, options=["--rc=atomic"])
        self.assertGreater(atomic["atomic_ops"], 0)
        self.assertEqual(atomic["plain_ops"], 0)

    def test_mapping_a_unique_list_allocates_and_counts_nothing(self):
        file = self.program(["let xs := upTo n []", "IO.println (total (if flag then bump xs else xs) 0)"])
        self.assertEqual(self.added_by_flag(file), dict.fromkeys(EVENTS, 0) | {"reuses": 1})
        self.assertEqual(self.added_by_flag(file, options=["--no-reuse"])["allocs"], 1)

    def test_mapping_a_shared_list_copies_it(self):
        file = self.program(["let xs := upTo n []", "IO.println (total (if flag then bump xs else []) 0)",
                             "IO.println (total xs 0)"])
        self.assertEqual(self.added_by_flag(file)["allocs"], 1)
        self.assertEqual(self.beans("run", "--stats", "-O0", file, 4, "x").stdout, "10\n6\n")

    def test_summing_a_list_counts_nothing(self):
        file = self.program(["let xs := upTo n []", "if flag then IO.println (total xs 1)",
                             "IO.println (total xs 0)"])
        self.assertEqual(self.added_by_flag(file), dict.fromkeys(EVENTS, 0))
        self.assertGreater(self.added_by_flag(file, options=["--no-borrow"])["plain_ops"], 0)

    def test_tree_map_through_a_zipper_allocates_nothing(self):
        file = self.program(["let t := spine n .tip",
                             "IO.println (sum (if flag then down t .top else t) 0)"], """
    inductive Tree | tip | bin (l : Tree) (x : Nat) (r : Tree)
    inductive Path | top | left (up : Path) (x : Nat) (r : Tree) | right (l : Tree) (x : Nat) (up : Path)
    instance : Inhabited Tree := ⟨.tip⟩
    mutual
    partial def down : Tree → Path → Tree
      | .bin l x r, p => down l (.left p x r)
      | .tip, p => up .tip p
    partial def up (t : Tree) : Path → Tree
      | .top => t
      | .left p x r => down r (.right t (x + 1) p)
      | .right l x p => up (.bin l x t) p
    end
    def spine : Nat → Tree → Tree
      | 0, t => t
      | n + 1, t => spine n (.bin t n .tip)
    def sum : Tree → Nat → Nat
      | .tip, s => s
      | .bin l x _, s => sum l (s + x)
""")
        self.assertEqual(self.added_by_flag(file)["allocs"], 0)

    def test_nested_structure_is_updated_in_place(self):
        file = self.program(["let mut s : Outer := ⟨⟨Array.replicate 1 n, n⟩, args⟩",
                             "for i in [0:n] do", "  if flag then s := (record i).run s |>.2",
                             "IO.println s.inner.items.size"], """
    structure Inner where (items : Array Nat) (count : Nat)
    structure Outer where (inner : Inner) (names : List String)
    @[noinline] def record (x : Nat) : StateM Outer Unit :=
      modify fun s => { s with inner := { s.inner with items := s.inner.items.push x } }
""")
        added = self.added_by_flag(file)
        self.assertEqual(added["copies"], 0)
        self.assertLess(added["allocs"], 0.001)

    def test_a_row_is_updated_in_place_on_its_way_back_into_the_table(self):
        file = self.program(["let mut t := (Array.range 3).map fun i => #[i, n]",
                             "let mut s := t.map fun row => (row.push 0, n)",
                             "for i in [0:n] do", "  let k := i % 3", "  if flag then",
                             "    t := t.set! k (t[k]!.set! 0 (t[k]![1]! + t[0]![0]!))",
                             "    t := t.set! k (t[k]!.push i)",
                             "    if i % 2 == 0 then t := t.set! 0 (grow t[0]!)",
                             "    else t := t.setIfInBounds 0 t[0]!.pop",
                             "    s := s.set! k (s[k]!.1.push i, i)",
                             "IO.println (t.map (·.size), s.map (·.1.size))"], """
    @[noinline] def grow (row : Array Nat) := row.push row.size
""")
        self.assertEqual(self.added_by_flag(file)["copies"], 0)

    def test_captured_list_is_promoted_once(self):
        file = self.program(["let xs := upTo n []", "let count := if flag then 8 else 0",
                             "let tasks := (List.range count).map fun i => Task.spawn fun _ => total xs i",
                             "IO.println (total xs (tasks.map Task.get).sum)"])
        self.assertEqual(self.added_by_flag(file, BEANS_PROMOTION="spawn", BEANS_WORKERS="2")["promoted"], 1)

    def test_constant_is_neither_promoted_nor_counted(self):
        file = self.program(["let tasks := [0, 1].map fun i => Task.spawn fun _ => (table.drop (n + i))[0]!",
                             "IO.println (tasks.map Task.get)"], LISTS
                            + f"    def table := upTo {CELLS} []\n")
        near, far = (self.stats(file, n, BEANS_PROMOTION="spawn", BEANS_WORKERS="2") for n in (1, CELLS // 2))
        self.assertLess(far["promoted"], 100)
        for name in ("plain_ops", "atomic_ops"):
            self.assertLess(far[name] - near[name], 100)

    def test_list_from_a_task_is_mapped_in_place(self):
        file = self.program(["let xs ← IO.ofExcept (← IO.asTask (IO.lazyPure fun _ => upTo n [])).get",
                             "IO.println (total (if flag then bump xs else xs) 0)"])
        for policy in ("lazy", "spawn"):
            self.assertEqual(self.added_by_flag(file, BEANS_PROMOTION=policy, BEANS_WORKERS="2")["allocs"], 0)

    def test_one_worker_promotes_nothing(self):
        stats = self.stats(WORKLOADS / "fork_tree.lean", 13, 1, 2, BEANS_PROMOTION="lazy", BEANS_WORKERS="1")
        self.assertGreater(stats["tasks_spawned"], 1000)
        self.assertEqual([stats["promoted"], stats["tasks_published"], stats["atomic_ops"]], [0, 0, 0])

    def test_parallel_walk_allocates_and_counts_nothing(self):
        file = self.program(["let xs := upTo n []", "if flag then IO.println (forkTotal xs)",
                             "IO.println (total xs 0)"], LISTS + """
    def forkTotal : List Nat → Nat
      | [] => 0
      | x :: xs =>
        let task := Task.spawn fun _ => total [] x + xs.headD 0
        let rest := forkTotal xs
        task.get + rest
""")
        self.assertEqual(self.added_by_flag(file, BEANS_WORKERS="1"), dict.fromkeys(EVENTS, 0))

    def test_copying_what_tasks_share_counts_only_what_the_copy_keeps(self):
        file = self.program(["let xs := upTo n []", "let first ← IO.asTask (IO.lazyPure fun _ => total xs 0)",
                             "if flag then IO.println (total (bump xs) 0)",
                             "IO.println (total xs (← IO.ofExcept first.get))"])
        self.assertEqual(self.added_by_flag(file), dict.fromkeys(EVENTS, 0) | {"allocs": 1})
        self.assertEqual(self.added_by_flag(file, options=["--no-pass=ownership-versions"])["atomic_ops"], 2)

    def test_chain_of_maps_passes_its_value_on_unmarked(self):
        file = self.program(["let start ← IO.Promise.new (α := Nat)",
                             "let mut last := start.result!.map fun size => upTo size []",
                             "for _ in [0:100] do last := last.map bump",
                             "let done ← IO.Promise.new (α := Nat)",
                             "let _ ← IO.mapTask (fun xs => done.resolve (total xs 0)) last",
                             "start.resolve n", "IO.println (← IO.wait done.result!)"])
        self.assertLess(self.stats(file, 1000, BEANS_WORKERS="2")["promoted"], 1000)

    def test_two_workers_publish_few_tasks(self):
        stats = self.stats(WORKLOADS / "fork_fib.lean", 34, 1, BEANS_PROMOTION="lazy",
                           BEANS_WORKERS="2")
        self.assertLess(stats["tasks_published"], stats["tasks_spawned"] / 100)

    def test_pipeline_never_copies_its_array(self):
        for policy in ("lazy", "spawn"):
            stats = self.stats(WORKLOADS / "pipeline.lean", 5000, 100, 4, BEANS_PROMOTION=policy,
                               BEANS_WORKERS="2")
            self.assertEqual(stats["copies"], 0)
