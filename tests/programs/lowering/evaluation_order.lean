-- What is evaluated, and how often. Each wrong answer here would be a run without end.

partial def forever (n : Nat) : Nat := forever (n + 1)

@[macro_inline] def pick (first : Bool) (a b : α) : α := match first with | true => a | false => b

def unusedLets (n : Nat) : Nat :=
  let a := forever n
  let _b := if forever a > 0 then a + 1 else forever (n + 2)
  n

@[noinline] def slowSum (n : Nat) : Nat := (List.range n).foldl (· + ·) 0

@[noinline] def choose (k : Nat) (a b : α) : α := if slowSum k > 0 then a else b

def slowModel (n : Nat) : Nat := forever n
def fastModel (n : Nat) : Nat := n + 1
@[implemented_by fastModel] def model (n : Nat) : Nat := slowModel n

def sign : Int → String
  | 0 => "zero"
  | -1 => "minus one"
  | .ofNat (n + 2) => s!"two and {n}"
  | .ofNat _ => "one"
  | .negSucc n => s!"below by {n}"

def size : Nat → String
  | 1 => "one"
  | 100000000000000000000000 => "huge"
  | n + 5 => s!"five and {n}"
  | _ => "few"

def byte : Int8 → UInt8 → Nat
  | -1, 255 => 1
  | -128, _ => 2
  | _, _ => 3

def main (args : List String) : IO Unit := do
  let n := args.length
  IO.println s!"{unusedLets n} {pick (n == 0) 1 (forever n)} {n == 0 || forever n == 0} {model n}"
  IO.println s!"{decide (n > 0 ∧ forever n > 0)} {(some n).getD (forever n)}"
  -- The sum belongs to making the closure, not to calling it.
  let add := choose (300000 + n) (· + 1) id
  IO.println s!"{((List.range 300000).map add).length} {add 1}"
  IO.println ([0, -1, 1, 7, -9].map sign)
  IO.println ([0, 1, 4, 5, 10 ^ 23, 10 ^ 23 + 1].map size)
  IO.println [byte (-1) 255, byte (-128) 0, byte (-1) 1]
