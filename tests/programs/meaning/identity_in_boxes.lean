import Std.Data.HashMap
import Std.Sync.Mutex
import Std.Sync.Channel

/-! What passes through code with a run-time type stays the same object, and keeps its sharing. -/

structure Shared where
  α : Type
  ref : IO.Ref α
  promise : IO.Promise α
  mutex : Std.Mutex α
  channel : Std.Channel α
  thunk : Thunk α
  step : α → α

def Shared.advance (s : Shared) : IO Unit := do
  s.ref.modify s.step
  s.promise.resolve (← s.ref.get)
  s.mutex.atomically (modify s.step)
  s.channel.sync.send (s.step s.thunk.get)

def share [ToString α] [Inhabited α] (start : α) (step : α → α) (use : Shared → IO Unit) : IO Unit := do
  let ref ← IO.mkRef start
  let promise ← IO.Promise.new
  let mutex ← Std.Mutex.new start
  let channel ← Std.Channel.new
  let thunk : Thunk α := .mk fun _ => step start
  let later := promise.result?.map (·.map step)
  forM [⟨α, ref, promise, mutex, channel, thunk, step⟩] use
  IO.println s!"{← ref.get} {later.get} {← mutex.atomically get} {← channel.sync.recv} {thunk.get}"

def Result : Bool → Type | true => Nat | false => String
@[noinline] def readResult (b : Bool) (r : IO.Ref (Result b)) : IO (Result b) := r.get

mutual
inductive Rose (α : Type) where
  | node (value : α) (children : Forest α)
inductive Forest (α : Type) where
  | grove (trees : Array (Rose α)) (spare : List (Option (Rose α)))
end

def Rose.grow (r : Rose α) (value : α) : Nat → Rose α
  | 0 => r
  | n + 1 => (Rose.node value (.grove #[r, r] [some r, none])).grow value n

partial def Rose.spine : Rose α → List α
  | .node value (.grove trees _) => value :: (trees[1]?.map spine).getD []

inductive Full (α : Type) : Nat → Type where
  | tip : α → Full α 0
  | both : Full α n → Full α n → Full α (n + 1)

def Full.of (a : α) : (n : Nat) → Full α n
  | 0 => tip a
  | n + 1 => let half := of a n; both half half

def Full.last : Full α n → α
  | tip a => a
  | both _ right => right.last

structure Grown where
  α : Type
  [shown : ToString α]
  rose : Rose α
  full : Full α 50
  table : Std.HashMap String α

def Grown.describe (g : Grown) : String :=
  let _ := g.shown
  s!"{g.rose.spine.length} {g.rose.spine.getLast?} {g.full.last} {(g.table.insert "b" g.full.last)["a"]?}"

inductive Ty | nat | byte | text | array (t : Ty) | task (t : Ty) | fn (a b : Ty) | action (t : Ty)

@[reducible] def Ty.denote : Ty → Type
  | nat => Nat
  | byte => UInt8
  | text => String
  | array t => Array t.denote
  | task t => Task t.denote
  | fn a b => a.denote → b.denote
  | action t => IO t.denote

/-- Gives its argument back, after a look at it as what `t` says. -/
@[noinline] def Ty.cross : (t : Ty) → t.denote → t.denote
  | array _, xs => if xs.isEmpty then #[] else xs
  | task _, job => job.bind .pure
  | fn _ _, f => f
  | action _, act => do let _ ← act; act
  | _, x => x

def main (args : List String) : IO Unit := do
  share 1 (· * 3) (·.advance)
  share "a" (· ++ "b") (·.advance)
  share (1.5, [2]) (fun (x, l) => (x * 2, 0 :: l)) (·.advance)
  IO.println (Nat.succ (← readResult true (← IO.mkRef (1 : Nat))))

  let depth := 50 + args.length
  let grown : List Grown :=
    [⟨Nat, (Rose.node 1 (.grove #[] [])).grow 2 depth, .of 3 50, {("a", 4)}⟩,
     ⟨Char, (Rose.node 'x' (.grove #[] [])).grow 'y' depth, .of 'z' 50, {}⟩]
  IO.println (grown.map (·.describe))

  -- The runtime reads and writes these arrays, whose elements are boxes in this program.
  let bytes : Array UInt8 := (Ty.array .byte).cross "héllo".toUTF8.data
  IO.println (String.fromUTF8! ⟨bytes.push 33⟩, (Ty.array .text).cross args.toArray)
  let tasks : Array (Task Nat) := (Ty.array (.task .nat)).cross #[.spawn fun _ => depth]
  IO.println (← IO.waitAny (tasks[0]! :: tasks.toList))
  IO.println ((Ty.task .nat).cross (tasks[0]!.map (· + 1))).get

  let mut add : Nat → Nat → Nat := fun a b => a + b + depth
  for _ in [0:1000] do add := (Ty.fn .nat (.fn .nat .nat)).cross add
  IO.println (add 1 2, [1, 2].map (add 3))
  let count ← IO.mkRef 0
  let tick : IO Nat := count.modifyGet fun n => (n, n + 1)
  let twice : IO Nat := (Ty.action .nat).cross tick
  let _ ← twice
  IO.println (← count.get)
