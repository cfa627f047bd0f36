"""What hot code no longer pays for, as numbers of events and as the C++ compiler's own reports."""

import shutil

from harness import BUILD, WORKLOADS, CommandTest

TURNS = 20_000
EAGER = {"BEANS_WORKERS": "2", "BEANS_PROMOTION": "spawn"}

SHARED_CLOSURES = """
    structure Rule where
      name : String
      test : String → Bool
    @[noinline] def rules (words : Array String) : Array Rule :=
      #[⟨"known", words.contains⟩, ⟨"long", fun word => word.length > words.size⟩]
    @[noinline] def count (rules : Array Rule) (words : Array String) (n : Nat) : Nat :=
      n.fold (init := 0) fun i _ sum =>
        match rules[i % 2]?, words[i % 3]? with
        | some rule, some word => sum + (rule.test word).toNat
        | _, _ => sum
    def main (args : List String) : IO Unit := do
      let words := #["a", "b", "cdef"].map (· ++ args[0]!)
      let rules := rules words
      let tasks ← [0, 1].mapM fun k =>
        IO.asTask (IO.lazyPure fun _ => count rules words (args[0]!.toNat! + k))
      IO.println (← tasks.mapM (IO.ofExcept ·.get))
"""

SHARED_MAP = """
    import Std.Data.MAP
    @[noinline] def count (names : Std.MAP Nat (String × Array Nat)) (n : Nat) : Nat :=
      n.fold (init := 0) fun i _ sum =>
        sum + (names.getD (i % 70) ("", #[])).2.size + match names[i % 90]? with
          | some (name, _) => name.length
          | none => 0
    def main (args : List String) : IO Unit := do
      let names := Std.MAP.ofList ((List.range 50).map fun i => (i, s!"{i}{args}", Array.range i))
      let tasks ← [0, 1].mapM fun k => IO.asTask (IO.lazyPure fun _ => count names (args[0]!.toNat! + k))
      IO.println (← tasks.mapM (IO.ofExcept ·.get))
"""

LENT_AND_UPDATED = """
@[noinline] def uncons : List α → Option (α × List α) | [] => none | a :: t => some (a, t)
@[noinline] def same (a : α) : α := a
@[noinline] def grow (a : Array Nat) (i : Nat) := a.push i
@[noinline] def step (i : Nat) (_ : i < n) (l : List (Array Nat)) : List (Array Nat) :=
  match uncons l with
  | some (a, t) => USE
  | none => [#[i]]
"""

LOOPS = """
    @[noinline] def axpy (a : Float) (xs ys : FloatArray) (start count : Nat) : FloatArray := Id.run do
      let mut ys := ys
      for i in [0:count] do ys := ys.set! (start + i) (ys[start + i]! + a * xs[i]!)
      return ys
    @[noinline] def total (xs : FloatArray) : Float := xs.foldl (· + ·) 0
    @[noinline] def gather (xs : FloatArray) (at' : ByteArray) : Float := Id.run do
      let mut best := 0
      for i in [0:at'.size] do best := best + xs[at'[i]!.toNat]!
      return best
    def main (args : List String) : IO Unit := do
      let xs := FloatArray.mk (.replicate args.length 1)
      let ys := {spawn} axpy 2 xs xs 0 args.length
      IO.println (total ys{get}, gather xs args.toString.toUTF8)
"""


