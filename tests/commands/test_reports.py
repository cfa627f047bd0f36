"""What `--stats`, traces, the checked heap and debug information say of each line, against known counts."""

import json
import re

from harness import CommandTest

# Every count follows from the argument, 100.
COSTS = """
    @[noinline] def upTo : Nat → List Nat → List Nat
      | 0, acc => acc
      | n + 1, acc => upTo n (n :: acc)

    @[noinline] def bump : List Nat → List Nat
      | [] => []
      | x :: xs => (x + 1) :: bump xs

    def variations (n : Nat) : Array (Array UInt8 × Array UInt64 × String) := Id.run do
      let small := Array.replicate n (1 : UInt8)
      let large := Array.replicate n (1 : UInt64)
      let text := String.ofList (List.replicate (2 * n) 'x')
      let mut kept := #[(small, large, text)]
      for i in [0:3] do
        let bytes := small.set! i 2
        let words := large.push 3
        let longer := text ++ "y"
        kept := kept.push (bytes, words, longer)
      return kept

    def reread (source : IO.Ref (List Nat)) (times : Nat) : BaseIO Nat := do
      let mut total := 0
      for _ in [0:times] do
        let list ← source.get
        total := total + list.length
      return total

    def main (args : List String) : IO Unit := do
      let n := args[0]!.toNat!
      IO.println ((variations n).map fun (a, b, c) => a.size + b.size + c.length)
      let xs := upTo n []
      let once := bump xs
      let thrice := bump (bump once)
      let backwards := xs.reverse
      IO.println (thrice.length + backwards.length + xs.length)
      let long := upTo (3 * n) []
      let first := Task.spawn fun _ => xs.sum
      let second := Task.spawn fun _ => long.length
      IO.println (first.get + second.get + long.length)
      let shared ← IO.mkRef (upTo (2 * n) [])
      let reader ← BaseIO.asTask (reread shared n)
      IO.println reader.get
      IO.println ((← shared.get).length + xs.length)
"""
EAGER = {"BEANS_PROMOTION": "spawn", "BEANS_WORKERS": "2"}


def place(text, fragment, file="costs.lean"):
    """FILE:LINE:COL of a fragment of an indented program."""
    ((number, line),) = [found for found in enumerate(text.splitlines()) if fragment in found[1]]
    return f"{file}:{number}:{line.index(fragment) - 3}"


class Statistics(CommandTest):
    def table(self, title):
        run = self.beans("run", "--stats", "-O0", self.write("costs.lean", COSTS), 100, **EAGER)
        (table,) = [part for part in run.stderr.split("\n\n") if part.startswith(title)]
        return [line.strip() for line in table.splitlines()[1:]]

    def test_copies_with_their_bytes_worst_first(self):
        self.assertEqual(self.table("Copies"), [
            f"{place(COSTS, 'large.push')}: 3 copies, 2400 bytes (in variations)",
            f"{place(COSTS, 'text ++')}: 3 copies, 600 bytes (in variations)",
            f"{place(COSTS, 'small.set!')}: 3 copies, 300 bytes (in variations)"])

    def test_share_of_reuse_that_missed_also_inside_the_prelude(self):
        self.assertEqual(self.table("Reuse"), [
            f"{place(COSTS, '(x + 1) ::')}: 100 of 300, 33% (in bump)",
            f"{place(COSTS, 'xs.reverse')}: 100 of 100, 100% (in main)"])

    def test_cells_that_each_spawn_promoted(self):
        # Beside the list: the task and its closure; for the reader, the reference too.
        self.assertEqual(self.table("Cells promoted"), [
            f"{place(COSTS, 'Task.spawn fun _ => long')}: 302 cells (in main)",
            f"{place(COSTS, 'BaseIO.asTask')}: 203 cells (in main)",
            f"{place(COSTS, 'Task.spawn fun _ => xs')}: 102 cells (in main)"])

    def test_atomic_operations(self):
        self.assertEqual(self.table("Atomic")[:2], [
            f"{place(COSTS, 'source.get')}: 100 atomic, 0 plain (in reread)",
            f"{place(COSTS, 'list.length')}: 100 atomic, 0 plain (in reread)"])

    def test_json_has_the_same_and_adds_up(self):
        stats = self.stats(self.write("costs.lean", COSTS), 100, **EAGER)
        worst = stats["sites"][0]
        self.assertEqual((worst["site"], worst["function"], worst["promoted"]),
                         (place(COSTS, "large.push"), "variations", 0))
        self.assertEqual((stats["copies"], stats["copied_bytes"], stats["reuse_misses"]), (9, 3300, 200))
        self.assertEqual({site["site"].split(":")[0] for site in stats["sites"]}, {"costs.lean"})
        for name in ("copies", "copied_bytes", "reuses", "reuse_misses", "promoted", "tasks_spawned"):
            self.assertEqual(sum(site[name] for site in stats["sites"]), stats[name], name)

    def test_stop_at_the_first_copy(self):
        file = self.write("costs.lean", COSTS)
        run = self.beans("run", "--stats", "-O0", file, 100, status=1, BEANS_STOP_AT_COPY="1")
        self.assertEqual(run.stdout + run.stderr, f"beans: {place(COSTS, 'small.set!')}: stopped at "
                         "the first copy of a shared array or string, of 100 bytes\n")
        self.beans("run", "--stats", "-O0", file, 100, BEANS_STOP_AT_COPY="0")
        self.assertIn("needs --stats", self.beans("run", "-O0", file, 100, BEANS_STOP_AT_COPY="1").stderr)


