-- Tasks that are spawned and got within one function, with every kind of capture and result, and
-- recursions that get a second version, a guard for their base cases, or their nodes parent first.
inductive Tree where
  | leaf
  | node (left : Tree) (val : Nat) (right : Tree)
  deriving Inhabited

def build (label : Nat) : Nat → Tree
  | 0 => .leaf
  | h + 1 => .node (build (2 * label) h) label (build (2 * label + 1) h)

def Tree.sum : Tree → Nat
  | .leaf => 0
  | .node l v r => l.sum + v + r.sum

def Tree.insert (k : Nat) : Tree → Tree
  | .leaf => .node .leaf k .leaf
  | .node l v r => if k % 3 < v % 3 then .node (l.insert k) v r else .node l v (r.insert k)

/-- Both halves are tasks, and the older is got first. -/
def Tree.forkSum : Tree → Nat
  | .leaf => 0
  | .node l v r =>
    let a := Task.spawn fun _ => l.forkSum
    let b := Task.spawn fun _ => r.forkSum
    a.get + v + b.get

def Tree.mirror : Tree → Tree
  | .leaf => .leaf
  | .node l v r =>
    let a := Task.spawn fun _ => l.mirror
    let b := r.mirror
    .node b v a.get

/-- The numbers outgrow a word between a fork and its get. -/
partial def grow (n x : Nat) : Nat :=
  if n == 0 then x
  else
    let task := Task.spawn fun _ => grow (n - 1) (x * 1000003)
    let other := grow (n - 1) (x * x % 340282366920938463463374607431768211507 + n)
    task.get + other * x

structure Span where
  low : Float
  high : Float
  name : String
  hits : UInt8

/-- Flat captures and a flat result. -/
partial def bisect (s : Span) (depth : Nat) : Float × Option String × UInt8 :=
  if depth == 0 then (s.high - s.low, if s.hits == 3 then some s.name else none, s.hits)
  else
    let middle := (s.low + s.high) / 2
    let task := Task.spawn fun _ => bisect { s with high := middle, hits := s.hits + 1 } (depth - 1)
    let right := bisect { s with low := middle, name := s.name ++ "r" } (depth - 1)
    let left := task.get
    (left.1 + right.1, left.2.1 <|> right.2.1, left.2.2 + right.2.2)

/-- The parent updates what the task only reads, and must not do so in place. -/
@[noinline] def readWhileUpdating (xs : Array Nat) : Nat × Array Nat :=
  let task := Task.spawn fun _ => xs.foldl (· + ·) 0
  let ys := (List.range 50).foldl (fun a i => a.modify i (· + 1000)) xs
  (task.get, ys)

/-- The task borrows a part of a value whose cell the parent reuses. -/
@[noinline] def replaceLeft : Tree → Tree
  | .leaf => .leaf
  | .node l v r =>
    let task := Task.spawn fun _ => l.sum
    let right := r.insert v
    .node .leaf task.get right

/-- One frame serves every turn, and the two branches each have their own get. -/
@[noinline] def inLoop (t : Tree) (n : Nat) : Nat := Id.run do
  let mut total := 0
  for i in [0:n] do
    let task := Task.spawn fun _ => (t.insert i).sum
    if (t.insert total).sum % 2 == 0 then total := total + task.get else total := total * 3 % 1009 + task.get
  return total

/-- A task that one path drops, or that a loop gets again, stays on the heap. -/
@[noinline] def notAlwaysOnce (t : Tree) (n : Nat) : Nat := Id.run do
  let dropped := Task.spawn fun _ => t.sum
  let repeated := Task.spawn fun _ => t.sum + 1
  let mut total := 0
  for i in [0:n] do total := total + repeated.get * i
  return if n % 2 == 0 then total + dropped.get else total

/-- The parent waits for something else while the fork is pending. -/
@[noinline] def acrossWait (t : Tree) : BaseIO Nat := do
  let task := Task.spawn fun _ => t.sum
  let other ← BaseIO.asTask (pure (t.insert 5).sum)
  let first ← IO.wait other
  return first + task.get

def main (args : List String) : IO Unit := do
  let n := args.length
  let shared := build 1 (9 + n)
  IO.println s!"{shared.forkSum} {(build 3 (8 + n)).forkSum} {(build 2 (7 + n)).sum}"
  IO.println s!"{(Tree.node shared 1 (build 5 (3 + n))).sum} {shared.mirror.mirror.sum} {(build 1 (6 + n)).mirror.sum}"
  IO.println (grow (6 + n) 7)
  IO.println (bisect ⟨0, 1, "s", 0⟩ (5 + n))
  let (before, after) := readWhileUpdating (Array.range (50 + n))
  IO.println s!"{before} {after.foldl (· + ·) 0}"
  IO.println s!"{(replaceLeft (build 1 (6 + n))).sum} {(replaceLeft shared).sum}"
  IO.println s!"{inLoop shared (20 + n)} {notAlwaysOnce shared (3 + n)} {notAlwaysOnce shared (4 + n)}"
  IO.println (← acrossWait shared)
  let editors := (List.range 8).map fun i =>
    Task.spawn fun _ => ((List.range 30).foldl (fun t k => t.insert (k * i)) shared).sum
  IO.println s!"{editors.map Task.get} {shared.sum}"