class HotLoops(CommandTest):
    def growth(self, text, event, **variables):
        """How many more such events there are with twice the turns."""
        file = self.write("program.lean", text)
        few, many = (self.stats(file, turns, **variables) for turns in (TURNS, 2 * TURNS))
        self.assertEqual([few["leaked"], many["leaked"]], [0, 0])
        return many[event] - few[event]

    def printing(self, expression):
        return ("def main (args : List String) : IO Unit :=\n  let n := args[0]!.toNat!\n"
                f"  IO.println ({expression})\n")

    def test_calling_a_shared_closure_writes_no_count(self):
        self.assertEqual(self.growth(SHARED_CLOSURES, "indirect_calls", **EAGER), 2 * TURNS)
        self.assertLess(self.growth(SHARED_CLOSURES, "atomic_ops", **EAGER), 20)

    def test_a_lookup_in_a_shared_map_writes_no_count(self):
        for kind in ("HashMap", "TreeMap"):
            with self.subTest(kind):
                self.assertLess(self.growth(SHARED_MAP.replace("MAP", kind), "atomic_ops", **EAGER), 20)

    def test_what_is_lent_and_then_updated_is_not_copied(self):
        for use in ("(a.push i) :: t", "(same a).push i :: t", "grow a i :: t"):
            with self.subTest(use):
                program = LENT_AND_UPDATED.replace("USE", use) + self.printing("(n.fold step []).head!.size")
                self.assertEqual(self.growth(program, "copies"), 0)

    def test_closures_in_structures_are_specialised(self):
        counts = self.stats(WORKLOADS / "delayed_seq.lean", 200_000, 1, **EAGER)
        self.assertLess(counts["indirect_calls"] + counts["atomic_ops"], 1000)

    def test_hashes_and_modular_products_make_no_big_number(self):
        for step in ("s + (hash (toString i)).toNat % 1000", "s + (hash (toString i)).toNat % n",
                     "(s * 6364136223846793005 + 1442695040888963407) % 2 ^ 64", "(s * s + i) % (2 ^ 61 - 1)",
                     "s * (s + 3) % (2 ^ 62 + n)"):
            with self.subTest(step):
                program = self.printing(f"n.fold (fun i _ s => {step}) 3 % 10")
                self.assertLessEqual(self.growth(program, "big_numbers"), 1)  # the result may be one
        self.assertGreater(self.growth(self.printing("n.fold (fun _ _ s => s * 2) 1 % 10"), "big_numbers"), 0)

    def test_a_chain_of_iterators_allocates_nothing(self):
        program = self.printing(
            "(0...n).iter.map (· * n) |>.filter (· % 3 == n % 2) |>.take n |>.fold (· + ·) 0")
        self.assertEqual([self.growth(program, event) for event in ("allocs", "indirect_calls")], [0, 0])

    def test_maps_write_over_a_unique_array(self):
        for function in ("Array.map", "Parallel.map"):
            with self.subTest(function):
                program = "import Parallel\n" + self.printing(
                    f"(n.repeat ({function} (· + n)) (.replicate 3 n)).sum")
                self.assertEqual(self.growth(program, "allocs", BEANS_WORKERS="1"), 0)

    def test_parallel_tabulate_splits_only_on_demand(self):
        program = "import Parallel\n" + self.printing("(Parallel.tabulate (10 * n) (· * n)).sum")
        counts = self.stats(self.write("program.lean", program), TURNS, BEANS_WORKERS="1")
        self.assertLess(counts["tasks_spawned"] + counts["allocs"], 50)

    def test_both_compilers_vectorise_what_explain_says_they_can(self):
        reports = {"g++": ["-fopt-info-vec-optimized"], "clang++": ["-Rpass=loop-vectorize"]}
        for spawn, get in (("", ""), ("Task.spawn fun _ =>", ".get")):
            file = self.write("loops.lean", LOOPS.format(spawn=spawn, get=get))
            self.write("loops.cpp", self.beans("emit", "--stage=cpp", file).stdout)
            explained = self.beans("explain", file).stdout
            self.assertRegex(explained, r"loops.lean:3:.*can be vectorised")
            self.assertRegex(explained, r"loops.lean:5:.*not vectorised: it combines floats")
            self.assertRegex(explained, r"loops.lean:8:.*not vectorised: an index is tested")
            for compiler in filter(shutil.which, reports):
                with self.subTest(compiler=compiler, spawn=spawn):
                    run = self.execute(compiler, "-std=c++20", "-O2", "-ftree-vectorize", "-w", "-S",
                                       "-fno-strict-aliasing", f"-I{BUILD}/include", *reports[compiler],
                                       "loops.cpp")
                    self.assertRegex(run.stderr, r"loops.lean:3:\d+: .*loop vectorized"
                                                 r"|vectorized loop(.*\n){1,3}.*loops.lean:3:")