class Names(CommandTest):
    def test_trace_and_statistics_are_json_whatever_names_and_paths_hold(self):
        name = 'a "b" \\ \t λ\U0001F331'
        text = f"""
    def «{name}» (n : Nat) : Nat := (Task.spawn fun _ => n + 1).get
    def main (args : List String) : IO Unit := IO.println («{name}» args.length)
"""
        file = self.write(f"{name}\n\udcff.lean", text)
        site = place(text, "Task.spawn", f"{name}\n\ufffd.lean")
        self.assertIn(site, [entry["site"] for entry in self.stats(file, BEANS_TRACE=name, **EAGER)["sites"]])
        trace = json.loads((self.directory / name).read_text(encoding="utf-8"))
        (task,) = [event for event in trace["traceEvents"] if event.get("cat") == "task"]
        self.assertEqual((task["name"], task["args"]["function"]), (site, name))
        (promotion,) = [event for event in trace["traceEvents"] if event.get("cat") == "promotion"]
        self.assertEqual((promotion["name"], promotion["args"]["cells"]), (f"promotion {site}", 2))
        self.assertEqual([bound["cores"] for bound in trace["otherData"]["predicted_speed_up"]],
                         [4, 8, 16, 32, 64])

    def test_debug_information_has_lean_names_and_lines(self):
        self.beans("build", "-O0", self.write("costs.lean", COSTS), "-o", "costs")
        symbols = self.execute("nm", "--demangle", "--line-numbers", "costs").stdout
        self.assertRegex(symbols, r" bump\.\S+\t.*costs\.lean:5\n")
        # The `for` loop is a copy of a function of the prelude.
        self.assertRegex(symbols, r" reread\.\S+\t.*costs\.lean:23\n")
        self.assertEqual(re.findall(r" loopUp\S*", symbols), [])


class CheckedHeap(CommandTest):
    def test_traps_a_free_under_a_borrowed_parameter(self):
        # The checker of ownership takes `unique` on trust, and here it is false.
        text = """
    lrc 1 rc
    entry main
    data List { nil, cons(nat, List) }
    def spend(&lent: List, owned: List) -> u32 {
      open cons owned unique
      status: u32 = 0
      ret status
    }
    def main(args: array<string>, w: world) -> u32 {
      dec args
      one: nat = 1
      empty: List = new nil
      list: List = new cons(one, empty)
      inc list
      status: u32 = call spend(list, list)
      dec list
      ret status
    }
"""
        self.beans("run", "-O0", "--check-heap", self.write("true.lrc", text.replace(" unique", "")))
        run = self.beans("run", "-O0", "--check-heap", self.write("false.lrc", text), status=1)
        self.assertEqual(run.stderr, "beans: heap check: an object is freed while it is borrowed, at "
                         f"{place(text, 'open', 'false.lrc')} (in spend); the object was allocated at "
                         f"{place(text, 'list: List', 'false.lrc')} (in main)\n")
